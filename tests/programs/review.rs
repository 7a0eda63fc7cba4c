//! Review rounds in the real window: with an agent, with `mindle review`, and with Claude Code's hook.

use std::fs;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::*;

pub fn spawn_with(command: &mut Command, input: &str) -> Process {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    Process(child)
}

/// Its exit code and output, once it has ended.
pub fn outcome(mut process: Process) -> (i32, String) {
    eventually("the command ends", || process.0.try_wait().unwrap().is_some());
    let mut output = String::new();
    process.0.stdout.take().unwrap().read_to_string(&mut output).unwrap();
    (process.0.wait().unwrap().code().unwrap(), output)
}

#[test]
fn two_whole_rounds() {
    let (home, screen, plan, _app) = Screen::reading();
    let cover = Cover::new(&screen);
    let press_once_drawn = |keys| {
        cover.wait_until_drawn(&screen, &home, &plan);
        screen.press(keys);
    };
    let mut agent = home.agent("claude-code");
    let mut bystander = home.agent("codex");
    let text = || fs::read_to_string(&plan).unwrap();
    let first = agent.call("request_review", json!({"path": plan}))["review_id"].take();
    press_once_drawn("ctrl+shift+b");
    for (passage, note) in [("100 requests", "Make it 60"), ("two minutes", "Why so short?")] {
        screen.draft(passage, note);
        screen.press("Return");
    }
    eventually("both are stored", || sidecar_of(&plan).exists() && home.notes(&plan)[1]["held"] == true);
    assert_eq!((agent.events(), agent.notes(&plan)), (json!([]), json!([])));

    screen.press("ctrl+shift+r");
    let verdict = agent.next_verdict();
    assert_eq!([&verdict["review_id"], &verdict["verdict"]], [&first, &json!("changes_requested")]);
    assert_eq!(column(&verdict["annotations"], "/note"), ["Make it 60", "Why so short?"]);
    assert_eq!(column(&bystander.events(), "/type"), ["created"; 2]);
    fs::write(&plan, PLAN.replace("100", "60").replace("every night", "never")).unwrap();
    let ids = column(&verdict["annotations"], "/id");
    agent.call("clear_annotation", json!({"path": plan, "id": ids[0], "summary": "Now 60."}));
    agent.call("request_review", json!({"path": plan, "message": "Second round"}));

    press_once_drawn("Escape ctrl+j ctrl+u");
    eventually("the change that no note asked for is reverted", || text() == PLAN.replace("100", "60"));
    agent
        .call("comment_on_annotation", json!({"path": plan, "id": ids[1], "text": "Longer?", "suggestion": "an hour"}));
    // The first stop is the resolved note, which is shown until its answer has been read.
    press_once_drawn("ctrl+bracketright ctrl+bracketright ctrl+shift+y");
    eventually("the suggestion is accepted", || column(&home.notes(&plan), "/status") == ["resolved"; 2]);
    assert_eq!(text(), PLAN.replace("100", "60").replace("two minutes", "an hour"));
    press_once_drawn("ctrl+shift+Return");
    let verdict = agent.next_verdict();
    assert_eq!((&verdict["verdict"], &verdict["annotations"]), (&json!("approved"), &json!([])));
}

