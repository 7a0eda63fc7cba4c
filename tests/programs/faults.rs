//! Sidecars that other programs have damaged or overwritten.

use std::fs;

use serde_json::json;

use crate::support::*;

#[test]
fn a_sidecar_that_cannot_be_read_is_named_and_never_overwritten() {
    let (home, plan, _app) = Home::serving();
    home.annotate(&plan, "Redis", "?");
    let good = fs::read_to_string(sidecar_of(&plan)).unwrap();
    let mut agent = home.agent("x");

    let cases = [
        (good[..good.len() / 2].to_owned(), "cut short at line"),
        (good.replacen('\n', "\n<<<<<<< HEAD\n", 1), "conflict markers at line 2"),
        (good.replacen('{', "{\"version\": 99,", 1), "Update Mindle"),
        (format!("{good}{}", " ".repeat(64 << 20)), "64 MB"),
    ];
    for (bad, cause) in cases {
        fs::write(sidecar_of(&plan), &bad).unwrap();

        let refusal = agent.fail("create_annotation", json!({"path": plan, "text": "Backups", "note": "?"}));

        assert_says(&refusal, &[".plan.md.mindle.json", cause]);
        assert_says(&Home::new().fail(&["annotate", plan.to_str().unwrap(), "--text", "Backups"]), &[cause]);
        assert!(fs::read_to_string(sidecar_of(&plan)).unwrap() == bad);
    }
    fs::write(sidecar_of(&plan), good).unwrap();
    assert_eq!(column(&agent.notes(&plan), "/text"), ["Redis"]);
}

#[test]
fn a_reply_lost_to_a_stale_save_is_offered_back_and_a_deleted_note_is_not() {
    let (home, plan, _app) = Home::serving();
    let id = home.annotate(&plan, "Redis", "?");
    home.run(&["delete", "plan.md", &home.annotate(&plan, "Backups", "Never mind")]);
    let stale = fs::read(sidecar_of(&plan)).unwrap();
    home.run(&["reply", "plan.md", &id, "Precious"]);

    fs::write(sidecar_of(&plan), stale).unwrap();

    assert_says(&home.run(&["list", "plan.md", "--json"]), &["\"1 reply on this file was removed"]);
    home.run(&["recover", "plan.md"]);
    assert_eq!(column(&home.notes(&plan), "/thread/0/text"), ["Precious"]);
}
