//! Versions, changes, and the notes that they answer, as agents and scripts get them.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

const JOBS: &str = "\
# Jobs

A worker holds a lease of 30 seconds. Retries stop after 8 attempts.

Old jobs are archived by hand every quarter.

## Limits

The lease is set to 30 in the config.

Logs are kept for a week.
";

fn changes(agent: &mut Agent, path: &Path) -> Value {
    agent.call("get_changes", json!({"path": path}))["files"][0].take()
}

/// Each change as its two sides and its notes.
fn listed(file: &Value) -> Value {
    file["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|change| json!([change["before"], change["after"], change["notes"]]))
        .collect()
}

fn edit(path: &Path, from: &str, to: &str) {
    fs::write(path, fs::read_to_string(path).unwrap().replacen(from, to, 1)).unwrap();
}

#[test]
fn each_change_names_its_note_and_a_later_change_at_the_same_place_names_none() {
    let home = Home::new();
    let plan = home.write("plan.md", JOBS);
    let _app = home.serve(&plan);
    let mut agent = home.agent("claude-code");
    let [lease, archive, logs] = ["30 seconds", "Old jobs are archived by hand every quarter.", "a week"]
        .map(|quote| home.annotate(&plan, quote, "Fix"));

    edit(&plan, "30", "90");
    edit(&plan, "30", "90");
    edit(&plan, "8", "3");
    agent.call("clear_annotation", json!({"path": plan, "id": lease, "summary": "Now 90", "edits": ["plan.md:9"]}));
    edit(&plan, "Old jobs are archived by hand every quarter.\n\n", "");
    for id in [&archive, &logs] {
        agent.call("clear_annotation", json!({"path": plan, "id": id, "summary": "Done"}));
    }

    let file = changes(&mut agent, &plan);
    let gone = "Old jobs are archived by hand every quarter.";
    assert_eq!(
        listed(&file),
        json!([["30", "90", [lease]], ["8", "3", []], [gone, "", [archive]], ["30", "90", [lease]]])
    );
    assert_eq!((&file["status"], &file["cleared_without_change"]), (&json!("modified"), &json!([logs])));
    assert_eq!([&file["changes"][3]["start_line"], &file["changes"][3]["kind"]], [&json!(7), &json!("replaced")]);
    edit(&plan, "90", "45");
    assert_eq!(listed(&changes(&mut agent, &plan))[0], json!(["30", "45", []]));
    assert_says(
        &home.run(&["changes", "plan.md"]),
        &["no note asked for it\n  - 30\n  + 45", &format!("{logs} was cleared")],
    );
}

#[test]
fn edits_that_name_no_lines_are_refused_and_the_note_stays_open() {
    let (home, plan, _app) = Home::serving();
    let mut agent = home.agent("x");
    let id = home.annotate(&plan, "Redis", "Why?");

    for (edits, cause) in [
        (json!(["plan.md"]), "path:line"),
        (json!("plan.md:9-2"), "path:line"),
        (json!(["plan.md:900"]), "the file has"),
    ] {
        assert_says(
            &agent.fail("clear_annotation", json!({"path": plan, "id": id, "summary": "Done", "edits": edits})),
            &[cause],
        );
    }
    assert_eq!(home.notes(&plan)[0]["status"], "open");
}

#[test]
fn many_changes_come_in_pages_that_a_later_save_makes_void() {
    let home = Home::new();
    let text =
        |number: usize| (0..400).map(|line| format!("Step {line} waits for {number} seconds.\n\n")).collect::<String>();
    let plan = home.write("plan.md", text(1000));
    let _app = home.serve(&plan);
    let mut agent = home.agent("x");
    assert_eq!(agent.call("get_changes", json!({"path": plan}))["files"], json!([]));
    fs::write(&plan, text(2000)).unwrap();

    let mut lines = Vec::new();
    let mut cursors = vec![Value::Null];
    while cursors.len() == 1 || !cursors.last().unwrap().is_null() {
        let page = agent.call("get_changes", json!({"path": plan, "cursor": cursors.last()}));
        lines.extend(
            page["files"][0]["changes"].as_array().unwrap().iter().map(|change| change["start_line"].as_u64().unwrap()),
        );
        cursors.push(page["next_cursor"].clone());
    }

    assert_eq!(lines, (0..400).map(|line| 2 * line + 1).collect::<Vec<_>>());
    fs::write(&plan, text(3000)).unwrap();
    assert_says(&agent.fail("get_changes", json!({"path": plan, "cursor": cursors[1]})), &["has changed"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_verdict_tells_what_was_reverted_and_written_and_the_history_outlives_the_app() {
    let home = Home::new();
    let screen = Screen::new();
    let plan = home.write("plan.md", JOBS);
    let app = screen.open(&home, home.mindle().arg(&plan), "plan.md");
    let cover = Cover::new(&screen);
    let mut agent = home.agent("claude-code");
    let id = home.annotate(&plan, "30 seconds", "Too short");
    agent.events();
    edit(&plan, "30", "90");
    agent.call("clear_annotation", json!({"path": plan, "id": id, "summary": "Now 90"}));
    agent.call("request_review", json!({"path": plan}));
    cover.wait_until_drawn(&screen, &home, &plan);

    screen.press("ctrl+j ctrl+u");
    assert_eq!(column(&agent.events(), "/type"), ["reopened"]);
    screen.edit("Logs are", "Logs are kept for a month.");
    eventually("it is saved", || fs::read_to_string(&plan).unwrap().contains("month"));
    cover.wait_until_drawn(&screen, &home, &plan);
    screen.press("ctrl+shift+r");

    let verdict = agent.events()[0].take();
    assert_eq!(listed(&json!({"changes": verdict["reverted"]})), json!([["30", "90", [id]]]));
    assert_eq!(listed(&json!({"changes": verdict["edited"]})), json!([["week", "month", []]]));
    edit(&plan, "8", "3");
    agent.notes(&plan);
    screen.quit(app);
    let json = |arguments: &[&str]| serde_json::from_str::<Value>(&home.run(arguments)).unwrap();
    let versions = json(&["history", "plan.md", "--json"])["versions"].take();
    assert_eq!(column(&versions, "/by"), ["outside", "claude-code", "person", "person", "claude-code"]);
    assert_eq!(column(&versions, "/verdict"), ["", "", "", "changes_requested", ""]);
    let [first, second] = [0, 1].map(|index| versions[index]["id"].as_str().unwrap());
    assert_eq!(home.run(&["history", "plan.md", "--show", second]).trim(), JOBS.replacen("30", "90", 1).trim());
    assert_eq!(
        listed(&json(&["changes", "plan.md", "--base", "verdict", "--json"])["files"][0]),
        json!([["8", "3", []]])
    );
    let whole = json(&["changes", "plan.md", "--base", first, "--json"])["files"][0]["changes"].take();
    assert_eq!([column(&whole, "/after"), column(&whole, "/by")], [["3", "month"], ["claude-code", "person"]]);

    assert_says(&home.fail(&["changes", "plan.md", "--base", "0123456789"]), &["is not a version", "mindle history"]);
    let stored = fs::read_dir(home.data().join("documents")).unwrap().next().unwrap().unwrap().path();
    fs::write(stored.join(format!("versions/{second}.gz")), "").unwrap();
    assert_says(&home.fail(&["history", "plan.md", "--show", second]), &["damaged"]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_agent_is_told_that_its_save_has_undone_the_persons_edit() {
    let home = Home::new();
    let screen = Screen::new();
    let plan = home.write("plan.md", JOBS);
    let _app = screen.open(&home, home.mindle().arg(&plan), "plan.md");
    Cover::new(&screen).wait_until_drawn(&screen, &home, &plan);
    let mut agent = home.agent("claude-code");
    screen.edit("Logs are", "Logs are kept for a month.");
    eventually("it is saved", || fs::read_to_string(&plan).unwrap().contains("month"));

    fs::write(&plan, JOBS.replace("30", "90")).unwrap();

    assert_says(
        &agent.call("request_review", json!({"path": plan}))["notices"].to_string(),
        &["has undone the person's"],
    );
}

#[test]
fn a_note_on_removed_text_has_the_old_lines_until_the_text_is_back() {
    let home = Home::new();
    let plan = home.write("plan.md", JOBS);
    let _app = home.serve(&plan);
    let mut agent = home.agent("x");
    let annotate = ["annotate", "plan.md", "--side", "before", "--text", "by hand", "--note", "Why not?"];
    assert_says(&home.fail(&annotate), &["no changes"]);
    edit(&plan, "# Jobs\n\n", "");
    edit(&plan, "by hand", "by a task");

    home.run(&annotate);

    for home in [&home, &Home::new()] {
        let location = home.notes(&plan)[0]["location"].take();
        assert_eq!(
            [&location["state"], &location["start_line"], &location["source"]],
            [&json!("removed"), &json!(5), &json!("by hand")]
        );
    }
    let absent = json!({"path": plan, "text": "by a task", "note": "?", "side": "before"});
    assert_says(&agent.fail("create_annotation", absent), &["before the changes"]);
    edit(&plan, "by a task", "by hand");
    let location = agent.notes(&plan)[0]["location"].take();
    assert_eq!([&location["state"], &location["start_line"]], [&json!("exact"), &json!(3)]);
}

#[test]
fn a_suggestion_that_the_agent_has_applied_itself_says_so() {
    for (quote, suggestion) in
        [("30 seconds", "90 seconds"), ("for a week", "for a week or two"), ("by hand every", "every")]
    {
        let home = Home::new();
        let plan = home.write("plan.md", JOBS);
        let _app = home.serve(&plan);
        let mut agent = home.agent("x");
        agent.call("create_annotation", json!({"path": plan, "text": quote, "note": "So?", "suggestion": suggestion}));
        assert_eq!(agent.notes(&plan)[0]["suggestion_status"], "pending");

        edit(&plan, quote, suggestion);

        assert_eq!(agent.notes(&plan)[0]["suggestion_status"], "applied", "{quote}");
    }
}
