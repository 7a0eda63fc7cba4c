//! Long files, before they have been read to their end.

use std::sync::Barrier;

use super::*;

/// Opens it behind a short file, and lets the reading go on only once `meanwhile` is done.
fn open_slowly(name: &str, content: &str, meanwhile: impl FnOnce(&mut Reader)) -> Reader {
    let mut reader = Reader::open("# Plan");
    let path = reader.put(name, content);
    let gate = Arc::new(Barrier::new(2));
    let readers_gate = gate.clone();
    reader.session.glimpses.listen(move || {
        readers_gate.wait();
    });
    reader.session.submit(person(), Request::OpenFile(path.clone()));
    reader.until_it_shows(&format!("Reading the text of {name}"));
    meanwhile(&mut reader);
    reader.harness.run_steps(5);
    gate.wait();
    reader.settle();
    assert!(reader.tab().view().path == path && !reader.shows("Reading the text"));
    reader
}

#[test]
fn a_long_pdf_keeps_the_place_that_was_scrolled_to_and_no_key_reaches_the_tab_behind_it() {
    let mut file = String::from("%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n");
    let kids: String = (3..103).map(|number| format!("{number} 0 R ")).collect();
    file += &format!("2 0 obj <</Type/Pages/Kids[{kids}]/Count 100/MediaBox[0 0 612 792]>> endobj\n");
    file.extend((3..103).map(|number| format!("{number} 0 obj <</Type/Page/Parent 2 0 R>> endobj\n")));

    let reader = open_slowly("book.pdf", &(file + "trailer <</Root 1 0 R>>"), |reader| {
        reader.harness.key_press_modifiers(SHIFTED, Key::N);
        reader.harness.key_press(Key::End);
    });

    assert_eq!(reader.body().papers().last().unwrap().page, 99);
    let has_draft = ReviewPane::has_drafts;
    assert!(!reader.viewer().windows[0].tabs.iter().any(has_draft));
}

#[test]
fn the_start_of_a_long_text_is_shown_first_and_corrected_by_a_later_definition() {
    let source = format!("See [the plan][far].\n\n{}[far]: plan.md\n", long_document().repeat(320));

    let reader = open_slowly("long.md", &source, |reader| assert!(reader.shows("See [the plan][far].")));

    assert!(reader.shows("See the plan."));
}
