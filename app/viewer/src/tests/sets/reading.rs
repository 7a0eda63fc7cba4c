//! What a set shows, and getting around in it.

use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

#[test]
fn code_has_its_lines_with_unchanged_runs_folded_and_markdown_is_rendered_unless_its_source_is_asked_for() {
    let project = Project::with(&[("a.py", &numbered(40)), ("plan.md", PLAN)]);
    let project = project.saving("a.py", numbered(40).replace("= 20", "= 0"));
    let mut reader = project.saving("plan.md", PLAN.replace("100", "60")).review();

    for label in ["main → working tree", "20− step_20 = 20", "20+ step_20 = 0", "17 step_17", "allows 60 requests a"]
    {
        assert!(reader.shows(label), "{label}");
    }
    assert!(!reader.shows("step_16"));

    reader.choose("Show the source");
    assert!(reader.shows("3+ The gateway allows **60 requests** a minute."));
    reader.choose("Show 16 unchanged lines");
    assert!(reader.shows("1 step_1 = 1"));
}

#[test]
fn side_by_side_has_a_line_and_its_replacement_level_and_changes_of_white_space_can_be_folded() {
    let edited = numbered(40).replace("step_5 = 5", "step_5=5").replace("= 20", "= 0");
    let mut reader = Project::with(&[("a.py", &numbered(40))]).saving("a.py", edited).review();
    let rect = |reader: &Reader, label| reader.harness.get_by_label_contains(label).rect();

    reader.press(COMMAND, Key::Backslash);
    let old = rect(&reader, "20− step_20");
    let new = rect(&reader, "20+ step_20");
    assert!(old.top() == new.top() && old.right() <= new.left());
    assert!(reader.shows("5+ step_5=5"));

    reader.choose("Fold changes of white space");
    assert!(reader.shows("16 lines, of which 1 changed only in white space") && !reader.shows("step_5=5"));
}

