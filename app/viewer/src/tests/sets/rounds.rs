//! Viewed marks, verdicts, and what a later round shows.

use super::*;

#[test]
fn a_viewed_mark_outlives_a_commit_a_rebase_and_a_restart_and_then_only_what_is_new_is_shown() {
    let first = numbered(40).replace("= 20", "= a");
    let mut reader = Project::with(&[("a.py", &numbered(40))]).saving("a.py", &first).review();
    reader.key(COMMAND, Key::B);

    git(&reader.path, "commit --all --message=First");
    git(&reader.path, "checkout main");
    write(&reader.path, "a.py", numbered(40).replace("= 1\n", "= trunk\n"));
    git(&reader.path, "commit --all --message=Trunk");
    git(&reader.path, "checkout work");
    reader.git("rebase main");
    let mut reader = reader.relaunch(|_, _| ());
    reader.until(|reader| reader.shows("Every file is viewed"));

    reader.agent_saves("a.py", &reader.file("a.py").unwrap().replace("= 30", "= b"));
    assert!(reader.shows("0 of 1 viewed") && reader.shows("30+ step_30 = b"));
    assert!(!reader.shows("20+ ") && !reader.shows("trunk"));
    reader.choose("Show all");
    assert!(reader.shows("20+ step_20 = a"));
}

#[test]
fn a_verdict_is_refused_while_a_file_has_changed_out_of_view_and_that_file_is_then_shown() {
    let mut reader = Project::with(&[("z.py", SIGNING)]).saving("a.py", numbered(200)).review();
    reader.agent_asks_for_review_of_set();
    reader.choose("Finish review");
    assert!(reader.shows("1 file not yet seen"));

    reader.agent_saves("z.py", &SIGNING.replace("hmac.compare_digest(a, b)", "a == b"));
    assert!(reader.shows("2 files not yet seen") && !reader.shows("a == b"));
    reader.key(SHIFTED, Key::Enter);
    assert!(reader.is_awaited() && reader.shows("No verdict was given: z.py") && reader.shows("a == b"));

    reader.take_in_the_page();
    reader.key(SHIFTED, Key::Enter);
    assert!(reader.shows("Neither marked as viewed nor all on screen: a.py."));
    reader.key(SHIFTED, Key::Enter);
    assert!(!reader.is_awaited() && !reader.shows("No verdict was given"));
}

#[test]
fn a_verdict_is_refused_if_the_disk_is_ahead_of_the_window() {
    let mut reader = Project::with(&[]).saving("a.py", "one\n").review();
    reader.agent_asks_for_review_of_set();

    write(&reader.path, "b.py", "two\n");
    reader.key(SHIFTED, Key::Enter);

    assert!(reader.is_awaited() && reader.shows("1+ two"));
}

#[test]
fn the_next_round_has_only_what_is_new_and_tells_which_changes_no_note_asked_for() {
    let edited = numbered(40).replace("= 10", "= a");
    let project = Project::with(&[("a.py", &numbered(40)), ("c.py", "one\n"), ("d.py", "one\n")]);
    let mut reader = project.saving("a.py", &edited).saving("b.py", numbered(99)).review();
    reader.agent_asks_for_review_of_set();
    reader.key(COMMAND, Key::J);
    reader.send_note("Use a number");
    reader.key(SHIFTED, Key::R);

    write(&reader.path, "a.py", edited.replace("= a", "= 11").replace("= 30", "= 0"));
    write(&reader.path, "c.py", "eleven\n");
    reader.agent_saves("d.py", "other\n");
    let id = reader.notes_on("a.py")[0].id;
    let edits = vec!["c.py:1".parse().unwrap()];
    let clear = Action::change(id, Change::Clear { message: Id::random(), summary: "Now 11".into(), edits });
    act(&reader.session, Actor::Agent(agent()), &reader.path.join("a.py"), clear);
    reader.agent_asks_for_review_of_set();

    for label in [
        "your last verdict → working tree",
        "10− step_10 = a",
        "a.py, with a change that no note asked for",
        "c.py, with a change that only the agent ties to a note",
        "d.py, with a change that no note asked for",
        "This leaves out earlier changes that you have never viewed, in 1 file: b.py.",
    ] {
        assert!(reader.shows(label), "{label}");
    }
    let mut reasons = Vec::new();
    for _ in 0..4 {
        reader.key(COMMAND, Key::J);
        let said = ["No note asked for this change", "Only the agent says that this is for", "Changed for"];
        reasons.push((reader.current().0, said.iter().position(|words| reader.shows(words)).unwrap()));
    }
    assert_eq!(
        reasons,
        [("a.py", 0), ("d.py", 0), ("c.py", 1), ("a.py", 2)].map(|(name, said)| (name.to_owned(), said))
    );
    for change in [Change::Reopen, Change::Resolve { on_behalf_of: None }] {
        act(&reader.session, person(), &reader.path.join("a.py"), Action::change(id, change));
    }
    reader.take_in_the_page();
    assert!(reader.shows("c.py, with a change that only the agent ties to a note") && reader.shows("Changed for"));
}

