//! The part of the released interface that needs the window: verdicts for agents, scripts and the hook.

use std::io::{Read, Write};
use std::process::Stdio;

use serde_json::json;

use super::record::Observed;
use crate::support::*;

const VERDICTS: [(&str, &str); 3] =
    [("changes requested", "ctrl+shift+r"), ("approved", "ctrl+shift+Return"), ("dismissed", "ctrl+w")];

struct Reviewer {
    _app: Process,
    cover: Cover,
    screen: Screen,
    home: Home,
}

impl Reviewer {
    fn new() -> Self {
        let screen = Screen::new();
        let home = Home::new();
        let app = screen.open(&home, home.mindle().arg(home.write("first.md", PLAN)), "first.md");
        let cover = Cover::new(&screen);
        home.annotate(&home.write("plan.md", PLAN), "Redis", "Why?");
        Self { _app: app, cover, screen, home }
    }

    /// The exit code and output of a command whose request, on the tab `title`, is answered with `keys`.
    fn answer(&self, arguments: &[&str], input: &str, title: &str, keys: &str) -> (String, String) {
        self.cover.raise(&self.screen);
        let child = self.home.mindle().args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = Process(child.unwrap());
        process.0.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        self.screen.wait_for_request(title);
        self.screen.press(keys);
        eventually("the command ends", || process.0.try_wait().unwrap().is_some());
        let mut output = String::new();
        process.0.stdout.take().unwrap().read_to_string(&mut output).unwrap();
        (process.0.wait().unwrap().code().unwrap().to_string(), output)
    }
}

#[test]
fn an_agents_verdict_has_every_field() {
    let reviewer = Reviewer::new();
    let plan = reviewer.home.path("plan.md");
    let mut agent = reviewer.home.agent("claude-code");
    let mut observed = Observed::default();
    agent.call("open_file", json!({"path": plan}));
    assert_eq!(column(&agent.events(), "/type"), ["created"]);

    for (_, keys) in VERDICTS {
        reviewer.cover.raise(&reviewer.screen);
        observed.call(&mut agent, "request_review", json!({"path": plan, "message": "Ready?"}));
        agent.call("open_file", json!({"path": plan, "focus_app": true}));
        reviewer.screen.wait_for_request("plan.md");
        reviewer.screen.press(keys);
        observed.call(&mut agent, "wait_for_annotation_event", json!({"timeout_seconds": 30}));
    }

    observed.assert_keeps("verdicts for agents");
}

#[test]
fn the_review_command_and_the_hook_report_each_verdict_as_they_did() {
    let reviewer = Reviewer::new();
    let payload = json!({"session_id": "abc123", "tool_name": "ExitPlanMode", "tool_input": {"plan": PLAN}});
    let mut observed = Observed::default();

    for (verdict, keys) in VERDICTS {
        let (code, output) = reviewer.answer(&["review", "plan.md"], "", "plan.md", keys);
        let subject = format!("mindle review, {verdict}");
        observed.fact(&subject, "exit code", &code);
        observed.fact(&subject, "first line", output.lines().next().unwrap());

        let (code, output) = reviewer.answer(&["hook", "claude-code"], &payload.to_string(), "Plan.md", keys);
        let subject = format!("mindle hook claude-code, {verdict}");
        observed.fact(&subject, "exit code", &code);
        if output.is_empty() {
            observed.fact(&subject, "prints nothing", "yes");
        } else {
            observed.shape(&subject, &serde_json::from_str(&output).unwrap());
        }
    }

    observed.assert_keeps("verdicts for commands");
}
