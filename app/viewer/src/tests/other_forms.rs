//! PDFs and source files in the window.

use egui::{Key, Modifiers};
use mindle_session::Request;

use super::{COMMAND, Reader, SHIFTED, person};

fn paper() -> Reader {
    Reader::open_named("paper.pdf", include_str!("../../../../tests/fixtures/paper.pdf"), Some("reader"))
}

#[test]
fn a_drag_in_a_pdf_follows_its_columns() {
    let mut reader = paper();

    reader.drag("window is full", "Counters live");
    assert_eq!(reader.copied(), "window is full.\nCounters live");
    reader.click_at(reader.rect_of("implementation").center(), 2);
    assert_eq!(reader.selected(), "implementation");
    reader.add_note("bound the load", "By how much?");
    assert_eq!(
        (reader.stored()[0].anchor.text.as_str(), reader.stored()[0].anchor.page_index),
        ("bound the load", Some(0))
    );
}

#[test]
fn find_goes_to_a_later_page_and_a_click_takes_a_page_with_no_text() {
    let mut reader = paper();
    assert!(!reader.is_in_view("Appendix"));

    reader.find("appendix");
    assert!(reader.is_in_view("Appendix"));
    let above = reader.rect_of("Appendix").center() - egui::vec2(0.0, 160.0);
    reader.click_at(above, 1);
    reader.press(SHIFTED, Key::N);
    reader.write("Redraw this");
    reader.press(Modifiers::NONE, Key::Enter);

    assert_eq!(reader.stored()[0].anchor.page_index, Some(1));
    reader.press(COMMAND, Key::E);
    assert!(reader.shows("A PDF cannot be edited"));
}

#[test]
fn a_source_file_wraps_and_keeps_its_markup_as_text() {
    let source = format!("# *a* {}last\n\n{}", "word ".repeat(60), "x = 1\n".repeat(100));
    let mut reader = Reader::open_named("tool.py", &source, Some("reader"));

    assert!(reader.rect_of("last").top() > reader.rect_of("*a*").bottom());
    reader.press(COMMAND, Key::A);
    assert_eq!(reader.copied(), source.trim_end());
}

#[test]
fn pasted_texts_are_told_apart_by_their_first_words() {
    let mut reader = Reader::open("# Plan");
    for text in ["# First answer\n\nYes.", "Second answer"] {
        reader.session.handle(person(), Request::OpenPasted(text.into())).unwrap();
    }
    reader.settle();

    assert!(reader.shows("Close First answer") && reader.shows("Close Second answer"));
}

#[test]
fn a_pdf_that_only_names_its_cjk_font_is_drawn_in_one_of_the_systems() {
    let ink_of = |text: &str| {
        let page = format!("BT /F 40 Tf 10 20 Td <{text}> Tj ET");
        let file = format!(
            "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n\
             3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 100 80]/Contents 4 0 R/Resources<</Font<</F<</Type/Font\
             /Subtype/Type0/BaseFont/Absent/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0\
             /BaseFont/Absent/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>>>>>>> endobj\n\
             4 0 obj <</Length {}>> stream\n{page}\nendstream endobj\ntrailer <</Root 1 0 R>>",
            page.len()
        );
        let reader = Reader::open_named("paper.pdf", &file, Some("reader"));
        let (_, rgba) = reader.tab().view().pdf.as_ref().unwrap().ink(0, 1.0);
        rgba.chunks(4).filter(|pixel| pixel[3] > 128).count()
    };

    // One stroke, and three of them.
    let [one, three] = ["4E00", "4E09"].map(ink_of);
    assert!(one > 20 && three > 2 * one, "{one}, {three}");
}
