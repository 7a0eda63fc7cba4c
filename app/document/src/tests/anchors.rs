//! Notes across edits, both when the earlier text is known and when only the quote is.

use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::{Edit, Quote};

/// Where the «marked» passage of `before` lands in `after`: by the edit, and by its quote alone.
fn landings(before: &str, after: &str) -> [String; 2] {
    let (before, passage) = marked(before);
    let after = Arc::new(parse(&after.replace(['«', '»'], "")));
    let cold = after.locate(&before.quote(&passage));
    let live = Edit::new(Arc::new(before), after.clone()).follow(&passage);
    [live, cold].map(|passage| with_marks(&after, passage.as_ref()))
}

/// `after` has «marks» where the note belongs, or none if it must be orphaned.
#[track_caller]
fn assert_lands(before: &str, after: &str) {
    assert_eq!(landings(before, after), [after; 2]);
}

#[test]
fn a_note_stays_on_its_words_when_what_surrounds_them_changes() {
    assert_lands("# Pump\n\nIt «runs all night» here.", "# Pump\n\n## Hours\n\nNew.\n\nIt «runs all night» here.");
    assert_lands("Always «shut the inlet valve» first.", "Always «shut the *inlet*\r\nvalve» first.\r\n");
    assert_lands("Set a «retry budget» now.", "Set a strict «retry budget» of five now.");
    assert_lands("They were un«willing» to wait for it.", "Sadly they were un«willing» to wait for it.");
}

#[test]
fn a_note_follows_its_passage_when_it_is_reworded_or_replaced() {
    assert_lands("So «we keep ten copies of each» file.", "So «we keep twelve copies of each» file.");
    assert_lands("Logs go to disk and dumps go to «disk» as well.", "Logs go to disk and dumps go to «tape» as well.");
    assert_lands("This step is «safe» to repeat.", "This step is «unsafe» to repeat.");
    assert_lands("明天再«备份数据»并且检查结果。", "明天再«备份全部数据»并且检查结果。");
}

#[test]
fn a_note_follows_a_sentence_that_is_tightened_split_or_made_a_table() {
    let before =
        "# Cache\n\n«We are planning to keep the entries for an hour, and after that they will be evicted.» Fine.";
    for body in [
        "«Keep entries an hour, then evict them.» Fine.",
        "«Entries are kept for an hour. After that we plan to evict them.» Fine.",
        "| What | Rule |\n|-|-|\n| «Entries | keep an hour, then evict.» |\n\nFine.",
    ] {
        assert_lands(before, &format!("# Cache\n\n{body}"));
    }
}

#[test]
fn a_note_on_a_cell_stays_in_one_cell() {
    assert_lands(
        "| Field | Meaning |\n|-|-|\n| id | «Number of the event» |\n| at | Time of the event |",
        "| Field | Meaning |\n|-|-|\n| id | «A unique number» |\n| at | Time of the event |",
    );
}

#[test]
fn a_note_on_a_deleted_item_does_not_go_to_its_near_twin() {
    let [first, second] = ["staging", "production"].map(|name| format!("Restart the workers on the {name} cluster"));
    let list = |items: &str| format!("# Steps\n\n- Drain the queue\n{items}- Tell the team");

    assert_lands(&list(&format!("- «{first}»\n- {second}\n")), &list(&format!("- {second}\n")));
    assert_lands(&list(&format!("- {first}\n- «{second}»\n")), &list(&format!("- {first}\n")));
}

#[test]
fn a_note_moves_with_its_section() {
    assert_lands(
        "# Hens\n\nOwner: «unknown»\n\n# Bees\n\nOwner: unknown\n\n# End",
        "# Bees\n\nOwner: unknown\n\n# Hens\n\nOwner: «unknown»\n\n# End",
    );
}

#[test]
fn a_note_is_orphaned_when_only_a_lookalike_of_its_passage_remains() {
    assert_lands("Backups run «every night». Logs rotate every night.", "Logs rotate every night.");
    assert_lands("One thing.\n\n«Another matter.»\n\nA third point.", "One thing.\n\nA third point.");
    assert_lands("Keep «this» safe.", "");
}

#[test]
fn one_of_many_identical_lines_keeps_its_note() {
    let line = "All work and no play.\n\n";
    let source = format!("{}All «work» and no play.\n\n{}", line.repeat(40), line.repeat(40));

    assert_lands(&source, &format!("# Title\n\n{source}"));
}

#[test]
fn a_long_passage_is_followed_by_its_ends() {
    let body: String = (0..400).map(|number| format!("word{number} ")).collect();

    assert_lands(
        &format!("Intro. «{body}end» Outro."),
        &format!("New. «{}end» Outro.", body.replace("word200", "x y")),
    );
}

#[test]
fn the_swift_apps_short_curly_context_is_enough() {
    let document = parse("# Limits\n\nIt's the client's job to back off -- \"politely\" and keep a **small** log.");
    let locate = |before: &str, text: &str, after: &str| {
        let [before, text, after] = [before, text, after].map(str::to_owned);
        let passage =
            document.locate(&Quote { before, text, after, layer: Layer::Reading, occurrence: None, unique_with: None });
        document.source_text(&document.source_range(&passage.unwrap()))
    };

    assert_eq!(
        locate("imits\n\n\nIt’s the client’s job to ", "back off – “politely”", " and ke"),
        "back off -- \"politely\""
    );
    assert_eq!(
        locate("It’s the caller’s job to ", "back off – “gently” and keep", " a log."),
        "back off -- \"politely\" and keep"
    );
    assert_eq!(locate("keep a ", "**small** log", "."), "**small** log");
}

