use std::sync::Arc;

use proptest::prelude::*;

use crate::*;

pub(super) fn changes(before: &str, after: &str) -> Changes {
    let [before, after] = [before, after].map(|source| Arc::new(Document::from_markdown(source.into())));
    Changes::new(before, after)
}

/// The page with `[deleted]`, `{deleted blocks}` and `«inserted»` in it.
fn marked(before: &str, after: &str) -> String {
    let changes = changes(before, after);
    let mut marks = Vec::new();
    for hunk in changes.hunks() {
        for Deletion { at, text, is_whole } in &hunk.deletions {
            let text = &changes.before.reading()[text.clone()];
            marks.push((*at, if *is_whole { format!("{{{text}}}") } else { format!("[{text}]") }));
        }
        marks.extend(
            hunk.insertions.iter().flat_map(|range| [(range.start, "«".to_owned()), (range.end, "»".to_owned())]),
        );
    }
    marks.sort_by_key(|mark| mark.0);
    let mut page = changes.after.reading().to_owned();
    for (at, mark) in marks.iter().rev() {
        page.insert_str(*at, mark);
    }
    page
}

/// Each change as its kind's first letter and its two sides.
fn listed(before: &str, after: &str) -> Vec<String> {
    let changes = changes(before, after);
    let describe = |hunk: &Hunk| {
        let [old, new] = changes.sides(hunk).map(str::trim);
        format!("{} {old} > {new}", &format!("{:?}", hunk.kind)[..1])
    };
    changes.hunks().iter().map(describe).collect()
}

#[test]
fn a_change_is_as_small_as_it_can_be_read() {
    let cases: [(&str, &str, &[&str]); 7] = [
        (
            "Lease 30 s, 8 tries, on Monday.",
            "Lease 90 s, 3 tries, on Friday.",
            &["R 30 > 90", "R 8 > 3", "R Monday > Friday"],
        ),
        ("It is fine. Go on.", "It is fine. Check twice. Go on.", &["I  > Check twice."]),
        ("- Go on.\n", "- Look first. Go on.\n", &["I  > Look first."]),
        ("Keep it very short today.", "Keep it **very short** today.", &["R very short > **very short**"]),
        (
            "1. Mix it\n2. Bake it\n3. Eat it\n",
            "1. Mix it\n2. Let dough rest\n3. Bake it\n4. Eat it\n",
            &["I  > 2. Let dough rest"],
        ),
        (
            "The cat sat on\nthe warm mat all\nday long.\n",
            "The big cat sat\non the warm mat\nall day long.\n",
            &["I  > big"],
        ),
        ("| a | 30 | 8 |\n|-|-|-|\n| b | 1 | 2 |", "| a | 90 | 8 |\n|-|-|-|\n| b | 1 | 5 |", &["R 30 > 90", "R 2 > 5"]),
    ];
    for (before, after, wanted) in cases {
        assert_eq!(listed(before, after), wanted);
    }
}

const SECURITY: &str = "## Security\n\nTokens expire after 30 days.\n\n```sh\nrotate --all\n```\n\n";
const STORAGE: &str = "## Storage\n\nJobs live in one table, which a nightly task trims.\n\nA worker holds a lease of 30 seconds on each job.\n\n";

#[test]
fn a_moved_section_is_one_change_and_each_edit_in_or_beside_it_another() {
    let before = format!("# Plan\n\n{SECURITY}{STORAGE}## End\n");
    let after = format!("# Plan\n\n{}{}## End\n", STORAGE.replace("30", "90"), SECURITY.replace("30", "14"));

    let changes = changes(&before, &after);

    let kinds: Vec<_> = changes.hunks().iter().map(|hunk| hunk.kind).collect();
    assert_eq!(kinds, [HunkKind::Replaced, HunkKind::Moved, HunkKind::Replaced]);
    assert_eq!((changes.sides(&changes.hunks()[2]), changes.inside(1)), (["30", "14"], 1));
    let moved_back = format!("# Plan\n\n{}{}## End\n", SECURITY.replace("30", "14"), STORAGE.replace("30", "90"));
    assert_eq!(changes.reverted(&changes.hunks()[1]), moved_back);
    assert_eq!(changes.kept(&changes.hunks()[1]), format!("# Plan\n\n{STORAGE}{SECURITY}## End\n"));
}

