//! Undo and redo of the person's own steps. Each is merged back out, so it takes no one else's work with it.

use mindle_document::Splice;
use mindle_sidecar::{Annotation, Id, Sidecar, fingerprint, revert};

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

/// One note before and after an action; `None` where it did not exist.
#[derive(Clone)]
pub struct NoteStep {
    pub id: Id,
    before: Option<Annotation>,
    after: Option<Annotation>,
}

impl NoteStep {
    pub fn between(id: Id, before: &Sidecar, after: &Sidecar) -> Option<Self> {
        let [before, after] = [before, after].map(|sidecar| sidecar.annotation(id).cloned());
        (before != after).then_some(Self { id, before, after })
    }

    pub fn take_back(&self, sidecar: &mut Sidecar) {
        let index = sidecar.annotations.iter().position(|note| note.id == self.id);
        let current = index.map(|index| &sidecar.annotations[index]);
        // Removing a note would take with it whatever others have done to it.
        let is_untouched = |current: &Annotation| {
            self.after
                .as_ref()
                .is_some_and(|after| *after == Annotation { anchor: after.anchor.clone(), ..current.clone() })
        };
        if self.before.is_none() && !current.is_some_and(is_untouched) {
            return;
        }
        match (index, revert(self.before.as_ref(), self.after.as_ref(), current)) {
            (Some(index), Some(note)) => sidecar.annotations[index] = note,
            (Some(index), None) => drop(sidecar.annotations.remove(index)),
            (None, Some(note)) if self.after.is_none() => {
                let index = sidecar.annotations.iter().take_while(|other| other.created_at <= note.created_at).count();
                sidecar.annotations.insert(index, note);
            }
            (None, _) => {}
        }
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
