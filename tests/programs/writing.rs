//! How a document and its sidecar reach the disk.

use std::fs;
use std::path::Path;

use crate::support::*;

/// Replaces the paragraph that holds `words`, through the editor.
fn edit(screen: &Screen, words: &str, text: &str) {
    screen.press("ctrl+f");
    screen.write(words);
    screen.press("Escape ctrl+e ctrl+a");
    screen.write(text);
    screen.press("ctrl+Return");
}

/// The steps that make a write last, as `strace` saw them on the files in `folder`.
fn durable_steps(trace: &Path, folder: &Path) -> Vec<&'static str> {
    let folder = folder.to_str().unwrap().trim_end_matches('/');
    let mut steps = Vec::new();
    for line in fs::read_to_string(trace).unwrap().lines().filter(|line| line.contains(folder)) {
        if line.contains("write(") {
            steps.push("write");
        } else if line.contains("rename") && line.contains(&format!("\"{folder}/")) {
            steps.push("rename");
        } else if line.contains("fsync(") && line.contains(&format!("{folder}>")) {
            steps.push("sync the folder");
        } else if line.contains("fsync(") {
            steps.push("sync the file");
        }
    }
    steps.dedup();
    steps
}

fn traced(home: &Home, trace: &Path) -> std::process::Command {
    let mut strace = home.program("strace");
    strace.args(["--daemonize", "--follow-forks", "--seccomp-bpf", "--decode-fds", "--string-limit=0"]);
    strace.args(["--trace=write,fsync,/^rename", "--output"]).arg(trace).arg(env!("CARGO_BIN_EXE_mindle"));
    strace
}

const DURABLE: [&str; 4] = ["write", "sync the file", "rename", "sync the folder"];

#[test]
fn a_note_is_written_synced_renamed_and_synced_before_it_is_acknowledged() {
    let home = Home::new();
    let trace = home.path("../trace");
    home.write("plan.md", PLAN);
    // The id is the acknowledgement, and its write into this folder shows in the trace.
    let id = fs::File::create(home.path("id")).unwrap();

    let annotate = traced(&home, &trace).args(["annotate", "plan.md", "--text", "Redis"]).stdout(id).status();

    assert!(annotate.unwrap().success());
    eventually("the trace ends", || fs::read_to_string(&trace).unwrap().contains("work/id>"));
    assert_eq!(durable_steps(&trace, &home.path("")), [&DURABLE[..], &["write"]].concat());
}

#[test]
fn an_edit_is_synced_and_keeps_the_acl_and_extended_attributes() {
    let (home, screen) = (Home::new(), Screen::new());
    let (plan, trace) = (home.write("plan.md", PLAN), home.path("../trace"));
    let shell = |script: &str| {
        let output = home.program("sh").args(["-ec", script]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    shell("setfacl -m u:1234:r plan.md; setfattr -n user.tag -v red plan.md; setfacl -d -m u:4321:rw .");
    let attributes = shell("getfattr --dump --match - plan.md");
    let _app = screen.open(&home, traced(&home, &trace).arg(&plan), "plan.md");

    edit(&screen, "Backups", "Hourly.");

    eventually("the edit is synced", || durable_steps(&trace, &home.path("")).len() >= DURABLE.len());
    assert_eq!(durable_steps(&trace, &home.path("")), DURABLE);
    assert_eq!(fs::read_to_string(&plan).unwrap(), PLAN.replace("Backups run every night.", "Hourly."));
    assert_eq!(shell("getfattr --dump --match - plan.md"), attributes);
}
