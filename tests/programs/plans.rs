//! An agent's plans and replies in the real window, and verdicts that wake it.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::review::{outcome, spawn_with};
use crate::support::*;

fn hook(home: &Home, mut payload: Value) -> Process {
    payload["cwd"] = json!(home.path(""));
    spawn_with(home.mindle().args(["hook", "claude-code"]), &payload.to_string())
}

fn present(home: &Home, plan: &str) -> Process {
    hook(
        home,
        json!({"session_id": "one", "hook_event_name": "PermissionRequest", "tool_name": "ExitPlanMode", "tool_input": {"plan": plan}}),
    )
}

fn decision(hook: Process) -> Value {
    serde_json::from_str::<Value>(&outcome(hook).1).unwrap()["hookSpecificOutput"]["decision"].take()
}

fn second_tab(home: &Home) -> PathBuf {
    home.agent("cursor").call("list_open_files", json!({}))["files"][1]["path"].as_str().unwrap().into()
}

#[test]
fn notes_go_with_an_approval_once_and_are_not_in_the_next_plan() {
    let (home, screen, other, _app) = Screen::reading();
    let cover = Cover::new(&screen);
    let monitor = Monitor::start(&home, &["--tag", "claude-code"]);
    let first = present(&home, PLAN);
    screen.wait_for_request("Plan.md");
    let plan = second_tab(&home);
    home.annotate(&plan, "Redis", "Pin its version");

    screen.press("ctrl+shift+Return");

    let approved = decision(first)["updatedInput"]["plan"].take();
    assert!(approved.as_str().unwrap().starts_with(PLAN));
    assert_says(approved.as_str().unwrap(), &["Redis", "Pin its version"]);
    assert_eq!(home.agent("claude-code").events(), json!([]));
    let next_note = home.annotate(&other, "Redis", "Why?");
    assert_says(&monitor.line(), &[&next_note]);

    cover.raise(&screen);
    let second = present(&home, "# Another plan\n");
    eventually("the note is closed", || home.notes(&plan)[0]["status"] == "resolved");
    screen.wait_for_title("Plan.md");
    cover.wait_until_drawn(&screen, &home, &plan);
    screen.press("ctrl+shift+Return");
    assert_eq!(decision(second)["updatedInput"]["plan"], "# Another plan\n");
}

#[test]
fn yes_in_the_terminal_ends_the_review() {
    let (home, screen, _, _app) = Screen::reading();
    let asking = present(&home, PLAN);
    screen.wait_for_title("Plan.md");

    let gone_on = hook(
        &home,
        json!({"session_id": "one", "hook_event_name": "PostToolUse", "tool_name": "ExitPlanMode", "tool_input": {}}),
    );

    assert_eq!([outcome(gone_on), outcome(asking)], [(0, String::new()), (0, String::new())]);
    screen.wait_for_title("plan.md");
}

#[test]
fn a_note_on_the_last_reply_goes_back_to_the_session_that_wrote_it() {
    let (home, screen, _, _app) = Screen::reading();
    assert_says(&home.fail(&["last"]), &["mindle connect"]);
    let sessions = ["one", "two", "three"];
    let monitors = sessions
        .map(|session| Monitor::of(home.mindle().args(["watch", "--wake"]).env("CLAUDE_CODE_SESSION_ID", session)));
    let below = home.write("src/deep/lib.rs", "").with_file_name("");

    for (session, monitor) in sessions.iter().zip(&monitors) {
        let reply = format!("I chose **{session}**.");
        outcome(hook(
            &home,
            json!({"session_id": session, "hook_event_name": "Stop", "last_assistant_message": reply}),
        ));
        assert!(home.mindle().arg("last").current_dir(&below).status().unwrap().success());
        screen.wait_for_title("Reply.md");
        let files = home.agent("cursor").call("list_open_files", json!({}))["files"].take();
        let id = home.annotate(column(&files, "/path").last().unwrap().as_ref(), &format!("chose {session}"), "Why?");

        assert_says(&monitor.line(), &[&id, "Reply.md"]);
    }
}

#[test]
fn a_verdict_with_held_notes_is_one_line() {
    let (home, screen, plan, _app) = Screen::reading();
    let monitor = Monitor::start(&home, &["--tag", "claude-code"]);
    let mut agent = home.agent("claude-code");
    agent.call("request_review", json!({"path": plan}));
    Cover::new(&screen).wait_until_drawn(&screen, &home, &plan);
    screen.press("ctrl+shift+b");
    screen.draft("100 requests", "Make it 60");
    screen.press("Return");
    eventually("it is stored", || sidecar_of(&plan).exists() && home.notes(&plan)[0]["held"] == true);

    screen.press("ctrl+shift+r");

    assert_says(&monitor.line(), &["the verdict", plan.to_str().unwrap()]);
    assert_eq!(column(&agent.next_verdict()["annotations"], "/note"), ["Make it 60"]);
    let next = home.annotate(&plan, "Redis", "Why?");
    assert_says(&monitor.line(), &[&next]);
}
