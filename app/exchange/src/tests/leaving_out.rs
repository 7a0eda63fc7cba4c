//! An export has the body and the open threads, and is no more readable than its document.

use std::os::unix::fs::PermissionsExt;

use mindle_library::Text;

use super::*;

const SOURCE: &str = "---\nbudget: secret1\n---\n# Plan\n\n<!-- secret2 -->\n\nWe launch <!-- secret3 --> in April.\n\n[//]: # (secret4)\n";

/// All the words in a file, its comments too.
fn words_in(format: Format, file: Vec<u8>) -> String {
    match format {
        Format::Html => String::from_utf8(file).unwrap(),
        Format::Docx => part_of(&file, "word/document.xml") + &part_of(&file, "word/comments.xml"),
        Format::Pdf => {
            String::from_utf8_lossy(&file).into_owned()
                + Text::of_pdf("a.pdf".as_ref(), file).unwrap().document.reading()
        }
    }
}

#[test]
fn front_matter_comments_and_the_notes_on_them_go_out_only_when_they_are_asked_for() {
    let project = Project::with(SOURCE);
    project.note("secret1", "Is secret5 right?");
    project.note(
        "launch <!-- secret3 --> in",
        MessageBody { suggestion: Some("ship <!-- secret3 --> in".into()), .."Reworded".into() },
    );
    project.note("April", "Which week?");

    for format in [Format::Docx, Format::Html, Format::Pdf] {
        let words = words_in(format, project.export(format));
        assert!(!words.contains("secret") && words.contains("Which week?") && words.contains("Reworded"), "{words}");
    }
    let own = project.find(&project.export(Format::Docx)).unwrap();
    assert_eq!((own.additions.count(), own.untracked), (0, None));
    for (extras, secrets) in [
        (Extras { front_matter: true, comments: false }, [true, false]),
        (Extras { front_matter: false, comments: true }, [false, true]),
    ] {
        let words = words_in(Format::Html, project.export_with(Format::Html, None, extras));
        assert_eq!(["secret1", "secret2"].map(|secret| words.contains(secret)), secrets);
    }
}

#[test]
fn every_kind_of_block_comes_back_with_no_edit_that_nobody_made() {
    let project = Project::with(include_str!("../../../../tests/fixtures/everything.md"));

    assert_eq!(project.find(&project.export(Format::Docx)).unwrap().untracked, None);
}

#[test]
fn a_copy_of_a_pdf_has_only_those_of_its_own_comments_that_are_asked_for() {
    let mut project = Project::with("We launch in April.");
    project.note("April", "Still open");
    let id = project.note("launch", "Long settled");
    project.act("writer", Action::change(id, Change::Resolve { on_behalf_of: None }));
    let paper = project.export(Format::Pdf);
    project.path.set_extension("pdf");
    std::fs::write(&project.path, paper).unwrap();

    for (showing, kept) in
        [(Some(Showing::All), [true, true]), (Some(Showing::Open), [true, false]), (None, [false, false])]
    {
        let copy = project.export_with(Format::Pdf, showing, Extras::default());
        assert_eq!(
            ["Still open", "Long settled"].map(|words| memchr::memmem::find(&copy, words.as_bytes()).is_some()),
            kept
        );
    }
}

#[test]
fn an_export_is_no_more_readable_than_its_document_even_over_an_older_one() {
    let project = Project::with("Some words.");
    let output = project.path.with_extension("html");
    let set_mode = |path, mode| std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
    set_mode(&project.path, 0o400);

    for _ in 0..2 {
        crate::save(&project.path, &output, b"Some words.").unwrap();
        assert_eq!(output.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        set_mode(&output, 0o644);
    }
}
