//! Choices, preset notes, pictures in notes, and notes that are meant for people.

use mindle_sidecar::Extras;

use super::*;

#[test]
fn a_click_sends_a_choice_once_and_then_the_choices_are_gone() {
    let mut reader = Reader::open(PLAN);
    ask(&reader.session, &reader.path, "Backups", "Keep them?", &["For a week", "For a year"]);
    reader.settle();

    reader.harness.get_by_label("Answer For a year").click();
    reader.harness.get_by_label("Answer For a year").click();
    reader.settle();

    let thread = &reader.stored()[0].thread;
    assert_eq!(Vec::from_iter(thread.iter().map(|reply| &reply.text)), ["For a year"]);
    assert!(!thread[0].author.is_agent() && !reader.shows("Answer For a week"));
}

#[test]
fn a_preset_note_takes_a_modifier_or_the_bubble_and_never_a_digit_alone() {
    let mut reader = Reader::open(PLAN);
    reader.drag("Backups", "night");
    reader.write("1");
    reader.press(Modifiers::ALT, Key::Num2);
    reader.drag("gateway", "gateway");
    reader.choose("Preset notes");
    reader.choose("Shorter");

    let notes = Vec::from_iter(reader.stored().into_iter().map(|note| (note.anchor.text, note.note)));
    assert_eq!(notes, [("Backups run every night".into(), "Why?".into()), ("gateway".into(), "Shorter".into())]);
}

#[test]
fn a_pasted_picture_is_stored_and_its_path_goes_with_the_note() {
    let mut reader = Reader::open(PLAN);
    reader.drag("Backups", "Backups");
    reader.press(SHIFTED, Key::N);
    reader.write("Like this:");

    reader.harness.event(Event::PasteImage(egui::ColorImage::filled([3, 2], egui::Color32::RED).into()));
    reader.until(|reader| reader.current_file().notes.cards.drafts.iter().all(|entry| entry.draft.text.contains("![")));
    reader.press(Modifiers::NONE, Key::Enter);

    let text = reader.stored().remove(0).note;
    let picture = image::open(mindle_notes::pictures_in(&text)[0]).unwrap().into_rgba8();
    assert!(text.starts_with("Like this:"));
    assert_eq!((picture.dimensions(), picture[(2, 1)].0), ((3, 2), [255, 0, 0, 255]));
}

#[test]
fn a_dropped_picture_outlives_its_file_and_one_that_is_none_is_refused() {
    let mut reader = Reader::open(PLAN);
    let shot = reader.path.with_file_name("shot 1.png");
    let fake = reader.put("fake.png", "Only words.");
    image::RgbaImage::new(4, 4).save(&shot).unwrap();
    reader.agent_notes("Backups", "How does it look?");
    reader.command("Next Note");
    reader.press(COMMAND, Key::R);

    for path in [&fake, &shot] {
        reader.drop_file(path);
    }
    reader.until(|reader| reader.current_file().notes.cards.drafts.iter().any(|entry| entry.draft.text.contains("![")));
    reader.press(Modifiers::NONE, Key::Enter);
    std::fs::remove_file(&shot).unwrap();

    let text = reader.stored().remove(0).thread.remove(0).text;
    let [picture] = mindle_notes::pictures_in(&text)[..] else { panic!("{text}") };
    assert_eq!(image::image_dimensions(picture).unwrap(), (4, 4));
    assert!(reader.shows("The picture was not added"));
}

#[test]
fn an_image_and_a_diagram_take_notes() {
    let image = "![](flow.svg)";
    let diagram = "graph LR\n  Client --> Gateway --> Store";
    for (source, expected) in [(image.to_owned(), "flow.svg"), (format!("```mermaid\n{diagram}\n```"), diagram)] {
        let mut reader = Reader::open("");
        reader.put("flow.svg", &svg(300, 200));
        reader.rewrite(&format!("Above.\n\n{source}\n\nBelow.\n"));
        reader.command("Keep All Changes");

        reader.choose("Note on this picture");
        reader.write("Wrong way round");
        reader.press(Modifiers::NONE, Key::Enter);

        let view = reader.session.read(&reader.path, Access::Person).unwrap();
        let range = view.notes().next().unwrap().reading().unwrap();
        assert!(view.document.source_behind(range).contains(expected));
    }
}

#[test]
fn a_note_to_a_person_says_that_agents_get_it_and_can_be_kept_from_them() {
    let mut reader = Reader::open(PLAN);
    for (passage, text, is_warned) in [("gateway", "@codex why?", false), ("Backups", "@legal is this so?", true)] {
        reader.drag(passage, passage);
        reader.press(SHIFTED, Key::N);
        reader.write(text);
        assert_eq!(reader.shows("agents will get this too"), is_warned);
        if is_warned {
            reader.choose("Keep it for people");
        }
        reader.press(Modifiers::NONE, Key::Enter);
    }

    let for_agent = reader.session.read(&reader.path, Access::Agent(&agent())).unwrap();
    assert_eq!(Vec::from_iter(for_agent.notes().map(|note| &note.annotation.note)), ["@codex why?"]);
    assert!(reader.stored()[1].unknown.is_for_people() && reader.shows("Kept from agents"));
}

#[test]
fn the_first_words_on_a_highlight_can_be_kept_from_agents_too() {
    let mut reader = Reader::open(PLAN);
    reader.drag("Backups", "Backups");
    reader.press(SHIFTED, Key::H);
    reader.command("Next Note");
    reader.press(COMMAND, Key::R);
    reader.write("@legal is this so?");
    reader.choose("Keep it for people");
    reader.press(Modifiers::NONE, Key::Enter);

    let has_words = |access| {
        let sidecar = reader.session.read(&reader.path, access).unwrap().sidecar.to_bytes();
        String::from_utf8(sidecar).unwrap().contains("is this so?")
    };
    assert!(has_words(Access::Person) && !has_words(Access::Agent(&agent())));
}
