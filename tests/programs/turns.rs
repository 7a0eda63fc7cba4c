//! An agent's turns, as its client's hooks tell of them. The payloads are those of the real clients.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

const FAILING: &str = "FAILED test_a.py::test_one\n1 failed, 4 passed in 0.02s";
const PASSING: &str = "5 passed in 0.02s";

struct Project {
    home: Home,
    root: PathBuf,
}

fn steps(count: usize) -> String {
    (1..=count).map(|number| format!("step_{number} = {number}\n")).collect()
}

impl Project {
    fn never_opened() -> Self {
        let home = Home::new();
        home.write("project/a.py", steps(40));
        home.write("project/.gitignore", "*.log\n");
        let project = Self { root: home.path("project"), home };
        for command in ["init --initial-branch=main", "add --all", "commit --message=Start", "checkout -b work"] {
            project.git(command);
        }
        project
    }

    /// Mindle has had it open, and no longer runs.
    fn new() -> Self {
        let project = Self::never_opened();
        drop(project.home.serve(&project.root));
        project
    }

    fn git(&self, command: &str) {
        let identity = ["-C", "project", "-c", "user.name=test", "-c", "user.email=test@example.com"];
        self.home.tool("git", &[&identity[..], &command.split(' ').collect::<Vec<_>>()].concat());
    }

    fn edit(&self, from: &str, to: &str) {
        let path = self.root.join("a.py");
        fs::write(&path, fs::read_to_string(&path).unwrap().replacen(from, to, 1)).unwrap();
    }

    /// It must succeed, and print nothing for the model.
    fn feed(&self, client: &str, payload: &str) {
        let mut hook = self.home.mindle();
        hook.args(["hook", client])
            .current_dir(&self.root)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut hook = hook.spawn().unwrap();
        hook.stdin.take().unwrap().write_all(payload.as_bytes()).unwrap();
        let output = hook.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b""[..]));
    }

    /// The client is its own session too.
    fn hook(&self, client: &str, event: &str, mut payload: Value) {
        (payload["hook_event_name"], payload["session_id"], payload["cwd"]) =
            (event.into(), client.into(), json!(self.root));
        self.feed(client, &payload.to_string());
    }

    fn prompt(&self, words: &str) {
        self.hook("claude-code", "UserPromptSubmit", json!({"prompt": words}));
    }

    fn stop(&self) {
        self.hook("claude-code", "Stop", json!({"stop_hook_active": false}));
    }

    fn turn(&self, words: &str, work: impl FnOnce()) {
        self.prompt(words);
        work();
        self.stop();
    }

    fn ran(&self, command: &str, output: &str) {
        let payload = json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {"stdout": output, "stderr": ""}});
        self.hook("claude-code", "PostToolUse", payload);
    }

    fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.home.run(&[arguments, &["project", "--json"]].concat())).unwrap()
    }

    /// Some fields of each turn.
    fn turns(&self, fields: &[&str]) -> Value {
        let all = self.json(&["turns"])["turns"].take();
        all.as_array()
            .unwrap()
            .iter()
            .map(|turn| fields.iter().map(|field| turn.pointer(&format!("/{field}")).cloned()).collect::<Value>())
            .collect()
    }

    /// What each change has come to, its turn, and whether it is flagged.
    fn changes(&self, options: &[&str]) -> Value {
        let answer = self.json(&[&["changes"], options].concat());
        let changes = answer["files"].as_array().unwrap().iter().flat_map(|file| file["changes"].as_array().unwrap());
        changes.map(|change| json!([change["after"], change["turn"], change["unasked"]])).collect()
    }

    fn facts(&self) -> Vec<String> {
        column(&self.json(&["changes"])["facts"], "/kind").into_iter().map(str::to_owned).collect()
    }

    /// With the names, sizes and times of all files under a folder.
    fn listing_of(&self, folder: &std::path::Path) -> String {
        self.home.tool(
            "ls",
            &["-lRA", if cfg!(target_os = "linux") { "--full-time" } else { "-T" }, folder.to_str().unwrap()],
        )
    }

    fn data_holds(&self, words: &str) -> bool {
        self.home.program("grep").arg("-rq").arg(words).arg(self.home.data()).status().unwrap().success()
    }
}

