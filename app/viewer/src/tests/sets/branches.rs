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