#[test]
fn a_verdict_outlives_a_restart_of_both_sides_and_is_delivered_once() {
    let (home, screen, plan, app) = Screen::reading();
    home.agent("claude-code").call("request_review", json!({"path": plan}));
    Cover::new(&screen).wait_until_drawn(&screen, &home, &plan);
    screen.press("ctrl+w");
    eventually("the verdict is stored", || {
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
    let home = Home::new();
    let screen = Screen::new();
    assert_says(&home.fail(&["review", home.write("plan.md", PLAN).to_str().unwrap()]), &["no display"]);
    let review = || spawn_with(screen.shows(home.mindle().args(["review", "-"])), PLAN);

    let first = review();
    screen.wait_for_title("Pasted.md");
    eventually("the request has come", || home.run(&["inbox"]).contains("review"));
    let pasted = home.agent("codex").call("list_open_files", json!({}))["files"][0]["path"].take();
    let cover = Cover::new(&screen);
    cover.wait_until_drawn(&screen, &home, pasted.as_str().unwrap().as_ref());
    screen.draft("every night", "Too rare");
    screen.press("Return ctrl+shift+r");
    let (code, output) = outcome(first);

    assert_eq!(code, 3);
    assert_says(&output, &["Line 9", "every night", "Too rare"]);
    assert_eq!(fs::read_dir(home.data().join("clipboard-sidecars")).unwrap().count(), 1);
    cover.raise(&screen);
    let second = review();
    screen.wait_for_request("Pasted.md");
    screen.press("ctrl+shift+Return");
    assert_eq!(outcome(second).0, 0);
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

    let cover = Cover::new(&screen);
    let first = hook();
    screen.wait_for_request("Plan.md");
    let stored = home.agent("codex").call("list_open_files", json!({}))["files"][1]["path"].take();
    home.annotate(stored.as_str().unwrap().as_ref(), "Redis", &"Why? ".repeat(4000));
    screen.press("ctrl+shift+r");
    let refusal = decision(outcome(first));
    assert!(refusal["behavior"] == "deny" && refusal["message"].as_str().unwrap().len() < 10_000);
    assert_says(refusal["message"].as_str().unwrap(), &["Redis", "Why?", "get_annotations", "mindle export"]);

    cover.raise(&screen);
    let second = hook();
    screen.wait_for_request("Plan.md");
    screen.press("ctrl+shift+Return");
    assert_eq!(decision(outcome(second)), json!({"behavior": "allow", "updatedInput": input}));
    drop(app);
    assert_eq!(outcome(hook()), (0, String::new()));
}

#[test]
fn installing_the_hook_keeps_other_settings_and_is_the_same_twice() {
    let home = Home::new();
    let settings = home.write(
        "../.claude/settings.json",
        r#"{"model": "opus", "hooks": {"PermissionRequest": [{"matcher": "Bash"}]}}"#,
    );

    home.run(&["hook", "claude-code", "--install"]);
    home.run(&["hook", "claude-code", "--install"]);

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

#[test]
fn a_held_reply_that_names_an_agent_wakes_nobody_until_it_is_sent() {
    let (home, screen, plan, _app) = Screen::reading();
    let mut codex = home.agent("codex");
    let mut claude = home.agent("claude-code");
    claude.call("create_annotation", json!({"path": plan, "text": "Redis", "note": "Why?"}));
    let before = codex.notes(&plan);
    Cover::new(&screen).wait_until_drawn(&screen, &home, &plan);

    screen.press("ctrl+shift+b ctrl+bracketright ctrl+r");
    screen.write("@codex knows");
    screen.press("Return");

    eventually("the reply is stored", || column(&home.notes(&plan), "/thread/0/text") == ["@codex knows"]);
    assert_eq!([codex.events(), claude.events()], [json!([]), json!([])]);
    assert_eq!(codex.notes(&plan), before);

    let wait = codex.listen();
    screen.press("ctrl+shift+b");

    let note = codex.heard(&wait)[0]["annotation"].take();
    assert_eq!([&note["thread"][0]["text"], &note["assignee"]], ["@codex knows", "codex"]);
}

#[test]
fn a_review_follows_its_file_through_a_rename_and_a_restart() {
    for is_renamed_while_open in [true, false] {
        let (home, screen, plan, app) = Screen::reading();
        let renamed = home.path("design.md");
        let id = home.agent("claude-code").call("request_review", json!({"path": plan}))["review_id"].take();
        if is_renamed_while_open {
            fs::rename(&plan, &renamed).unwrap();
            screen.wait_for_title("design.md");
            screen.quit(app);
        } else {
            screen.quit(app);
            fs::rename(&plan, &renamed).unwrap();
        }

        let _app = screen.open(&home, &mut home.mindle(), "design.md");
        screen.press("ctrl+shift+Return");

        let verdict = home.agent("claude-code").next_verdict();
        assert_eq!([&verdict["review_id"], &verdict["verdict"]], [&id, &json!("approved")]);
        assert_eq!(verdict["path"], json!(renamed));
    }
}
