//! Whom a note waits on, and with what. It is read from the sidecar alone, so it is the same after a restart and with no tab.

use mindle_sidecar::{Annotation, Sidecar};

use crate::MAX_CHOICES;
use crate::events::unanswered;
use crate::thread::{Post, posts};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Waiting {
    /// An agent or an import has opened the note, and the person has not spoken in it.
    Question,
    Reply,
    Suggestion,
    /// It waits on an agent.
    Unanswered,
}

impl Waiting {
    /// With the last that was said. What is held back counts as said.
    pub fn of<'a>(sidecar: &Sidecar, note: &'a Annotation) -> Option<(Self, Post<'a>)> {
        if unanswered(sidecar, note).is_some() && !note.has_held_import() {
            return Some((Self::Unanswered, posts(note).rfind(|post| !post.is_for_people)?));
        }
        Self::of_person(note)
    }

    /// The same for a note that is known not to await an agent.
    pub(crate) fn of_person(note: &Annotation) -> Option<(Self, Post<'_>)> {
        if !note.is_open() || note.is_plain_highlight() {
            return None;
        }
        let last = posts(note).rfind(|post| !post.is_for_people)?;
        if last.imported_from.is_some() && note.has_held_import() {
            let waiting = match last.suggestion {
                Some(_) => Self::Suggestion,
                None if last.message.is_none() => Self::Question,
                None => Self::Reply,
            };
            return Some((waiting, last));
        } else if !last.author.is_agent() {
            return None;
        }
        let mut since_person = posts(note).rev().take_while(|post| post.author.is_agent());
        let waiting = if since_person.any(|post| post.suggestion.is_some_and(|suggestion| suggestion.outcome.is_none()))
        {
            Self::Suggestion
        } else if posts(note).all(|post| post.author.is_agent()) {
            Self::Question
        } else {
            Self::Reply
        };
        Some((waiting, last))
    }
}

/// The answers that an agent offers, until a person has answered.
pub fn open_choices(note: &Annotation) -> Vec<&str> {
    let mut choices = Waiting::of_person(note).map(|(_, last)| last.choices).unwrap_or_default();
    choices.truncate(MAX_CHOICES);
    choices
}
