//! All that the first release's manual offered to agents and scripts is still there. The verdicts are in `verdicts.rs`.
//!
//! Each test repeats the calls from which its part of the record was made, so a call may be added but not taken away.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use super::help;
use super::record::Observed;
use crate::support::*;

const PAPER: &str = include_str!("../../fixtures/paper.pdf");
const PAGES: &[(&str, &str, &str)] = &[("/web.md", "Content-Type: text/plain", PLAN)];
const WAIT: &str = "wait_for_annotation_event";

/// Notes on `PLAN` with what only the window can add: labels, decided suggestions, held text and the like.
const SIDECAR: &str = include_str!("../../fixtures/released/interface-1.mindle.json");

/// Its notes are exact, edited, orphaned and on the whole document.
fn annotated_plan(home: &Home) -> PathBuf {
    let plan = home.write("plan.md", PLAN);
    fs::write(sidecar_of(&plan), SIDECAR).unwrap();
    plan
}

fn items(array: &Value) -> &[Value] {
    array.as_array().map(Vec::as_slice).unwrap_or_default()
}

fn all_pages(observed: &mut Observed, agent: &mut Agent, tool: &str, mut arguments: Value) {
    loop {
        let page = observed.call(agent, tool, arguments.clone());
        let Some(cursor) = page.get("next_cursor") else { return };
        arguments["cursor"] = cursor.clone();
    }
}

fn observe_tool(observed: &mut Observed, tool: &Value) {
    let subject = format!("tool {}", tool["name"].as_str().unwrap());
    let schema = &tool["inputSchema"];
    for (name, property) in schema["properties"].as_object().unwrap() {
        observed.fact(&subject, name, property["type"].as_str().unwrap_or("several types"));
    }
    for name in items(&schema["required"]) {
        observed.requirement(&subject, name.as_str().unwrap());
    }
}

#[test]
fn the_tools_prompts_and_resources_are_declared_by_the_helper_and_by_the_app() {
    let (home, _plan, _app) = Home::serving();

    for mut agent in [home.agent("claude-code"), Agent::on_socket(&home.socket())] {
        let mut observed = Observed::default();
        for tool in items(&agent.request("tools/list", json!({}))["result"]["tools"]) {
            observe_tool(&mut observed, tool);
        }
        for prompt in items(&agent.request("prompts/list", json!({}))["result"]["prompts"]) {
            let name = prompt["name"].as_str().unwrap();
            let response = agent.request("prompts/get", json!({"name": name}));
            observed.shape(&format!("prompt {name}"), &response["result"]);
        }
        for resource in items(&agent.request("resources/list", json!({}))["result"]["resources"]) {
            let uri = resource["uri"].as_str().unwrap();
            let response = agent.request("resources/read", json!({"uri": uri}));
            observed.fact("resources", uri, response["result"]["contents"][0]["mimeType"].as_str().unwrap());
        }
        observed.assert_keeps("declarations");
    }
}

#[test]
fn the_tools_that_read_return_every_field() {
    let home = Home::new();
    let site = Site::serving(PAGES);
    let plan = annotated_plan(&home);
    let paper = home.write("paper.pdf", PAPER);
    home.annotate(&paper, "once the window is full", "On a page");
    let lossy = home.write("lossy.md", b"Caf\xe9 au lait");
    let long = home.write("long.md", PLAN);
    for quote in ["gateway", "Redis"] {
        home.annotate(&long, quote, &"Why? ".repeat(4000));
    }
    let damaged = home.write("damaged.md", PLAN);
    fs::write(sidecar_of(&damaged), "{").unwrap();
    let binary = home.write("binary.md", b"\0\0\0\x01");
    fs::write(sidecar_of(&binary), SIDECAR).unwrap();
    let _app = home.serve(site.url("/web.md").as_ref());
    let mut agent = home.agent("claude-code");
    let mut observed = Observed::default();

    let files = agent.call("list_open_files", json!({}));
    let copy = PathBuf::from(files["files"][0]["path"].as_str().unwrap());
    for path in [&plan, &paper, &lossy, &long, &copy] {
        observed.call(&mut agent, "open_file", json!({"path": path, "focus_app": false}));
        all_pages(&mut observed, &mut agent, "get_annotations", json!({"path": path, "status": "all"}));
    }
    observed.call(&mut agent, "get_collaborators", json!({"path": plan}));
    all_pages(&mut observed, &mut agent, "search_annotations", json!({"status": "all"}));
    for number in 0..60 {
        let path = home.write(&format!("{number:0200}.md"), "Enough long names fill a page.");
        agent.call("open_file", json!({"path": path}));
    }
    all_pages(&mut observed, &mut agent, "list_open_files", json!({}));
    // The schemas name these choices only in prose.
    for (name, choices) in [("status", "open resolved wontfix all"), ("label", "question blocker nit todo suggestion")]
    {
        for choice in choices.split(' ') {
            agent.call("get_annotations", json!({"path": plan, name: choice}));
            observed.fact("get_annotations", &format!("takes {name} = {choice}"), "yes");
        }
    }
    for path in [&plan, &paper, &lossy, &copy] {
        let path = path.to_str().unwrap();
        let list = home.run(&["list", path, "--json", "--status", "all"]);
        observed.shape("mindle list --json", &serde_json::from_str(&list).unwrap());
        let export = home.run(&["export", path, "--format", "json", "--status", "all"]);
        observed.shape("mindle export --format json", &serde_json::from_str(&export).unwrap());
    }

    observed.assert_keeps("reading");
}

