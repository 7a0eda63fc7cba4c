//! What the notes of a file, and the agents that cleared them, bring to a survey.

use std::ops::Range;

use mindle_document::Pair;
use mindle_sidecar::{Id, Timestamp};
use serde::{Deserialize, Serialize};

use crate::excerpt::Excerpt;
use crate::ties::Clue;

#[derive(Clone, Default, PartialEq)]
pub struct Claims {
    pub notes: Vec<Claim>,
    pub named: Vec<Named>,
    pub remembered: Vec<Remembered>,
    /// When the earlier text was. A note of another file that was closed by then answers nothing here.
    pub since: Option<Timestamp>,
}

/// A note that may answer for some changes.
#[derive(Clone, PartialEq)]
pub struct Claim {
    pub note: Id,
    /// What the person wrote.
    pub words: String,
    /// The words that it was first put on.
    pub quote: String,
    /// In the sources. It is looked for in the earlier only if it has been edited, or has gone.
    pub passage: Pair<Option<Range<usize>>>,
    pub is_on_whole_file: bool,
    /// Its passage no longer reads as it was quoted.
    pub is_edited: bool,
    /// It has come from another file, with its passage.
    pub has_moved_here: bool,
    /// `None` while it is open.
    pub closed_at: Option<Timestamp>,
    /// It was cleared while nothing had changed for it.
    pub was_unchanged: bool,
    /// How its place stood when it was closed, if the text has changed since. Nothing of it is known if that is `None` too.
    pub stood: Option<Option<Excerpt>>,
}

/// Lines that an agent says it has changed for a note, of this file or of another.
#[derive(Clone, PartialEq)]
pub struct Named {
    pub note: Id,
    /// The first and the last, from 1.
    pub as_named: [usize; 2],
    /// Where they are in the later source.
    pub source: Range<usize>,
}

/// A clue from a change that the person has kept since, so that it is no longer among the changes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Remembered {
    pub note: Id,
    pub at: Timestamp,
    pub clue: Clue,
}

impl Claim {
    pub(crate) fn is_closed(&self) -> bool {
        self.closed_at.is_some()
    }

    /// Whether a range of the later source stood so when the note was closed. What changes later is not its answer.
    pub(crate) fn saw(&self, source: &str, range: &Range<usize>) -> bool {
        self.stood.as_ref().is_none_or(|stood| stood.as_ref().is_some_and(|excerpt| excerpt.holds(source, range)))
    }
}
