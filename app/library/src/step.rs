//! What one action did to a document, with all that it takes to undo that. Reviews keep the order of steps.

use mindle_document::{Document, Splice, VersionId};
use mindle_notes::NoteStep;

use crate::baseline::Basis;
use crate::user_edit::UserEditStep;

/// All that one action did.
#[derive(Clone, Default)]
pub struct Step {
    pub(crate) notes: Vec<NoteStep>,
    pub(crate) document: Option<TextStep>,
    pub(crate) baselines: Vec<(Basis, TextStep)>,
    /// What the next verdict is to report because of it, or no longer to, if it takes a step back.
    pub(crate) user_edits: UserEditStep,
}

/// It holds only what differs, so a step needs no stored version.
#[derive(Clone)]
pub struct TextStep {
    after: VersionId,
    way_back: Splice,
}

impl TextStep {
    pub fn new(before: &str, after: &str) -> Self {
        Self { after: VersionId::of(after.as_bytes()), way_back: Splice::between(after, before) }
    }

    /// The text from before the step. `None` unless `now` is the one that the step has left.
    pub fn undone_in(&self, now: &Document) -> Option<String> {
        (now.version() == self.after).then(|| self.way_back.applied_to(now.source()))
    }
}

impl Step {
    pub fn is_empty(&self) -> bool {
        self.notes.is_empty() && !self.has_text()
    }

    /// The first note that it changed.
    pub fn note(&self) -> Option<mindle_sidecar::Id> {
        self.notes.first().map(|note| note.id)
    }

    pub fn has_text(&self) -> bool {
        self.document.is_some() || !self.baselines.is_empty()
    }
}
