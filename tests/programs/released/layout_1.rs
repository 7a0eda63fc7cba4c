//! Everything that the first release stored still has its effect. `tests/fixtures/released/README.md` lists it.
//!
//! These tests ask the programs, and do not look at how things are stored afterwards. Those that need the window
//! are in `layout_1_in_window.rs`.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use super::fixture::LAYOUT_1;
use crate::support::*;

/// A throwaway, made for the recording. It opens nothing but this fixture.
const TOKEN: &str = "mindle_3c0a100fa0e01c6a9231c4d1cb50c6272479ca0fb5445d6ee5b56769723a5554";
/// Where the page came from in the recording. Nothing connects to it.
const URL: &str = "http://127.0.0.1:41591/web.md";

fn list(home: &Home, file: &str) -> Value {
    serde_json::from_str(&home.run(&["list", file, "--json", "--status", "all"])).unwrap()
}

#[test]
fn a_new_note_carries_the_chosen_name() {
    let home = LAYOUT_1.install();
    let fresh = home.write("fresh.md", PLAN);

    let annotate = ["annotate", "fresh.md", "--text", "Redis", "--note", "Why?"];
    assert!(home.mindle().env_remove("MINDLE_USER").args(annotate).output().unwrap().status.success());

    assert_eq!(column(&home.notes(&fresh), "/author"), ["Ada"]);
}

#[test]
fn a_read_only_connection_is_kept_to_its_folder() {
    let home = LAYOUT_1.install();
    let _app = home.serve(&home.path("plan.md"));
    let shared = home.path("shared/api.md");
    home.agent("codex").call("open_file", json!({"path": shared}));

    let mut reviewer = home.launch("reviewer");

    assert_eq!(column(&reviewer.notes(&shared), "/note"), ["Shared"]);
    reviewer.fail("get_annotations", json!({"path": home.path("plan.md")}));
    let creation = json!({"path": shared, "text": "gateway", "note": "Which?"});
    assert_says(&reviewer.fail("create_annotation", creation), &["may not call"]);
}

#[test]
fn a_token_still_opens_its_tools_over_http() {
    let home = LAYOUT_1.install();
    let (_app, port) = home.serve_http(&home.path("shared/api.md"), 0);
    let container = Home::new();
    container.run(&["mcp", "add", "host", "--url", &format!("http://127.0.0.1:{port}/mcp"), "--secret", "TOKEN"]);

    let mut agent = Agent::through(container.mindle().args(["mcp", "proxy", "host"]).env("TOKEN", TOKEN), "codex");

    assert_eq!(column(&agent.notes(&home.path("shared/api.md")), "/note"), ["Shared"]);
    assert_says(&agent.fail("open_file", json!({"path": home.path("plan.md")})), &["may not call"]);
}

#[test]
fn a_sidecar_has_its_thread_its_suggestion_and_its_held_note() {
    let home = LAYOUT_1.install();
    let plan = home.path("plan.md");
    let _app = home.serve(&plan);

    let notes = home.notes(&plan);

    assert_eq!(column(&notes, "/note"), ["Per user?", "Longer?", "Not sent yet"]);
    assert_eq!(column(&notes, "/location/source"), ["100 requests", "two minutes", "every night"]);
    assert_eq!(column(&notes[0]["thread"], "/text"), ["Per user.", "Thanks"]);
    assert_eq!(column(&notes[0]["thread"], "/agent_tag"), ["claude-code", ""]);
    assert_eq!([&notes[1]["suggestion"], &notes[1]["suggestion_status"]], ["an hour", "pending"]);
    assert_eq!(notes[2]["held"], true);
    assert_eq!(column(&home.agent("cursor").notes(&plan), "/note"), ["Per user?", "Longer?"]);
}

/// Too little of the sidecar's quote and its context is left to go by.
#[test]
fn a_pin_places_a_note_whose_passage_was_reworded() {
    let home = LAYOUT_1.install();

    let notes = home.notes(&home.path("pinned.md"));

    assert_eq!(column(&notes, "/note"), ["Reworded", "Orphaned"]);
    assert_eq!(column(&notes, "/location/state"), ["edited", "orphaned"]);
    assert_eq!(notes[0]["location"]["source"], "sit within Postgres");
    assert_eq!(notes[0]["first_text"], "live in Redis");
}

