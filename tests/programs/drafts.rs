//! Typed text that is not yet a note, when the disk or the file lets it down.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::path::PathBuf;

use crate::support::*;

#[test]
fn a_draft_typed_while_the_data_folder_is_full_is_saved_once_there_is_room() {
    let home = Home::new();
    let screen = Screen::new();
    home.write("plan.md", PLAN);
    let script = r#"mkdir -pm 700 "$MINDLE_HOME" "$MINDLE_HOME/documents" &&
        mount --bind disk "$MINDLE_HOME/documents" &&
        ! cat /dev/zero >disk/filler 2>&-"#;
    let app = screen.open(&home, &mut home.with_own_disk(script, &["plan.md"]), "plan.md");
    // The disk outlives the app for as long as this is open.
    let handle = File::open(home.inside(&app, "disk")).unwrap();
    let disk = PathBuf::from(format!("/proc/self/fd/{}", handle.as_raw_fd()));
    let saved = || paths_under(&disk).iter().any(|file| unpacked(file).contains("Typed with no room"));

    screen.draft("Redis", "Typed with no room");
    // Settings lie on another disk, and show that every key before this one has been taken.
    screen.press("ctrl+shift+t");
    eventually("the theme is stored", || home.data().join("settings.json").exists());
    home.wait_for_log("a save failed");
    assert!(!saved());
    fs::remove_file(disk.join("filler")).unwrap();
    screen.quit(app);

    assert!(saved());
    assert_eq!(home.log().matches("a save failed").count(), 1, "it is reported once, not for each key");
}

#[test]
fn a_draft_follows_a_file_that_is_renamed_while_closed() {
    for name in ["design.md", "docs/design.md"] {
        let (home, screen, plan, app) = Screen::reading();
        let renamed = home.path(name);
        screen.draft("Redis", "Why not");
        screen.quit(app);

        fs::create_dir(home.path("docs")).unwrap();
        fs::rename(&plan, &renamed).unwrap();
        let _app = screen.open(&home, home.mindle().arg(&renamed), "design.md");
        screen.draft("Redis", " Postgres?");
        screen.press("Return");

        eventually("the note is stored", || sidecar_of(&renamed).exists());
        assert_eq!(column(&home.notes(&renamed), "/note"), ["Why not Postgres?"]);
    }
}
