//! Marks and rounds belong to a branch.

use super::*;

/// `a.py` is viewed, and changes have been requested.
fn reviewed(is_committed: bool) -> Reader {
    let mut reader =
        Project::with(&[("a.py", &numbered(9))]).saving("a.py", numbered(9).replace("= 5", "= first")).review();
    if is_committed {
        reader.git("commit --all --message=First");
    }
    reader.agent_asks_for_review_of_set();
    reader.key(COMMAND, Key::B);
    reader.key(SHIFTED, Key::R);
    reader
}

fn has_first_review(reader: &Reader) -> bool {
    let has_round = !reader.session.snapshot().sets().next().unwrap().rounds.is_empty();
    assert_eq!(reader.shows("a.py, viewed"), has_round);
    has_round
}

#[test]
fn a_sibling_branch_starts_clean_and_the_first_is_whole_when_it_is_back() {
    let mut reader = reviewed(true);
    git(&reader.path, "checkout -b sibling main");
    reader.agent_saves("a.py", &numbered(9).replace("= 5", "= second"));

    assert!(!has_first_review(&reader));
    assert!(reader.shows("5− step_5 = 5"));
    reader.key(SHIFTED, Key::Backspace);
    assert_eq!(reader.file("a.py").unwrap(), numbered(9));

    reader.git("checkout work");
    assert!(has_first_review(&reader));
}

#[test]
fn a_review_follows_a_rename_and_a_name_that_is_used_again_inherits_nothing() {
    let mut reader = reviewed(true);
    reader.git("branch --move renamed");
    assert!(has_first_review(&reader));

    git(&reader.path, "checkout --detach");
    git(&reader.path, "branch --delete --force renamed");
    reader.git("checkout -b renamed");
    assert!(!has_first_review(&reader));
}

#[test]
fn a_new_branch_takes_over_the_review_of_the_uncommitted_work_that_it_was_made_on() {
    for is_work_taken_along in [true, false] {
        let mut reader = reviewed(false);
        if !is_work_taken_along {
            git(&reader.path, "stash");
        }

        reader.git("checkout -b next");

        assert_eq!(has_first_review(&reader), is_work_taken_along);
    }
}

#[test]
fn a_file_that_is_viewed_in_a_narrow_scope_still_has_its_other_changes_to_view() {
    let committed = numbered(40).replace("= 10", "= a");
    let mut reader = Project::with(&[("a.py", &numbered(40))]).saving("a.py", &committed).review();
    reader.git("commit --all --message=First");
    reader.agent_saves("a.py", &committed.replace("= 30", "= b"));
    reader.command("Uncommitted Changes");
    reader.key(COMMAND, Key::B);

    reader.command("Changes of the Branch");

    assert!(reader.shows("10+ step_10 = a"));
    assert!(!reader.shows("30+ "));
}

#[test]
fn totals_stay_as_files_are_viewed() {
    let edited = numbered(40).replace("= 10", "= a").replace("= 30", "= b");
    let mut reader = Project::with(&[("a.py", &numbered(40))]).saving("a.py", edited).review();
    reader.key(COMMAND, Key::J);

    reader.key(COMMAND, Key::Y);

    assert!(reader.shows("+1") && reader.shows("+2"));
}

/// Changes `name` on `main`, and goes back to `work`.
pub(super) fn commit_on_trunk(reader: &Reader, name: &str, text: &str) {
    git(&reader.path, "checkout main");
    write(&reader.path, name, text);
    git(&reader.path, "add --all");
    git(&reader.path, "commit --message=Trunk");
    git(&reader.path, "checkout work");
}

#[test]
fn a_viewed_file_that_is_kept_as_it_was_over_the_trunks_change_is_no_longer_viewed() {
    let mut reader = reviewed(true);
    reader.command("Changes of the Branch");
    let viewed = reader.file("a.py").unwrap();
    commit_on_trunk(&reader, "a.py", &numbered(9).replace("= 1", "= fix"));
    git(&reader.path, "rebase main");

    reader.agent_saves("a.py", &viewed);

    assert!(reader.shows("0 of 1 viewed") && reader.shows("1− step_1 = fix"));
}

#[test]
fn a_round_after_a_conflict_has_the_last_rounds_lines_beside_it_and_is_not_reverted() {
    let mut reader = reviewed(true);
    commit_on_trunk(&reader, "a.py", &numbered(9).replace("= 5", "= trunk"));
    git(&reader.path, "rebase -Xtheirs main");
    let settled = numbered(9).replace("= 5", "= both");
    write(&reader.path, "a.py", &settled);

    reader.agent_asks_for_review_of_set();
    assert!(reader.shows("5− step_5 = trunk") && reader.shows("the last round had:\nstep_5 = first"));

    reader.key(COMMAND, Key::J);
    reader.key(COMMAND, Key::U);
    reader.key(SHIFTED, Key::Backspace);
    assert_eq!(reader.file("a.py").unwrap(), settled);
}