#[test]
fn an_item_that_moves_to_either_end_of_its_list_is_one_change() {
    let [first, last] =
        ["- eggs\n- flour and milk\n- butter or oil\n\nEnd", "- flour and milk\n- butter or oil\n- eggs\n\nEnd"];

    for (before, after) in [(first, last), (last, first)] {
        assert_eq!(listed(before, after), ["M - eggs > - eggs"]);
    }
}

#[test]
fn a_paragraph_that_was_mostly_rewritten_is_shown_whole() {
    let old =
        "We are planning to keep all entries for an hour. After that time they will be evicted by a background task.";
    let new = "Entries stay one hour. Then a sweeper evicts them.";

    assert_eq!(marked(old, new), format!("{{{old}}}«{new}»"));
}

#[test]
fn a_changed_picture_shows_the_old_one_and_a_changed_target_its_source() {
    let diagram = "```mermaid\nflowchart LR\n  A --> B\n```";
    assert_eq!(marked(diagram, &diagram.replace('B', "C")), "{flowchart LR\n  A --> B}«flowchart LR\n  A --> C»");
    assert_eq!(marked("![logo](a.png)", "![logo](b.png)"), "{logo}«logo»");
    assert_eq!(marked("$$x^2$$", "$$x^3$$"), "{$$x^2$$}«$$x^3$$»");
    assert_eq!(marked("So $x^2$ holds.", "So $x^3$ holds."), "So [$x^2$]«$x^3$» holds.");
    for after in ["See [the docs](two) now.", "See [a manual](two) now."] {
        assert!(changes("See [the docs](one) now.", after).hunks().iter().any(|hunk| hunk.shows_source), "{after}");
    }
}

#[test]
fn an_edit_is_merged_within_a_sentence_and_into_moved_text() {
    let base = format!("{SECURITY}{STORAGE}");
    let theirs = format!("{}{SECURITY}", STORAGE.replace("30", "90"));
    let edit = |text: &str| text.replace("each job.", "each job. It renews it.").replace("expire", "lapse");

    let merged = changes(&base, &theirs).merge(&edit(&base));

    assert_eq!((merged.text, merged.conflicts), (edit(&theirs), vec![]));
}

#[test]
fn two_edits_of_the_same_words_conflict_unless_they_agree() {
    let changes = changes("Wait 30 s.\n\nThen go.", "Wait 90 s.\n\nThen run.");

    let conflict = Conflict { ours: "Wait 60 s.".into(), theirs: "Wait 90 s.".into() };
    assert_eq!(changes.merge("Wait 60 s.\n\nThen go.").conflicts, [conflict]);
    assert_eq!(changes.merge_over("Wait 60 s.\n\nThen go."), "Wait 60 s.\n\nThen run.");
    assert_eq!(changes.merge("Wait 90 s.\n\nThen go.").conflicts, []);
}

#[test]
fn changes_are_marked_word_by_word_in_prose_tables_and_code() {
    let cases = [
        ("It allows **100** requests.", "It allows **60** requests.", "It allows [100]«60» requests."),
        ("One very long day.", "One day.", "One[ very long] day."),
        ("A.\n\nGone for good.\n\nB.", "A.\n\nB.", "A.{Gone for good.}\n\nB."),
        ("|a|b|\n|-|-|\n|c|d|", "|a|b|\n|-|-|\n|c|e|", "a\tb\nc\t[d]«e»"),
        ("```\na()\n  b()\nc\n```", "```\na()\nc\n```", "a()[\n  b()]\nc"),
        ("A.\n\nFirst. Second.", "A.\n\nSecond.", "A.\n\n[First.]Second."),
        ("|a|b|\n|-|-|\n|c d e|f|", "|a|b|\n|-|-|\n|c d e||", "a\tb\nc d e\t[f]"),
        ("one two\nthree", "one\ntwo three", "one two three"),
    ];
    for (before, after, wanted) in cases {
        assert_eq!(marked(before, after), wanted);
    }
}

#[test]
fn lines_of_a_fenced_block_that_are_indented_anew_are_marked() {
    let with = |indent: &str| format!("```py\nif ready:\n    start()\n{indent}send()\nstop()\n```\n");

    assert_eq!(marked(&with("    "), &with("")), "if ready:\n    start()\n«send()»\nstop()");
    assert_eq!(marked(&with(""), &with("    ")), "if ready:\n    start()\n    «send()»\nstop()");
}

