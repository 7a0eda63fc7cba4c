//! Agents that Mindle starts by itself under `mindle serve`.

use std::fs::{self, File};
use std::path::PathBuf;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::*;
use crate::waking::pull_a_note;

const STAND_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/support/acp_agent.py");

struct Scene {
    app: Process,
    home: Home,
    plan: PathBuf,
}

impl Scene {
    fn new(options: &[&str], fault: &str) -> Self {
        let home = Home::new();
        let log = home.write("../log", "");
        home.run(
            &[
                &["agent", "add", "helper", "--auto"],
                options,
                &["--", "python3", STAND_IN, log.to_str().unwrap(), fault],
            ]
            .concat(),
        );
        Self::serving(home)
    }

    fn serving(home: Home) -> Self {
        let plan = home.write("docs/plan.md", PLAN);
        let app = home.start(home.mindle().args(["serve", "."]).stderr(File::create(home.path("../errors")).unwrap()));
        Self { home, plan, app }
    }

    /// The parameters of each such message that the agent has had.
    fn sent(&self, method: &str) -> Vec<Value> {
        let log = fs::read_to_string(self.home.path("../log")).unwrap();
        let messages = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        messages.filter(|message| message["method"] == method).map(|mut message| message["params"].take()).collect()
    }

    fn await_messages(&self, id: &str, count: usize) {
        let has_them = |note: &Value| note["id"] == id && note["thread"].as_array().unwrap().len() == count;
        eventually("it is answered", || self.home.notes(&self.plan).as_array().unwrap().iter().any(has_them));
    }

    #[track_caller]
    fn await_failure(&self, words: &str) {
        eventually(words, || fs::read_to_string(self.home.path("../errors")).unwrap().contains(words));
    }

    fn await_no_process(&self) {
        eventually("no process is left", || are_gone(&self.sent("started")));
    }
}

fn are_gone(started: &[Value]) -> bool {
    let mut pids = started.iter().flat_map(|start| start["pids"].as_array().unwrap());
    pids.all(|pid| {
        let state =
            std::process::Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output().unwrap().stdout;
        matches!(state.trim_ascii().first(), None | Some(b'Z'))
    })
}

#[test]
fn a_note_starts_it_in_the_project_with_no_files_or_terminal_and_a_follow_up_resumes_the_conversation() {
    for (fault, method) in [("", "session/resume"), ("loads", "session/load")] {
        let scene = Scene::new(&[], fault);
        pull_a_note(&scene.home, &scene.plan, "A stranger's");

        let id = scene.home.annotate(&scene.plan, "Redis", "Why?");
        scene.await_messages(&id, 1);
        scene.await_no_process();
        scene.home.run(&["reply", "docs/plan.md", &id, "And then?"]);
        scene.await_messages(&id, 3);

        let capabilities = &scene.sent("initialize")[0]["clientCapabilities"];
        let offers =
            ["/fs/readTextFile", "/fs/writeTextFile", "/terminal"].map(|pointer| capabilities.pointer(pointer));
        assert!(offers.iter().flatten().all(|offer| **offer == false), "{capabilities}");
        assert_eq!(
            [scene.sent("session/new").len(), scene.sent(method).len(), scene.sent("session/prompt").len()],
            [1, 1, 2]
        );
        assert_eq!(PathBuf::from(scene.sent("started")[0]["cwd"].as_str().unwrap()), scene.home.path(""));
        scene.await_no_process();
    }
}

#[test]
fn it_is_not_started_for_a_note_that_another_agent_hears() {
    let scene = Scene::new(&[], "");
    let monitor = Monitor::start(&scene.home, &["--workspace", "docs"]);
    let heard = scene.home.annotate(&scene.plan, "Redis", "Why?");
    assert_says(&monitor.line(), &[&heard]);

    let unheard = scene.home.annotate(&scene.home.write("other.md", PLAN), "Redis", "Why?");

    eventually("it is prompted", || !scene.sent("session/prompt").is_empty());
    scene.await_no_process();
    assert_eq!(scene.sent("session/prompt").len(), 1);
    assert_says(&scene.sent("session/prompt")[0].to_string(), &[&unheard]);
}

