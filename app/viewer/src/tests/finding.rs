//! Finding files, headings, notes and phrases in a project, and finding one's way among many notes.

use super::*;

fn project() -> Reader {
    let mut reader = Reader::open(PLAN);
    reader.put("src/retry_policy.py", "LIMIT = 3\n# The lease ends early.\n");
    reader.put("docs/design.md", &format!("{0}## Quiet hours\n\nThe **lease\nends** at noon.\n\n{0}", long_document()));
    reader.put(".gitignore", "build/\n");
    reader.put("build/out.md", "The lease ends never.");
    reader.open_project();
    reader
}

impl Reader {
    #[track_caller]
    fn go_to(&mut self, query: &str, name: &str) {
        self.command(query);
        self.until(|reader| reader.tab().view().path.ends_with(name));
        self.settle();
    }
}

#[test]
fn return_opens_the_best_match_at_its_place() {
    let mut reader = project();

    reader.go_to("rtrypol", "retry_policy.py");
    reader.go_to("the lease ends at", "design.md");
    assert!(reader.is_in_view("at noon") && reader.selected().ends_with("ends at"), "{:?}", reader.selected());

    reader.go_to("plan.md", "plan.md");
    reader.go_to("quiet hours", "design.md");
    assert_eq!(reader.selected(), "Quiet hours");
}

#[test]
fn a_note_in_a_closed_file_is_found_by_its_words() {
    let mut reader = project();
    let id = ask(&reader.session, &reader.path.with_file_name("docs/design.md"), "noon", "In which time zone?", &[]);

    reader.go_to("time zone", "design.md");

    assert_eq!(reader.current_file().notes.attention.focused, Some(id));
}

#[test]
fn the_list_of_matches_has_every_file_that_is_not_ignored_and_shows_each_in_turn() {
    let mut reader = project();
    reader.press(COMMAND, Key::K);
    reader.write("lease ends");
    reader.press(Modifiers::SHIFT, Key::Enter);
    reader.until_it_shows("2 matches");

    for name in ["design.md", "retry_policy.py"] {
        reader.press(Modifiers::NONE, Key::ArrowDown);
        reader.until(|reader| reader.tab().view().path.ends_with(name) && reader.selected().starts_with("lease"));
    }
}

#[test]
fn the_compact_list_has_twenty_notes_on_a_screen_and_can_keep_to_those_that_wait_on_me() {
    let mut reader = Reader::open(&long_document());
    for number in 0..30 {
        let target = Target::Quote { text: format!("Paragraph {number} "), prefix: "".into(), suffix: "".into() };
        let note = Action::Annotate { id: Id::random(), target, note: "Mine".into() };
        act(&reader.session, person(), &reader.path, note);
    }
    reader.agent_notes("Paragraph 300", "Yours?");
    reader.command("Notes as a List");
    reader.choose("One line for each note");
    assert!(reader.harness.query_all_by_label("Note: Mine").count() >= 20);

    reader.choose("Open 31");
    reader.choose("Waits on me");

    assert!(reader.shows("Note: Yours?") && !reader.shows("Note: Mine"));
}

#[test]
fn the_outline_counts_the_notes_and_changes_of_each_section() {
    let source = "# One\n\nRed.\n\n# Two\n\nIt takes 30 s.\n\nGreen.\n\n# Three\n\nBlue.\n";
    let mut reader = Reader::open(source);
    reader.agent_notes("Red", "Why?");
    reader.agent_notes("Green", "Why?");
    reader.rewrite(&source.replace("30", "90"));

    reader.command("Outline");

    for row in ["One: 1 note", "Two: 1 note, 1 change", "Three"] {
        assert!(reader.harness.query_all_by_label(row).next().is_some(), "{row}");
    }
}
