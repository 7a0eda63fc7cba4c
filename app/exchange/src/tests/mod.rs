//! Out to Word or a PDF and back, through a real session.

mod comments;
mod leaving_out;
mod tracked;

use std::io::{Cursor, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;

use mindle_library::{Action, FileView};
use mindle_notes::{Actor, Change, Import, MessageBody, Showing, Target, plain_words};
use mindle_session::{Access, Recipient, Request, Session};
use mindle_sidecar::Id;
use mindle_typeset::look::{Face, Family};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use crate::{Export, Extras, Format, Paper, find_comments};

struct Project {
    session: Arc<Session>,
    path: PathBuf,
    _folder: TempDir,
}

impl Project {
    fn with(source: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("plan.md");
        std::fs::write(&path, source).unwrap();
        Self { session: Session::new(folder.path().join("data")), path, _folder: folder }
    }

    fn view(&self) -> Arc<FileView> {
        self.session.read(&self.path, Access::Person).unwrap()
    }

    fn act(&self, name: &str, action: Action) {
        self.session
            .handle(Actor::Shell(name.into()), Request::Act(Recipient::Path(self.path.clone()), action))
            .unwrap();
    }

    fn note(&self, quote: &str, note: impl Into<MessageBody>) -> Id {
        let id = Id::random();
        let target = Target::Quote { text: quote.into(), prefix: "".into(), suffix: "".into() };
        self.act("writer", Action::Annotate { id, target, note: note.into() });
        id
    }

    fn export(&self, format: Format) -> Vec<u8> {
        self.export_with(format, Some(Showing::All), Extras::default())
    }

    fn export_with(&self, format: Format, showing: Option<Showing>, extras: Extras) -> Vec<u8> {
        let body = Face::new(Family::Serif, 18.0);
        Export { format, showing, extras, body, paper: Paper::A4, media: Arc::default() }.of(&self.view()).unwrap().0
    }

    fn find(&self, bytes: &[u8]) -> Result<Import, String> {
        let returned = self.path.with_file_name("returned");
        std::fs::write(&returned, bytes).unwrap();
        find_comments(&self.view(), &returned)
    }

    fn import(&self, bytes: &[u8]) {
        self.act("writer", Action::Import(self.find(bytes).unwrap().additions));
    }

    /// Each note's passage, whether it is open, and who said what.
    fn threads(&self) -> Vec<(String, bool, Vec<String>)> {
        let view = self.view();
        let mut threads = Vec::new();
        for note in view.notes() {
            let said =
                mindle_notes::posts(note.annotation).map(|post| format!("{}: {}", post.name(), plain_words(post.text)));
            let passage = note.reading().map_or("", |range| &view.document.reading()[range]);
            threads.push((passage.to_owned(), note.annotation.is_open(), said.collect()));
        }
        threads.sort();
        threads
    }
}

fn docx_of(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(format!("word/{name}.xml"), SimpleFileOptions::default()).unwrap();
        let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
        write!(archive, r#"<w:{name} xmlns:w="{namespace}">{content}</w:{name}>"#).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn part_of(docx: &[u8], name: &str) -> String {
    let mut xml = String::new();
    zip::ZipArchive::new(Cursor::new(docx)).unwrap().by_name(name).unwrap().read_to_string(&mut xml).unwrap();
    xml
}

/// Each block has the words `a{n}`, `b{n}` and `c{n}`.
fn document(kinds: &[usize]) -> String {
    let block = |(n, kind): (usize, &usize)| match kind {
        0 => format!("## Heading a{n}x b{n}x c{n}x"),
        1 => format!("- Item a{n}x **b{n}x** c{n}x\n  1. and one more"),
        2 => format!("| Name | Value |\n|-|-|\n| row | a{n}x `b{n}x` c{n}x |"),
        3 => format!("```rust\nlet v = a{n}x b{n}x c{n}x;\n```"),
        4 => format!("> Quoted a{n}x [b{n}x](https://example.com) c{n}x & Vec<T> more."),
        _ => format!("Some “prose” with a{n}x *b{n}x* c{n}x and naïve words that go on to the end."),
    };
    kinds.iter().enumerate().map(block).collect::<Vec<_>>().join("\n\n")
}

fn words() -> impl Strategy<Value = String> {
    let word =
        prop::sample::select(vec!["Why?", "**very**", "`a<b>`", "R&D", "\"so\"", "(really)", "é🙂", "2 * 3", "]]>"]);
    prop::collection::vec(word, 1..4).prop_map(|words| words.join(" "))
}

/// A block's kind, and perhaps a thread on it with whether that is resolved.
type Block = (usize, Option<(Vec<String>, bool)>);

fn blocks() -> impl Strategy<Value = Vec<Block>> {
    prop::collection::vec((0..6usize, prop::option::of((prop::collection::vec(words(), 1..4), any::<bool>()))), 1..7)
}

fn check_round_trip(format: Format, blocks: &[Block]) {
    let source = document(&blocks.iter().map(|(kind, _)| *kind).collect::<Vec<_>>());
    let writer = Project::with(&source);
    let mut posts = 0;
    for (n, (_, thread)) in blocks.iter().enumerate() {
        let Some((said, is_resolved)) = thread else { continue };
        let id = writer.note(&format!("a{n}x b{n}x"), said[0].as_str());
        for reply in &said[1..] {
            writer.act(
                "editor",
                Action::change(id, Change::Reply { message: Id::random(), text: reply.as_str().into() }),
            );
        }
        if *is_resolved {
            writer.act("writer", Action::change(id, Change::Resolve { on_behalf_of: None }));
        }
        posts += said.len();
    }
    let file = writer.export(format);

    let own = writer.find(&file).unwrap();
    assert_eq!((own.additions.count(), own.known, own.untracked), (0, posts, None));
    let colleague = Project::with(&format!("A paragraph that was added since.\n\n{source}"));
    colleague.import(&file);
    assert_eq!(colleague.threads(), writer.threads());
    assert!(colleague.view().notes().all(|note| note.annotation.held));
    assert_eq!(colleague.find(&file).unwrap().additions.count(), 0);
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 30,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn threads_come_back_from_word_whole_and_only_once(blocks in blocks()) {
        check_round_trip(Format::Docx, &blocks);
    }

    #[test]
    fn a_word_file_with_any_byte_changed_is_read_or_refused(place in any::<prop::sample::Index>(), byte in any::<u8>()) {
        let project = Project::with("Some words.");
        project.note("words", "Which?");
        let mut file = project.export(Format::Docx);
        *place.get_mut(&mut file) = byte;
        match project.find(&file) {
            Ok(import) => prop_assert_eq!(import.additions.count(), 0),
            Err(cause) => prop_assert!(cause.contains("returned"), "{}", cause),
        }
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn threads_come_back_from_a_pdf_whole_and_only_once(blocks in blocks()) {
        check_round_trip(Format::Pdf, &blocks);
    }
}

#[test]
fn a_suggestion_goes_out_as_a_tracked_change_and_comes_back_as_a_suggestion() {
    let source = "The gateway allows **100 requests** a minute.";
    let writer = Project::with(source);
    writer.note("100", MessageBody { suggestion: Some("250".into()), ..MessageBody::default() });
    let file = writer.export(Format::Docx);

    let xml = part_of(&file, "word/document.xml");
    assert!(xml.contains(">100</w:delText>") && xml.contains(">250</w:t></w:r></w:ins>"), "{xml}");
    assert_eq!(writer.find(&file).unwrap().additions.count(), 0);
    let notes = Project::with(source).find(&file).unwrap().additions.notes;
    let suggestion = notes[0].suggestion.as_ref().unwrap();
    assert_eq!(source.replace(&suggestion.replaces, &suggestion.text), source.replace("100", "250"));
}

#[test]
fn a_tracked_change_within_a_word_keeps_the_markup_around_it() {
    let source = "Counters *expire* after two minutes.";
    let body = r#"<w:p><w:r><w:t>Counters expire</w:t></w:r><w:ins w:author="editor"><w:r><w:t>d</w:t></w:r></w:ins>
        <w:r><w:t> after </w:t></w:r><w:del w:author="editor"><w:r><w:delText>two </w:delText></w:r></w:del>
        <w:r><w:t>minutes.</w:t></w:r></w:p>"#;

    let mut revised = source.to_owned();
    for note in Project::with(source).find(&docx_of(&[("document", body)])).unwrap().additions.notes {
        let suggestion = note.suggestion.unwrap();
        revised = revised.replace(&suggestion.replaces, &suggestion.text);
    }
    assert_eq!(revised, "Counters *expired* after minutes.");
}

#[test]
fn a_comment_whose_passage_is_gone_is_an_orphan_and_no_name_passes_for_an_agent() {
    let kept = "The gateway allows a hundred requests in each minute, and counts them in a store that all share.";
    let body = format!(
        r#"<w:p><w:r><w:t>{kept} </w:t></w:r><w:commentRangeStart w:id="7"/><w:r><w:t>Zebras vote.</w:t></w:r>
        <w:commentRangeEnd w:id="7"/></w:p>"#
    );
    let comment = r#"<w:comment w:id="7" w:author="agent"><w:p><w:r><w:t>*Do* they?</w:t></w:r></w:p></w:comment>"#;
    let file = docx_of(&[("document", &body), ("comments", comment)]);

    let import = Project::with(kept).find(&file).unwrap();
    let note = &import.additions.notes[0];
    assert_eq!(
        (note.anchor.text.as_str(), import.orphans.len(), import.is_of_another_document),
        ("Zebras vote.", 1, false)
    );
    assert_eq!((note.alias(), plain_words(&note.note).as_str()), ("an agent", "*Do* they?"));
    assert!(Project::with("A recipe for bread, with salt and water.").find(&file).unwrap().is_of_another_document);
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_its_cause() {
    let project = Project::with("Some words.");
    let whole = project.export(Format::Docx);
    let old = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1".to_vec();
    let locked = [old.clone(), "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect()].concat();
    // The size in the archive's index, which is all that is looked at.
    let mut huge = docx_of(&[("document", "")]);
    let index = memchr::memmem::find(&huge, b"PK\x01\x02").unwrap();
    huge[index + 24..index + 28].copy_from_slice(&(101u32 << 20).to_le_bytes());

    for (bytes, cause) in [
        (&old[..], "old .doc format"),
        (&locked, "encrypted"),
        (&whole[..whole.len() / 2], "damaged"),
        (&docx_of(&[("document", "<w:p>")]), "damaged"),
        (b"", "damaged"),
        (&huge, "limit of 100 MB"),
    ] {
        let message = project.find(bytes).err().unwrap_or_default();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn in_html_everyones_text_stays_text_and_nothing_is_fetched() {
    let project = Project::with(
        "# A <script>alert(1)</script>\n\n[run](javascript:alert(2)) and ![far](https://example.com/a.png) and \
         <img src=x onerror=alert(3)> [out](https://example.com/\"onclick=\"x)\n",
    );
    let id = project.note("run", "</aside><iframe src=//example.com> ![near](https://example.com/b.png)");
    project.act("<b>editor", Action::change(id, Change::Reply { message: Id::random(), text: "Fine".into() }));
    project.note("out", MessageBody { is_held: true, .."Not said yet".into() });

    let html = String::from_utf8(project.export(Format::Html)).unwrap();
    for forbidden in ["<script", "<iframe", "<b>editor", "<img", "href=\"javascript", "\"onclick", "Not said yet"] {
        assert!(!html.contains(forbidden), "{forbidden} in {html}");
    }
    assert!(html.contains("&lt;b&gt;editor") && html.contains("default-src 'none'") && html.contains("Fine"), "{html}");
}

#[test]
fn a_comment_at_the_end_of_anothers_passage_answers_it_wherever_it_is_listed() {
    let body = r#"<w:p><w:r><w:t>Counters </w:t></w:r><w:commentRangeStart w:id="0"/><w:r><w:t>live here</w:t></w:r>
        <w:commentReference w:id="1"/><w:commentRangeEnd w:id="0"/></w:p>"#;
    let comment = |id, text| format!(r#"<w:comment w:id="{id}"><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:comment>"#);
    let file = docx_of(&[("document", body), ("comments", &(comment(1, "Speed") + &comment(0, "Why?")))]);

    let project = Project::with("Counters live here");
    project.import(&file);
    assert_eq!(project.threads(), [("live here".into(), true, vec!["someone: Why?".into(), "someone: Speed".into()])]);
}

fn tracked(before: &str, old: &str, new: &str, date: &str) -> Vec<u8> {
    let by = format!(r#"w:author="editor" w:date="{date}T09:00:00Z""#);
    let body = format!(
        "<w:p><w:r><w:t>{before}</w:t></w:r><w:del {by}><w:r><w:delText>{old}</w:delText></w:r></w:del>\
         <w:ins {by}><w:r><w:t>{new}</w:t></w:r></w:ins></w:p>"
    );
    docx_of(&[("document", &body)])
}

#[test]
fn the_same_change_elsewhere_in_a_later_round_is_new() {
    let project = Project::with("The first store is the one which\n\nThe second queue is another which");
    project.import(&tracked("The first store is the one ", "which", "that", "2026-03-01"));
    project.import(&tracked("The second queue is another ", "which", "that", "2026-03-09"));

    assert_eq!(project.threads().len(), 2);
}

#[test]
fn a_bar_that_is_typed_into_a_cell_does_not_split_it() {
    let project = Project::with("| Is it on by default? |\n|-|\n| It depends, but yes |");
    let notes = project.find(&tracked("It depends, but ", "yes", "yes | no", "2026-03-01")).unwrap().additions.notes;

    assert_eq!(notes[0].suggestion.as_ref().unwrap().text, "yes \\| no");
}

#[test]
fn a_suggestion_within_code_goes_out_as_typed_and_is_known_again() {
    for source in ["Call `a.__init__()` first.", "```python\ndef __init__(self): pass\n```"] {
        let project = Project::with(source);
        project.note("__init__", MessageBody { suggestion: Some("__new__".into()), ..MessageBody::default() });
        let file = project.export(Format::Docx);

        assert!(part_of(&file, "word/document.xml").contains(">__new__</w:t></w:r></w:ins>"));
        assert_eq!(project.find(&file).unwrap().additions.count(), 0);
    }
}

#[test]
fn an_edit_that_is_held_stays_out_of_an_export() {
    let project = Project::with("Some words.");
    let id = project.note("words", "As it was sent");
    let text = MessageBody { is_held: true, .."Second thoughts".into() };
    project.act("writer", Action::change(id, Change::Edit { message: None, text }));

    let comments = part_of(&project.export(Format::Docx), "word/comments.xml");
    assert!(comments.contains("As it was sent") && !comments.contains("Second thoughts"), "{comments}");
}
