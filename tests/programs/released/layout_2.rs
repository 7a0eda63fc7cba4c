//! Everything in the data folder's second layout still has its effect. `tests/fixtures/released/README.md` lists it.

use std::fs;

use serde_json::{Value, json};

use super::fixture::LAYOUT_2;
use crate::support::*;

fn install() -> Home {
    let home = LAYOUT_2.install();
    fs::remove_file(home.path("courier/old.py")).unwrap();
    home
}

/// The window as it was left, with the third round of `courier` in front.
fn open() -> (Home, Screen, Process) {
    let home = install();
    let screen = Screen::new();
    let app = screen.open(&home, &mut home.mindle(), "Changes in courier");
    (home, screen, app)
}

fn json_of(home: &Home, command: &str) -> Value {
    serde_json::from_str(&home.run(&command.split(' ').chain(["--json"]).collect::<Vec<_>>())).unwrap()
}

/// Each change of each file, as `before → after`.
fn changes(home: &Home, arguments: &str) -> Vec<String> {
    let result = json_of(home, &format!("changes {arguments}"));
    let changes = result["files"].as_array().unwrap().iter().flat_map(|file| file["changes"].as_array().unwrap());
    changes.map(|change| format!("{} → {}", change["before"], change["after"]).replace('"', "")).collect()
}

#[test]
fn a_file_has_its_versions_its_verdict_and_the_tie_of_its_cleared_note() {
    let home = install();

    let versions = json_of(&home, "history plan.md")["versions"].take();
    let since_verdict = json_of(&home, "changes plan.md --base verdict")["files"][0]["changes"].take();

    assert_eq!(column(&versions, "/by"), ["outside", "claude-code", "person"]);
    assert_eq!([&versions[0]["verdict"], &versions[0]["message"]], ["changes_requested", "Raise the limit"]);
    assert_says(&home.run(&["history", "plan.md", "--show", versions[1]["id"].as_str().unwrap()]), &["ten minutes"]);
    assert_eq!(changes(&home, "plan.md"), ["100 → 500", "night → week"]);
    assert_eq!(since_verdict[0]["notes"], json!([home.notes(&home.path("plan.md"))[0]["id"]]));
    assert_eq!(since_verdict[1]["notes"], json!([]));
}

#[test]
fn what_was_reverted_in_a_file_goes_with_its_next_verdict() {
    let (home, screen, _app) = open();
    let cover = Cover::new(&screen);
    let mut agent = home.agent("codex");
    agent.call("request_review", json!({"path": home.path("plan.md")}));
    cover.wait_until_drawn(&screen, &home, &home.path("plan.md"));

    screen.press("ctrl+shift+r");

    assert_eq!(column(&agent.next_verdict()["reverted"], "/after"), ["ten"]);
}

#[test]
fn a_branch_and_a_plain_folder_are_compared_with_their_last_verdicts() {
    let home = install();

    assert_eq!(changes(&home, "courier --base verdict"), ["30 → 90"]);
    assert_eq!(changes(&home, "drafts --base verdict"), ["week → month"]);
    assert_eq!(changes(&home, "drafts"), ["week → month"]);
}

#[test]
fn notes_on_code_and_on_a_deleted_file_are_there() {
    let home = install();

    let on_code = home.notes(&home.path("courier/queue.py"));

    assert_eq!([&on_code[0]["note"], &on_code[0]["status"]], ["Use a number", "resolved"]);
    assert_eq!(column(&home.notes(&home.path("courier/old.py")), "/note"), ["Who still needs this?"]);
}

#[test]
fn the_pending_round_takes_a_verdict_that_carries_the_notes_of_the_earlier_ones() {
    let (home, screen, _app) = open();
    let mut agent = home.agent("claude-code");
    Cover::new(&screen).raise(&screen);
    screen.wait_for_title("Changes in courier");

    screen.press("ctrl+shift+r");

    let verdict = agent.next_verdict();
    assert_eq!(verdict["scope"], "your last verdict → working tree");
    assert_eq!(column(&verdict["annotations"], "/note"), ["Split this in two", "Who still needs this?"]);
}

