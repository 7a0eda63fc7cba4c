//! The notes that follow a printed document. Each message is a flow of its own, so its Markdown ends with it.

use std::sync::Arc;

use mindle_document::{Document, shortened};
use mindle_library::FileView;
use mindle_notes::{Note, Place, Post, posts};
use mindle_typeset::flow::{Flow, Medium, Typography};
use mindle_typeset::look::{Face, Family};

const MAX_QUOTE_BYTES: usize = 400;
/// Messages are set in from their note's number.
const INDENT: f32 = 29.0;

pub fn flows(view: &FileView, notes: &[Note<'_>], page: Typography) -> Vec<Flow> {
    let card =
        Typography { body: Face::new(Family::Sans, 15.0), medium: Medium::Card, width: page.width - INDENT, ..page };
    let flow =
        |markdown, typography| Flow::new(Arc::new(Document::from_message(markdown)), crate::base_of(view), typography);
    let mut flows = Vec::from_iter((!notes.is_empty()).then(|| flow("## Notes".to_owned(), page)));
    for (note, number) in notes.iter().zip(1..) {
        flows.push(flow(format!("{number}. {}", heading(view, note)), page));
        for post in posts(note.annotation) {
            flows.extend(message(&post).into_iter().map(|markdown| flow(markdown, card)));
        }
    }
    flows
}

fn heading(view: &FileView, note: &Note<'_>) -> String {
    let quoted = |text: &str| format!("*“{}”*", literal(&shortened(text, MAX_QUOTE_BYTES)));
    let passage = match note.place {
        Place::WholeDocument => "On the whole document".to_owned(),
        Place::Removed { .. } => format!("On text that was removed: {}", quoted(&note.annotation.anchor.text)),
        Place::Orphaned => format!("On a passage that is gone: {}", quoted(&note.annotation.anchor.text)),
        Place::Passage { reading, .. } => quoted(&view.document.reading()[reading.clone()]),
    };
    let status = (!note.annotation.is_open()).then(|| note.annotation.status().as_str());
    let facts =
        note.annotation.labels.iter().map(String::as_str).chain(status).map(|fact| format!(" · {}", literal(fact)));
    passage + &facts.collect::<String>()
}

fn message(post: &Post<'_>) -> Vec<String> {
    let mut parts = Vec::new();
    if !post.text.trim().is_empty() || post.suggestion.is_some() {
        // As a heading, the name stays on one page with its words.
        parts.push(format!("###### {}\n\n{}", literal(post.name()), post.text));
    }
    if let Some(suggestion) = post.suggestion {
        parts.push(format!("Suggested in its place:\n\n    {}", suggestion.text.replace('\n', "\n    ")));
    }
    parts
}

/// On one line, and with no character that Markdown would act on.
fn literal(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    words
        .chars()
        .flat_map(|character| character.is_ascii_punctuation().then_some('\\').into_iter().chain([character]))
        .collect()
}
