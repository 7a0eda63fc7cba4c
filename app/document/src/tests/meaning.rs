//! Where Markdown as specified would lose or change what the writer plainly meant.

use proptest::prelude::*;

use super::*;
use crate::{ObjectKind, Style};

#[track_caller]
fn assert_read(cases: &[(&str, &str)]) {
    for (source, reading) in cases {
        assert_eq!(parse(source).reading(), *reading, "{source:?}");
        assert_eq!(parse(&source.replace('\n', "\r\n")).reading(), *reading, "{source:?} with CRLF");
    }
}

fn formulas(source: &str) -> Vec<String> {
    let document = parse(source);
    let objects =
        document.objects(&(0..usize::MAX)).iter().filter(|object| matches!(object.kind, ObjectKind::Math { .. }));
    objects.map(|object| document.tex_of(object).trim().to_owned()).collect()
}

fn styled(source: &str, style: Style) -> String {
    let document = parse(source);
    let runs = document.runs(&(0..usize::MAX)).iter().filter(|run| run.style.contains(style));
    runs.map(|run| &document.reading()[run.text()]).collect()
}

#[test]
fn each_way_of_writing_math_is_math() {
    for (source, tex) in [
        ("So \\( r = n / t \\).", "r = n / t"),
        ("Let \\(n\\) be", "n"),
        ("\\[\n\\frac{a}{b}\n- c\n\\]", "\\frac{a}{b}\n- c"),
        ("$$\nL\n=\na\n\n+ b\n$$", "L\n=\na\n\n+ b"),
        ("> $$\n> a\n> =\n> b\n> $$", "a\n=\nb"),
        ("- $$\n  a \\\\[2pt]\n  - b\n  $$", "a \\\\[2pt]\n- b"),
        ("Area $`a^2`$.", "a^2"),
        ("It costs $5 (\\(x_1\\)).", "x_1"),
    ] {
        assert_eq!(formulas(source), [tex], "{source:?}");
    }
}

#[test]
fn prices_variables_and_escaped_brackets_are_not() {
    for source in ["($1/$2) ($3/$4) ($5/$6) ($7/$8) ($9/$10)", "${A}/${B} and $(a)/$(b)", "echo \"$@\" \"$#\", $a_$b"] {
        assert_eq!((parse(source).reading(), formulas(source).len()), (source, 0));
    }
    assert_read(&[
        ("See \\[1\\], file\\(s\\) \\(see above\\)", "See [1], file(s) (see above)"),
        ("`\\(a+\\)` and `$a/$b`", "\\(a+\\) and $a/$b"),
        ("```\n$$\n- a\n\n$x/$y\n$$\n```", "$$\n- a\n\n$x/$y\n$$"),
    ]);
    for source in ["[a](http://x/?$top=1&$skip=2)", "[a]\n\n[a]: http://x/?$top=1&$skip=2"] {
        assert_eq!(parse(source).link_at(0).unwrap(), "http://x/?$top=1&$skip=2");
    }
}

#[test]
fn a_tilde_that_means_about_strikes_nothing() {
    assert_read(&[("A (~$5) or b (~$50), in ~/a,~/b or ~5-~9", "A (~$5) or b (~$50), in ~/a,~/b or ~5-~9")]);
    assert_eq!(styled("~~one~~ and ~two~", Style::STRUCK), "onetwo");
}

#[test]
fn a_table_keeps_every_cell_under_its_heading() {
    assert_read(&[
        ("| a | b |\n|-|-|\n| `x | y` | z |", "a\tb\nx | y\tz"),
        ("| `a|b` | c |\n|-|-|\n| 1 | 2 | 3 | 4 |", "a|b\tc\n1\t2 | 3 | 4"),
        ("| a | b |\n|-|-|\n| ` | ` |", "a\tb\n`\t`"),
        ("| a | b |\n|-|-|\n| 1 | 2 |\n\n| 3 | 4 |\n\n| c | d |\n|-|-|", "a\tb\n1\t2\n3\t4\n\nc\td"),
        ("> | a |\n> |-|\n> | 1 | 2 |", "a\n1 | 2"),
    ]);
}

#[test]
fn labelled_lines_stay_lines_and_wrapped_prose_does_not() {
    assert_read(&[
        ("**Owner:** a\n**Due**: b\n✅ **Risk:** c", "Owner: a\nDue: b\n✅ Risk: c"),
        ("Owner: a\nDue date: b", "Owner: a\nDue date: b"),
        ("It is\n**very** late, says\nRule 4: hurry", "It is very late, says Rule 4: hurry"),
    ]);
}