#[test]
fn an_orphan_returns_with_the_passage_that_it_was_last_pinned_to() {
    let home = LAYOUT_1.install();
    let pinned = home.path("pinned.md");
    // The layout is opened once as it is, so that the pin has to outlast whatever that does to it.
    home.notes(&pinned);
    let text = fs::read_to_string(&pinned).unwrap();

    let restored = "Snapshots happen each hour across both regions.\n\nOld traces";
    fs::write(&pinned, text.replace("Old traces", restored)).unwrap();

    assert_eq!(column(&home.notes(&pinned), "/location/source"), ["sit within Postgres", "happen each hour"]);
}

#[test]
fn a_verdict_that_was_not_delivered_reaches_the_next_such_agent_once() {
    let home = LAYOUT_1.install();
    let _app = home.serve(&home.path("editing.md"));

    let events = home.agent("codex").events();

    let verdicts = column(&events, "/verdict");
    let verdict = &events[verdicts.iter().position(|verdict| *verdict == "changes_requested").unwrap()];
    assert_eq!(verdict["path"], json!(home.path("finished.md")));
    assert_eq!(verdict["message"], "Not yet");
    assert_eq!(column(&verdict["annotations"], "/note"), ["Why Redis?"]);
    assert!(!column(&home.agent("codex").events(), "/type").contains(&"review_submitted"));
}

#[test]
fn notes_kept_in_the_data_folder_are_read_and_stay_there() {
    let home = LAYOUT_1.install();
    let kept = home.path("kept.md");
    let beside = fs::read(sidecar_of(&kept)).unwrap();

    home.annotate(&kept, "Backups", "Added since");

    assert_eq!(column(&home.notes(&kept), "/note"), ["From before", "Only in the data folder", "Added since"]);
    assert_eq!(fs::read(sidecar_of(&kept)).unwrap(), beside);
}

#[test]
fn removed_notes_are_offered_and_can_be_recovered() {
    let home = LAYOUT_1.install();

    for (file, note) in [("removed.md", "Removed while open"), ("unseen.md", "Removed while closed")] {
        assert_says(&list(&home, file)["notices"].to_string(), &["1 note", "mindle recover"]);
        home.run(&["recover", file]);
        assert_eq!(column(&home.notes(&home.path(file)), "/note"), [note]);
    }
}

#[test]
fn a_stray_sidecar_that_was_declined_is_not_offered_again() {
    let home = LAYOUT_1.install();
    home.write("stray/other.md", PLAN);

    assert_eq!(list(&home, "stray/new.md").get("notices"), None);
    assert_says(&list(&home, "stray/other.md")["notices"].to_string(), &["old.md"]);
}

#[test]
fn copies_have_their_notes_and_their_origins() {
    let home = LAYOUT_1.install();

    for (name, origin, notes) in [
        ("clipboard", None, vec!["On pasted text"]),
        ("plans", None, vec!["On a plan"]),
        ("url", Some(URL), vec!["On a URL"]),
        ("ssh", Some("box:remote.md"), vec!["On the host", "Written offline"]),
    ] {
        let listed = list(&home, LAYOUT_1.document(&home, name).to_str().unwrap());
        assert_eq!(listed["origin"].as_str(), origin);
        assert_eq!(column(&listed["annotations"], "/note"), notes);
    }
}

#[test]
fn the_same_text_pasted_again_has_its_notes() {
    let home = LAYOUT_1.install();

    let mut app = Process(home.mindle().args(["serve", "-"]).stdin(Stdio::piped()).spawn().unwrap());
    app.0.stdin.take().unwrap().write_all(b"# Pasted\n\nText from the clipboard.\n").unwrap();

    // A wait keeps trying until the app listens.
    let result = home.agent("cursor").call("wait_for_annotation_event", json!({"timeout_seconds": 30}));
    assert_eq!(column(&result["events"], "/annotation/note"), ["On pasted text"]);
}

#[cfg(target_os = "linux")]
#[test]
fn what_was_done_offline_reaches_the_host() {
    use std::os::unix::fs::PermissionsExt;

    let home = LAYOUT_1.install();
    // The host is OpenSSH's file server, with no network in between.
    let script = format!("#!/bin/sh\nexec /usr/lib/openssh/sftp-server -d {}\n", home.path("host").display());
    fs::set_permissions(home.write("bin/ssh", script), fs::Permissions::from_mode(0o755)).unwrap();

    let _app = home.start(home.mindle().env("PATH", home.path("bin")).args(["serve", "box:remote.md"]));

    let on_host = Home::new();
    eventually("the host has the new note, and not the deleted one", || {
        column(&on_host.notes(&home.path("host/remote.md")), "/note") == ["On the host", "Written offline"]
    });
}