#[test]
fn the_readers_place_is_carried_past_added_lines() {
    let before = Arc::new(parse("a\n\nb\n\nc"));
    let after = Arc::new(parse("new\n\na\n\nnewer\n\nb\n\nc"));

    assert_eq!(&after.reading()[Edit::new(before, after.clone()).carry(3)..], "b\n\nc");
}

fn paragraphs() -> impl Strategy<Value = Vec<String>> {
    let word = prop_oneof![(0..8u8).prop_map(|n| format!("c{n}")), (0..400u16).prop_map(|n| format!("w{n}"))];
    prop::collection::vec(prop::collection::vec(word, 14..24).prop_map(|words| words.join(" ") + "."), 6..12)
}

proptest! {
    #![proptest_config(Config { cases: 64, ..seeded() })]

    #[test]
    fn random_edits_elsewhere_never_move_a_note(
        mut paragraphs in paragraphs(),
        extra in paragraphs(),
        edits in prop::collection::vec((0..3u8, any::<prop::sample::Index>(), any::<prop::sample::Index>()), 1..6),
    ) {
        let mut words: Vec<_> = paragraphs[3].split(' ').map(str::to_owned).collect();
        words[5].insert(0, '«');
        words[7].push('»');
        paragraphs[3] = words.join(" ");
        let before = paragraphs.join("\n\n");
        for ((kind, one, other), new) in edits.into_iter().zip(extra) {
            let one = one.index(paragraphs.len());
            let other = other.index(paragraphs.len());
            match kind {
                0 => paragraphs.insert(one, new),
                1 if !paragraphs[one].contains('«') => { paragraphs.remove(one); }
                _ => paragraphs.swap(one, other),
            }
        }

        assert_lands(&before, &paragraphs.join("\n\n"));
    }

    #[test]
    fn a_note_on_a_deleted_paragraph_is_orphaned(mut paragraphs in paragraphs()) {
        paragraphs[3] = paragraphs[3].replacen(' ', " «", 1).replace('.', "».");
        let before = paragraphs.join("\n\n");
        paragraphs.remove(3);

        assert_lands(&before, &paragraphs.join("\n\n"));
    }
}

/// Few kinds of line, so that much repeats.
fn lines(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec(
        (0..40u8).prop_map(|n| format!("Line {n} of  the “same”\tkind, é{}\n", "x".repeat(n.into()))),
        count,
    )
}

proptest! {
    #![proptest_config(Config { cases: 48, ..seeded() })]

    #[test]
    fn any_passage_of_a_repetitive_text_is_found_again(lines in lines(1..60), at: prop::sample::Index, length in 1..120usize) {
        let document = parse(&lines.join("\n"));
        let start = document.reading().floor_char_boundary(at.index(document.reading().len()));
        let words = document.word_at(start).start..document.word_at(document.reading().floor_char_boundary(start + length)).end;
        let passage = Passage::reading(document.trimmed(words));
        prop_assume!(!passage.range.is_empty());

        prop_assert_eq!(document.locate_unchanged(&document.quote(&passage)), Some(passage));
    }

    #[test]
    fn an_edit_in_a_long_text_moves_only_what_is_below_it(lines in lines(500..600), at: prop::sample::Index) {
        let at = at.index(lines.len());
        let added = "A new paragraph.";
        let text = |middle: &str| format!("First.\n\n{}\n{middle}\n\n{}\nLast.", lines[..at].join("\n"), lines[at..].join("\n"));
        let before = Arc::new(parse(&text("")));
        let after = Arc::new(parse(&text(added)));
        let edit = Edit::new(before.clone(), after.clone());
        let changes = crate::Changes::new(before.clone(), after.clone());

        prop_assert_eq!([edit.carry(2), edit.carry(before.reading().len() - 2)], [2, after.reading().len() - 2]);
        prop_assert_eq!(changes.hunks().len(), 1);
        prop_assert_eq!(&after.reading()[changes.hunks()[0].insertions[0].clone()], added);
        prop_assert_eq!(changes.reverted(&changes.hunks()[0]), before.source());
    }
}

#[test]
fn a_note_on_a_deleted_line_of_code_does_not_jump_to_its_twin_in_another_function() {
    let function = |name: &str, call: &str| {
        format!(
            "func {name}(id string) error {{\n\titem, err := {call}(ctx, id)\n\tif err != nil {{\n\
             \t\treturn fmt.Errorf(\"failed to {name} the item: %w\", err)\n\t}}\n\treturn store_{name}(item)\n}}\n\n"
        )
    };
    let code = |text: String| {
        Document::from_decoded(
            crate::Form::Code { language: "go".into() },
            crate::Decoded { text: text.into(), is_lossy: false },
        )
    };
    let [create, update, close] =
        [function("create", "generate"), function("update", "fetch"), function("close", "find")];
    let rest = "// The rest of the file is long enough to lie between any two of its functions.\n".repeat(4);
    let before = code([&*create, &rest, &update, &close].concat());
    let start = create.len() + rest.len() + update.find("if err").unwrap();
    let quote = before.quote(&Passage::reading(start..start + "if err != nil {".len()));

    assert_eq!(code(create.clone()).locate(&quote), None);
    let renamed = code([&*create, &rest, &update.replace("fetch", "load"), &close].concat());
    assert_eq!(renamed.locate(&quote).map(|found| found.range.start), Some(start - 1));
}