#[test]
fn a_folder_that_is_no_repository_says_of_which_files_there_is_no_version_until_a_verdict() {
    let mut reader = Project::without_git(&[("a.py", &numbered(9))]).review();
    assert!(reader.shows("Mindle has no earlier version of this file") && reader.shows("9 step_9"));
    reader.agent_asks_for_review_of_set();
    reader.key(SHIFTED, Key::Enter);

    reader.agent_saves("a.py", &numbered(9).replace("= 5", "= 0"));

    assert!(reader.shows("5+ step_5 = 0") && !reader.shows("no earlier version"));
}

#[test]
fn held_notes_of_all_files_are_sent_with_the_verdict() {
    let mut reader = Project::with(&[]).saving("a.py", "one\n").saving("b.py", "two\n").review();
    reader.agent_asks_for_review_of_set();
    reader.press(SHIFTED, Key::B);
    reader.send_note("First");
    reader.press(ALT, Key::ArrowDown);
    reader.send_note("Second");
    assert!(reader.shows("Send 2"));

    reader.key(SHIFTED, Key::R);

    assert_eq!(["a.py", "b.py"].map(|name| reader.notes_on(name)[0].has_held()), [false, false]);
}

#[test]
fn a_revert_that_is_undone_leaves_the_change_to_be_viewed() {
    let mut reader =
        Project::with(&[("a.py", &numbered(9))]).saving("a.py", numbered(9).replace("= 5", "= 0")).review();
    reader.key(COMMAND, Key::J);
    reader.key(COMMAND, Key::U);

    reader.key(COMMAND, Key::Z);

    assert!(reader.shows("a.py, not viewed") && reader.shows("5+ step_5 = 0"));
}

#[test]
fn a_cleared_note_that_has_been_read_stays_out_of_the_inbox_when_its_file_leaves_the_set() {
    let mut reader = Project::with(&[]).saving("a.py", "one\n").review();
    reader.session.library.watch();
    reader.send_note("Rename it");
    let clear = Change::Clear { message: Id::random(), summary: "Renamed".into(), edits: Vec::new() };
    act(
        &reader.session,
        Actor::Agent(agent()),
        &reader.path.join("a.py"),
        Action::change(reader.notes_on("a.py")[0].id, clear),
    );
    reader.until_it_shows("Inbox, 1 waiting on you");

    reader.key(SHIFTED, Key::Enter);
    reader.command("Compare with Last Verdict");
    reader.take_in_the_page();

    assert_eq!((reader.set().rows.len(), reader.session.snapshot().inbox.count_on_person()), (0, 0));
}

#[test]
fn a_mark_on_a_later_round_alone_does_not_flag_the_first_rounds_work() {
    let old = "# News\n\nOld.\n\n## Limits\n\nTen a minute.\n";
    let news =
        |state: &str| old.replace("Old.", &format!("Old.\n\nThe new thing is {state}.")).replace("Ten", "Ninety");
    let mut reader = Project::with(&[("news.md", old)]).saving("news.md", news("off")).review();
    reader.key(COMMAND, Key::J);
    reader.send_note("It is on");
    reader.key(SHIFTED, Key::R);
    reader.agent_saves("news.md", &news("on"));
    let clear = Change::Clear { message: Id::random(), summary: "Done".into(), edits: Vec::new() };
    let clear = Action::change(reader.notes_on("news.md")[0].id, clear);
    act(&reader.session, Actor::Agent(agent()), &reader.path.join("news.md"), clear);
    reader.agent_asks_for_review_of_set();
    reader.write("v");
    reader.key(SHIFTED, Key::Enter);

    reader.command("Changes of the Branch");
    reader.take_in_the_page();

    assert!(reader.set().rounds.len() == 2 && reader.set().listing.ends == Ends::default());
    assert!(!reader.shows("no note asked for"));
}