#[test]
fn each_failure_is_named_and_is_not_tried_again_even_after_a_restart() {
    let cases = [
        ("logged-out", "Why?", "helper is not logged in"),
        ("silent", "Why?", "helper was silent for 3 s"),
        ("", "Please crash", "out of memory"),
        ("", "Please flood", "past the limit of 32 MB"),
        ("", "Please ignore this", "finished without answering"),
        ("", "Please run it", "nobody could allow that"),
    ];
    std::thread::scope(|scope| {
        for (fault, note, message) in cases {
            scope.spawn(move || {
                let scene = Scene::new(if fault == "silent" { &["--patience", "3"] } else { &[] }, fault);
                scene.home.annotate(&scene.plan, "Redis", note);
                scene.await_failure(message);
                scene.await_no_process();
                assert_eq!(scene.home.notes(&scene.plan)[0]["thread"], json!([]));

                scene.app.stop(Signal::TERM);
                let scene = Scene::serving(scene.home);
                scene.home.run(&[
                    "agent",
                    "add",
                    "helper",
                    "--auto",
                    "--",
                    "python3",
                    STAND_IN,
                    scene.home.path("../log").to_str().unwrap(),
                ]);
                let prompts = scene.sent("session/prompt").len();
                scene.await_messages(&scene.home.annotate(&scene.plan, "gateway", "Which?"), 1);
                assert_eq!(scene.sent("session/prompt").len(), prompts + 1);
            });
        }
    });
}

#[test]
fn a_missing_program_is_named() {
    let home = Home::new();
    home.run(&["agent", "add", "helper", "--auto", "--", "no-such-agent", "--acp"]);
    let scene = Scene::serving(home);

    scene.home.annotate(&scene.plan, "Redis", "Why?");

    scene.await_failure("There is no program \"no-such-agent\". Install it");
}

#[test]
fn no_process_is_left_after_a_quit_or_a_kill() {
    for signal in [Signal::TERM, Signal::KILL] {
        let scene = Scene::new(&[], "silent");
        scene.home.annotate(&scene.plan, "Redis", "Why?");
        eventually("it has started", || !scene.sent("started").is_empty());
        let started = scene.sent("started");

        scene.app.stop(signal);

        eventually("no process is left", || are_gone(&started));
    }
}

#[test]
fn it_is_given_its_servers_and_none_of_their_secrets() {
    let home = Home::new();
    crate::servers::store_secret(&home, "TRACKER_KEY", "s3cret");
    home.run(&["mcp", "add", "tracker", "--command", "tracker-mcp", "--env", "KEY=${TRACKER_KEY}"]);
    home.run(&["mcp", "add", "off", "--command", "other-mcp", "--disabled"]);
    home.run(&["mcp", "add", "ungranted", "--command", "other-mcp"]);
    let log = home.write("../log", "");
    home.run(&[
        "agent",
        "add",
        "helper",
        "--auto",
        "--mcp",
        "tracker",
        "--mcp",
        "off",
        "--",
        "python3",
        STAND_IN,
        log.to_str().unwrap(),
    ]);
    let scene = Scene::serving(home);

    scene.await_messages(&scene.home.annotate(&scene.plan, "Redis", "Why?"), 1);

    let servers = &scene.sent("session/new")[0]["mcpServers"];
    assert_eq!(
        (column(servers, "/name"), &servers[1]["args"]),
        (vec!["mindle", "tracker"], &json!(["mcp", "launch", "tracker"]))
    );
    assert!(!fs::read_to_string(log).unwrap().contains("s3cret"));
}

#[test]
fn the_list_has_those_that_were_added_and_those_that_are_installed() {
    let home = Home::new();
    home.script("gemini", "");
    let list = || {
        let output = home.with_bin(home.mindle()).args(["agent", "list", "--json"]).output().unwrap();
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["agents"].take()
    };

    home.run(&["agent", "add", "mine", "--", "my-agent", "--acp"]);

    assert_eq!(
        (column(&list(), "/name"), &list()[1]["command"]),
        (vec!["mine", "gemini"], &json!(["gemini", "--acp"]))
    );
    assert_says(&home.fail(&["agent", "add", "mine", "--mcp", "absent", "--", "x"]), &["absent", "mindle mcp add"]);
    assert_says(&home.fail(&["agent", "add", "../x", "--", "x"]), &["cannot be an agent's name"]);
    home.run(&["agent", "rm", "mine"]);
    assert_eq!(column(&list(), "/name"), ["gemini"]);
    assert_says(&home.fail(&["agent", "rm", "mine"]), &["mindle agent list"]);
}
