//! What the window does when something that the person asked for is refused.

use std::fs;

use mindle_agents::Requester;

use super::*;

impl Reader {
    pub fn agent_asks_for_review(&mut self) {
        let requester = Requester::Agent(agent());
        let request = Request::AskForReview {
            id: Id::random(),
            path: self.path.clone(),
            ends: Default::default(),
            requester,
            message: "".into(),
        };
        self.session.handle(Actor::Agent(agent()), request).unwrap();
        self.settle();
    }

    fn is_under_review(&self) -> bool {
        !self.session.snapshot().reviews.is_empty()
    }
}

/// How far a new text has got when the key comes.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    OnDisk,
    InTheSession,
    /// For a moment, as when the key has waited behind a frame or two.
    OnScreen,
}

const STAGES: [Stage; 3] = [Stage::OnDisk, Stage::InTheSession, Stage::OnScreen];

fn change_unseen(reader: &mut Reader, text: &str, stage: Stage) {
    fs::write(&reader.path, text).unwrap();
    if stage != Stage::OnDisk {
        reader.session.handle(person(), Request::Refresh).unwrap();
    }
    if stage == Stage::OnScreen {
        reader.harness.run_steps(3);
    }
}

/// `key_press_modifiers` would draw a frame before the one with the key.
fn press_in_next_frame(reader: &mut Reader, modifiers: Modifiers, key: Key) {
    let event = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    reader.harness.input_mut().events.push(event);
    reader.harness.step();
    reader.harness.key_up(key);
    reader.settle();
}

#[test]
fn a_text_that_came_with_the_key_is_shown_and_not_approved() {
    for stage in STAGES {
        let mut reader = Reader::open(PLAN);
        reader.agent_asks_for_review();

        change_unseen(&mut reader, &PLAN.replace("every night", "never"), stage);
        press_in_next_frame(&mut reader, SHIFTED, Key::Enter);

        assert!(reader.is_under_review(), "{stage:?}");
        assert!(reader.shows("has changed since"), "{stage:?}");
        assert!(reader.is_in_view("never"));
        reader.take_in_the_page();
        reader.press(SHIFTED, Key::Enter);
        assert!(!reader.is_under_review() && !reader.shows("has changed since"));
    }
}

#[test]
fn a_text_that_came_with_the_key_is_neither_kept_nor_reverted() {
    let unseen = PLAN.replace("100", "60").replace("every night", "never");
    for (key, stage) in STAGES.into_iter().flat_map(|stage| [(Key::Enter, stage), (Key::Backspace, stage)]) {
        let mut reader = Reader::open(PLAN);
        reader.rewrite(&PLAN.replace("100", "60"));

        change_unseen(&mut reader, &unseen, stage);
        press_in_next_frame(&mut reader, COMMAND.plus(Modifiers::ALT), key);

        assert_eq!(reader.on_disk(), unseen);
        assert!(reader.shows("2 changes") && reader.shows("Go to changes"), "{key:?}, {stage:?}");
    }
}

#[test]
fn return_sends_a_note_or_a_reply_again_after_its_save_failed() {
    let mut reader = Reader::open(PLAN);
    reader.add_note("gateway", "First");
    let sidecar = mindle_sidecar::path_beside(&reader.path);

    for (modifiers, key, words) in [(COMMAND, Key::R, "A reply"), (SHIFTED, Key::N, "A second note")] {
        let whole = fs::read(&sidecar).unwrap();
        reader.press(modifiers, key);
        reader.write(words);
        fs::write(&sidecar, "<<<<<<< HEAD").unwrap();
        reader.press(Modifiers::NONE, Key::Enter);
        fs::write(&sidecar, whole).unwrap();

        reader.press(Modifiers::NONE, Key::Enter);

        assert_eq!(fs::read_to_string(&sidecar).unwrap().matches(words).count(), 1, "{words}");
    }
}

#[test]
fn the_editor_names_its_limit() {
    let mut reader = Reader::open(&"A short paragraph.\n\n".repeat(30_000));

    reader.press(COMMAND, Key::A);
    reader.press(COMMAND, Key::E);

    assert!(reader.shows("Up to 512 KB"));
}

#[test]
fn a_data_folder_that_cannot_be_written_is_one_banner_until_it_can() {
    let mut reader = Reader::open(PLAN);
    let in_the_way = reader.folder.path().join("data/documents");
    fs::write(&in_the_way, "").unwrap();
    reader.press(SHIFTED, Key::N);

    for letter in ["a", "b", "c"] {
        reader.write(letter);
    }

    assert_eq!(reader.harness.query_all_by_label_contains("data folder").count(), 1);
    fs::remove_file(&in_the_way).unwrap();
    reader.settle();
    assert!(!reader.shows("data folder"));
    assert_eq!(reader.relaunch(|_, _| ()).current_file().notes.cards.drafts.iter().next().unwrap().draft.text, "abc");
}

#[test]
fn no_key_writes_the_file_or_gives_a_verdict_from_a_field_that_is_being_typed_in() {
    let edited = PLAN.replace("100", "60");
    let keys = [
        (COMMAND, Key::U),
        (COMMAND, Key::Y),
        (COMMAND.plus(Modifiers::ALT), Key::Enter),
        (SHIFTED, Key::Enter),
        (SHIFTED, Key::R),
    ];
    for (modifiers, opening) in [(SHIFTED, Key::N), (COMMAND, Key::E)] {
        let mut reader = Reader::open(PLAN);
        reader.rewrite(&edited);
        reader.agent_asks_for_review();
        reader.press(COMMAND, Key::J);
        reader.press(modifiers, opening);
        reader.write("Half a thought");

        for (modifiers, key) in keys {
            reader.press(modifiers, key);

            assert_eq!(reader.on_disk(), edited, "{key:?}");
            assert!(reader.is_under_review(), "{key:?}");
            assert!(reader.shows("1 of 1"), "{key:?}");
            assert!(reader.shows("what you are typing"), "{key:?}");
        }
    }
}
