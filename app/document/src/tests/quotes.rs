//! Finding the passage that a new note means.

use super::*;
use crate::QuoteError;

fn assert_resolves(expected: &str, before: &str, text: &str, after: &str) {
    let document = parse(&expected.replace(['«', '»'], ""));

    assert_eq!(with_marks(&document, Some(&document.resolve(before, text, after).unwrap())), expected);
}

#[test]
fn context_picks_among_repeats() {
    assert_resolves("Fill the tank, then drain the «tank» again.", "drain the", "tank", "");
    assert_resolves("A **red** door.\n\nA **blue** «door».", "A blue ", "door", ".");
    assert_resolves("A **red** door.\n\nA **blue** «door».", "A **blue** ", "door", "");
    assert_resolves("A red door.\n\nA blue «door».", "Some other words, a blue ", "door", "");
}

#[test]
fn reading_text_comes_before_source_and_exact_case_before_any() {
    assert_resolves("[Guide](setup.md), then «setup».", "", "setup", "");
    assert_resolves("[Guide](«setup».md), then setup.", "](", "setup", ".md");
    assert_resolves("The scope.\n\n# «Scope»", "", "Scope", "");
    assert_resolves("It is «**done**» now.", "", "**done**", "");
    assert_resolves("The «Only One».", "", "only one", "");
    assert_resolves("Concatenate the «cat».", "", "cat", "");
}

#[test]
fn spacing_typography_and_normal_form_are_folded() {
    assert_resolves("So «it's \"a\r\nb\" -- c... cafe\u{301}» d", "", "it’s “a  b” – c… café", "");
    assert_resolves("So «it’s — café» d", "", "it's --- cafe\u{301}", "");
}

#[test]
fn a_repeated_quote_without_context_is_ambiguous() {
    let result = parse("One tank.\n\nTwo tank.").resolve("", "tank", "");

    assert_eq!(result, Err(QuoteError::Ambiguous { matches: vec![Passage::reading(4..8), Passage::reading(15..19)] }));
}

#[test]
fn an_absent_quote_comes_with_the_nearest_passage() {
    let document = parse("Unrelated opening.\n\nThe pump runs all night long.");

    let Err(QuoteError::Absent { nearest }) = document.resolve("", "pump runs all day", "") else { panic!() };

    assert_eq!(document.text(&nearest[0]), Some("pump runs all"));
}

#[test]
fn in_a_pdf_a_hyphen_beside_a_match_is_not_part_of_it() {
    let document = crate::Document::from_pages("A well-known pre- or post-check".to_owned());
    let found = |query| &document.reading()[document.find(query)[0].clone()];

    assert_eq!(["Known", "well", "OR POST", "wellknown"].map(found), ["known", "well", "or post", "well-known"]);
}

#[test]
fn a_quote_is_found_across_a_page_break_with_or_without_the_running_head() {
    let pages = ["Annual report\nThe boat must wait\nPage 9", "Annual report\nfor the tide.\nIt left.\nPage 10"];
    let document = crate::Document::from_page_texts(&pages.map(str::to_owned));

    for quote in ["must wait for the tide", "must wait Page 9 Annual report for the tide"] {
        let found = document.resolve("", quote, "").unwrap();
        assert_eq!(document.text(&found), Some("must wait\nPage 9\n\n\nAnnual report\nfor the tide"));
    }
    assert!(document.resolve("", "for the tide. Page 10", "").is_err());
}

#[test]
fn lines_that_open_two_distant_pages_are_no_running_heads() {
    let pages = ["Some words", "Exercise 3\nAdd them.", "More words", "Other words", "Exercise 7\nDivide them."];
    let document = crate::Document::from_page_texts(&pages.map(str::to_owned));

    assert!(document.quoted_words(0..document.reading().len()).contains("Exercise 3"));
}
