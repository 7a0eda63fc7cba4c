//! Notifications, as dunst gets them on a bus of the test's own.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::*;

/// It names no services, so that nothing is started by being asked for.
const BUS: &str = r#"<busconfig><listen>unix:tmpdir=/tmp</listen><policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"#;

struct Desktop {
    home: Home,
    screen: Screen,
    address: String,
    processes: Vec<Process>,
}

impl Desktop {
    fn new() -> Self {
        let home = Home::new();
        let mut bus = home.program("dbus-daemon");
        bus.args(["--nofork", "--print-address", "--config-file"]).arg(home.write("../bus.conf", BUS));
        let mut bus = Process(bus.stdout(Stdio::piped()).spawn().expect("dbus-daemon; tests/run installs it"));
        let address = BufReader::new(bus.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { home, screen: Screen::new(), address, processes: vec![bus] }
    }

    fn with_daemon() -> Self {
        let mut desktop = Self::new();
        let mut dunst = desktop.on_bus(desktop.home.program("stdbuf"));
        let settings = desktop.home.write("../dunstrc", "[global]\nmarkup = full\n[urgency_normal]\ntimeout = 0\n");
        dunst.args(["--output=L", "dunst", "-print", "-config"]).arg(settings).stderr(Stdio::null());
        let dunst = dunst.stdout(File::create(desktop.home.path("../shown")).unwrap()).spawn();
        desktop.processes.push(Process(dunst.expect("dunst; tests/run installs it")));
        eventually("dunst answers", || desktop.tell_daemon(&["count"]));
        desktop
    }

    fn on_bus(&self, mut command: Command) -> Command {
        self.screen.shows(&mut command).env("DBUS_SESSION_BUS_ADDRESS", &self.address);
        command
    }

    fn tell_daemon(&self, arguments: &[&str]) -> bool {
        self.on_bus(self.home.program("dunstctl")).args(arguments).output().unwrap().status.success()
    }

    /// With the folder open, and an agent.
    fn start(&self) -> (Process, Agent) {
        let plan = self.home.write("plan.md", PLAN);
        self.home.write("other.md", PLAN);
        let mut command = self.on_bus(self.home.mindle());
        (self.screen.open(&self.home, command.arg(".").arg(plan), "plan.md"), self.home.agent("codex"))
    }

    fn ask(&self, agent: &mut Agent, name: &str, question: &str) {
        let path = self.home.path(name);
        agent
            .call("create_annotation", json!({"path": path, "text": "Redis", "note": question, "choices": ["A", "B"]}));
    }

    /// The titles and texts so far, once there are that many notifications.
    fn shown(&self, count: usize) -> Vec<String> {
        let mut parts = Vec::new();
        eventually("it is shown", || {
            let printed = fs::read_to_string(self.home.path("../shown")).unwrap();
            let lines = printed.lines().map(str::trim);
            let values = lines.filter_map(|line| line.strip_prefix("summary: ").or(line.strip_prefix("body: ")));
            parts = values.map(|value| value.trim_matches('\'').to_owned()).collect();
            parts.len() >= 2 * count
        });
        parts
    }
}

#[test]
fn a_question_behind_another_window_is_told_of_and_a_click_opens_it() {
    let desktop = Desktop::with_daemon();
    let (_app, mut agent) = desktop.start();
    desktop.ask(&mut agent, "plan.md", "Asked while it is in front");
    let _cover = Cover::new(&desktop.screen);

    desktop.ask(&mut agent, "other.md", "Is `<b>this</b>` text?");

    assert_eq!(desktop.shown(1), ["codex asks about other.md", "Is &lt;b&gt;this&lt;/b&gt; text?"]);
    assert!(desktop.tell_daemon(&["action", "0"]));
    desktop.screen.wait_for_title("other.md");
}

#[test]
fn a_burst_makes_one_also_while_the_window_is_minimised() {
    let desktop = Desktop::with_daemon();
    let (_app, mut agent) = desktop.start();
    desktop.screen.xdotool(&["getactivewindow", "windowminimize", "--sync"]).unwrap();
    let _cover = Cover::new(&desktop.screen);

    for number in 0..4 {
        desktop.ask(&mut agent, "other.md", &format!("Question {number}"));
    }

    assert_eq!(desktop.shown(1), ["4 things wait on you", "codex asks about other.md, and more."]);
}

#[test]
fn the_setting_turns_them_off() {
    let desktop = Desktop::with_daemon();
    fs::create_dir(desktop.home.data()).unwrap();
    fs::write(desktop.home.data().join("settings.json"), r#"{"notifies": false}"#).unwrap();
    let (_app, mut agent) = desktop.start();
    // An app that does notify, and is asked later, shows when the first one's would have come.
    let witness = Home::new();
    let plan = witness.write("witness.md", PLAN);
    let _witness = desktop.screen.open(&witness, desktop.on_bus(witness.mindle()).arg(&plan), "witness.md");
    let _cover = Cover::new(&desktop.screen);

    desktop.ask(&mut agent, "other.md", "Unwanted");
    witness.agent("codex").call("create_annotation", json!({"path": plan, "text": "Redis", "note": "Wanted"}));

    assert_eq!(desktop.shown(1), ["codex asks about witness.md", "Wanted"]);
}

#[test]
fn with_no_daemon_the_app_goes_on() {
    let desktop = Desktop::new();
    let (_app, mut agent) = desktop.start();
    let _cover = Cover::new(&desktop.screen);

    desktop.ask(&mut agent, "other.md", "Anyone?");

    desktop.home.wait_for_log("no daemon");
    assert_says(&desktop.home.run(&["inbox"]), &["Anyone?"]);
    desktop.ask(&mut agent, "plan.md", "Still there?");
}

#[test]
fn the_dock_hears_the_count_and_with_no_file_manager_on_the_bus_the_folder_is_opened() {
    let desktop = Desktop::new();
    let heard = desktop.home.path("../heard");
    let mut monitor = desktop.on_bus(desktop.home.program("dbus-monitor"));
    let _monitor = Process(monitor.stdout(File::create(&heard).unwrap()).spawn().unwrap());
    let has_heard = |words: &[&str]| words.iter().all(|word| fs::read_to_string(&heard).unwrap().contains(word));
    eventually("it listens", || has_heard(&["NameLost"]));
    let plan = desktop.home.write("plan.md", PLAN);
    desktop.home.script("xdg-open", "echo \"opened $1\" >> \"$HOME/heard-too\"");
    let mut command = desktop.home.with_bin(desktop.on_bus(desktop.home.mindle()));
    let _app = desktop.screen.open(&desktop.home, command.arg(&plan), "plan.md");

    desktop.ask(&mut desktop.home.agent("codex"), "plan.md", "Which?");
    desktop.screen.press("ctrl+k");
    desktop.screen.write("Show in Folder");
    desktop.screen.press("Return");

    eventually("the count is sent", || has_heard(&["application://mindle.desktop", "int64 1"]));
    eventually("a file manager is asked", || has_heard(&["ShowItems", &format!("file://{}", plan.display())]));
    let expected = format!("opened {}\n", plan.parent().unwrap().display());
    eventually("the folder is opened", || {
        fs::read_to_string(desktop.home.path("../heard-too")).is_ok_and(|heard| heard == expected)
    });
}
