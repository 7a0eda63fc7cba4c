//! A change that the person has seen, and that a later save undoes, leaves no trace in the diff. It is told all the same.

use super::*;

const PUT_BACK: &str = "Since you saw it, this has been put back:\n    step_140 = 140";

const GUARD_HAS_LEFT: &str = "Changes have been undone in: guard.py.";

fn fixed(text: &str) -> String {
    text.replace("= 2\n", "= two\n").replace("step_140 = 140\n", "step_140 = checked()\nlog(step_140)\n")
}

/// Both changes of `a.py` have been on screen, and the page is back at its top.
fn having_read_a_fix() -> Reader {
    let mut reader = Project::with(&[("a.py", &numbered(150))]).saving("a.py", fixed(&numbered(150))).review();
    reader.agent_asks_for_review_of_set();
    reader.key(Modifiers::NONE, Key::End);
    reader.key(Modifiers::NONE, Key::Home);
    reader
}

#[test]
fn a_fix_that_is_undone_is_quoted_until_it_is_made_again() {
    let mut reader = having_read_a_fix();

    reader.agent_saves("a.py", &numbered(150).replace("= 2\n", "= two\n"));
    reader.until_it_shows(PUT_BACK);
    assert!(reader.shows("taken out again:\n    step_140 = checked()\n    log(step_140)"));

    reader.agent_saves("a.py", &fixed(&numbered(150)));
    reader.until(|reader| !reader.shows("Since you saw it"));
}

#[test]
fn a_line_that_leaves_a_new_block_is_quoted_and_one_that_is_rewritten_or_moved_is_not() {
    let text = fixed(&numbered(150));
    for (later, is_told) in [
        (text.replace("log(step_140)\n", ""), true),
        (text.replace("log(step_140)\n", "") + "print(done)\n", true),
        (text.replace("log(step_140)", "log(step_141)"), false),
        (text.replace("log(step_140)\n", "") + "log(step_140)\n", false),
    ] {
        let mut reader = having_read_a_fix();

        reader.agent_saves("a.py", &later);

        reader.until(|reader| reader.current_file().document().is_some_and(|own| own.source() == later));
        reader.settle();
        assert_eq!(reader.shows("taken out again:\n    log(step_140)"), is_told, "{}", &later[later.len() - 200..]);
    }
}

#[test]
fn approve_goes_to_what_was_undone_in_a_file_that_is_loaded_or_far_away() {
    for files_below in [1, 30] {
        let mut project = Project::with(&[("a.py", &numbered(150))]).saving("a.py", fixed(&numbered(150)));
        for number in 0..files_below {
            project = project.saving(&format!("z{number}.py"), numbered(90));
        }
        let mut reader = project.review();
        reader.viewer().shared.asked.borrow_mut().push(crate::actions::UiAction::SortByName);
        reader.agent_asks_for_review_of_set();
        reader.key(Modifiers::NONE, Key::PageDown);
        reader.key(Modifiers::NONE, Key::End);
        reader.agent_saves("a.py", &numbered(150).replace("= 2\n", "= two\n"));

        reader.key(SHIFTED, Key::Enter);

        assert!(reader.is_awaited());
        reader.until_it_shows(PUT_BACK);
        reader.take_in_the_page();
        let scroll = &reader.tab().page.scroll;
        let remark = scroll.find((0, crate::panes::file::items::Item::Remark(0))).unwrap();
        assert!(remark.rect.top() >= scroll.viewport.top() + crate::panes::file::header::HEIGHT - 1.0);
    }
}

#[test]
fn what_the_person_reverts_is_not_told_back_to_them() {
    let mut reader = having_read_a_fix();
    reader.key(COMMAND, Key::J);

    reader.key(COMMAND, Key::U);

    reader.until(|reader| reader.current_file().document().is_some_and(|own| !own.source().contains("= two")));
    reader.settle();
    assert!(!reader.shows("Since you saw it"));
}

