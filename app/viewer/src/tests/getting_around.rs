//! Links, the sidebar, the palette, settings, and what a launch restores.

use mindle_session::{FontChoice, ThemeChoice};

use super::*;

#[test]
fn links_lead_to_headings_and_other_files_and_back_retraces_them() {
    let filler = long_document();
    let mut reader =
        Reader::open(&format!("[down](#öl--gas)\n\n{filler}## Öl & Gas\n\n[away](sub/o%20t.md#part-1)\n\n{filler}"));
    let other = reader.put("sub/o t.md", &format!("# Part\n\n{filler}# Part\n\nSecond.\n\n{filler}"));

    reader.click_at(reader.rect_of("down").center(), 1);
    reader.click_at(reader.rect_of("away").center(), 1);
    assert!(reader.tab().view().path == other && reader.is_in_view("Second."));

    reader.choose("Back");
    assert!(reader.is_in_view("away"));
    reader.choose("Back");
    assert!(reader.is_in_view("down"));
    reader.choose("Forward");
    assert!(reader.is_in_view("away"));
}

#[test]
fn a_link_to_a_folder_does_not_let_agents_into_it() {
    let mut reader = Reader::open("[docs](docs)");
    let readme = reader.put("docs/README.md", "Hello");
    let private = reader.put("docs/private.md", "Secret");

    reader.click_at(reader.rect_of("docs").center(), 1);

    assert_eq!(reader.tab().view().path, readme);
    assert!(reader.session.read(&private, Access::Agent(&agent())).is_err());
}

#[test]
fn the_file_tree_counts_open_notes_and_opens_files() {
    let mut reader = Reader::open(PLAN);
    let other = reader.put("notes/other.md", "Some words.");
    let target = Target::Quote { text: "words".into(), prefix: String::new(), suffix: String::new() };
    let action = Action::Annotate { id: Id::random(), target, note: "Which?".into() };
    act(&reader.session, person(), &other, action);

    reader.press(SHIFTED, Key::F);
    for name in ["notes", "other.md: 1 waiting on an agent"] {
        reader.until(|reader| reader.harness.query_by_label(name).is_some());
        reader.choose(name);
    }

    assert_eq!(reader.tab().view().path, other);
}

#[test]
fn the_palette_reaches_actions_and_headings() {
    let mut reader = Reader::open(&format!("{0}## Far away\n\n{0}", long_document()));

    for query in ["far aw", "nxt thm"] {
        reader.press(COMMAND, Key::K);
        reader.write(query);
        reader.press(Modifiers::NONE, Key::Enter);
    }

    assert!(reader.is_in_view("Far away"));
    assert_eq!(reader.session.settings().theme, ThemeChoice::Dark);
}

#[test]
fn settings_are_kept_with_the_person_and_their_colour_reaches_the_next_note() {
    let mut reader = Reader::open(PLAN);

    reader.press(COMMAND, Key::Comma);
    for name in ["OpenDyslexic", "Bionic reading", "Teal", "Close settings"] {
        reader.choose(name);
    }
    assert!(!mindle_sidecar::path_beside(&reader.path).exists());
    let mut reader = reader.relaunch(|_, _| ());
    reader.add_note("gateway", "Which?");

    let settings = reader.session.settings();
    assert!(settings.font == FontChoice::OpenDyslexic && settings.is_bionic);
    assert_eq!(reader.tab().view().sidecar.collaborator("reader").unwrap().color, "#2E9AA6");
}

#[test]
fn a_launch_restores_the_place_in_a_changed_file_and_marks_what_came_meanwhile() {
    let mut reader = Reader::open(&long_document());
    reader.find("Paragraph 200 ");
    let y = reader.rect_of("Paragraph 200 ").top();

    let id = Id::random();
    let reader = reader.relaunch(|session, path| {
        std::fs::write(path, format!("{}{}", "Added.\n\n".repeat(50), long_document())).unwrap();
        let action = Action::Annotate { id, target: Target::Anchor(Default::default()), note: "News".into() };
        act(session, Actor::Shell("teammate".into()), path, action);
    });

    assert_eq!(reader.rect_of("Paragraph 200 ").top(), y);
    assert!(reader.current_file().notes.attention.unread.contains(&id));
}

#[test]
fn shift_and_the_arrows_extend_a_match() {
    let mut reader = Reader::open(PLAN);
    reader.find("gateway");
    let by_word = Modifiers::SHIFT | if cfg!(target_os = "macos") { Modifiers::ALT } else { Modifiers::CTRL };

    reader.press(by_word, Key::ArrowRight);
    reader.press(Modifiers::SHIFT, Key::ArrowLeft);
    assert_eq!(reader.selected(), "gateway allow");
    reader.press(Modifiers::SHIFT, Key::ArrowDown);

    assert_eq!(reader.selected(), "gateway allows 100 requests a minute.");
}

#[test]
fn a_link_to_a_line_opens_there_from_the_top_of_the_repository() {
    let code: String = (1..=300).map(|number| format!("line({number});\n")).collect();
    for link in ["[app](src/app.ts#L200)", "[app](src/app.ts:200)", "[app](../src/app.ts:200:7)", "`src/app.ts:200`"] {
        let mut reader = Reader::open(PLAN);
        reader.put(".git/HEAD", "");
        reader.put("src/app.ts", &code);
        open_in(&reader.session, &reader.put("docs/why.md", link));
        reader.settle();

        reader.click_at(reader.rect_of("app").center(), 1);

        assert!(reader.selected() == "line(200);" && reader.is_in_view("line(200)"), "{link}");
    }
}

#[test]
fn the_links_of_a_plan_start_in_the_folder_of_its_agent() {
    let mut reader = Reader::open(PLAN);
    let code = reader.put("src/app.ts", "first\nsecond\n");
    let speaker = mindle_sources::Speaker { tag: "claude-code".into(), session: "one".into() };
    let plan = reader.session.copies.of_plan(&speaker, "Change `src/app.ts:2`.", reader.path.parent()).unwrap();
    open_in(&reader.session, &plan);
    reader.settle();

    reader.click_at(reader.rect_of("app").center(), 1);

    assert_eq!((&reader.tab().view().path, reader.selected()), (&code, "second"));
}

#[test]
fn a_wikilink_opens_its_file_from_another_folder() {
    let mut reader = Reader::open("See [[Rate limits]].");
    let target = reader.put("topics/Rate limits.md", "Here.");

    reader.click_at(reader.rect_of("Rate").center(), 1);

    assert_eq!(reader.tab().view().path, target);
}

#[test]
fn a_typed_path_stands_in_for_the_systems_dialog_and_replaces_a_file_only_when_told_twice() {
    use crate::worker::{Errand, Kind, Report};
    let mut reader = Reader::open(PLAN);
    let taken = reader.put("out.pdf", "old");
    let kind = Kind::Save { name: "plan.pdf".into(), filters: &[] };
    let errand = Errand::new(kind, taken.parent().map(Into::into), |path, _| std::fs::write(path, "new").unwrap());
    reader.viewer().shared.worker.report(Report::NoDialog(errand));
    reader.until(|reader| reader.shows("could not be shown"));

    reader.press(COMMAND, Key::A);
    reader.write("out.pdf");
    reader.press(Modifiers::NONE, Key::Enter);

    reader.until(|reader| reader.shows("A file of that name exists"));
    assert_eq!(std::fs::read_to_string(&taken).unwrap(), "old");
    reader.choose("Replace");
    reader.until(|_| std::fs::read_to_string(&taken).unwrap() == "new");
}
