//! Which comments the sidecar has already. Editors renumber ids, drop seconds and shift time zones.

use std::collections::HashMap;

use mindle_document::same_words;
use mindle_sidecar::{Annotation, Extras, Id, Sidecar, Timestamp};

use super::alias_of;
use super::returned::{Comment, ReturnedThread, TextEdit, plain_words};
use crate::thread::{Post, posts};

pub struct Known<'a> {
    /// Of every note and reply, with its note's.
    ids: HashMap<Id, Id>,
    /// By author. Each answers for one comment, and one suggestion.
    posts: HashMap<String, Vec<Candidate<'a>>>,
}

struct Candidate<'a> {
    note: &'a Annotation,
    id: Id,
    at: Timestamp,
    words: Option<String>,
    /// As it reads, and as it was typed, which is how it goes out within code.
    suggested: Option<[String; 2]>,
    was_exported: bool,
}

impl<'a> Known<'a> {
    pub fn of(sidecar: &'a Sidecar) -> Self {
        let mut known = Self { ids: HashMap::new(), posts: HashMap::new() };
        for note in &sidecar.annotations {
            for post in posts(note) {
                let candidate = Candidate::of(note, &post);
                known.ids.insert(candidate.id, note.id);
                known.posts.entry(alias_of(post.name())).or_default().push(candidate);
            }
        }
        known
    }

    /// These three return the note that has it. They are for all comments in this order, the surest first.
    pub fn by_id(&mut self, comment: &Comment, id: Id) -> Option<Id> {
        let note = *self.ids.get(&id)?;
        let mut own = self.posts.get_mut(&alias_of(&comment.author)).into_iter().flatten();
        if let Some(candidate) = own.find(|candidate| candidate.id == id) {
            candidate.words = None;
            candidate.suggested = None;
        }
        Some(note)
    }

    pub fn by_words(&mut self, thread: &ReturnedThread, comment: &Comment) -> Option<Id> {
        let is_edit = thread.edit.is_some() && comment.text.is_empty();
        let words =
            squeezed(&thread.edit.as_ref().filter(|_| is_edit).map_or(comment.text.clone(), TextEdit::inserted));
        let own = self.posts.get_mut(&alias_of(&comment.author))?.iter_mut();
        let alike = own.filter(|candidate| {
            if is_edit {
                candidate.suggested.as_ref().is_some_and(|forms| forms.contains(&words))
            } else {
                candidate.words.as_ref() == Some(&words)
            }
        });
        // One that came from a file has that file's date, so with another it is another remark.
        let alike =
            alike.filter(|candidate| candidate.was_exported || comment.at.is_none() || candidate.is_as_old_as(comment));
        let likeness = |candidate: &Candidate<'_>| {
            2 * u8::from(candidate.is_on(thread)) + u8::from(candidate.is_as_old_as(comment))
        };
        let best = alike.filter(|candidate| likeness(candidate) > 0).max_by_key(|candidate| likeness(candidate))?;
        if is_edit {
            best.suggested = None;
        } else {
            best.words = None;
        }
        Some(best.note.id)
    }

    /// One of ours that has been reworded here since, or that the export added a line to.
    pub fn by_date(&mut self, thread: &ReturnedThread, comment: &Comment) -> Option<Id> {
        let words = squeezed(&comment.text);
        let is_it = |candidate: &&mut Candidate<'_>| {
            let is_within = |own: &String| !own.is_empty() && words.contains(own);
            let is_related = candidate.words.as_ref().is_some_and(|own| is_within(own) || candidate.is_on(thread));
            candidate.was_exported && candidate.is_as_old_as(comment) && is_related
        };
        let found = self.posts.get_mut(&alias_of(&comment.author))?.iter_mut().find(is_it)?;
        found.words = None;
        Some(found.note.id)
    }
}

impl<'a> Candidate<'a> {
    fn of(note: &'a Annotation, post: &Post<'_>) -> Self {
        let extras = post.message.and_then(|id| note.message(id)).map_or(&note.unknown, |reply| &reply.unknown);
        Self {
            note,
            id: post.message.unwrap_or(note.id),
            at: post.at,
            words: Some(squeezed(&plain_words(post.text))),
            suggested: post
                .suggestion
                .map(|suggestion| [squeezed(&plain_words(&suggestion.text)), squeezed(&suggestion.text)]),
            was_exported: extras.imported_from().is_none(),
        }
    }

    fn is_on(&self, thread: &ReturnedThread) -> bool {
        let anchor = &self.note.anchor;
        let quote = thread.quote.as_ref().map_or("", |quote| &quote.text);
        same_words(&anchor.text, quote) || same_words(anchor.first_quote(), quote)
    }

    /// To the minute, in any time zone.
    fn is_as_old_as(&self, comment: &Comment) -> bool {
        let minutes = |at: Timestamp| at.utc().timestamp().div_euclid(60);
        let gap = comment.at.map(|at| minutes(at) - minutes(self.at));
        gap.is_some_and(|gap| gap % 15 == 0 && gap.abs() <= 14 * 60)
    }
}

pub fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}
