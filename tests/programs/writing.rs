//! How a document and its sidecar reach the disk.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::*;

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

const WRITES: &str = "write,fsync,/^rename";
const DURABLE: [&str; 4] = ["write", "sync the file", "rename", "sync the folder"];

#[test]
fn a_note_is_written_synced_renamed_and_synced_before_it_is_acknowledged() {
    let home = Home::new();
    let trace = home.path("../trace");
    home.write("plan.md", PLAN);
    // The id is the acknowledgement, and its write into this folder shows in the trace.
    let id = fs::File::create(home.path("id")).unwrap();

    let annotate = home.traced(WRITES, &trace).args(["annotate", "plan.md", "--text", "Redis"]).stdout(id).status();

    assert!(annotate.unwrap().success());
    eventually("the trace ends", || fs::read_to_string(&trace).unwrap().contains("work/id>"));
    assert_eq!(durable_steps(&trace, &home.path("")), [&DURABLE[..], &["write"]].concat());
}

#[test]
fn an_edit_is_synced_and_keeps_the_acl_and_extended_attributes() {
    let home = Home::new();
    let screen = Screen::new();
    let plan = home.write("plan.md", PLAN);
    let trace = home.path("../trace");
    let shell = |script: &str| {
        let output = home.program("sh").args(["-ec", script]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    shell("setfacl -m u:1234:r plan.md; setfattr -n user.tag -v red plan.md; setfacl -d -m u:4321:rw .");
    let attributes = shell("getfattr --dump --match - plan.md");
    let _app = screen.open(&home, home.traced(WRITES, &trace).arg(&plan), "plan.md");

    screen.edit("Backups", "Hourly.");

    eventually("the edit is synced", || durable_steps(&trace, &home.path("")).len() >= DURABLE.len());
    assert_eq!(durable_steps(&trace, &home.path("")), DURABLE);
    assert_eq!(fs::read_to_string(&plan).unwrap(), PLAN.replace("Backups run every night.", "Hourly."));
    assert_eq!(shell("getfattr --dump --match - plan.md"), attributes);
}

#[test]
fn accept_on_a_full_disk_leaves_a_hard_linked_file_with_the_old_text_or_the_new() {
    let home = Home::new();
    let screen = Screen::new();
    // It fills its one page, so that any longer text needs another.
    let old = format!("Short.\n\n{}\n", "x".repeat(4096 - 9));
    home.write("plan.md", &old);
    let mut command = home.with_own_disk("cp plan.md disk && ln disk/plan.md disk/twin.md", &["disk/plan.md"]);
    let app = screen.open(&home, &mut command, "plan.md");
    let cover = Cover::new(&screen);
    let plan = home.path("disk/plan.md");
    let text = || fs::read_to_string(home.inside(&app, "disk/twin.md")).unwrap();
    let suggestion = json!({"path": plan, "text": "Short.", "note": "More?", "suggestion": "A good deal longer."});
    home.agent("x").call("create_annotation", suggestion);
    fs::write(home.inside(&app, "disk/filler"), vec![0; 64 << 10]).unwrap_err();
    cover.wait_until_drawn(&screen, &home, &plan);

    screen.press("ctrl+bracketright ctrl+shift+y");

    home.wait_for_log("Unwritable");
    assert_eq!(text(), old);
    assert_eq!(column(&home.notes(&plan), "/suggestion_status"), ["pending"]);

    fs::remove_file(home.inside(&app, "disk/filler")).unwrap();
    cover.wait_until_drawn(&screen, &home, &plan);
    screen.press("ctrl+shift+y");

    eventually("the suggestion is accepted", || home.notes(&plan)[0]["status"] == "resolved");
    assert_eq!(text(), old.replace("Short.", "A good deal longer."));
}
