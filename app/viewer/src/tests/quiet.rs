//! The room that the text gets, and reviewing with no chords and no pointer.

use mindle_notes::MessageBody;

use super::sets::Project;
use super::*;

const NONE: Modifiers = Modifiers::NONE;

impl Reader {
    pub fn resize(&mut self, width: f32, height: f32) {
        self.harness.set_size([width, height].into());
        self.settle();
    }

    fn focused_label(&self) -> Option<String> {
        use egui_kittest::kittest::NodeT;
        let node = self.harness.query_all_by(|node| node.is_focused() && node.label().is_some()).next()?;
        node.accesskit_node().label()
    }
}

fn two_files() -> Reader {
    let project = Project::with(&[("a.py", "a = 1\n"), ("b.py", "b = 1\n")]);
    project.saving("a.py", "a = 2\n").saving("b.py", "b = 2\n").review()
}

#[test]
fn the_bars_of_a_waiting_review_take_at_most_100_points_whatever_is_said() {
    let mut reader = two_files();
    reader.resize(1440.0, 900.0);
    reader.agent_asks_for_review();
    let viewport = reader.tab().page.scroll.viewport;
    // The harness has a margin of its own.
    let window = reader.harness.ctx.content_rect().shrink(8.0);
    assert!(window.height() - viewport.height() <= 100.0, "{viewport:?}");

    reader.write("j");
    reader.press(COMMAND, Key::D);

    assert!(reader.shows("Choose a note first.") && reader.shows("Keep"));
    assert_eq!(reader.tab().page.scroll.viewport, viewport);
}

#[test]
fn eight_notes_of_one_line_stand_beside_their_passages() {
    let text: String = (1..=8).map(|number| format!("Point {number} {}\n\n", "goes on and on, ".repeat(7))).collect();
    let mut reader = Reader::open(&text);
    reader.resize(1440.0, 900.0);
    reader.agent_asks_for_review();

    for number in 1..=8 {
        reader.add_note(&format!("Point {number}"), "Say why");
    }
    reader.press(NONE, Key::Escape);

    let cards: Vec<_> = reader.harness.query_all_by_label("Card").map(|card| card.rect()).collect();
    assert_eq!(cards.len(), 8);
    for (number, card) in (1..).zip(cards) {
        let passage = reader.rect_of(&format!("Point {number}"));
        assert!((card.top() - passage.top()).abs() < 12.0 && card.bottom() < 860.0, "{number}: {card:?}");
    }
}

#[test]
fn in_half_a_screen_the_text_keeps_its_width_and_a_card_comes_when_its_passage_is_clicked() {
    let mut reader = Reader::open(PLAN);
    reader.resize(720.0, 900.0);
    reader.agent_notes("gateway", "Which one?");
    assert!(!reader.shows("Which one?"));

    reader.click_at(reader.rect_of("gateway").center(), 1);
    reader.press(SHIFTED, Key::F);

    assert!(reader.shows("Which one?"));
    assert!(reader.body().width() >= 0.85 * 720.0, "{}", reader.body().width());
}

#[test]
fn letters_step_mark_and_start_a_note_and_are_letters_in_that() {
    let mut reader = two_files();

    // All in one frame, as from a quick typist.
    for letter in "jvjcvery odd".chars() {
        reader.harness.event(Event::Text(letter.into()));
    }
    reader.take_in_the_page();
    reader.press(NONE, Key::Enter);

    let files = &reader.tab().page.files.all;
    assert!(!files[0].is_due() && files[1].is_due());
    assert_eq!(&*files[1].view().unwrap().sidecar.annotations[0].note, "very odd");
    reader.write("?");
    assert!(reader.shows("Mark File as Viewed or Not"));
}

#[test]
fn a_note_with_no_selection_is_on_the_current_change_of_a_file_too() {
    let mut reader = Reader::open(PLAN);
    reader.rewrite(&PLAN.replace("night", "week"));

    reader.write("j");
    reader.write("c");
    reader.write("Too seldom");
    reader.press(NONE, Key::Enter);

    assert_eq!(&*reader.stored()[0].anchor.text, "week");
}

