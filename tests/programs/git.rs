//! Sidecars in a real repository.

use std::path::PathBuf;

use serde_json::json;

use crate::support::*;

#[track_caller]
fn git(home: &Home, arguments: &str) {
    let identity = ["-c", "user.name=tester", "-c", "user.email=tester@example.com"];
    let output = home.program("git").args(identity).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "git {arguments}: {output:?}");
}

fn commit(home: &Home) {
    git(home, "add --all");
    git(home, "commit --message=change");
}

fn repository() -> (Home, PathBuf) {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN);
    git(&home, "init --initial-branch=main");
    home.run(&["merge", "--install"]);
    commit(&home);
    (home, plan)
}

#[test]
fn merge_and_rebase_keep_both_sides_and_honour_deletions() {
    for join in ["merge side --no-edit", "rebase side"] {
        let (home, plan) = repository();
        let [shared, deleted, contested] =
            ["gateway", "Counters", "Redis"].map(|quote| home.annotate(&plan, quote, "?"));
        commit(&home);
        git(&home, "switch --create side");
        home.run(&["reply", "plan.md", &shared, "Theirs"]);
        home.run(&["reply", "plan.md", &contested, "Keep this"]);
        home.annotate(&plan, "Backups", "?");
        commit(&home);
        git(&home, "switch main");
        home.run(&["reply", "plan.md", &shared, "Ours"]);
        home.run(&["delete", "plan.md", &deleted]);
        home.run(&["delete", "plan.md", &contested]);
        home.annotate(&plan, "Storage", "?");
        commit(&home);

        git(&home, join);

        let notes = Home::new().notes(&plan);
        assert_eq!(column(&notes, "/text"), ["gateway", "Storage", "Redis", "Backups"], "{join}");
        let mut replies = column(&notes[0]["thread"], "/text");
        replies.sort_unstable();
        assert_eq!(replies, ["Ours", "Theirs"]);
    }
}

#[test]
fn sidecars_that_both_sides_created_merge_and_the_pulled_note_wakes_an_agent() {
    let (home, plan) = repository();
    git(&home, "switch --create side");
    home.annotate(&plan, "Backups", "Pulled");
    commit(&home);
    git(&home, "switch main");
    home.annotate(&plan, "Redis", "Local");
    commit(&home);
    let _app = home.serve(&plan);
    let mut agent = home.agent("x");
    assert_eq!(column(&agent.events(), "/annotation/note"), ["Local"]);
    let wait = agent.listen();

    git(&home, "pull --no-rebase --no-edit . side");

    assert_eq!(column(&agent.heard(&wait), "/annotation/note"), ["Pulled"]);
}

#[test]
fn installing_twice_changes_nothing() {
    let (home, _) = repository();

    home.run(&["merge", "--install"]);

    git(&home, "diff --exit-code");
    assert_says(&Home::new().fail(&["merge", "--install"]), &["inside a git repository"]);
}

#[test]
fn notes_removed_by_git_clean_are_offered_back() {
    for has_app in [true, false] {
        let (home, plan) = repository();
        let _app = has_app.then(|| home.serve(&plan));
        home.annotate(&plan, "Redis", "Precious");

        git(&home, "clean --force");

        assert_eq!(home.notes(&plan), json!([]));
        assert_says(&home.run(&["list", "plan.md", "--json"]), &["1 note on this file was removed", "mindle recover"]);
        home.run(&["recover", "plan.md"]);
        assert_eq!(column(&home.notes(&plan), "/note"), ["Precious"]);
    }
}
