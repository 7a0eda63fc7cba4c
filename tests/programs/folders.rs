//! Files that lie in an open folder and have no tab.

use std::path::PathBuf;

use rustix::process::Signal;
use serde_json::json;

use crate::support::*;

/// Opening the work folder gives a tab to this file alone.
const FIRST: &str = "README.md";

/// A file with one note, of which the app's own data folder knows nothing.
fn annotated(home: &Home, name: &str, note: &str) -> PathBuf {
    let file = home.write(name, PLAN);
    Home::new().annotate(&file, "Redis", note);
    file
}

#[test]
fn searching_and_reading_write_nothing() {
    let home = Home::new();
    home.write(FIRST, PLAN);
    let files: Vec<_> = (0..30).map(|number| annotated(&home, &format!("docs/{number}.md"), "Why?")).collect();
    // A note that has moved is the one that is worth a pin.
    home.write("docs/0.md", format!("Preface.\n\n{PLAN}"));
    let app = home.serve(&home.path(""));
    let written = || {
        let mut times = write_times(&home.path(".."));
        // The socket is removed as the app ends, which touches its folder.
        times.retain(|path, _| !["home", "mcp.sock", "mindle.log"].iter().any(|name| path.ends_with(name)));
        times
    };
    let before = written();

    let mut agent = Agent::through(home.helper().arg("--read-only"), "codex");
    assert_eq!(agent.call("search_annotations", json!({}))["total"], 30);
    assert_eq!(agent.events()[0]["annotation"]["note"], "Why?");
    for file in &files {
        assert_eq!(column(&agent.notes(file), "/note"), ["Why?"]);
        agent.call("get_collaborators", json!({"path": file}));
    }
    assert_eq!(column(&home.notes(&files[0]), "/note"), ["Why?"]);
    // Whatever was put off is written as the app ends.
    assert!(app.stop(Signal::TERM).success());
    assert_says(&home.run(&["export", "docs/0.md"]), &["Why?"]);

    let mut changed = written();
    assert!(before.keys().all(|path| changed.contains_key(path)));
    changed.retain(|path, time| before.get(path) != Some(time));
    assert_eq!(changed.into_keys().collect::<Vec<_>>(), [] as [PathBuf; 0]);
}

#[test]
fn the_backlog_is_the_same_whoever_has_read_what() {
    let home = Home::new();
    home.write(FIRST, PLAN);
    let one = annotated(&home, "docs/one.md", "One");
    let two = annotated(&home, "docs/deep/two.md", "Two");

    for read in [vec![], vec![&one], vec![&two, &one]] {
        let _app = home.serve(&home.path(""));
        let mut reader = home.agent("cursor");
        for file in &read {
            reader.notes(file);
        }

        for mut agent in [home.agent("codex"), reader] {
            let events = agent.events();
            let mut notes = column(&events, "/annotation/note");
            notes.sort_unstable();
            assert_eq!(notes, ["One", "Two"], "after reading {read:?}");
        }
    }
}

#[test]
fn an_outside_change_to_the_notes_of_a_closed_file_wakes_an_agent() {
    let home = Home::new();
    let outside = Home::new();
    home.write(FIRST, PLAN);
    let known = home.write("docs/known.md", PLAN);
    let id = outside.annotate(&known, "Redis", "Why?");
    let _app = home.serve(&home.path(""));
    let mut agent = home.agent("x");
    assert_eq!(column(&agent.events(), "/annotation_id"), [&id]);

    let wait = agent.listen();
    outside.run(&["reply", known.to_str().unwrap(), &id, "Well?"]);
    assert_eq!(column(&agent.heard(&wait), "/annotation/thread/0/text"), ["Well?"]);

    for name in ["docs/new.md", "new/folder/new.md"] {
        let wait = agent.listen();
        let file = annotated(&home, name, "New");
        assert_eq!(column(&agent.heard(&wait), "/path"), [file.to_str().unwrap()]);
    }
}
