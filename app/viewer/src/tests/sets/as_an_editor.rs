//! Reading code: the function that a line is in, folds that open in steps, and the gutter.

use super::*;

fn long_method() -> Reader {
    let steps: String = (1..=90).map(|number| format!("        step_{number}(job)\n")).collect();
    let before = format!("class Queue:\n    def drain(self, job):\n{steps}");
    Project::with(&[("a.py", &before)]).saving("a.py", before.replace("step_88(job)", "step_88(None)")).review()
}

#[test]
fn a_fold_and_the_header_name_the_function_and_a_fold_opens_twenty_lines_at_a_time() {
    let mut reader = long_method();
    assert!(reader.shows("· Queue › drain") && !reader.shows("step_84("));

    reader.click_on("Show 20 of 86 unchanged lines");
    assert!(reader.shows("Show 20 of 66 unchanged lines") && reader.shows("step_65(") && !reader.shows("step_64("));

    reader.click_on("Show all of these lines");
    assert!(reader.shows("class Queue") && !reader.shows("› Queue"));
    reader.key(Modifiers::NONE, Key::PageDown);
    assert!(reader.shows("› Queue › drain"));
}

#[test]
fn numbers_select_whole_lines_and_the_plus_starts_a_note_on_them_or_on_its_own() {
    let mut reader = long_method();
    let number_of = |reader: &Reader, words: &str| {
        reader.harness.query_all_by_label_contains(words).next().unwrap().rect().left_center() + egui::vec2(20.0, 0.0)
    };

    reader.button(number_of(&reader, "step_85("), true);
    reader.button(number_of(&reader, "step_86("), false);
    reader.settle();
    assert_eq!(reader.selected().trim(), "step_85(job)\n        step_86(job)");
    for (words, quote) in [("step_86(", "step_85(job)\n        step_86(job)"), ("step_90(", "step_90(job)")] {
        reader.harness.event(Event::PointerMoved(number_of(&reader, words)));
        reader.settle();
        reader.click_on("Add a note on this line");
        reader.write("Why?");
        reader.press(Modifiers::NONE, Key::Enter);
        assert_eq!(&*reader.notes_on("a.py").last().unwrap().anchor.text, quote);
    }
}