#[test]
fn chinese_and_japanese_need_no_spaces() {
    assert_eq!(
        styled("**注意：**先，是**“重要”**的。**注意：**Docker の**`x`**を", Style::BOLD),
        "注意：“重要”注意：x"
    );
    assert_read(&[("备份数\n据库 and\n配置", "备份数据库 and 配置")]);
    assert!(parse("备份数\n据库").resolve("", "数 据库", "").is_ok());
}

#[test]
fn what_only_looks_like_html_is_text() {
    for source in [
        "Return Vec<String> or Map<K, Box<B>>, not </Foo>.",
        "Move the <script> to a file, then drop the table.",
        "Use a <details> element, in a <div> and </div>, with <img> or <hr>.",
        "<script> tags go.\n\nThen drop the table.",
        "<details> is for the FAQ.\n\nThen drop the table.",
        "<!-- never closed\n\nThen drop the table.",
        "<?php echo 1\n\nThen drop the table.",
        "<task>\n<title>Add it</title>\n<summary>Soon</summary>\n</task>",
    ] {
        assert_eq!(parse(source).reading().replace("\n\n", "\n"), source.replace("\n\n", "\n"));
        assert_eq!(styled(source, Style::HIDDEN), "", "{source:?}");
    }
    assert_read(&[
        ("<steps>\n  <one>Do **it**</one>\n</steps>", "<steps>\n<one>Do it</one>\n</steps>"),
        ("A <b> is <b>bold</b>, as `<b>` and `</b>` make it", "A <b> is bold, as <b> and </b> make it"),
        ("<div>\n<name>a</name>\nif a <b and c\n</div>", "<name>a</name>\nif a <b and c </div>"),
        ("| a |\n|-|\n| <ul><li>b<li>c</ul> |", "a\nb\nc"),
    ]);
}

#[test]
fn what_is_hidden_on_purpose_leaves_a_mark() {
    let source =
        "a <!-- b --> c\n\n<style>\np {}\n</style>\n\n[//]: # (d)\n\n[e] f\n\n[e]: used\n[g]: unused\n# H\n[h]: #h";
    let document = parse(source);

    let marks = document
        .objects(&(0..usize::MAX))
        .iter()
        .map(|object| (&document.reading()[object.text.clone()], &object.kind));

    let unused = &ObjectKind::Hidden("unused link");
    assert_eq!(
        marks.collect::<Vec<_>>(),
        [
            ("<!-- b -->", &ObjectKind::Hidden("comment")),
            ("<style>\np {}\n</style>", &ObjectKind::Hidden("style")),
            ("[//]: # (d)", unused),
            ("[g]: unused", unused)
        ]
    );
}

#[test]
fn a_quote_from_a_page_that_hid_tags_and_curled_quotes_keeps_its_passage() {
    let document = parse("Make it \"return\" Vec<String> <!-- why? -->now.\n\nMake it return Vec now, or so.");
    let [before, text, after] = ["Make it ", "“return” Vec now", ".\n\nMake it return"].map(str::to_owned);
    let quote = crate::Quote { before, text, after, layer: Layer::Reading, occurrence: None, unique_with: None };

    let passage = document.locate(&quote).unwrap();

    assert_eq!(document.text(&passage), Some("\"return\" Vec<String> <!-- why? -->now"));
    assert!(document.is_quoted_by(&passage, &quote.text));
    assert_eq!(document.resolve("", &quote.text, ""), Ok(passage));
}

#[test]
fn an_html_table_keeps_each_value_in_its_column() {
    assert_read(&[
        ("<table><tr><td rowspan=2>a<td>b<td>c<tr><td>d<td>e</table>", "a\tb\tc\n\td\te"),
        ("<table><tr><td>a<td colspan=2 rowspan=2>b<td>c<tr><td>d<td>e</table>", "a\tb\t\tc\nd\t\t\te"),
        ("<table>\n<tr><td>a</td><td>b</td></tr>\n\n<tr><td>c</td><td>d</td></tr>\n</table>\n\ne", "a\tb\nc\td\n\ne"),
        (
            "<table><tr><td>\n\n# a\n\n- b\n- c\n\n</td><td>\n\n```\nd\n  e\n```\n\n</td></tr></table>",
            "a\n• b\n• c\td\n  e\n",
        ),
        ("<table><tr><td>a<table><tr><td>b<td>c</table><td>d</table>", "a\nb c\td"),
    ]);
}

