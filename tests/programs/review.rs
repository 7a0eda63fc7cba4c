//! Review rounds in the real window: with an agent, with `mindle review`, and with Claude Code's hook.

use std::fs;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::*;

/// Presses keys that give a verdict until they have, since the request may not be on screen yet.
fn press_until(screen: &Screen, keys: &str, mut is_done: impl FnMut() -> bool) {
    eventually(keys, || {
        screen.press(keys);
        (0..20).any(|_| {
            std::thread::sleep(PATIENCE / 1000);
            is_done()
        })
    });
}

fn verdict_of(agent: &mut Agent, screen: &Screen, keys: &str) -> Value {
    let mut verdict = None;
    press_until(screen, keys, || {
        verdict = agent.events().as_array().unwrap().iter().find(|it| it["type"] == "review_submitted").cloned();
        verdict.is_some()
    });
    verdict.unwrap()
}

fn spawn_with(command: &mut Command, input: &str) -> Process {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    Process(child)
}

/// Its exit code and output, once `keys` have ended it.
fn outcome(mut process: Process, screen: &Screen, keys: &str) -> (i32, String) {
    press_until(screen, keys, || process.0.try_wait().unwrap().is_some());
    let mut output = String::new();
    process.0.stdout.take().unwrap().read_to_string(&mut output).unwrap();
    (process.0.wait().unwrap().code().unwrap(), output)
}

#[test]
fn two_whole_rounds() {
    let (home, screen, plan, _app) = Screen::reading();
    let (mut agent, mut bystander, text) =
        (home.agent("claude-code"), home.agent("codex"), || fs::read_to_string(&plan).unwrap());
    let first = agent.call("request_review", json!({"path": plan}))["review_id"].take();
    screen.press("ctrl+shift+b");
    for (passage, note) in [("100 requests", "Make it 60"), ("two minutes", "Why so short?")] {
        screen.draft(passage, note);
        screen.press("Return");
    }
    eventually("both are stored", || sidecar_of(&plan).exists() && home.notes(&plan)[1]["held"] == true);
    assert_eq!((agent.events(), agent.notes(&plan)), (json!([]), json!([])));

    let verdict = verdict_of(&mut agent, &screen, "ctrl+shift+r");
    assert_eq!([&verdict["review_id"], &verdict["verdict"]], [&first, &json!("changes_requested")]);
    assert_eq!(column(&verdict["annotations"], "/note"), ["Make it 60", "Why so short?"]);
    assert_eq!(column(&bystander.events(), "/type"), ["created"; 2]);
    fs::write(&plan, PLAN.replace("100", "60").replace("every night", "never")).unwrap();
    let ids = column(&verdict["annotations"], "/id");
    agent.call("clear_annotation", json!({"path": plan, "id": ids[0], "summary": "Now 60."}));
    agent
        .call("comment_on_annotation", json!({"path": plan, "id": ids[1], "text": "Longer?", "suggestion": "an hour"}));
    agent.call("request_review", json!({"path": plan, "message": "Second round"}));

    press_until(&screen, "Escape ctrl+shift+j ctrl+u", || text() == PLAN.replace("100", "60"));
    let wanted = PLAN.replace("100", "60").replace("two minutes", "an hour");
    press_until(&screen, "ctrl+bracketright ctrl+shift+y", || text() == wanted);
    let verdict = verdict_of(&mut agent, &screen, "ctrl+shift+Return");
    assert_eq!((&verdict["verdict"], &verdict["annotations"]), (&json!("approved"), &json!([])));
}

#[test]
fn a_verdict_outlives_a_restart_of_both_sides_and_is_delivered_once() {
    let (home, screen, plan, app) = Screen::reading();
    home.agent("claude-code").call("request_review", json!({"path": plan}));
    press_until(&screen, "ctrl+w", || {
        fs::read_to_string(home.data().join("reviews.json")).unwrap().contains("dismissed")
    });
    app.stop(Signal::KILL);

    let _app = home.serve(&plan);
    let mut agent = home.agent("claude-code");
    let events = agent.events();

    assert_eq!(column(&events, "/verdict"), ["dismissed"]);
    let again = json!({"since_event_id": events[0]["event_id"].as_u64().unwrap() - 1, "timeout_seconds": 1});
    assert_eq!(agent.call("wait_for_annotation_event", again)["events"], events);
    assert_eq!(home.agent("claude-code").events(), json!([]));
    assert_says(&agent.fail("request_review", json!({"path": plan})), &["no window"]);
}

