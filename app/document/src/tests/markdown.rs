use proptest::prelude::*;

use super::*;
use crate::{BlockKind, ContainerKind, NotText, Style, decode};

#[test]
fn reading_text_is_what_a_person_sees() {
    for (source, reading) in [
        ("# Title\n\nOne **bold**\nline.", "Title\n\nOne bold line."),
        ("- a\n- b\n  - c\n\nd", "a\nb\nc\n\nd"),
        ("| a | b |\n|-|-|\n| | `x\\|y`<br>z\tq |", "a\tb\n\tx|y\nz q"),
        ("```\r\na\r\n\r\n\tb\r\n```\r\n", "a\n\n\tb"),
        ("It's \"fine\" with --force &amp; \\*", "It’s “fine” with --force & *"),
        ("<p>a &lt; b\n  <b>c</b><!-- no --></p><script>no()</script>\n\nd", "a < b c\n\nd"),
        ("---\ntitle: x\n---\nBody\n\n---\nkey: value\n---\n", "title: x\n\nBody\n\n\nkey: value"),
        ("![A cat](cat.png) and [a link](https://example.com)", "A cat and a link"),
    ] {
        assert_eq!(parse(source).reading(), reading, "{source:?}");
    }
}

#[test]
fn a_message_keeps_its_lines_and_angle_brackets() {
    let message = Document::from_message("Use Vec<T>\nnot <b>\n\n<script>".into());

    assert_eq!(message.reading(), "Use Vec<T>\nnot <b>\n\n<script>");
}

#[test]
fn the_source_behind_a_selection_is_exact() {
    for source in [
        "You «must **never** delete» it",
        "«&amp;» then",
        "a «\\*star\\*» b",
        "> one «two\r\n> three» four",
        "`` a «b\nc» ``",
        "👩‍👩‍👧 it«'s \"so\"» é",
        "- ```\n  a «b\n  c» d\n  ```",
        "> <div>one\n> «two&amp;t»hree</div>",
        "| a | «b |\n|-|-|\n| `c\\|d»` | e |",
    ] {
        let (document, passage) = marked(source);
        assert_eq!(with_marks(&document, Some(&passage)), source);
    }
}

#[test]
fn a_task_in_a_numbered_list_does_not_disturb_the_numbers() {
    let document = parse("1. a\n   - [x] b\n2. c");
    let kinds: Vec<_> =
        document.blocks().iter().map(|block| &document.containers(block).next().unwrap().kind).collect();

    let item = |number, checked| ContainerKind::Item { number, checked };
    assert_eq!(kinds, [&item(Some(1), None), &item(None, Some(true)), &item(Some(2), None)]);
}

#[test]
fn an_unclosed_tag_ends_with_its_paragraph() {
    let document = parse("a <b>b <script>c\n\nd");

    assert_eq!(document.reading(), "a b \n\nd");
    assert_eq!(document.runs(&(6..7))[0].style, Style::empty());
}

#[test]
fn long_code_is_cut_into_blocks_without_changing_its_text() {
    let code = "line\n\n".repeat(100) + "end";
    let document = parse(&format!("```\n{code}\n```"));

    assert_eq!(document.reading(), code);
    assert_eq!(document.listing(0).blocks, 0..6);
    assert!(document.blocks().iter().all(|block| block.kind == BlockKind::Code(0)));
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    for opening in ["> ", "- ", "<b>", "<div>", "![", "*a _"] {
        let document = parse(&format!("{}deep", opening.repeat(20_000)));

        assert!(document.reading().ends_with("deep"), "{opening}");
    }
}

#[test]
fn clicks_take_words_cells_and_lines() {
    let document = parse("It's naïve_x, yes.\n\n| a b | c d |\n|-|-|\n\n```\none\ntwo 2\n```");
    let at = |text| document.reading().find(text).unwrap();

    assert_eq!(&document.reading()[document.word_at(at("ve_"))], "naïve_x");
    assert_eq!(&document.reading()[document.paragraph_at(at("d"))], "c d");
    assert_eq!(&document.reading()[document.paragraph_at(at("2"))], "two 2");
}

#[test]
fn find_ignores_case_markup_spacing_and_normal_form() {
    let document = parse("It's a **CAFE\u{301}**\nbar. it's a café bar");

    let found: Vec<_> = document.find("it's a café  bar").into_iter().map(|at| &document.reading()[at]).collect();

    assert_eq!(found, ["It’s a CAFE\u{301} bar", "it’s a café bar"]);
}

#[test]
fn bytes_become_text_by_their_bom() {
    assert_eq!(decode(b"\xFF\xFE#\0 \0A\0").unwrap().text, "# A");
    assert_eq!(decode(b"\xEF\xBB\xBF# A").unwrap().text, "# A");
    assert!(decode(b"caf\xE9").unwrap().is_lossy);
    assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0").err(), Some(NotText));
}

fn markdown() -> impl Strategy<Value = String> {
    let pieces = [
        "word",
        " ",
        " ",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        "\t",
        "**",
        "*",
        "`",
        "```\n",
        "# ",
        "> ",
        "- ",
        "1. ",
        "[x] ",
        "| a | b |\n|-|-|\n",
        "|",
        "\\",
        "&amp;",
        "&",
        ";",
        "é",
        "e\u{301}",
        "👍",
        "计",
        "'",
        "\"",
        "--",
        "...",
        "[",
        "](u)",
        "![",
        "<b>",
        "</b>",
        "<div>",
        "<br>",
        "<!--",
        "-->",
        "[^1]",
        "[^1]: ",
        "---\n",
        "a: b",
        "    ",
        "$",
        "~~",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 2000, ..seeded() })]

    #[test]
    fn the_source_map_agrees_with_itself_both_ways(source in markdown()) {
        let document = parse(&source);
        for run in document.runs(&(0..document.reading().len())).iter().filter(|run| !run.source().is_empty()) {
            for (offset, character) in document.reading()[run.text()].char_indices() {
                let shown = run.text().start + offset..run.text().start + offset + character.len_utf8();
                let range = document.source_range(&Passage::reading(shown.clone()));
                let typed = &source[range.clone()];
                let back = document.reading_range(&Passage { layer: Layer::Source, range });

                prop_assert!(back.start <= shown.start && shown.end <= back.end);
                prop_assert!(!run.is_verbatim || character == ' ' || typed == character.to_string());
            }
        }
        for (start, character) in source.char_indices() {
            let typed = Passage { layer: Layer::Source, range: start..start + character.len_utf8() };
            prop_assert!(document.reading().get(document.reading_range(&typed)).is_some());
        }
    }

    #[test]
    fn any_selection_is_found_again_from_its_quote(source in markdown(), word: prop::sample::Index) {
        let document = parse(&source);
        let range = document.trimmed(document.word_at(word.index(document.reading().len() + 1)));
        prop_assume!(!range.is_empty() && !document.reading()[range.start..].starts_with('\u{301}'));
        let passage = Passage::reading(range);

        prop_assert_eq!(document.locate(&document.quote(&passage)), Some(passage));
    }
}
