//! The top of a set: the agent's message, what no note asked for, facts, notes and commits.

use mindle_notes::{Change, MessageBody};

use super::*;

const TESTS: &str =
    "def test_accepts():\n    assert verify(1, 1)\n\n\ndef test_rejects_forgery():\n    assert not forged(2)\n";

impl Reader {
    pub fn click_on(&mut self, label: &str) {
        let middle = self.harness.query_all_by_label(label).next().unwrap().rect().center();
        self.click_at(middle, 1);
    }
}

fn without_a_test() -> Reader {
    let kept = TESTS.split("\n\n").next().unwrap();
    Project::with(&[("a.py", &numbered(200)), ("test_sign.py", TESTS)])
        .saving("a.py", numbered(200).replace(" = ", " = -"))
        .saving("test_sign.py", format!("{kept}\n"))
        .review()
}

#[test]
fn a_fact_leads_to_its_line_and_becomes_a_note_there() {
    let mut reader = without_a_test();
    assert!(reader.shows("The test “test_rejects_forgery” is removed."));

    reader.click_on("Note");
    reader.take_in_the_page();
    assert_eq!(reader.current(), ("test_sign.py".to_owned(), Some(0)));
    reader.press(Modifiers::NONE, Key::Enter);

    let notes = reader.notes_on("test_sign.py");
    assert_eq!(
        (&*notes[0].anchor.text, &*notes[0].note),
        ("def test_rejects_forgery():", "The test “test_rejects_forgery” is removed.")
    );
}

#[test]
fn a_dismissed_fact_stays_so_after_a_verdict_and_other_edits() {
    let mut reader = without_a_test();

    reader.click_on("Dismiss");
    reader.key(SHIFTED, Key::R);
    reader.agent_saves("test_sign.py", "import os  # noqa\n\n\ndef test_accepts():\n    assert verify(1, 1)\n");

    assert!(reader.shows("A check is suppressed: noqa"));
    assert!(!reader.shows("is removed."));
    reader.click_on("Show 1");
    reader.click_on("Restore");
    assert!(reader.shows("is removed.") && !reader.shows("Dismissed facts"));
}

#[test]
fn a_later_round_starts_with_the_message_what_was_not_asked_for_and_what_came_of_each_note() {
    let mut reader = second_round(&weakened());

    for words in ["It is 90 now.", "Not asked for", "verify", "1 change", "cleared with no change"] {
        assert!(reader.shows(words), "{words}");
    }
    reader.click_on("Go to signing.py:5");
    assert_eq!(reader.current(), ("signing.py".to_owned(), Some(0)));
    reader.key(COMMAND, Key::U);
    assert!(!reader.shows("Not asked for"));

    reader.key(Modifiers::NONE, Key::Home);
    reader.click_on("Reopen");
    assert_eq!(Vec::from_iter(reader.notes_on("a.py").iter().map(Annotation::is_open)), [false, true]);
}

#[test]
fn commits_are_read_with_their_messages_and_each_can_be_shown_alone() {
    let mut reader = Project::with(&[("a.py", "a = 1\n")]).saving("a.py", "a = 2\n").review();
    reader.git("commit --all --message=Double --message=Because");
    reader.agent_saves("b.py", "b = 1\n");
    reader.git("add --all");
    let id = reader.git("commit --message=More --quiet") + &reader.git("rev-parse HEAD~");

    reader.click_on("Show 2");
    assert!(reader.shows("Because") && reader.shows("More"));
    let short = reader.set().overview.commits[0].id.short().to_owned();
    assert!(id.starts_with(&short));
    reader.click_on(&format!("Go to {short}"));
    reader.take_in_the_page();

    assert_eq!(reader.set().rows.len(), 1);
    assert!(reader.shows("Because") && !reader.shows("More"));
    reader.click_on("Next");
    reader.take_in_the_page();
    assert!(reader.shows("2 of 2") && reader.shows("More") && !reader.shows("Because"));
}

#[test]
fn one_key_makes_a_note_of_the_fact_that_the_person_has_gone_to_and_of_no_other_change() {
    let mut reader = without_a_test();

    reader.click_on("Go to test_sign.py:5");
    reader.take_in_the_page();
    reader.send_note("");
    reader.key(Modifiers::NONE, Key::Home);
    reader.click_on("Go to test_sign.py:5");
    reader.key(COMMAND, Key::J);
    reader.send_note("Why?");

    assert_eq!(&*reader.notes_on("test_sign.py")[0].note, "The test “test_rejects_forgery” is removed.");
    assert_eq!(&*reader.notes_on("a.py")[0].note, "Why?");
}

