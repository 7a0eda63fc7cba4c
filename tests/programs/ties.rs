//! How changes are told to agents and scripts: their ties, moves and groups, and what is left unaccounted for.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::*;

struct Project {
    home: Home,
    root: PathBuf,
    agent: Agent,
    _app: Process,
}

fn steps(count: usize) -> String {
    (1..=count).map(|number| format!("step_{number} = {number}\n")).collect()
}

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let home = Home::new();
        for (name, text) in files {
            home.write(&format!("project/{name}"), text);
        }
        let root = home.path("project");
        for command in ["init --initial-branch=main", "add --all", "commit --message=Start"] {
            let identity = ["-C", "project", "-c", "user.name=test", "-c", "user.email=test@example.com"];
            home.tool("git", &[&identity[..], &command.split(' ').collect::<Vec<_>>()].concat());
        }
        let _app = home.serve(&root);
        Self { agent: home.agent("claude-code"), home, root, _app }
    }

    fn edit(&self, name: &str, from: &str, to: &str) {
        let path = self.root.join(name);
        fs::write(&path, fs::read_to_string(&path).unwrap().replacen(from, to, 1)).unwrap();
    }

    fn note(&self, name: &str, quote: &str) -> String {
        self.home.annotate(&self.root.join(name), quote, "Mend this")
    }

    fn clear(&mut self, name: &str, id: &str, edits: &[&str]) -> Value {
        self.agent.call(
            "clear_annotation",
            json!({"path": self.root.join(name), "id": id, "summary": "Done", "edits": edits}),
        )
    }

    /// Some fields of every change of the folder, after its file's name.
    fn changes(&mut self, fields: &[&str]) -> Value {
        let answer = self.agent.call("get_changes", json!({"path": self.root}));
        let mut all = Vec::new();
        for file in answer["files"].as_array().unwrap() {
            let name = json!(file["path"].as_str().unwrap().rsplit('/').next());
            for change in file["changes"].as_array().unwrap() {
                all.push(Value::from_iter(
                    [name.clone()]
                        .into_iter()
                        .chain(fields.iter().map(|field| change.pointer(&format!("/{field}")).cloned().into())),
                ));
            }
        }
        all.into()
    }
}

#[test]
fn edits_that_are_too_wide_remove_no_flag_and_the_agent_is_told_what_is_left() {
    for wide in ["a.py:1-99999", "a.py:5-30", "a.py:20-40"] {
        let mut project = Project::with(&[("a.py", &steps(40))]);
        let id = project.note("a.py", "step_5 = 5");
        project.edit("a.py", "= 5\n", "= 50\n");
        project.edit("a.py", "= 30\n", "= 0\n");

        let result = project.clear("a.py", &id, &[wide]);

        assert_says(result["notices"][0].as_str().unwrap(), &[wide, "too wide"]);
        assert_eq!([&result["unasked"][0]["start_line"], &result["unasked"][1]], [&json!(30), &Value::Null]);
        assert_eq!(
            project.changes(&["after", "tied_by", "unasked"]),
            json!([["a.py", "50", "place", false], ["a.py", "0", null, true]])
        );
    }
}

#[test]
fn a_named_line_of_another_file_is_the_agents_claim_and_stays_so_through_later_edits() {
    let mut project = Project::with(&[("a.py", &steps(9)), ("b.py", &steps(40))]);
    let id = project.note("a.py", "step_5 = 5");
    project.edit("a.py", "= 5\n", "= 50\n");
    project.edit("b.py", "= 20\n", "= 2\n");
    let result = project.clear("a.py", &id, &["b.py:20"]);
    assert_eq!((&result["unasked"], result.get("notices")), (&json!([]), None));

    project.edit("b.py", "= 16\n", "= 1\n");
    project.edit("b.py", "step_1 ", "one()\ntwo()\nthree()\nfour()\nstep_1 ");

    assert_eq!(
        project.changes(&["start_line", "tied_by", "notes"]),
        json!([["a.py", 5, "place", [id]], ["b.py", 1, null, []], ["b.py", 20, null, []], ["b.py", 24, "agent", [id]]])
    );
    assert_says(&project.home.run(&["changes", "project"]), &[&format!("only the agent says that it is for {id}")]);
}

