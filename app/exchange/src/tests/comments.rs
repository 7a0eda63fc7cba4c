//! Comments arrive as they were written.

use super::*;

/// Each is the runs of a comment on "April", which Word lists as a thread of its own.
fn returned(comments: &[&str], more: &[(&str, &str)]) -> Vec<u8> {
    let numbered = |xml: &dyn Fn(usize) -> String| (0..comments.len()).map(xml).collect::<String>();
    let starts = numbered(&|id| format!(r#"<w:commentRangeStart w:id="{id}"/>"#));
    let ends = numbered(&|id| format!(r#"<w:commentRangeEnd w:id="{id}"/>"#));
    let body = format!("<w:p><w:r><w:t>We launch in </w:t></w:r>{starts}<w:r><w:t>April</w:t></w:r>{ends}</w:p>");
    let said = numbered(&|id| {
        format!(
            r#"<w:comment w:id="{id}" w:date="2026-05-04T09:00:00Z"><w:p w:paraId="{id}">{}</w:p></w:comment>"#,
            comments[id]
        )
    });
    let states = numbered(&|id| format!(r#"<w:commentEx w:paraId="{id}" w:done="0"/>"#));
    docx_of(&[&[("document", &body[..]), ("comments", &said), ("commentsExtended", &states)], more].concat())
}

fn notes_of(file: &[u8]) -> Vec<mindle_sidecar::Annotation> {
    Project::with("We launch in April").find(file).unwrap().additions.notes
}

#[test]
fn emoji_symbols_and_links_are_kept_and_each_comment_on_the_same_words_is_a_note() {
    let cases = [
        (
            r#"<w:r><w:AlternateContent><w:Choice><w:symEx w:char="1F44E"/></w:Choice><w:Fallback><w:t>👎</w:t></w:Fallback></w:AlternateContent></w:r>"#,
            "👎",
        ),
        (r#"<w:r><w:t>10 </w:t><w:sym w:font="Symbol" w:char="F06D"/><w:t>s</w:t></w:r>"#, "10 µs"),
        (r#"<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>D</w:t></w:r><w:r><w:t>t</w:t></w:r>"#, "Δt"),
        (
            r#"<w:r><w:sym w:font="Wingdings" w:char="F0E0"/><w:sym w:font="Webdings" w:char="F021"/></w:r>"#,
            "→\u{FFFD}",
        ),
        (
            r#"<w:fldSimple w:instr=' HYPERLINK "https://example.com/rota" '><w:r><w:t>the rota</w:t></w:r></w:fldSimple>"#,
            "the rota (https://example.com/rota)",
        ),
    ];

    let notes = notes_of(&returned(&cases.map(|(runs, _)| runs), &[]));

    assert_eq!(notes.iter().map(|note| plain_words(&note.note)).collect::<Vec<_>>(), cases.map(|(_, words)| words));
}

#[test]
fn a_comment_has_its_true_time_and_not_the_writers_local_one() {
    let ids = r#"<w:commentId w:paraId="0" w:durableId="A1"/>"#;
    let times = r#"<w:commentExtensible w:durableId="A1" w:dateUtc="2026-05-04T16:00:00Z"/>"#;

    let notes =
        notes_of(&returned(&["<w:r><w:t>Soon</w:t></w:r>"], &[("commentsIds", ids), ("commentsExtensible", times)]));

    assert_eq!(notes[0].created_at.utc().to_rfc3339(), "2026-05-04T16:00:00+00:00");
}

#[test]
fn a_thread_that_they_have_resolved_gets_a_reply_that_says_so_once_and_waits_on_the_person() {
    let (writer, colleague) = (Project::with("Some words."), Project::with("Some words."));
    writer.note("words", "Which?");
    colleague.import(&writer.export(Format::Docx));
    colleague.act("editor", Action::SendHeld);
    let theirs = colleague.view().sidecar.annotations[0].id;
    colleague.act("editor", Action::change(theirs, Change::Resolve { on_behalf_of: None }));
    let file = colleague.export(Format::Docx);

    writer.import(&file);

    assert_eq!(writer.threads()[0].2, ["writer: Which?", "someone: Marked this thread as resolved."]);
    assert_eq!(writer.find(&file).unwrap().additions.count(), 0);
    let view = writer.view();
    assert_eq!(
        mindle_notes::Waiting::of(&view.sidecar, &view.sidecar.annotations[0]).unwrap().0,
        mindle_notes::Waiting::Reply
    );
    assert!(!view.is_holding());
}

#[test]
fn a_highlight_across_a_page_break_refers_to_no_other_page_and_comes_back_whole() {
    let source: String = (0..90).map(|number| format!("Paragraph {number} ends.\n\n")).collect();
    let writer = Project::with(&source);
    writer.note(&source[source.find("Paragraph 10").unwrap()..source.find("Paragraph 50").unwrap()], "All this");

    let file = writer.export(Format::Pdf);

    assert_eq!(memchr::memmem::find(&file, b"/IRT"), None);
    let colleague = Project::with(&source);
    colleague.import(&file);
    assert_eq!(colleague.threads(), writer.threads());
}
