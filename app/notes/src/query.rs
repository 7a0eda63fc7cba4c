//! Which notes a listing, a search or the panel holds.

use mindle_document::{Document, contains_words};
use mindle_sidecar::{Annotation, Status};

use crate::place::{Note, Place};
use crate::thread::posts;

/// As agents and scripts name them.
pub const STATUSES: [&str; 4] = ["open", "resolved", "wontfix", "all"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Showing {
    #[default]
    Open,
    Resolved,
    Wontfix,
    /// An agent has had the last word.
    WaitsOnPerson,
    /// Any that is not open.
    Closed,
    /// Open, with its passage gone.
    Orphaned,
    All,
}

impl Showing {
    pub fn of_status(status: &str) -> Result<Self, crate::Error> {
        match status.trim().to_lowercase().as_str() {
            "open" => Ok(Self::Open),
            "resolved" => Ok(Self::Resolved),
            "wontfix" => Ok(Self::Wontfix),
            "all" => Ok(Self::All),
            other => Err(crate::Error::UnknownStatus(other.to_owned())),
        }
    }

    pub fn admits(self, note: Note<'_>) -> bool {
        let annotation = note.annotation;
        match self {
            Self::Open => annotation.is_open(),
            Self::Resolved => *annotation.status() == Status::Resolved,
            Self::Wontfix => *annotation.status() == Status::Wontfix,
            Self::WaitsOnPerson => crate::Waiting::of_person(annotation).is_some(),
            Self::Closed => !annotation.is_open(),
            Self::Orphaned => annotation.is_open() && *note.place == Place::Orphaned,
            Self::All => true,
        }
    }
}

/// The default is every open note. Names match in any case.
#[derive(Clone, Default, PartialEq)]
pub struct Query {
    pub showing: Showing,
    /// An alias or an agent's tag.
    pub author: Option<String>,
    pub assignee: Option<String>,
    pub label: Option<String>,
    /// Looked for in the passage, the note and its thread.
    pub words: String,
}

impl Query {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub fn admits(&self, document: &Document, note: Note<'_>) -> bool {
        let passage = note.reading().map(|range| &document.reading()[range]);
        self.showing.admits(note) && self.matches(note.annotation, passage)
    }

    /// From the sidecar alone, where no note is known to be an orphan.
    pub fn admits_unplaced(&self, annotation: &Annotation) -> bool {
        self.showing.admits(Note { annotation, place: &Place::WholeDocument }) && self.matches(annotation, None)
    }

    fn matches(&self, note: &Annotation, passage: Option<&str>) -> bool {
        is_among(&self.author, [Some(note.alias()), note.agent_tag.as_deref()].into_iter().flatten())
            && is_among(&self.assignee, note.assignee())
            && is_among(&self.label, note.labels.iter().map(String::as_str))
            && self.has_words(note, passage)
    }

    fn has_words(&self, note: &Annotation, passage: Option<&str>) -> bool {
        if self.words.trim().is_empty() {
            return true;
        }
        let quotes = [note.anchor.text.as_str(), note.anchor.first_quote()].into_iter().chain(passage);
        quotes.chain(posts(note).map(|post| post.text)).any(|text| contains_words(text, &self.words))
    }
}

fn is_among<'a>(wanted: &Option<String>, names: impl IntoIterator<Item = &'a str>) -> bool {
    let Some(wanted) = wanted else { return true };
    names.into_iter().any(|name| name.eq_ignore_ascii_case(wanted))
}
