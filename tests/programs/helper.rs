//! The helper and the socket, as the app comes and goes.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::process::Stdio;

use rustix::process::Signal;
use serde_json::json;

use crate::support::*;

#[test]
fn the_helper_may_start_before_the_app() {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN);
    let mut agent = home.agent("x");
    assert_says(&agent.fail("list_open_files", json!({})), &[home.socket().to_str().unwrap(), "Open Mindle"]);
    assert!(!home.data().exists(), "the helper has no side effects");
    let wait = agent.listen();

    let _app = home.serve(&plan);
    home.annotate(&plan, "Redis", "There now?");

    assert_eq!(column(&agent.heard(&wait), "/annotation/note"), ["There now?"]);
}

#[test]
fn a_wait_rides_out_a_crash_and_its_stale_socket() {
    let (home, plan, app) = Home::serving();
    let mut agent = home.agent("x");
    agent.events();
    let wait = agent.listen();

    app.stop(Signal::KILL);
    assert!(home.socket().exists());
    home.annotate(&plan, "Redis", "While it was down");
    let _app = home.serve(&plan);

    assert_eq!(column(&agent.heard(&wait), "/annotation/note"), ["While it was down"]);
}

#[test]
fn a_second_server_exits_and_leaves_the_first_alone() {
    let (home, plan, _app) = Home::serving();

    assert_says(&home.fail(&["serve", "plan.md"]), &["already running"]);
    assert_says(&home.fail(&["plan.md"]), &["mindle serve", "no window"]);
    assert_eq!(home.agent("x").notes(&plan), json!([]));
}

#[test]
fn another_programs_socket_is_left_alone() {
    let home = Home::new();
    fs::create_dir(home.data()).unwrap();
    let _listener = UnixListener::bind(home.socket()).unwrap();

    assert_says(&home.fail(&["serve"]), &["Another program", "--socket"]);
    assert!(home.socket().exists());
}

#[test]
fn the_socket_is_private_and_goes_with_the_app() {
    for signal in [Signal::INT, Signal::TERM] {
        let (home, _, app) = Home::serving();
        assert_eq!(home.data().metadata().unwrap().permissions().mode() & 0o777, 0o700);

        assert!(app.stop(signal).success());

        assert!(!home.socket().exists());
    }
}

#[test]
fn a_socket_path_that_is_too_long_is_named() {
    let home = Home::new();

    assert_says(&home.fail(&["serve", "--socket", &"s".repeat(104)]), &["103 bytes"]);
}

#[test]
fn the_helper_exits_when_its_input_closes_and_keeps_private_methods_private() {
    let (home, plan, _app) = Home::serving();

    let refused = home.agent("x").request("mindle/list", json!({"path": plan, "status": "all"}));
    let output = home.helper().stdin(Stdio::null()).output().unwrap();

    assert_eq!(refused["error"]["code"], -32601);
    assert!(output.status.success() && output.stdout.is_empty());
}
