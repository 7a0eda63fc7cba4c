//! Notes as the JSON that agents and scripts read.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use mindle_document::{Document, SourceByte};
use mindle_library::FileView;
use mindle_notes::{Note, Place, Showing, is_applied, note_revision};
use mindle_sidecar::{Extras, Message, Reaction, Suggestion};
use serde_json::{Value, json};

/// How much source `context` has on each side of the passage, at most.
const CONTEXT_BYTES: usize = 200;
const CONTEXT_LINES: usize = 2;

pub fn list<'a>(view: &FileView, notes: impl Iterator<Item = Note<'a>>) -> Value {
    let annotations: Vec<_> = notes.map(|note| annotation(view, note)).collect();
    json!({"path": view.path.to_string_lossy(), "total": annotations.len(), "annotations": annotations})
}

/// Each note has the path of its file.
pub fn list_of_folder(folder: &Path, views: &[Arc<FileView>], showing: Showing) -> Value {
    let mut annotations = Vec::new();
    for view in views {
        for note in view.notes().filter(|note| showing.admits(*note)) {
            let mut value = annotation(view, note);
            value["path"] = view.path.to_string_lossy().into();
            annotations.push(value);
        }
    }
    json!({"path": folder.to_string_lossy(), "total": annotations.len(), "annotations": annotations})
}

pub fn annotation(view: &FileView, note: Note<'_>) -> Value {
    let annotation = note.annotation;
    let anchor = &note.annotation.anchor;
    let region = annotation.unknown.region();
    let is_edited = matches!(note.place, Place::Passage { is_edited: true, .. });
    without_nulls(json!({
        "id": annotation.id,
        "text": anchor.text,
        "first_text": (is_edited || anchor.first_text.is_some()).then(|| anchor.first_quote()),
        "prefix": anchor.prefix,
        "suffix": anchor.suffix,
        "note": annotation.note,
        "author": annotation.alias(),
        "agent_tag": annotation.agent_tag,
        "created_at": annotation.created_at,
        "status": annotation.status().as_str(),
        "resolved_by": annotation.resolution.resolved_by,
        "resolved_by_tag": annotation.resolution.resolved_by_tag,
        "resolved_at": annotation.resolution.resolved_at,
        "assignee": annotation.assignee(),
        "suggestion": annotation.suggestion.as_ref().map(|suggestion| &suggestion.text),
        "suggestion_status": annotation.suggestion.as_ref().map(|suggestion| status(view, note, suggestion)),
        "held": annotation.held.then_some(true),
        "choices": choices(&annotation.unknown),
        "pictures": pictures(&annotation.note, region.as_ref().and_then(|region| region.picture.as_deref())),
        "imported_from": annotation.unknown.imported_from(),
        "other_branch": annotation.unknown.branch().filter(|_| view.rank(annotation.id).is_none()),
        "for_people": annotation.unknown.is_for_people().then_some(true),
        "labels": annotation.labels,
        "reactions": reactions(&annotation.reactions),
        "thread": annotation.thread.iter().map(|reply| message(view, note, reply)).collect::<Value>(),
        "revision": note_revision(annotation),
        "location": location(view, note),
    }))
}

fn message(view: &FileView, note: Note<'_>, message: &Message) -> Value {
    without_nulls(json!({
        "id": message.id,
        "author": message.author.alias,
        "agent_tag": message.author.tag,
        "text": message.text,
        "suggestion": message.suggestion.as_ref().map(|suggestion| &suggestion.text),
        "suggestion_status": message.suggestion.as_ref().map(|suggestion| status(view, note, suggestion)),
        "held": message.held.then_some(true),
        "choices": choices(&message.unknown),
        "pictures": pictures(&message.text, None),
        "imported_from": message.unknown.imported_from(),
        "for_people": message.unknown.is_for_people().then_some(true),
        "created_at": message.created_at,
        "reactions": reactions(&message.reactions),
    }))
}

fn choices(extras: &impl Extras) -> Option<Vec<&str>> {
    Some(extras.choices()).filter(|choices| !choices.is_empty())
}

fn pictures<'a>(text: &'a str, of_region: Option<&'a str>) -> Option<Vec<&'a str>> {
    let paths: Vec<_> = of_region.into_iter().chain(mindle_notes::pictures_in(text)).collect();
    (!paths.is_empty()).then_some(paths)
}

fn reactions(reactions: &[Reaction]) -> Value {
    let reaction = |Reaction { author, kind, created_at, .. }: &Reaction| {
        without_nulls(json!({"author": author.alias, "agent_tag": author.tag, "kind": kind, "created_at": created_at}))
    };
    reactions.iter().map(reaction).collect()
}

fn location(view: &FileView, note: Note<'_>) -> Value {
    let document = &view.document;
    match note.place {
        Place::Removed { .. } => {
            let removed = note.annotation.anchor.removed.as_ref();
            json!({
                "state": "removed",
                "start_line": removed.map(|removed| removed.lines[0]),
                "end_line": removed.map(|removed| removed.lines[1]),
                "source": removed.map(|removed| &removed.source),
                "version": removed.map(|removed| &removed.version),
            })
        }
        Place::WholeDocument => json!({"state": "document"}),
        Place::Orphaned => json!({"state": "orphaned"}),
        Place::Passage { reading, source, is_edited } => {
            let page = document.page_at(reading.start);
            // In a PDF, lines and bytes would be those of a text that is in no file.
            let in_file = |number: usize| page.is_none().then_some(number);
            let [first_line, last_line] = document.lines_of(source);
            without_nulls(json!({
                "state": if *is_edited { "edited" } else { "exact" },
                "page": page.map(|page| page + 1),
                "start_line": in_file(first_line),
                "end_line": in_file(last_line),
                "start_byte": in_file(source.start.0),
                "end_byte": in_file(source.end.0),
                "region": view.region_of(note).map(|(_, area)| area.map(|side| side as i32)),
                "source": if page.is_some() { document.quoted_words(reading.clone()) } else { document.source_text(source).into() },
                "heading": document.heading_above(reading.start),
                "context": context(document, source),
            }))
        }
    }
}

fn context<'a>(document: &'a Document, passage: &Range<SourceByte>) -> &'a str {
    let source = document.source();
    let [first, last] = document.lines_of(passage);
    let around = document.lines(first.saturating_sub(CONTEXT_LINES), last + CONTEXT_LINES);
    let start = source.ceil_char_boundary(around.start.0.max(passage.start.0.saturating_sub(CONTEXT_BYTES)));
    &source[start..source.floor_char_boundary(around.end.0.min(passage.end.0 + CONTEXT_BYTES))]
}

fn status<'a>(view: &FileView, note: Note<'_>, suggestion: &'a Suggestion) -> &'a str {
    let undecided = if is_applied(&view.document, note.place, suggestion) { "applied" } else { "pending" };
    suggestion.outcome.as_deref().unwrap_or(undecided)
}

pub fn without_nulls(mut value: Value) -> Value {
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|_, field| !field.is_null());
    }
    value
}
