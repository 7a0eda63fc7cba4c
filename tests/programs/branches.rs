//! What agents and scripts are told of a branch, and which of them hears its notes and its verdict.

use std::fs;

use serde_json::{Value, json};

use crate::change_sets::{git, repository, sides};
use crate::support::*;

fn changes(home: &Home) -> Value {
    serde_json::from_str(&home.run(&["changes", "work", "--json"])).unwrap()
}

/// `a.py` has changed on the branch `login`.
fn on_a_branch() -> Home {
    let home = repository(&[("a.py", "limit = 1\nburst = 1\n")]);
    git(&home, &["checkout", "-b", "login"]);
    home.write("work/a.py", "limit = 2\nburst = 2\n");
    home
}

fn agent_in(home: &Home, folder: &str) -> Agent {
    Agent::through(home.helper().current_dir(home.path(folder)), "claude-code")
}

#[test]
fn a_folders_changes_name_the_branch_its_commits_and_what_is_uncommitted_or_not_shown() {
    let home = on_a_branch();
    git(&home, &["commit", "--all", "--message=Raise them\n\nBoth were too low."]);
    git(&home, &["restore", "--source=main", "a.py"]);
    home.write("work/new.py", "pass\n");

    let result = changes(&home);

    let commit = home.tool("git", &["-C", "work", "rev-parse", "HEAD"]);
    assert_eq!(
        [&result["branch"], &result["commit"], &result["uncommitted"]],
        [&json!("login"), &json!(commit.trim()), &json!(2)]
    );
    assert_eq!(
        result["commits"],
        json!([{"id": commit.trim(), "subject": "Raise them", "body": "Both were too low."}])
    );
    assert_eq!(result["not_shown"][0]["path"], json!(home.path("work/a.py")));
    git(&home, &["checkout", "--detach"]);
    assert_eq!(changes(&home).get("branch"), None);
}

#[test]
fn a_trunk_with_nothing_to_show_offers_its_latest_commits() {
    let home = repository(&[("a.py", "pass\n")]);

    assert_says(&home.run(&["changes", "work"]), &["no changes", "^!'  Start"]);
}

#[test]
fn every_byte_that_differs_is_a_change_and_no_encoding_is_guessed() {
    let home =
        repository(&[(".gitattributes", "named.c working-tree-encoding=windows-1252\n"), ("start.sh", "echo one\n")]);
    let cases: [(&str, &[u8], &[u8]); 4] = [
        ("accents.php", b"cr\xE8me\n", "cr\u{FFFD}me\n".as_bytes()),
        ("japanese.txt", b"\x93\xFA\x96\x7B\n", b"\x92\x86\x96\x7B\n"),
        ("latin.txt", b"z\xE4hlen\n", b"z\xF6hlen\n"),
        ("named.c", b"Gr\xF6\xDFe 1\n", b"Gr\xF6\xDFe 2\n"),
    ];
    for (name, before, _) in cases {
        home.write(&format!("work/{name}"), before);
    }
    git(&home, &["add", "--all"]);
    git(&home, &["commit", "--message=More"]);
    home.annotate(&home.path("work/named.c"), "1", "With a note, its text is read from the disk too");
    for (name, _, after) in cases {
        home.write(&format!("work/{name}"), after);
    }
    home.write("work/start.sh", "\u{FEFF}echo two\n");

    let result = changes(&home);

    let files = result["files"].as_array().unwrap();
    assert_eq!(files.iter().map(|file| file["changes"].as_array().unwrap().len()).collect::<Vec<_>>(), [1, 2, 1, 1, 1]);
    assert_says(&sides(&files[2]).to_string(), &["E4", "F6"]);
    assert_eq!(sides(&files[3]), json!([["1", "2"]]));
    assert_says(files[4]["remark"].as_str().unwrap(), &["gained a byte order mark"]);
}

#[test]
fn an_lfs_file_is_compared_by_its_contents_if_those_are_here_and_never_by_its_pointer() {
    let id = "ab".repeat(32);
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{id}\nsize 8\n");
    let home = repository(&[(".gitattributes", "*.csv filter=lfs\n"), ("rates.csv", &pointer)]);
    home.write("work/rates.csv", "north,5\n");
    let file = changes(&home)["files"][0].take();
    assert_eq!(sides(&file), json!([["", "north,5"]]));
    assert_says(file["remark"].as_str().unwrap(), &["LFS filter", "cannot be read"]);

    home.write(&format!("work/.git/lfs/objects/ab/ab/{id}"), "north,4\n");

    assert_eq!(sides(&changes(&home)["files"][0]), json!([["4", "5"]]));
}