/// Two notes on `a.py` have been cleared, the second with no change, and `signing.py` has come to be `signing`.
pub fn second_round(signing: &str) -> Reader {
    let mut reader =
        Project::with(&[("a.py", &numbered(9)), ("signing.py", SIGNING)]).saving("a.py", numbered(30)).review();
    let path = reader.path.join("a.py");
    let ids = [("step_12 = 12", "Too short"), ("step_25 = 25", "Log this")].map(|(quote, text)| {
        let (id, note) = (Id::random(), MessageBody::from(text));
        let target = Target::Quote { text: quote.into(), prefix: String::new(), suffix: String::new() };
        act(&reader.session, person(), &path, Action::Annotate { id, target, note });
        id
    });
    reader.take_in_the_page();
    assert!(!reader.shows("Your notes"));
    reader.key(SHIFTED, Key::R);

    reader.agent_saves("a.py", &numbered(30).replace("= 12\n", "= 90\n"));
    reader.agent_saves("signing.py", signing);
    for id in ids {
        let clear = Change::Clear { message: Id::random(), summary: "Done".into(), edits: Vec::new() };
        act(&reader.session, Actor::Agent(agent()), &path, Action::change(id, clear));
    }
    let (requester, message) = (Requester::Agent(agent()), "## Lease\n\nIt is **90** now.\n\nsigning.py:5".into());
    let (id, path, ends) = (Id::random(), reader.path.clone(), Ends::default());
    reader.session.handle(Actor::Agent(agent()), Request::AskForReview { id, path, ends, requester, message }).unwrap();
    reader.take_in_the_page();
    reader.take_in_the_page();
    reader
}

pub fn weakened() -> String {
    SIGNING.replace("hmac.compare_digest(a, b)", "a == b")
}

#[test]
fn a_row_that_has_all_of_its_change_keeps_or_reverts_it_in_place() {
    for (button, text) in [("Revert", SIGNING.to_owned()), ("Keep", weakened())] {
        let mut reader = second_round(&weakened());
        let row = reader.harness.get_by_label("Go to signing.py:5").rect();
        let own =
            reader.harness.query_all_by_label(button).find(|own| row.contains(own.rect().center())).unwrap().rect();

        reader.click_at(own.center(), 1);
        reader.take_in_the_page();

        assert_eq!(reader.file("signing.py").unwrap(), text);
        assert!(reader.shows("Your notes") && !reader.shows("Not asked for"), "{button}");
    }
}

#[test]
fn a_row_that_has_a_part_of_its_change_shows_the_rest_instead_of_reverting_it() {
    let longer = format!("{SIGNING}{}", numbered(20));
    let mut reader = second_round(&longer);
    let row = reader.harness.get_by_label("Go to signing.py:6").rect();
    let own = reader.harness.query_all_by_label("Revert").find(|own| row.contains(own.rect().center())).unwrap().rect();

    reader.click_at(own.center(), 1);

    assert_eq!(reader.file("signing.py").unwrap(), longer);
    assert_eq!(reader.current(), ("signing.py".to_owned(), Some(0)));
    assert!(reader.shows("only a part of this change"));
}

#[test]
fn one_key_accepts_an_answer_and_goes_on_and_one_reopens_the_note() {
    let mut reader = second_round(SIGNING);
    assert!(reader.shows("1 note cleared with no change"));

    reader.click_on("Go to a.py:25");
    reader.key(COMMAND.plus(ALT), Key::Y);
    reader.key(COMMAND, Key::D);

    let notes = reader.notes_on("a.py");
    assert!(notes[0].is_open() && crate::panes::overview::notes::is_accepted(&notes[1]));
    assert!(notes[1].resolution.resolved_by_tag.is_some());
    reader.key(Modifiers::NONE, Key::Escape);
    assert!(!reader.shows("1 note cleared with no change"));
}

#[test]
fn words_of_the_message_take_a_note_that_quotes_them() {
    let mut reader = second_round(SIGNING);
    let words = reader.harness.get_by_label_contains("It is 90 now.").rect();

    reader.click_at(words.left_center() + egui::vec2(4.0, 0.0), 3);
    reader.send_note("Why not 60?");

    let note = &reader.set().whole.sidecar.annotations[0];
    assert_eq!(&*note.note, "> It is 90 now.\n\nWhy not 60?");
}

#[test]
fn a_place_in_the_message_leads_there_and_back_returns_to_the_overview() {
    let mut reader = second_round(&format!("{}{}", numbered(80), weakened()));
    let link = reader.harness.get_by_role_and_label(egui::accesskit::Role::Link, "signing.py:5").rect();

    reader.click_at(link.left_center() + egui::vec2(4.0, 0.0), 1);
    reader.until(|reader| reader.selected() == "step_5 = 5");
    reader.key(ALT, Key::ArrowLeft);

    assert_eq!(reader.tab().page.depth_in_overview(), Some(0.0));
}

