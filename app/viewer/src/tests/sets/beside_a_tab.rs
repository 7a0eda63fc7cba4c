//! A file that is in a set and has a tab of its own too.

use mindle_review::Viewed;

use super::*;

fn edited() -> String {
    numbered(40).replace("= 10", "= a").replace("= 20", "= b")
}

/// The agent has made two changes while the file's tab was open. The set is in front.
fn with_tab_and_two_changes() -> Reader {
    let mut reader = Project::with(&[("a.py", &numbered(40))]).review();
    reader.go_to_tab("a.py");
    reader.agent_saves("a.py", &edited());
    reader.go_to_set();
    reader
}

#[test]
fn each_tab_undoes_its_own_steps() {
    let mut reader = with_tab_and_two_changes();
    reader.send_note("In the set");
    reader.go_to_tab("a.py");
    reader.replace_words("step_30", "mine");
    reader.go_to_set();

    reader.key(COMMAND, Key::Z);
    assert_eq!(reader.notes_on("a.py").len(), 0);
    assert!(reader.file("a.py").unwrap().contains("mine"));

    reader.go_to_tab("a.py");
    reader.key(COMMAND, Key::Z);
    assert_eq!(reader.file("a.py").unwrap(), edited());
}

#[test]
fn an_undo_that_fails_keeps_its_step_and_a_second_passes_over_it() {
    for is_put_back in [true, false] {
        let mut reader = Project::with(&[]).saving("a.py", "one\n").saving("b.py", "two\n").review();
        reader.key(COMMAND, Key::B);
        reader.key(SHIFTED, Key::Backspace);
        reader.agent_saves("b.py", "other\n");
        reader.key(COMMAND, Key::Z);
        assert_eq!(reader.file("b.py").unwrap(), "other\n");
        assert!(reader.shows("a.py, viewed"));
        if is_put_back {
            std::fs::remove_file(reader.path.join("b.py")).unwrap();
        }

        reader.key(COMMAND, Key::Z);

        assert_eq!(reader.file("b.py").unwrap(), if is_put_back { "two\n" } else { "other\n" });
        assert_eq!(reader.shows("a.py, viewed"), is_put_back);
    }
}

#[test]
fn what_is_kept_or_viewed_in_the_set_is_kept_in_the_tab_until_that_is_undone() {
    for scope in ["Changes of the Branch", "Uncommitted Changes"] {
        let mut reader = with_tab_and_two_changes();
        reader.command(scope);
        let mut counts = Vec::new();
        for keys in [&[Key::J, Key::Y][..], &[Key::B], &[Key::Z], &[Key::Z]] {
            for key in keys {
                reader.key(COMMAND, *key);
            }
            let in_tab = reader.session.read(&reader.path.join("a.py"), Access::Person).unwrap();
            counts.push(in_tab.changes().map_or(0, |changes| changes.hunks().len()));
        }

        assert_eq!(counts, [1, 0, 1, 2], "{scope}");
    }
}

#[test]
fn what_is_kept_in_the_tab_is_viewed_in_the_set_until_the_mark_is_taken_off() {
    let mut reader = with_tab_and_two_changes();
    reader.go_to_tab("a.py");
    reader.key(COMMAND, Key::J);
    reader.key(COMMAND, Key::Y);
    reader.go_to_set();
    assert!(!reader.shows("10+ "));
    assert!(reader.shows("20+ step_20 = b"));

    reader.go_to_tab("a.py");
    reader.command("Keep All Changes");
    reader.go_to_set();
    assert!(reader.shows("a.py, viewed"));

    reader.key(COMMAND, Key::B);
    assert!(reader.shows("10+ step_10 = a"));
}

#[test]
fn your_own_edit_is_not_marked_in_a_set_that_is_opened_later() {
    let mut reader = Project::with(&[("a.py", &numbered(40))]).saving("a.py", edited()).review();
    reader.key(COMMAND, Key::W);
    reader.go_to_tab("a.py");
    reader.replace_words("step_30", "mine");
    reader.key(COMMAND, Key::W);
    let mut reader = reader.relaunch(|_, _| ());

    reader.go_to_set();

    assert!(!reader.shows("30+ "));
    assert!(reader.shows("10+ step_10 = a"));
    reader.choose("Show all");
    reader.key(Modifiers::NONE, Key::End);
    assert!(reader.shows("30+ mine"));
}

#[test]
fn a_text_that_was_approved_in_its_tab_is_viewed_until_it_changes_or_the_mark_is_taken_off() {
    for base in [&[][..], &[("plan.md", "# Plan\n\nA lease.\n")]] {
        let mut reader = Project::with(base).saving("plan.md", "# Plan\n\nA long lease.\n").review();
        reader.agent_asks_about(&reader.path.join("plan.md"), Ends::default());
        reader.go_to_tab("plan.md");
        reader.key(SHIFTED, Key::Enter);
        reader.go_to_set();
        reader.until(|reader| reader.set().rows[0].viewed == Viewed::Yes);

        reader.agent_saves("plan.md", "# Plan\n");
        assert_eq!(reader.set().rows[0].viewed, Viewed::InPart);
        assert_eq!(reader.current_file().changes().unwrap().before.source(), "# Plan\n\nA long lease.\n");

        reader.agent_saves("plan.md", "# Plan\n\nA long lease.\n");
        reader.until(|reader| reader.set().rows[0].viewed == Viewed::Yes);
        reader.key(COMMAND, Key::B);
        assert_eq!(reader.set().rows[0].viewed, Viewed::No);
    }
}

#[test]
fn approving_a_set_views_none_of_its_files() {
    let mut reader = Project::with(&[]).saving("a.py", numbered(150)).review();
    reader.send_note("Why?");
    reader.key(SHIFTED, Key::Enter);
    reader.choose("Approve anyway");

    reader.agent_saves("b.py", "more()\n");

    assert!(reader.set().rounds.len() == 1 && !reader.shows("a.py, viewed"));
}
