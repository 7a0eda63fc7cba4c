//! Source files, URLs and stdin.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::json;

use crate::support::*;

#[test]
fn source_and_plain_text_are_not_read_as_markdown() {
    let home = Home::new();
    let text = "#!/usr/bin/env python3\r\n\r\n# Totals\r\nprint(\"a\" *2* __name__)\r\n";
    for name in ["tool.py", "notes.TXT", "Makefile", "script"] {
        let path = home.write(name, text);
        home.annotate(&path, "# Totals print(\"a\" *2* __name__)", "Why?");
        let location = home.notes(&path)[0]["location"].take();
        assert_eq!(
            [&location["start_line"], &location["end_line"], &location["heading"]],
            [&json!(3), &json!(4), &json!(null)]
        );
    }
    for name in ["README", "Plan 2.1", "plan.MD"] {
        let path = home.write(name, PLAN);
        home.annotate(&path, "allows 100 requests", "Why?");
        assert_eq!(home.notes(&path)[0]["location"]["heading"], "Limits");
    }
}

#[test]
fn a_url_is_fetched_once_and_its_notes_are_there_the_next_time() {
    let home = Home::new();
    let site = Site::serving(&[("/docs/plan.md", "Content-Type: text/plain", PLAN)]);
    let url = site.url("/docs/plan.md");
    let app = home.serve(format!("{url}#storage").as_ref());
    let mut agent = home.agent("claude-code");

    let file = agent.call("list_open_files", json!({}))["files"][0].take();
    let path = PathBuf::from(file["path"].as_str().unwrap());
    assert_eq!((file["origin"].as_str(), fs::read_to_string(&path).unwrap().as_str()), (Some(url.as_str()), PLAN));
    agent.call("create_annotation", json!({"path": path, "text": "live in Redis", "note": "Why?"}));
    agent.call("open_file", json!({"path": path}));
    assert_says(&agent.fail("open_file", json!({"path": url})), &["absolute path"]);
    assert_eq!(site.requests(), 1);

    let hash = path.parent().unwrap().file_name().unwrap().display();
    assert!(home.data().join(format!("url-sidecars/{hash}.mindle.json")).exists());
    drop(app);
    let _app = home.serve(url.as_ref());
    assert_eq!(column(&home.agent("claude-code").notes(&path), "/note"), ["Why?"]);
}

#[test]
fn a_url_that_is_no_document_says_why() {
    let home = Home::new();
    let site = Site::serving(&[
        ("/page", "Content-Type: text/html", "<p>Hi"),
        ("/huge.md", "Content-Length: 99999999999", ""),
    ]);
    for (url, cause) in [
        (site.url("/page"), "web page"),
        (site.url("/huge.md"), "limit of 64 MB"),
        (site.url("/absent.md"), "404"),
        ("ftp://127.0.0.1/plan.md".to_owned(), "not an address"),
        ("file://elsewhere/plan.md".to_owned(), "not an address"),
    ] {
        assert_says(&home.fail(&["serve", &url]), &[&url, cause]);
    }
}

#[test]
fn stdin_opens_as_a_document_whose_notes_are_where_the_swift_app_keeps_them() {
    let home = Home::new();
    let mut app = Process(home.mindle().args(["serve", "-"]).stdin(Stdio::piped()).spawn().unwrap());
    app.0.stdin.take().unwrap().write_all(b"https://example.com/README.md").unwrap();
    eventually("the app listens", || home.socket().exists());

    let path = home.agent("claude-code").call("list_open_files", json!({}))["files"][0]["path"].take();
    home.annotate(path.as_str().unwrap().as_ref(), "README", "This one");

    assert!(home.data().join("clipboard-sidecars/3f21f45a7fd220e9.mindle.json").exists());
}

#[test]
fn a_patch_on_stdin_is_a_patch_and_a_plan_that_quotes_one_is_not() {
    let patch = "diff --git a/a.md b/a.md\n--- a/a.md\n+++ b/a.md\n@@ -1 +1 @@\n-# Old\n+# New\n";
    for (text, name) in [(patch.to_owned(), "Pasted.diff"), (format!("# Plan\n\n```\n{patch}```\n"), "Pasted.md")] {
        let home = Home::new();
        let mut app = Process(home.mindle().args(["serve", "-"]).stdin(Stdio::piped()).spawn().unwrap());
        app.0.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        eventually("the app listens", || home.socket().exists());

        let path = home.agent("claude-code").call("list_open_files", json!({}))["files"][0]["path"].take();

        assert!(path.as_str().unwrap().ends_with(name), "{path}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_window_opens_a_url_and_the_clipboard_and_cancels_a_transfer() {
    use std::io::Read;
    use std::net::TcpListener;
    use std::time::Duration;

    let (home, screen, _, _app) = Screen::reading();
    let site = Site::serving(&[("/web.md", "Content-Type: text/markdown", "From the web")]);
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();

    screen.press("ctrl+shift+l");
    screen.write(&format!("http://{}/slow.md", silent.local_addr().unwrap()));
    screen.press("Return");
    let mut request = None;
    silent.set_nonblocking(true).unwrap();
    eventually("it connects", || {
        request = silent.accept().ok();
        request.is_some()
    });
    screen.press("Escape");
    // This runs out before the transfer would time out by itself.
    let mut request = request.unwrap().0;
    request.set_read_timeout(Some(Duration::from_secs(15))).unwrap();
    request.read_to_end(&mut Vec::new()).expect("it hangs up");

    screen.press("ctrl+shift+l");
    screen.write(&site.url("/web.md"));
    screen.press("Return");
    screen.wait_for_title("web.md");
    screen.press("Escape ctrl+a ctrl+c ctrl+shift+v");
    screen.wait_for_title("Pasted.md");

    let files = home.agent("claude-code").call("list_open_files", json!({}))["files"].take();
    assert_eq!(fs::read_to_string(column(&files, "/path")[2]).unwrap(), "From the web");
}
