//! What each tool returns and stores.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_tools_and_instructions_are_as_published() {
    let mut agent = Home::new().agent("claude-code");
    let mut tools = agent.request("tools/list", json!({}))["result"]["tools"].take();
    tools.sort_all_objects();
    let tools = serde_json::to_string_pretty(&tools).unwrap() + "\n";
    let snapshot = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tools.json");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(snapshot, &tools).unwrap();
    }

    assert_eq!(tools, fs::read_to_string(snapshot).unwrap(), "if this is meant, run with UPDATE_SNAPSHOTS=1");
    for tool in serde_json::from_str::<Vec<Value>>(&tools).unwrap() {
        assert!(tool["description"].as_str().unwrap().len() < 2000);
        assert_says(include_str!("../../docs/agents.md"), &[&format!("`{}(", tool["name"].as_str().unwrap())]);
    }
    assert!(mindle_mcp_shim::tools::server_config().instructions.unwrap().len() < 2000);
}

#[test]
fn a_quote_in_reading_text_gives_the_exact_source_behind_it() {
    let (home, plan, _app) = Home::serving();

    let made =
        home.agent("x").call("create_annotation", json!({"path": plan, "text": "allows 100 requests a", "note": "?"}));

    let context = "# Limits\n\nThe gateway allows **100 requests** a minute before it answers 429.\n\n## Storage\n";
    assert_eq!(
        made["location"],
        json!({"state": "exact", "start_line": 3, "end_line": 3, "start_byte": 22, "end_byte": 47,
            "source": "allows **100 requests** a", "heading": "Limits", "context": context})
    );
    assert_eq!(fs::read_to_string(plan).unwrap(), PLAN);
}

#[test]
fn a_reply_leaves_a_note_open_and_clearing_resolves_it() {
    let (home, plan, _app) = Home::serving();
    let id = home.annotate(&plan, "Redis", "Why?");
    let mut agent = home.agent("codex-mcp-client");

    let replied = agent.call("comment_on_annotation", json!({"path": plan, "id": id, "text": "Speed."}));
    let cleared = agent.call("clear_annotation", json!({"path": plan, "id": id.to_lowercase(), "summary": "Done."}));

    assert_eq!([&replied["status"], &cleared["status"]], ["open", "resolved"]);
    let stored: Value = serde_json::from_slice(&fs::read(sidecar_of(&plan)).unwrap()).unwrap();
    assert_eq!(column(&stored["annotations"][0]["thread"], "/text"), ["Speed.", "Done."]);
    assert_eq!(column(&stored["annotations"][0]["thread"], "/agentTag"), ["codex", "codex"]);
    assert_eq!(agent.call("get_annotations", json!({"path": plan}))["total"], 0);
}

#[test]
fn a_stale_revision_changes_nothing_and_shows_the_new_thread() {
    let (home, plan, _app) = Home::serving();
    let id = home.annotate(&plan, "Redis", "Why?");
    let mut agent = home.agent("x");
    let seen = agent.notes(&plan)[0]["revision"].take();
    agent.call("react_to_annotation", json!({"path": plan, "id": id, "kind": "👍"}));
    assert_eq!(agent.notes(&plan)[0]["revision"], seen);
    home.run(&["reply", "plan.md", &id, "Wait, keep it."]);

    let error =
        agent.fail("clear_annotation", json!({"path": plan, "id": id, "summary": "Gone.", "expected_revision": seen}));

    let note = &agent.notes(&plan)[0];
    assert_says(&error, &["Wait, keep it.", note["revision"].as_str().unwrap()]);
    assert_eq!((&note["status"], column(&note["thread"], "/text")), (&json!("open"), vec!["Wait, keep it."]));
}

#[test]
fn each_agent_toggles_only_its_own_reaction() {
    let (home, plan, _app) = Home::serving();
    let reaction =
        json!({"path": plan, "id": home.annotate(&plan, "Redis", "Nice"), "kind": "heart", "message_id": ""});
    let mut one = home.agent("claude-ai");
    let mut other = home.agent("Visual Studio Code");

    let actives =
        [0, 1, 0].map(|who| [&mut one, &mut other][who].call("react_to_annotation", reaction.clone())["active"].take());

    assert_eq!(actives, [true, true, false]);
    assert_eq!(column(&one.notes(&plan)[0]["reactions"], "/agent_tag"), ["vscode"]);
}

