//! How things stood when a note was cleared, so that what changes later is not taken for its answer.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use mindle_document::{Document, VersionId};
use mindle_sidecar::{Id, Timestamp};
use mindle_survey::Excerpt;
use serde::{Deserialize, Serialize};

use crate::error::Error;

/// Of more than this, no agent has changed every line, so the start is enough to keep.
const MAX_NAMED_BYTES: usize = 200_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub note: Id,
    pub at: Timestamp,
    /// How many verdicts had been given.
    pub round: usize,
    pub version: VersionId,
    /// It was cleared while nothing had changed for it.
    pub is_unchanged: bool,
    /// What its passage read then. That is nothing if it was gone.
    pub reading: String,
    pub passage: Option<Excerpt>,
    pub edits: Vec<Edited>,
}

/// A place that the agent says it has changed for a note.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edited {
    pub place: EditedLines,
    /// `None` in another file.
    pub excerpt: Option<Excerpt>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EditedLines {
    pub path: PathBuf,
    pub lines: [usize; 2],
}

impl FromStr for EditedLines {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parsed = text.trim().rsplit_once(':').and_then(|(path, lines)| {
            let (first, last) = lines.split_once(['-', '–']).unwrap_or((lines, lines));
            Some(Self { path: path.into(), lines: [first.trim().parse().ok()?, last.trim().parse().ok()?] })
        });
        let is_in_order = |place: &Self| 0 < place.lines[0] && place.lines[0] <= place.lines[1];
        parsed.filter(is_in_order).ok_or_else(|| Error::BadEdit(text.to_owned()))
    }
}

impl EditedLines {
    pub(crate) fn source_in(&self, document: &Document) -> Range<usize> {
        let Range { start, end } = document.lines(self.lines[0], self.lines[1]);
        start.0..document.source().floor_char_boundary(end.0.min(start.0 + MAX_NAMED_BYTES))
    }

    /// A relative path may start at the document's folder or at any above it.
    pub fn is_in(&self, document: &Path) -> bool {
        document.ends_with(self.path.strip_prefix(".").unwrap_or(&self.path))
    }
}

impl Edited {
    /// Where the lines are in a text of their file, unless they have been changed since.
    pub(crate) fn find_in(&self, document: &Document) -> Option<Range<usize>> {
        let excerpt = self.excerpt.as_ref()?;
        let named = self.place.source_in(document);
        if Excerpt::of(document.source(), named.clone()) == *excerpt {
            Some(named)
        } else {
            excerpt.find_in(document.source())
        }
    }
}