#[test]
fn one_key_goes_from_the_page_to_the_cards_the_bar_the_sidebar_and_back() {
    let mut reader = Reader::open(PLAN);
    reader.agent_notes("gateway", "Which?");
    reader.agent_asks_for_review();
    reader.press(SHIFTED, Key::F);

    let stops = [(); 4].map(|()| {
        reader.press(NONE, Key::F6);
        reader.focused_label()
    });

    assert_eq!(stops.each_ref().map(Option::as_deref), [Some("Card"), Some("Finish review"), Some("Files"), None]);
}

#[test]
fn a_caret_moves_by_lines_and_letters_and_selects() {
    let mut reader = Reader::open("One two three\n\nFour five six\n");

    reader.press(NONE, Key::F7);
    reader.press(NONE, Key::ArrowDown);
    for _ in 0..5 {
        reader.press(NONE, Key::ArrowRight);
    }
    for _ in 0..4 {
        reader.press(Modifiers::SHIFT, Key::ArrowRight);
    }

    assert_eq!(reader.selected(), "five");
}

#[test]
fn a_long_reply_leaves_the_question_in_its_card() {
    let mut reader = Reader::open(PLAN);
    let id = reader.add_note("gateway", "Which one?");

    reader.agent_replies(id, &"A long answer.\n\n".repeat(80));

    let (card, question) =
        (reader.harness.get_by_label("Card").rect(), reader.harness.get_by_label("Which one?").rect());
    assert!(card.contains_rect(question) && card.height() < 760.0);
}

#[test]
fn a_suggestion_is_drawn_in_the_page_and_ones_own_has_no_accept() {
    let mut reader = Reader::open(PLAN);
    let target = Target::Quote { text: "gateway".into(), prefix: String::new(), suffix: String::new() };
    let note = MessageBody { suggestion: Some("edge proxy".into()), ..MessageBody::default() };

    act(&reader.session, person(), &reader.path, Action::Annotate { id: Id::random(), target, note });
    reader.settle();

    let width = |reader: &Reader| reader.rect_of("minute").right() - reader.rect_of("The").left();
    assert!(width(&reader) > width(&Reader::open(PLAN)) + 50.0);
    assert!(!reader.shows("Accept") && !reader.shows("Decline"));
}

#[test]
fn tabs_that_have_no_room_are_in_a_menu_under_the_folders_that_tell_them_apart() {
    let mut reader = Reader::open(PLAN);
    for project in 0..9 {
        let path = reader.put(&format!("project{project}/docs/README.md"), &format!("# Of {project}\n"));
        open_in(&reader.session, &path);
    }
    reader.settle();

    reader.choose("All tabs");
    reader.harness.get_by_role_and_label(egui::accesskit::Role::MenuItemCheckBox, "project0/README.md").click();
    reader.settle();

    assert!(reader.shows("Of 0"));
}

#[test]
fn in_half_a_screen_the_first_note_takes_the_keyboard() {
    let mut reader = Reader::open(PLAN);
    reader.resize(720.0, 900.0);
    reader.find("gateway");

    reader.press(SHIFTED, Key::N);
    reader.write("Which one?");
    reader.press(NONE, Key::Enter);

    assert_eq!(reader.tab().view().open_count(), 1);
}

#[test]
fn a_click_in_the_page_puts_away_a_sidebar_that_lies_over_it() {
    let mut reader = Reader::open(PLAN);
    reader.resize(720.0, 900.0);
    reader.press(COMMAND, Key::I);
    assert!(reader.shows("History"));

    reader.click_at(egui::pos2(600.0, 700.0), 1);

    assert!(!reader.shows("History"));
}

#[test]
fn tab_goes_from_the_message_to_request_changes_before_approve() {
    let mut reader = Reader::open(PLAN);
    reader.agent_asks_for_review();
    reader.choose("Finish review");

    reader.press(NONE, Key::Tab);

    assert!(reader.harness.get_by_label("Request changes").is_focused());
}
