//! Where a branch began.

use super::*;

/// A clone of a project that is on `main`, and that project.
fn cloned() -> (Project, Project) {
    let server = Project::new(&[]);
    server.run(&["checkout main", "branch --delete work"]);
    server.clone_to(&[]);
    (server.beside("clone"), server)
}

#[test]
fn the_nearest_trunk_is_the_base_whatever_it_is_called_and_whichever_remote_has_it() {
    for trunk in ["develop", "master", "trunk"] {
        let (clone, server) = cloned();
        server.run(&[&format!("checkout -b {trunk}")]);
        server.add("theirs.py");
        clone.run(&["remote rename origin upstream", "fetch upstream"]);
        // No reflog names the trunk.
        clone.run(&[&format!("checkout --detach upstream/{trunk}"), "checkout -b login"]);
        clone.add("mine.py");

        assert_eq!(clone.listed(None, None), [&format!("upstream/{trunk} → working tree"), "+mine.py"]);
    }
}

#[test]
fn a_base_on_an_unpushed_trunk_says_how_many_commits_it_leaves_out() {
    let (clone, _server) = cloned();
    clone.add("one.py");
    clone.add("two.py");
    assert_eq!(clone.listed(None, None), ["origin/main → working tree", "+one.py", "+two.py"]);

    clone.run(&["checkout -b login"]);
    clone.add("mine.py");

    assert_eq!(clone.listed(None, None), ["main → working tree", "+mine.py"]);
    assert_eq!(clone.branch().scope.fork.unwrap().unpushed, 2);
}

#[test]
fn another_branch_is_the_base_only_if_this_one_was_made_from_it() {
    for making in ["checkout -b top", "checkout -b top work", "worktree add -b top ../top"] {
        let first = Project::new(&[]);
        first.add("below.py");
        first.run(&[making]);
        let project = first.beside(if making.starts_with("worktree") { "top" } else { "the project" });
        project.add("first.py");
        project.run(&["branch backup"]);
        project.add("second.py");

        assert_eq!(project.listed(None, None), ["work → working tree", "+first.py", "+second.py"], "{making}");
    }
}

#[test]
fn a_parent_that_is_amended_stays_the_base_and_one_that_is_deleted_hides_nothing() {
    let project = Project::new(&[]);
    project.add("below.py");
    project.run(&["checkout -b top"]);
    project.add("mine.py");

    project.run(&["checkout work", "commit --amend --message=Other", "checkout top"]);
    assert_eq!(project.listed(None, None), ["work → working tree", "+mine.py"]);

    project.run(&["branch --delete --force work"]);
    assert_eq!(project.listed(None, None), ["main → working tree", "+below.py", "+mine.py"]);
}

#[test]
fn a_remotes_copy_of_the_branch_itself_is_not_its_base() {
    let (clone, server) = cloned();
    server.run(&["checkout -b login"]);
    server.add("theirs.py");

    clone.run(&["fetch", "checkout login"]);

    assert_eq!(clone.listed(None, None), ["origin/main → working tree", "+theirs.py"]);
}

#[test]
fn a_branch_that_one_trunk_has_merged_is_still_compared_with_the_other() {
    let project = Project::new(&[]);
    project.add("mine.py");

    project.run(&["branch develop"]);

    assert_eq!(project.listed(None, None), ["main → working tree", "+mine.py"]);
}

#[test]
fn a_trunk_shows_its_own_commits_since_the_last_verdict_and_not_what_a_pull_has_brought() {
    let (clone, server) = cloned();
    server.run(&["config receive.denyCurrentBranch updateInstead"]);
    let since = |judged| {
        let wanted = Wanted { hints: ForkHints { judged, chosen: None }, ..Wanted::default() };
        listed(&ChangeSet::of(&clone.data, &clone.root, &wanted, None).unwrap())[1..].to_vec()
    };
    let before_pull = clone.branch().scope.commit;
    server.add("theirs.py");
    clone.run(&["pull"]);
    assert_eq!(since(before_pull), [""; 0]);

    let before_push = clone.branch().scope.commit;
    clone.add("mine.py");
    clone.run(&["push"]);

    assert_eq!(since(before_push), ["+mine.py"]);
}

#[test]
fn a_merge_of_the_trunk_can_be_reviewed_once_its_conflicts_are_resolved() {
    let project = Project::new(&[]);
    for branch in ["main", "work"] {
        project.git(&["checkout", branch]);
        project.write("plan.md", branch);
        project.add(&format!("{branch}.py"));
    }
    project.try_git(&["merge", "main"]);

    project.write("plan.md", "both");
    project.run(&["add plan.md"]);

    assert_eq!(project.listed(None, None), ["main → working tree", "~plan.md", "+work.py"]);
}