#[test]
fn whatever_is_no_change_of_text_has_a_row_that_says_what_happened() {
    let project = Project::with(&[("old name.py", SIGNING), ("run.sh", "true\n"), ("x.svg", &svg(30, 20))]);
    let project = project.removing("old name.py").saving("né.py", SIGNING).saving("data.bin", b"\0\x01\x02");
    let project = project.saving("x.svg", svg(40, 20));
    std::fs::set_permissions(project.root.join("run.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    symlink("run.sh", project.root.join("link")).unwrap();
    let mut reader = project.review();
    reader.harness.set_size([1300.0, 1200.0].into());
    reader.take_in_the_page();
    reader.take_in_the_page();

    for label in [
        "It is not text. It has 3 bytes.",
        "It is a symlink.",
        "old name.py → né.py",
        "Only its name has changed.",
        "It was a plain file, and is an executable file.",
        "Before · 30 × 20",
        "After · 40 × 20",
    ] {
        assert!(reader.shows(label), "{label}");
    }
}

#[test]
fn keys_step_through_every_change_of_every_file_that_is_not_viewed_and_load_them_on_the_way() {
    let names: Vec<_> = (10..30).map(|number| format!("f{number}.py")).collect();
    let text = numbered(60);
    let mut project = Project::with(&names.iter().map(|name| (name.as_str(), text.as_str())).collect::<Vec<_>>());
    for name in &names {
        project =
            project.saving(name, text.replace("= 10", &format!("= '{name}'")).replace("= 50", &format!("= '{name}'")));
    }
    let mut reader = project.review();
    reader.key(ALT, Key::ArrowDown);
    reader.key(COMMAND, Key::B);
    reader.key(Modifiers::NONE, Key::Home);

    for name in names.iter().filter(|name| *name != "f11.py") {
        for stop in 0..2 {
            reader.press(COMMAND, Key::J);
            assert_eq!(reader.current(), (name.clone(), Some(stop)));
        }
    }
    assert!(reader.tab().page.files.all.iter().filter(|file| file.row.detail.is_some()).count() < 15);
    reader.press(COMMAND, Key::J);
    assert_eq!(reader.current(), ("f10.py".to_owned(), Some(0)));
    reader.press(SHIFTED, Key::J);
    assert_eq!(reader.current(), ("f29.py".to_owned(), Some(1)));
}

#[test]
fn the_line_that_is_being_read_stays_where_it_is_when_the_agent_saves() {
    let mut reader = Project::with(&[]).saving("b.py", numbered(200)).review();
    reader.key(Modifiers::NONE, Key::PageDown);
    let top = |reader: &Reader| reader.harness.get_by_label_contains(" step_50 ").rect().top();
    let before = top(&reader);

    reader.agent_saves("a.py", &numbered(9));
    reader.agent_saves("b.py", &format!("import os\nimport sys\n{}", numbered(200)));

    assert!(reader.shows("52+ step_50"));
    assert_eq!(top(&reader), before);
}

#[test]
fn each_scope_is_named_and_has_its_own_files_and_a_wrong_one_leaves_the_list_as_it_was() {
    let mut reader = Project::with(&[]).saving("committed.py", "one\n").review();
    reader.git("add --all");
    reader.git("commit --message=First");
    reader.agent_saves("staged.py", "two\n");
    reader.git("add --all");
    reader.agent_saves("loose.py", "three\n");
    let listed = |reader: &Reader| ["committed", "staged", "loose"].map(|name| reader.shows(&format!("{name}.py, ")));
    assert_eq!(listed(&reader), [true, true, true]);

    reader.command("Uncommitted Changes");
    assert_eq!(listed(&reader), [false, true, true]);
    reader.choose("HEAD → working tree");
    reader.choose("Staged");
    assert_eq!(listed(&reader), [false, true, false]);
    reader.choose("HEAD → staged");
    reader.choose("First");
    assert_eq!(listed(&reader), [true, false, false]);

    reader.command("Compare with Last Verdict");
    assert!(reader.shows("verdict"));
    assert_eq!(listed(&reader), [true, false, false]);
}

#[test]
fn a_conflict_in_progress_is_told_above_the_last_list() {
    let mut reader = Project::with(&[("a.py", "one\n")]).saving("a.py", "two\n").review();
    git(&reader.path, "commit --all --message=Work");
    git(&reader.path, "checkout main");
    write(&reader.path, "a.py", "three\n");
    git(&reader.path, "commit --all --message=More");
    git(&reader.path, "checkout work");

    assert!(!git_command(&reader.path, "merge main").output().unwrap().status.success());
    reader.look_at_disk();

    assert!(reader.shows("This is the last list that could be made") && reader.shows("a.py, not viewed"));
}

#[test]
fn review_changes_opens_the_repository_of_the_file_in_front_and_a_file_of_the_set_opens_in_a_tab() {
    let mut reader = Project::with(&[]).saving("docs/plan.md", PLAN).review();

    reader.press(COMMAND, Key::Enter);
    assert_eq!(reader.tab().view().path, reader.path.join("docs/plan.md"));
    reader.choose("Close courier · work");
    reader.press(SHIFTED, Key::P);

    assert!(reader.shows("docs/plan.md, not viewed"));
}

#[test]
fn a_word_that_is_replaced_in_a_listing_has_no_sign_of_a_hidden_character() {
    let project = Project::with(&[("a.md", "```\nlimit = 15\n```\n")]).saving("a.md", "```\nlimit = 60\n```\n");
    let reader = project.review();

    let shapes = format!("{:?}", reader.harness.output().shapes);

    assert!(shapes.contains("15") && !shapes.contains("U+2009"));
}

#[test]
fn a_click_on_the_last_file_stays_there_while_the_long_files_above_it_are_loaded() {
    let project = (0..12).fold(Project::with(&[]), |project, number| {
        project.saving(&format!("{number:02}.py"), numbered(200).replace("step", &format!("of_{number}")))
    });
    let mut reader = project.saving("z.lock", "one\n").saving("zz.txt", "last\n").review();

    reader.click_on("zz.txt, not viewed");
    reader.take_in_the_page();

    assert_eq!(reader.current().0, "zz.txt");
}
