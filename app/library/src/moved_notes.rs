//! Taking a note to the file that its passage has moved to.

use std::sync::Arc;

use mindle_document::{Document, Passage};
use mindle_notes::{Actor, Answer, EditContext, anchor_of, succeeding};
use mindle_sidecar::Id;
use mindle_survey::Excerpt;

use crate::error::Error;
use crate::handle::DocumentHandle;
use crate::notes_writer::NotesWriter;
use crate::round::NamedLines;
use crate::save_scheduler::When;

impl DocumentHandle {
    /// `passage` is in `text`, which the file `to` holds. Nothing is said in the note, so no agent hears of it.
    ///
    /// It is written there before it is removed here, so that a crash between the two loses nothing.
    pub fn hand_note_over(&self, id: Id, to: &Self, text: &Document, passage: &Passage) -> Result<(), Error> {
        let (actor, context) = (&Actor::Shell(String::new()), &EditContext::default());
        let _turns = if self.id() < to.id() {
            (self.0.write_lock.lock(), to.0.write_lock.lock())
        } else {
            (to.0.write_lock.lock(), self.0.write_lock.lock())
        };
        let (here, there) = (self.refresh(), to.refresh());
        let Some(note) = here.sidecar.annotation(id).filter(|_| there.document.version() == text.version()) else {
            return Ok(());
        };
        let mut moved = note.clone();
        moved.anchor = succeeding(&note.anchor, anchor_of(text, passage));
        NotesWriter { document: &to.0, actor, context, record: &drop }.write(&[], |sidecar, _| {
            sidecar.annotations.retain(|other| other.id != id);
            sidecar.annotations.push(moved.clone());
            Ok(())
        })?;
        NotesWriter { document: &self.0, actor, context, record: &drop }.write(&[], |sidecar, _| {
            // If another program has added to it meanwhile, it stays here too.
            sidecar.annotations.retain(|other| other != note);
            Ok(())
        })?;
        let answer = here.round.answers.iter().rfind(|answer| answer.note == id).cloned();
        to.0.update(|state| {
            let round = Arc::make_mut(&mut state.round);
            round.add_moved_note(id, &here.path);
            if let Some(answer) = answer.clone() {
                let source = text.source_range(passage);
                let passage = Some(Excerpt::of(text.source(), source.start.0..source.end.0));
                round.add_answer(Answer {
                    version: text.version(),
                    passage,
                    edits: Vec::new(),
                    is_unchanged: false,
                    ..answer
                });
            }
        });
        self.0.update(|state| {
            let round = Arc::make_mut(&mut state.round);
            round.add_moved_note(id, &there.path);
            round.answers.retain(|answer| answer.note != id);
            if let Some(answer) = answer.filter(|answer| !answer.edits.is_empty()) {
                round.add_named(NamedLines { file: there.path.clone(), answer });
            }
        });
        to.keep_versions();
        self.0.schedule_save(When::AfterChange);
        Ok(())
    }
}
