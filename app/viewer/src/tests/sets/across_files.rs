//! What works on a file works on all the files of a set, and the other way round.

use super::*;

const GUIDE: &str = "# Guide\n\nSee [the limits](plan.md#burst), [the code](b.py#L30) and [elsewhere](other.md).\n\n![A box](box.svg)\n";

fn plan(word: &str) -> String {
    format!("# Plan\n\nAllow {word} requests.\n\n{}## Burst\n\nThe end.\n", long_document())
}

fn with_prose_and_code() -> Reader {
    let project = Project::with(&[
        ("plan.md", &plan("ten")),
        ("b.py", &numbered(60)),
        ("other.md", "# Other\n"),
        ("box.svg", &svg(200, 90)),
    ]);
    let mut reader = project
        .saving("a.md", GUIDE)
        .saving("b.py", numbered(60).replace("= 2\n", "= two\n"))
        .saving("plan.md", plan("nine"))
        .review();
    reader.viewer().shared.asked.borrow_mut().push(crate::actions::UiAction::SortByName);
    reader.take_in_the_page();
    reader
}

#[test]
fn find_goes_through_both_sides_folds_viewed_files_and_files_that_are_not_loaded() {
    let names: Vec<_> = (10..40).map(|number| format!("f{number}.py")).collect();
    let before =
        |name: &str| numbered(40).replace("step_30", if name == "f39.py" { "needle_folded" } else { "step_30" });
    let mut files: Vec<_> = names.iter().map(|name| (name.as_str(), before(name))).collect();
    files.extend([
        ("gone.md", "A needle went.\n".to_owned()),
        ("plan.md", "Keep the needle here.\n\nAnd a needle there.\n".to_owned()),
    ]);
    let mut project = Project::with(&Vec::from_iter(files.iter().map(|(name, text)| (*name, text.as_str()))));
    for name in &names {
        project = project
            .saving(name, before(name).replace("= 2\n", if name == "f10.py" { "= needle\n" } else { "= two\n" }));
    }
    let mut reader =
        project.removing("gone.md").saving("plan.md", "Keep the pin here.\n\nAnd a needle there.\n").review();
    reader.key(COMMAND, Key::B);

    reader.press(COMMAND, Key::F);
    reader.write("needle");
    assert!(reader.shows("f39.py, not viewed, 1 found"));
    let mut met = Vec::new();
    for _ in 0..5 {
        let text = reader.current_file().shown_text().unwrap();
        let (side, range) = text.selection.whole();
        assert!(text.body.sheets[side].rects(&range, reader.tab().page.scroll.viewport.y_range()).next().is_some());
        met.push(format!("{} {side:?} {}", reader.current().0, reader.selected()));
        reader.press(Modifiers::NONE, Key::Enter);
    }

    assert_eq!(
        met,
        [
            "f39.py After needle",
            "gone.md Before needle",
            "plan.md Before needle",
            "plan.md After needle",
            "f10.py After needle"
        ]
    );
    assert!(reader.shows("2 of 5 in 4 files"));
    reader.press(Modifiers::SHIFT, Key::Enter);
    reader.press(Modifiers::SHIFT, Key::Enter);
    assert!(reader.shows("5 of 5 in 4 files"));
}

#[test]
fn a_line_is_edited_in_the_set_and_undone_there() {
    let mut reader = with_prose_and_code();
    let before = reader.file("b.py").unwrap();

    reader.replace_words("step_50", "mine");
    assert_eq!(reader.file("b.py").unwrap(), before.replace("step_50", "mine"));
    assert_eq!(reader.current().0, "b.py");

    reader.key(COMMAND, Key::Z);
    assert_eq!(reader.file("b.py").unwrap(), before);
}

#[test]
fn a_commit_that_the_file_has_moved_on_from_is_not_edited() {
    let mut reader = with_prose_and_code();
    reader.git("add --all");
    reader.agent_saves("a.md", "# Later\n");
    reader.command("Staged Changes");

    reader.press(COMMAND, Key::E);

    assert!(reader.shows("This is not the text that the file holds now"));
}

