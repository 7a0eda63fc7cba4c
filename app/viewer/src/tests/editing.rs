//! Typing in the page.

use super::*;

const NONE: Modifiers = Modifiers::NONE;

#[test]
fn a_typo_takes_a_double_click_and_the_right_word_and_nothing_above_moves() {
    let mut reader = Reader::open(&PLAN.replace("Backups run every night", "**Backups** run *every* nihgt"));
    let [title, typo] = ["Limits", "nihgt"].map(|words| reader.rect_of(words));
    reader.press(COMMAND, Key::E);

    reader.click_at(typo.center(), 2);
    reader.write("night");
    assert_eq!(reader.rect_of("Limits"), title);
    let field = reader.harness.get_by_label("Source").rect();
    assert!(field.contains(typo.center()) && field.height() < 1.5 * typo.height(), "{field:?} {typo:?}");
    reader.click_at(title.center(), 1);

    assert_eq!(reader.on_disk(), PLAN.replace("Backups run every", "**Backups** run *every*"));
    assert!(reader.shows("Source"));
    reader.press(NONE, Key::Escape);
    reader.click_at(title.center(), 1);
    assert!(!reader.shows("Source"));
}

#[test]
fn return_continues_a_list_bold_is_bold_and_escape_saves() {
    let mut reader = Reader::open("# Steps\n\n1. Mix\n\nDone.\n");
    reader.find("Mix");

    reader.press(COMMAND, Key::E);
    reader.press(COMMAND, Key::B);
    reader.press(NONE, Key::End);
    reader.press(NONE, Key::Enter);
    reader.write("Bake");
    reader.press(NONE, Key::Escape);

    assert_eq!(reader.on_disk(), "# Steps\n\n1. **Mix**\n2. Bake\n\nDone.\n");
}

#[test]
fn the_arrows_lead_from_one_block_to_the_next_and_each_is_saved() {
    let mut reader = Reader::open("One\n\nTwo\n\nThree\n");

    reader.press(COMMAND, Key::E);
    for (key, words) in [(Key::ArrowDown, "2 "), (Key::ArrowDown, "3 "), (Key::ArrowUp, "!")] {
        reader.press(NONE, key);
        reader.write(words);
    }
    reader.press(NONE, Key::Escape);

    assert_eq!(reader.on_disk(), "One\n\n2 Two!\n\n3 Three\n");
}

#[test]
fn an_empty_file_and_an_input_method_take_typing() {
    let mut reader = Reader::open("");

    reader.press(COMMAND, Key::E);
    reader.harness.event(Event::Ime(egui::ImeEvent::Commit("計画".into())));
    reader.settle();
    reader.press(NONE, Key::Escape);

    assert_eq!(reader.on_disk(), "計画");
}

#[test]
fn an_agent_is_told_of_an_edit_once() {
    let mut reader = Reader::open(PLAN);
    reader.find("gateway");
    reader.press(COMMAND, Key::E);
    reader.write("proxy");
    reader.press(NONE, Key::Escape);

    let told = [(); 2].map(|()| reader.session.take_untold_edits(&agent(), Some(&reader.path), 5));

    assert_eq!((&*told[0][0].change.before, &*told[0][0].change.after, told[1].len()), ("gateway", "proxy", 0));
    reader.press(SHIFTED, Key::U);
    assert!(reader.shows("“gateway” → “proxy”"));
}

#[test]
fn tab_nests_an_item_or_goes_to_the_next_cell_and_never_leaves_the_text() {
    let mut reader = Reader::open("1. Mix\n\n| a | b |\n|---|---|\n| one | two |\n\nDone.\n");
    reader.agent_asks_for_review();
    reader.find("Mix");

    reader.press(COMMAND, Key::E);
    for (key, words) in [(Key::End, ""), (Key::Enter, ""), (Key::Tab, "sub item")] {
        reader.press(NONE, key);
        reader.write(words);
    }
    for (word, typed) in [("one", "2"), ("Done", "!")] {
        reader.click_at(reader.rect_of(word).right_center(), 1);
        reader.press(NONE, Key::Tab);
        reader.write(typed);
    }
    reader.press(NONE, Key::Escape);

    assert_eq!(reader.on_disk(), "1. Mix\n   1. sub item\n\n| a | b |\n|---|---|\n| one | 2 |\n\nDone!.\n");
}