#[test]
fn a_note_and_its_tie_follow_a_function_to_another_file() {
    let function = "def verify(token, secret):\n    expected = sign(token.body, secret)\n    return compare(expected, token.signature)\n";
    let mut project = Project::with(&[("a.py", &format!("{}\n\n{function}", steps(9))), ("b.py", "import os\n")]);
    let id = project.note("a.py", "def verify(token, secret):");
    project.edit("a.py", &format!("\n\n{function}"), "");
    project.edit("b.py", "os\n", &format!("os\n\n\n{function}"));

    assert_eq!(project.clear("a.py", &id, &[])["unasked"], json!([]));

    let [a, b] = ["a.py", "b.py"].map(|name| project.root.join(name));
    assert_eq!(
        project.changes(&["kind", "notes", "from/path", "from/start_line", "to/path", "to/end_line"]),
        json!([["a.py", "moved", [id], null, null, b, 6], ["b.py", "moved", [id], a, 12, null, null]])
    );
    assert_says(&project.home.run(&["changes", "project"]), &[&format!("moved to {}:4", b.display())]);
    let notes = project.agent.call("get_annotations", json!({"path": b, "status": "all"}))["annotations"].take();
    assert_eq!(
        [&notes[0]["id"], &notes[0]["location"]["state"], &notes[0]["location"]["start_line"]],
        [&json!(id), &json!("exact"), &json!(4)]
    );
    assert_eq!(project.agent.call("get_annotations", json!({"path": a, "status": "all"}))["total"], 0);
    project.agent.call("comment_on_annotation", json!({"path": a, "id": id, "text": "It is in b.py now"}));
}

#[test]
fn a_note_on_a_file_that_is_deleted_for_it_can_be_cleared_and_is_tied_to_that() {
    let mut project = Project::with(&[("a.py", "unused = True\n"), ("b.py", "used = True\n")]);
    let id = project.note("a.py", "unused = True");
    fs::remove_file(project.root.join("a.py")).unwrap();

    project.clear("a.py", &id, &[]);

    assert_eq!(project.changes(&["kind", "notes"]), json!([["a.py", "deleted", [id]]]));
}

#[test]
fn ticked_tasks_groups_holders_and_generated_files_are_named() {
    let code = "def start():\n    load()\n    wait()\n    load(1)\n\n\nclass Pool:\n    size = load(2)\n";
    let mut project = Project::with(&[
        ("a.py", code),
        ("plan.md", "# Work\n\n- [ ] Build\n- [x] Ship\n\nSoon.\n"),
        ("uv.lock", "a\n"),
    ]);
    let id = project.note("plan.md", "Soon");
    fs::write(project.root.join("a.py"), code.replace("load", "fetch")).unwrap();
    project.edit("plan.md", "[ ] Build\n- [x] Ship\n\nSoon", "[x] Build\n- [ ] Ship\n\nToday");
    project.edit("uv.lock", "a", "b");
    project.clear("plan.md", &id, &[]);

    assert_eq!(
        project.changes(&["within", "repeat", "task", "unasked"]),
        json!([
            ["a.py", "start", 1, null, true],
            ["a.py", "start", 1, null, true],
            ["a.py", "Pool", 1, null, true],
            ["plan.md", "Work", null, "done", false],
            ["plan.md", "Work", null, "reopened", false],
            ["plan.md", "Work", null, null, false],
            ["uv.lock", null, null, null, true],
        ])
    );
    let files = project.agent.call("get_changes", json!({"path": project.root}))["files"].take();
    assert_eq!([files[0].get("generated"), files[2].get("generated")], [None, Some(&json!(true))]);
    assert_says(
        &project.home.run(&["changes", "project"]),
        &[
            "line 4  replaced, repeat 1",
            "a task is ticked",
            "a task is no longer ticked",
            "uv.lock  modified, generated",
        ],
    );
}

#[test]
fn agents_and_scripts_get_the_same_facts() {
    let mut project = Project::with(&[("test_a.py", "def test_a():\n    assert a\n"), ("package.json", "{}")]);
    project.edit("test_a.py", "def test_a():\n    assert a\n", "x = 1  # noqa\n");
    project.edit("package.json", "{}", "{");
    project.home.write("project/.github/workflows/a.yml", "on: push\n");
    let path = |name: &str| project.root.join(name);
    let facts = json!([
        {"kind": "test_removed", "text": "The test “test_a” is removed.", "path": path("test_a.py"), "line": 1, "side": "before"},
        {"kind": "ci_changed", "text": "What CI runs has changed.", "path": path(".github/workflows/a.yml")},
        {"kind": "check_suppressed", "text": "A check is suppressed: noqa", "path": path("test_a.py"), "line": 1, "side": "after"},
    ]);

    let answer = project.agent.call("get_changes", json!({"path": project.root}));

    assert_eq!((&answer["facts"], &answer["not_examined"][0]["path"]), (&facts, &json!(path("package.json"))));
    let printed: Value = serde_json::from_str(&project.home.run(&["changes", "project", "--json"])).unwrap();
    assert_eq!(printed["facts"], facts);
    assert_says(&project.home.run(&["changes", "project"]), &["! test_a.py:1  The test “test_a” is removed."]);
}

#[test]
fn nothing_is_flagged_in_the_work_that_the_notes_were_written_on() {
    let mut project = Project::with(&[("a.py", &steps(40))]);
    project.edit("a.py", "= 30\n", "= 0\n");
    let id = project.note("a.py", "step_5 = 5");
    project.edit("a.py", "= 5\n", "= 50\n");

    assert_eq!(project.clear("a.py", &id, &[])["unasked"], json!([]));
    assert_eq!(project.changes(&["unasked"]), json!([["a.py", false], ["a.py", false]]));
}
