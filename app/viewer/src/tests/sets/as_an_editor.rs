//! Reading code: the function that a line is in, folds that open in steps, and the gutter.

use super::*;

fn long_method() -> Reader {
    let steps: String = (1..=90).map(|number| format!("        step_{number}(job)\n")).collect();
    let before = format!("class Queue:\n    def drain(self, job):\n{steps}");
    Project::with(&[("a.py", &before)]).saving("a.py", before.replace("step_88(job)", "step_88(None)")).review()
}

#[test]
fn a_fold_and_the_header_name_the_function_and_a_fold_opens_twenty_lines_at_a_time() {
    let mut reader = long_method();
    assert!(reader.shows("· Queue › drain") && !reader.shows("step_84("));

    reader.click_on("Show 20 of 86 unchanged lines");
    assert!(reader.shows("Show 20 of 66 unchanged lines") && reader.shows("step_65(") && !reader.shows("step_64("));

    reader.click_on("Show all of these lines");
    assert!(reader.shows("class Queue") && !reader.shows("› Queue"));
    reader.key(Modifiers::NONE, Key::PageDown);
    assert!(reader.shows("› Queue › drain"));
}

#[test]
fn numbers_select_whole_lines_and_the_plus_starts_a_note_on_them_or_on_its_own() {
    let mut reader = long_method();
    let number_of = |reader: &Reader, words: &str| {
        reader.harness.query_all_by_label_contains(words).next().unwrap().rect().left_center() + egui::vec2(20.0, 0.0)
    };

    reader.button(number_of(&reader, "step_85("), true);
    reader.button(number_of(&reader, "step_86("), false);
    reader.settle();
    assert_eq!(reader.selected().trim(), "step_85(job)\n        step_86(job)");
    for (words, quote) in [("step_86(", "step_85(job)\n        step_86(job)"), ("step_90(", "step_90(job)")] {
        reader.harness.event(Event::PointerMoved(number_of(&reader, words)));
        reader.settle();
        reader.click_on("Add a note on this line");
        reader.write("Why?");
        reader.press(Modifiers::NONE, Key::Enter);
        assert_eq!(&*reader.notes_on("a.py").last().unwrap().anchor.text, quote);
    }
}

fn renamed() -> Reader {
    let retry = "def pause_for(tries):\n    return 2**tries\n";
    Project::with(&[
        ("api.py", "wait = pause_for(1)\n"),
        ("jobs/cron.py", "late = pause_for(9)\n"),
        ("retry.py", retry),
    ])
    .saving("api.py", "wait = backoff(1)\n")
    .saving("retry.py", retry.replace("pause_for", "backoff"))
    .review()
}

impl Reader {
    fn file_names(&self) -> Vec<String> {
        let files = &self.tab().page.files;
        files.all.iter().map(|file| files.name_of(file.path())).collect()
    }
}

#[test]
fn a_name_shows_its_definition_its_uses_and_what_a_rename_has_left_behind() {
    let mut reader = renamed();
    reader.key(ALT, Key::ArrowDown);
    let name = reader.rect_of("backoff").center();

    reader.click_at(name, 1);
    reader.key(COMMAND.plus(ALT), Key::J);

    for words in [
        "Defined in retry.py:1",
        "retry.py:2: return 2**tries",
        "In the change · api.py",
        "Still “pause_for” · jobs/cron.py",
        "Matched by name",
    ] {
        assert!(reader.shows(words), "{words}");
    }
    reader.click_on("cron.py:1: late = pause_for(9)");
    reader.take_in_the_page();
    assert_eq!((reader.tab().name(), reader.selected()), ("cron.py".to_owned(), "pause_for"));
}

#[test]
fn files_come_after_what_they_use_or_as_the_message_has_them_or_by_name() {
    let mut reader = renamed();
    assert_eq!(
        (reader.file_names(), reader.current().0),
        (vec!["retry.py".to_owned(), "api.py".to_owned()], "retry.py".to_owned())
    );

    reader.agent_saves("b.py", "b = 1\n");
    let (requester, message) =
        (Requester::Agent(agent()), "## Callers\n\nSee [it](api.py:1).\n\n## Core\n\n`retry.py`".into());
    let request = Request::AskForReview {
        id: Id::random(),
        path: reader.path.clone(),
        ends: Ends::default(),
        requester,
        message,
    };
    reader.session.handle(Actor::Agent(agent()), request).unwrap();
    reader.take_in_the_page();
    assert_eq!(reader.file_names(), ["api.py", "retry.py", "b.py"]);
    assert!(reader.shows("Not mentioned in the message"));

    reader.viewer().shared.asked.borrow_mut().push(crate::actions::UiAction::SortByName);
    reader.take_in_the_page();
    assert_eq!(reader.file_names(), ["api.py", "b.py", "retry.py"]);
}

#[test]
fn the_list_has_folders_a_filter_and_the_changed_functions_of_a_file() {
    let mut project =
        Project::with(&[("jobs/sign.py", SIGNING)]).saving("jobs/sign.py", SIGNING.replace("(a, b)\n", "(b, a)\n"));
    for number in 1..=8 {
        project = project.saving(&format!("z_{number}.py"), "x = 1\n");
    }
    let mut reader = project.review();

    reader.harness.get_by_label("jobs/sign.py, not viewed").click_secondary();
    reader.settle();
    reader.click_on("List Changed Functions");
    reader.click_on("Go to verify");
    assert_eq!(reader.current(), ("jobs/sign.py".to_owned(), Some(0)));
    reader.click_on("Close jobs");
    assert!(!reader.shows("jobs/sign.py, not viewed") && reader.shows("z_1.py, not viewed"));

    reader.click_on("Filter");
    reader.write("SIGN");
    assert!(reader.shows("jobs/sign.py, not viewed") && !reader.shows("z_1.py, not viewed"));
}

#[test]
fn the_editor_gets_the_path_and_the_line_of_the_current_change() {
    let mut reader = long_method();
    let heard = reader.path.with_file_name("heard");
    let editor = format!("sh -c 'echo \"$1\" \"$2\" > {0}.part && mv {0}.part {0}' editor", heard.display());
    reader.harness.state_mut().as_mut().unwrap().shared.change_settings(|settings| settings.editor = editor);

    reader.key(COMMAND, Key::J);
    reader.key(COMMAND.plus(ALT), Key::E);

    reader.until(|_| heard.exists());
    assert_eq!(std::fs::read_to_string(heard).unwrap(), format!("+90 {}\n", reader.path.join("a.py").display()));
}
