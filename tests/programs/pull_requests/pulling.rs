//! Taking threads in.

use super::*;

#[test]
fn threads_come_in_held_on_their_lines_and_a_second_pull_adds_only_what_is_new() {
    let project = Project::new();
    let mut several = thread(31, "Both?");
    several["start_line"] = json!(30);
    let mut removed = thread(10, "Why did this go?");
    removed["side"] = json!("LEFT");
    let ids = project.add_threads(json!([thread(10, "Is ten() pure?"), several, removed]));
    let _app = project.home.serve(&project.home.path("project"));
    let mut agent = project.home.agent("claude-code");

    assert_eq!(project.pull(), [3, 0, 0]);

    let notes = project.notes();
    let mut quotes = column(&notes, "/text");
    quotes.sort();
    assert_eq!(quotes, ["step_10 = 10", "step_10 = ten()", "step_30 = thirty()\nstep_31 = 31"]);
    assert_eq!((agent.events(), agent.notes(&project.file)), (json!([]), json!([])));
    assert_says(&project.home.run(&["inbox"]), &["colleague", "Is ten() pure?"]);

    project.control("reply", json!({"thread": ids[0], "author": null, "body": "It is not."}));
    assert_eq!([project.pull(), project.pull()], [[1, 3, 0], [0, 4, 0]]);
    assert_says(&project.notes().to_string(), &["ghost", "It is not."]);
}

#[test]
fn an_outdated_thread_follows_its_lines_across_a_force_push_or_is_an_orphan() {
    let project = Project::new();
    project.add_threads(json!([thread(10, "Is ten() pure?"), thread(30, "And this?")]));
    project.edit("step_1 = 1\n", "import os\n\nstep_1 = 1\n");
    project.edit("ten()", "ten(pure)");
    project.edit("step_30 = thirty()\n", "");
    project.force_push();

    assert_eq!(project.pull(), [2, 0, 1]);

    let note = &project.notes()[0];
    assert_eq!((&note["location"]["start_line"], &note["note"]), (&json!(12), &json!("Is ten() pure?")));
}

#[test]
fn a_thread_whose_commit_is_nowhere_here_is_placed_by_its_hunk() {
    let project = Project::new();
    project.add_threads(json!([thread(10, "Is ten() pure?")]));
    project.edit("step_1 = 1\n", "import os\n\nstep_1 = 1\n");
    project.force_push();
    project.edit("import os", "import os\nimport sys");
    project.git("commit --all --amend --no-edit");
    for command in ["update-ref -d refs/remotes/origin/work", "reflog expire --expire=now --all", "gc --prune=now"] {
        project.git(command);
    }

    assert_eq!(project.pull(), [1, 0, 0]);

    assert_eq!(project.notes()[0]["location"]["start_line"], 13);
}

#[test]
fn every_page_is_followed_with_one_request_for_each_hundred_threads() {
    let project = Project::new();
    project.add_threads((0..300).map(|index| thread(7 + index % 7, &format!("Note {index}"))).collect());
    assert_eq!((project.pull(), project.request_count()), ([300, 0, 0], 3));

    let comments: Vec<_> =
        (0..130).map(|index| json!({"author": "colleague", "body": format!("Reply {index}")})).collect();
    project.add_threads(json!([{"path": "a.py", "line": 30, "comments": comments}]));

    assert_eq!(project.pull(), [130, 300, 0]);
}

#[test]
fn a_colleagues_suggestion_can_be_accepted_here() {
    let project = Project::new();
    project.add_threads(json!([thread(10, "Simpler:\n```suggestion\nstep_10 = 5 + 5\n```")]));

    project.pull();

    let note = &project.notes()[0];
    assert_eq!([&note["note"], &note["suggestion"]], ["Simpler:", "step_10 = 5 + 5"]);
}

#[test]
fn a_name_that_leads_out_of_the_project_writes_nothing_there() {
    let project = Project::new();
    project.add_threads(json!([{"path": "../outside.py", "comments": [{"author": "colleague", "body": "Look"}]}]));

    assert_eq!(project.pull(), [1, 0, 1]);

    assert!(!sidecar_of(&project.home.path("outside.py")).exists());
}

#[test]
fn a_forks_pull_request_is_found_in_its_parent() {
    let project = Project::new();
    project.control("repository", json!({"name": "reviewer/project", "parent": "owner/project"}));
    project.git("push origin work:mine");
    project.control("pull", json!({"number": 8, "head": "mine", "head_repository": "reviewer/project"}));
    project.git("checkout -b mine");
    project.git("remote set-url origin git@github.com:reviewer/project.git");

    assert_says(&project.home.run(&["pr", "pull", "project"]), &["owner/project#8"]);
}

#[test]
fn an_enterprise_host_is_asked_only_once_gh_has_a_login_for_it() {
    let project = Project::new();
    project.git("remote set-url origin https://git.example.com/owner/project.git");
    assert_says(&project.home.fail(&["pr", "pull", "project"]), &["gh auth login --hostname git.example.com"]);
    assert_eq!(project.request_count(), 0);

    project.log_in("git.example.com", "mock-token");
    project.pull();

    assert_eq!(column(&project.control("requests", Value::Null)["requests"], "/host"), ["git.example.com"]);
}
