//! What the first release stored, as far as only the window gives it an effect.

use std::fs;

use serde_json::{Value, json};

use super::fixture::LAYOUT_1;
use crate::support::*;

/// The window on the released layout, with `file` in front.
fn open(file: &str) -> (Home, Screen, Process) {
    let home = LAYOUT_1.install();
    let screen = Screen::new();
    let app = screen.open(&home, home.mindle().env_remove("MINDLE_USER").arg(file), file);
    (home, screen, app)
}

fn text_of(home: &Home, file: &str) -> String {
    fs::read_to_string(home.path(file)).unwrap()
}

/// The window reports its look nowhere else, so the steps that it takes from there are read from the settings.
#[test]
fn the_theme_and_the_text_size_go_on_from_where_they_were() {
    let (home, screen, _app) = open("plan.md");
    let settings =
        || -> Value { serde_json::from_slice(&fs::read(home.data().join("settings.json")).unwrap()).unwrap() };

    screen.press("ctrl+shift+t ctrl+equal");

    let layout = || fs::read_to_string(home.data().join("desk.json")).unwrap().replace(' ', "");
    eventually("the text is a step larger", || layout().contains(r#""text_percent":132"#));
    eventually("the theme changes", || settings()["theme"] == "dark");
    let stored = settings();
    assert_eq!(stored["text_percent"], 120);
    assert_eq!([&stored["theme"], &stored["font"], &stored["column"]], ["dark", "sans", "medium"]);
    assert_eq!([&stored["name"], &stored["color"]], ["Ada", "#2E9AA6"]);
}

#[test]
fn the_tabs_the_folder_and_the_place_come_back() {
    let home = LAYOUT_1.install();
    let screen = Screen::new();
    let in_folder = home.write("book/second.md", PLAN);

    let _app = screen.open(&home, &mut home.mindle(), "long.md");

    let mut agent = home.agent("cursor");
    let files = agent.call("list_open_files", json!({}));
    let tabs = ["plan", "url", "pending", "book-chapter", "long"].map(|name| LAYOUT_1.document(&home, name));
    assert_eq!(column(&files["files"], "/path"), tabs.each_ref().map(|path| path.to_str().unwrap()));
    // A file with no tab is open to agents only under an open folder.
    agent.call("get_annotations", json!({"path": in_folder}));
    agent.fail("get_annotations", json!({"path": home.path("changed.md")}));
    // The next note is the first from the top of the view.
    screen.press("ctrl+bracketright ctrl+d");
    let long = home.path("long.md");
    eventually("a note is resolved", || column(&home.notes(&long), "/status").contains(&"resolved"));
    assert_eq!(column(&home.notes(&long), "/status"), ["open", "resolved"]);
}

#[test]
fn the_draft_of_a_note_can_be_finished_in_the_chosen_name_and_colour() {
    let (home, screen, _app) = open("drafts.md");
    let drafts = home.path("drafts.md");

    screen.draft("Redis", ", finished");
    screen.press("Return");

    eventually("the note is stored", || column(&home.notes(&drafts), "/note").len() == 2);
    let note = &home.notes(&drafts)[1];
    assert_eq!([&note["note"], &note["text"], &note["author"]], ["Half a note, finished", "Redis", "Ada"]);
    let people = home.agent("cursor").call("get_collaborators", json!({"path": drafts}));
    assert_eq!(column(&people["collaborators"], "/color"), ["#2E9AA6"]);
}

#[test]
fn the_draft_of_a_reply_can_be_finished() {
    let (home, screen, _app) = open("drafts.md");
    let drafts = home.path("drafts.md");

    screen.press("ctrl+bracketright ctrl+r");
    screen.write(", finished");
    screen.press("Return");

    eventually("the reply is stored", || home.notes(&drafts)[0]["thread"] != json!([]));
    assert_eq!(column(&home.notes(&drafts)[0]["thread"], "/text"), ["Half a reply, finished"]);
}

#[test]
fn the_draft_of_a_source_edit_can_be_saved() {
    let (home, screen, _app) = open("editing.md");
    let edited = PLAN.replace("every night", "hourly");

    screen.press("ctrl+e ctrl+Return");

    eventually("the edit is in the file", || text_of(&home, "editing.md") == edited);
}

#[test]
fn reverting_all_changes_writes_the_text_that_was_last_accepted() {
    let (home, screen, _app) = open("changed.md");
    assert_ne!(text_of(&home, "changed.md"), PLAN);

    screen.press("ctrl+shift+BackSpace");

    eventually("the baseline is in the file", || text_of(&home, "changed.md") == PLAN);
}

#[test]
fn a_pending_review_can_be_approved_and_reaches_the_next_such_agent() {
    let (home, screen, _app) = open("pending.md");
    let mut agent = home.agent("claude-code");
    assert!(!column(&agent.events(), "/type").contains(&"review_submitted"));
    let wait = agent.listen();

    screen.press("ctrl+shift+Return");

    let events = agent.heard(&wait);
    assert_eq!(column(&events, "/verdict"), ["approved"]);
    assert_eq!(events[0]["path"], json!(home.path("pending.md")));
    assert_eq!(column(&events[0]["annotations"], "/note"), ["Why Redis?"]);
}

#[test]
fn a_baseline_that_a_power_cut_emptied_or_zeroed_is_never_written_back() {
    let screen = Screen::new();
    for left in [vec![], vec![0; PLAN.len()]] {
        let home = LAYOUT_1.install();
        let changed = text_of(&home, "changed.md");
        for file in paths_under(&home.data()).iter().filter(|file| file.ends_with("baseline.txt")) {
            fs::write(file, &left).unwrap();
        }
        let app = screen.open(&home, home.mindle().arg("changed.md"), "changed.md");

        screen.press("ctrl+shift+BackSpace");
        screen.quit(app);

        assert_eq!(text_of(&home, "changed.md"), changed);
    }
}
