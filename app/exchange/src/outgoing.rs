//! The notes that go into a document for someone else.

use mindle_library::FileView;
use mindle_notes::{Note, Place, Post, Showing, plain_words};
use mindle_sidecar::Annotation;

use crate::trimmed::Trimmed;

const MAX_QUOTE_BYTES: usize = 400;

/// What is held has not been said yet, so it is left out.
pub struct Outgoing {
    notes: Vec<(Annotation, Place)>,
    held: usize,
}

impl Outgoing {
    pub fn of(view: &FileView, showing: Option<Showing>, trimmed: &Trimmed) -> Self {
        let mut outgoing = Self { notes: Vec::new(), held: 0 };
        for note in view.notes().filter(|note| showing.is_some_and(|showing| showing.admits(*note))) {
            let mut annotation = note.annotation.clone();
            annotation.thread.retain(|reply| !reply.held);
            annotation.note = annotation.sent_text.take().unwrap_or(annotation.note);
            for reply in annotation.thread.iter_mut() {
                if let Some(sent) = reply.sent_text.take() {
                    reply.text = sent;
                }
            }
            outgoing.held += usize::from(note.annotation.has_held());
            if trimmed.cuts_into(note.place) {
                annotation.anchor = Default::default();
                annotation.suggestion = None;
                for reply in annotation.thread.iter_mut() {
                    reply.suggestion = None;
                }
            }
            if let Some(place) = trimmed.place(note.place).filter(|_| !annotation.held) {
                outgoing.notes.push((annotation, place));
            }
        }
        outgoing
    }

    pub fn notes(&self) -> Vec<Note<'_>> {
        self.notes.iter().map(|(annotation, place)| Note { annotation, place }).collect()
    }

    /// For the person who is about to pass the file on.
    pub fn summary(&self) -> String {
        let counted = |count: usize| format!("{count} {}", if count == 1 { "note" } else { "notes" });
        let own = if self.notes.is_empty() { "no notes".to_owned() } else { counted(self.notes.len()) };
        match self.held {
            0 => format!("It holds {own}."),
            held => format!("It holds {own}. What is held back, in {}, was left out.", counted(held)),
        }
    }
}

/// What a comment says first when there is no passage to put it on.
pub fn lost_place(note: Note<'_>) -> Option<String> {
    let quote = &note.annotation.anchor.text;
    match note.place {
        Place::Orphaned => Some(format!("On a passage that is gone: {}", quoted(quote))),
        Place::Removed { .. } => Some(format!("On text that was removed: {}", quoted(quote))),
        Place::Passage { reading, .. } if reading.is_empty() => Some(format!("On the source {}", quoted(quote))),
        Place::Passage { .. } | Place::WholeDocument => None,
    }
}

pub fn quoted(text: &str) -> String {
    format!("“{}”", mindle_document::shortened_to_line(text, MAX_QUOTE_BYTES))
}

/// For a format that has no suggestions, or no room for this one.
pub fn suggestion_in_words(post: &Post<'_>) -> Option<String> {
    Some(match post.suggestion?.text.as_str() {
        "" => "Suggested: remove this.".to_owned(),
        text => format!("Suggested in its place: {text}"),
    })
}

pub fn as_plain_comment(note: Note<'_>, post: &Post<'_>) -> String {
    let place = lost_place(note).filter(|_| post.message.is_none());
    let words = Some(plain_words(post.text)).filter(|words| !words.is_empty());
    [place, words, suggestion_in_words(post)].into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}