#[test]
fn in_a_file_by_itself_approve_first_says_what_was_undone() {
    let plan = "# Jobs\n\nA lease of 30 seconds.\n\nNo retries.\n";
    for later in [plan.replace("30", "90"), plan.to_owned()] {
        let mut reader = Reader::open(plan);
        reader.rewrite(&plan.replace("30", "90").replace("No", "Three"));
        reader.agent_asks_for_review();
        reader.rewrite(&later);
        reader.take_in_the_page();

        reader.key(SHIFTED, Key::Enter);

        assert!(reader.is_awaited() && reader.shows("Changes that you saw have been undone"), "{later}");
    }
}

#[test]
fn a_request_after_an_approval_shows_what_has_been_taken_out_since() {
    let mut reader = Project::with(&[]).saving("a.py", "one\ncheck()\n").review();
    reader.key(SHIFTED, Key::Enter);
    let mut reader = reader.relaunch(|_, root| write(root, "a.py", "one\n"));

    reader.agent_asks_for_review_of_set();

    reader.until(|reader| reader.set().listing.ends == Ends::since_verdict());
    reader.until_it_shows("check()");
}

#[test]
fn approve_names_a_file_that_was_read_and_has_left_the_set() {
    for asks_again in [false, true] {
        let mut reader = Project::with(&[]).saving("a.py", "one\n").review();
        reader.agent_asks_for_review_of_set();
        reader.agent_saves("guard.py", "check()\n");
        reader.take_in_the_page();
        std::fs::remove_file(reader.path.join("guard.py")).unwrap();
        if asks_again {
            reader.agent_asks_for_review_of_set();
        }
        reader.look_at_disk();
        assert_eq!(reader.set().rows.len(), 1);

        reader.key(SHIFTED, Key::Enter);

        assert!(reader.is_awaited() && reader.shows(GUARD_HAS_LEFT));
        reader.choose("Approve anyway");
        assert_eq!(reader.set().rounds.len(), 1);
    }
}

#[test]
fn a_file_that_the_person_has_removed_is_no_reason_to_ask() {
    let mut reader = Project::with(&[]).saving("a.py", "one\n").saving("b.py", "two\n").review();
    reader.agent_asks_for_review_of_set();
    reader.key(SHIFTED, Key::Backspace);
    assert_eq!(reader.file("a.py"), None);

    reader.key(SHIFTED, Key::Enter);

    assert_eq!(reader.set().rounds.len(), 1);
}

#[test]
fn a_verdict_that_is_refused_leaves_what_was_undone_to_be_told() {
    let mut reader = Project::with(&[]).saving("a.py", "one\n").saving("guard.py", "check()\n").review();
    std::fs::remove_file(reader.path.join("guard.py")).unwrap();
    reader.look_at_disk();
    reader.key(SHIFTED, Key::Enter);
    write(&reader.path, "a.py", "two\n");
    reader.choose("Approve anyway");
    reader.look_at_disk();
    assert!(reader.set().rounds.is_empty());

    reader.key(SHIFTED, Key::Enter);

    assert!(reader.set().rounds.is_empty() && reader.shows(GUARD_HAS_LEFT));
}

/// The branch has its changes to `a.py` and `guard.py` in a commit, and all have been on screen.
fn having_read_a_commit() -> Reader {
    let project = Project::with(&[("a.py", &numbered(150))]);
    let project = project.saving("a.py", fixed(&numbered(150))).saving("guard.py", "check()\n");
    git(&project.root, "add --all");
    git(&project.root, "commit --message=Fix");
    let mut reader = project.review();
    reader.viewer().shared.asked.borrow_mut().push(crate::actions::UiAction::SortByName);
    reader.key(Modifiers::NONE, Key::End);
    reader.key(Modifiers::NONE, Key::Home);
    reader
}

#[test]
fn what_is_undone_along_with_a_rebase_is_told() {
    let mut reader = having_read_a_commit();
    let trunk = format!("import os\n{}", numbered(150));
    super::branches::commit_on_trunk(&reader, "a.py", &trunk);
    git(&reader.path, "rebase main");
    std::fs::remove_file(reader.path.join("guard.py")).unwrap();

    reader.agent_saves("a.py", &trunk.replace("= 2\n", "= two\n"));

    reader.until_it_shows(PUT_BACK);
    assert!(reader.shows("taken out again:\n    step_140 = checked()\n    log(step_140)"));
    reader.key(SHIFTED, Key::Enter);
    assert!(reader.shows("Changes have been undone in: a.py, guard.py."));
}

