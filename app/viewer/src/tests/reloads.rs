use std::fs;
use std::time::{Duration, Instant};

use super::*;

impl Reader {
    /// Waits for the watcher, asking the session for nothing.
    #[track_caller]
    fn until_shown(&mut self, text: &str) {
        let deadline = Instant::now() + Duration::from_secs(30);
        while !self.shows(text) {
            assert!(Instant::now() < deadline, "never shown: {text}");
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
        }
    }
}

#[test]
fn the_paragraph_being_read_stays_at_its_height() {
    let mut reader = Reader::open(&long_document());
    reader.press(COMMAND, Key::F);
    reader.write("Paragraph 150");
    let before = reader.rect_of("Paragraph 150");

    reader.rewrite(&format!("{}{}", "A new line.\n\n".repeat(20), long_document()));

    assert_eq!((reader.rect_of("Paragraph 150"), reader.selected()), (before, "Paragraph 150"));
}

#[test]
fn a_draft_and_its_anchor_survive_other_selections_and_a_reload() {
    let mut reader = Reader::open(PLAN);
    reader.drag("every", "night");
    reader.press(SHIFTED, Key::N);
    reader.write("Half a note");

    reader.drag("gateway", "allows");
    assert_eq!(reader.copied(), "gateway allows");
    reader.rewrite(&format!("Every night is new.\n\n{}", PLAN.replace("Backups", "All backups")));
    reader.choose("Add note");

    let note = &reader.stored()[0];
    assert_eq!((&*note.note, &*note.anchor.text), ("Half a note", "every night"));
    assert!(note.anchor.prefix.ends_with("All backups run "));
}

#[test]
fn a_drag_survives_a_reload() {
    let mut reader = Reader::open(PLAN);
    reader.button(reader.rect_of("gateway").left_center(), true);
    reader.harness.hover_at(reader.rect_of("allows").right_center());
    reader.harness.step();

    reader.rewrite(&PLAN.replace("# Limits", "# The limits of the API"));
    reader.button(reader.rect_of("requests").right_center(), false);

    assert_eq!(reader.selected(), "gateway allows 100 requests");
}

#[test]
fn an_edited_passage_shows_what_it_was_and_an_orphan_is_reattached_by_selecting() {
    let mut reader = Reader::open(PLAN);
    reader.add_note("Backups run every night", "Where to?");

    reader.rewrite(&PLAN.replace("every night", "every single night"));
    assert!(reader.shows("Was: Backups run every night"));
    reader.rewrite(&PLAN.replace("\nBackups run every night.\n", ""));
    assert!(reader.shows("Orphaned") && reader.shows("Backups run every night"));
    reader.drag("echo", "done");
    reader.choose("Move note here");

    assert_eq!(reader.stored()[0].anchor.text, "echo done");
    assert!(!reader.shows("Orphaned"));
}

#[test]
fn each_way_of_saving_reloads() {
    let mut reader = Reader::open("Version 0");
    reader.session.library.watch();
    let temporary = reader.path.with_extension("tmp");
    for number in 1..=3 {
        fs::write(&temporary, format!("Version {number}")).unwrap();
        fs::rename(&temporary, &reader.path).unwrap();
        reader.until_shown(&format!("Version {number}"));
    }
    fs::write(&reader.path, "").unwrap();
    std::thread::sleep(Duration::from_millis(50));
    fs::write(&reader.path, b"\xFF\xFE#\0 \0W\0i\0d\0e\0").unwrap();
    reader.until_shown("Wide");
}

#[test]
fn a_linked_file_reloads_even_after_its_folder_is_made_anew() {
    let mut reader = Reader::open(PLAN);
    let folder = reader.path.with_file_name("x");
    let link = reader.path.with_file_name("link.md");
    let write = |text| fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join("b.md"), text)).unwrap();
    write("First text");
    std::os::unix::fs::symlink("x/b.md", &link).unwrap();
    open_in(&reader.session, &link);
    reader.session.library.watch();

    for text in ["Second text", "Third text", "Fourth text"] {
        if text == "Third text" {
            fs::remove_dir_all(&folder).unwrap();
        }
        write(text);
        reader.until_shown(text);
    }
}

#[test]
fn notes_that_vanish_are_offered_back_and_outside_notes_appear() {
    let mut reader = Reader::open(PLAN);
    reader.session.library.watch();
    reader.add_note("gateway", "Precious");
    let sidecar = mindle_sidecar::path_beside(&reader.path);

    fs::remove_file(&sidecar).unwrap();
    reader.until_shown("was removed from outside");
    reader.settle();
    reader.choose("Bring back");
    assert!(reader.shows("Precious") && !reader.shows("was removed"));

    fs::write(&sidecar, fs::read_to_string(&sidecar).unwrap().replace("Precious", "Pulled")).unwrap();
    reader.until_shown("Pulled");
}

#[test]
fn the_place_outlasts_a_file_that_is_empty_and_then_partial_for_a_moment() {
    let source = long_document();
    let mut reader = Reader::open(&source);
    reader.find("Paragraph 300 ");

    for text in ["", &source[..900], &format!("{source}More.")] {
        reader.rewrite(text);
    }

    assert!(reader.is_in_view("Paragraph 300 "));
}
