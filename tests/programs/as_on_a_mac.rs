//! Conditions that a Mac brings about, imitated here.

use std::fs::{self, File};
use std::process::Command;
use std::time::Instant;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::support::*;

/// With its folders in their usual places.
fn in_usual_home(mut command: Command) -> Command {
    command.env_remove("MINDLE_HOME");
    command
}

/// Under `strace`, which does that to the system calls that `calls` names.
fn tampered(home: &Home, calls: &str, tampering: &str, path: Option<&str>, program: &str) -> Command {
    let mut strace = home.program("strace");
    strace.args(["--daemonize", "--follow-forks", "--output=/dev/null", "--trace", calls]);
    if let Some(path) = path {
        strace.arg("--trace-path").arg(home.path(path));
    }
    strace.arg(format!("--inject={calls}:{tampering}")).arg(program);
    strace
}

#[test]
fn after_the_caches_are_cleared_the_app_is_found_again_and_no_second_one_starts() {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN);
    let cache = home.path("../.cache");
    let is_listening = || cache.join("local.fnp.mindle/mcp.sock").exists();
    let _app = Process(in_usual_home(home.mindle()).args(["serve", "plan.md"]).spawn().unwrap());
    eventually("it listens", is_listening);
    // The socket is there before the app has finished setting it up.
    Agent::on_socket(&cache.join("local.fnp.mindle/mcp.sock")).tools();

    fs::remove_dir_all(&cache).unwrap();

    let second = in_usual_home(home.mindle()).arg("serve").output().unwrap();
    assert_says(&String::from_utf8_lossy(&second.stderr), &["already running"]);
    eventually("it listens again", is_listening);
    assert_eq!(Agent::through(&mut in_usual_home(home.helper()), "codex").notes(&plan), json!([]));
}

#[test]
fn notes_in_a_sync_conflicts_copy_are_offered_once() {
    let marks = [" 2", " (conflicted copy 2026-03-01)", ".sync-conflict-20260301-093000-ABCDEFG", "-laptop"];
    for (mark, is_taken) in marks.into_iter().zip([true, true, true, false]) {
        let (home, plan, _app) = Home::serving();
        let shared = home.annotate(&plan, "Redis", "On both");
        let before = fs::read(sidecar_of(&plan)).unwrap();
        let elsewhere = Home::new();
        let theirs = elsewhere.write("plan.md", PLAN);
        fs::write(sidecar_of(&theirs), before).unwrap();
        elsewhere.run(&["reply", "plan.md", &shared, "A reply"]);
        let id = elsewhere.annotate(&theirs, "Backups", "Only there");
        let copy = home.write(&format!(".plan.md.mindle{mark}.json"), fs::read(sidecar_of(&theirs)).unwrap());
        let notices = || home.agent("codex").call("get_annotations", json!({"path": plan}))["notices"].to_string();
        assert_says(&notices(), &["sync conflict", "1 note and 1 reply", mark]);

        if is_taken {
            home.run(&["recover", "plan.md"]);
            assert_eq!(home.notes(&plan), elsewhere.notes(&theirs));
            home.run(&["delete", "plan.md", &id]);
        } else {
            home.run(&["recover", "plan.md", "--decline"]);
        }

        assert_eq!((notices().as_str(), copy.exists()), ("null", true));
    }
}

#[test]
fn a_search_from_the_top_of_the_disk_or_the_home_folder_is_refused() {
    let (home, _, _app) = Home::serving();

    for start in ["/".into(), home.path("..")] {
        let mut agent = Agent::through(home.helper().current_dir(start), "claude-ai");
        assert_says(&agent.fail("search_annotations", json!({})), &["is no project", "workspace_path"]);
        agent.call("search_annotations", json!({"workspace_path": home.path("")}));
    }
}

#[test]
fn a_folder_opens_with_none_of_its_files() {
    let home = Home::new();
    let readme = home.write("README.md", PLAN);

    let _app = home.serve(&home.path(""));

    let mut agent = home.agent("codex");
    assert_eq!(agent.call("list_open_files", json!({}))["files"], json!([]));
    assert_eq!(agent.call("get_annotations", json!({"path": readme}))["total"], 0);
}

#[test]
fn a_refusal_by_the_system_is_named_as_one() {
    let (home, plan, app) = Home::serving();
    let mut sandboxed = tampered(&home, "connect", "error=EPERM", None, env!("CARGO_BIN_EXE_mindle-mcp"));
    let failure = Agent::through(&mut sandboxed, "codex").fail("get_annotations", json!({"path": plan}));
    assert_says(&failure, &["not allowed", "sandbox"]);
    drop(app);

    let mut withheld = tampered(&home, "open,openat", "error=EPERM", Some("plan.md"), env!("CARGO_BIN_EXE_mindle"));
    let output = withheld.arg("list").arg(&plan).output().unwrap();
    assert_says(&String::from_utf8_lossy(&output.stderr), &["plan.md", "Privacy & Security"]);
}

