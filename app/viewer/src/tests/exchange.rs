//! A file that comes back from a colleague.

use std::path::PathBuf;

use egui::Key;
use mindle_exchange::{Export, Format, Paper};
use mindle_notes::Showing;

use super::{COMMAND, PLAN, Reader};

/// With a note and a reply, as `name` beside the reader's own file.
fn returned(reader: &Reader, source: &str, passage: &str, name: &str) -> PathBuf {
    let mut colleague = Reader::open_as(source, Some("editor"));
    let id = colleague.add_note(passage, "How often is that?");
    colleague.agent_replies(id, "At two");
    let format = if name.ends_with("pdf") { Format::Pdf } else { Format::Docx };
    let body = crate::body_face(&Default::default());
    let export = Export {
        format,
        showing: Some(Showing::All),
        extras: Default::default(),
        body,
        paper: Paper::A4,
        media: Default::default(),
    };
    let path = reader.path.with_file_name(name);
    std::fs::write(&path, export.of(colleague.tab().view()).unwrap().0).unwrap();
    path
}

#[test]
fn a_dropped_file_is_shown_before_it_is_stored_and_one_undo_takes_it_back() {
    let mut reader = Reader::open(PLAN);
    for name in ["back.docx", "back.pdf"] {
        let path = returned(&reader, PLAN, "every night", name);
        reader.drop_file(&path);
        assert!(reader.shows("How often is that?") && reader.shows("At two") && reader.stored().is_empty());

        reader.choose("Import 2");
        let note = &reader.stored()[0];
        assert_eq!((note.anchor.text.as_str(), note.alias(), note.held), ("every night", "editor", true));
        assert!(reader.shows(&format!("From {name}")));
        reader.drop_file(&path);
        assert!(reader.shows("Nothing is new"));
        reader.choose("Close");
        reader.press(COMMAND, Key::Z);
        assert!(reader.stored().is_empty());
    }
}

#[test]
fn another_documents_word_file_is_doubted_and_its_pdf_is_opened() {
    let mut reader = Reader::open(PLAN);
    let other = "Knead the dough, and let it rise in a warm place.";

    let path = returned(&reader, other, "warm place", "bread.docx");
    reader.drop_file(&path);
    assert!(reader.shows("probably another document") && reader.shows("Import anyway"));
    reader.choose("Cancel");
    let path = returned(&reader, other, "warm place", "bread.pdf");
    reader.drop_file(&path);

    assert!(reader.stored().is_empty() && reader.tab().view().path == path);
}

#[test]
fn a_comment_on_text_that_has_gone_since_does_not_pass_for_having_asked_for_that() {
    let mut reader = Reader::open(PLAN);
    let path = returned(&reader, PLAN, "every night", "back.docx");
    reader.rewrite(&PLAN.replace("Backups run every night.\n", ""));

    reader.drop_file(&path);
    assert!(reader.shows("orphaned"));
    reader.choose("Import 2");

    assert!(reader.shows("1 that no note asked for"));
}

#[test]
fn a_verdict_sends_ones_own_held_notes_and_no_imported_ones() {
    let mut reader = Reader::open(PLAN);
    let path = returned(&reader, PLAN, "every night", "back.docx");
    reader.drop_file(&path);
    reader.choose("Import 2");
    let note = mindle_notes::MessageBody { is_held: true, .."Mine".into() };
    let target = mindle_notes::Target::Quote { text: "gateway".into(), prefix: "".into(), suffix: "".into() };
    let own = mindle_library::Action::Annotate { id: mindle_sidecar::Id::random(), target, note };
    super::act(&reader.session, super::person(), &reader.path, own);
    reader.agent_asks_for_review();

    reader.choose("Finish review");
    reader.choose("Request changes");

    let stored = reader.stored();
    assert_eq!(
        Vec::from_iter(stored.iter().map(|note| (note.alias(), note.held))),
        [("editor", true), ("reader", false)]
    );
}
