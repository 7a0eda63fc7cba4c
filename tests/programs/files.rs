//! Files as people and editors really save them.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_ordinary_form_of_a_file_reads_as_the_clean_one() {
    let clean = "# Café\n\n- one\n    - it’s a café\n      on two lines\n";
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| format!("\u{FEFF}{clean}").encode_utf16().flat_map(to_bytes).collect();
    let forms: [(&str, Vec<u8>); 9] = [
        ("clean.md", clean.into()),
        ("bom.md", format!("\u{FEFF}{clean}").into()),
        ("crlf.md", clean.replace('\n', "\r\n").into()),
        ("little.md", utf16(u16::to_le_bytes)),
        ("big.md", utf16(u16::to_be_bytes)),
        ("unended.md", clean.trim_end().into()),
        ("tabs.md", clean.replace("    ", "\t").into()),
        ("decomposed.md", clean.replace('é', "e\u{301}").into()),
        ("my plans/über 计划.MD", clean.into()),
    ];
    let home = Home::new();
    for (name, bytes) in forms {
        let file = home.write(name, &bytes);

        home.annotate(&file, "it's a café on two", "?");

        let location = &Home::new().notes(&file)[0]["location"];
        let [source, heading] =
            ["source", "heading"].map(|key| location[key].as_str().unwrap().replace("e\u{301}", "é"));
        assert_eq!(source.split_whitespace().collect::<Vec<_>>(), ["it’s", "a", "café", "on", "two"], "{name}");
        assert_eq!(
            (&*heading, &location["start_line"], &location["end_line"]),
            ("Café", &json!(4), &json!(5)),
            "{name}"
        );
        assert_eq!(fs::read(file).unwrap(), bytes);
    }
}

#[test]
fn a_file_that_is_not_utf8_opens_with_a_notice() {
    let home = Home::new();
    let file = home.write("old.md", b"The caf\xE9 opens at nine.");
    let _app = home.serve(&file);
    let mut agent = home.agent("x");

    home.annotate(&file, "opens at nine", "?");

    assert_says(&agent.call("get_annotations", json!({"path": file}))["notices"].to_string(), &["not valid UTF-8"]);
    assert_eq!(fs::read(file).unwrap(), b"The caf\xE9 opens at nine.");
}

#[test]
fn a_sidecar_reformatted_by_another_tool_gives_the_same_notes() {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN);
    home.annotate(&plan, "Redis", "a/b");
    let notes = home.notes(&plan);
    let stored = serde_json::from_slice::<Value>(&fs::read(sidecar_of(&plan)).unwrap()).unwrap();

    for text in [stored.to_string(), format!("\u{FEFF}{stored:#}\n").replace('\n', "\r\n").replace("  ", "\t")] {
        fs::write(sidecar_of(&plan), text).unwrap();

        assert_eq!(Home::new().notes(&plan), notes);
    }
}

#[test]
fn truncating_and_rewriting_orphans_nothing() {
    let (home, plan, _app) = Home::serving();
    home.annotate(&plan, "live in Redis", "?");

    home.write("plan.md", "");
    std::thread::sleep(Duration::from_millis(50));
    assert_eq!(home.notes(&plan)[0]["location"]["state"], "orphaned");
    home.write("plan.md", format!("Preface.\n\n{PLAN}"));

    assert_eq!(home.notes(&plan)[0]["location"]["start_line"], 9);
}

#[test]
fn a_link_and_its_target_share_one_sidecar() {
    let home = Home::new();
    let target = home.write("x/b.md", PLAN);
    let link = home.path("a.md");
    symlink("x/b.md", &link).unwrap();

    home.annotate(&link, "Redis", "Through the link");

    assert_eq!(column(&home.notes(&target), "/note"), ["Through the link"]);
    assert!(!sidecar_of(&link).exists());
}

#[test]
fn notes_follow_a_file_that_is_renamed_while_open() {
    let (home, plan, _app) = Home::serving();
    let mut agent = home.agent("x");
    let renamed = home.path("design.md");
    home.annotate(&plan, "Redis", "?");

    fs::rename(&plan, &renamed).unwrap();

    eventually("the sidecar follows", || sidecar_of(&renamed).exists() && !sidecar_of(&plan).exists());
    eventually("the tab follows", || agent.call("list_open_files", json!({}))["files"][0]["path"] == json!(renamed));
    assert_eq!(column(&agent.notes(&renamed), "/text"), ["Redis"]);
}

#[test]
fn a_save_that_renames_the_old_file_away_moves_nothing() {
    let (home, plan, _app) = Home::serving();
    home.annotate(&plan, "Redis", "?");

    fs::rename(&plan, home.path("plan.md~")).unwrap();
    std::thread::sleep(Duration::from_millis(100));
    home.write("plan.md", PLAN);
    std::thread::sleep(Duration::from_millis(2600));

    assert!(!sidecar_of(&home.path("plan.md~")).exists());
    assert_eq!(column(&home.agent("x").notes(&plan), "/text"), ["Redis"]);
}

#[test]
fn the_sidecar_of_a_file_renamed_while_closed_is_offered() {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN);
    let renamed = home.path("design.md");
    home.annotate(&plan, "live in Redis", "?");
    fs::rename(&plan, &renamed).unwrap();

    assert_says(&home.run(&["list", "design.md", "--json"]), &["seems to have been", "plan.md"]);
    assert!(sidecar_of(&plan).exists());
    home.run(&["recover", "design.md"]);

    assert_eq!(column(&home.notes(&renamed), "/text"), ["live in Redis"]);
}

#[test]
fn a_moved_folder_keeps_its_notes() {
    let home = Home::new();
    home.annotate(&home.write("here/plan.md", PLAN), "Redis", "?");

    fs::rename(home.path("here"), home.path("there")).unwrap();

    assert_eq!(column(&home.notes(Path::new("there/plan.md")), "/location/state"), ["exact"]);
}

#[test]
fn opening_and_reading_leave_the_folder_as_it_was() {
    let (home, plan, _app) = Home::serving();

    home.agent("x").notes(&plan);
    home.notes(&plan);

    assert_eq!(fs::read_dir(home.path("")).unwrap().count(), 1);
}

#[test]
fn a_file_whose_name_leaves_no_room_for_a_sidecars_takes_notes() {
    // The longest name with room, the shortest without, and on to the longest of all.
    for length in [242, 243, 248, 255] {
        let home = Home::new();
        let file = home.write(&format!("{}.md", "n".repeat(length - 3)), PLAN);
        home.annotate(&file, "Redis", "With no app");
        let app = home.serve(&file);

        home.agent("x").call("create_annotation", json!({"path": file, "text": "Backups", "note": "From an agent"}));
        drop(app);

        assert_eq!(column(&home.notes(&file), "/note"), ["With no app", "From an agent"], "{length} bytes");
    }
}