#[test]
fn a_change_that_only_ticks_a_box_is_a_task_and_counts_as_progress() {
    let before = "- [ ] Build it\n- [x] Ship it\n  1. [ ] Tag\n\nSee a[ ] here.\n\n```\n- [ ] Example\n```\n";
    let changes = changes(before, &before.replace("[x]", "[_]").replace("[ ]", "[x]").replace("[_]", "[ ]"));

    let tasks: Vec<_> = changes.hunks().iter().map(|hunk| hunk.task).collect();

    assert_eq!(tasks, [Some(Task::Done), Some(Task::Reopened), Some(Task::Done), None, None]);
    assert_eq!(changes.after.progress(), Some(Progress { done: 2, total: 3 }));
}

#[test]
fn front_matter_may_start_with_a_blank_line_where_a_rule_may_not_hold_prose() {
    let has_front_matter = |source: &str| super::parse(source).front_matter().is_some();

    assert!(has_front_matter("---\n\ntitle: Plan\ntags:\n  - a\n---\n\nText."));
    assert!(!has_front_matter("---\n\nKeep this in mind: it is prose.\n\n---\n"));
    assert!(!has_front_matter("---\n\nNote: one line.\n\nAnd a paragraph.\n\n---\n"));
}

#[test]
fn a_changed_link_is_a_change_though_the_page_reads_the_same() {
    assert_eq!(changes("[a](one)", "[a](two)").hunks().len(), 1);
}

