//! Files in the data folder that were edited by hand and no longer parse.

use std::fs::{self, File};
use std::path::Path;

use rustix::process::Signal;

use crate::support::*;

/// Serves `plan.md` for the length of one note, and returns what the app said.
fn run_app(home: &Home) -> String {
    let plan = home.path("plan.md");
    let said = home.path("stderr");
    let app = home.start(home.mindle().arg("serve").arg(&plan).stderr(File::create(&said).unwrap()));
    home.annotate(&plan, "Redis", "Why?");
    assert!(app.stop(Signal::TERM).success());
    fs::read_to_string(said).unwrap()
}

#[track_caller]
fn assert_is_set_aside_and_reported_once(home: &Home, file: &Path, damaged: &str) {
    let name = file.file_name().unwrap().to_str().unwrap();
    fs::write(file, damaged).unwrap();

    let said = run_app(home);

    assert_says(&said, &["trailing comma at line 1", &format!("set aside as \"{name}.damaged\"")]);
    assert_eq!(said.lines().count(), 1, "{said}");
    assert_eq!(run_app(home), "");
    assert_eq!(fs::read_to_string(file.with_added_extension("damaged")).unwrap(), damaged);
}

fn used_home() -> Home {
    let home = Home::new();
    home.write("plan.md", PLAN);
    assert_eq!(run_app(&home), "");
    home
}

#[test]
fn damaged_settings_reviews_and_layout_are_set_aside_and_reported() {
    let review = r#"[{"id": "2B1F4C0E-5A7D-4E39-9C61-0D8E3F7A6B52", "path": "/plan.md", "message": "Ready?",}]"#;
    let files =
        [("settings.json", r#"{"name": "Ada",}"#), ("reviews.json", review), ("desk.json", r#"{"windows": [],}"#)];
    for (name, damaged) in files {
        let home = used_home();

        assert_is_set_aside_and_reported_once(&home, &home.data().join(name), damaged);
    }
}

#[test]
fn damaged_drafts_are_set_aside_and_reported() {
    let home = used_home();
    let drafts = paths_under(&home.data().join("documents"))[0].join("drafts.json");

    assert_is_set_aside_and_reported_once(&home, &drafts, r#"[{"text": "Half a thought",}]"#);
}

#[test]
fn a_second_damaged_file_does_not_replace_the_first() {
    let home = used_home();
    let texts = [r#"{"name": "Ada",}"#, r#"{"name": "Grace",}"#];

    for damaged in texts {
        fs::write(home.data().join("settings.json"), damaged).unwrap();
        run_app(&home);
    }

    assert_eq!(home.files_holding(texts[0]), [home.data().join("settings.json.damaged")]);
    assert_eq!(home.files_holding(texts[1]), [home.data().join("settings.json.damaged-2")]);
}
