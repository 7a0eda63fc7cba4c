use std::path::Path;

use super::{Home, PLAN, Process, Screen};

/// Another app's window, to put in front of the one under test.
///
/// A covered window is raised only once it has drawn all that came before, so a key for it takes one press.
pub struct Cover {
    window: String,
    _app: Process,
    _home: Home,
}

impl Cover {
    pub fn new(screen: &Screen) -> Self {
        let home = Home::new();
        let app = screen.open(&home, home.mindle().arg(home.write("cover.md", PLAN)), "cover.md");
        Self { window: screen.xdotool(&["getactivewindow"]).unwrap(), _app: app, _home: home }
    }

    /// As a click would. Asked through `mindle`, a cover that is in front already could come forward again much later.
    pub fn raise(&self, screen: &Screen) {
        screen.xdotool(&["windowactivate", &self.window]).unwrap();
        screen.wait_for_title("cover.md");
    }

    /// Returns once the window of `home` has the keyboard, and shows all that its app knows of `file`.
    pub fn wait_until_drawn(&self, screen: &Screen, home: &Home, file: &Path) {
        self.raise(screen);
        home.run(&[file.to_str().unwrap()]);
        screen.wait_for_title(file.file_name().unwrap().to_str().unwrap());
        // A key that follows a new text faster than anyone can read is refused.
        std::thread::sleep(std::time::Duration::from_millis(500));
    }
}
