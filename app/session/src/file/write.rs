//! Running a command on a tracked file.

use mindle_sidecar::{Id, Sidecar, Store, path_beside};

use super::history::Step;
use super::{KEPT_SIDECAR, Pins, TrackedFile};
use crate::apply::{Circumstances, Editor};
use crate::command::{Action, Actor};
use crate::data::Keep;
use crate::error::Error;
use crate::events;

impl TrackedFile {
    /// Returns the note that was acted on.
    pub fn run(&mut self, actor: &Actor, action: &Action, circumstances: &Circumstances) -> Result<Option<Id>, Error> {
        // The person's text is worth saving even while the document is away.
        if let Some(problem) = self.document_problem.clone().filter(|_| !matches!(actor, Actor::Window(_))) {
            return Err(Error::Unavailable(problem));
        }
        match action {
            Action::Annotate { id, target, note } => {
                self.edit_note(*id, actor, circumstances, |editor| editor.annotate(*id, target, note))
            }
            Action::Change { id, change, expected_revision } => self.edit_note(*id, actor, circumstances, |editor| {
                editor.change(*id, change, expected_revision.as_deref())
            }),
            Action::Undo | Action::Redo => self.retrace(actor, matches!(action, Action::Redo)).map(Some),
            Action::Recover => self.recover().map(|()| None),
            Action::DeclineRecovery => self.settle_offer().map(|()| None),
            Action::KeepInDataFolder(is_kept) => self.keep_in_data_folder(*is_kept).map(|()| None),
        }
    }

    fn edit_note(
        &mut self,
        id: Id,
        actor: &Actor,
        circumstances: &Circumstances,
        edit: impl Fn(&mut Editor<'_>) -> Result<(), Error>,
    ) -> Result<Option<Id>, Error> {
        let step = self.write((actor, id), |sidecar, pins| {
            edit(&mut Editor { sidecar, pins, author: actor.author(), circumstances })
        })?;
        if let Some(step) = step.filter(|_| matches!(actor, Actor::Window(_))) {
            self.history.record(step);
        }
        Ok(Some(id))
    }

    fn retrace(&mut self, actor: &Actor, is_redo: bool) -> Result<Id, Error> {
        let (steps, name) = if is_redo { (&self.history.redo, "redo") } else { (&self.history.undo, "undo") };
        let step = steps.last().cloned().ok_or(Error::NothingTo(name))?;
        let taken = self.write((actor, step.id), |sidecar, _| {
            step.take_back(sidecar);
            Ok(())
        })?;
        let history = &mut self.history;
        let (from, to) =
            if is_redo { (&mut history.redo, &mut history.undo) } else { (&mut history.undo, &mut history.redo) };
        from.pop();
        to.push(taken.ok_or(Error::Overtaken)?);
        Ok(step.id)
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
            self.store().move_to(&Store::at(path_beside(&self.path)).as_private_as(self.source.mode()))?;
        }
        self.news.get_or_insert_default();
        self.sync();
        Ok(())
    }

    /// Makes one change to one note on disk, and returns it as a step unless it changed nothing.
    fn write(
        &mut self,
        (actor, id): (&Actor, Id),
        change: impl Fn(&mut Sidecar, &mut Pins) -> Result<(), Error>,
    ) -> Result<Option<Step>, Error> {
        let ((found, pins, step), written) = self.store().update(|sidecar| {
            let (found, mut pins) = (sidecar.clone(), self.pins.clone());
            change(sidecar, &mut pins)?;
            let step = Step::between(id, &found, sidecar);
            pins.place(sidecar, self.edit.as_ref());
            if step.is_some() {
                pins.refresh(sidecar);
            }
            Ok::<_, Error>((found, pins, step))
        })?;
        self.take_from_outside(found);
        self.replace_sidecar(events::by_actor(actor, self.sidecar.annotation(id), written.annotation(id)), written);
        self.pins = pins;
        Ok(step)
    }
}