#[test]
fn wikilinks_and_callouts_are_drawn_and_lookalikes_are_not() {
    assert_read(&[
        ("[[a]], [[b#C d|e]] and ![[f.png|40]]", "a, e and f.png"),
        ("if [[ -f a ]], [[1,2]], x[[i]] or `[[a]]`", "if [[ -f a ]], [[1,2]], x[[i]] or [[a]]"),
        ("> [!warning]- Mind *it*\n> Step.\n\n> [!info]\n> So.", "Mind it\nStep.\n\nSo."),
    ]);
    assert_eq!(parse("[[My note#C d|e]]").link_at(0).unwrap(), "My note.md?wiki#C-d");
    let callout = parse("> [!info]\n> So.");
    assert_eq!(callout.containers(&callout.blocks()[0]).next().unwrap().label.as_deref(), Some("Info"));
}

#[test]
fn numbers_are_the_writers_own() {
    assert_read(&[("a[^7] b[^x] c[^1]\n\n[^1]: d\n[^7]: e\n[^x]: f", "a7 b2 c1\n\nd\n\ne\n\nf")]);
    let list = parse("<ol start=5><li>a<li value=9>b<li>c</ol>");
    let numbers = list.blocks().iter().map(|block| list.containers(block).next().unwrap().kind.clone());
    assert!(numbers.eq([5, 9, 10].map(|number| crate::ContainerKind::Item { number: Some(number), checked: None })));
}

#[test]
fn a_fence_names_its_language_and_shows_the_rest_of_its_line() {
    for (source, language, caption) in [
        ("```rust\na", "rust", ""),
        ("```ts:src/app.ts\na", "ts", "src/app.ts"),
        ("```12:14:src/app.py\na", "py", "12:14:src/app.py"),
        ("```sh title=\"Set up\"\na", "sh", "title=\"Set up\""),
        ("+++\ntitle = 1\n+++\nBody", "toml", ""),
    ] {
        let document = parse(source);
        assert_eq!((&*document.listing(0).language, &*document.listing(0).caption), (language, caption));
    }
}

#[test]
fn an_image_may_depend_on_the_theme() {
    let targets = |source: &str, is_dark| -> Vec<String> {
        let document = parse(source);
        let images = document.objects(&(0..usize::MAX)).iter().filter_map(|object| match &object.kind {
            ObjectKind::Image(image) => image.target_on(is_dark),
            _ => None,
        });
        images.map(|target| target[..1].to_owned()).collect()
    };
    for source in [
        "<picture><source media='(prefers-color-scheme: dark)' srcset='d.svg 2x'><img src=l.svg></picture>",
        "<picture>\n<source media='(prefers-color-scheme: light)' srcset=l.svg>\n<img src=d.svg>\n</picture>",
        "![](l.svg#gh-light-mode-only) ![](d.svg#gh-dark-mode-only)",
    ] {
        assert_eq!([targets(source, false), targets(source, true)], [["l"], ["d"]], "{source}");
    }
}

/// Each `@` becomes a word of its own. No piece has one where it would be an address or an attribute.
fn prose_with_markup() -> impl Strategy<Value = String> {
    let pieces = "@¦@¦@¦ ¦ ¦\n¦\n\n¦Vec<@>¦<@>¦</@>¦ < ¦ > ¦<b>¦</b>¦<script>¦</script>¦<style>¦<!--¦-->¦<details>¦</details>¦\
        <summary>¦<div>¦</div>¦<p>¦<title>¦<textarea>¦<table>¦</table>¦<tr>¦<td>¦<td colspan=2>¦<pre>¦\n| @ | @ |\n|-|-|\n¦| @ ¦|¦\
        `¦$¦$$¦$5¦${@}¦\\(¦\\)¦~¦~~¦**¦\n- ¦\n> ¦\n# ¦\n=\n¦\n[@]: @\n¦[[@]]¦<?¦<@ ";
    prop::collection::vec(prop::sample::select(pieces.split('¦').collect::<Vec<_>>()), 0..30).prop_map(|pieces| {
        let mut source = String::new();
        for (number, part) in pieces.concat().split('@').enumerate() {
            source += &if number == 0 { part.to_owned() } else { format!("w{number}x{part}") };
        }
        source
    })
}

fn words_of(text: &str) -> Vec<&str> {
    let words = text.match_indices('w').filter_map(|(at, _)| text[at..].split_inclusive('x').next());
    words.filter(|word| word[1..].trim_end_matches('x').parse::<u32>().is_ok()).collect()
}

proptest! {
    #![proptest_config(Config { cases: 5000, ..seeded() })]

    /// What stands behind a mark is in the reading text too.
    #[test]
    fn every_word_of_the_source_is_read_in_order(source in prose_with_markup()) {
        // The words on a fence's own line are its language and its caption.
        prop_assume!(!source.contains("~~~") && !source.contains("```"));
        let document = parse(&source);

        prop_assert_eq!(words_of(document.reading()), words_of(&source));
    }
}
