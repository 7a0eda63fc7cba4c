//! Pictures of the window. `UPDATE_SNAPSHOTS=1` takes them again.

use egui_kittest::SnapshotOptions;

use super::*;

fn options() -> SnapshotOptions {
    // Versions of the software renderer differ a little at the edges of shapes.
    let options = SnapshotOptions::new().threshold(2.0).max_failed_pixels(200);
    options.output_path(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/screens"))
}

#[test]
fn a_round_looks_as_it_did() {
    let [before, after] = [
        include_str!("../../../../tests/fixtures/round/before.md"),
        include_str!("../../../../tests/fixtures/round/after.md"),
    ];
    let mut reader = Reader::open(before);
    reader.harness.set_size([1100.0, 1300.0].into());
    reader.settle();
    let id = reader.add_note("30 seconds", "Too short.");

    reader.rewrite(after);
    reader.agent_does(Action::change(
        id,
        Change::Clear { message: Id::random(), summary: "Now 90 s.".into(), edits: vec![] },
    ));
    reader.press(COMMAND, Key::J);

    reader.harness.snapshot_options("round", &options());
}

#[test]
fn the_window_looks_as_it_did() {
    let mut reader = Reader::open("");
    reader.put("pictures/steps.svg", include_str!("../../../../tests/fixtures/pictures/steps.svg"));
    // Other scripts are drawn by the system's fonts, which differ.
    let everything = include_str!("../../../../tests/fixtures/everything.md").replace(" :rocket:", "");
    reader.rewrite(&(everything.split("## Scripts").next().unwrap().to_owned() + "[^burst]: For each token."));
    reader.command("Keep All Changes");
    let options = options();

    let id = reader.agent_notes("100 requests", "Is that for each **user**?");
    reader.harness.snapshot_options("page", &options);

    reader.agent_does(Action::change(id, Change::Delete { message: None }));
    for _ in 0..2 {
        reader.press(SHIFTED, Key::T);
    }
    reader.harness.set_size([520.0, 900.0].into());
    reader.settle();
    reader.press(Modifiers::NONE, Key::End);
    reader.harness.snapshot_options("dark-narrow", &options);
}

#[test]
fn a_change_set_looks_as_it_did() {
    let code = "import hmac\n\nLIMIT = 5\n\n\ndef sign(key, body):\n    return hmac.digest(key, body, \"sha256\")\n\n\n\
                def verify(a, b):\n    # In constant time.\n    return hmac.compare_digest(a, b)\n";
    let project = sets::Project::with(&[("PLAN.md", PLAN), ("src/old.py", "RETRIES = 3\n"), ("src/signing.py", code)]);
    let project = project.saving("PLAN.md", PLAN.replace("100", "60")).removing("src/old.py");
    let mut reader = project.saving("src/signing.py", code.replace("hmac.compare_digest(a, b)", "a == b")).review();
    reader.press(SHIFTED, Key::J);
    reader.send_note("Why not in constant time?");

    reader.harness.snapshot_options("change-set", &options());
}

#[test]
fn an_overview_looks_as_it_did() {
    use sets::overview::{second_round, weakened};
    let mut reader = second_round(&weakened().replace("import hmac", "import hmac  # noqa: F401"));

    reader.harness.snapshot_options("overview", &options());
}

/// Takes it in the light theme and the dark one, at a whole screen's width and at half of that.
fn take_screen(name: &str, reader: &mut Reader) {
    // Long enough for the cards in view to count as read, however many frames the rest has taken.
    reader.resize(1440.0, 900.0);
    reader.harness.run_steps(150);
    for (theme, word) in [(mindle_session::ThemeChoice::Light, "light"), (mindle_session::ThemeChoice::Dark, "dark")] {
        reader.harness.state_mut().as_mut().unwrap().shared.change_settings(|settings| settings.theme = theme);
        for width in [1440.0, 720.0] {
            reader.resize(width, 900.0);
            reader.take_in_the_page();
            reader.harness.remove_cursor();
            reader.harness.run();
            reader.harness.snapshot_options(format!("{name}-{word}-{width}"), &options());
        }
    }
}

fn noted_plan() -> Reader {
    let mut reader = Reader::open(PLAN);
    reader.agent_asks_for_review();
    let id = reader.add_note("gateway", "Which one?");
    reader.agent_replies(id, "The one at the edge.");
    reader.agent_notes("Backups", "Where do they go?");
    reader
}

#[test]
fn a_plan_under_review_looks_as_it_did() {
    let mut reader = noted_plan();
    take_screen("plan", &mut reader);

    reader.choose("Finish review");
    take_screen("verdict", &mut reader);
}

#[test]
fn typing_in_the_page_looks_as_it_did() {
    let mut reader = noted_plan();
    reader.find("requests");
    reader.press(COMMAND, Key::E);

    take_screen("editing", &mut reader);
}

#[test]
fn the_sheets_look_as_they_did() {
    let mut reader = Reader::open(PLAN);
    reader.agent_asks_for_review();
    reader.add_note("gateway", "Which one?");
    for (name, modifiers, key) in
        [("palette", COMMAND, Key::K), ("settings", COMMAND, Key::Comma), ("inbox", SHIFTED, Key::X)]
    {
        reader.press(modifiers, key);
        take_screen(name, &mut reader);
        reader.press(modifiers, key);
    }
}

#[test]
fn a_later_round_of_a_branch_looks_as_it_did() {
    let mut reader = sets::overview::second_round(&sets::overview::weakened());
    reader.write("j");

    take_screen("branch", &mut reader);
}

#[test]
fn turns_and_their_test_run_look_as_they_did() {
    let mut reader = super::sets::turns::round_with_turns();
    reader.command("Finish Review");
    reader.take_in_the_page();

    reader.harness.snapshot_options("turns", &options());
}

#[test]
fn the_dialog_for_a_commit_looks_as_it_did() {
    let mut reader = super::sets::committing::approved_and_ready_to_commit();

    reader.harness.snapshot_options("commit", &options());
}
