//! Running a command on a tracked file.

use mindle_notes::{Actor, EditContext, Editor, NoteStep, Pins};
use mindle_sidecar::{Annotation, Id, Sidecar, Store};
use mindle_storage::Keep;

use super::history::Step;
use super::{KEPT_SIDECAR, TrackedFile};
use crate::command::Action;
use crate::error::Error;

impl TrackedFile {
    /// Returns the note that was acted on.
    pub fn run(&mut self, actor: &Actor, action: &Action, context: &EditContext) -> Result<Option<Id>, Error> {
        // The person's text is worth saving even while the document is away.
        if let Some(problem) = self.document_problem.clone().filter(|_| !matches!(actor, Actor::Window(_))) {
            return Err(Error::Unavailable(problem));
        }
        match action {
            Action::Annotate { id, target, note } => {
                self.step(&[*id], actor, context, |it| it.annotate(*id, target, note))
            }
            Action::Change { id, change, expected_revision } => {
                self.step(&[*id], actor, context, |it| it.change(*id, change, expected_revision.as_deref()))
            }
            Action::Release => {
                let held: Vec<_> =
                    self.sidecar.annotations.iter().filter(|note| note.has_held()).map(|note| note.id).collect();
                let release = |editor: &mut Editor<'_>| editor.send_held();
                if held.is_empty() { Ok(None) } else { self.step(&held, actor, context, release) }
            }
            Action::Revise(revision) => self.revise(actor, revision, context).map(|()| None),
            Action::Undo | Action::Redo if !matches!(actor, Actor::Window(_)) => Err(Error::NotTheWindow),
            Action::Undo | Action::Redo => self.retrace(actor, matches!(action, Action::Redo)),
            Action::Recover => self.recover().map(|()| None),
            Action::DeclineRecovery => self.settle_offer().map(|()| None),
            Action::KeepInDataFolder(is_kept) => self.keep_in_data_folder(*is_kept).map(|()| None),
        }
    }

    fn step(
        &mut self,
        ids: &[Id],
        actor: &Actor,
        context: &EditContext,
        edit: impl Fn(&mut Editor<'_>) -> Result<(), mindle_notes::Error>,
    ) -> Result<Option<Id>, Error> {
        let notes = self.edit_notes(ids, actor, context, edit)?;
        if matches!(actor, Actor::Window(_)) {
            self.history.record(Step { notes, ..Step::default() });
        }
        Ok(ids.first().copied())
    }

    pub(super) fn edit_notes(
        &mut self,
        ids: &[Id],
        actor: &Actor,
        context: &EditContext,
        edit: impl Fn(&mut Editor<'_>) -> Result<(), mindle_notes::Error>,
    ) -> Result<Vec<NoteStep>, Error> {
        self.write(actor, ids, |sidecar, pins| {
            Ok(edit(&mut Editor { sidecar, pins, author: actor.author(), context })?)
        })
    }

    fn retrace(&mut self, actor: &Actor, is_redo: bool) -> Result<Option<Id>, Error> {
        let step = self.history.steps(is_redo).last().cloned().ok_or(Error::NothingTo(if is_redo {
            "redo"
        } else {
            "undo"
        }))?;
        let source = step.document.as_ref().map(|patch| patch.applied_to(self.pins.document().source()));
        let (mut taken, ids) = (Step::default(), step.notes.iter().map(|note| note.id).collect::<Vec<_>>());
        if source != Some(None) {
            taken = self.set_texts(
                source.flatten(),
                step.baseline.and_then(|patch| patch.applied_to(self.baseline.source())),
            )?;
            let take_back = |sidecar: &mut Sidecar, _: &mut Pins| {
                step.notes.iter().for_each(|note| note.take_back(sidecar));
                Ok(())
            };
            taken.notes = if ids.is_empty() { Vec::new() } else { self.write(actor, &ids, take_back)? };
        }
        self.history.steps(is_redo).pop();
        if taken.is_empty() {
            return Err(Error::Overtaken);
        }
        self.history.steps(!is_redo).push(taken);
        Ok(ids.first().copied())
    }

    fn recover(&mut self) -> Result<(), Error> {
        self.recovery.offer(&self.sidecar).ok_or(Error::NothingTo("recover"))?;
        if let Some(stray) = self.recovery.stray_store() {
            stray.move_to(&self.store())?;
        } else {
            let recovery = &self.recovery;
            self.store().update(|sidecar| {
                recovery.restore(sidecar);
                Ok::<_, Error>(())
            })?;
        }
        self.settle_offer()
    }

    fn settle_offer(&mut self) -> Result<(), Error> {
        self.news.get_or_insert_default();
        self.recovery.settle(&self.data)?;
        self.sync();
        Ok(())
    }

    fn keep_in_data_folder(&mut self, is_kept: bool) -> Result<(), Error> {
        if is_kept && !self.is_kept_in_data_folder() {
            self.data.write(KEPT_SIDECAR, &self.store().load()?.to_bytes(), Keep::Durably)?;
        } else if !is_kept && self.is_kept_in_data_folder() {
            self.store().move_to(&Store::at(self.home.clone()).as_private_as(self.source.mode()))?;
        }
        self.news.get_or_insert_default();
        self.sync();
        Ok(())
    }

    /// Makes one change to some notes on disk, and returns a step for each that it changed.
    fn write(
        &mut self,
        actor: &Actor,
        ids: &[Id],
        change: impl Fn(&mut Sidecar, &mut Pins) -> Result<(), Error>,
    ) -> Result<Vec<NoteStep>, Error> {
        let ((found, pins, steps), written) = self.store().update(|sidecar| {
            let (found, mut pins) = (sidecar.clone(), self.pins.clone());
            change(sidecar, &mut pins)?;
            let steps: Vec<_> = ids.iter().filter_map(|&id| NoteStep::between(id, &found, sidecar)).collect();
            pins.place(sidecar, self.edit.as_ref());
            if !steps.is_empty() {
                pins.refresh(sidecar);
            }
            Ok::<_, Error>((found, pins, steps))
        })?;
        self.take_from_outside(found);
        let happenings = ids.iter().flat_map(|&id| {
            let [before, after] =
                [&*self.sidecar, &written].map(|sidecar| sidecar.annotation(id).and_then(Annotation::sent));
            mindle_notes::events_of_write(actor, before.as_ref(), after.as_ref())
        });
        self.replace_sidecar(happenings.collect(), written);
        self.pins = pins;
        Ok(steps)
    }
}
