//! What has changed in a repository, as agents and scripts get it.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::*;

const PLAN: &str = "# Plan\n\nA lease lasts 30 seconds.\n\nLogs are kept for a week.\n";
const RETRY: &str = "def retry(job):\n    for attempt in range(3):\n        if job.run():\n            return\n";

pub fn git(home: &Home, arguments: &[&str]) {
    let mut git = home.program("git");
    git.args(["-C", "work", "-c", "user.name=test", "-c", "user.email=test@example.com"]);
    let output = git.args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// With these files committed in the folder `work`.
pub fn repository(files: &[(&str, &str)]) -> Home {
    let home = Home::new();
    for (name, text) in files {
        home.write(&format!("work/{name}"), text);
    }
    git(&home, &["init", "--initial-branch=main"]);
    git(&home, &["add", "--all"]);
    git(&home, &["commit", "--message=Start"]);
    home
}

pub fn sides(file: &Value) -> Value {
    file["changes"].as_array().unwrap().iter().map(|change| json!([change["before"], change["after"]])).collect()
}

#[test]
fn a_folder_gives_every_file_with_its_changes_and_their_notes_to_agents_and_scripts_alike() {
    let home = repository(&[("plan.md", PLAN), ("retry.py", RETRY), ("old.txt", "Gone\n")]);
    let work = home.path("work");
    let plan = home.path("work/plan.md");
    let _app = home.serve(&work);
    let mut agent = home.agent("claude-code");
    let lease = home.annotate(&plan, "30 seconds", "Too short");

    home.write("work/plan.md", PLAN.replace("30", "90").replace("week", "day"));
    agent.call("clear_annotation", json!({"path": plan, "id": lease, "summary": "Now 90"}));
    fs::remove_file(work.join("old.txt")).unwrap();
    fs::remove_file(work.join("retry.py")).unwrap();
    home.write("work/tries.py", RETRY.replace('3', "5"));
    home.write("work/logo.png", b"\x89PNG\0");
    symlink(home.write("secret.md", "Hidden\n"), work.join("link.md")).unwrap();

    let result = agent.call("get_changes", json!({"path": work}));
    let files = &result["files"];
    assert_eq!(result["scope"], "main → working tree");
    assert_eq!(column(files, "/status"), ["added", "added", "deleted", "modified", "renamed"]);
    assert_eq!(sides(&files[0]), json!([["", home.path("secret.md")]]));
    assert_eq!(files[1]["remark"], "It is an image. It has 5 bytes.");
    assert_eq!(sides(&files[2]), json!([["Gone", ""]]));
    assert_eq!(sides(&files[3]), json!([["30", "90"], ["week", "day"]]));
    assert_eq!([0, 1].map(|index| files[3]["changes"][index]["notes"].clone()), [json!([lease]), json!([])]);
    assert_eq!(files[4]["old_path"], json!(work.join("retry.py")));
    assert_eq!(serde_json::from_str::<Value>(&home.run(&["changes", "work", "--json"])).unwrap(), result);
    assert_says(&home.run(&["changes", "work"]), &["5 files", "== retry.py → tries.py  renamed", "It is a symlink."]);
}

#[test]
fn a_file_is_compared_with_a_revision_whatever_line_ends_git_stores() {
    let windows = PLAN.replace('\n', "\r\n");
    let home = repository(&[(".gitattributes", "*.md text eol=crlf\n"), ("plan.md", &windows)]);
    home.write("work/plan.md", windows.replace("30", "90"));

    for path in ["work/plan.md", "work"] {
        let result: Value = serde_json::from_str(&home.run(&["changes", path, "--base", "HEAD", "--json"])).unwrap();

        assert_eq!(sides(&result["files"][0]), json!([["30", "90"]]), "{path}");
        assert_says(&home.fail(&["changes", path, "--base", "nothing"]), &["\"nothing\""]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_review_of_a_file_with_no_version_starts_where_its_branch_did_also_after_a_restart() {
    let home = repository(&[("plan.md", PLAN)]);
    git(&home, &["checkout", "-b", "longer"]);
    let plan = home.write("work/plan.md", PLAN.replace("30", "90"));
    git(&home, &["commit", "--all", "--message=Longer"]);
    let screen = Screen::new();
    let app = screen.open(&home, home.mindle().arg(&plan), "plan.md");

    home.agent("claude-code").call("request_review", json!({"path": plan}));
    screen.quit(app);

    let result: Value = serde_json::from_str(&home.run(&["changes", "work/plan.md", "--json"])).unwrap();
    assert_eq!(sides(&result["files"][0]), json!([["30", "90"]]));
}

#[test]
fn pages_of_a_folder_hold_every_change_once_until_a_file_is_saved() {
    let long: String = (0..400).map(|number| format!("Rule {number} allows few tries.\n\n")).collect();
    let home = repository(&[("a.md", PLAN), ("b.md", &long), ("c.md", PLAN)]);
    for (name, text) in [("a.md", PLAN), ("b.md", &long), ("c.md", PLAN)] {
        home.write(&format!("work/{name}"), text.replace("few", "many").replace("lease", "lock"));
    }
    let work = home.path("work");
    let _app = home.serve(&work);
    let mut agent = home.agent("claude-code");

    let mut pages = vec![agent.call("get_changes", json!({"path": work}))];
    while let Some(cursor) = pages[pages.len() - 1].get("next_cursor").cloned() {
        pages.push(agent.call("get_changes", json!({"path": work, "cursor": cursor})));
    }

    let files = pages.iter().flat_map(|page| page["files"].as_array().unwrap());
    let changes = files.flat_map(|file| file["changes"].as_array().unwrap());
    let lines: Vec<_> = changes.map(|change| change["start_line"].as_u64().unwrap()).collect();
    assert_eq!(lines, [3].into_iter().chain((1..800).step_by(2)).chain([3]).collect::<Vec<_>>());
    assert!(pages.len() > 2 && pages.iter().all(|page| page.to_string().len() < 15_000));
    home.write("work/c.md", "Other\n");
    assert_says(&agent.fail("get_changes", json!({"path": work, "cursor": pages[0]["next_cursor"]})), &["has changed"]);
}

#[test]
fn an_agent_gets_only_a_folder_that_is_open_and_granted() {
    let home = repository(&[("in/plan.md", PLAN), ("out/retry.py", RETRY)]);
    let work = home.path("work");
    let inside = home.path("work/in");
    fs::rename(work.join("out/retry.py"), inside.join("retry.py")).unwrap();
    home.run(&["mcp", "add", "confined", "--folder", "work/in"]);
    let _app = home.serve(&inside);
    let mut confined = home.launch("confined");

    assert_says(&home.agent("codex").fail("get_changes", json!({"path": work})), &["the person has opened"]);
    assert_says(&confined.fail("get_changes", json!({"path": work})), &["may reach"]);
    let result = confined.call("get_changes", json!({"path": inside}));
    assert_eq!(column(&result["files"], "/status"), ["added"]);
    assert!(!result.to_string().contains("/out/"));
}

#[test]
#[cfg(target_os = "linux")]
fn one_verdict_carries_the_notes_of_every_file_with_their_paths_and_leaves_git_as_it_was() {
    let home = repository(&[("plan.md", PLAN), ("retry.py", RETRY), ("old.txt", "Gone\n")]);
    let work = home.path("work");
    let screen = Screen::new();
    let plan = home.write("work/plan.md", PLAN.replace("30", "90"));
    let retry = home.write("work/retry.py", RETRY.replace('3', "5"));
    fs::remove_file(work.join("old.txt")).unwrap();
    let in_git = write_times(&work.join(".git"));
    let _app = screen.open(&home, home.mindle().arg(&work).arg(work.join("plan.md")), "plan.md");
    let mut agent = home.agent("claude-code");

    agent.call("request_review", json!({"path": work, "message": "Ready"}));
    screen.wait_for_request("Changes in work");
    home.annotate(&plan, "90 seconds", "Too long");
    home.annotate(&retry, "range(5)", "Why five?");
    home.run(&["annotate", "work/old.txt", "--side", "before", "--text", "Gone", "--note", "Keep this"]);
    screen.press("ctrl+shift+r");

    let verdict = agent.next_verdict();
    let notes = &verdict["annotations"];
    assert_eq!([&verdict["verdict"], &verdict["scope"]], ["changes_requested", "main → working tree"]);
    assert_eq!(column(notes, "/note"), ["Keep this", "Too long", "Why five?"]);
    assert_eq!(
        column(notes, "/path"),
        [work.join("old.txt"), plan, retry.clone()].map(|path| path.display().to_string())
    );
    assert_eq!([0, 1, 2].map(|index| notes[index]["location"]["start_line"].clone()), [1, 3, 2]);
    assert!(!sidecar_of(&retry).exists() && !sidecar_of(&work.join("old.txt")).exists());
    assert_eq!(write_times(&work.join(".git")), in_git);
}

#[test]
#[cfg(target_os = "linux")]
fn the_review_command_opens_a_folders_changes_or_says_why_it_cannot() {
    let home = repository(&[("plan.md", PLAN)]);
    let screen = Screen::new();
    let _app = screen.open(&home, home.mindle().arg(home.write("other.md", PLAN)), "other.md");
    home.write("work/retry.py", RETRY);
    assert_says(&home.fail(&["review", "work", "--base", "nothing"]), &["\"nothing\""]);

    let mut review = Process(home.mindle().args(["review", "work"]).spawn().unwrap());
    screen.wait_for_request("Changes in work");
    screen.press("ctrl+shift+Return");

    eventually("the command ends", || review.0.try_wait().unwrap().is_some());
    assert_eq!(review.0.wait().unwrap().code(), Some(0));
}

#[test]
#[cfg(target_os = "linux")]
fn copies_of_uncommitted_files_are_private_and_are_cleared_after_a_crash() {
    use std::os::unix::fs::PermissionsExt;

    let home = repository(&[("plan.md", PLAN)]);
    home.write("work/.env", "TOKEN=not for others\n");
    let temporary = home.path("temporary");
    fs::create_dir(&temporary).unwrap();
    let screen = Screen::new();
    let app = screen.open(
        &home,
        home.mindle().env("TMPDIR", &temporary).arg(home.path("work")).arg(home.path("work/plan.md")),
        "plan.md",
    );
    home.agent("codex").call("request_review", json!({"path": home.path("work")}));
    let copies = || -> Vec<_> {
        let files = paths_under(&temporary).into_iter().chain(paths_under(&home.data()));
        files.filter(|file| file.is_file() && file.iter().any(|name| name == "objects")).collect()
    };

    assert_ne!(copies(), [] as [std::path::PathBuf; 0]);
    for copy in copies() {
        let mut own_folders = copy.ancestors().take_while(|above| **above != temporary && **above != home.data());
        assert!(own_folders.any(|above| above.metadata().unwrap().permissions().mode() & 0o077 == 0), "{copy:?}");
    }
    app.stop(rustix::process::Signal::KILL);
    let _app = home.serve(&home.path("work/plan.md"));
    assert_eq!(copies(), [] as [std::path::PathBuf; 0]);
}

#[test]
fn lines_named_in_another_file_are_tied_for_that_file_and_its_folder_also_after_they_move() {
    let lines: String = (1..=30).map(|number| format!("step_{number} = {number}\n")).collect();
    let home = repository(&[("docs/plan.md", PLAN), ("src/limits.py", &lines)]);
    let plan = home.path("work/docs/plan.md");
    let app = home.serve(&home.path("work"));
    let note = home.annotate(&plan, "30 seconds", "Too short");
    let edited = lines.replace("= 10", "= ninety").replace("= 20", "= unasked");
    home.write("work/src/limits.py", &edited);
    let clearing = json!({"path": plan, "id": note, "summary": "Now 90", "edits": ["src/limits.py:10"]});
    home.agent("claude-code").call("clear_annotation", clearing);
    drop(app);
    home.write("work/src/limits.py", format!("import os\n{edited}"));

    for path in ["work", "work/src/limits.py"] {
        let result: Value = serde_json::from_str(&home.run(&["changes", path, "--base", "HEAD", "--json"])).unwrap();

        let changes = result["files"][0]["changes"].as_array().unwrap();
        assert_eq!(changes.iter().map(|change| change["notes"].clone()).collect::<Value>(), json!([[], [note], []]));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_reviews_notes_go_to_the_same_place_and_are_all_found_whether_or_not_its_tab_is_open() {
    let home = repository(&[("plan.md", PLAN), ("retry.py", RETRY), ("old.txt", "Gone\n")]);
    let work = home.path("work");
    let retry = home.write("work/retry.py", RETRY.replace('3', "5"));
    fs::remove_file(work.join("old.txt")).unwrap();
    let screen = Screen::new();
    let app = screen.open(&home, home.mindle().arg(&work).arg(work.join("plan.md")), "plan.md");
    home.agent("codex").call("request_review", json!({"path": work}));
    let deleted =
        home.run(&["annotate", "work/old.txt", "--side", "before", "--text", "Gone", "--note", "On the deleted"]);
    screen.wait_for_title("Changes in work");
    screen.press("ctrl+k");
    for words in ["Add Note on the Whole Set", "On the whole"] {
        screen.write(words);
        screen.press("Return");
    }
    eventually("it is stored", || home.notes(&work)[1].is_object());
    screen.press("ctrl+w");
    screen.wait_for_title("plan.md");
    screen.quit(app);

    home.annotate(&retry, "range(5)", "On code");
    home.annotate(&work.join("plan.md"), "30 seconds", "On prose");

    assert_eq!([&retry, &work.join("plan.md")].map(|file| sidecar_of(file).exists()), [false, true]);
    let all = ["On the whole", "On the deleted", "On prose", "On code"];
    assert_eq!(column(&home.notes(&work), "/note"), all);
    for command in [&["export", "work"][..], &["export", "work", "--format", "html"], &["inbox", "work"]] {
        assert_says(&home.run(command), &all);
    }
    assert_says(&home.run(&["export", "work", "--format", "html"]), &["range(3)"]);
    let _app = home.serve(&work);
    let mut agent = home.agent("claude-code");
    assert_eq!(column(&agent.call("search_annotations", json!({"workspace_path": work}))["annotations"], "/note"), all);
    agent.call("clear_annotation", json!({"path": work.join("old.txt"), "id": deleted, "summary": "Nobody needs it"}));

    git(&home, &["add", "--all"]);
    let not_shown = agent.call("get_changes", json!({"path": work}))["not_shown"].take();
    assert_eq!(column(&not_shown, "/path"), [sidecar_of(&work.join("plan.md")).to_str().unwrap()]);
}