#[test]
fn a_note_of_another_branch_is_left_out_of_lists_and_found_by_its_id() {
    let home = on_a_branch();
    let file = home.path("work/a.py");
    home.run(&["keep", "work/a.py"]);
    let id = home.annotate(&file, "limit = 2", "Why?");
    git(&home, &["commit", "--all", "--message=Login"]);
    git(&home, &["checkout", "-b", "stacked"]);
    assert_eq!(column(&home.notes(&file), "/location/state"), ["exact"]);
    git(&home, &["checkout", "-b", "tax", "main"]);
    git(&home, &["branch", "--delete", "--force", "login"]);
    let _app = home.serve(&home.path("work"));
    let mut agent = agent_in(&home, "work");

    assert_eq!(home.notes(&file), json!([]));
    assert_eq!(
        agent.call("get_annotations", json!({"path": file, "id": id}))["annotations"][0]["other_branch"],
        "login"
    );
    let inbox: Value = serde_json::from_str(&home.run(&["inbox", "--json"])).unwrap();
    assert_eq!([&inbox["items"][0]["project"], &inbox["items"][0]["branch"]], ["work", "login"]);
}

#[test]
fn an_open_repository_covers_its_worktrees_within_the_grant_and_lists_their_notes_once() {
    let home = repository(&[("plan.md", PLAN)]);
    home.annotate(&home.path("work/plan.md"), "Redis", "Why?");
    git(&home, &["add", "--all"]);
    git(&home, &["commit", "--message=Note"]);
    git(&home, &["worktree", "add", "../sibling"]);
    git(&home, &["worktree", "add", "trees/inner"]);
    let _app = home.serve(&home.path("work"));
    let sibling = json!({"path": home.path("sibling")});

    assert_eq!(agent_in(&home, "sibling").call("get_changes", sibling.clone())["branch"], "sibling");
    assert_eq!(home.run(&["inbox", "work"]).matches("Why?").count(), 1);
    home.run(&["mcp", "add", "confined", "--folder", "work"]);
    let mut confined = home.launch("confined");
    assert_says(&confined.fail("get_changes", sibling), &["may reach"]);
}

#[test]
fn a_note_with_no_tab_in_a_repository_goes_to_no_agent_in_another() {
    let home = on_a_branch();
    fs::create_dir(home.path("other")).unwrap();
    home.tool("git", &["-C", "other", "init"]);
    let _app = home.serve(&home.path("work"));
    let mut stranger = agent_in(&home, "other");
    let mut with_no_project = Agent::on_socket(&home.socket());

    home.annotate(&home.path("work/a.py"), "limit", "Why?");

    assert_eq!(stranger.events(), json!([]));
    assert_eq!(column(&with_no_project.events(), "/annotation/note"), ["Why?"]);
}

#[cfg(target_os = "linux")]
fn with_window(home: &Home) -> (Screen, Process) {
    let screen = Screen::new();
    let app = screen.open(home, home.mindle().arg(home.path("work/a.py")), "a.py");
    screen.press("ctrl+shift+p");
    screen.wait_for_title("Changes in work · login");
    (screen, app)
}

