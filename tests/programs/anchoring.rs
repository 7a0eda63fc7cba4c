//! Notes through edits, restarts and other people's sidecars.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_note_survives_twenty_edits_and_restarts() {
    let home = Home::new();
    let mut words: Vec<_> =
        "the pump must never run dry while the inlet valve is still shut".split(' ').map(str::to_owned).collect();
    let text = |round: usize, words: &[String]| {
        let above: String = (0..round).map(|number| format!("Paragraph {number} is new.\n\n")).collect();
        format!(
            "# Pump\n\n{above}Remember, revision {round}: {}. Then log the reading.\n\nThe fan must never run dry.\n",
            words.join(" ")
        )
    };
    let file = home.write("pump.md", text(0, &words));
    let first = words.join(" ");
    home.annotate(&file, &first, "Why?");

    for round in 1..=20 {
        let _app = (round % 2 == 0).then(|| home.serve(&file));
        words[1 + round * 7 % 11] = format!("word{round}");
        home.write("pump.md", text(round, &words));

        let note = &home.notes(&file)[0];
        assert_eq!(
            [&note["location"]["source"], &note["location"]["state"]],
            [&words.join(" "), "edited"],
            "round {round}"
        );
        assert_eq!(note["first_text"], first);
    }
}

#[test]
fn a_write_refreshes_moved_anchors_for_whoever_has_only_the_sidecar() {
    let (home, plan, _app) = Home::serving();
    let id = home.annotate(&plan, "expire after two minutes", "Longer");
    home.write("plan.md", PLAN.replace("two minutes", "five minutes"));

    home.run(&["reply", "plan.md", &id, "Thanks."]);

    let stored: Value = serde_json::from_slice(&fs::read(sidecar_of(&plan)).unwrap()).unwrap();
    let stored = &stored["annotations"][0];
    assert_eq!([&stored["text"], &stored["firstText"]], ["expire after five minutes", "expire after two minutes"]);
}

#[test]
fn an_orphan_keeps_its_quote_comes_back_with_its_passage_and_can_be_reattached() {
    let (home, plan, _app) = Home::serving();
    let id = home.annotate(&plan, "Backups run every night", "Where to?");
    let mut agent = home.agent("x");
    let without = PLAN.replace("\nBackups run every night.\n", "");

    home.write("plan.md", &without);
    let orphan = &agent.notes(&plan)[0];
    assert_eq!(
        (&orphan["location"], &orphan["text"]),
        (&json!({"state": "orphaned"}), &json!("Backups run every night"))
    );
    home.write("plan.md", PLAN);
    assert_eq!(agent.notes(&plan)[0]["location"]["state"], "exact");

    home.write("plan.md", &without);
    agent.call("reattach_annotation", json!({"path": plan, "id": id, "text": "live in Redis"}));
    let note = &Home::new().notes(&plan)[0];
    assert_eq!([&note["location"]["source"], &note["first_text"]], ["live in Redis", "Backups run every night"]);
}

#[test]
fn stored_sidecars_open_whole_and_anchor() {
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/sidecars");
    for name in ["swift.json", "format-1.json"] {
        let home = Home::new();
        let bytes = fs::read(fixtures.join(name)).unwrap();
        let file = home.write("limits.md", fs::read(fixtures.join("limits.md")).unwrap());
        fs::write(sidecar_of(&file), &bytes).unwrap();

        let notes = home.notes(&file);

        let stored = serde_json::from_slice::<Value>(&bytes).unwrap()["annotations"].take();
        assert_eq!(notes.as_array().unwrap().len(), stored.as_array().unwrap().len());
        assert!(!column(&notes, "/location/state").contains(&"orphaned"), "{name}: {notes}");
        assert_eq!(fs::read(sidecar_of(&file)).unwrap(), bytes, "reading never writes");
    }
}
