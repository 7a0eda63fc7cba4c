//! What `mindle.log` may hold, and how much.

use std::fs;

use rustix::process::Signal;
use serde_json::json;

use crate::support::*;

#[test]
fn the_log_holds_no_text_of_documents_or_notes_and_no_token() {
    let home = Home::new();
    let plan = home.write("plan.md", "# quokka\n\nThe quokka eats.\n\nThe quokka sleeps.\n");
    let token = home.run(&["mcp", "add", "box", "--http"]);
    let (app, port) = home.serve_http(&plan, 0);
    let container = Home::new();
    container.run(&["mcp", "add", "host", "--url", &format!("http://127.0.0.1:{port}/mcp"), "--secret", "TOKEN"]);
    let remote = Agent::through(container.mindle().args(["mcp", "proxy", "host"]).env("TOKEN", &token), "codex");
    let id = home.annotate(&plan, "quokka eats", "Which wombat?");
    let mut agents = [remote, home.agent("claude-code")];

    for agent in &mut agents {
        agent.call("comment_on_annotation", json!({"path": plan, "id": id, "text": "wombat", "suggestion": "wombat"}));
        agent.call("search_annotations", json!({"workspace_path": home.path(""), "query": "wombat"}));
        for quote in ["The quokka", "The quokka flies"] {
            agent.fail("create_annotation", json!({"path": plan, "text": quote, "note": "wombat"}));
        }
        agent.fail("comment_on_annotation", json!({"path": plan, "id": id, "text": "wombat ".repeat(50_000)}));
        agent.fail("resolve_annotation", json!({"path": plan, "id": "wombat"}));
        agent.fail("request_review", json!({"path": plan, "message": "wombat"}));
    }
    fs::write(sidecar_of(&plan), r#"{"annotations": "wombat"}"#).unwrap();
    home.fail(&["reply", "plan.md", &id, "wombat"]);
    fs::write(&plan, "quokka\0").unwrap();
    home.fail(&["annotate", "plan.md", "--text", "quokka"]);
    assert!(app.stop(Signal::TERM).success());

    let log = home.log();
    assert_says(&log, &["started", "opened"]);
    assert!(log.matches("failed").count() >= 6, "{log}");
    for private in ["quokka", "wombat", token.trim_start_matches("mindle_")] {
        assert!(!log.contains(private), "{private} is in {log}");
    }
}

#[test]
fn the_log_drops_its_oldest_lines_to_stay_near_a_megabyte() {
    let (home, _, _app) = Home::serving();
    // Opening a file logs its path, so a long one fills the log quickly.
    let deep = home.write(&format!("{}deep.md", format!("{}/", "x".repeat(219)).repeat(4)), "");
    let mut agent = home.agent("x");
    assert_says(&home.log(), &["started"]);

    for _ in 0..1300 {
        agent.call("open_file", json!({"path": deep}));
    }
    agent.call("open_file", json!({"path": home.write("last.md", PLAN)}));

    let mut logs = paths_under(&home.data());
    logs.retain(|path| path.to_str().unwrap().contains("mindle.log"));
    let kept: String = logs.iter().map(|log| unpacked(log)).collect();
    assert!(kept.len() < 1_100_000, "{} bytes", kept.len());
    assert!(!kept.contains("started"));
    assert!(kept.contains("last.md"));
}