#[test]
fn a_change_that_the_trunk_has_taken_in_is_not_undone() {
    let mut reader = having_read_a_commit();
    let trunk = fixed(&numbered(150)).replace("= two\n", "= 2\n");
    super::branches::commit_on_trunk(&reader, "a.py", &trunk);

    reader.git("rebase main");

    reader.until(|reader| reader.tab().page.files.all[0].changes().is_some_and(|changes| changes.hunks().len() == 1));
    assert!(!reader.shows("Since you saw it"));
}

#[test]
fn what_another_branch_lacks_is_not_undone() {
    let mut reader = having_read_a_commit();
    git(&reader.path, "checkout -b other main");

    reader.agent_saves("a.py", &numbered(150).replace("= 2\n", "= two\n"));

    reader.until(|reader| reader.tab().page.files.all[0].changes().is_some_and(|changes| changes.hunks().len() == 1));
    assert!(!reader.shows("Since you saw it"));
    reader.key(SHIFTED, Key::Enter);
    assert!(!reader.shows(GUARD_HAS_LEFT));
}

#[test]
fn files_that_a_commit_takes_out_of_the_scope_are_named_only_if_they_have_changed() {
    let project =
        Project::with(&[("old.py", &numbered(9)), ("gone.py", "one\n")]).removing("old.py").removing("gone.py");
    let project = project.saving("new.py", numbered(9)).saving("guard.py", "check()\n").saving("z.py", "two\n");
    git(&project.root, "checkout main");
    git(&project.root, "branch --delete work");
    let mut reader = project.review();
    reader.key(Modifiers::NONE, Key::End);
    write(&reader.path, "guard.py", "pass\n");
    git(&reader.path, "add old.py new.py gone.py guard.py");

    reader.git("commit --message=Most");
    reader.key(SHIFTED, Key::Enter);

    assert!(reader.set().rows.len() == 1 && reader.shows(GUARD_HAS_LEFT));
}

#[test]
fn a_viewed_fix_that_is_dropped_whole_is_quoted_and_approve_names_its_file() {
    for asks_again in [false, true] {
        let project = Project::with(&[("guard.py", "pass\n")]).saving("a.py", "one\n");
        let mut reader = project.saving("guard.py", "check()\n").review();
        reader.agent_asks_for_review_of_set();
        reader.key(COMMAND, Key::B);
        reader.key(COMMAND, Key::B);
        reader.agent_saves("guard.py", "pass\n");
        reader.until_it_shows("taken out again:\n    check()");
        if asks_again {
            reader.agent_asks_for_review_of_set();
        }

        reader.key(SHIFTED, Key::Enter);

        assert!(reader.is_awaited() && reader.shows(GUARD_HAS_LEFT));
    }
}

#[test]
fn a_file_that_is_as_it_was_approved_is_no_reason_to_ask() {
    let mut reader = Project::with(&[]).saving("uncommitted.py", "one\n").review();
    reader.key(SHIFTED, Key::Enter);
    git(&reader.path, "checkout main");
    write(&reader.path, "trunk.py", "two\n");
    for command in ["add trunk.py", "commit --message=Trunk", "checkout work", "rebase main"] {
        git(&reader.path, command);
    }
    reader.agent_saves("a.py", "three\n");
    reader.agent_asks_for_review_of_set();

    reader.key(SHIFTED, Key::Enter);

    // The window may hear of the verdict before it hears that the file has left.
    assert!(reader.set().rows.is_empty() && reader.set().absorbed.contains(&reader.path.join("a.py")));
}

#[test]
fn a_file_that_the_person_has_changed_back_is_no_reason_to_ask() {
    let mut reader = Project::with(&[("b.py", "pass\n")]).saving("b.py", "check()\n").saving("z.py", "one\n").review();
    reader.viewer().shared.asked.borrow_mut().push(crate::actions::UiAction::SortByName);
    reader.agent_asks_for_review_of_set();
    reader.key(COMMAND, Key::J);
    reader.key(COMMAND, Key::U);
    assert_eq!(reader.file("b.py").unwrap(), "pass\n");

    reader.key(SHIFTED, Key::Enter);

    assert_eq!(reader.set().rounds.len(), 1);
}