#[test]
fn ones_own_revert_is_no_news_but_approve_says_that_the_commit_still_has_it() {
    let edited = numbered(40).replace("= 2\n", "= a\n").replace("= 30\n", "= b\n");
    let mut reader = Project::with(&[("a.py", &numbered(40))]).saving("a.py", edited).review();
    reader.git("commit --all --message=Both");
    reader.agent_asks_for_review_of_set();
    reader.key(COMMAND, Key::J);
    reader.key(COMMAND, Key::U);

    reader.key(SHIFTED, Key::Enter);

    assert!(!reader.set().rows[0].is_newer_than_request && reader.shows("1 uncommitted"));
    assert!(reader.is_awaited() && reader.shows("The last commit still has what you reverted or edited in: a.py."));
    reader.key(SHIFTED, Key::Enter);
    assert!(!reader.is_awaited());
}

#[test]
fn a_reopened_note_has_no_answer_and_no_note_is_answered_by_the_work_that_it_was_written_on() {
    let mut reader = second_round(SIGNING);

    reader.click_on("Go to a.py:12");
    reader.key(COMMAND, Key::D);
    reader.key(Modifiers::NONE, Key::Home);
    assert!(reader.shows("no answer yet") && !reader.shows("1 change"));

    reader.click_on("Reopen");
    reader.command("Changes of the Branch");
    assert!(!reader.shows("1 change") && !reader.shows("has a reply"));
}

#[test]
fn a_thread_that_is_between_people_lacks_no_agents_answer() {
    let mut reader = Project::with(&[]).saving("a.py", numbered(9)).review();
    let path = reader.path.join("a.py");
    let ids = ["step_2 = 2", "step_8 = 8"].map(|quote| {
        let target = Target::Quote { text: quote.into(), prefix: String::new(), suffix: String::new() };
        let id = Id::random();
        act(&reader.session, person(), &path, Action::Annotate { id, target, note: "Why?".into() });
        id
    });
    let text = MessageBody { is_for_people: true, ..MessageBody::from("It is agreed.") };
    act(&reader.session, person(), &path, Action::change(ids[0], Change::Reply { message: Id::random(), text }));
    reader.take_in_the_page();
    reader.key(SHIFTED, Key::R);

    reader.agent_saves("b.py", "other()\n");
    reader.agent_asks_for_review_of_set();

    let listed = crate::panes::overview::notes::answered_in(&reader.tab().page.files);
    assert_eq!(Vec::from_iter(listed.iter().map(|note| note.id)), [ids[1]]);
}

#[test]
fn notes_that_were_closed_before_the_last_verdict_flag_nothing() {
    for (status, is_flagged) in [("resolved", false), ("open", true)] {
        let sidecar = format!(
            r#"{{"annotations": [{{"id": "{}", "text": "A lease", "prefix": "", "suffix": "", "note": "Why?",
            "createdAt": "2020-01-01T00:00:00Z", "status": "{status}", "resolvedAt": "2020-01-02T00:00:00Z"}}]}}"#,
            Id::random()
        );
        let project = Project::with(&[]).saving("plan.md", "A lease.\n").saving(".plan.md.mindle.json", sidecar);
        let mut reader = project.review();
        reader.key(SHIFTED, Key::Enter);

        reader.agent_saves("plan.md", "# Jobs\n\nA lease.\n");
        reader.agent_saves("b.py", "more()\n");
        reader.agent_asks_for_review_of_set();
        reader.until(|reader| !reader.set().is_being_surveyed);

        assert_eq!([reader.shows("no note asked for"), reader.shows("Not asked for")], [is_flagged; 2]);
    }
}

#[test]
fn a_change_since_a_viewed_mark_is_flagged_though_the_base_is_newer_than_the_note() {
    let mut reader = Project::with(&[]).saving("a.py", numbered(30)).saving("b.py", "unviewed()\n").review();
    let target = Target::Quote { text: "unviewed".into(), prefix: String::new(), suffix: String::new() };
    let question = Action::Annotate { id: Id::random(), target, note: "Why?".into() };
    act(&reader.session, person(), &reader.path.join("b.py"), question);
    let (path, id) = (reader.path.join("a.py"), Id::random());
    let target = Target::Quote { text: "step_2 = 2".into(), prefix: String::new(), suffix: "\n".into() };
    act(&reader.session, person(), &path, Action::Annotate { id, target, note: "Too short".into() });
    reader.take_in_the_page();
    reader.key(COMMAND, Key::B);
    let fixed = numbered(30).replace("= 2\n", "= 90\n");
    reader.agent_saves("a.py", &fixed);
    let clear = Change::Clear { message: Id::random(), summary: "Done".into(), edits: Vec::new() };
    act(&reader.session, Actor::Agent(agent()), &path, Action::change(id, clear));
    git(&reader.path, "checkout main");
    let mut commit = git_command(&reader.path, "commit --allow-empty --message=Trunk");
    output_of(commit.env("GIT_COMMITTER_DATE", "2099-01-01T00:00:00Z"));
    git(&reader.path, "checkout work");
    git(&reader.path, "rebase main");

    reader.agent_saves("a.py", &fixed.replace("= 25\n", "= 0\n"));
    reader.until(|reader| !reader.set().is_being_surveyed);

    assert!(reader.shows("no note asked for"));
}