#[test]
fn the_review_command_starts_the_app_reads_stdin_and_exits_with_the_verdict() {
    let (home, screen) = (Home::new(), Screen::new());
    assert_says(&home.fail(&["review", home.write("plan.md", PLAN).to_str().unwrap()]), &["no display"]);
    let review = || spawn_with(screen.shows(home.mindle().args(["review", "-"])), PLAN);

    let first = review();
    screen.wait_for_title("Pasted.md");
    screen.draft("every night", "Too rare");
    screen.press("Return");
    let (code, output) = outcome(first, &screen, "ctrl+shift+r");

    assert_eq!(code, 3);
    assert_says(&output, &["Line 9", "every night", "Too rare"]);
    assert_eq!(fs::read_dir(home.data().join("clipboard-sidecars")).unwrap().count(), 1);
    assert_eq!(outcome(review(), &screen, "ctrl+shift+Return").0, 0);
    screen.press("ctrl+q");
}

#[test]
fn the_hook_answers_claude_code_with_the_verdict_and_the_notes() {
    let (home, screen, _, app) = Screen::reading();
    let input = json!({"plan": PLAN, "planFilePath": "/home/reader/.claude/plans/limits.md"});
    let payload = json!({
        "session_id": "abc123", "transcript_path": "/home/reader/abc123.jsonl", "cwd": "/home/reader", "permission_mode": "plan",
        "hook_event_name": "PermissionRequest", "tool_name": "ExitPlanMode", "tool_input": input,
    });
    let hook = || spawn_with(home.mindle().args(["hook", "claude-code"]), &payload.to_string());
    let decision = |(code, output): (i32, String)| {
        let mut answer: Value = serde_json::from_str(&output).unwrap();
        assert_eq!((code, &answer["hookSpecificOutput"]["hookEventName"]), (0, &json!("PermissionRequest")));
        answer["hookSpecificOutput"]["decision"].take()
    };

    let first = hook();
    screen.wait_for_title("Plan.md");
    let stored = home.agent("codex").call("list_open_files", json!({}))["files"][1]["path"].take();
    home.annotate(stored.as_str().unwrap().as_ref(), "Redis", &"Why? ".repeat(4000));
    let refusal = decision(outcome(first, &screen, "ctrl+shift+r"));
    assert!(refusal["behavior"] == "deny" && refusal["message"].as_str().unwrap().len() < 10_000);
    assert_says(refusal["message"].as_str().unwrap(), &["Redis", "Why?", "mindle export"]);

    assert_eq!(
        decision(outcome(hook(), &screen, "ctrl+shift+Return")),
        json!({"behavior": "allow", "updatedInput": input})
    );
    drop(app);
    assert_eq!(outcome(hook(), &screen, "shift"), (0, String::new()));
}

#[test]
fn installing_the_hook_keeps_other_settings_and_is_the_same_twice() {
    let home = Home::new();
    let settings = home.write(
        "../.claude/settings.json",
        r#"{"model": "opus", "hooks": {"PermissionRequest": [{"matcher": "Bash"}]}}"#,
    );

    (0..2).for_each(|_| drop(home.run(&["hook", "claude-code", "--install"])));

    let stored: Value = serde_json::from_slice(&fs::read(&settings).unwrap()).unwrap();
    assert_eq!(
        (column(&stored["hooks"]["PermissionRequest"], "/matcher"), &stored["model"]),
        (vec!["Bash", "ExitPlanMode"], &json!("opus"))
    );
    fs::write(&settings, "{broken").unwrap();
    assert_says(&home.fail(&["hook", "claude-code", "--install"]), &["left as it is"]);
}

#[test]
fn an_export_has_lines_and_source_and_never_replaces_the_document() {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN);
    home.annotate(&plan, "allows 100 requests a", "# Per user?\n```");

    let markdown = home.run(&["export", "plan.md", "--format", "md"]);
    home.run(&["export", "plan.md", "--format", "json", "-o", "notes.json"]);

    assert!(
        markdown
            .ends_with("## Line 3\n\n```\nallows **100 requests** a\n```\n\n`reader` wrote:\n\n> # Per user?\n> ```")
    );
    let exported: Value = serde_json::from_slice(&fs::read(home.path("notes.json")).unwrap()).unwrap();
    assert_eq!(exported["annotations"], home.notes(&plan));
    assert_says(&home.fail(&["export", "plan.md", "-o", "./plan.md"]), &["not overwritten"]);
}
