//! Changes, suggestions and edits: the only things that write a document.

use std::os::unix::fs::PermissionsExt;

use mindle_notes::MessageBody;

use super::*;

impl Reader {
    fn change_count(&self) -> usize {
        self.tab().view().changes().map_or(0, |changes| changes.hunks().len())
    }

    fn agent_suggests(&mut self, passage: &str, suggestion: &str) -> Id {
        let id = Id::random();
        let target = Target::Quote { text: passage.into(), prefix: String::new(), suffix: String::new() };
        self.agent_does(Action::Annotate {
            id,
            target,
            note: MessageBody { suggestion: Some(suggestion.into()), .."Better?".into() },
        });
        id
    }

    fn retype(&mut self, text: &str) {
        self.press(COMMAND, Key::A);
        self.write(text);
    }
}

#[test]
fn changes_outlive_a_restart_and_are_kept_or_reverted_one_by_one_with_undo() {
    let mut reader = Reader::open(PLAN);
    let edited = PLAN.replace("100", "60").replace("twenty", "ten").replace("Backups run every night.\n", "");
    reader.rewrite(&edited);
    let mut reader = reader.relaunch(|_, _| ());
    assert!(reader.shows("3 changes"));

    reader.press(COMMAND, Key::J);
    reader.choose("Keep");
    reader.choose("Revert");
    assert_eq!((reader.on_disk(), reader.change_count()), (edited.replace("ten", "twenty"), 1));

    reader.choose("since you last accepted");
    reader.choose("Revert all");
    assert_eq!((reader.on_disk(), reader.change_count()), (PLAN.replace("100", "60"), 0));
    for _ in 0..3 {
        reader.press(COMMAND, Key::Z);
    }
    assert_eq!((reader.on_disk(), reader.change_count()), (edited, 3));
}

#[test]
fn deleted_words_are_drawn_but_never_copied() {
    let mut reader = Reader::open("One two three.");
    let left = reader.rect_of("three").left();
    reader.rewrite("One three.");

    reader.drag("One", "three");

    assert!((reader.rect_of("three").left() - left).abs() < 2.0);
    assert_eq!(reader.copied(), "One three");
}