#[test]
fn a_click_in_an_empty_cell_types_there() {
    for (row, column, wanted) in [
        ("| x | | |", "two", "| x | new| |"),
        ("| x | | |", "three", "| x | | new|"),
        ("| | `a|b` | y |", "one", "| new| `a|b` | y |"),
        ("| \\| |  | y |", "two", "| \\| | new | y |"),
    ] {
        let with = |row: &str| format!("| one | two | three |\n|---|---|---|\n{row}\n\n1. Next\n");
        let mut reader = Reader::open(&with(row));
        let head = reader.rect_of(column);
        reader.press(COMMAND, Key::E);
        reader.click_at(reader.rect_of("Next").center(), 1);

        reader.click_at(head.center() + egui::vec2(0.0, 1.6 * head.height()), 1);
        reader.write("new");
        reader.press(NONE, Key::Escape);

        assert_eq!(reader.on_disk(), with(wanted));
    }
}

#[test]
fn typing_goes_on_where_it_was_after_a_save() {
    let mut reader = Reader::open("One\r\ntwo\r\n\r\nThree\r\n");
    reader.find("two");
    reader.press(COMMAND, Key::E);
    reader.write("2");

    reader.press(COMMAND, Key::S);
    assert_eq!(reader.on_disk(), "One\r\n2\r\n\r\nThree\r\n");
    reader.write(" of six");
    reader.press(COMMAND, Key::S);
    reader.press(COMMAND, Key::Z);
    assert_eq!(reader.on_disk(), "One\r\n2\r\n\r\nThree\r\n");
    reader.click_at(reader.rect_of("2").right_center(), 1);
    reader.write(" of five");
    reader.press(NONE, Key::Escape);

    assert_eq!(reader.on_disk(), "One\r\n2 of five\r\n\r\nThree\r\n");
}

#[test]
fn mending_a_word_of_new_text_leaves_the_rest_of_it_marked() {
    let mut reader = Reader::open(PLAN);
    let added: String = (0..40).map(|number| format!("\n## Step {number}\n\nIt takes {number} workers.\n")).collect();
    reader.rewrite(&format!("{PLAN}\nA tpyo comes first.\n{added}"));
    reader.find("tpyo");

    reader.press(COMMAND, Key::E);
    reader.write("typo");
    reader.press(NONE, Key::Escape);

    let changes = reader.tab().view().changes().expect("what has not been read is still a change").clone();
    assert!(changes.after.source().contains("A typo") && !changes.before.source().contains("Step"));
}

#[test]
fn an_agent_that_was_told_of_an_edit_is_told_of_its_undo() {
    let mut reader = Reader::open(PLAN);
    reader.find("gateway");
    reader.press(COMMAND, Key::E);
    reader.write("proxy");
    reader.press(NONE, Key::Escape);
    let told = |reader: &Reader| {
        let edits = reader.session.take_untold_edits(&agent(), Some(&reader.path), 5);
        edits.into_iter().map(|edit| edit.is_revert).collect::<Vec<_>>()
    };
    assert_eq!(told(&reader), [false]);

    reader.press(COMMAND, Key::Z);
    assert_eq!([told(&reader), told(&reader)], [vec![true], vec![]]);
    reader.press(SHIFTED, Key::Z);
    assert_eq!(told(&reader), [false]);
}

#[test]
fn an_edit_is_told_at_its_line_though_later_ones_have_moved_it_and_changed_what_follows() {
    let mut reader = Reader::open("Top\n\nA tpyo here.\n");
    for (words, typed) in [("tpyo", "typo"), ("here", "there"), ("Top", "First\n\nSecond")] {
        reader.find(words);
        reader.press(COMMAND, Key::E);
        reader.write(typed);
        reader.press(NONE, Key::Escape);
    }

    let told = reader.session.take_untold_edits(&agent(), Some(&reader.path), 5);

    assert_eq!(told.iter().find(|edit| edit.change.after == "typo").unwrap().change.lines, [5, 5]);
}
