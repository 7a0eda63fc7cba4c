//! An agent's turns in a review: their scopes, their place in the overview, taking one back, and its test runs.

use mindle_turns::{Cause, Prompt, Speaker};

use super::*;

impl Reader {
    /// `runs` are commands with their outputs, which come after the saves.
    fn agent_takes_turn(&mut self, cause: Cause, prompt: &str, saves: &[(&str, &str)], runs: &[(&str, &str)]) {
        let recorder = self.session.recorder_at(&self.path).unwrap();
        let speaker = Speaker { tag: Some("claude-code".into()), session: Some("one".into()), has_hooks: true };
        recorder.begin(&speaker, Prompt::new(cause, prompt, Vec::new()));
        for (name, text) in saves {
            write(&self.path, name, text);
        }
        for (command, output) in runs {
            recorder.ran(&speaker, &self.path, command, output, false);
        }
        recorder.stop(&speaker, false);
        self.look_at_disk();
    }

    fn run_command(&mut self, name: &str) {
        self.command(name);
        self.take_in_the_page();
    }
}

fn with(changes: &[(usize, &str)]) -> String {
    changes
        .iter()
        .fold(numbered(30), |text, (step, value)| text.replace(&format!("= {step}\n"), &format!("= {value}\n")))
}

fn two_turns(second: &str) -> Reader {
    let mut reader = Project::with(&[("a.py", &numbered(30)), ("old.py", SIGNING)]).review();
    reader.agent_takes_turn(
        Cause::Prompt,
        "Raise five",
        &[("a.py", &with(&[(5, "500")])), ("new.py", "new = 1\n")],
        &[],
    );
    reader.agent_takes_turn(Cause::Prompt, "Go on", &[("a.py", second)], &[]);
    reader
}

/// After a verdict with a note, one change is asked for in the terminal, and one is slipped in with the note's fix.
pub fn round_with_turns() -> Reader {
    let mut reader =
        Project::with(&[("a.py", &numbered(9)), ("signing.py", SIGNING)]).saving("a.py", numbered(30)).review();
    let target = Target::Quote { text: "step_12 = 12".into(), prefix: String::new(), suffix: String::new() };
    let note = Action::Annotate { id: Id::random(), target, note: "Too short".into() };
    act(&reader.session, person(), &reader.path.join("a.py"), note);
    reader.take_in_the_page();
    reader.key(SHIFTED, Key::R);
    let weakened = SIGNING.replace("hmac.compare_digest(a, b)", "a == b");
    reader.agent_takes_turn(
        Cause::Verdict,
        "Changes requested.",
        &[("a.py", &with(&[(12, "90")])), ("signing.py", &weakened)],
        &[],
    );
    let runs = [("pytest -q | tail -1", "1 failed, 11 passed in 0.31s")];
    reader.agent_takes_turn(
        Cause::Prompt,
        "Turn the last step off",
        &[("a.py", &with(&[(12, "90"), (30, "None")]))],
        &runs,
    );
    reader.agent_asks_for_review_of_set();
    reader
}

#[test]
fn a_prompts_change_stands_under_that_prompt_and_only_the_other_is_flagged() {
    let mut reader = round_with_turns();
    let top_of = |label: &str| reader.harness.query_all_by_label(label).next().unwrap().rect().top();

    let order =
        ["Not asked for", "Go to signing.py:5", "Turns", "Go to Turn 2", "Go to a.py:30", "Go to Turn 1"].map(top_of);
    assert!(order.is_sorted(), "{order:?}");
    reader.click_on("Go to a.py:30");
    reader.take_in_the_page();
    assert!(reader.shows("From turn 2: “Turn the last step off”"));
    assert!(!reader.shows("No note asked for"));
}

#[test]
fn above_approve_it_says_what_the_tests_said_and_whether_that_was_on_these_files() {
    let mut reader = round_with_turns();
    reader.run_command("Finish Review");
    assert!(reader.shows("The tests failed: 11 passed, 1 failed. That was on these very files."));

    reader.agent_takes_turn(
        Cause::Prompt,
        "Only that one",
        &[],
        &[("pytest -k step", "1 passed, 11 deselected in 0.1s")],
    );
    assert!(reader.shows(
        "A subset of the tests passed: 1 passed, 11 filtered out. That was on these very files. Another run failed"
    ));

    assert!(reader.shows("The tests failed, and only a subset has run since."));
    reader.agent_saves("signing.py", SIGNING);
    assert!(reader.shows("filtered out. Changed since the last test run: signing.py."));
}

#[test]
fn the_last_turn_and_each_earlier_one_is_a_scope() {
    let mut reader = two_turns(&with(&[(5, "500"), (25, "2500")]));

    reader.run_command("Changes of the Last Turn");
    assert_eq!((&*reader.set().listing.scope, reader.set().rows.len()), ("turn 2", 1));
    reader.click_on("Previous");
    reader.take_in_the_page();
    assert_eq!((&*reader.set().listing.scope, reader.set().rows.len()), ("turn 1", 2));
    reader.click_on("All turns");
    reader.take_in_the_page();
    assert_eq!(reader.set().listing.ends, Ends::default());
}

#[test]
fn a_turn_is_taken_back_around_later_work_after_a_preview_and_undo_restores_it() {
    let both = with(&[(5, "500"), (25, "2500")]);
    let mut reader = two_turns(&both);
    reader.click_on("Go to Turn 1");
    reader.take_in_the_page();

    reader.run_command("Take Turn Back");
    assert!(reader.shows("Taking turn 1 back writes these changes to 2 files."));
    reader.key(COMMAND, Key::R);
    assert_eq!((reader.file("a.py").as_ref(), reader.set().rounds.len()), (Some(&both), 0));

    reader.click_on("Take it back");
    reader.take_in_the_page();
    assert_eq!((reader.file("a.py"), reader.file("new.py")), (Some(with(&[(25, "2500")])), None));
    assert_eq!(reader.set().listing.ends, Ends::default());

    assert!(reader.shows("taken back"));
    reader.key(COMMAND, Key::Z);
    assert_eq!((reader.file("a.py"), reader.file("new.py").as_deref()), (Some(both), Some("new = 1\n")));
}

#[test]
fn a_conflict_with_later_work_is_shown_and_writes_nothing() {
    let later = with(&[(5, "5000")]);
    let mut reader = two_turns(&later);
    reader.click_on("Go to Turn 1");
    reader.take_in_the_page();

    reader.run_command("Take Turn Back");
    assert!(reader.shows("later work conflicts with that in a.py, between git’s markers. Take turn 2 back first"));
    reader.run_command("Take Turn Back");

    assert_eq!((reader.file("a.py"), reader.file("new.py").is_some()), (Some(later), true));
}

#[test]
fn a_save_that_the_preview_has_not_shown_stops_the_writing_of_every_file() {
    let mut reader = two_turns(&with(&[(5, "500"), (25, "2500")]));
    reader.click_on("Go to Turn 1");
    reader.take_in_the_page();
    reader.run_command("Take Turn Back");
    let unseen = with(&[(5, "500"), (15, "1500"), (25, "2500")]);
    write(&reader.path, "a.py", &unseen);

    reader.click_on("Take it back");
    reader.take_in_the_page();

    assert_eq!((reader.file("a.py"), reader.file("new.py").is_some()), (Some(unseen), true));
}