#[test]
fn accepting_writes_the_passage_alone_in_the_files_own_encoding_and_can_be_undone() {
    let utf16 =
        |text: &str| -> Vec<u8> { format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let mut reader = Reader::open("");
    let original = utf16("Café allows **100** now.\r\n\r\nOdd end\n");
    std::fs::write(&reader.path, &original).unwrap();
    std::fs::set_permissions(&reader.path, PermissionsExt::from_mode(0o640)).unwrap();
    reader.agent_suggests("100", "sixty\nor so");
    reader.take_in_the_page();
    reader.command("Keep All Changes");

    reader.choose("Accept");
    assert_eq!(std::fs::read(&reader.path).unwrap(), utf16("Café allows **sixty\r\nor so** now.\r\n\r\nOdd end\n"));
    assert_eq!(reader.path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(!reader.stored()[0].is_open() && reader.change_count() == 0);

    reader.press(COMMAND, Key::Z);
    assert_eq!(std::fs::read(&reader.path).unwrap(), original);
    assert!(reader.stored()[0].is_open() && reader.shows("Decline"));
}

#[test]
fn nothing_is_written_over_text_that_was_not_shown_or_could_not_be_read() {
    let mut reader = Reader::open(PLAN);
    reader.agent_suggests("every night", "hourly");
    let unseen = PLAN.replace("every night", "every other night");

    std::fs::write(&reader.path, &unseen).unwrap();
    reader.choose("Accept");
    assert_eq!(reader.on_disk(), unseen);

    let latin = [unseen.as_bytes(), b"\nCaf\xe9\n"].concat();
    std::fs::write(&reader.path, &latin).unwrap();
    reader.session.handle(person(), Request::Refresh).unwrap();
    reader.take_in_the_page();
    reader.choose("Accept");
    assert!(std::fs::read(&reader.path).unwrap() == latin && reader.shows("writing it would damage it"));
}

#[test]
fn a_refusal_is_a_reply_and_a_person_can_suggest_too() {
    let mut reader = Reader::open(PLAN);
    reader.agent_suggests("every night", "hourly");
    reader.choose("Decline");
    reader.find("100 requests");

    reader.press(SHIFTED, Key::S);
    reader.retype("60 requests");
    reader.press(Modifiers::NONE, Key::Enter);
    reader.press(SHIFTED, Key::Y);

    assert!(reader.stored()[0].thread[0].text.contains("declined"));
    assert_eq!(reader.on_disk(), PLAN.replace("100", "60"));
}

#[test]
fn an_edit_is_saved_past_changes_elsewhere_and_is_not_marked_as_a_change() {
    let mut reader = Reader::open(PLAN);
    reader.find("backups");
    reader.press(COMMAND, Key::E);
    reader.retype("Backups run *hourly*.");

    reader.rewrite(&PLAN.replace("Limits", "Rate limits"));
    reader.press(COMMAND, Key::Enter);

    assert_eq!(reader.on_disk(), PLAN.replace("Limits", "Rate limits").replace("every night", "*hourly*"));
    assert_eq!(reader.change_count(), 1);
}

#[test]
fn an_edit_is_merged_with_what_the_agent_wrote_in_the_same_paragraph_also_after_a_restart() {
    let mut reader = Reader::open(PLAN);
    reader.find("gateway");
    reader.press(COMMAND, Key::E);
    reader.retype("The proxy allows **100 requests** a minute.");

    let mut reader = reader.relaunch(|_, path| std::fs::write(path, PLAN.replace("100", "60")).unwrap());
    reader.choose("Save");

    assert_eq!((reader.on_disk(), reader.change_count()), (PLAN.replace("100", "60").replace("gateway", "proxy"), 1));
}

#[test]
fn a_sentence_of_your_own_stays_when_the_agents_change_beside_it_is_reverted() {
    let mut reader = Reader::open(PLAN);
    reader.rewrite(&PLAN.replace("100", "60"));
    reader.find("gateway");
    reader.press(COMMAND, Key::E);
    reader.retype("The gateway allows **60 requests** a minute. That is per user.");
    reader.press(COMMAND, Key::Enter);

    reader.press(COMMAND, Key::J);
    reader.press(COMMAND, Key::U);

    assert_eq!((reader.on_disk(), reader.change_count()), (PLAN.replace("minute.", "minute. That is per user."), 0));
}

#[test]
fn an_edit_of_text_that_has_changed_writes_nothing_and_is_kept_through_a_restart() {
    let mut reader = Reader::open(PLAN);
    reader.press(COMMAND, Key::A);
    reader.press(COMMAND, Key::E);
    reader.retype("All mine.");
    reader.rewrite("All theirs.");

    reader.press(COMMAND, Key::Enter);

    assert!(reader.on_disk() == "All theirs." && reader.shows("nothing was written"));
    assert_eq!(
        reader.relaunch(|_, _| ()).current_file().notes.cards.drafts.source_edit().unwrap().draft.text,
        "All mine."
    );
}

#[test]
fn a_conflict_shows_both_sides_and_only_the_button_replaces_theirs() {
    let mut reader = Reader::open(PLAN);
    reader.click_at(reader.rect_of("100").center(), 2);
    reader.press(COMMAND, Key::E);
    reader.write("20");
    let theirs = PLAN.replace("100", "60").replace("minute", "second");
    reader.rewrite(&theirs);

    reader.press(COMMAND, Key::S);
    reader.press(COMMAND, Key::S);

    assert!(reader.shows("**20 requests** a minute") && reader.shows("**60 requests** a second"));
    assert_eq!(reader.on_disk(), theirs);
    reader.choose("Save mine");
    assert_eq!(reader.on_disk(), theirs.replace("60", "20"));
}

#[test]
fn the_editor_starts_on_the_selected_word_and_is_saved_from_outside_or_by_editing_elsewhere() {
    let mut reader = Reader::open(&PLAN.replace('\n', "\r\n"));
    reader.click_at(reader.rect_of("gateway").center(), 2);
    reader.choose("Edit");
    reader.write("proxy");

    reader.click_at(reader.rect_of("night").center(), 2);
    reader.write("hour");
    reader.click_at(reader.rect_of("Limits").center(), 1);
    reader.press(COMMAND, Key::Enter);

    assert_eq!(reader.on_disk(), PLAN.replace("gateway", "proxy").replace("night", "hour").replace('\n', "\r\n"));
}

#[test]
fn editing_starts_at_the_place_being_read() {
    let mut reader = Reader::open(&long_document());
    reader.press(Modifiers::NONE, Key::End);
    let top = reader.tab().page.top_offset(0);

    reader.press(COMMAND, Key::E);
    reader.write("Here: ");
    reader.press(COMMAND, Key::S);

    assert!(top > 5000);
    assert_eq!(reader.on_disk().find("Here: "), Some(top));
}

#[test]
fn a_click_ticks_a_task_or_clears_it_and_is_no_change_to_review() {
    let mut reader = Reader::open("- [ ] Mix [x] well\n  1. [X] **Bake**\n");

    reader.choose("Done: Mix [x] well");
    reader.choose("Done: Bake");

    assert_eq!((reader.on_disk().as_str(), reader.change_count()), ("- [x] Mix [x] well\n  1. [ ] **Bake**\n", 0));
}

#[test]
fn accepting_moves_on_to_the_next_suggestion_and_accept_all_is_one_step() {
    let mut reader = Reader::open(PLAN);
    let ids = [("gateway", "proxy"), ("twenty", "ten"), ("every night", "hourly")]
        .map(|(old, new)| reader.agent_suggests(old, new));
    reader.press(COMMAND, Key::CloseBracket);

    reader.press(SHIFTED, Key::Y);
    assert_eq!(reader.current_file().notes.attention.focused, Some(ids[1]));
    reader.choose("Accept all 2");

    let first = PLAN.replace("gateway", "proxy");
    assert_eq!(reader.on_disk(), first.replace("twenty", "ten").replace("every night", "hourly"));
    assert!(reader.stored().iter().all(|note| !note.is_open()));
    reader.press(COMMAND, Key::Z);
    assert_eq!((reader.on_disk(), reader.tab().view().open_count()), (first, 2));
}

#[test]
fn a_suggestion_that_the_agent_has_applied_offers_no_accept() {
    let mut reader = Reader::open(PLAN);
    reader.agent_suggests("every night", "every hour");

    reader.rewrite(&PLAN.replace("night", "hour"));

    assert!(reader.shows("Applied in the file") && !reader.shows("Decline") && !reader.shows("has changed since"));
}

#[test]
fn a_note_on_reworded_text_shows_its_old_quote_and_is_moved_in_one_step() {
    let mut reader = Reader::open(PLAN);
    let id = reader.add_note("Backups run every night.", "Why?");
    reader.rewrite(&PLAN.replace("Backups run every night.", "Each night a backup is run."));
    assert!(reader.shows("Was: Backups run every night."));

    reader.find("gateway");
    reader.choose("Move note here");

    assert_eq!(reader.tab().view().note(id).unwrap().annotation.anchor.text, "gateway");
}

#[test]
fn a_mention_completes_and_assigns() {
    let mut reader = Reader::open(PLAN);
    reader.find("gateway");
    reader.press(SHIFTED, Key::N);

    reader.write("Which one, @cu");
    reader.press(Modifiers::NONE, Key::Tab);
    reader.press(Modifiers::NONE, Key::Enter);

    let note = &reader.stored()[0];
    assert_eq!((note.note.as_str(), note.assignee()), ("Which one, @cursor", Some("cursor")));
    assert!(reader.shows("cursor is not listening"));
}

#[test]
fn discard_mine_gives_up_only_the_words_in_conflict_and_undo_brings_them_back() {
    let mut reader = Reader::open(PLAN);
    reader.press(COMMAND, Key::A);
    reader.press(COMMAND, Key::E);
    reader.retype(&format!("{}\nA new paragraph.\n", PLAN.replace("100", "20")));
    let theirs = PLAN.replace("100", "60");
    reader.rewrite(&theirs);
    reader.press(COMMAND, Key::S);

    reader.choose("Discard mine");
    assert_eq!((reader.on_disk(), reader.change_count()), (format!("{theirs}\nA new paragraph.\n"), 1));
    assert!(!reader.shows("Source"));

    reader.press(COMMAND, Key::Z);
    assert_eq!(reader.on_disk(), format!("{}\nA new paragraph.\n", PLAN.replace("100", "20")));
    reader.press(COMMAND, Key::Z);
    assert_eq!((reader.on_disk(), reader.change_count()), (theirs, 1));
}

#[test]
fn a_save_from_a_stale_copy_is_said_to_undo_the_persons_edits_and_they_come_back() {
    let source = "# Plan\n\n- [ ] Build it\n\nIt takes a week.\n";
    let mut reader = Reader::open(source);
    reader.press(COMMAND, Key::A);
    reader.press(COMMAND, Key::E);
    reader.retype(&source.replace("Build it", "Build and test it"));
    reader.press(COMMAND, Key::S);
    reader.rewrite(&reader.on_disk().replace("week", "month"));
    assert!(!reader.shows("has undone"));

    reader.rewrite(&source.replace("week", "day"));
    assert!(reader.shows("A save from outside has undone one of your edits"));
    reader.choose("Bring back");

    assert_eq!(reader.on_disk(), "# Plan\n\n- [ ] Build and test it\n\nIt takes a day.\n");
    assert_eq!((reader.shows("has undone"), reader.change_count()), (false, 1));
    reader.take_in_the_page();
    reader.press(SHIFTED, Key::R);
    assert_eq!(reader.session.library.history_of(&reader.path).unwrap().verdicts[0].edited.len(), 1);
}

#[test]
fn ticked_tasks_are_progress_in_the_tab_and_are_not_flagged() {
    let source = "# Plan\n\nSoon.\n\n## Build\n\n- [ ] One\n- [ ] Two\n\n## Ship\n\n- [ ] Three\n";
    let mut reader = Reader::open(source);
    reader.add_note("Soon", "When?");

    reader.rewrite(&source.replacen("[ ]", "[x]", 2));

    assert!(reader.shows("2/3 tasks done") && reader.shows("2 changes") && !reader.shows("no note asked for"));
}