#[test]
fn each_turn_has_what_was_changed_in_it_by_any_means_and_git_stays_as_it_was() {
    let project = Project::new();
    let git_before = project.listing_of(&project.root.join(".git"));

    project.turn("Raise five", || {
        project.edit("= 5\n", "= 500\n");
        project.home.write("project/new.py", "new\n");
        project.home.write("project/secret.log", "ignored\n");
    });
    project.edit("= 15\n", "= 1500\n");
    project.turn("Raise thirty", || project.edit("= 30\n", "= 3000\n"));
    project.turn("Is that all?", || {});

    let [a, new] = ["a.py", "new.py"].map(|name| project.root.join(name));
    let expected = json!([
        [1, "claude-code", "Raise five", [a, new]],
        [2, "claude-code", "Raise thirty", [a]],
        [3, "claude-code", "Is that all?", []]
    ]);
    assert_eq!(project.turns(&["id", "agent", "prompt", "files"]), expected);
    assert_eq!(project.listing_of(&project.root.join(".git")), git_before);
    assert_eq!(
        project.changes(&[]),
        json!([["500", 1, false], ["1500", null, false], ["3000", 2, false], ["new", 1, false]])
    );
    assert_eq!(project.changes(&["--base", "turn"]), json!([["3000", 2, false]]));
    assert_eq!(project.changes(&["--base", "turn:1"]), json!([["500", 1, false], ["new", 1, false]]));
    assert_says(&project.home.fail(&["changes", "project", "--base", "turn:9"]), &["no such turn", "mindle turns"]);
    assert_says(&project.home.run(&["turns", "project"]), &["turn:2", "> Raise thirty", "  new.py"]);
}

