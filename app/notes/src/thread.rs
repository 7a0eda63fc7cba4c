//! A note and its replies as one row of posts, which is how every view of them reads.

use mindle_document::Document;
use mindle_sidecar::{Annotation, Author, Extras, Id, List, Message, Reaction, Suggestion, Timestamp};

const MAX_OPENING_BYTES: usize = 200;

/// A note's own text, or a reply.
pub struct Post<'a> {
    /// `None` for the note itself.
    pub message: Option<Id>,
    pub author: Author,
    pub at: Timestamp,
    pub text: &'a str,
    pub reactions: &'a List<Reaction>,
    pub suggestion: Option<&'a Suggestion>,
    pub choices: Vec<&'a str>,
    pub is_for_people: bool,
    pub imported_from: Option<&'a str>,
}

impl<'a> Post<'a> {
    pub fn of_note(note: &'a Annotation) -> Self {
        Self {
            message: None,
            author: note.written_by(),
            at: note.created_at,
            text: &note.note,
            reactions: &note.reactions,
            suggestion: note.suggestion.as_ref(),
            choices: note.unknown.choices(),
            is_for_people: note.unknown.is_for_people(),
            imported_from: note.unknown.imported_from(),
        }
    }

    pub fn of_reply(reply: &'a Message) -> Self {
        Self {
            message: Some(reply.id),
            author: reply.author.clone(),
            at: reply.created_at,
            text: &reply.text,
            reactions: &reply.reactions,
            suggestion: reply.suggestion.as_ref(),
            choices: reply.unknown.choices(),
            is_for_people: reply.unknown.is_for_people(),
            imported_from: reply.unknown.imported_from(),
        }
    }

    /// An agent's tag, or a person's alias.
    pub fn name(&self) -> &str {
        self.author.tag.as_deref().unwrap_or(&self.author.alias)
    }
}

pub fn posts(note: &Annotation) -> impl DoubleEndedIterator<Item = Post<'_>> {
    std::iter::once(Post::of_note(note)).chain(note.thread.iter().map(Post::of_reply))
}

/// The start of a note or reply as it reads, on one line.
pub fn opening_words(markdown: &str) -> String {
    let start = &markdown[..markdown.floor_char_boundary(MAX_OPENING_BYTES)];
    let document = Document::from_markdown(start.to_owned());
    document.reading().split_whitespace().collect::<Vec<_>>().join(" ")
}