#[test]
fn a_file_of_the_request_that_no_longer_differs_says_why() {
    let project = Project::with(&[("back.py", "one\n")]).saving("back.py", "two\n");
    let project = project.saving("committed.py", "three\n").saving("removed.py", "four\n");
    git(&project.root, "checkout main");
    git(&project.root, "branch --delete work");
    let mut reader = project.review();
    reader.agent_asks_for_review_of_set();
    write(&reader.path, "back.py", "one\n");
    std::fs::remove_file(reader.path.join("removed.py")).unwrap();
    git(&reader.path, "add committed.py");

    reader.git("commit --message=One");

    for words in ["has been changed back", "are in the base now", "has been removed"] {
        assert_eq!(reader.harness.query_all_by_label_contains(words).count(), 1, "{words}");
    }
}

#[test]
fn with_no_git_a_file_that_is_kept_in_its_tab_is_no_reason_to_ask() {
    let mut reader = Project::without_git(&[("a.md", "One.\n")]).review();
    reader.key(SHIFTED, Key::Enter);
    reader.agent_saves("a.md", "Two.\n");
    reader.go_to_tab("a.md");
    reader.key(COMMAND, Key::J);
    reader.key(COMMAND, Key::Y);
    reader.go_to_set();
    assert!(reader.set().rows.iter().all(|row| row.entry.status == mindle_review::Status::Unchanged));

    reader.key(SHIFTED, Key::Enter);

    assert_eq!(reader.set().rounds.len(), 2);
}

#[test]
fn a_file_that_has_lost_its_changes_is_named_after_another_request_and_a_restart() {
    let mut reader = Project::with(&[]).saving("a.py", "one\n").saving("guard.py", "check()\n").review();
    reader.agent_asks_for_review_of_set();
    std::fs::remove_file(reader.path.join("guard.py")).unwrap();
    reader.agent_asks_for_review_of_set();
    let mut reader = reader.relaunch(|_, _| ());
    reader.take_in_the_page();

    reader.key(SHIFTED, Key::Enter);

    assert!(reader.is_awaited() && reader.shows(GUARD_HAS_LEFT));
}

#[test]
fn what_is_undone_after_a_visit_to_another_branch_is_told() {
    let mut reader = having_read_a_commit();
    reader.git("checkout main");
    git(&reader.path, "checkout work");
    std::fs::remove_file(reader.path.join("guard.py")).unwrap();

    reader.agent_saves("a.py", &numbered(150).replace("= 2\n", "= two\n"));

    reader.until_it_shows(PUT_BACK);
    reader.key(SHIFTED, Key::Enter);
    assert!(reader.shows("Changes have been undone in: a.py, guard.py."));
}

#[test]
fn a_new_file_that_is_renamed_or_stashed_for_a_moment_has_lost_nothing() {
    let mut reader = Project::with(&[]).saving("earlier.py", "one\n").review();
    reader.key(SHIFTED, Key::Enter);
    reader.agent_saves("a.py", "two\n");
    reader.agent_asks_for_review_of_set();
    reader.git("stash --include-untracked");
    reader.git("stash pop");
    std::fs::rename(reader.path.join("a.py"), reader.path.join("b.py")).unwrap();
    reader.look_at_disk();

    reader.key(SHIFTED, Key::Enter);

    assert_eq!(reader.set().rounds.len(), 2);
}

#[test]
fn the_persons_revert_of_a_whole_commit_is_called_theirs() {
    let project = Project::with(&[("a.py", "pass\n")]).saving("a.py", "check()\n");
    git(&project.root, "commit --all --message=Check");
    let mut reader = project.review();
    reader.key(COMMAND, Key::J);
    reader.key(COMMAND, Key::U);

    reader.key(SHIFTED, Key::Enter);

    assert!(reader.shows("still has what you reverted or edited in: a.py.") && !reader.shows("and not shown: a.py"));
}
