//! Symbolic links that lead out of the folder that a connection is kept to.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::json;

use crate::support::*;

/// It is in the text and in the note of `out/plan.md`, and nowhere in `in/`.
const PRIVATE: &str = "quokka";

/// A home whose connection `confined` is granted `in/`.
fn confined_home() -> Home {
    let home = Home::new();
    home.write("in/README.md", PLAN);
    home.write("in/docs/plan.md", PLAN);
    let outside = home.write("out/plan.md", PLAN.replace("Redis", &format!("Redis {PRIVATE}")));
    Home::new().annotate(&outside, "Counters", &format!("Ask the {PRIVATE}"));
    home.run(&["mcp", "add", "confined", "--folder", "in"]);
    home
}

#[track_caller]
fn assert_nothing_outside_is_reached(home: &Home, agent: &mut Agent, file: &Path) {
    let before = write_times(&home.path("out"));
    let id = Home::new().notes(&home.path("out/plan.md"))[0]["id"].take();
    let arguments = json!({"path": file, "id": id, "text": "Redis", "note": "Mine", "summary": "Done"});
    for tool in ["get_annotations", "get_collaborators", "open_file", "create_annotation", "clear_annotation"] {
        assert_says(&agent.fail(tool, arguments.clone()), &["his connection"]);
    }

    // This note shows that events and the search still work, and that what came before it has been seen.
    home.annotate(&home.path("in/README.md"), "Backups", "Inside");
    let events = agent.events();
    let found = agent.call("search_annotations", json!({"workspace_path": home.path("in")}));
    assert!(column(&events, "/annotation/note").contains(&"Inside"));
    assert!(column(&found["annotations"], "/note").contains(&"Inside"));
    for answer in [events, found] {
        assert!(!answer.to_string().contains(PRIVATE), "{answer}");
    }
    let search = json!({"workspace_path": home.path("in"), "query": PRIVATE});
    assert_eq!(agent.call("search_annotations", search)["total"], 0);
    assert_eq!(write_times(&home.path("out")), before);
}

#[test]
fn a_sidecar_that_links_outside_is_not_read_searched_written_or_reported() {
    // With a tab and without.
    for opened in [&["in"][..], &["in", "in/docs/plan.md"]] {
        let home = confined_home();
        let plan = home.path("in/docs/plan.md");
        symlink(sidecar_of(&home.path("out/plan.md")), sidecar_of(&plan)).unwrap();
        let _app = home.start(home.mindle().arg("serve").args(opened));

        assert_nothing_outside_is_reached(&home, &mut home.launch("confined"), &plan);
    }
}

#[test]
fn a_link_that_replaces_an_open_file_its_sidecar_or_its_folder_leads_nowhere() {
    let swaps = [
        ("in/docs/plan.md", "out/plan.md"),
        ("in/docs/.plan.md.mindle.json", "out/.plan.md.mindle.json"),
        ("in/docs", "out"),
    ];
    for (replaced, target) in swaps {
        let home = confined_home();
        let plan = home.path("in/docs/plan.md");
        let _app = home.start(home.mindle().args(["serve", "in", "in/docs/plan.md"]));
        let mut agent = home.launch("confined");
        assert_eq!(agent.notes(&plan), json!([]));
        // Its event, which is yet to be fetched, quotes the passage where the two texts differ.
        home.annotate(&plan, "live in Redis and expire", "Before");

        fs::rename(home.path(replaced), home.path("away")).unwrap();
        symlink(home.path(target), home.path(replaced)).unwrap();
        agent.call("list_open_files", json!({}));

        assert_nothing_outside_is_reached(&home, &mut agent, &plan);
    }
}