#[test]
#[cfg(target_os = "linux")]
fn new_notes_wait_for_the_verdict_which_comes_first_and_says_what_it_is_on() {
    let home = on_a_branch();
    let (screen, _app) = with_window(&home);
    let (file, mut agent) = (home.path("work/a.py"), agent_in(&home, "work"));
    let earlier: Vec<_> = (0..9).map(|_| home.annotate(&file, "burst", &"Long. ".repeat(500))).collect();
    agent.call("request_review", json!({"path": home.path("work")}));
    screen.wait_for_request("Changes in work");
    home.annotate(&file, "limit", "Waits");
    assert_says(&home.run(&["inbox"]), &["Waiting on an agent: 9"]);

    screen.press("ctrl+shift+r");
    eventually("the verdict is stored", || home.run(&["history", "work"]).contains("changes_requested"));
    eventually("it is on its way", || !home.run(&["inbox", "--json"]).contains("review_id"));

    let page = agent.call("wait_for_annotation_event", json!({}));
    let verdict = &page["events"][0];
    assert_eq!(
        [&verdict["branch"], &verdict["uncommitted"], &verdict["open_annotations"]],
        [&json!("login"), &json!(1), &json!(10)]
    );
    let mut rest = Vec::new();
    while rest.len() + page["events"].as_array().unwrap().len() <= earlier.len() + 1 {
        rest.extend(column(&agent.events(), "/type").into_iter().map(str::to_owned));
    }
    assert!(page["more"] == true && rest.iter().all(|kind| kind == "created"), "{rest:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn after_a_restart_a_note_still_waits_for_the_verdict_and_is_for_no_agent_in_another_worktree() {
    let home = on_a_branch();
    git(&home, &["worktree", "add", "-b", "other", "../other"]);
    let (screen, app) = with_window(&home);
    let (mut own, mut neighbour) = (agent_in(&home, "work"), agent_in(&home, "other"));
    own.call("request_review", json!({"path": home.path("work")}));
    home.annotate(&home.path("work/a.py"), "limit", "Waits");
    screen.quit(app);

    let _app = screen.open(&home, &mut home.mindle(), "Changes in work");
    assert_eq!([neighbour.events(), own.events()], [json!([]), json!([])]);
    screen.wait_for_request("Changes in work");
    screen.press("ctrl+shift+r");
    eventually("the verdict is stored", || home.run(&["history", "work"]).contains("changes_requested"));

    assert_eq!(neighbour.events(), json!([]));
    assert_eq!(column(&own.next_verdict()["annotations"], "/note"), ["Waits"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_waiting_note_is_sent_by_a_reply_or_when_its_agent_leaves() {
    let home = on_a_branch();
    let (_screen, _app) = with_window(&home);
    let (file, mut asker) = (home.path("work/a.py"), agent_in(&home, "work"));
    let mut other = Agent::through(home.helper().current_dir(home.path("work")), "codex");
    asker.call("request_review", json!({"path": home.path("work")}));
    let first = home.annotate(&file, "limit", "First");
    home.annotate(&file, "burst", "Second");
    assert_eq!(other.events(), json!([]));

    home.run(&["reply", "work/a.py", &first, "Now, please"]);
    assert_eq!(column(&other.events(), "/annotation/note"), ["First"]);

    let wait = other.listen();
    drop(asker);
    assert_eq!(column(&other.heard(&wait), "/annotation/note"), ["Second"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_persons_own_review_wakes_the_projects_agent_for_a_note_and_for_the_verdict() {
    let home = on_a_branch();
    let (screen, _app) = with_window(&home);
    fs::create_dir(home.path("other")).unwrap();
    let monitor = Monitor::start(&home, &["--workspace", "work"]);
    let mut at_a_terminal = home.program("script");
    at_a_terminal.args(["-qec", &format!("{} review work", env!("CARGO_BIN_EXE_mindle")), "/dev/null"]);
    let mut review =
        Process(at_a_terminal.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::null()).spawn().unwrap());
    eventually("it waits", || home.run(&["inbox", "--json"]).contains("review_id"));

    let id = home.annotate(&home.path("work/a.py"), "limit", "Why?");
    assert_says(&monitor.line(), &[&id]);
    screen.press("ctrl+shift+r");

    assert_eq!(review.0.wait().unwrap().code(), Some(3));
    assert_says(&monitor.line(), &["verdict"]);
    assert!(!agent_in(&home, "other").events().to_string().contains("review_submitted"));
    let verdict = agent_in(&home, "work").next_verdict();
    assert_eq!((verdict.get("review_id"), &verdict["verdict"]), (None, &json!("changes_requested")));
}

#[test]
fn over_a_thousand_changed_files_are_read_back_and_still_no_filter_runs() {
    let home = repository(&[(".gitattributes", "*.csv filter=packed\n"), ("rates.csv", "north,4\n")]);
    let trace = home.path("filter has run");
    git(&home, &["config", "filter.packed.clean", &format!("touch '{}'; cat", trace.display())]);
    home.write("work/rates.csv", "north,5\n");
    for number in 0..1001 {
        home.write(&format!("work/{number:04}.py"), format!("step = {number}\n"));
    }

    let result = changes(&home);

    assert_eq!(sides(&result["files"][1000]), json!([["", "step = 1000"]]));
    assert!(!trace.exists());
}