#[test]
fn the_tools_that_write_return_every_field() {
    let (home, plan, _app) = Home::serving();
    let paper = home.write("paper.pdf", PAPER);
    let words = (0..2000).map(|number| format!("word{number}")).collect::<Vec<_>>().join(" ");
    let long = home.write("long.md", &words);
    let mut agent = home.agent("claude-code");
    let mut observed = Observed::default();

    for (path, quote) in [(&paper, "once the window is full"), (&long, words.as_str())] {
        agent.call("open_file", json!({"path": path}));
        let note = observed.call(&mut agent, "create_annotation", json!({"path": path, "text": quote, "note": "Why?"}));
        observed.call(&mut agent, "reattach_annotation", json!({"path": path, "id": note["id"], "text": quote}));
    }
    let creation = json!({
        "path": plan, "text": "Redis", "prefix": "live in ", "suffix": " and", "note": "Why?", "suggestion": "Postgres",
    });
    let note = observed.call(&mut agent, "create_annotation", creation);
    let id = &note["id"];
    let comment =
        json!({"path": plan, "id": id, "text": "Or", "suggestion": "MySQL", "expected_revision": note["revision"]});
    let reply = observed.call(&mut agent, "comment_on_annotation", comment);
    for kind in ["+1", "heart", "laugh"] {
        let reaction = json!({"path": plan, "id": id, "kind": kind, "message_id": reply["message_id"]});
        observed.call(&mut agent, "react_to_annotation", reaction);
        observed.fact("react_to_annotation", &format!("takes kind = {kind}"), "yes");
    }
    observed.call(&mut agent, "assign_annotation", json!({"path": plan, "id": id, "assignee": "claude-code"}));
    observed.call(&mut agent, "reattach_annotation", json!({"path": plan, "id": id, "text": "every night"}));
    observed.call(&mut agent, "resolve_annotation", json!({"path": plan, "id": id}));
    let other = home.annotate(&plan, "gateway", "Which?");
    observed.call(&mut agent, "clear_annotation", json!({"path": plan, "id": other, "summary": "Named it."}));
    let refusal = agent.request("tools/call", json!({"name": "get_annotations", "arguments": {}}));
    observed.shape("a call that fails", &refusal["result"]);

    observed.assert_keeps("writing");
}

/// An agent and `mindle watch`, which hear the same events.
struct Listeners {
    agent: Agent,
    lines: Receiver<String>,
    observed: Observed,
    _watch: Process,
}

impl Listeners {
    fn start(home: &Home) -> Self {
        let mut watch = home.mindle().arg("watch").stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(watch.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            for line in output.lines().map_while(Result::ok) {
                if sender.send(line).is_err() {
                    return;
                }
            }
        });
        Self { agent: home.agent("claude-code"), lines, observed: Observed::default(), _watch: Process(watch) }
    }

    #[track_caller]
    fn hear(&mut self, kind: &str) {
        let result = self.observed.call(&mut self.agent, WAIT, json!({"timeout_seconds": 30}));
        assert_eq!(column(&result["events"], "/type"), [kind]);
        let line = self.lines.recv_timeout(PATIENCE).expect("a line from watch");
        self.observed.shape(&format!("mindle watch: {kind}"), &serde_json::from_str(&line).unwrap());
    }
}

#[test]
fn each_event_has_every_field() {
    let home = Home::new();
    let site = Site::serving(PAGES);
    let plan = home.write("plan.md", PLAN);
    let id = home.annotate(&plan, "Redis", "First wording");
    let _app = home.start(home.mindle().args(["serve", "plan.md", &site.url("/web.md")]));
    let mut other = home.agent("codex");
    let files = other.call("list_open_files", json!({}));
    let copy = PathBuf::from(files["files"][1]["path"].as_str().unwrap());
    let mut listeners = Listeners::start(&home);

    listeners.hear("created");
    let reworded = fs::read_to_string(sidecar_of(&plan)).unwrap().replace("First wording", "Second wording");
    fs::rename(home.write("next", &reworded), sidecar_of(&plan)).unwrap();
    listeners.hear("edited");
    home.run(&["resolve", "plan.md", &id]);
    fs::rename(home.write("next", &reworded), sidecar_of(&plan)).unwrap();
    listeners.hear("reopened");
    home.run(&["reply", "plan.md", &id, "And why?"]);
    listeners.hear("thread_reply");
    other.call("assign_annotation", json!({"path": plan, "id": id, "assignee": "claude-code"}));
    listeners.hear("assigned");
    home.run(&["delete", "plan.md", &id]);
    listeners.hear("deleted");
    home.annotate(&copy, "Redis", &"Why? ".repeat(4000));
    listeners.hear("created");
    let timeout = listeners.observed.call(&mut listeners.agent, WAIT, json!({"timeout_seconds": 1}));
    listeners.observed.shape("a wait that times out", &timeout);

    listeners.observed.assert_keeps("events");
}

