//! `search_annotations`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_open_note_is_found_once_even_while_they_are_being_resolved() {
    let home = Home::new();
    home.write(".gitignore", "*.mindle.json\nbuild/\n");
    home.annotate(&home.write("build/out.md", PLAN), "gateway", "Ignored");
    let files = ["a.md", ".github/b.md", "docs/deep/c d.md"].map(|name| home.write(name, PLAN));
    let ids: BTreeSet<_> =
        (0..15).map(|index| home.annotate(&files[index % 3], "gateway", &"Why? ".repeat(400))).collect();
    let _app = home.serve(&home.path(""));
    let mut agent = home.agent("codex");

    let mut seen = BTreeSet::new();
    let mut cursor = json!("");
    let mut pages = 0;
    while !cursor.is_null() {
        let mut page = agent.call("search_annotations", json!({"cursor": cursor}));
        assert_eq!(page["total"], ids.len() - seen.len());
        for note in page["annotations"].as_array().unwrap() {
            assert!(seen.insert(note["id"].as_str().unwrap().to_owned()) && note["location"]["start_line"] == 3);
            agent.call("resolve_annotation", json!({"path": note["path"], "id": note["id"]}));
        }
        cursor = page["next_cursor"].take();
        pages += 1;
    }

    assert_eq!((seen, pages > 1), (ids, true));
}

#[test]
fn a_workspace_must_be_opened_granted_a_worktree_or_hold_an_open_file() {
    let home = Home::new();
    for name in ["repo/a.md", "holder/a.md", "granted/a.md", "stranger/a.md", "impostor/a.md"] {
        home.annotate(&home.write(name, PLAN), "gateway", "Which?");
    }
    let script = "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a && git worktree add -q ../tree";
    assert!(home.program("sh").args(["-c", script]).current_dir(home.path("repo")).status().unwrap().success());
    std::fs::copy(home.path("tree/.git"), home.path("impostor/.git")).unwrap();
    home.run(&["mcp", "add", "one", "--folder", "granted"]);
    let _app = home.start(home.mindle().args(["serve", "repo", "holder/a.md"]));
    let search = |agent: &mut Agent, folder: Value| {
        agent.attempt("search_annotations", json!({"workspace_path": folder})).map(|found| found["total"] == 1)
    };
    let mut agent = home.agent("codex");

    let found = ["repo", "tree", "holder", "stranger", "impostor", "absent"]
        .map(|folder| search(&mut agent, json!(home.path(folder))).is_ok_and(|folder| folder));

    assert_eq!(found, [true, true, true, false, false, false]);
    assert_eq!(search(&mut home.launch("one"), Value::Null), Ok(true));
    assert_says(
        &search(&mut Agent::through(home.helper().args(["--workspace", "stranger"]), "codex"), Value::Null)
            .unwrap_err(),
        &["stranger"],
    );
}
