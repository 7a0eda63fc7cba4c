//! Several rounds on one file: what the page is compared with, and which note each change answers.

use mindle_library::Basis;

use super::*;

const LEASE: &str =
    "# Jobs\n\nA worker holds a lease of 30 seconds.\n\nRetries stop after 8 attempts.\n\nLogs are kept.\n";

impl Reader {
    /// Each as `old>new`.
    fn changes(&self) -> Vec<String> {
        let Some(changes) = self.tab().view().changes() else { return Vec::new() };
        changes.hunks().iter().map(|hunk| changes.sides(hunk).join(">")).collect()
    }

    fn ask_for_changes(&mut self) {
        self.agent_asks_for_review();
        self.press(SHIFTED, Key::R);
    }
}

#[test]
fn after_a_verdict_the_page_shows_only_what_is_new_also_after_a_restart() {
    let mut reader = Reader::open(LEASE);
    reader.rewrite(&LEASE.replace("30", "90").replace("8", "3"));
    reader.ask_for_changes();

    reader.rewrite(&LEASE.replace("30", "45").replace("8", "3"));

    assert_eq!(reader.changes(), ["90>45"]);
    let mut reader = reader.relaunch(|_, _| ());
    assert_eq!(reader.changes(), ["90>45"]);
    act(&reader.session, Actor::Window("reader".into()), &reader.path, Action::CompareWith(Basis::Accepted));
    reader.settle();
    assert_eq!(reader.changes(), ["30>45", "8>3"]);
}

impl Reader {
    fn agent_clears(&mut self, id: Id) {
        let change = Change::Clear { message: Id::random(), summary: "Done.".into(), edits: Vec::new() };
        self.agent_does(Action::change(id, change));
    }

    fn rect_of_removed(&self, words: &str) -> Rect {
        let start = self.tab().view().changes().unwrap().before.reading().find(words).unwrap();
        self.body().sheets.before.rects(&(start..start + words.len()), Rangef::EVERYTHING).next().unwrap()
    }
}

#[test]
fn a_review_says_so_while_there_is_nothing_to_compare_with() {
    let mut reader = Reader::open(LEASE);

    reader.agent_asks_for_review();
    assert!(reader.shows("no earlier version"));

    reader.rewrite(&LEASE.replace("30", "90"));
    assert!(!reader.shows("no earlier version"));
}

#[test]
fn the_bar_counts_what_no_note_asked_for_and_steps_to_that_first() {
    let mut reader = Reader::open(LEASE);
    let [lease, logs] =
        [("30 seconds", "Too short"), ("Logs", "Where?")].map(|(words, note)| reader.add_note(words, note));
    reader.rewrite(&LEASE.replace("30", "90").replace("8", "3"));
    reader.agent_clears(lease);
    reader.agent_clears(logs);

    for text in ["2 changes", "1 that no note asked for", "1 note cleared with no change", "Cleared with no change"] {
        assert!(reader.shows(text), "{text}");
    }
    reader.press(COMMAND, Key::J);
    assert!(reader.shows("No note asked for this change"));
    reader.press(COMMAND, Key::U);
    assert_eq!(reader.on_disk(), LEASE.replace("30", "90"));
    reader.choose("“Too short”");
    assert_eq!(reader.current_file().notes.attention.focused, Some(lease));
}

#[test]
fn a_card_leads_to_its_change_and_reverting_that_reopens_the_note_until_undo() {
    let mut reader = Reader::open(LEASE);
    let id = reader.add_note("8 attempts", "Too many");
    reader.rewrite(&LEASE.replace("30", "90").replace("8", "3"));
    reader.agent_clears(id);

    reader.choose("Go to its change");
    reader.choose("Revert");

    assert!(reader.on_disk() == LEASE.replace("30", "90") && reader.stored()[0].is_open());
    reader.press(COMMAND, Key::Z);
    assert!(reader.on_disk().contains("3 attempts") && !reader.stored()[0].is_open());
}

