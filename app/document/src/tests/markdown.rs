use proptest::prelude::*;

use super::*;
use crate::{BlockKind, ContainerKind, ObjectKind, Style, decode};

#[test]
fn reading_text_is_what_a_person_sees() {
    for (source, reading) in [
        ("# Title\n\nOne **bold**\nline.", "Title\n\nOne bold line."),
        ("- a\n- b\n  - c\n\nd", "a\nb\nc\n\nd"),
        ("| a | b |\n|-|-|\n| | `x\\|y`<br>z\tq |", "a\tb\n\tx|y\nz q"),
        ("```\r\na\r\n\r\n\tb\r\n```\r\n", "a\n\n\tb"),
        ("It's \"fine\" with --force main...topic &amp; \\*", "It's \"fine\" with --force main...topic & *"),
        (
            "<p>a &lt; b\n  <b>c</b><!-- no --></p><script>no()</script>\n\nd",
            "a < b c<!-- no -->\n\n<script>no()</script>\n\nd",
        ),
        ("---\ntitle: x\n---\nBody\n\n---\nkey: value\n---\n", "\n\ntitle: x\n\nBody\n\n\nkey: value"),
        ("cost $5-$9, or **$1**/**$2** `$a$b`", "cost $5-$9, or $1/$2 $a$b"),
        (":tada::+1: at 12:100:5 :nothing:", "🎉👍 at 12:100:5 :nothing:"),
        ("a[^z] b[^y]\n\n[^y]: c\n[^z]: d", "a2 b1\n\nc\n\nd"),
        ("<pre>\na  &lt;\n b</pre>", "a  <\n b"),
        ("<table>\n<tr><th>a</th> <th>b</th></tr>\n<tr><td><p>c</p><p>d</p><td>e</table>", "a\tb\nc\nd\te"),
        ("![A cat](cat.png) and [a link](https://example.com)", "A cat and a link"),
    ] {
        assert_eq!(parse(source).reading(), reading, "{source:?}");
    }
}

#[test]
fn math_reads_as_its_source_and_prices_are_not_math() {
    let document = parse("From $5-$9 and $HOME/$USER to $x_1$.\n\n$$\na^2\n$$");

    let objects = document
        .objects(&(0..usize::MAX))
        .iter()
        .map(|object| (&document.reading()[object.text.clone()], object.kind.clone()));

    let math = |is_display| ObjectKind::Math { is_display };
    assert_eq!(objects.collect::<Vec<_>>(), [("$x_1$", math(false)), ("$$\na^2\n$$", math(true))]);
}

#[test]
fn details_hold_markdown_and_centring_spans_it() {
    let document =
        parse("<div align=center>\n\n# A\n\n</div>\n\n<details>\n\n<summary>B</summary>\n\n- c\n\n</details>\n\nd");

    let blocks = document.blocks().iter();
    let blocks = blocks
        .map(|block| (&document.reading()[block.text.clone()], block.is_centred, document.containers(block).count()));

    assert_eq!(blocks.collect::<Vec<_>>(), [("A", true, 0), ("B", false, 1), ("c", false, 2), ("d", false, 0)]);
}

#[test]
fn fragments_follow_githubs_slugs() {
    let document =
        parse("## Öl & Gas\n\n## Öl & Gas\n\n## :rocket: `Go`!\n\n<a name=\"Here\"></a>\n\nx[^n]\n\n[^n]: y");

    let blocks = ["öl--gas", "öl--gas-1", "rocket-go", "here", "fn-1", "absent"].map(|name| document.block_named(name));

    assert_eq!(blocks, [Some(0), Some(1), Some(2), Some(3), Some(4), None]);
}

