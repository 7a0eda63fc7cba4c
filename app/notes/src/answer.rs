//! How things stood when a note was cleared, so that what changes later is not taken for its answer.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use mindle_document::{Document, VersionId, meet};
use mindle_sidecar::{Id, Timestamp};
use serde::{Deserialize, Serialize};

use crate::error::Error;

/// How much source is kept on each side of a place, and how much of that must agree on one side.
const MARGIN: usize = 60;
const CONTEXT: usize = 32;
/// On the other side, where a neighbour may have changed since.
const EDGE: usize = 1;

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
    /// A relative path may start at the document's folder or at any above it.
    pub fn is_in(&self, document: &Path) -> bool {
        document.ends_with(self.path.strip_prefix(".").unwrap_or(&self.path))
    }
}

/// Some source with a little of what stood around it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    text: String,
    inner: Range<usize>,
}

impl Excerpt {
    pub(crate) fn of(document: &Document, range: Range<usize>) -> Self {
        let outer = widened(document.source(), &range, [MARGIN; 2]);
        Self { inner: range.start - outer.start..range.end - outer.start, text: document.source()[outer].to_owned() }
    }

    /// Whether a range of some later source stood here as it does there.
    pub(crate) fn holds(&self, source: &str, range: &Range<usize>) -> bool {
        [[CONTEXT, EDGE], [EDGE, CONTEXT]].into_iter().any(|context| {
            let outer = widened(source, range, context);
            let mut starts =
                self.text.match_indices(&source[outer.clone()]).map(|(at, _)| at + range.start - outer.start);
            starts.any(|start| meet(&(start..start + range.len()), &self.inner))
        })
    }
}

fn widened(source: &str, range: &Range<usize>, [before, after]: [usize; 2]) -> Range<usize> {
    source.floor_char_boundary(range.start.saturating_sub(before))..source.ceil_char_boundary(range.end + after)
}
