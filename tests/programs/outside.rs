//! What an agent gets of a file outside its project, and what stays of a secret.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// Through the entry that `mindle connect` writes, in the project `app`.
fn connected_agent(home: &Home) -> Agent {
    assert!(home.with_bin(home.mindle()).args(["connect", "gemini", "--yes"]).output().unwrap().status.success());
    let settings: Value = serde_json::from_slice(&fs::read(home.path("../.gemini/settings.json")).unwrap()).unwrap();
    let arguments = settings["mcpServers"]["mindle"]["args"].as_array().unwrap().iter().filter_map(Value::as_str);
    Agent::through(home.helper().args(arguments).current_dir(home.path("app")), "gemini")
}

#[test]
fn after_connect_no_tool_gives_the_text_of_a_foreign_file_until_the_person_writes_a_note_on_it() {
    let home = Home::new();
    let [own, front, private] = ["app/own.md", "front.md", "private/keys.md"].map(|name| home.write(name, PLAN));
    home.annotate(&private, "Redis", "An older note");
    let _app = home.serve(&front);
    let mut agent = connected_agent(&home);

    assert_says(&agent.call("open_file", json!({"path": private}))["notices"].to_string(), &["Allow"]);

    let quote = json!({"path": private, "text": "gateway", "note": "What follows?"});
    for (tool, arguments) in [
        ("create_annotation", &quote),
        ("get_annotations", &json!({"path": private})),
        ("get_changes", &json!({"path": private})),
    ] {
        assert_says(&agent.fail(tool, arguments.clone()), &["outside your project"]);
    }
    assert_says(
        &agent.fail("search_annotations", json!({"workspace_path": home.path("private")})),
        &["not a workspace"],
    );
    assert_eq!(agent.events(), json!([]));
    assert_eq!(home.agent("asks-first").call("get_annotations", json!({"path": private}))["total"], 1);
    agent.call("open_file", json!({"path": own}));
    agent.call("get_annotations", json!({"path": own}));

    home.annotate(&private, "Backups", "Look at this");
    agent.call("create_annotation", quote);
    assert_says(&agent.events().to_string(), &["Look at this"]);
}

#[test]
fn gits_revisions_are_only_for_a_file_in_the_agents_project() {
    let home = Home::new();
    let file = home.write("private/keys.md", "The key is hunter2.\n");
    home.write("app/own.md", PLAN);
    for words in ["init", "add .", "-c user.name=a -c user.email=a@example.com commit --message=Keys"] {
        home.tool("git", &["-C", "private"].into_iter().chain(words.split(' ')).collect::<Vec<_>>());
    }
    home.write("private/keys.md", "The key is gone.\n");
    let _app = home.serve(&file);
    let agent_in = |folder| Agent::through(home.helper().current_dir(home.path(folder)), "codex");
    let since_commit = json!({"path": file, "base": "HEAD"});

    assert_says(&agent_in("app").fail("get_changes", since_commit.clone()), &["git's revisions are only for"]);
    assert_says(&agent_in("private").call("get_changes", since_commit).to_string(), &["hunter2"]);
}

#[test]
fn forget_names_the_notes_that_still_quote_a_secret_and_takes_the_quotes_out_when_asked() {
    let home = Home::new();
    let plan =
        home.write("plan.md", format!("{PLAN}\nThe key of the store is hunter2 for now.\n\nZebras use swordfish.\n"));
    let ids =
        ["store is hunter2 for", "Zebras use swordfish"].map(|quote| home.annotate(&plan, quote, "Take this out"));
    home.write("plan.md", format!("{PLAN}\nThe key of the store is hidden for now.\n"));

    assert_says(&home.run(&["forget", "plan.md"]), &[".plan.md.mindle.json", &ids[0], &ids[1], "--quotes"]);
    home.run(&["forget", "plan.md", "--quotes"]);

    let found = home.program("grep").args(["-rlE", "hunter2|swordfish"]).arg(home.path("..")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&found.stdout), "");
    assert_eq!(column(&home.notes(&plan), "/note"), ["Take this out"; 2]);
}
