//! One step on one note. It is merged back out, so undoing it takes no one else's work with it.

use mindle_sidecar::{Annotation, Id, Sidecar, revert};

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
            (Some(index), None) => {
                sidecar.annotations.remove(index);
            }
            (None, Some(note)) if self.after.is_none() => {
                let index = sidecar.annotations.iter().take_while(|other| other.created_at <= note.created_at).count();
                sidecar.annotations.insert(index, note);
            }
            (None, _) => {}
        }
    }
}
