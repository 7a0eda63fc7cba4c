//! Posting a review.

use super::*;

#[test]
fn notes_go_on_their_lines_or_else_in_the_reviews_text_and_only_once() {
    let project = Project::new();
    project.annotate("ten()", "Is it pure?");
    project.annotate("step_29 = 29\nstep_30", "These two");
    project.annotate("step_20 = 20", "Outside the diff");
    let private = project.annotate("thirty()", "Only for me");
    let options = ["--event", "request-changes", "--message", "Nearly.", "--leave-out", &private];

    let shown = project.home.run(&[&["pr", "post", "project", "--dry-run"][..], &options].concat());
    assert_says(&shown, &["A review: request changes", "On a.py:10\n    Is it pure?", "Left out"]);
    assert!(project.threads().is_empty());
    project.post(&options);

    assert_eq!(project.threads(), [["RIGHT 10", "Is it pure?"], ["RIGHT 29-30", "These two"]]);
    let text = "Nearly.\n\n---\n\n**`a.py:20`**\n\n```\nstep_20 = 20\n```\n\nOutside the diff";
    assert_eq!(project.reviews(), [["CHANGES_REQUESTED", text]]);
    assert_says(&project.post(&options), &["Nothing is new"]);
    assert_eq!((project.pull()[0], project.notes().as_array().unwrap().len()), (0, 4));
}

#[test]
fn nothing_is_posted_unless_the_person_agrees() {
    let project = Project::new();
    project.annotate("ten()", "Is it pure?");

    let output = project.home.mindle().args(["pr", "post", "project"]).stdin(Stdio::null()).output().unwrap();

    assert_eq!((output.status.code(), project.threads().len()), (Some(1), 0));
}

#[test]
fn an_agents_words_are_left_out_unless_chosen_and_then_are_marked_as_its_own() {
    let project = Project::new();
    let _app = project.home.serve(&project.home.path("project"));
    let suggestion = json!({"path": project.file, "text": "ten()", "note": "Simpler", "suggestion": "10"});
    project.home.agent("claude-code").call("create_annotation", suggestion);

    assert_says(&project.post(&[]), &["Nothing is new", "by claude-code"]);
    project.post(&["--include", "agents"]);

    let text = "_Written by an agent (claude-code):_\n\nSimpler\n\n```suggestion\nstep_10 = 10\n```";
    assert_eq!(project.threads(), [["RIGHT 10", text]]);
}

#[test]
fn a_note_that_an_agent_has_answered_is_left_out_unless_chosen() {
    let project = Project::new();
    let _app = project.home.serve(&project.home.path("project"));
    let id = project.annotate("ten()", "Is it pure?");
    project.home.agent("codex").call("comment_on_annotation", json!({"path": project.file, "id": id, "text": "Yes."}));

    assert_says(&project.post(&[]), &["Nothing is new"]);
    project.post(&["--include", &id]);

    assert_eq!(project.threads(), [["RIGHT 10", "Is it pure?"]]);
}

#[test]
fn a_reply_goes_into_its_thread_and_resolves_it_after_a_force_push() {
    let project = Project::new();
    project.add_threads(json!([thread(10, "Is ten() pure?")]));
    project.pull();
    let (file, id) = (project.file.to_str().unwrap(), project.notes()[0]["id"].as_str().unwrap().to_owned());
    project.edit("ten()", "10.0");
    project.force_push();
    project.home.run(&["reply", file, &id, "It was not, so it is gone."]);
    project.home.run(&["resolve", file, &id]);

    project.post(&[]);

    assert_eq!(project.threads(), [["RIGHT 10", "Is ten() pure?", "It was not, so it is gone."]]);
    assert_eq!(project.on_github()["threads"][0]["is_resolved"], true);
    assert_eq!(project.pull(), [0, 2, 0]);
}

#[test]
fn with_unpushed_changes_a_note_has_githubs_line_or_goes_in_the_text() {
    let project = Project::new();
    project.edit("step_1 = 1\n", "import os\n\nstep_1 = 1\n");
    project.edit("thirty()", "unpushed()");
    project.annotate("ten()", "Is it pure?");
    project.annotate("unpushed()", "New here");

    assert_says(&project.post(&[]), &["you have uncommitted changes"]);

    assert_eq!(project.threads(), [["RIGHT 10", "Is it pure?"]]);
    assert_says(&project.reviews()[0][1], &["unpushed()", "New here"]);
}

#[test]
fn a_verdict_on_ones_own_pull_request_is_a_comment_that_says_it() {
    let project = Project::with(json!({"author": "reviewer"}));

    assert_says(&project.post(&["--event", "approve"]), &["your own pull request"]);

    assert_eq!(project.reviews(), [["COMMENTED", "Approved."]]);
}

#[test]
fn a_note_that_is_edited_after_it_was_posted_is_named() {
    let project = Project::new();
    project.annotate("ten()", "Is it pure?\n\nIt looks wrong.");
    project.annotate("thirty()", "Stays as it is");
    project.annotate("step_20 = 20", "Outside the diff");
    project.post(&[]);
    assert!(!project.post(&[]).contains("other words"));

    for stored in project.home.files_holding("It looks wrong.").into_iter().chain([sidecar_of(&project.file)]) {
        if let Ok(notes) = std::fs::read_to_string(&stored) {
            std::fs::write(stored, notes.replace("\\n\\nIt looks wrong.", "").replace("the diff", "it")).unwrap();
        }
    }

    assert_says(&project.post(&[]), &["other words than you have here, at a.py:10, an earlier review. "]);
}

#[test]
fn what_is_posted_unasked_comes_before_what_has_to_be_chosen() {
    let project = Project::new();
    let _app = project.home.serve(&project.home.path("project"));
    let note = json!({"path": project.file, "text": "ten()", "note": "An agent's"});
    project.home.agent("claude-code").call("create_annotation", note);
    project.annotate("thirty()", "The person's");

    let shown = project.home.run(&["pr", "post", "project", "--dry-run", "--include", "agents"]);

    assert!(shown.find("a.py:30").unwrap() < shown.find("a.py:10").unwrap(), "{shown}");
}
