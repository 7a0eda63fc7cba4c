use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn subcommands_do_the_same_with_the_app_and_without() {
    for has_app in [false, true] {
        let home = Home::new();
        let plan = home.write("plan.md", PLAN);
        let _app = has_app.then(|| home.serve(&plan));

        let id = home.run(&["annotate", "plan.md", "--text", "ers", "--prefix", "Count", "--note", "--why?"]);
        home.run(&["reply", "plan.md", &id, "Because."]);
        assert_eq!(
            home.run(&["list", "plan.md"]),
            format!("{id}  line 7  open\n  > ers\n  reader: --why?\n  reader: Because.")
        );
        home.run(&["resolve", "plan.md", &id]);
        assert_eq!(home.run(&["list", "plan.md"]), "");
        assert_eq!(home.notes(&plan)[0]["resolved_by"], "reader");
        home.run(&["delete", "plan.md", &id]);
        assert_eq!(home.notes(&plan), json!([]));
        assert_says(&home.fail(&["resolve", "plan.md", &id]), &[&id, "mindle list"]);
    }
}

#[test]
fn list_as_json_has_the_shape_of_get_annotations() {
    let (home, plan, _app) = Home::serving();
    home.annotate(&plan, "Redis", "?");

    let listed: Value = serde_json::from_str(&home.run(&["list", "plan.md", "--json"])).unwrap();

    assert_eq!(listed, home.agent("x").call("get_annotations", json!({"path": plan})));
}

#[test]
fn watch_prints_a_line_for_each_event() {
    let (home, plan, _app) = Home::serving();
    let id = home.annotate(&plan, "Redis", "?");
    let mut watch = Process(home.mindle().arg("watch").stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(watch.0.stdout.take().unwrap()).lines();
    let mut next_type = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap()["type"].take();

    assert_eq!(next_type(), "created");
    home.run(&["reply", "plan.md", &id, "And?"]);
    assert_eq!(next_type(), "thread_reply");
}

#[test]
fn a_notes_control_characters_do_not_reach_the_terminal() {
    let home = Home::new();
    home.annotate(&home.write("plan.md", PLAN), "Redis", "a\u{1b}[2Jb\u{9b}c");

    assert_says(&home.run(&["list", "plan.md"]), &["a\\u001b[2Jb\\u009bc"]);
}

#[test]
fn an_export_to_a_file_is_escaped_as_on_stdout() {
    let home = Home::new();
    home.annotate(&home.write("plan.md", PLAN), "Redis", "a\u{1b}[2Jb\u{202E}c");

    for format in ["md", "json"] {
        let printed = home.run(&["export", "plan.md", "--format", format]);
        home.run(&["export", "plan.md", "--format", format, "-o", "out"]);

        assert_says(&printed, &["a\\u001b[2Jb\\u202ec"]);
        assert_eq!(std::fs::read_to_string(home.path("out")).unwrap().trim_end(), printed);
    }
}

#[test]
fn both_programs_describe_themselves_and_refuse_unknown_flags() {
    let home = Home::new();
    for (program, name) in [(Home::mindle as fn(&Home) -> _, "mindle"), (Home::helper, "mindle-mcp")] {
        let run = |flag| program(&home).arg(flag).output().unwrap();

        assert_eq!(run("--version").stdout, format!("{name} {}\n", env!("CARGO_PKG_VERSION")).as_bytes());
        assert_says(&String::from_utf8(run("--help").stdout).unwrap(), &["Usage", "--socket"]);
        assert_eq!(run("--nonsense").status.code(), Some(2));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_points_to_serve() {
    let home = Home::new();
    home.write("plan.md", PLAN);

    assert_says(&home.fail(&["plan.md"]), &["no display", "mindle serve"]);
    assert!(!home.socket().exists());
}

#[test]
fn an_editor_gets_a_strange_path_as_one_argument_and_its_line_as_it_expects_that() {
    let home = Home::new();
    let file = home.write("-a $(touch b).py", "a = 1\n");
    for (editor, wanted) in [("code", "[--goto][PATH:7]"), ("zed", "[PATH:7]"), ("gedit", "[+7][PATH]")] {
        let program = home.write(editor, "#!/bin/sh\nprintf '[%s]' \"$@\" > \"$0.heard\"\n");
        std::fs::set_permissions(&program, std::fs::Permissions::from_mode(0o755)).unwrap();

        let status = home.mindle().env("VISUAL", &program).args(["open-in-editor", "./-a $(touch b).py:7"]).status();

        assert!(status.unwrap().success());
        assert_eq!(
            std::fs::read_to_string(program.with_extension("heard")).unwrap(),
            wanted.replace("PATH", file.to_str().unwrap())
        );
    }
    assert_says(&home.fail(&["open-in-editor", "gone.py:3"]), &["no file \"gone.py\""]);
}
