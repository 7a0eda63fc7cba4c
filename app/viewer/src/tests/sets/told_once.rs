//! Moves, groups and generated files in a set.

use mindle_notes::MessageBody;

use super::*;

fn function(name: &str) -> String {
    let steps: String = (1..=12).map(|number| format!("    {name}_step_{number}(queue)\n")).collect();
    format!("def {name}(queue):\n{steps}\n\n")
}

fn split() -> (Reader, String) {
    let [alder, birch] = ["alder", "birch"].map(function);
    let whole = format!("{alder}{birch}");
    let moved = birch.replace("birch_step_12(queue)", "birch_step_12(queue, None)");
    (
        Project::with(&[("a.py", &whole), ("b.py", "import os\n")])
            .saving("a.py", alder)
            .saving("b.py", format!("import os\n{moved}"))
            .review(),
        whole,
    )
}

#[test]
fn moved_lines_are_folded_and_the_move_is_reverted_in_both_files_in_one_step() {
    let (mut reader, whole) = split();
    let after = ["a.py", "b.py"].map(|name| reader.file(name));
    assert!(reader.shows("11 moved lines"));
    assert!(reader.shows("birch_step_12(queue, None)"));
    assert!(!reader.shows("birch_step_4"));

    reader.key(COMMAND, Key::J);
    assert!(reader.shows("Moved to b.py:2, with 1 edit."));
    reader.key(COMMAND, Key::U);

    assert_eq!(reader.file("a.py").unwrap(), whole.replace("birch_step_12(queue)", "birch_step_12(queue, None)"));
    assert_eq!(reader.file("b.py").unwrap(), "import os\n");
    reader.key(COMMAND, Key::Z);
    assert_eq!(["a.py", "b.py"].map(|name| reader.file(name)), after);
}

#[test]
fn an_edit_inside_a_move_is_reverted_by_itself() {
    let (mut reader, _) = split();

    for _ in 0..3 {
        reader.key(COMMAND, Key::J);
    }
    assert!(reader.shows("Edited on its way from a.py:16."));
    reader.key(COMMAND, Key::U);

    assert_eq!(reader.file("b.py").unwrap(), format!("import os\n{}", function("birch")));
}

#[test]
fn a_note_goes_with_its_function_and_comes_back_when_the_move_is_reverted() {
    let [alder, birch] = ["alder", "birch"].map(function);
    let mut reader =
        Project::with(&[("a.py", &alder), ("b.py", "import os\n")]).saving("a.py", format!("{alder}{birch}")).review();
    reader.git("commit --all --message=More");
    let target = Target::Quote { text: "def birch(queue):".into(), prefix: String::new(), suffix: String::new() };
    let note = MessageBody { text: "Move this".into(), ..MessageBody::default() };
    act(&reader.session, person(), &reader.path.join("a.py"), Action::Annotate { id: Id::random(), target, note });
    reader.key(SHIFTED, Key::R);

    write(&reader.path, "b.py", format!("import os\n{birch}"));
    reader.agent_saves("a.py", &alder);
    reader.agent_asks_for_review_of_set();
    reader.until(|reader| reader.notes_on("a.py").is_empty());
    reader.take_in_the_page();

    assert_eq!(reader.notes_on("b.py")[0].note, "Move this");
    assert!(!reader.shows("no note asked for"));
    reader.key(COMMAND, Key::J);
    reader.key(COMMAND, Key::U);
    reader.until(|reader| reader.notes_on("b.py").is_empty());
    assert_eq!(reader.notes_on("a.py")[0].note, "Move this");
}

fn renamed() -> Reader {
    let text = numbered(60)
        .replace("= 10\n", "= load(1)\n")
        .replace("= 30\n", "= load(2)\n")
        .replace("= 50\n", "= load(3) > 5\n");
    let project = Project::with(&[("a.py", &text), ("b.py", &text)]).saving("a.py", text.replace("load", "fetch"));
    project.saving("b.py", text.replace("load", "fetch").replace("> 5", "> 0")).review()
}

