//! Many files, many calls, and files that are slow.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::*;

fn count_in_proc(app: &Process, what: &str) -> usize {
    std::fs::read_dir(format!("/proc/{}/{what}", app.0.id())).unwrap().count()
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