#[test]
fn neighbouring_items_are_reverted_separately_and_a_rewrapped_paragraph_as_one() {
    let items = changes("- a\n- b\n", "- c\n- d\n");

    assert_eq!(items.reverted(&items.hunks()[1]), "- c\n- b\n");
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

/// A document, and what becomes of it when some of its blocks are moved, edited, removed or added.
fn revision() -> impl Strategy<Value = (String, String)> {
    let words = prop::collection::vec((0..60u8).prop_map(|number| format!("w{number}")), 1..9);
    let sentences = prop::collection::vec(words.prop_map(|words| format!("So {}.", words.join(" "))), 1..4);
    let forms = [
        "@\n\n",
        "- @\n",
        "1. @\n",
        "## @\n\n",
        "> @\n\n",
        "```\n@\n```\n\n",
        "| @ | x |\n|-|-|\n\n",
        "[@](a)\r\n\r\n",
    ];
    let block =
        (sentences, prop::sample::select(forms.to_vec())).prop_map(|(text, form)| form.replace('@', &text.join(" ")));
    let step = (0..6u8, any::<prop::sample::Index>(), any::<prop::sample::Index>(), block.clone());
    (prop::collection::vec(block, 6..14), prop::collection::vec(step, 1..6)).prop_map(|(mut blocks, steps)| {
        let before = blocks.concat();
        for (kind, one, other, new) in steps {
            let one = one.index(blocks.len());
            let other = other.index(blocks.len());
            match kind {
                0 => blocks.insert(one, new),
                1 => blocks[one].clear(),
                2 => blocks[one.min(other)..=one.max(other)].rotate_left(one.abs_diff(other) / 2),
                3 => blocks.swap(one, other),
                4 => blocks[one] = blocks[one].replace("w1", "**v**").replace("(a)", "(b)"),
                _ => blocks[one] = blocks[one].replacen(" w", "\nu", 2),
            }
        }
        (before, blocks.concat())
    })
}

fn pair() -> impl Strategy<Value = (String, String)> {
    prop_oneof![(text(), text()), revision()]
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
    fn a_merge_has_both_edits_and_where_they_conflict_the_one_that_is_preferred(
        fates in prop::collection::vec((fate(), fate()), 0..12),
    ) {
        let [mut base, mut edited, mut other, mut wanted] = [const { String::new() }; 4];
        for (number, (ours, theirs)) in fates.into_iter().enumerate() {
            // Of two different edits of one line, more than one merge could be defended.
            let theirs = if ours == Fate::Kept || theirs == Fate::Kept { theirs } else { ours };
            base += &section(number, "", Fate::Kept);
            edited += &section(number, "ours", ours);
            other += &section(number, "theirs", theirs);
            wanted += &if ours == Fate::Kept { section(number, "theirs", theirs) } else { section(number, "ours", ours) };
        }
        let merged = changes(&base, &other).merge_over(&edited);
        prop_assert_eq!(merged.matches("line").count(), wanted.matches("line").count());
        for line in wanted.lines() {
            prop_assert!(merged.lines().any(|kept| kept == line), "{line:?} is not in {merged:?}");
        }
    }

    #[test]
    fn keeping_or_reverting_every_change_in_any_order_arrives_at_the_other_text(
        (before, after) in pair(),
        order in prop::collection::vec(any::<prop::sample::Index>(), 80),
    ) {
        let mut accepted = before.clone();
        let mut current = after.clone();
        for choice in order {
            if accepted != after {
                let keeping = changes(&accepted, &after);
                accepted = keeping.kept(choice.get(keeping.hunks()));
            }
            if current != before {
                let reverting = changes(&before, &current);
                current = reverting.reverted(choice.get(reverting.hunks()));
            }
        }
        prop_assert_eq!((accepted, current), (after, before));
    }

    #[test]
    fn no_difference_goes_unshown((before, after) in pair()) {
        let changes = changes(&before, &after);
        // With every change but the moves made, the two have the same characters, and with no moves in the same order.
        let mut texts = [changes.kept_in_place(changes.hunks().iter()), after];
        if changes.hunks().iter().any(|hunk| hunk.kind == HunkKind::Moved) {
            texts = texts.map(|text| {
                let mut characters: Vec<_> = text.chars().filter(|character| !character.is_whitespace()).collect();
                characters.sort_unstable();
                String::from_iter(characters)
            });
        }
        prop_assert_eq!(&texts[0], &texts[1]);
        for hunk in changes.hunks() {
            let is_marked = !hunk.insertions.is_empty() || !hunk.deletions.is_empty();
            prop_assert!(is_marked || hunk.task.is_some() || hunk.shows_source || hunk.is_spacing || hunk.kind == HunkKind::Moved);
            for Deletion { at, text, .. } in &hunk.deletions {
                prop_assert!(changes.after.reading().is_char_boundary(*at) && changes.before.reading().get(text.clone()).is_some());
            }
        }
    }

    #[test]
    fn merges_and_line_ends_lose_nothing(one in text(), other in text(), third in text()) {
        prop_assert_eq!(&changes(&one, &one).merge(&other).text, &other);
        prop_assert_eq!(&changes(&one, &third).merge(&one).text, &third);
        let typed = format!("{other} typed");
        prop_assert!(changes(&one, &third).merge_over(&typed).contains("typed"));
        prop_assert_eq!(&with_line_ends_of(&one, &(0..one.len()), &one.replace("\r\n", "\n")), &one);
        prop_assert_eq!(with_line_ends_of(&one, &(0..one.len()), &other).replace('\r', ""), other.replace('\r', ""));
        let classic = with_plain_line_ends(&format!("{one}\n")).replace('\n', "\r");
        let edited = with_line_ends_of(&classic, &(0..classic.len()), &other);
        prop_assert_eq!(edited, with_plain_line_ends(&other).replace('\n', "\r"));
    }
}

#[test]
fn two_indentations_of_one_line_are_a_conflict_and_never_a_third() {
    let indents = ["", "  ", "    ", "        ", "\t"];
    let parse = |source: &str| {
        let decoded = Decoded { text: source.to_owned().into(), is_lossy: false };
        Arc::new(Document::from_decoded(Form::Code { language: "py".into() }, decoded))
    };
    for (above, word) in [("", "send"), ("if ready:\n    start()\n", "send"), ("if ready:\n    start()\n", "post")] {
        let with = |indent: &str, word: &str| format!("{above}{indent}{word}(job, retries)\nfinish()\n");
        for (base, ours, theirs) in (0..125).map(|at| (indents[at / 25], indents[at / 5 % 5], indents[at % 5])) {
            let changes = Changes::new(parse(&with(base, "send")), parse(&with(theirs, "send")));
            let case = format!("{above:?} {word}: {base:?} to {ours:?} and {theirs:?}");

            let merged = changes.merge(&with(ours, word));

            if ours != base && theirs != base && ours != theirs {
                assert_eq!(merged.conflicts.len(), 1, "{case}");
                assert_eq!(changes.merge_over(&with(ours, word)), with(ours, word), "{case}");
            } else if word == "send" || merged.conflicts.is_empty() {
                assert_eq!(merged.text, with(if ours == base { theirs } else { ours }, word), "{case}");
            }
        }
    }
}
