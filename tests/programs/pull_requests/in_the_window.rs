//! A pull request with no checkout, and a colleague's thread on its way to the agent and back.

use super::*;
use crate::review::{outcome, spawn_with};

const ADDRESS: &str = "https://github.com/owner/project/pull/7";

fn choose(screen: &Screen, command: &str) {
    screen.press("ctrl+k");
    screen.write(command);
    screen.press("Return");
}

#[test]
fn a_pull_request_is_reviewed_in_rounds_across_a_force_push_and_the_clone_stays_as_it_is() {
    let (project, screen) = (Project::new(), Screen::new());
    let home = &project.home;
    project.add_threads(json!([thread(10, "Is ten() pure?")]));
    project.git("checkout main");
    let written = write_times(&home.path("project"));
    let review = || spawn_with(screen.shows(home.mindle().args(["review", "--pr", "7", "project"])), "");
    let mut app = screen.open(home, home.mindle().arg(ADDRESS), "Changes in project · #7");
    let mut agent = home.agent("claude-code");
    let folder = PathBuf::from(agent.call("list_open_files", json!({}))["files"][0]["path"].as_str().unwrap());
    let file = folder.join("a.py");

    let first = review();
    eventually("the request has come", || home.run(&["inbox"]).contains("review"));
    screen.wait_for_request("Changes in project · #7");
    screen.draft("thirty()", "Name it better");
    screen.press("Return");
    eventually("the note is stored", || home.notes(&file).to_string().contains("Name it"));
    screen.press("ctrl+shift+r");
    assert_eq!(outcome(first).0, 3);
    home.run(&["pr", "post", "project", "--pr", "7", "--yes"]);

    assert_eq!(project.threads(), [["RIGHT 10", "Is ten() pure?"], ["RIGHT 30", "Name it better"]]);
    assert_eq!(project.reviews(), [["CHANGES_REQUESTED", ""]]);
    assert_eq!((agent.events(), file.exists()), (json!([]), false));
    assert_eq!(write_times(&home.path("project")), written);

    project.git("checkout work");
    project.edit("thirty()", "count_days()");
    project.force_push();
    let shown = home.run(&["pr", "post", "project", "--pr", "7", "--event", "approve", "--dry-run"]);
    assert_says(&shown, &["what you have here is at", "text that you have not seen"]);
    choose(&screen, "Pull from GitHub");
    eventually("the push is the new round", || {
        let changes = agent.call("get_changes", json!({"path": folder})).to_string();
        changes.contains("count_days") && !changes.contains("+step_10")
    });
    assert!(app.0.try_wait().unwrap().is_none());
}

#[test]
fn one_key_sends_a_thread_to_the_agent_whose_answer_goes_back() {
    let (project, screen) = (Project::new(), Screen::new());
    let (home, folder) = (&project.home, project.home.path("project"));
    let ids = project.add_threads(json!([thread(10, "Is ten() pure?"), thread(30, "Not for the agent")]));
    let _app = screen.open(home, home.mindle().arg(&folder), "");
    let mut agent = home.agent("claude-code");
    agent.call("request_review", json!({"path": folder}));
    screen.wait_for_request("Changes in project · work");
    // The next round does not have the file that the threads are on.
    screen.press("ctrl+shift+r");
    agent.next_verdict();
    agent.call("request_review", json!({"path": folder}));
    choose(&screen, "Pull from GitHub");
    eventually("they wait in the inbox", || home.run(&["inbox"]).contains("Not for the agent"));

    screen.wait_for_request("Changes in project · work");
    let idle = Monitor::start(home, &["--workspace", "project"]);
    screen.press("ctrl+bracketright ctrl+t");

    assert_says(&idle.line(), &["a.py"]);
    let notes = agent.notes(&project.file);
    assert_eq!(column(&notes, "/note"), ["Is ten() pure?"]);
    screen.press("ctrl+shift+r");
    assert_eq!(column(&agent.next_verdict()["annotations"], "/note"), ["Is ten() pure?"]);
    project.edit("ten()", "10.0");
    agent.call(
        "clear_annotation",
        json!({"path": project.file, "id": notes[0]["id"], "summary": "It is a constant now."}),
    );
    project.force_push();
    project.post(&["--include", "agents"]);
    assert_eq!(project.threads()[0][2], "_Written by an agent (claude-code):_\n\nIt is a constant now.");
    assert_eq!(project.on_github()["threads"][0]["is_resolved"], true);

    agent.events();
    project.control("reply", json!({"thread": ids[0], "author": "colleague", "body": "Not yet."}));
    project.control("resolve", json!({"thread": ids[0], "is_resolved": false}));
    project.pull();
    assert_eq!((agent.events(), column(&agent.notes(&project.file), "/status")), (json!([]), vec!["resolved"]));
    assert_says(&home.run(&["inbox"]), &["Not yet."]);
    assert_says(&project.post(&["--include", "agents"]), &["Nothing is new"]);
}
