//! What the person has reverted or written, as the next verdict reports it.

use mindle_document::{Changes, Document, HunkKind, SourceByte};
use mindle_sidecar::Id;
use serde::{Deserialize, Serialize};

const TRACE_BYTES: usize = 40;

/// What one action adds to the report, or takes out of it.
#[derive(Clone, Default)]
pub struct UserEditStep {
    pub added: Vec<UserEdit>,
    pub removed: Vec<UserEdit>,
}

/// A change that the person has taken back or made.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct UserEdit {
    pub is_revert: bool,
    pub change: ChangeRecord,
    /// The source that it left, from its place on, by which its line is found again.
    trace: String,
}

/// A change apart from its texts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangeRecord {
    pub kind: String,
    pub before: String,
    pub after: String,
    pub lines: [usize; 2],
    pub notes: Vec<Id>,
}

impl ChangeRecord {
    pub fn of(changes: &Changes, index: usize, notes: &[Id]) -> Self {
        let hunk = &changes.hunks()[index];
        let kind = match hunk.kind {
            HunkKind::Inserted => "inserted",
            HunkKind::Deleted => "deleted",
            HunkKind::Replaced => "replaced",
            HunkKind::Moved => "moved",
        };
        let [before, after] =
            changes.sides(hunk).map(|side| if hunk.is_spacing { side } else { side.trim() }.to_owned());
        Self { kind: kind.to_owned(), before, after, lines: changes.lines_of(hunk), notes: notes.to_vec() }
    }
}

impl UserEdit {
    pub fn revert(changes: &Changes, index: usize, notes: &[Id]) -> Self {
        let trace = trace(&changes.before, changes.hunks()[index].source.before.start);
        Self { is_revert: true, change: ChangeRecord::of(changes, index, notes), trace }
    }

    /// One for each change.
    pub fn edits(changes: &Changes) -> Vec<Self> {
        (0..changes.hunks().len()).map(|index| Self::edit(changes, index)).collect()
    }

    fn edit(changes: &Changes, index: usize) -> Self {
        let trace = trace(&changes.after, changes.hunks()[index].source.after.start);
        Self { is_revert: false, change: ChangeRecord::of(changes, index, &[]), trace }
    }

    /// With the lines that it has in a later text, where that can be told.
    pub fn placed_in(&self, document: &Document) -> ChangeRecord {
        let [first, last] = self.change.lines;
        let lead = self.trace.len() - self.trace.trim_start().len();
        let nearest = |words: &str, lead: usize| {
            let places = document.source().match_indices(words).take_while(|_| !words.is_empty());
            places.map(|(at, _)| document.line_of(SourceByte(at + lead))).min_by_key(|line| line.abs_diff(first))
        };
        // What follows it may have been edited since.
        let own = if self.is_revert { &self.change.before } else { &self.change.after };
        let start = nearest(&self.trace, lead).or_else(|| nearest(own, 0)).unwrap_or(first);
        let length = if self.is_revert { self.change.before.lines().count().saturating_sub(1) } else { last - first };
        ChangeRecord { lines: [start, start + length], ..self.change.clone() }
    }
}

fn trace(document: &Document, start: usize) -> String {
    document.source()[start..document.source().floor_char_boundary(start + TRACE_BYTES)].to_owned()
}
