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