#[test]
fn filters_narrow_the_notes() {
    let (home, plan, _app) = Home::serving();
    let mut agent = home.agent("claude-code");
    let id = home.annotate(&plan, "Backups", "How long are they kept?");
    agent.call("create_annotation", json!({"path": plan, "text": "gateway", "note": "Which one?"}));
    agent.call("assign_annotation", json!({"path": plan, "id": id, "assignee": "reader"}));
    let mut texts = |mut filter: Value| {
        filter["path"] = json!(plan);
        column(&agent.call("get_annotations", filter)["annotations"], "/text").join(",")
    };

    assert_eq!(texts(json!({"status": null, "label": ""})), "gateway,Backups");
    assert_eq!(texts(json!({"author": "claude-code"})), "gateway");
    assert_eq!(texts(json!({"assignee": "reader"})), "Backups");
    assert_eq!(texts(json!({"query": "KEPT"})), "Backups");
    assert_eq!(texts(json!({"label": "nit"})), "");
}

#[test]
fn long_lists_are_paged_and_long_fields_are_cut_by_name() {
    let home = Home::new();
    let file = home.write("long.md", (0..30).map(|number| format!("Item {number} ends.\n\n")).collect::<String>());
    let _app = home.serve(&file);
    let mut agent = home.agent("x");
    let quotes: Vec<_> = (0..30).map(|number| format!("Item {number} ends")).collect();
    for (number, quote) in quotes.iter().enumerate() {
        home.annotate(&file, quote, &"\"é\" ".repeat(if number == 7 { 20_000 } else { 100 }));
    }

    let mut listed = Vec::new();
    let mut cursor = Value::Null;
    while listed.is_empty() || !cursor.is_null() {
        let mut page = agent.call("get_annotations", json!({"path": file, "cursor": cursor}));
        listed.append(page["annotations"].as_array_mut().unwrap());
        cursor = page["next_cursor"].take();
    }
    let mut heard = Vec::new();
    let mut more = true;
    while more {
        let mut page = agent.call("wait_for_annotation_event", json!({}));
        heard.append(page["events"].as_array_mut().unwrap());
        more = page["more"] == true;
    }

    assert_eq!(listed[7]["truncated"], json!(["note"]));
    assert_eq!(column(&listed.into(), "/text"), quotes);
    assert_eq!(column(&heard.into(), "/annotation/text"), quotes);
}

#[test]
fn agents_reach_open_files_and_opened_folders_only() {
    let home = Home::new();
    let inside = home.write("project/deep/a.md", PLAN);
    let outside = home.write("b.md", PLAN);
    let _app = home.serve(&home.path("project"));
    let mut agent = home.agent("x");

    assert_eq!(agent.notes(&inside), json!([]));
    assert_says(&agent.fail("get_annotations", json!({"path": home.path("project/../b.md")})), &["open_file"]);
    agent.call("open_file", json!({"path": outside}));
    let open = agent.call("list_open_files", json!({}));
    assert_eq!(open["files"], json!([{"path": outside, "active": true, "open_annotations": 0}]));
}

#[test]
fn a_client_with_no_name_has_no_tag() {
    let (home, plan, _app) = Home::serving();

    home.agent("").call("create_annotation", json!({"path": plan, "text": "Redis", "note": "Hm"}));

    let note = &home.notes(&plan)[0];
    assert_eq!((&note["author"], note.get("agent_tag")), (&json!("agent"), None));
}

#[test]
fn an_agent_edits_its_own_words_and_no_others_and_sets_labels_under_its_grant() {
    let (home, plan, _app) = Home::serving();
    let mut agent = home.agent("claude-code");
    let mut other = home.agent("codex");
    let own = agent.call("create_annotation", json!({"path": plan, "text": "Redis", "note": "Wy?"}))["id"].take();
    let unnamed = home
        .mindle()
        .env_remove("MINDLE_USER")
        .args(["annotate", "plan.md", "--text", "Backups", "--note", "Where?"])
        .output();
    let persons = String::from_utf8(unnamed.unwrap().stdout).unwrap().trim().to_owned();
    let reply =
        agent.call("comment_on_annotation", json!({"path": plan, "id": persons, "text": "S4"}))["message_id"].take();

    agent.call("edit_annotation", json!({"path": plan, "id": own, "text": "Why?"}));
    agent.call("edit_annotation", json!({"path": plan, "id": persons, "message_id": reply, "text": "S3"}));
    agent.fail("edit_annotation", json!({"path": plan, "id": persons, "text": "Delete it"}));
    other.fail("edit_annotation", json!({"path": plan, "id": own, "text": "Mine now"}));
    for (label, remove) in [("nit", false), ("Blocker", false), ("nit", true)] {
        agent.call("label_annotation", json!({"path": plan, "id": persons, "label": label, "remove": remove}));
    }

    let notes = home.notes(&plan);
    assert_eq!((column(&notes, "/note"), &notes[1]["thread"][0]["text"]), (vec!["Why?", "Where?"], &json!("S3")));
    assert_eq!(notes[1]["labels"], json!(["blocker"]));
    home.run(&["mcp", "add", "onlooker", "--read-only"]);
    assert_says(
        &home.launch("onlooker").fail("label_annotation", json!({"path": plan, "id": own, "label": "nit"})),
        &["may not"],
    );
}
