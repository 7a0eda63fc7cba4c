//! Many files, many calls, and files that are slow.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::*;

fn count_in_proc(app: &Process, what: &str) -> usize {
    fs::read_dir(format!("/proc/{}/{what}", app.0.id())).unwrap().count()
}

#[test]
fn a_client_that_reads_no_answers_is_slowed_down_and_loses_none() {
    let (home, plan, app) = Home::serving();
    home.annotate(&plan, "Redis", &"Why? ".repeat(1000));
    let mut stream = UnixStream::connect(home.socket()).unwrap();
    let hello =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}});
    writeln!(stream, "{}", json!({"jsonrpc": "2.0", "id": "hello", "method": "initialize", "params": hello})).unwrap();
    writeln!(stream, "{}", json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).unwrap();
    stream.set_write_timeout(Some(Duration::from_secs(2))).unwrap();

    let params = json!({"name": "get_annotations", "arguments": {"path": plan}});
    let mut sent = 0;
    while sent < 3000 {
        let call = json!({"jsonrpc": "2.0", "id": sent, "method": "tools/call", "params": params});
        if stream.write_all(format!("{call}\n").as_bytes()).is_err() {
            break;
        }
        sent += 1;
    }

    assert!(sent < 3000, "every call was taken in");
    assert!(count_in_proc(&app, "task") < 80);
    assert_eq!(column(&home.agent("other").notes(&plan), "/text"), ["Redis"]);
    for line in BufReader::new(&stream).lines().skip(1).take(sent) {
        let answer: Value = serde_json::from_str(&line.unwrap()).unwrap();
        assert_eq!(answer["result"]["structuredContent"]["total"], 1);
    }
}

#[test]
fn cancelled_calls_do_not_use_up_a_clients_share() {
    let (home, plan, _app) = Home::serving();
    let mut agent = home.agent("x");

    for _ in 0..100 {
        let wait = agent.begin("wait_for_annotation_event", json!({"timeout_seconds": 50}));
        agent.notify("notifications/cancelled", json!({"requestId": wait}));
    }

    assert_eq!(agent.notes(&plan), json!([]));
}

#[test]
fn files_that_an_agent_has_read_are_let_go() {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN);
    let files: Vec<_> = (0..300).map(|number| home.write(&format!("docs/{number}.md"), PLAN)).collect();
    let limited = ["-c", r#"ulimit -n 256 && exec "$0" serve plan.md docs"#, env!("CARGO_BIN_EXE_mindle")];
    let app = home.start(home.program("sh").args(limited));
    let mut agent = home.agent("x");
    // The watcher opens its own descriptors a moment after the start.
    let wait = agent.listen();
    Home::new().annotate(&plan, "Redis", "Before");
    assert_eq!(column(&agent.heard(&wait), "/annotation/note"), ["Before"]);
    let before = count_in_proc(&app, "fd");

    for file in &files {
        assert_eq!(agent.notes(file), json!([]));
    }

    eventually("the descriptors are given back", || count_in_proc(&app, "fd") <= before);
    home.annotate(&plan, "Backups", "After");
    assert_eq!(column(&Home::new().notes(&plan), "/note"), ["Before", "After"]);
}

/// A write gives up on a lock after ten seconds. If all else had to wait for that, the blocked note would be refused.
#[test]
fn a_locked_folder_holds_up_only_the_write_to_its_own_document() {
    let home = Home::new();
    let slow = home.write("slow/plan.md", PLAN);
    let free = home.write("free/plan.md", PLAN);
    let app = home.start(home.mindle().arg("serve").args([&slow, &free]));
    let mut blocked = home.agent("claude-code");
    let mut other = home.agent("codex");
    let lock = File::open(home.path("slow")).unwrap();
    lock.lock().unwrap();

    let write = blocked.begin("create_annotation", json!({"path": slow, "text": "Redis", "note": "Late"}));
    eventually("the write waits for the lock", || {
        let mut descriptors = fs::read_dir(format!("/proc/{}/fd", app.0.id())).unwrap().flatten();
        descriptors.any(|entry| entry.path().read_link().is_ok_and(|target| target == home.path("slow")))
    });

    assert_eq!(other.events(), json!([]));
    let wait = other.listen();
    home.annotate(&free, "Backups", "Meanwhile");
    assert_eq!(column(&other.heard(&wait), "/annotation/note"), ["Meanwhile"]);
    assert_eq!(column(&blocked.notes(&free), "/note"), ["Meanwhile"]);
    assert_eq!(other.notes(&slow), json!([]));
    lock.unlock().unwrap();
    blocked.outcome(&write).unwrap();
    assert_eq!(column(&home.notes(&slow), "/note"), ["Late"]);
}
