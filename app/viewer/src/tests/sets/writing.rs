//! Keeping and reverting in a set.

use super::*;

#[test]
fn changes_of_code_are_kept_or_reverted_one_by_one_with_undo() {
    let edited = numbered(40).replace("= 10", "= a").replace("= 20", "= b").replace("= 30", "= c");
    let mut reader = Project::with(&[("a.py", &numbered(40))]).saving("a.py", &edited).review();

    reader.key(COMMAND, Key::J);
    reader.key(COMMAND, Key::Y);
    assert!(!reader.shows("10+ ") && reader.shows("1 of 2 in a.py"));
    reader.key(COMMAND, Key::U);
    assert_eq!(reader.file("a.py").unwrap(), edited.replace("= b", "= 20"));
    reader.key(COMMAND, Key::Y);
    assert!(reader.shows("a.py, viewed"));

    for _ in 0..3 {
        reader.key(COMMAND, Key::Z);
    }
    assert_eq!(reader.file("a.py").unwrap(), edited);
    assert!(reader.shows("10+ step_10 = a") && reader.shows("20+ step_20 = b"));
}

#[test]
fn one_change_of_prose_is_reverted_and_the_files_line_ends_stay() {
    let plan = PLAN.replace('\n', "\r\n");
    let project = Project::with(&[(".gitattributes", "*.md text eol=crlf\n"), ("plan.md", &plan)]);
    let mut reader = project.saving("plan.md", plan.replace("100", "60").replace("night", "week")).review();

    reader.key(COMMAND, Key::J);
    reader.key(COMMAND, Key::U);

    assert_eq!(reader.file("plan.md").unwrap(), plan.replace("night", "week"));
}

#[test]
fn a_new_a_deleted_and_a_renamed_file_are_each_reverted_whole_with_undo() {
    let project = Project::with(&[("b.py", "gone = 1\n"), ("c.py", SIGNING)]);
    let mut reader =
        project.saving("a.py", "new = 1\n").removing("b.py").removing("c.py").saving("d.py", SIGNING).review();
    let status = reader.git("status --porcelain");

    for _ in 0..3 {
        reader.key(SHIFTED, Key::Backspace);
    }
    assert_eq!(reader.git("status --porcelain"), "");
    assert!(reader.shows("No file differs"));

    for _ in 0..3 {
        reader.key(COMMAND, Key::Z);
    }
    assert_eq!(reader.git("status --porcelain"), status);
    assert_eq!(reader.file("a.py").unwrap(), "new = 1\n");
}

#[test]
fn nothing_is_reverted_or_marked_that_has_changed_unseen() {
    for (name, modifiers, key) in
        [("a.py", SHIFTED, Key::Backspace), ("new.py", SHIFTED, Key::Backspace), ("a.py", COMMAND, Key::B)]
    {
        for is_drawn in [false, true] {
            let mut reader = Project::with(&[("a.py", "one\n")]).saving(name, "two\n").review();

            write(&reader.path, name, "three\n");
            if is_drawn {
                reader.session.handle(person(), Request::Refresh).unwrap();
                reader.harness.step();
            }
            reader.press(modifiers, key);
            reader.look_at_disk();

            assert_eq!(reader.file(name).unwrap(), "three\n");
            assert!(reader.shows("1+ three") && reader.shows("0 of 1 viewed"), "{name} {key:?} {is_drawn}");
        }
    }
}

#[test]
fn a_folded_file_is_not_reverted_and_neither_is_one_of_a_commit() {
    let mut reader = Project::with(&[("a.py", "one\n")]).saving("a.py", "two\n").review();

    reader.key(COMMAND, Key::Period);
    reader.key(SHIFTED, Key::Backspace);
    assert!(reader.shows("Unfold this file first"));
    reader.key(COMMAND, Key::Period);
    reader.git("add --all");
    reader.command("Staged Changes");
    reader.key(SHIFTED, Key::Backspace);

    assert!(reader.shows("Only the working tree can be reverted"));
    assert_eq!(reader.file("a.py").unwrap(), "two\n");
}
