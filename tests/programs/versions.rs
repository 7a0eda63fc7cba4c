//! The stored versions of a document: naming them, trusting them and forgetting them.

use std::fs;
use std::path::{Path, PathBuf};

use rustix::process::Signal;
use serde_json::json;

use crate::support::*;

const SECRET: &str = "hunter2";

/// The one file that stores the version with this text.
#[track_caller]
fn stored_version(home: &Home, text: &str) -> PathBuf {
    let mut files = home.files_holding(text);
    assert_eq!(files.len(), 1, "{files:?}");
    files.remove(0)
}

#[test]
fn revert_all_writes_back_only_a_version_that_is_whole() {
    let screen = Screen::new();
    let changed = PLAN.replace("every night", "never");
    type Harm = fn(&Home, &Path);
    let cases: [(&str, Harm, &str); 4] = [
        ("whole", |_, _| {}, PLAN),
        ("empty", |_, file| fs::write(file, "").unwrap(), &changed),
        ("cut short", |_, file| fs::write(file, &fs::read(file).unwrap()[..60]).unwrap(), &changed),
        (
            "well packed, with another text",
            |home, file| {
                let other = home.write("other.txt", "Another text.");
                fs::write(file, home.program("gzip").arg("-c").arg(other).output().unwrap().stdout).unwrap();
            },
            &changed,
        ),
    ];
    for (case, harm, expected) in cases {
        let (home, plan, app) = Home::serving();
        // A file that was only read has no versions.
        home.annotate(&plan, "Limits", "Why?");
        assert!(app.stop(Signal::TERM).success());
        fs::write(&plan, &changed).unwrap();
        harm(&home, &stored_version(&home, PLAN));
        let app = screen.open(&home, home.mindle().arg(&plan), "plan.md");

        screen.press("ctrl+shift+BackSpace");
        screen.quit(app);

        assert_eq!(fs::read_to_string(&plan).unwrap(), expected, "{case}");
    }
}

#[test]
fn undo_brings_the_text_back_though_its_stored_version_is_damaged() {
    let (home, screen, plan, app) = Screen::reading();
    screen.edit("Backups", "Hourly.");
    home.wait_for_version("two minutes.\n\nHourly.");
    fs::write(stored_version(&home, PLAN), "").unwrap();
    Cover::new(&screen).wait_until_drawn(&screen, &home, &plan);

    screen.press("ctrl+z");
    screen.quit(app);

    assert_eq!(fs::read_to_string(&plan).unwrap(), PLAN);
}

#[test]
fn a_verdict_names_the_stored_version_that_it_was_given_on() {
    let (home, screen, plan, _app) = Screen::reading();
    let cover = Cover::new(&screen);
    let mut agent = home.agent("claude-code");

    for (words, keys) in [("each hour", "ctrl+shift+r"), ("each minute", "ctrl+shift+Return")] {
        let text = PLAN.replace("every night", words);
        fs::write(&plan, &text).unwrap();
        agent.call("request_review", json!({"path": plan}));
        cover.wait_until_drawn(&screen, &home, &plan);
        let wait = agent.listen();
        screen.press(keys);

        let events = agent.heard(&wait);
        let stored = stored_version(&home, &text);
        assert_eq!(column(&events, "/type"), ["review_submitted"]);
        assert_eq!(column(&events, "/version"), [stored.file_stem().unwrap().to_str().unwrap()]);
    }
}

/// `mindle serve` with `plan.md` open, which holds the secret close to a note.
fn serving_a_secret() -> (Home, PathBuf, Process) {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN.replace("Redis", &format!("Redis ({SECRET})")));
    let app = home.serve(&plan);
    home.annotate(&plan, "Counters live", "Why?");
    // A note that is removed from outside is kept, with its quote, to be offered back.
    let removed = home.annotate(&plan, SECRET, "Not here!");
    Home::new().run(&["delete", plan.to_str().unwrap(), &removed]);
    home.wait_for_version(SECRET);
    (home, plan, app)
}

#[track_caller]
fn assert_secret_is_gone_and_the_note_kept(home: &Home, plan: &Path) {
    assert_eq!(home.files_holding(SECRET), [] as [PathBuf; 0]);
    assert!(!unpacked(&sidecar_of(plan)).contains(SECRET));
    let notes = home.notes(plan);
    assert_eq!([column(&notes, "/note"), column(&notes, "/location/source")], [["Why?"], ["Counters live"]]);
    assert_eq!(fs::read_to_string(plan).unwrap(), PLAN);
}

#[test]
fn forgetting_an_open_file_removes_a_secret_for_good_and_keeps_the_notes() {
    let (home, plan, app) = serving_a_secret();
    fs::write(&plan, PLAN).unwrap();
    home.wait_for_version(PLAN);

    home.run(&["forget", "plan.md"]);

    assert_secret_is_gone_and_the_note_kept(&home, &plan);
    // What the app has in memory is written as it ends.
    assert!(app.stop(Signal::TERM).success());
    assert_secret_is_gone_and_the_note_kept(&home, &plan);
}

#[test]
fn forgetting_needs_no_app_and_leaves_the_versions_of_other_files() {
    let (home, plan, app) = serving_a_secret();
    home.annotate(&home.write("other.md", "Another file, with a note."), "note", "Why?");
    assert!(app.stop(Signal::TERM).success());
    fs::write(&plan, PLAN).unwrap();

    home.run(&["forget", "plan.md"]);

    assert_secret_is_gone_and_the_note_kept(&home, &plan);
    assert_eq!(home.files_holding("Another file, with a note.").len(), 1);
}

#[test]
fn forgetting_takes_a_secret_out_of_what_a_draft_quotes_and_keeps_the_draft() {
    let home = Home::new();
    let screen = Screen::new();
    let plan = home.write("plan.md", PLAN.replace("Redis", &format!("Redis ({SECRET})")));
    let app = screen.open(&home, home.mindle().arg(&plan), "plan.md");
    screen.draft("Counters live", "Half a thought");
    screen.quit(app);
    fs::write(&plan, PLAN).unwrap();

    home.run(&["forget", "plan.md"]);

    assert!(home.has_draft("Half a thought"));
    assert_eq!(home.files_holding(SECRET), [] as [PathBuf; 0]);
}

#[test]
fn the_history_of_a_file_that_has_been_deleted_can_be_forgotten() {
    let (home, plan, app) = serving_a_secret();
    assert!(app.stop(Signal::TERM).success());
    fs::remove_file(&plan).unwrap();

    home.run(&["forget", "plan.md"]);

    assert_eq!(home.files_holding(SECRET), [] as [PathBuf; 0]);
    assert_says(&home.fail(&["forget", "never-opened.md"]), &["does not exist"]);
}