#[test]
fn nothing_is_recorded_in_a_project_that_was_never_opened_or_with_the_setting_off_or_after_forget() {
    let project = Project::never_opened();
    project.turn("A private word", || project.edit("= 5\n", "= 6\n"));
    assert_eq!(project.json(&["turns"])["recorded"], false);

    drop(project.home.serve(&project.root));
    fs::write(project.home.data().join("settings.json"), r#"{"records_turns": false}"#).unwrap();
    project.turn("A private word", || {});
    assert!(!project.data_holds("A private word"));

    fs::remove_file(project.home.data().join("settings.json")).unwrap();
    project.turn("A private word", || project.ran("pytest", "A private output"));
    assert!(project.data_holds("A private output"));
    assert!(!project.home.run(&["export", "project", "--format", "json"]).contains("A private"));

    project.home.run(&["forget", "project"]);
    assert!(!project.data_holds("A private"));
}

#[test]
fn a_prompts_changes_are_not_flagged_and_those_slipped_in_with_a_note_are_by_any_route() {
    for route in ["wait", "monitor", "read"] {
        let project = Project::never_opened();
        let _app = project.home.serve(&project.root);
        let mut agent = project.home.agent("claude-code");
        let path = project.root.join("a.py");
        let id = project.home.annotate(&path, "step_5 = 5", "Too low");

        project.prompt("Raise thirty, then see to my notes");
        project.edit("= 30\n", "= 3000\n");
        match route {
            "wait" => drop(agent.call("wait_for_annotation_event", json!({"timeout_seconds": 30}))),
            "read" => drop(agent.notes(&path)),
            _ => {
                let line = Monitor::start(&project.home, &["--tag", "claude-code", "--workspace", "project"]).line();
                project.prompt(&format!("<task-notification>\n<event>{line}</event>\n</task-notification>"));
                agent.notes(&path);
            }
        }
        project.edit("= 5\n", "= 500\n");
        project.edit("step_18 = 18\n", "slipped = True\n");
        let cleared = agent.call("clear_annotation", json!({"path": path, "id": id, "summary": "Raised"}));
        project.stop();

        assert_eq!(
            project.turns(&["begun_by", "prompt", "interrupted"])[1],
            json!(["note", "Too low", null]),
            "{route}"
        );
        assert_eq!(project.turns(&["id"]), json!([[1], [2]]), "{route}");
        assert_eq!(
            project.changes(&[]),
            json!([["500", 2, false], ["slipped = True", 2, true], ["3000", 1, false]]),
            "{route}"
        );
        assert_eq!(column(&cleared["unasked"], "/after"), ["slipped = True"], "{route}");
        let alone = agent.call("get_changes", json!({"path": path}));
        assert_eq!(alone["files"][0]["changes"][2]["prompted"], true, "{route}");
    }
}

#[test]
fn what_changes_while_an_agent_waits_has_no_author() {
    let project = Project::never_opened();
    let _app = project.home.serve(&project.root);
    let mut agent = Agent::through(project.home.helper().current_dir(&project.root), "claude-code");
    project.prompt("Watch my annotations");
    let wait = agent.listen();
    eventually("the turn has ended", || project.turns(&["ended_at"])[0][0].is_string());

    project.edit("= 30\n", "= 3000\n");
    project.home.annotate(&project.root.join("a.py"), "step_5 = 5", "Too low");
    agent.heard(&wait);
    project.edit("= 5\n", "= 500\n");
    project.stop();

    assert_eq!(project.changes(&[]), json!([["500", 2, false], ["3000", null, false]]));
}

#[test]
fn a_pull_is_not_the_turns_work() {
    let project = Project::new();
    project.git("checkout main");
    project.edit("= 20\n", "= 2000\n");
    project.git("commit --all --message=Theirs");
    project.git("checkout work");
    project.turn("Raise five", || {
        project.edit("= 5\n", "= 500\n");
        project.git("commit --all --message=Five");
    });

    project.turn("Rebase, and raise thirty", || {
        project.git("rebase main");
        project.edit("= 30\n", "= 3000\n");
    });

    assert_eq!(project.changes(&["--base", "turn"]), json!([["3000", 2, false]]));
    assert_eq!(project.changes(&[]), json!([["500", 1, false], ["3000", 2, false]]));
}

#[test]
fn facts_say_whether_tests_ran_on_these_files_and_what_their_output_said() {
    let project = Project::new();
    project.turn("Write it up", || drop(project.home.write("project/notes.md", "Words\n")));
    assert_eq!(project.facts(), [""; 0]);
    project.turn("Raise five", || project.edit("= 5\n", "= 500\n"));
    assert_eq!(project.facts(), ["tests_not_run"]);

    project.turn("Test it", || project.ran("pytest -q 2>&1 | tail -3", FAILING));
    assert_eq!(project.facts(), ["tests_failed"]);
    project.turn("Mend it", || {
        project.edit("= 500\n", "= 50\n");
        project.ran("ls", FAILING);
        project.ran("pytest", PASSING);
        project.git("add --all");
        project.git("commit --message=Mend");
    });
    assert_eq!(project.facts(), [""; 0]);
    project.edit("= 50\n", "= 55\n");
    assert_says(&project.home.run(&["changes", "project"]), &["! Changed since the last test run: a.py."]);
    project.turn("Was it so before?", || project.ran("git stash && pytest; git stash pop", PASSING));
    assert_eq!(project.facts(), ["tests_stale"]);

    let runs = project.turns(&["runs/0/command", "runs/0/result", "runs/0/summary", "runs/1"]);
    assert_eq!(runs[2], json!(["pytest -q 2>&1 | tail -3", "failed", "4 passed, 1 failed", null]));
    assert_eq!(runs[3], json!(["pytest", "passed", "5 passed", null]));
}

#[test]
fn each_client_tells_of_a_run_in_its_own_way() {
    let project = Project::new();
    let command = json!({"command": "pytest"});
    let of_gemini = format!("<untrusted_context>\nOutput: .....\n{PASSING}\nExit Code: 1\n</untrusted_context>");
    for (client, [start, event, end], payload) in [
        (
            "claude-code",
            ["UserPromptSubmit", "PostToolUseFailure", "Stop"],
            json!({"tool_name": "Bash", "tool_input": command, "error": format!("Exit code 1\n{FAILING}")}),
        ),
        (
            "codex",
            ["UserPromptSubmit", "PostToolUse", "Stop"],
            json!({"tool_name": "Bash", "tool_input": command, "tool_response": PASSING}),
        ),
        (
            "gemini",
            ["BeforeAgent", "AfterTool", "AfterAgent"],
            json!({"tool_name": "run_shell_command", "tool_input": command, "tool_response": {"llmContent": of_gemini}}),
        ),
    ] {
        project.hook(client, start, json!({"prompt": "Test"}));
        project.hook(client, event, payload);
        project.hook(client, end, json!({}));
    }

    let expected = json!([["claude-code", "failed", null], ["codex", "passed", null], ["gemini", "unknown", null]]);
    assert_eq!(project.turns(&["agent", "runs/0/result", "caveat"]), expected);
}

#[test]
fn an_interrupted_turn_ends_at_the_next_prompt_and_turns_that_overlap_name_no_author() {
    let project = Project::new();
    project.prompt("Raise five");
    project.edit("= 5\n", "= 500\n");
    assert_eq!(project.changes(&["--base", "turn"]), json!([["500", 1, false]]));

    project.prompt("No, raise thirty");
    project.hook("codex", "UserPromptSubmit", json!({"prompt": "Tidy up"}));
    project.edit("= 30\n", "= 3000\n");
    project.stop();
    project.hook("codex", "Stop", json!({}));

    assert_eq!(project.turns(&["interrupted", "overlaps"]), json!([[true, null], [null, [3]], [null, [2]]]));
    assert_says(&project.home.run(&["turns", "project"]), &["may hold others’ edits", "overlaps turn 3"]);
    assert_eq!(project.changes(&[]), json!([["500", 1, false], ["3000", null, false]]));
}

#[test]
fn a_bad_payload_and_a_git_that_does_not_answer_are_gaps_and_lines_in_the_log() {
    let project = Project::new();
    project.feed("codex", "{\"prompt\": \"A private word");
    let stuck = project.home.script("git", "exec /bin/sleep 5");
    let mut hook = project.home.with_bin(project.home.mindle());
    let mut hook = hook.args(["hook", "codex"]).stdin(Stdio::piped()).spawn().unwrap();
    let payload =
        json!({"hook_event_name": "UserPromptSubmit", "cwd": project.root, "session_id": "codex", "prompt": "Go"});
    hook.stdin.take().unwrap().write_all(payload.to_string().as_bytes()).unwrap();

    assert!(hook.wait().unwrap().success());
    fs::remove_file(stuck).unwrap();
    project.hook("codex", "Stop", json!({}));
    assert_says(&project.home.run(&["turns", "project"]), &["could not be read", "git took too long"]);
    let log = fs::read_to_string(project.home.data().join("mindle.log")).unwrap();
    assert_says(&log, &["could not be read", "a snapshot for a turn has failed"]);
    assert!(!log.contains("A private word"));
    assert_says(&project.home.fail(&["changes", "project", "--base", "turn:1"]), &["was not recorded"]);
}

#[test]
fn an_agent_that_is_confined_to_a_part_of_the_project_hears_no_prompt_and_no_command() {
    let project = Project::never_opened();
    let _app = project.home.serve(&project.root);
    project.turn("A private word", || {
        project.home.write("project/docs/b.py", "b = 1\n");
        project.ran("pytest -k private", FAILING);
    });
    let docs = project.root.join("docs");
    project.home.run(&["mcp", "add", "docs", "--folder", docs.to_str().unwrap()]);

    let mut confined = project.home.launch("docs");
    let answers = [&mut confined, &mut project.home.agent("codex")]
        .map(|agent| agent.call("get_changes", json!({"path": docs})).to_string());

    assert_eq!(answers.map(|answer| answer.matches("private").count()), [0, 2]);
}

#[test]
fn a_turn_follows_its_project_to_another_place() {
    let project = Project::new();
    project.turn("Raise five", || project.edit("= 5\n", "= 500\n"));

    fs::rename(&project.root, project.home.path("moved")).unwrap();

    assert_says(&project.home.run(&["changes", "moved", "--base", "turn"]), &["+ 500"]);
}

#[test]
fn an_agent_that_mindle_starts_has_its_note_as_its_prompt() {
    let project = Project::never_opened();
    let log = project.home.write("../log", "");
    let stand_in = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/support/acp_agent.py");
    project.home.run(&["agent", "add", "helper", "--auto", "--", "python3", stand_in, log.to_str().unwrap(), ""]);
    let _app = project.home.serve(&project.root);

    project.home.annotate(&project.root.join("a.py"), "step_5 = 5", "Too low");

    eventually("the turn has ended", || project.turns(&["ended_at"])[0][0].is_string());
    assert_eq!(project.turns(&["agent", "prompt", "caveat"]), json!([["helper", "Too low", null]]));
}

#[test]
fn an_agent_with_no_hooks_is_not_said_to_have_run_no_tests() {
    let project = Project::never_opened();
    let _app = project.home.serve(&project.root);
    let mut agent = Agent::through(project.home.helper().current_dir(&project.root), "opencode");
    let wait = agent.listen();
    project.home.annotate(&project.root.join("a.py"), "step_5 = 5", "Too low");
    agent.heard(&wait);

    project.edit("= 5\n", "= 500\n");
    agent.listen();
    eventually("the turn has ended", || project.turns(&["ended_at"])[0][0].is_string());

    assert_eq!(project.changes(&[]), json!([["500", 1, false]]));
    assert_eq!(project.facts(), [""; 0]);
}
