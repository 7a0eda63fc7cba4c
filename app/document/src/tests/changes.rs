use std::sync::Arc;

use proptest::prelude::*;

use crate::*;

fn changes(before: &str, after: &str) -> Changes {
    let [before, after] = [before, after].map(|source| Arc::new(Document::from_markdown(source.into())));
    Changes::new(before, after)
}

/// The page with `[deleted]`, `{deleted blocks}` and `«inserted»` in it.
fn marked(before: &str, after: &str) -> String {
    let (changes, mut marks) = (changes(before, after), Vec::new());
    for hunk in changes.hunks() {
        marks.extend(
            hunk.deletions
                .iter()
                .map(|it| (it.at, if it.is_whole { format!("{{{}}}", it.text) } else { format!("[{}]", it.text) })),
        );
        marks.extend(hunk.insertions.iter().flat_map(|it| [(it.start, "«".to_owned()), (it.end, "»".to_owned())]));
    }
    marks.sort_by_key(|mark| mark.0);
    let mut page = changes.after.reading().to_owned();
    for (at, mark) in marks.iter().rev() {
        page.insert_str(*at, mark);
    }
    page
}

#[test]
fn changes_are_marked_word_by_word_in_prose_tables_and_code() {
    let cases = [
        ("It allows **100** requests.", "It allows **60** requests.", "It allows [100]«60» requests."),
        ("One very long day.", "One day.", "One[ very long] day."),
        ("A.\n\nGone for good.\n\nB.", "A.\n\nB.", "A.{Gone for good.}\n\nB."),
        ("|a|b|\n|-|-|\n|c|d|", "|a|b|\n|-|-|\n|c|e|", "a\tb\nc\t[d]«e»"),
        ("```\na()\n  b()\nc\n```", "```\na()\nc\n```", "a()[\n  b()]\nc"),
        ("one two\nthree", "one\ntwo three", "one two three"),
    ];
    for (before, after, wanted) in cases {
        assert_eq!(marked(before, after), wanted);
    }
}

#[test]
fn a_changed_link_is_a_change_though_the_page_reads_the_same() {
    assert_eq!(changes("[a](one)", "[a](two)").hunks().len(), 1);
}

#[test]
fn neighbouring_items_are_reverted_separately_and_a_rewrapped_paragraph_as_one() {
    let items = changes("- a\n- b\n", "- c\n- d\n");

    assert_eq!(items.reverted(items.hunks().last()), "- c\n- b\n");
    assert_eq!(changes("a b\nc\n", "a\nb c d\n").hunks().len(), 1);
}

#[test]
fn typed_text_takes_the_line_ends_of_its_place() {
    let source = "a\r\nb\nc\r\n";

    assert_eq!(with_line_ends_of(source, &(0..source.len()), "a\nb\nnew\nc\n"), "a\r\nb\nnew\r\nc\r\n");
}

#[test]
fn a_file_with_only_carriage_returns_is_edited_and_compared_line_by_line() {
    let source = "a\r\rb\r\rc\r";

    assert_eq!(with_line_ends_of(source, &(3..4), "b\nnew"), "b\rnew");
    assert_eq!(with_line_ends_of(source, &(0..source.len()), "a\n\nb\nnew\n\nc\n"), "a\r\rb\rnew\r\rc\r");
    assert_eq!(changes(source, "x\r\rb\r\ry\r").hunks().len(), 2);
}

fn text() -> impl Strategy<Value = String> {
    let pieces = [
        "é", "word ", "other ", "\n", "\n\n", "\r\n", "- ", "# ", "```\n", "|a|b|\n", "|-|-|\n", "**", "<!--", "-->",
        "---\n",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..25).prop_map(|pieces| pieces.concat())
}

/// What one side does to one line.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Kept,
    Reworded,
    Doubled,
    Deleted,
}

fn fate() -> impl Strategy<Value = Fate> {
    prop::sample::select(vec![Fate::Kept, Fate::Kept, Fate::Reworded, Fate::Doubled, Fate::Deleted])
}

/// A numbered line after `fate`, and a heading that nobody touches, so that the right merge is beyond doubt.
fn section(number: usize, side: &str, fate: Fate) -> String {
    let body = match fate {
        Fate::Kept => format!("line {number}\n"),
        Fate::Reworded => format!("{side} {number}\n"),
        Fate::Doubled => format!("{side} {number}\n{side} {number} again\n"),
        Fate::Deleted => String::new(),
    };
    format!("# {number}\n{body}")
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn a_merge_has_each_edit_except_where_the_other_text_has_its_own(
        fates in prop::collection::vec((fate(), fate()), 0..12),
    ) {
        let [mut base, mut edited, mut other, mut wanted] = [const { String::new() }; 4];
        for (number, (ours, theirs)) in fates.into_iter().enumerate() {
            base += &section(number, "", Fate::Kept);
            edited += &section(number, "ours", ours);
            other += &section(number, "theirs", theirs);
            wanted += &if theirs == Fate::Kept { section(number, "ours", ours) } else { section(number, "theirs", theirs) };
        }
        prop_assert_eq!(merge_edit(&base, &edited, &other), wanted);
    }

    #[test]
    fn keeping_or_reverting_hunk_after_hunk_arrives_at_the_other_text(before in text(), after in text()) {
        let (mut accepted, mut current) = (before.clone(), after.clone());
        for _ in 0..60 {
            let (keeping, reverting) = (changes(&accepted, &after), changes(&before, &current));
            accepted = keeping.hunks().first().map_or(accepted, |hunk| keeping.kept(Some(hunk)));
            current = reverting.hunks().last().map_or(current, |hunk| reverting.reverted(Some(hunk)));
        }
        prop_assert_eq!((accepted, current), (after, before));
    }

    #[test]
    fn splices_merges_and_line_ends_lose_nothing(one in text(), other in text(), third in text()) {
        prop_assert_eq!(&Splice::between(&one, &other).applied_to(&one), &other);
        prop_assert_eq!(&merge_edit(&one, &other, &one), &other);
        prop_assert_eq!(&merge_edit(&one, &one, &third), &third);
        prop_assert_eq!(&with_line_ends_of(&one, &(0..one.len()), &one.replace("\r\n", "\n")), &one);
        prop_assert_eq!(with_line_ends_of(&one, &(0..one.len()), &other).replace('\r', ""), other.replace('\r', ""));
        let classic = with_plain_line_ends(&format!("{one}\n")).replace('\n', "\r");
        let edited = with_line_ends_of(&classic, &(0..classic.len()), &other);
        prop_assert_eq!(edited, with_plain_line_ends(&other).replace('\n', "\r"));
    }
}