#[test]
fn a_change_after_the_verdict_is_not_the_answer_to_a_note_of_the_round_before() {
    let mut reader = Reader::open(LEASE);
    let id = reader.add_note("30 seconds", "Too short");
    reader.rewrite(&LEASE.replace("30", "90"));
    reader.agent_clears(id);
    reader.ask_for_changes();

    reader.rewrite(&LEASE.replace("30", "45"));

    assert!(reader.shows("in round 2") && reader.shows("1 that no note asked for") && !reader.shows("cleared with no"));
    assert!(reader.shows("From: 30 seconds\nTo: 90 seconds") && reader.shows("Changed since: 45 seconds"));
}

#[test]
fn words_added_to_what_follows_a_passage_do_not_answer_its_note_but_a_new_sentence_does() {
    let diagram = format!("{LEASE}\n```mermaid\nflowchart LR\n  A --> C\n```\n");
    for (quote, from, to, is_answered) in [
        ("30 seconds", "Retries stop", "Most Retries stop", false),
        ("Logs are kept", "--> C", "--> B --> C", false),
        ("30 seconds", "30 seconds.", "30 seconds. Video jobs renew it.", true),
    ] {
        let mut reader = Reader::open(&diagram);
        let id = reader.add_note(quote, "Is that enough?");

        reader.rewrite(&diagram.replace(from, to));
        reader.agent_clears(id);

        assert_eq!(reader.shows("1 note cleared with no change"), !is_answered, "{to}");
        assert_eq!(reader.shows("1 that no note asked for"), !is_answered, "{to}");
    }
}

#[test]
fn revert_acts_on_the_change_in_view_or_the_one_that_was_clicked() {
    let text = |first: &str, last: &str| format!("It waits {first} s.\n\n{}It tries {last} times.\n", long_document());
    let mut reader = Reader::open(&text("30", "8 or 9 more"));
    reader.rewrite(&text("90", "3 or 4 more"));
    reader.press(COMMAND, Key::J);

    reader.press(Modifiers::NONE, Key::End);
    reader.press(COMMAND, Key::U);
    assert_eq!(reader.on_disk(), text("90", "8 or 4 more"));

    reader.press(COMMAND, Key::Z);
    reader.press(Modifiers::NONE, Key::End);
    reader.click_at(reader.rect_of("4 more").left_center() + egui::vec2(3.0, 0.0), 1);
    reader.press(COMMAND, Key::U);
    assert_eq!(reader.on_disk(), text("90", "3 or 9 more"));
}

#[test]
fn removed_words_and_paragraphs_are_selected_copied_and_given_a_note() {
    for (words, source) in [
        ("worker", LEASE.replace("worker", "job")),
        ("Retries", LEASE.replace("Retries stop after 8 attempts.\n\n", "")),
    ] {
        let mut reader = Reader::open(LEASE);
        reader.rewrite(&source);

        reader.click_at(reader.rect_of_removed(words).center(), 2);
        assert_eq!(reader.copied(), words);
        reader.choose("Note");
        reader.write("Why?");
        reader.press(Modifiers::NONE, Key::Enter);

        assert_eq!(reader.stored()[0].anchor.removed.as_ref().unwrap().source, words);
        assert!(reader.shows("On removed text") && !reader.tab().notes.is_list);
    }
}

#[test]
fn a_change_inside_a_fold_opens_it() {
    let source = "<details><summary>More</summary>\n\nIt waits 30 s.\n\n</details>\n";
    let mut reader = Reader::open(source);
    assert!(!reader.is_in_view("waits"));

    reader.rewrite(&source.replace("30", "90"));

    assert!(reader.is_in_view("waits"));
}

#[test]
fn the_page_is_compared_with_any_version_without_marking_your_own_words() {
    let mut reader = Reader::open(LEASE);
    reader.rewrite(&LEASE.replace("30", "90"));
    reader.find("Logs");
    reader.press(COMMAND, Key::E);
    reader.press(COMMAND, Key::A);
    reader.write("Logs are shipped.");
    reader.press(COMMAND, Key::Enter);
    reader.ask_for_changes();
    reader.rewrite(&reader.on_disk().replace("8", "3"));

    reader.choose("in round 2, since your last verdict");
    reader.harness.get_all_by_label_contains("· outside").last().unwrap().click();
    reader.settle();

    assert_eq!(reader.changes(), ["30>90", "8>3"]);
}

