//! Each failure has its cause and its remedy, and trying again posts nothing twice.

use super::*;

#[test]
fn a_missing_gh_login_or_pull_request_is_named() {
    let project = Project::new();
    let says = |parts: &[&str]| assert_says(&project.home.fail(&["pr", "pull", "project"]), parts);
    let git = project.home.tool("sh", &["-c", "command -v git"]);
    project.home.script("git", &format!("exec {} \"$@\"", git.trim()));
    let output = project.home.with_bin(project.home.mindle()).args(["pr", "pull", "project"]).output().unwrap();
    assert_says(&String::from_utf8(output.stderr).unwrap(), &["`gh`, which is not on the PATH"]);

    project.control("fault", json!({"kind": "rate_limit"}));
    says(&["rate limit", "Wait"]);
    project.control("fault", json!({"kind": "forbidden"}));
    says(&["has refused", "gh auth status"]);
    project.git("checkout -b other");
    says(&["\"other\" has no open pull request", "gh pr create"]);
    project.log_in("github.com", "expired");
    says(&["not logged in", "gh auth login"]);
    project.home.write("../.config/gh/hosts.yml", "");
    says(&["not logged in", "gh auth login"]);
}

#[test]
fn whichever_request_fails_and_however_trying_again_posts_each_thing_once() {
    let project = Project::new();
    let file = project.file.to_str().unwrap();
    project.add_threads(json!([thread(10, "Is ten() pure?")]));
    project.pull();
    let id = project.notes()[0]["id"].as_str().unwrap().to_owned();
    project.home.run(&["reply", file, &id, "It is."]);
    project.home.run(&["resolve", file, &id]);
    project.annotate("thirty()", "And this?");

    for (kind, contains, cause) in [
        ("drop_before", "7/reviews", "posts nothing twice"),
        ("secondary_rate_limit", "7/reviews", "rate limit"),
        ("drop_after", "7/reviews", "posts nothing twice"),
        ("bad_gateway", "7/comments", "posts nothing twice"),
        ("drop_after", "7/comments", "posts nothing twice"),
        ("drop_after", "resolveReviewThread", "posts nothing twice"),
    ] {
        project.control("fault", json!({"kind": kind, "method": "POST", "contains": contains}));
        assert_says(&project.fail_to_post(), &[cause]);
    }

    assert_says(&project.post(&[]), &["Nothing is new"]);
    assert_eq!(project.threads(), [&["RIGHT 10", "Is ten() pure?", "It is."][..], &["RIGHT 30", "And this?"]]);
}

#[test]
fn a_pending_review_is_left_alone() {
    let project = Project::new();
    project
        .control("pending_review", json!({"number": 7, "comments": [{"path": "a.py", "line": 10, "body": "Draft"}]}));
    project.annotate("thirty()", "And this?");

    assert_says(&project.fail_to_post(), &["review pending", "pull/7/files"]);

    assert_eq!((project.pull(), project.threads().len()), ([0, 0, 0], 1));
}
