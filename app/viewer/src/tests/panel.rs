use egui::ImeEvent;
use egui::accesskit::Role;
use mindle_sidecar::{ReactionKind, Status};

use super::*;

#[test]
fn a_guessed_name_can_be_changed_at_the_first_note_and_is_kept_from_then_on() {
    let mut reader = Reader::open_as(PLAN, None);
    reader.drag("gateway", "gateway");
    reader.press(SHIFTED, Key::N);
    assert!(reader.shows("Change name…") && reader.session.settings().name.is_none());

    reader.write("Which?");
    reader.press(Modifiers::NONE, Key::Enter);

    assert_eq!(reader.stored()[0].alias(), mindle_session::guess_name());
    assert_eq!(Session::new(reader.folder.path().join("data")).settings().name, Some(mindle_session::guess_name()));
}

#[test]
fn a_reply_shows_with_its_chip_and_neither_scrolls_nor_takes_the_keyboard() {
    let mut reader = Reader::open(&long_document());
    let id = reader.add_note("Paragraph 2", "Why?");
    reader.press(COMMAND, Key::F);
    let place = reader.rect_of("Paragraph 5");

    reader.agent_replies(id, "Because of `load`.");
    reader.write("Paragraph 7 ends");

    assert!(reader.shows("Because of load.") && reader.shows("claude-code") && reader.shows("Unread"));
    assert_eq!((reader.rect_of("Paragraph 5"), reader.selected()), (place, "Paragraph 7 ends"));
}

#[test]
fn an_agents_note_reply_and_reaction_each_carry_its_chip() {
    let mut reader = Reader::open(PLAN);

    let id = reader.agent_notes("gateway", "Which?");
    reader.agent_replies(id, "Never mind.");
    reader.agent_does(Action::change(id, Change::React { message: None, kind: ReactionKind::Laugh }));

    assert_eq!(reader.harness.get_all_by_label("claude-code").count(), 3);
}

#[test]
fn a_card_stands_level_with_its_passage_and_each_leads_to_the_other() {
    let mut reader = Reader::open(&long_document());
    let near = reader.agent_notes("Paragraph 6 ends", "Near");
    let far = reader.agent_notes("Paragraph 300", "Far");
    let passage = reader.rect_of("Paragraph 6 ends");
    assert!((reader.harness.get_by_label("Card").rect().top() - passage.top()).abs() < 12.0);

    reader.click_at(passage.center(), 1);
    assert_eq!(reader.current_file().notes.attention.focused, Some(near));
    reader.choose("Show notes as a list");
    reader.choose("Far");

    assert_eq!(reader.current_file().notes.attention.focused, Some(far));
    assert!(reader.tab().page.scroll.viewport.contains_rect(reader.rect_of("Paragraph 300")));
}

#[test]
fn a_note_is_edited_labelled_assigned_and_reacted_to_from_its_card() {
    let mut reader = Reader::open(PLAN);
    reader.add_note("gateway", "Which");
    assert!(!reader.shows("React"));
    reader.choose("Note actions");
    reader.choose("Label, assign or react…");
    reader.press(Modifiers::NONE, Key::Escape);

    for (role, choice) in
        [(Role::MenuItemCheckBox, "blocker"), (Role::MenuItemCheckBox, "reader"), (Role::MenuItem, "Edit")]
    {
        reader.choose("Note actions");
        reader.harness.get_by_role_and_label(role, choice).click();
        reader.settle();
    }
    reader.write(" one?");
    reader.press(Modifiers::NONE, Key::Enter);
    reader.choose("React");
    reader.choose("React with heart");

    let note = &reader.stored()[0];
    assert_eq!(
        (&*note.note, note.assignee(), &note.labels[..]),
        ("Which one?", Some("reader"), &["blocker".to_owned()][..])
    );
    assert!(note.reactions.has(&note.written_by(), ReactionKind::Heart));
}

#[test]
fn a_resolved_note_leaves_the_margin_and_is_reopened_from_the_filter() {
    let mut reader = Reader::open(PLAN);
    reader.add_note("gateway", "Which?");

    reader.choose("Resolve");
    assert!(!reader.shows("Which?") && reader.shows("Nothing is waiting"));
    reader.choose("Open 0");
    reader.choose("Resolved");
    reader.choose("Which?");
    reader.choose("Reopen");

    assert_eq!(*reader.stored()[0].status(), Status::Open);
}

#[test]
fn a_note_that_an_agent_clears_stays_until_it_has_been_read() {
    let mut reader = Reader::open(PLAN);
    let id = reader.add_note("gateway", "Rename it");
    reader.press(Modifiers::NONE, Key::Escape);

    reader.agent_does(Action::change(
        id,
        Change::Clear { message: Id::random(), summary: "Renamed.".into(), edits: Vec::new() },
    ));

    assert!(reader.shows("Renamed."));
    reader.choose("Renamed.");
    reader.choose("Hide");
    assert!(!reader.shows("Renamed."));
}

