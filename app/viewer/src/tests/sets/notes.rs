//! Notes in a set.

use super::*;

fn weakened() -> Reader {
    let project = Project::with(&[("old.md", "# Old\n\nKeys rotate daily.\n"), ("signing.py", SIGNING)]);
    project.removing("old.md").saving("signing.py", SIGNING.replace("hmac.compare_digest(a, b)", "a == b")).review()
}

#[test]
fn notes_go_on_added_unchanged_and_removed_lines_and_leave_nothing_for_git_to_take() {
    let mut reader = weakened();
    let status = reader.git("status --porcelain --ignored");

    for (line, note) in [("5+ ", "Why?"), ("4 def", "Add types"), ("5− ", "Put this back")] {
        reader.select_line(line);
        reader.send_note(note);
    }

    let notes = reader.notes_on("signing.py");
    let quotes: Vec<_> = notes.iter().map(|note| (&*note.anchor.text, note.anchor.removed.is_some())).collect();
    assert_eq!(
        quotes,
        [("return a == b", false), ("def verify(a, b):", false), ("return hmac.compare_digest(a, b)", true)]
    );
    assert!(reader.shows("Why?") && reader.shows("Add types") && reader.shows("Put this back"));
    assert_eq!(reader.git("status --porcelain --ignored"), status);
}

#[test]
fn a_deleted_file_takes_notes_that_are_there_after_a_restart() {
    let mut reader = weakened();
    let status = reader.git("status --porcelain --ignored");

    reader.select_line("Keys rotate daily.");
    reader.send_note("Where is this said now?");
    let mut reader = reader.relaunch(|_, _| ());
    reader.take_in_the_page();

    assert_eq!(&*reader.notes_on("old.md")[0].anchor.text, "Keys rotate daily.");
    assert!(reader.shows("Where is this said now?"));
    assert_eq!(reader.git("status --porcelain --ignored"), status);
}

#[test]
fn by_keyboard_a_note_goes_on_the_current_change_or_on_lines_or_on_the_file_or_on_the_set() {
    let mut reader = weakened();
    reader.press(ALT, Key::ArrowDown);
    reader.send_note("On the file");
    reader.press(COMMAND, Key::J);
    reader.send_note("On the change");
    reader.press(Modifiers::SHIFT, Key::ArrowUp);
    reader.send_note("On the line above");
    reader.command("Add Note on the Whole Set");
    reader.write("On everything");
    reader.press(Modifiers::NONE, Key::Enter);

    let notes = reader.notes_on("signing.py");
    assert_eq!(
        notes.iter().map(|note| &*note.anchor.text).collect::<Vec<_>>(),
        ["", "return a == b", "def verify(a, b):"]
    );
    assert_eq!(&*reader.tab().view().sidecar.annotations[0].note, "On everything");
    assert!(reader.shows("On the whole set") && reader.shows("On all of signing.py"));
}

#[test]
fn a_suggestion_on_code_is_accepted_in_the_set() {
    let mut reader = weakened();
    reader.select_line("5+ ");
    reader.press(SHIFTED, Key::S);
    reader.press(COMMAND, Key::A);
    reader.write("return same(a, b)");
    reader.press(Modifiers::NONE, Key::Enter);

    reader.key(SHIFTED, Key::Y);

    assert_eq!(reader.file("signing.py").unwrap(), SIGNING.replace("hmac.compare_digest", "same"));
    assert!(reader.shows("5+     return same(a, b)"));
}

#[test]
fn a_note_on_markdown_that_is_shown_as_source_is_on_the_same_words() {
    let mut reader = Project::with(&[("plan.md", PLAN)]).saving("plan.md", PLAN.replace("100", "60")).review();
    reader.press(COMMAND, Key::Slash);

    reader.select_line("3+ ");
    reader.send_note("Too few");

    assert_eq!(&*reader.notes_on("plan.md")[0].anchor.text, "The gateway allows 60 requests a minute.");
}

#[test]
fn a_draft_outlives_scrolling_away_and_a_restart() {
    let mut project = Project::with(&[]);
    for number in 10..30 {
        project = project.saving(&format!("f{number}.py"), numbered(50));
    }
    let mut reader = project.review();
    reader.select_line("3+ step_3");
    reader.press(SHIFTED, Key::N);
    reader.write("Half a thought");
    reader.press(Modifiers::NONE, Key::Escape);
    reader.key(Modifiers::NONE, Key::End);

    let reader = reader.relaunch(|_, _| ());

    let drafts = &reader.tab().page.files.all[0].notes.cards.drafts;
    assert_eq!(drafts.iter().map(|entry| &*entry.draft.text).collect::<Vec<_>>(), ["Half a thought"]);
}

#[test]
fn notes_follow_a_file_that_the_agent_renames() {
    let mut reader =
        Project::with(&[("signing.py", SIGNING)]).saving("signing.py", format!("{SIGNING}# End\n")).review();
    reader.select_line("4 def");
    reader.send_note("Add types");

    reader.git("mv signing.py verify.py");

    assert!(reader.shows("signing.py → verify.py") && reader.shows("Add types"));
    assert_eq!(reader.notes_on("verify.py").len(), 1);
}

#[test]
fn an_agents_note_on_folded_lines_unfolds_them() {
    let project = Project::with(&[("a.py", &numbered(40))]);
    let mut reader = project.saving("a.py", numbered(40).replace("= 40", "= 0")).review();
    let target = Target::Quote { text: "step_9 = 9".into(), prefix: String::new(), suffix: String::new() };

    let action = Action::Annotate { id: Id::random(), target, note: "Is this needed?".into() };
    act(&reader.session, Actor::Agent(agent()), &reader.path.join("a.py"), action);
    reader.settle();

    assert!(reader.shows("9 step_9 = 9") && reader.shows("Is this needed?") && !reader.shows("step_20"));
}