#[test]
fn a_translocated_app_writes_its_path_into_no_settings() {
    let home = Home::new();
    let folder = home.path("../AppTranslocation/1234/d/Mindle.app/Contents/MacOS");
    fs::create_dir_all(&folder).unwrap();
    let programs = [env!("CARGO_BIN_EXE_mindle"), env!("CARGO_BIN_EXE_mindle-mcp")];
    assert!(Command::new("cp").args(programs).arg(&folder).status().unwrap().success());

    let output = home.program(folder.join("mindle")).args(["mcp", "install", "cursor"]).output().unwrap();

    assert_says(&String::from_utf8_lossy(&output.stderr), &["Move Mindle to the Applications folder"]);
    assert!(!home.path("../.cursor/mcp.json").exists());
}

#[test]
fn with_the_docks_path_programs_are_found_through_the_login_shell_which_is_asked_once() {
    let home = Home::new();
    home.write("plan.md", PLAN);
    assert!(home.program("git").args(["init", "-q"]).status().unwrap().success());
    let git = home.script("git", "echo git >> \"$HOME/calls\"; exec /usr/bin/git \"$@\"");
    let profile =
        format!("echo Welcome; echo shell >> \"$HOME/calls\"; PATH={}:$PATH", git.with_file_name("").display());
    home.write("../.profile", profile);

    let mut command = home.mindle();
    command.env("PATH", "/usr/bin:/bin:/usr/sbin:/sbin").env("SHELL", "/bin/sh").args(["changes", "."]);

    assert_says(&String::from_utf8_lossy(&command.output().unwrap().stdout), &["plan.md"]);
    let calls = fs::read_to_string(home.path("../calls")).unwrap();
    assert!(calls.starts_with("shell\ngit\n") && calls.matches("shell").count() == 1, "{calls}");
}

#[test]
fn typing_a_note_syncs_at_most_once_a_second() {
    let home = Home::new();
    let screen = Screen::new();
    home.write("plan.md", PLAN);
    let trace = home.path("../trace");
    let _app = screen.open(&home, home.traced("fsync,fdatasync", &trace).arg("plan.md"), "plan.md");
    let syncs = || fs::read_to_string(&trace).unwrap().matches("sync(").count();
    screen.draft("Redis", "Why");
    eventually("the draft is on disk", || home.has_draft("Why"));
    let start = Instant::now();
    let before = syncs();

    screen.xdotool(&["type", "--delay", "120", " is this kept in memory and not on a disk?"]).unwrap();
    eventually("all of it is on disk", || home.has_draft("a disk?"));

    // A save syncs twice, and the count may begin in the middle of one and just before another.
    let (count, seconds) = (syncs() - before, start.elapsed().as_secs() as usize);
    assert!(count <= seconds + 4, "{count} syncs in {seconds} seconds");
}

#[test]
fn a_note_that_is_still_queued_is_stored_when_the_system_ends_the_app() {
    for signal in [Signal::TERM, Signal::HUP] {
        let (home, screen) = (Home::new(), Screen::new());
        let plan = home.write("plan.md", PLAN);
        // The tests themselves may run under `nohup`, which the app would honour.
        let arguments = ["--default-signal=HUP", env!("CARGO_BIN_EXE_mindle"), "plan.md"];
        let mut app = screen.open(&home, home.program("env").args(arguments), "plan.md");
        let folder = File::open(home.path("")).unwrap();
        folder.lock().unwrap();
        screen.draft("Redis", "Just in time");
        screen.press("Return ctrl+shift+t");
        eventually("the keys have been taken", || home.data().join("settings.json").exists());

        kill_process(Pid::from_child(&app.0), signal).unwrap();
        eventually("it is ending", || !home.socket().exists());
        drop(folder);

        assert!(app.0.wait().unwrap().success());
        assert_eq!(column(&home.notes(&plan), "/note"), ["Just in time"]);
    }
}

#[test]
fn a_server_under_nohup_outlives_a_hangup() {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN);
    let app = home.start(home.program("nohup").args([env!("CARGO_BIN_EXE_mindle"), "serve", "plan.md"]));

    kill_process(Pid::from_child(&app.0), Signal::HUP).unwrap();

    assert_eq!(home.agent("codex").notes(&plan), json!([]));
}