#[test]
fn the_list_has_the_notes_of_all_files_and_they_are_copied_and_exported_together() {
    let mut reader = with_prose_and_code();
    ask(&reader.session, &reader.path.join("plan.md"), "The end", "Far down", &[]);
    ask(&reader.session, &reader.path.join("b.py"), "step_55", "In a fold", &[]);
    reader.press(COMMAND, Key::L);
    assert!(reader.shows("Far down"));
    assert!(reader.shows("In a fold"));

    reader.viewer().shared.asked.borrow_mut().push(crate::actions::UiAction::CopyNotes);
    reader.harness.step();
    let copied = format!("{:?}", reader.harness.output().platform_output.commands);
    assert!(copied.contains("Far down"));
    assert!(copied.contains("In a fold"));

    reader.command("Export HTML");
    reader.until(|reader| !reader.viewer().shared.worker.has_file_dialog());
    let output = reader.path.with_file_name("out.html");
    reader.press(COMMAND, Key::A);
    reader.write(output.to_str().unwrap());
    reader.press(Modifiers::NONE, Key::Enter);
    let html = std::fs::read_to_string(output).unwrap();
    assert_eq!(["Far down", "In a fold", "nine", "two"].map(|words| html.contains(words)), [true; 4]);
}

#[test]
fn the_outline_has_the_headings_of_every_file_and_leads_into_a_fold() {
    let mut reader = with_prose_and_code();

    reader.press(COMMAND, Key::I);
    assert!(reader.shows("Guide"));
    reader.choose("Burst");

    assert_eq!(reader.current().0, "plan.md");
    assert!(reader.is_in_view("Burst"));
}

#[test]
fn links_and_the_palette_lead_to_places_in_the_set_and_back_returns() {
    let mut reader = with_prose_and_code();
    for (link, file, words) in [("the limits", "plan.md", "Burst"), ("the code", "b.py", "step_30")] {
        reader.click_at(reader.rect_of(link).center(), 1);
        assert_eq!(reader.current().0, file);
        assert!(reader.is_in_view(words));

        reader.press(ALT, Key::ArrowLeft);
        assert_eq!(reader.current().0, "a.md");
    }

    reader.press(COMMAND, Key::K);
    reader.write("Paragraph 300 ends");
    reader.until_it_shows("Paragraph 300 ends here");
    reader.press(Modifiers::NONE, Key::Enter);
    assert_eq!(reader.selected(), "Paragraph 300 ends");
    assert_eq!(reader.session.snapshot().tabs.len(), 1);

    reader.press(ALT, Key::ArrowLeft);
    reader.click_at(reader.rect_of("elsewhere").center(), 1);
    assert_eq!(reader.tab().name(), "other.md");
    reader.press(ALT, Key::ArrowLeft);
    assert_eq!(reader.tab().name(), "Changes in courier · work, from main, round 1, 3 uncommitted");
}

#[test]
fn the_history_has_the_rounds_and_an_earlier_version_of_the_current_file() {
    let mut reader = with_prose_and_code();
    reader.find("two");
    reader.send_note("Use a digit");
    reader.agent_asks_for_review_of_set();
    reader.key(SHIFTED, Key::R);
    let judged = reader.file("b.py").unwrap();
    reader.agent_saves("b.py", &judged.replace("two", "22"));

    reader.command("Earlier Version");
    assert!(reader.shows("b.py as of"));
    reader.press(SHIFTED, Key::U);
    assert!(reader.shows("Round 1"));
    reader.choose("Restore");

    assert_eq!(reader.file("b.py").unwrap(), judged);
}

#[test]
fn text_and_pictures_are_zoomed() {
    let mut reader = with_prose_and_code();
    let height = reader.rect_of("Guide").height();

    reader.press(COMMAND, Key::Plus);
    assert!(reader.rect_of("Guide").height() > height);
    assert_eq!(reader.session.settings().text_percent, 100);

    reader.find("A box");
    reader.press(COMMAND, Key::Enter);
    assert!(reader.shows("Close zoom"));
}

#[test]
fn a_source_files_tab_folds_unchanged_lines_and_goes_side_by_side() {
    let mut reader = Reader::open_named("a.py", &numbered(60), Some("reader"));
    reader.rewrite(&numbered(60).replace("= 2\n", "= two\n"));
    assert!(reader.is_in_view("step_12"));

    reader.press(COMMAND, Key::Semicolon);
    assert!(reader.shows("Show 20 of 55 unchanged lines"));

    let left = reader.rect_of("two").left();
    reader.press(COMMAND, Key::Backslash);
    assert!(reader.rect_of("two").left() > left + 200.0);
}

#[test]
fn find_folds_again_what_it_has_opened_for_a_half_typed_word() {
    let before = numbered(90).replace("step_40", "need_less").replace("step_70", "needle");
    let mut reader = Project::with(&[("a.py", &before)]).saving("a.py", before.replace("= 2\n", "= two\n")).review();
    let is_open = |reader: &Reader, line: usize| reader.current_file().items.fold_at(line).is_none();

    reader.press(COMMAND, Key::F);
    reader.write("need");
    assert!(is_open(&reader, 40) && !is_open(&reader, 70));
    reader.write("le");

    assert!(!is_open(&reader, 40) && is_open(&reader, 70));
}
