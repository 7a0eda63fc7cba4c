//! Telling an agent that a note has changed since it read it.

use std::borrow::Cow;
use std::hash::Hasher;

use fnv::FnvHasher;
use mindle_sidecar::Annotation;

use crate::thread::posts;

/// How much of a thread an error quotes.
const MAX_QUOTED_BYTES: usize = 12_000;

/// Changes when the note, its thread, its status or its assignee does; never with its place, its reactions or what is held.
pub fn note_revision(annotation: &Annotation) -> String {
    let note = as_sent(annotation);
    let mut hasher = FnvHasher::default();
    let mut add = |part: &str| {
        hasher.write(part.as_bytes());
        hasher.write_u8(0xFF);
    };
    add(&note.note);
    add(note.status().as_str());
    add(note.assignee().unwrap_or_default());
    for message in note.thread.iter() {
        add(&message.id.to_string());
        add(&message.text);
    }
    format!("{:016x}", hasher.finish())
}

/// A note and its thread as text. When that is too long, the newest messages are the ones kept.
pub fn transcript(annotation: &Annotation) -> String {
    let note = as_sent(annotation);
    let mut lines = String::new();
    for post in posts(&note) {
        let text = &post.text[..post.text.floor_char_boundary(MAX_QUOTED_BYTES / 3)];
        lines += &format!("{}: {}\n", post.name(), serde_json::Value::from(text));
    }
    let newest = lines[lines.ceil_char_boundary(lines.len().saturating_sub(MAX_QUOTED_BYTES))..].trim_end();
    format!("status: {}, assignee: {}\n{newest}", note.status().as_str(), note.assignee().unwrap_or("none"))
}

fn as_sent(annotation: &Annotation) -> Cow<'_, Annotation> {
    if !annotation.has_unsent() {
        return Cow::Borrowed(annotation);
    }
    annotation.sent().map_or(Cow::Borrowed(annotation), Cow::Owned)
}
