//! The inbox and the files panel: what waits, in files with and without tabs.

use super::*;

impl Reader {
    fn last_words_in(&self, path: &Path) -> Vec<String> {
        let view = self.session.read(path, Access::Person).unwrap();
        let notes = view.sidecar.annotations.iter();
        notes.filter_map(|note| note.thread.last()).map(|reply| reply.text.clone()).collect()
    }

    #[track_caller]
    pub fn until_in_front(&mut self, path: &Path) {
        self.until(|reader| reader.tab().view().path == path);
        self.settle();
    }
}

#[test]
fn questions_in_closed_files_are_answered_one_after_another_by_keyboard() {
    let mut reader = Reader::open(PLAN);
    let older = reader.put("a/older.md", "Old API.");
    let newer = reader.put("b/newer.py", "LIMIT = 3\n");
    let question = serde_json::json!({"id": Id::random(), "text": "Old API", "prefix": "", "suffix": ".", "author": "agent",
        "note": "What is it for?", "createdAt": "2026-03-01T09:30:00Z"});
    reader.put("a/.older.md.mindle.json", &serde_json::json!({"annotations": [question]}).to_string());
    reader.open_project();
    ask(&reader.session, &newer, "LIMIT", "Raise it?", &["Yes", "No"]);

    reader.press(SHIFTED, Key::X);
    reader.until_it_shows("Waiting on you 2");
    reader.until_in_front(&newer);
    reader.write("2");
    reader.until_in_front(&older);
    reader.press(Modifiers::NONE, Key::Enter);
    reader.write("For 2 old clients.");
    reader.press(Modifiers::NONE, Key::Enter);

    reader.until_it_shows("Waiting on an agent 2");
    assert_eq!([reader.last_words_in(&newer), reader.last_words_in(&older)], [["No"], ["For 2 old clients."]]);
    assert!(reader.viewer().windows[0].tabs.at(&newer).is_none(), "a file that was only shown keeps no tab");
}

#[test]
fn the_arrows_show_each_item_and_a_digit_never_answers_the_one_before() {
    let mut reader = Reader::open(PLAN);
    let paths = [reader.put("a.md", "One."), reader.put("b.md", "One.")];
    reader.open_project();
    for path in &paths {
        ask(&reader.session, path, "One", "Keep?", &["Yes", "No"]);
    }
    reader.press(SHIFTED, Key::X);
    reader.until(|reader| paths.contains(&reader.tab().view().path));
    let first = reader.tab().view().path.clone();

    reader.press(Modifiers::NONE, Key::ArrowDown);
    reader.until(|reader| reader.tab().view().path != first);
    let second = reader.tab().view().path.clone();

    reader.harness.key_press(Key::ArrowUp);
    reader.harness.step();
    reader.write("1");

    assert!(paths.contains(&second) && reader.last_words_in(&second).is_empty());
}

#[test]
fn a_file_that_changed_while_mindle_was_closed_waits_until_it_is_looked_at() {
    let mut reader = Reader::open(PLAN);
    let other = reader.put("other.md", "Thirty seconds.");
    reader.open_project();
    open_in(&reader.session, &other);
    reader.until_in_front(&other);
    reader.press(COMMAND, Key::W);

    let mut reader = reader.relaunch(|_, _| std::fs::write(&other, "Ninety seconds.").unwrap());

    reader.until_it_shows("other.md: 1 changed");
    reader.press(SHIFTED, Key::X);
    reader.until_in_front(&other);
    reader.until_it_shows("Waiting on you 0");
    assert!(reader.shows("Changed in other.md"), "its row stays while the person reads it");
}

#[test]
fn a_sidecar_that_cannot_be_read_is_an_item_and_hides_no_other() {
    let mut reader = Reader::open(PLAN);
    let sound = reader.put("sound.md", "Words.");
    reader.put("broken.md", "Words.");
    reader.put(".broken.md.mindle.json", "{\"annotations\": [");
    reader.open_project();
    ask(&reader.session, &sound, "Words", "*Which*?", &[]);

    reader.press(SHIFTED, Key::X);

    reader.until_it_shows("Unreadable in broken.md: Its sidecar ");
    reader.until_it_shows("Question in sound.md: Which?");
}

#[test]
fn the_files_panel_totals_its_folders_and_follows_the_disk() {
    let mut reader = Reader::open(PLAN);
    let code = reader.put("src/main.rs", "fn main() {}\n");
    let deep = reader.put("src/deep/notes.md", "Words.");
    reader.open_project();
    ask(&reader.session, &code, "main", "Rename?", &[]);
    reader.until_it_shows("src: 1 waiting on you");

    // Another program's write, which only the watcher tells of.
    let target = Target::Quote { text: "Words".into(), prefix: String::new(), suffix: String::new() };
    let elsewhere = tempfile::tempdir().unwrap();
    let note = Action::Annotate { id: Id::random(), target, note: "Which?".into() };
    act(&Session::new(elsewhere.path().into()), person(), &deep, note);
    reader.put("added.toml", "");

    reader.until_it_shows("src: 1 waiting on you, 1 waiting on an agent");
    reader.until_it_shows("added.toml");
    std::fs::remove_dir_all(deep.with_file_name("")).unwrap();
    reader.until(|reader| reader.harness.query_by_label("src: 1 waiting on you").is_some());
}

#[test]
fn the_files_panel_lists_all_of_a_large_folder() {
    let mut reader = Reader::open(PLAN);
    for number in 0..5100 {
        reader.put(&format!("step-{number:04}.txt"), "");
    }
    reader.open_project();
    reader.until_it_shows("step-0000.txt");

    reader.harness.get_by_label("Open a folder…").scroll_to_me();

    reader.until_it_shows("step-5099.txt");
}

#[test]
fn a_card_stops_being_new_once_it_has_been_on_screen() {
    let mut reader = Reader::open(&format!("Near.\n\n{}Far.\n", long_document()));
    reader.agent_notes("Near", "One");
    let far = reader.agent_notes("Far", "Two");
    assert_eq!(reader.current_file().notes.attention.unread.len(), 2);

    reader.harness.run_steps(120);

    assert_eq!(Vec::from_iter(&reader.current_file().notes.attention.unread), [&far]);
}