/// Keys pass over a viewed file and a kept change, so what the first Revert writes tells that both marks hold.
#[test]
fn a_viewed_file_and_a_kept_change_stay_so() {
    let (home, screen, _app) = open();
    let queue = || fs::read_to_string(home.path("courier/queue.py")).unwrap();
    let backoff = fs::read(home.path("courier/backoff.py")).unwrap();
    for name in ["limits.py", "old.py"] {
        let restored = home.program("git").args(["-C", "courier", "checkout", "--quiet", "main", "--", name]).output();
        if !restored.unwrap().status.success() {
            fs::remove_file(home.path("courier").join(name)).unwrap();
        }
    }
    let _review = Process(home.mindle().args(["review", "courier", "--base", "main..."]).spawn().unwrap());
    eventually("the request has come", || home.run(&["inbox"]).contains("mindle review"));
    Cover::new(&screen).raise(&screen);
    screen.wait_for_title("Changes in courier");

    eventually("a change is reverted", || {
        screen.press("ctrl+j ctrl+u");
        std::thread::sleep(std::time::Duration::from_millis(500));
        queue().contains("step_20 = 20")
    });

    assert_says(&queue(), &["step_10 = a"]);
    assert_eq!(fs::read(home.path("courier/backoff.py")).unwrap(), backoff);
}

#[test]
fn the_copy_of_a_file_that_a_revert_removed_is_still_there() {
    let (home, screen, app) = open();

    screen.quit(app);

    assert_eq!(home.files_holding("only here").len(), 1);
}

#[test]
fn a_note_that_was_sent_and_not_answered_wakes_the_next_agent() {
    let home = install();
    let _app = home.serve(&home.path("plan.md"));

    let monitor = Monitor::start(&home, &["--tag", "codex"]);

    assert_says(&monitor.line(), &[home.notes(&home.path("plan.md"))[1]["id"].as_str().unwrap()]);
}

#[test]
fn agents_servers_secrets_and_the_last_reply_are_known() {
    let (home, screen, _app) = open();

    let agent = json_of(&home, "agent list")["agents"][0].take();
    let servers = json_of(&home, "mcp list")["connections"].take();
    assert!(home.mindle().current_dir(home.path("courier")).arg("last").status().unwrap().success());

    assert_eq!([&agent["command"], &agent["mcp"]], [&json!(["helper-acp", "--quiet"]), &json!(["tracker"])]);
    assert_eq!([&servers[0]["command"], &servers[1]["url"]], ["tracker-mcp", "https://wiki.example.com/mcp"]);
    assert_eq!([&servers[0]["references_resolve"], &servers[1]["disabled"]], [true, true]);
    screen.wait_for_title("Reply.md");
}

#[test]
fn disconnect_takes_out_what_connect_wrote_and_nothing_else() {
    let home = install();

    assert!(home.with_bin(home.mindle()).arg("disconnect").output().unwrap().status.success());

    let in_home = |name: &str| home.data().with_file_name(name);
    assert_eq!([".claude", ".claude.json", ".codex"].map(|name| in_home(name).exists()), [false; 3]);
    let cursor: Value = serde_json::from_slice(&fs::read(in_home(".cursor/mcp.json")).unwrap()).unwrap();
    assert_eq!(cursor, json!({"mcpServers": {"other": {"command": "other-mcp"}}}));
}

#[test]
fn a_verdict_goes_to_the_branch_that_was_checked_out_and_is_otherwise_only_to_be_read() {
    let home = install();
    let rounds = |folder: &str| json_of(&home, &format!("history {folder}"))["rounds"].take();
    assert_eq!(column(&rounds("courier"), "/message"), ["First round", "Second round"]);
    assert_eq!(column(&rounds("courier"), "/branch"), ["retry", "retry"]);

    assert_eq!(column(&rounds("ledger"), "/message"), ["Round half up"]);
    assert_eq!(column(&rounds("ledger"), "/branch"), [""]);
    assert_says(&home.fail(&["changes", "ledger", "--base", "verdict"]), &["No verdict"]);

    let mut git = home.program("git");
    git.env("GIT_COMMITTER_DATE", "2030-01-01T00:00:00Z")
        .args(["-C", "courier", "checkout", "--quiet", "-b", "sibling"]);
    assert!(git.status().unwrap().success());
    assert_eq!(rounds("courier"), json!([]));
}

#[test]
fn lines_that_a_note_named_in_another_file_are_tied_to_it() {
    let (home, _screen, _app) = open();

    let change = json_of(&home, "changes courier --base verdict")["files"][0]["changes"][0].take();

    assert_eq!(change["notes"], json!([home.notes(&home.path("courier/queue.py"))[0]["id"]]));
}