#[test]
fn a_version_from_the_history_is_read_with_its_changes_and_restored_with_undo() {
    let mut reader = Reader::open(LEASE);
    let [second, third] = [LEASE.replace("30", "90"), LEASE.replace("30", "45").replace("8", "3")];
    reader.rewrite(&second);
    reader.agent_asks_for_review();
    reader.choose("Finish review");
    reader.write("Shorter, please");
    reader.press(Modifiers::NONE, Key::Enter);
    reader.write("And plainer");
    reader.choose("Request changes");
    reader.rewrite(&third);
    reader.agent_asks_for_review();

    reader.press(SHIFTED, Key::U);
    assert!(reader.shows("Changes requested") && reader.shows("Shorter, please"));
    reader.choose("Version 2");

    let past = reader.tab().history.past.as_ref().unwrap().page().unwrap().file().unwrap();
    assert!(past.document().unwrap().source() == second && reader.shows("1 change"));
    reader.press(SHIFTED, Key::Enter);
    assert!(reader.shows("This is an earlier version") && !reader.session.snapshot().reviews.is_empty());
    reader.choose("Restore");
    assert_eq!((reader.on_disk(), reader.changes()), (second, vec![]));
    reader.press(COMMAND, Key::Z);
    assert_eq!((reader.on_disk(), reader.changes().len()), (third, 2));
}

#[test]
fn a_damaged_version_is_named_as_such_and_cannot_be_restored() {
    let mut reader = Reader::open(LEASE);
    let second = LEASE.replace("30", "90");
    reader.rewrite(&second);
    reader.ask_for_changes();
    reader.rewrite(&LEASE.replace("30", "45"));
    let id = mindle_document::VersionId::of(second.as_bytes());
    let stored = std::fs::read_dir(reader.folder.path().join("data/documents")).unwrap().next().unwrap().unwrap();
    std::fs::write(stored.path().join(format!("versions/{id}.gz")), "").unwrap();

    reader.press(SHIFTED, Key::U);
    reader.choose("Version 2");
    reader.command("Restore This Version");

    assert!(reader.shows("is damaged") && reader.on_disk().contains("45"));
    let shown = reader.tab().view().document.version();
    let restore = Action::EditDocument { shown, edit: mindle_library::DocumentEdit::Restore(id) };
    let request = Request::Act(Recipient::Path(reader.path.clone()), restore);
    assert!(reader.session.handle(Actor::Window("reader".into()), request).is_err() && reader.on_disk().contains("45"));
}

#[test]
fn a_later_round_of_a_file_has_an_overview_that_is_folded_to_a_line() {
    let mut reader = Reader::open(LEASE);
    let [lease, logs] =
        [("30 seconds", "Too short"), ("Logs", "Where?")].map(|(words, note)| reader.add_note(words, note));
    reader.ask_for_changes();
    assert!(!reader.shows("Unfold the overview"));

    reader.rewrite(&LEASE.replace("30", "90").replace("8", "3").replace("# Jobs", "# Jo\u{200b}bs"));
    reader.agent_clears(lease);
    reader.agent_clears(logs);
    assert!(reader.shows("2 not asked for · 1 fact · 1 cleared with no change · 2 of 2 notes answered"));
    assert!(!reader.shows("Your notes"));

    reader.click_on("Unfold the overview");
    reader.take_in_the_page();
    let row = reader.harness.get_by_label("Go to line 5").rect();
    let revert =
        reader.harness.query_all_by_label("Revert").find(|own| row.contains(own.rect().center())).unwrap().rect();
    reader.click_at(revert.center(), 1);
    assert!(reader.on_disk().contains("after 8 attempts") && reader.on_disk().contains("90 seconds"));

    reader.click_on("Dismiss");
    let mut reader = reader.relaunch(|_, _| ());
    reader.take_in_the_page();
    assert!(reader.shows("1 not asked for · 1 cleared with no change"));
}