#[test]
fn a_process_serial_number_is_no_argument() {
    let home = Home::new();
    let screen = Screen::new();

    let _app = screen.open(&home, home.mindle().arg("-psn_0_1234567"), "Welcome.md");

    assert_says(&home.agent("codex").call("list_open_files", json!({})).to_string(), &["Welcome.md"]);
}

#[test]
fn at_a_terminal_the_prompt_comes_back_and_the_app_outlives_the_terminal() {
    let home = Home::new();
    let screen = Screen::new();
    let plan = home.write("plan.md", PLAN);
    let typed = |arguments: &str| {
        let line = format!("{} {arguments}", env!("CARGO_BIN_EXE_mindle"));
        let output = screen.shows(&mut home.program("script")).args(["-qec", &line, "/dev/null"]).output().unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    };
    let (code, said) = typed("absent.md");
    assert!(code == Some(1) && said.contains("does not exist") && !home.socket().exists(), "{said}");

    assert_eq!(typed("plan.md"), (Some(0), String::new()));

    let files = home.agent("codex").call("list_open_files", json!({}))["files"].take();
    assert_eq!(column(&files, "/path"), [plan.to_str().unwrap()]);
    screen.wait_for_title("plan.md");
    screen.press("ctrl+q");
    eventually("it has quit", || !home.socket().exists());
}

#[test]
fn at_a_terminal_a_window_that_cannot_open_is_a_failure() {
    let home = Home::new();
    home.write("plan.md", PLAN);
    let line = format!("{} plan.md", env!("CARGO_BIN_EXE_mindle"));

    let output =
        home.program("script").env("DISPLAY", "/nowhere:0").args(["-qec", &line, "/dev/null"]).output().unwrap();

    assert_eq!(output.status.code(), Some(1));
    assert_says(&String::from_utf8_lossy(&output.stdout), &["mindle --wait"]);
}

#[test]
fn a_slow_restored_tab_holds_back_no_window_and_comes_back_in_its_place() {
    let home = Home::new();
    let screen = Screen::new();
    let paths = ["slow.md", "quick.md"].map(|name| home.write(name, PLAN));
    screen.quit(screen.open(&home, home.mindle().args(&paths), "quick.md"));
    let mindle = env!("CARGO_BIN_EXE_mindle");
    let open_files = || home.agent("codex").call("list_open_files", json!({}))["files"].take();

    let mut slowed = tampered(&home, "open,openat", "delay_enter=15s:when=1", Some("slow.md"), mindle);
    let app = screen.open(&home, &mut slowed, "quick.md");

    assert_eq!(column(&open_files(), "/path"), [paths[1].to_str().unwrap()]);
    eventually("it has come", || column(&open_files(), "/path").len() == 2);
    screen.quit(app);
    let layout: serde_json::Value = serde_json::from_slice(&fs::read(home.data().join("desk.json")).unwrap()).unwrap();
    assert_eq!([&layout["windows"][0]["tabs"], &layout["windows"][0]["active"]], [&json!(paths), &json!(paths[1])]);
}

#[test]
fn from_the_dock_the_login_shells_variables_say_where_a_client_keeps_its_settings() {
    let home = Home::new();
    home.write("../.profile", "export BANNER='two\nlines' CODEX_HOME=\"$HOME/elsewhere\"");

    let mut command = home.mindle();
    command.env("PATH", "/usr/bin:/bin:/usr/sbin:/sbin").env("SHELL", "/bin/sh").args(["connect", "codex", "--yes"]);

    assert!(command.output().unwrap().status.success());
    assert!(home.path("../elsewhere/config.toml").exists() && !home.path("../.codex").exists());
}

#[test]
fn with_256_descriptors_hundreds_of_files_can_be_open() {
    let home = Home::new();
    let files: Vec<_> = (0..300).map(|number| home.write(&format!("{number}.md"), PLAN)).collect();
    let mut shell = home.program("sh");
    shell.args(["-c", "ulimit -Sn 256; exec \"$0\" serve \"$@\"", env!("CARGO_BIN_EXE_mindle")]).args(&files);

    let _app = home.start(&mut shell);

    let last = home.agent("codex").call("get_annotations", json!({"path": files[299]}));
    assert_eq!(last["total"], 0);
}

#[test]
fn on_a_mac_the_tests_name_all_the_tools_that_they_lack_at_once() {
    let home = Home::new();
    let uname = home.script("uname", "echo Darwin");
    let mut shell = home.program("/bin/bash");
    shell.env("PATH", uname.with_file_name("")).args(["-c", "source \"$0\"; require_tools_on_a_mac"]);

    let output = shell.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/prerequisites.sh")).output().unwrap();

    assert!(!output.status.success());
    assert_says(&String::from_utf8_lossy(&output.stderr), &["brew install node shellcheck qpdf poppler python"]);
}
