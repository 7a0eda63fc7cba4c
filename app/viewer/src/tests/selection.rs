use super::*;

#[test]
fn a_drag_crosses_blocks_cells_and_code_and_is_copied_as_read() {
    let mut reader = Reader::open(PLAN);

    reader.drag("requests", "curl");

    assert_eq!(reader.copied(), "requests a minute.\n\nPlan\tBurst\nFree\ttwenty\n\ncurl");
}

#[test]
fn two_clicks_take_a_word_and_three_a_paragraph_a_cell_or_a_line() {
    let mut reader = Reader::open(PLAN);
    let cases = [
        ("atew", 2, "gateway"),
        ("atew", 3, "The gateway allows 100 requests a minute."),
        ("went", 3, "twenty"),
        ("retry", 3, "curl --retry 3"),
    ];
    for (words, clicks, expected) in cases {
        reader.press(Modifiers::NONE, Key::Escape);

        reader.click_at(reader.rect_of(words).center(), clicks);

        assert_eq!(reader.selected(), expected);
    }
}

#[test]
fn a_selection_can_end_inside_a_ligature() {
    let mut reader = Reader::open("An official file.");

    reader.drag("An", "of");

    assert_eq!(reader.selected(), "An of");
}

#[test]
fn right_to_left_words_run_leftwards_and_select_as_drawn() {
    let mut reader = Reader::open("שלום עולם Mindle טוב");
    let [first, second, latin, last] = ["שלום", "עולם", "Mindle", "טוב"].map(|word| reader.rect_of(word));
    assert!(last.right() < latin.left() && latin.right() < second.left() && second.right() < first.left());

    reader.button(first.right_center() - egui::vec2(1.0, 0.0), true);
    reader.button(second.left_center() + egui::vec2(1.0, 0.0), false);

    assert_eq!(reader.selected(), "שלום עולם");
}

#[test]
fn the_match_becomes_the_selection_and_outlives_the_find_bar() {
    let mut reader = Reader::open(&long_document());
    assert!(reader.body().sheet().blocks.len() < 30, "only what is in view is laid out");

    reader.press(COMMAND, Key::F);
    reader.write("PARAGRAPH 39");
    reader.press(COMMAND, Key::G);
    assert!(reader.shows("2 of 11"));
    reader.press(Modifiers::NONE, Key::Escape);

    assert_eq!(reader.selected(), "Paragraph 39");
    assert!(reader.tab().page.scroll.viewport.contains_rect(reader.rect_of("Paragraph 390")));
}

#[test]
fn a_selection_outlives_scrolling_away() {
    let mut reader = Reader::open(&long_document());
    reader.drag("Paragraph 1 ", "Paragraph 2");

    reader.press(Modifiers::NONE, Key::End);

    assert!(reader.shows("Paragraph 399") && !reader.shows("Paragraph 1 "));
    assert_eq!(reader.copied(), "Paragraph 1 ends here.\n\nParagraph 2");
}

#[test]
fn the_bubble_highlights_and_the_same_again_takes_it_away() {
    let mut reader = Reader::open(PLAN);

    reader.drag("every", "night");
    reader.choose("Highlight");
    assert_eq!((&*reader.stored()[0].anchor.text, reader.stored()[0].is_plain_highlight()), ("every night", true));
    reader.drag("every", "night");
    reader.press(SHIFTED, Key::H);

    assert_eq!(reader.stored(), []);
}