/// The whole response to a call of `open_file`.
fn post(port: u16, target: &str, headers: &str, path: &str) -> String {
    let call = json!({"name": "open_file", "arguments": {"path": path}});
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}).to_string();
    let fixed = "Connection: close\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream";
    let length = body.len();
    let request = format!("POST {target} HTTP/1.1\r\n{headers}\r\n{fixed}\r\nContent-Length: {length}\r\n\r\n{body}");
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn the_http_route_answers_as_it_did() {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN);
    let token = home.run(&["mcp", "add", "box", "--http"]);
    let (_app, port) = home.serve_http(&plan, 0);
    let host = format!("Host: 127.0.0.1:{port}");
    let bearer = format!("Authorization: Bearer {token}");
    let mut observed = Observed::default();

    for (case, target, headers) in [
        ("with a token", "/mcp", format!("{host}\r\n{bearer}")),
        ("with a token", "/mcp?readOnly=1", format!("{host}\r\n{bearer}")),
        ("without a token", "/mcp", host.clone()),
        ("from a foreign origin", "/mcp", format!("{host}\r\n{bearer}\r\nOrigin: https://example.com")),
        ("for a foreign host", "/mcp", format!("Host: example.com\r\n{bearer}")),
    ] {
        let response = post(port, target, &headers, plan.to_str().unwrap());
        let subject = format!("POST {target} {case}");
        observed.fact(&subject, "status", &response[9..12]);
        observed.fact(&subject, "opens a file", if response.contains("open_annotations") { "yes" } else { "no" });
    }

    observed.assert_keeps("http");
}

#[test]
fn every_subcommand_and_flag_is_there() {
    let home = Home::new();
    let mut observed = Observed::default();

    help::observe(&mut observed, &|| home.mindle(), &["mindle"]);
    // No help lists this one.
    help::observe(&mut observed, &|| home.mindle(), &["mindle", "package-files"]);
    help::observe(&mut observed, &|| home.helper(), &["mindle-mcp"]);

    observed.assert_keeps("grammar");
}

/// Notes how `program` exits with the space-separated `arguments`, and the shape of its output if that is JSON.
fn observe_run(observed: &mut Observed, case: &str, mut program: Command, arguments: &str) {
    let output = program.args(arguments.split(' ')).output().unwrap();
    observed.fact(case, "exit code", &output.status.code().unwrap().to_string());
    if arguments.ends_with("--json") {
        observed.shape(case, &serde_json::from_slice(&output.stdout).unwrap());
    }
}

#[test]
fn commands_exit_and_report_as_they_did() {
    let home = Home::new();
    let site = Site::serving(PAGES);
    let plan = home.write("plan.md", PLAN);
    let mut observed = Observed::default();

    observe_run(&mut observed, "mindle, on success", home.mindle(), "list plan.md");
    observe_run(&mut observed, "mindle, on failure", home.mindle(), "list absent.md");
    observe_run(&mut observed, "mindle, on a usage error", home.mindle(), "list --no-such-flag");
    observe_run(&mut observed, "mindle-mcp, on success", home.helper(), "--version");
    observe_run(&mut observed, "mindle-mcp, on failure", home.helper(), "--workspace absent");
    observe_run(&mut observed, "mindle-mcp, on a usage error", home.helper(), "--no-such-flag");
    observe_run(&mut observed, "mindle mcp check --json, with no app", home.mindle(), "mcp check --json");
    let _app = home.serve(&plan);
    home.run(&["mcp", "add", "narrow", "--read-only", "--folder", ".", "--tool", "list_open_files", "--http"]);
    home.launch("narrow").call("list_open_files", json!({}));
    observe_run(&mut observed, "mindle mcp check --json", home.mindle(), "mcp check --json");
    home.run(&["mcp", "add", "far", "--url", &site.url("/mcp"), "--secret", "UNSET"]);
    home.write(".mindle/connections.json", r#"{"connections": {"shared": {"read_only": true}}}"#);
    observe_run(&mut observed, "mindle mcp list --json", home.mindle(), "mcp list --json");

    observed.assert_keeps("commands");
}
