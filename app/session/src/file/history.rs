//! Undo and redo of the person's own steps. Each is merged back out, so it takes no one else's work with it.

use mindle_document::Splice;
use mindle_notes::NoteStep;
use mindle_sidecar::fingerprint;

const MAX_STEPS: usize = 200;

/// All that one action did.
#[derive(Clone, Default)]
pub struct Step {
    pub notes: Vec<NoteStep>,
    pub document: Option<Patch>,
    pub baseline: Option<Patch>,
}

impl Step {
    pub fn is_empty(&self) -> bool {
        self.notes.is_empty() && self.document.is_none() && self.baseline.is_none()
    }
}

/// The way back from one particular text.
#[derive(Clone)]
pub struct Patch {
    from: u64,
    splice: Splice,
}

impl Patch {
    pub fn between(from: &str, to: &str) -> Self {
        Self { from: fingerprint(from.as_bytes()), splice: Splice::between(from, to) }
    }

    pub fn applied_to(&self, text: &str) -> Option<String> {
        (fingerprint(text.as_bytes()) == self.from).then(|| self.splice.applied_to(text))
    }
}

#[derive(Default)]
pub struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
}

impl History {
    pub fn steps(&mut self, is_redo: bool) -> &mut Vec<Step> {
        if is_redo { &mut self.redo } else { &mut self.undo }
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
}