#[test]
fn bare_urls_are_links_outside_code() {
    let document = parse("See \"https://example.com/a_b_c\", (www.example.org). `https://example.net` main.rs");
    let link = |words| document.link_at(document.reading().find(words).unwrap()).map(String::from);

    assert_eq!(link("a_b").as_deref(), Some("https://example.com/a_b_c"));
    assert_eq!(link("org").as_deref(), Some("https://www.example.org"));
    assert_eq!((link("net"), link("main")), (None, None));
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
fn an_unclosed_tag_ends_with_its_block() {
    let document = parse("<p>a <b>b</p>\n\nd");

    assert_eq!(document.reading(), "a b\n\nd");
    assert_eq!(document.runs(&(5..6))[0].style, Style::empty());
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
    let document = parse("It’s a **CAFE\u{301}**\nbar. it's a café bar");

    let found: Vec<_> = document.find("it's a café  bar").into_iter().map(|at| &document.reading()[at]).collect();

    assert_eq!(found, ["It’s a CAFE\u{301} bar", "it's a café bar"]);
}

#[test]
fn bytes_become_text_by_their_bom() {
    assert_eq!(decode(b"\xFF\xFE#\0 \0A\0").unwrap().text, "# A");
    assert_eq!(decode(b"\xEF\xBB\xBF# A").unwrap().text, "# A");
    assert!(decode(b"caf\xE9").unwrap().is_lossy);
    assert!(decode(b"\x89PNG\r\n\x1a\n\0\0").is_none());
}

fn markdown() -> impl Strategy<Value = String> {
    let pieces = "word¦ ¦ ¦\n¦\n\n¦\r\n¦\r¦\t¦**¦*¦`¦```\n¦# ¦> ¦- ¦1. ¦[x] ¦| a | b |\n|-|-|\n¦|¦\\¦&amp;¦&¦;¦é¦e\u{301}¦👍¦计¦'¦\"¦\
        --¦...¦[¦](u)¦![¦<b>¦</b>¦<div>¦<br>¦<!--¦-->¦[^1]¦[^1]: ¦---\n¦a: b¦    ¦$¦$$¦$5¦~~¦:tada:¦<details>¦</details>¦\
        <summary>¦</summary>¦<table>¦</table>¦<tr>¦<td>¦<li>¦</div>¦<h1>¦</h1>¦<pre>¦</pre>¦<img>¦<hr>¦\
        <task>¦</task>¦<script>¦</script>¦<td rowspan=2>¦[[a|b]]¦> [!info] ¦\\(¦\\)¦\\[¦\\]¦=¦~¦：¦[a]: b";
    prop::collection::vec(prop::sample::select(pieces.split('¦').collect::<Vec<_>>()), 0..40)
        .prop_map(|chosen| chosen.concat())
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
                let typed = document.source_text(&range);
                let back = document.reading_range(&Passage::source(range));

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
    fn every_part_of_a_document_is_whole(source in markdown()) {
        let document = parse(&source);
        for (index, block) in document.blocks().iter().enumerate() {
            prop_assert!(document.containers(block).all(|container| container.blocks.contains(&index)));
            let covered: usize = document.runs(&block.text).iter().map(|run| run.text().len()).sum();
            match block.kind {
                BlockKind::Row(table) => {
                    let table = document.table(table);
                    prop_assert!(!table.columns.is_empty());
                    prop_assert!(document.blocks()[table.blocks.clone()].iter().all(|row| row.kind == block.kind));
                }
                _ => prop_assert_eq!(covered, block.text.len()),
            }
            let is_inside = |range: &std::ops::Range<usize>| block.text.start <= range.start && range.end <= block.text.end;
            prop_assert!(document.objects(&block.text).iter().all(|object| is_inside(&object.text)));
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

#[test]
fn a_very_long_line_is_cut_into_blocks_without_changing_its_text() {
    for line in ["{\"é\":1},".repeat(20_000), "é".repeat(90_000), "Some words. ".repeat(20_000) + "End"] {
        for source in [format!("```\n{line}\n```"), line.replace(". ", ".\n"), line.clone()] {
            let document = parse(&source);

            assert_eq!(document.reading(), line);
            assert!(document.blocks().iter().all(|block| (1..20_000).contains(&block.text.len())));
        }
    }
}

#[test]
fn inline_code_is_a_link_if_it_names_a_file_with_a_folder_or_a_line() {
    for path in ["src/app.ts", "app.ts:100", "../a/b.rs:3:7", "src/app.ts#L10-L20", "bin/run:4", "app/[id]/page.tsx"] {
        assert_eq!(parse(&format!("`{path}`")).link_at(0).as_deref(), Some(path));
    }
    for code in ["user.id", "a/b", "1/2.5", "/api/users", "cat src/a.rs", "src/*.rs", "std::io", "https://a.io/b.md"] {
        assert_eq!(parse(&format!("`{code}`")).link_at(0), None);
    }
}
