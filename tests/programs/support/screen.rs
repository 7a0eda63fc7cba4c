use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::{Home, PLAN, Process, eventually};

/// An X server with a window manager, and a keyboard and mouse for it.
pub struct Screen {
    display: String,
    _processes: [Process; 2],
}

impl Screen {
    pub fn new() -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]);
        let mut server =
            server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb; tests/run installs it");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let server = Process(server);
        let display = format!(":{number}");
        let manager =
            Command::new("openbox").env("DISPLAY", &display).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let screen = Self { display, _processes: [Process(manager.unwrap()), server] };
        eventually("the window manager runs", || screen.xdotool(&["get_num_desktops"]).is_some());
        screen
    }

    /// The window with `plan.md` open.
    pub fn reading() -> (Home, Self, PathBuf, Process) {
        let home = Home::new();
        let screen = Self::new();
        let plan = home.write("plan.md", PLAN);
        let app = screen.open(&home, home.mindle().arg(&plan), "plan.md");
        (home, screen, plan, app)
    }

    pub fn shows<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DISPLAY", &self.display)
    }

    /// Returns once the window shows `title` and has the keyboard.
    pub fn open(&self, home: &Home, command: &mut Command, title: &str) -> Process {
        let app = home.start(self.shows(command));
        self.wait_for_title(title);
        app
    }

    pub fn wait_for_title(&self, title: &str) {
        // A window is the active one a moment before the keys go to it.
        let has_it = |which: &&str| self.xdotool(&[which, "getwindowname"]).is_some_and(|name| name.starts_with(title));
        eventually(title, || ["getactivewindow", "getwindowfocus"].iter().all(has_it));
    }

    /// A tab that a request has brought forward takes no verdict in its first second.
    pub fn wait_for_request(&self, title: &str) {
        self.wait_for_title(title);
        std::thread::sleep(std::time::Duration::from_secs(1));
    }

    pub fn xdotool(&self, arguments: &[&str]) -> Option<String> {
        let output = Command::new("xdotool").env("DISPLAY", &self.display).args(arguments).output().unwrap();
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap().trim().to_owned())
    }

    /// Presses each of the space-separated keys.
    pub fn press(&self, keys: &str) {
        self.xdotool(&["key"].into_iter().chain(keys.split(' ')).collect::<Vec<_>>()).unwrap();
    }

    pub fn write(&self, text: &str) {
        self.xdotool(&["type", "--delay", "1", "--", text]).unwrap();
    }

    /// Finds a passage and types a note on it, all but the Return.
    pub fn draft(&self, passage: &str, note: &str) {
        self.press("ctrl+f");
        self.write(passage);
        self.press("Escape ctrl+shift+n");
        self.write(note);
    }

    /// Replaces the paragraph that holds `words`, through the editor.
    pub fn edit(&self, words: &str, text: &str) {
        self.press("ctrl+f");
        self.write(words);
        self.press("Escape ctrl+e ctrl+a");
        self.write(text);
        self.press("ctrl+Return");
    }

    /// Returns once the app has ended in good order.
    pub fn quit(&self, mut app: Process) {
        self.press("ctrl+q");
        eventually("the app ends", || app.0.try_wait().unwrap().is_some());
        assert!(app.0.wait().unwrap().success());
    }
}