#[test]
fn a_deleted_note_comes_back_with_its_thread_on_undo() {
    let mut reader = Reader::open(PLAN);
    let id = reader.add_note("gateway", "Which?");
    reader.agent_replies(id, "The edge one.");
    let before = reader.stored();

    reader.choose("Note actions");
    reader.choose("Delete");
    assert_eq!(reader.stored(), []);
    reader.press(COMMAND, Key::Z);

    assert_eq!(reader.stored(), before);
}

#[test]
fn with_no_selection_a_note_is_on_the_whole_document_and_escape_keeps_its_draft() {
    let mut reader = Reader::open(PLAN);

    reader.press(SHIFTED, Key::N);
    reader.write("Too");
    reader.press(Modifiers::NONE, Key::Escape);
    assert_eq!(reader.stored(), []);
    reader.press(SHIFTED, Key::K);
    reader.write(" short");
    reader.press(Modifiers::NONE, Key::Enter);

    assert_eq!((&*reader.stored()[0].note, reader.stored()[0].anchor.is_whole_document()), ("Too short", true));
}

#[test]
fn the_return_that_ends_a_composition_commits_the_text_and_not_the_note() {
    let mut reader = Reader::open(PLAN);
    reader.press(SHIFTED, Key::N);
    reader.harness.event(Event::Ime(ImeEvent::Preedit { text: "nihon".into(), active_range_chars: None }));
    reader.settle();
    let caret = reader.harness.output().platform_output.ime.unwrap().cursor_rect;
    assert!(
        reader.harness.get_by_label_contains("Ask a question").rect().contains(caret.center()),
        "candidates show at the caret"
    );

    let enter = |pressed| Event::Key {
        key: Key::Enter,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    reader.harness.input_mut().events.extend([Event::Ime(ImeEvent::Commit("日本".into())), enter(true), enter(false)]);
    reader.settle();
    assert_eq!(reader.stored(), []);
    reader.press(Modifiers::NONE, Key::Enter);

    assert_eq!(reader.stored()[0].note, "日本");
}

#[test]
fn a_reply_to_a_note_that_is_deleted_meanwhile_is_not_lost() {
    let mut reader = Reader::open(PLAN);
    let id = reader.add_note("gateway", "Which?");
    reader.press(COMMAND, Key::R);
    reader.write("A long thought");

    reader.agent_does(Action::change(id, Change::Delete { message: None }));
    reader.choose("Add note");

    assert_eq!((&*reader.stored()[0].note, &*reader.stored()[0].anchor.text), ("A long thought", "gateway"));
}

#[test]
fn a_write_that_fails_says_why_and_keeps_the_text() {
    let mut reader = Reader::open(PLAN);
    let sidecar = mindle_sidecar::path_beside(&reader.path);
    std::fs::write(&sidecar, "{\"annotations\": [").unwrap();

    reader.press(SHIFTED, Key::N);
    reader.write("Precious");
    reader.press(Modifiers::NONE, Key::Enter);
    assert!(reader.shows("cut short"));
    std::fs::remove_file(sidecar).unwrap();
    reader.choose("Add note");

    assert_eq!(reader.stored()[0].note, "Precious");
}

#[test]
fn an_agent_does_not_take_the_tab_that_is_being_typed_in() {
    let mut reader = Reader::open(PLAN);
    let other = reader.path.with_file_name("other.md");
    std::fs::write(&other, "Other").unwrap();
    reader.press(SHIFTED, Key::N);

    reader.session.handle(Actor::Agent(agent()), Request::OpenFile(other.clone())).unwrap();
    reader.write("Still here");
    reader.press(Modifiers::NONE, Key::Enter);

    assert_eq!(reader.stored()[0].note, "Still here");
    reader.choose("other.md");
    assert_eq!(reader.tab().view().path, other);
}

#[test]
fn right_to_left_words_in_a_field_run_from_the_right_and_the_caret_follows_them() {
    let reader = Reader::open(PLAN);
    let job = mindle_typeset::look::Face::UI.job("see שלום עולם now", egui::Color32::BLACK);

    let galley = crate::widgets::bidi::layout(&reader.harness.ctx.debug_painter(), job);

    let caret = |index| galley.pos_from_cursor(egui::text::CCursor::new(index)).left();
    let from_the_left = [0, 3, 12, 9, 7, 4, 14, 17].map(caret);
    assert!(from_the_left.is_sorted_by(|one, next| one < next), "{from_the_left:?}");
}

#[test]
fn code_is_quoted_on_a_card_with_its_lines() {
    let mut reader = Reader::open(PLAN);

    reader.agent_notes("retry 3\necho", "Both?");
    reader.agent_notes("a minute.\nPlan", "And these?");

    assert!(!reader.shows("a minute. Plan"));
    reader.press(COMMAND, Key::L);
    assert!(reader.shows("a minute. Plan"));
    assert!(reader.harness.query_by_label("retry 3\necho").is_some());
}

#[test]
fn a_field_that_the_palette_opens_has_the_keyboard() {
    let mut reader = Reader::open(PLAN);

    reader.command("Add Note on the Whole File");
    reader.write("Too long");
    reader.press(Modifiers::NONE, Key::Enter);

    assert_eq!(reader.stored().iter().map(|note| &*note.note).collect::<Vec<_>>(), ["Too long"]);
}
