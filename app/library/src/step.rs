//! What one action did to a document, with all that it takes to undo that. Reviews keep the order of steps.

use std::sync::{Arc, Weak};

use mindle_document::VersionId;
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
    /// Texts to go back to that the file never held, so that they are no versions.
    pub(crate) unstored: Vec<String>,
    /// The versions to go back to. They stay stored for as long as the step is kept.
    pub(crate) held: Arc<Vec<VersionId>>,
}

#[derive(Clone, Copy)]
pub struct TextStep {
    pub before: VersionId,
    pub after: VersionId,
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

/// The versions that some step may have to bring back.
#[derive(Default)]
pub struct HeldVersions(Vec<Weak<Vec<VersionId>>>);

impl HeldVersions {
    pub fn hold_for(&mut self, step: &mut Step) {
        let texts = step.baselines.iter().map(|(_, text)| *text).chain(step.document);
        step.held = Arc::new(texts.map(|text| text.before).collect());
        self.0.retain(|held| held.strong_count() > 0);
        self.0.push(Arc::downgrade(&step.held));
    }

    pub fn all(&self) -> impl Iterator<Item = VersionId> {
        self.0.iter().filter_map(Weak::upgrade).flat_map(|held| held.to_vec())
    }
}
