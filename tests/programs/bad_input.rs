//! Each is refused with its cause and a remedy, and the app carries on.

use std::fs::File;
use std::io::Write;
use std::os::unix::net::UnixStream;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn files_that_cannot_be_read_are_refused_by_cause() {
    let (home, _, _app) = Home::serving();
    let mut agent = home.agent("x");
    home.write("photo.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    File::create(home.path("huge.md")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert!(home.program("mkfifo").arg("pipe.md").status().unwrap().success());
    std::os::unix::fs::symlink("loop.md", home.path("loop.md")).unwrap();

    let cases = [
        ("absent.md", "does not exist"),
        ("photo.md", "binary"),
        ("huge.md", "64 MB"),
        ("pipe.md", "not a regular file"),
        ("/dev/zero", "not a regular file"),
        ("loop.md", "Cannot read"),
    ];
    for (name, cause) in cases {
        assert_says(&agent.fail("open_file", json!({"path": home.path(name)})), &[name, cause]);
        assert_says(&home.fail(&["list", name]), &[name, cause]);
    }
    assert_eq!(agent.call("list_open_files", json!({}))["files"].as_array().unwrap().len(), 1);
}

#[test]
fn bad_arguments_are_explained_and_write_nothing() {
    let (home, plan, _app) = Home::serving();
    let id = home.annotate(&plan, "Redis", "?");
    let mut agent = home.agent("x");
    let before = home.notes(&plan);

    let cases: [(&str, Value, &[&str]); 9] = [
        ("get_annotations", json!({"path": "plan.md"}), &["relative", "absolute"]),
        ("get_annotations", json!({}), &["path"]),
        ("get_annotations", json!({"path": plan, "status": "done"}), &["done", "resolved"]),
        ("resolve_annotation", json!({"path": plan, "id": "17"}), &["no note 17", "get_annotations"]),
        ("react_to_annotation", json!({"path": plan, "id": id, "kind": "party"}), &["party", "heart"]),
        ("assign_annotation", json!({"path": plan, "id": id, "assignee": "nobody"}), &["nobody", "reader"]),
        (
            "create_annotation",
            json!({"path": plan, "text": "Backups run every day", "note": ""}),
            &["not in", "line 9"],
        ),
        ("create_annotation", json!({"path": plan, "text": "ers", "note": ""}), &["ambiguous", "line 3", "line 7"]),
        ("comment_on_annotation", json!({"path": plan, "id": id, "text": "x".repeat((256 << 10) + 1)}), &["256 KB"]),
    ];
    for (tool, arguments, parts) in cases {
        assert_says(&agent.fail(tool, arguments), parts);
    }
    assert_eq!(home.notes(&plan), before);
}

#[test]
fn a_broken_or_vanishing_client_disturbs_no_other() {
    let (home, plan, _app) = Home::serving();
    let mut bystander = home.agent("x");
    let mut broken = Agent::on_socket(&home.socket());
    let wait = bystander.listen();

    broken.send_line("{\"jsonrpc\": oops");
    assert_says(&broken.response(&Value::Null)["error"].to_string(), &["-32700", "not valid JSON"]);
    broken.send_line(&format!("{{\"id\": 77, \"padding\": \"{}\"}}", "x".repeat(4 << 20)));
    assert_says(&broken.response(&json!(77))["error"].to_string(), &["4 MB"]);
    assert_eq!(broken.notes(&plan), json!([]));
    UnixStream::connect(home.socket()).unwrap().write_all(b"{\"jsonrpc\": \"2.0\", \"id\": 1, \"meth").unwrap();
    home.agent("vanishing").listen();
    home.annotate(&plan, "Redis", "Still there?");

    assert_eq!(column(&bystander.heard(&wait), "/annotation/note"), ["Still there?"]);
}

#[test]
fn deep_nesting_opens() {
    let home = Home::new();
    let nests =
        [">".repeat(50_000), "- ".repeat(20_000), "[".repeat(50_000), "<div>".repeat(50_000), "*a _".repeat(20_000)];
    for nest in nests {
        let file = home.write("deep.md", format!("Top line.\n\n{nest} bottom"));

        let id = home.annotate(&file, "bottom", "?");

        assert_eq!(home.notes(&file)[0]["location"]["source"], "bottom");
        home.run(&["delete", "deep.md", &id]);
    }
}
