//! The person's own steps, to be undone and redone.

use mindle_document::VersionId;
use mindle_notes::NoteStep;

use crate::baseline::Basis;
use crate::round::Deed;

const MAX_STEPS: usize = 200;

/// All that one action did.
#[derive(Clone, Default)]
pub struct Step {
    pub notes: Vec<NoteStep>,
    pub document: Option<TextStep>,
    pub baselines: Vec<(Basis, TextStep)>,
    /// What the next verdict is to report because of it, or no longer to, if it takes a step back.
    pub deeds: DeedStep,
    /// Texts to go back to that the file never held, so that they are no versions.
    pub unstored: Vec<String>,
}

#[derive(Clone, Default)]
pub struct DeedStep {
    pub added: Vec<Deed>,
    pub removed: Vec<Deed>,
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

    pub fn has_text(&self) -> bool {
        self.document.is_some() || !self.baselines.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub struct UndoStack {
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// The texts of the step that is being taken.
    under_way: Step,
}

impl UndoStack {
    pub fn hold(&mut self, step: &Step) {
        self.under_way = step.clone();
    }

    pub fn record(&mut self, step: Step) {
        if step.is_empty() {
            return;
        }
        self.redo.clear();
        self.undo.push(step);
        if self.undo.len() > MAX_STEPS {
            self.undo.remove(0);
        }
    }

    pub fn next(&self, direction: Direction) -> Option<Step> {
        match direction {
            Direction::Undo => self.undo.last().cloned(),
            Direction::Redo => self.redo.last().cloned(),
        }
    }

    /// The next step has been taken back, by doing `taken`.
    pub fn advance(&mut self, direction: Direction, taken: Step) {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        };
        from.pop();
        if !taken.is_empty() {
            to.push(taken);
        }
    }

    /// The versions that a step may have to bring back.
    pub fn versions(&self) -> impl Iterator<Item = VersionId> {
        let steps = self.undo.iter().chain(&self.redo).chain([&self.under_way]);
        let texts = steps.flat_map(|step| step.baselines.iter().map(|(_, text)| *text).chain(step.document));
        texts.map(|text| text.before)
    }
}