#[test]
fn a_repeated_edit_is_read_once_and_can_be_opened() {
    let mut reader = renamed();
    assert!(reader.shows("2 repeated edits among unchanged lines") && !reader.shows("fetch(2)"));

    let mut stops = Vec::new();
    for _ in 0..3 {
        reader.key(COMMAND, Key::J);
        stops.push(reader.current());
    }
    assert_eq!(stops, [("a.py", 0), ("b.py", 2), ("a.py", 0)].map(|(name, stop)| (name.to_owned(), Some(stop))));

    reader.choose("The same edit in 5 places of 2 files");
    assert!(reader.shows("fetch(2)"));
}

#[test]
fn a_group_is_reverted_or_kept_whole_and_the_edit_that_differs_stays() {
    let mut reader = renamed();
    reader.key(COMMAND, Key::J);

    reader.choose("Revert 5");
    reader.take_in_the_page();
    assert_eq!(["a.py", "b.py"].map(|name| reader.file(name).unwrap().matches("fetch").count()), [0, 1]);

    let mut reader = renamed();
    reader.key(COMMAND, Key::J);
    reader.key(COMMAND, Key::Y);
    assert!(reader.shows("a.py, viewed") && reader.shows("b.py, viewed in part") && reader.shows("fetch(3) > 0"));
}

#[test]
fn the_rest_of_a_fix_stays_tied_once_the_change_at_its_note_has_been_kept() {
    let text = numbered(40);
    let mut reader =
        Project::with(&[("a.py", &text), ("b.py", &text)]).saving("a.py", text.replace("= 10\n", "= ten\n")).review();
    reader.key(COMMAND, Key::J);
    reader.send_note("Use the limit");
    reader.key(SHIFTED, Key::R);
    write(&reader.path, "b.py", text.clone() + "max_jobs = 10\n");
    reader.agent_saves("a.py", &text.replace("= 10\n", "= max_jobs\n").replace("= 30\n", "= max_jobs * 3\n"));
    reader.agent_asks_for_review_of_set();

    reader.key(COMMAND, Key::J);
    reader.key(COMMAND, Key::Y);

    assert!(reader.shows("It shares “max_jobs” with that fix.") && !reader.shows("no note asked for"));
}

#[test]
fn lock_files_and_files_with_a_generators_header_are_folded_and_not_viewed() {
    let header = "# Code generated by stubs. DO NOT EDIT.\n";
    let project = Project::with(&[("api.py", header), ("uv.lock", "old\n"), ("sly.py", "one = 1\n")]);
    let project = project.saving("api.py", format!("{header}hidden = 1\n")).saving("uv.lock", "hidden\n");

    let reader = project.saving("sly.py", format!("{header}one = 2\n")).review();

    assert!(reader.shows("api.py, not viewed") && reader.shows("uv.lock, not viewed") && reader.shows("one = 2"));
    assert!(!reader.shows("hidden"));
}

#[test]
fn a_folded_repeat_that_has_a_note_is_shown_whole() {
    let call = |number: usize| format!("first_{number} = send()\nsecond_{number} = send()\n{}", numbered(12));
    let before: String = (1..=3).map(call).collect();
    let mut reader = Project::with(&[("a.py", &before)]).saving("a.py", before.replace("send", "post")).review();
    assert!(!reader.shows("second_3"));

    let target = Target::Quote { text: "first_3 = post()".into(), prefix: String::new(), suffix: String::new() };
    act(
        &reader.session,
        person(),
        &reader.path.join("a.py"),
        Action::Annotate { id: Id::random(), target, note: "Why?".into() },
    );
    reader.take_in_the_page();

    assert!(reader.shows("first_3 = send()") && reader.shows("second_3 = post()"));
}

#[test]
fn the_next_change_after_choosing_a_file_is_in_that_file() {
    let (mut reader, _) = split();
    reader.key(SHIFTED, Key::R);
    reader.send_note("Mend this");
    for name in ["a.py", "b.py"] {
        reader.agent_saves(name, &format!("{}{name} = 1\n", reader.file(name).unwrap()));
    }
    reader.agent_asks_for_review_of_set();
    reader.key(COMMAND, Key::J);

    reader.key(ALT, Key::ArrowDown);
    reader.key(COMMAND, Key::J);

    assert_eq!(reader.current(), ("b.py".to_owned(), Some(0)));
}
