//! The one way in which a document's notes are changed.

use mindle_notes::{Actor, EditContext, Editor, NoteStep, Pins};
use mindle_sidecar::{Annotation, Extras, Id, Sidecar, Store, Timestamp};
use mindle_storage::Keep;

use crate::conflicts::ConflictCopy;
use crate::error::Error;
use crate::events::NotesWritten;
use crate::loaded::LoadedDocument;
use crate::recovery::restore;
use crate::reviewed_paths;
use crate::step::Step;

/// Whoever makes one holds the document's write lock.
pub struct NotesWriter<'a> {
    pub document: &'a LoadedDocument,
    pub actor: &'a Actor,
    pub context: &'a EditContext,
    /// Is given each step that could be undone.
    pub record: &'a dyn Fn(Step),
}

impl NotesWriter<'_> {
    pub fn edit(
        &self,
        ids: &[Id],
        edit: impl Fn(&mut Editor<'_>) -> Result<(), mindle_notes::Error>,
    ) -> Result<Vec<NoteStep>, Error> {
        self.write(ids, |sidecar, pins| {
            edit(&mut Editor { sidecar, pins, author: self.actor.author(), context: self.context })
        })
    }

    /// Makes one change to some notes on disk, and returns a step for each that it changed.
    pub fn write(
        &self,
        ids: &[Id],
        change: impl Fn(&mut Sidecar, &mut Pins) -> Result<(), mindle_notes::Error>,
    ) -> Result<Vec<NoteStep>, Error> {
        let document = self.document;
        let own_comments = document.view().own_comments.clone();
        let mut under_way = None;
        let known = document.state().notes_file.known();
        let store = self.store()?;
        let branch = self.branch_for(&store);
        let ((found, pins, steps), written) = store.update_knowing(&known, |found, sidecar| {
            // Another program may have held the folder for a while, so the text is looked at only now.
            let (mut pins, edit) = {
                let mut state = document.state();
                under_way.get_or_insert_with(|| document.notes_write.begin());
                document.refresh_text(&mut state);
                (state.pins.clone(), state.file.edit.clone())
            };
            for own in own_comments.iter().filter(|own| ids.contains(&own.id) && found.annotation(own.id).is_none()) {
                sidecar.annotations.push(own.clone());
            }
            pins.place(sidecar, edit.as_ref());
            change(sidecar, &mut pins)?;
            for note in sidecar.annotations.iter_mut().filter(|note| ids.contains(&note.id)) {
                if let Some(branch) =
                    branch.as_ref().filter(|_| found.annotation(note.id).is_none() && note.unknown.branch().is_none())
                {
                    note.unknown.set_branch(branch);
                    if note.unknown.imported_from().is_some() {
                        note.unknown.set_imported_at(Timestamp::now());
                    }
                }
            }
            pins.place(sidecar, edit.as_ref());
            let steps: Vec<_> = ids.iter().filter_map(|&id| NoteStep::between(id, found, sidecar)).collect();
            if !steps.is_empty() || ids.is_empty() {
                pins.refresh(sidecar);
            }
            Ok::<_, Error>((found.clone(), pins, steps))
        })?;
        let mut state = document.state();
        let path = state.path().to_owned();
        state.notes_file.locate(&document.services.data, &path);
        state.take_written(&found, written, pins);
        document.publish(&mut state, Some(NotesWritten { actor: self.actor, before: &found, notes: ids }));
        drop(under_way);
        Ok(steps)
    }

    pub fn record_notes(&self, notes: Vec<NoteStep>) {
        self.record_step(Step { notes, ..Step::default() });
    }

    pub fn record_step(&self, step: Step) {
        if !step.is_empty() {
            (self.record)(step);
        }
    }

    pub fn send_held(&self, is_wanted: impl Fn(&Annotation) -> bool) -> Result<Vec<NoteStep>, Error> {
        let view = self.document.view();
        let held = view.sidecar.annotations.iter().filter(|note| note.has_held() && is_wanted(note));
        let held: Vec<_> = held.map(|note| note.id).collect();
        if held.is_empty() {
            return Ok(Vec::new());
        }
        self.edit(&held, |editor| editor.send_held(&is_wanted))
    }

    /// Takes back the notes that are on offer. They wake agents as any that come from outside do.
    pub fn recover(&self) -> Result<(), Error> {
        self.document.view().offer.as_ref().ok_or(Error::NothingTo("recover"))?;
        let recovery = self.document.state().recovery.clone();
        if let Some(stray) = &recovery.stray {
            stray.store().move_to(&self.store()?)?;
            self.document.update(|state| state.recovery.stray = None);
        } else {
            let conflict = recovery.conflict(&self.document.view().sidecar);
            self.store()?.update(|sidecar| {
                restore(conflict.map_or(&recovery.removed, |copy| &copy.sidecar), sidecar);
                Ok::<_, Error>(())
            })?;
            if let Some(copy) = conflict {
                self.settle(copy)?;
            }
        }
        self.document.refresh();
        Ok(())
    }

    fn settle(&self, copy: &ConflictCopy) -> Result<(), Error> {
        copy.settle(&self.document.services.data.of_document(&self.document.view().path))?;
        self.document.update(|state| state.recovery.conflicts.retain(|other| other != copy));
        Ok(())
    }

    pub fn decline_recovery(&self) -> Result<(), Error> {
        let view = self.document.view();
        let recovery = self.document.state().recovery.clone();
        let folder = self.document.services.data.of_document(&view.path);
        match &recovery.stray {
            None if let Some(copy) = recovery.conflict(&view.sidecar) => self.settle(copy)?,
            Some(stray) => {
                stray.decline(&folder)?;
                self.document.update(|state| state.recovery.stray = None);
            }
            None => self.document.update(|state| state.recovery.removed = Default::default()),
        }
        Ok(())
    }

    pub fn keep_in_data_folder(&self, is_kept: bool) -> Result<(), Error> {
        let view = self.document.view();
        let data = &self.document.services.data;
        if is_kept && !view.is_kept_in_data_folder {
            let kept = data.kept_notes(&view.path);
            let name = kept.file_name().unwrap_or_default().to_string_lossy();
            data.of_document(&view.path).write(&name, &self.store()?.load()?.to_bytes(), Keep::Durably)?;
        } else if !is_kept && view.is_kept_in_data_folder {
            let home = Store::at(data.home_of_notes(&view.path)).as_private_as(self.document.state().file.mode());
            data.make_room_for(home.path())?;
            self.store()?.move_to(&home)?;
        }
        self.document.refresh();
        Ok(())
    }

    /// That which a new note in `store` belongs to.
    fn branch_for(&self, store: &Store) -> Option<String> {
        let view = self.document.view();
        let is_of_code =
            !view.is_prose() && !view.is_copy && store.path() == self.document.services.data.kept_notes(&view.path);
        Some(is_of_code.then(|| mindle_git::Branch::at(&view.path).ok())???.name)
    }

    fn store(&self) -> Result<Store, Error> {
        let data = &self.document.services.data;
        let view = self.document.view();
        let mut store = self.document.state().notes_file.store.clone();
        // An agent's `git add -A` would take a new sidecar, and only those of prose are meant to be shared.
        if !view.is_prose() && !store.path().exists() && reviewed_paths::has(data, &view.path) {
            store = Store::at(data.kept_notes(&view.path));
        }
        data.make_room_for(store.path())?;
        Ok(store.as_private_as(self.document.state().file.mode()))
    }
}