#[test]
fn any_two_rounds_can_be_compared_and_a_chosen_base_is_remembered() {
    let mut reader = reviewed(true);
    git(&reader.path, "branch halfway");
    for word in ["second", "third"] {
        write(&reader.path, "a.py", numbered(9).replace("= 5", &format!("= {word}")));
        reader.agent_asks_for_review_of_set();
        reader.key(SHIFTED, Key::R);
    }

    reader.choose("your last verdict → working tree");
    reader.choose("From round 1 to round 2");
    assert_eq!(reader.set().listing.scope, "round 1 → round 2");
    reader.choose("Base");
    reader.choose("halfway");
    let mut reader = reader.relaunch(|_, _| ());

    reader.until_it_shows("halfway → working tree");
}

#[test]
fn a_note_on_code_stays_with_its_branch_and_in_the_inbox() {
    let mut reader =
        Project::with(&[("a.py", &numbered(9))]).saving("a.py", numbered(9).replace("= 5", "= first")).review();
    reader.key(COMMAND, Key::J);
    reader.send_note("Why first");
    git(&reader.path, "commit --all --message=First");
    git(&reader.path, "checkout -b sibling main");
    reader.agent_saves("a.py", &numbered(9).replace("= 5", "= second"));
    assert!(!reader.shows("Why first"));
    // It must not rewrite the other's anchor.
    reader.key(COMMAND, Key::J);
    reader.send_note("Why second");
    let mut branches: Vec<_> =
        reader.session.snapshot().inbox.items.iter().map(|item| item.place.clone().unwrap().to_string()).collect();
    branches.sort();
    assert_eq!(branches, ["courier · sibling", "courier · work"]);

    git(&reader.path, "stash");
    reader.git("checkout work");

    assert!(reader.shows("Why first") && !reader.shows("Why second"));
    assert_eq!(reader.notes_on("a.py")[0].anchor.text, "step_5 = first");
}

#[test]
fn notes_and_marks_follow_a_move_of_the_folder_and_of_the_branch_to_another_worktree() {
    for is_moved in [true, false] {
        let mut reader = reviewed(true);
        reader.command("Changes of the Branch");
        reader.send_note("Still here");
        let elsewhere = reader.path.with_file_name("elsewhere");
        let mut reader = reader.relaunch(|session, root| {
            if is_moved {
                std::fs::rename(root, &elsewhere).unwrap();
            } else {
                git(root, "checkout main");
                git(root, "worktree add ../elsewhere work");
            }
            session.handle(person(), Request::OpenChanges(elsewhere.clone())).unwrap();
        });
        reader.path = elsewhere;

        reader.go_to_set();

        assert!(has_first_review(&reader) && reader.shows("Still here"), "{is_moved}");
    }
}

#[test]
fn notes_come_back_from_a_rename_that_is_undone_and_are_offered_after_a_clean() {
    let mut reader = Project::with(&[("a.py", &numbered(9)), ("plan.md", PLAN)])
        .saving("a.py", numbered(10))
        .saving("plan.md", "Other\n")
        .review();
    reader.git("commit --all --message=First");
    reader.send_note("On code");
    reader.press(ALT, Key::ArrowDown);
    reader.send_note("On prose");

    reader.git("mv a.py b.py");
    reader.git("reset --hard");
    reader.git("clean --force");

    assert_eq!(reader.notes_on("a.py")[0].note, "On code");
    reader.until_it_shows("plan.md: 1 note on this file was removed");
}

#[test]
fn a_note_that_is_cleared_while_the_person_is_away_waits_across_a_restart_and_so_does_their_place() {
    let mut reader = Project::with(&[]).saving("a.py", "one\n").saving("z.py", numbered(300)).review();
    reader.send_note("Rename it");
    let id = reader.notes_on("a.py")[0].id;
    reader.press(Modifiers::NONE, Key::Escape);
    reader.key(Modifiers::NONE, Key::End);
    let clear = Change::Clear { message: Id::random(), summary: "Renamed".into(), edits: Vec::new() };
    act(&reader.session, Actor::Agent(agent()), &reader.path.join("a.py"), Action::change(id, clear));
    reader.settle();

    let mut reader = reader.relaunch(|_, _| ());
    reader.session.library.watch();
    reader.until_it_shows("step_300");
    reader.until_it_shows("Inbox, 1 waiting on you");

    reader.choose("1 new");
    assert!(reader.shows("Renamed"));
    assert_eq!(reader.session.snapshot().inbox.count_on_person(), 0);
}

#[test]
fn an_empty_trunk_offers_its_latest_commits_whose_pages_have_their_own_images() {
    let project = Project::with(&[("plan.md", "![Logo](logo.svg)\n"), ("logo.svg", &svg(40, 20))]);
    git(&project.root, "checkout main");
    write(&project.root, "logo.svg", svg(90, 90));
    git(&project.root, "commit --all --message=Larger");
    let mut reader = project.review();

    let first = reader.git("rev-parse HEAD~");
    reader.choose(&format!("{first:.7}  Start"));
    reader.take_in_the_page();

    let flow = reader.tab().page.files.all[1].body().unwrap().flow().unwrap();
    assert!(flow.base.image("logo.svg") == mindle_typeset::media::Source::Bytes(svg(40, 20).as_bytes().into()));
}
