//! What a connection may and may not do.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::*;

const READING: [&str; 6] = [
    "list_open_files",
    "get_annotations",
    "get_collaborators",
    "wait_for_annotation_event",
    "search_annotations",
    "get_changes",
];

#[test]
fn every_tool_under_every_kind_of_grant() {
    let home = Home::new();
    let [inside, outside] = ["in/plan.md", "in-secret/plan.md"].map(|name| home.write(name, PLAN));
    symlink(&outside, home.path("in/link.md")).unwrap();
    let _app = home.start(home.mindle().arg("serve").args([home.path(""), inside.clone(), outside.clone()]));
    let ids = [&inside, &outside].map(|path| home.annotate(path, "gateway", "Which?"));
    let all = home.agent("codex").tools();
    type Allows = fn(&str) -> bool;
    let grants: [(&str, &[&str], Allows); 4] = [
        ("full", &[], |_| true),
        ("reader", &["--read-only"], |tool| READING.contains(&tool)),
        ("confined", &["--folder", "in"], |_| true),
        ("one", &["--tool", "get_annotations", "--tool", "open_file", "--read-only"], |tool| tool == "get_annotations"),
    ];
    let paths = [(inside, 0), (outside, 1), (home.path("in/link.md"), 1), (home.path("in/../in-secret/plan.md"), 1)];

    for (name, flags, allows) in grants {
        home.run(&[&["mcp", "add", name], flags].concat());
        let mut agent = home.launch(name);
        assert_eq!(agent.tools(), all.iter().filter(|tool| allows(tool)).cloned().collect::<Vec<_>>());
        for (tool, (path, which)) in all.iter().flat_map(|tool| paths.iter().map(move |path| (tool, path))) {
            let arguments = json!({
                "path": path, "id": ids[*which], "text": "gateway", "note": "", "kind": "+1", "summary": "Done", "assignee": "",
                "label": if tool == "label_annotation" { "nit" } else { "" },
                "status": "all", "since_event_id": 1, "timeout_seconds": 1, "read_only": false, "connection": "full",
            });
            home.run(&["annotate", path.to_str().unwrap(), "--text", "Redis", "--note", "Why?"]);
            let before = fs::read(sidecar_of(&paths[*which].0)).unwrap();
            let takes_path = !["list", "wait", "sear"].contains(&&tool[..4]);
            let outcome = agent.attempt(tool, arguments);

            if !allows(tool) || (name == "confined" && takes_path && *which == 1) {
                assert_says(&outcome.clone().unwrap_err(), &["his connection"]);
                assert_eq!(fs::read(sidecar_of(&paths[*which].0)).unwrap(), before);
            } else if tool == "edit_annotation" {
                assert_says(&outcome.unwrap_err(), &["Only its author"]);
            } else if tool == "request_review" {
                assert_says(&outcome.unwrap_err(), &["no window"]);
            } else {
                let result = outcome.unwrap_or_else(|error| panic!("{name} {tool}: {error}")).to_string();
                assert!(name != "confined" || !result.contains("in-secret"), "{tool}: {result}");
            }
        }
    }
}

#[test]
fn the_read_only_flag_narrows_the_helper_and_such_an_agent_keeps_no_note_from_others() {
    let (home, plan, _app) = Home::serving();
    let mut onlooker = Agent::through(home.helper().arg("--read-only"), "cursor");
    let mut elsewhere = Agent::through(home.helper().current_dir(home.data()), "codex");
    let waits = [onlooker.listen(), elsewhere.listen()];

    let id = home.annotate(&plan, "gateway", "Which?");

    assert_eq!(
        [onlooker.heard(&waits[0]), elsewhere.heard(&waits[1])].map(|events| events[0]["annotation_id"] == id),
        [true; 2]
    );
    assert_says(&onlooker.fail("resolve_annotation", json!({"path": plan, "id": id})), &["read-only"]);
}

#[test]
fn a_revoked_name_ends_its_wait_and_never_becomes_the_default_grant() {
    let (home, _, _app) = Home::serving();
    home.run(&["mcp", "add", "temporary"]);
    home.write(".mindle/connections.json", r#"{"connections": {"temporary": {}}}"#);
    let mut agent = home.launch("temporary");
    let wait = agent.listen();

    home.run(&["mcp", "rm", "temporary"]);

    assert_says(&agent.outcome(&wait).unwrap_err(), &["revoked"]);
    assert_says(&agent.fail("list_open_files", json!({})), &["revoked"]);
    for name in ["temporary", "unheard-of"] {
        assert_says(&home.fail(&["mcp", "launch", name]), &["no connection"]);
    }
}

#[test]
fn a_project_can_narrow_a_connection_and_nothing_more() {
    let (home, plan, _app) = Home::serving();
    home.write("docs/a.md", PLAN);
    home.run(&["mcp", "add", "team", "--read-only"]);
    let project = r#"{"connections": {"team": {"read_only": false, "folders": ["docs"]}}}"#;
    let file = home.write(".mindle/connections.json", project);

    let mut agent = home.launch("team");

    assert_eq!(agent.tools().len(), READING.len());
    assert_says(&agent.fail("get_annotations", json!({"path": plan})), &["docs"]);
    home.run(&["mcp", "add", "other"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), project);
    fs::write(&file, r#"{"connections": {"team": {"url": "http://127.0.0.1:1/mcp"}}}"#).unwrap();
    assert_says(&home.fail(&["mcp", "launch", "team"]), &["no URL, command, token or secret"]);
}
