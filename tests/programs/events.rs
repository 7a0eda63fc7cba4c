//! What wakes an agent, and what does not.

use std::fs;

use serde_json::json;

use crate::support::*;

#[test]
fn a_note_wakes_two_agents_and_their_replies_wake_neither() {
    let (home, plan, _app) = Home::serving();
    let mut agents = [home.agent("claude-code"), home.agent("cursor-vscode")];
    let waits = agents.each_mut().map(Agent::listen);

    let id = home.annotate(&plan, "100 requests", "Per user?");

    for (agent, wait) in agents.iter_mut().zip(&waits) {
        let events = agent.heard(wait);
        assert_eq!(column(&events, "/annotation_id"), [&id]);
        assert_eq!([&events[0]["type"], &events[0]["annotation"]["location"]["source"]], ["created", "100 requests"]);
    }
    agents[0].call("comment_on_annotation", json!({"path": plan, "id": id, "text": "Yes."}));
    let overheard = agents[1].call("wait_for_annotation_event", json!({"include_agents": "true"}));
    assert_eq!(column(&overheard["events"], "/type"), ["thread_reply"]);
    agents[1].call("comment_on_annotation", json!({"path": plan, "id": id, "text": "Agreed."}));
    assert_eq!(agents[0].events(), json!([]));
}

#[test]
fn a_call_is_answered_while_a_wait_is_pending() {
    let (home, plan, _app) = Home::serving();
    let mut agent = home.agent("x");
    let wait = agent.listen();

    agent.call("create_annotation", json!({"path": plan, "text": "Redis", "note": "Mine"}));
    home.annotate(&plan, "Backups", "Theirs");

    assert_eq!(column(&agent.heard(&wait), "/annotation/note"), ["Theirs"]);
}

#[test]
fn a_cancelled_or_abandoned_wait_loses_nothing() {
    let (home, plan, _app) = Home::serving();
    let mut agent = home.agent("x");
    let cancelled = agent.listen();
    agent.notify("notifications/cancelled", json!({"requestId": cancelled}));
    agent.call("list_open_files", json!({}));
    home.annotate(&plan, "Redis", "First");
    assert_eq!(column(&agent.events(), "/annotation/note"), ["First"]);

    let abandoned = agent.listen();
    let newer = agent.listen();
    assert_eq!(agent.heard(&abandoned), json!([]));
    home.annotate(&plan, "Backups", "Second");

    assert_eq!(column(&agent.heard(&newer), "/annotation/note"), ["Second"]);
}

#[test]
fn notes_added_and_deleted_before_an_agent_asks_yield_nothing() {
    let (home, plan, _app) = Home::serving();
    let mut agent = home.agent("x");
    agent.events();

    let ids = ["gateway", "Redis", "Backups"].map(|quote| home.annotate(&plan, quote, "?"));
    home.run(&["delete", "plan.md", &ids[0]]);
    home.run(&["delete", "plan.md", &ids[2]]);

    assert_eq!(column(&agent.events(), "/annotation_id"), [&ids[1]]);
    home.run(&["delete", "plan.md", &ids[1]]);
    assert_eq!(column(&agent.events(), "/type"), ["deleted"]);
}

#[test]
fn a_first_wait_gets_only_what_is_unanswered() {
    let (home, plan, _app) = Home::serving();
    let [answered, followed_up, resolved, _] =
        ["gateway", "Redis", "Backups", "Counters"].map(|quote| home.annotate(&plan, quote, "?"));
    home.annotate(&plan, "Storage", "");
    for id in [&answered, &followed_up] {
        home.agent("x").call("comment_on_annotation", json!({"path": plan, "id": id, "text": "So."}));
    }
    home.run(&["reply", "plan.md", &followed_up, "But why?"]);
    home.run(&["resolve", "plan.md", &resolved]);

    let events = home.agent("x").events();

    assert_eq!(column(&events, "/annotation/text"), ["Counters", "Redis"]);
    assert_eq!(column(&events, "/type"), ["created", "thread_reply"]);
}

#[test]
fn cursors_replay_advance_on_a_timeout_and_report_a_gap() {
    let (home, plan, _app) = Home::serving();
    let mut agent = home.agent("x");
    let mut wait =
        |since| agent.call("wait_for_annotation_event", json!({"timeout_seconds": "1", "since_event_id": since}));
    let start = wait(json!(null))["last_event_id"].take();
    let id = home.annotate(&plan, "Redis", "?");

    let first = wait(start.clone());
    let again = wait(start);
    let timeout = wait(first["last_event_id"].clone());
    let foreign = wait(json!(7));

    assert_eq!((first["events"].as_array().unwrap().len(), &first["events"]), (1, &again["events"]));
    assert!(timeout["last_event_id"].as_u64() > first["last_event_id"].as_u64());
    assert_eq!((&timeout["events"], &timeout["unanswered"]), (&json!([]), &json!([{"path": plan, "id": id}])));
    assert_eq!((&foreign["gap"], column(&foreign["events"], "/annotation_id")), (&json!(true), vec![id.as_str()]));
}

#[test]
fn a_note_assigned_to_an_agent_wakes_only_that_agent() {
    let (home, plan, _app) = Home::serving();
    let mut claude = home.agent("claude-code");
    let mut cursor = home.agent("cursor-vscode");
    let id = home.annotate(&plan, "Redis", "?");
    assert_eq!([claude.events(), cursor.events()].map(|events| events[0]["type"].clone()), ["created"; 2]);

    claude.call("assign_annotation", json!({"path": plan, "id": id, "assignee": "cursor"}));
    home.run(&["reply", "plan.md", &id, "Yes, you."]);

    assert_eq!(column(&cursor.events(), "/type"), ["assigned", "thread_reply"]);
    assert_eq!(claude.events(), json!([]));
}

#[test]
fn only_the_agent_whose_workspace_holds_the_file_wakes() {
    let (home, plan, _app) = Home::serving();
    fs::create_dir(home.path("elsewhere")).unwrap();
    let mut near = home.agent("a");
    let mut far = Agent::through(home.helper().current_dir(home.path("elsewhere")), "b");
    near.events();

    home.annotate(&plan, "Redis", "?");

    assert_eq!((column(&near.events(), "/type"), far.events()), (vec!["created"], json!([])));
}

#[test]
fn a_note_written_from_another_home_wakes_a_waiting_agent() {
    let (home, plan, _app) = Home::serving();
    let mut agent = home.agent("x");
    let wait = agent.listen();

    Home::new().annotate(&plan, "Redis", "From outside");

    assert_eq!(column(&agent.heard(&wait), "/annotation/note"), ["From outside"]);
}
