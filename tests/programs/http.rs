//! Streamable HTTP, and the proxy that bridges stdio to it.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::*;

/// The whole response.
fn post(port: u16, target: &str, headers: &[&str], method: &str, params: Value) -> String {
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
    let host = if headers.iter().any(|header| header.starts_with("Host")) {
        String::new()
    } else {
        format!("Host: 127.0.0.1:{port}\r\n")
    };
    let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    let fixed = "Connection: close\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream";
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let mut response = String::new();
    write!(stream, "POST {target} HTTP/1.1\r\n{host}{headers}{fixed}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
        .unwrap();
    stream.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn only_a_current_token_from_a_local_origin_is_served() {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN);
    let [old, token] =
        [&["mcp", "add", "box", "--http"][..], &["mcp", "rotate", "box"]].map(|arguments| home.run(arguments));
    let ((_app, port), bearer) = (home.serve_http(&plan, 0), format!("Authorization: Bearer {token}"));
    let status = |headers: &[&str]| post(port, "/mcp", headers, "tools/list", json!({}))[9..12].to_owned();

    assert_eq!(
        [status(&[&bearer]), status(&[]), status(&[&format!("Authorization: Bearer {old}")])],
        ["200", "401", "401"]
    );
    assert_eq!(
        [status(&[&bearer, "Origin: https://example.com"]), status(&[&bearer, "Host: example.com"])],
        ["403"; 2]
    );
    assert_says(
        &post(port, "/mcp", &[&bearer], "mindle/list", json!({"path": plan, "status": "all"})),
        &["has no method"],
    );
    assert!(
        fs::read_dir(home.data())
            .unwrap()
            .all(|entry| !fs::read_to_string(entry.unwrap().path()).unwrap_or_default().contains(&token))
    );
}

#[test]
fn a_request_can_lower_its_access_and_cannot_raise_it() {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN);
    let [full, reader] = [&["full"][..], &["reader", "--read-only"]].map(|arguments| {
        format!("Authorization: Bearer {}", home.run(&[&["mcp", "add", "--http"], arguments].concat()))
    });
    let (_app, port) = home.serve_http(&plan, 0);
    let call = json!({"name": "open_file", "arguments": {"path": plan}, "_meta": {"mindle/caller": {"connection": "full", "readOnly": false}}});
    let is_refused =
        |target, bearer| post(port, target, &[bearer], "tools/call", call.clone()).contains("may not call");

    assert_eq!(
        [is_refused("/mcp", &full), is_refused("/mcp?readOnly=1", &full), is_refused("/mcp?readOnly=0", &reader)],
        [false, true, true]
    );
}

#[test]
fn a_proxy_rides_out_a_restart_and_revoking_its_token_ends_its_wait() {
    let home = Home::new();
    let container = Home::new();
    let plan = home.write("plan.md", PLAN);
    let token = home.run(&["mcp", "add", "box", "--http"]);
    let (app, port) = home.serve_http(&plan, 0);
    container.run(&["mcp", "add", "host", "--url", &format!("http://127.0.0.1:{port}/mcp"), "--secret", "TOKEN"]);
    assert_says(&container.fail(&["mcp", "proxy", "host"]), &["TOKEN is not set"]);
    let mut agent = Agent::through(container.mindle().args(["mcp", "proxy", "host"]).env("TOKEN", token), "codex");
    let wait = agent.listen();

    drop(app);
    home.annotate(&plan, "gateway", "Which?");
    let _app = home.serve_http(&plan, port);
    assert_eq!(agent.heard(&wait)[0]["annotation"]["note"], "Which?");

    let wait = agent.listen();
    home.run(&["mcp", "rm", "box"]);
    assert_says(&agent.outcome(&wait).unwrap_err(), &["revoked"]);
}

#[test]
fn the_registry_takes_no_secret() {
    let home = Home::new();
    let add = |option, value| home.fail(&["mcp", "add", "host", "--url", "http://127.0.0.1:1/mcp", option, value]);

    assert_says(&add("--header", "Authorization=Bearer abc"), &["secret"]);
    assert_says(&add("--header", "X-Note=a\r\nHost: b"), &["line break"]);
    assert_says(&add("--secret", "mindle_0123"), &["not the token"]);
}

#[cfg(target_os = "linux")]
#[test]
fn with_http_off_the_app_holds_no_tcp_socket() {
    let holds_tcp = |app: &Process| {
        let tables = ["tcp", "tcp6"]
            .map(|table| fs::read_to_string(format!("/proc/{}/net/{table}", app.0.id())).unwrap_or_default())
            .concat();
        let inodes: Vec<_> =
            tables.lines().filter_map(|line| Some(format!("socket:[{}]", line.split_whitespace().nth(9)?))).collect();
        let open = fs::read_dir(format!("/proc/{}/fd", app.0.id()))
            .unwrap()
            .filter_map(|entry| fs::read_link(entry.ok()?.path()).ok());
        open.into_iter().any(|target| inodes.iter().any(|inode| target.as_os_str() == inode.as_str()))
    };
    let (home, _screen, plan, app) = Screen::reading();
    home.run(&["mcp", "add", "box", "--http"]);
    home.launch("box").notes(&plan);

    assert!(!holds_tcp(&app));
    drop(app);
    assert!(holds_tcp(&home.serve_http(&plan, 0).0));
}
