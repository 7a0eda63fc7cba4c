//! The only code that writes a document or accepts its text: keep, revert, accept, edit, restore, and undoing those.

use std::sync::Arc;

use mindle_document::{Changes, Document, Passage, SourceByte, VersionId, with_line_ends_of};
use mindle_notes::{Change, Editor, NoteStep, Place, Target};

use crate::action::{Acceptance, DocumentEdit, Settlement, Typed};
use crate::baseline::version_with;
use crate::comparison::Comparison;
use crate::error::Error;
use crate::loaded::LoadedDocument;
use crate::notes_writer::NotesWriter;
use crate::revision::Revision;
use crate::step::{Step, TextStep};
use crate::text_file;
use crate::user_edit::{UserEdit, UserEditStep};
use crate::versions::{Cause, Maker};
use crate::view::FileView;

pub struct TextWriter<'a> {
    document: &'a LoadedDocument,
    notes: &'a NotesWriter<'a>,
    /// The file and its baselines, as they were when the write lock was taken.
    view: Arc<FileView>,
}

/// Refuses to go on from a text that the file no longer holds. The view that it is checked against has been published.
pub fn require_shown(view: &FileView, shown: VersionId) -> Result<(), Error> {
    if let Some(problem) = &view.document_problem {
        return Err(Error::Unavailable(problem.clone()));
    }
    if view.text().version() != shown {
        return Err(Error::Moved);
    }
    Ok(())
}

impl<'a> TextWriter<'a> {
    pub fn new(notes: &'a NotesWriter<'a>) -> Self {
        Self { document: notes.document, notes, view: notes.document.view() }
    }

    pub fn edit(&self, shown: VersionId, edit: &DocumentEdit) -> Result<(), Error> {
        let view = &self.view;
        // Typed text is merged with what has not been shown, and replaces none of it.
        require_shown(view, if matches!(edit, DocumentEdit::Replace(_)) { view.text().version() } else { shown })?;
        let revision = match edit {
            DocumentEdit::Keep(comparison, stop) => Revision::keeping(view, self.changes_of(comparison)?, &stop.pick),
            DocumentEdit::Viewed(seen) => Revision::viewing(view, seen.as_ref().map(String::as_str)),
            DocumentEdit::Revert(comparison, stop) => {
                return self.revert(Revision::reverting(view, comparison, self.changes_of(comparison)?, stop));
            }
            DocumentEdit::Replace(typed) if typed.settlement.is_some_and(|settlement| !settlement.keeps_mine) => {
                return self.give_way(typed);
            }
            DocumentEdit::Replace(typed) => Revision::typed(view, typed)?,
            DocumentEdit::Restore(version) => {
                Revision::own(view, self.document.text_of(*version)?, Cause::Restored).unless_stand_in(view)?
            }
            DocumentEdit::BringBackUndone => {
                let undone = view.undone.as_ref().ok_or(Error::NothingTo("bring back"))?;
                // The next verdict has these edits already.
                Revision {
                    user_edits: Some(UserEditStep::default()),
                    ..Revision::own(view, undone.restored.clone(), Cause::Edited)
                }
            }
            DocumentEdit::Accept(suggestions) => return self.accept(suggestions),
        };
        let step = self.write(revision)?;
        self.notes.record_step(step);
        Ok(())
    }

    /// Saves what is in no conflict. To undo, it is as if all had been saved and the rest had then been taken back.
    fn give_way(&self, typed: &Typed) -> Result<(), Error> {
        let settlement = typed.settlement.map(|settlement| Settlement { keeps_mine: true, ..settlement });
        let mine = Revision::typed(&self.view, &Typed { settlement, ..typed.clone() })?;
        let written = self.write(Revision::typed(&self.view, typed)?)?;
        let now = self.document.view();
        let mut saving = Step::default();
        let mut giving_way = Step::default();
        let by_way_of = |middle: String, before: &Document, after: &Document| {
            (TextStep::new(before.source(), &middle), TextStep::new(&middle, after.source()))
        };
        let Some((source, _)) = mine.source.filter(|(source, _)| source != now.document.source()) else {
            return self.record(written, Ok(Vec::new()));
        };
        let all_mine = Changes::new(self.view.document.clone(), version_with(&now.document, source.clone()));
        saving.user_edits.added = UserEdit::edits(&all_mine);
        giving_way.user_edits =
            UserEditStep { added: written.user_edits.added, removed: saving.user_edits.added.clone() };
        let (first, second) = by_way_of(source, &self.view.document, &now.document);
        saving.document = Some(first);
        giving_way.document = Some(second);
        for (basis, source) in mine.baselines {
            if let Some((before, after)) = self.view.baselines.get(basis).zip(now.baselines.get(basis)) {
                let (first, second) = by_way_of(source, &before.document, &after.document);
                saving.baselines.push((basis, first));
                giving_way.baselines.push((basis, second));
            }
        }

        self.record(saving, Ok(Vec::new()))?;
        self.record(giving_way, Ok(Vec::new()))
    }

    /// A note whose answer is taken back is open again, so its agent hears of it.
    fn revert(&self, revision: Revision) -> Result<(), Error> {
        let step = self.write(revision.unless_stand_in(&self.view)?)?;
        let mut ids: Vec<_> = step.user_edits.added.iter().flat_map(|edit| edit.change.notes.clone()).collect();
        ids.retain(|&id| self.view.note(id).is_some_and(|note| !note.annotation.is_open()));
        ids.sort();
        ids.dedup();
        if ids.is_empty() {
            return self.record(step, Ok(Vec::new()));
        }
        let reopen = |editor: &mut Editor<'_>| ids.iter().try_for_each(|&id| editor.change(id, &Change::Reopen, None));
        self.record(step, self.notes.edit(&ids, reopen))
    }

    /// The document is written by now, so that much can be undone even if its notes could not be changed.
    fn record(&self, mut step: Step, notes: Result<Vec<NoteStep>, Error>) -> Result<(), Error> {
        if let Ok(notes) = &notes {
            step.notes.clone_from(notes);
        }
        self.notes.record_step(step);
        notes.map(drop)
    }

    /// Returns the step that would do it again.
    pub fn take_back(&self, step: &Step) -> Result<Step, Error> {
        let mut taken = self.restore_texts(step)?;
        if !step.notes.is_empty() {
            let ids: Vec<_> = step.notes.iter().map(|note| note.id).collect();
            taken.notes = self.notes.write(&ids, |sidecar, _| {
                for note in &step.notes {
                    note.take_back(sidecar);
                }
                Ok(())
            })?;
        }
        if taken.is_empty() { Err(Error::Overtaken) } else { Ok(taken) }
    }

    fn restore_texts(&self, step: &Step) -> Result<Step, Error> {
        if !step.has_text() {
            return Ok(Step::default());
        }
        let user_edits =
            UserEditStep { added: step.user_edits.removed.clone(), removed: step.user_edits.added.clone() };
        let mut revision = Revision { source: None, baselines: Vec::new(), user_edits: Some(user_edits) };
        if let Some(text) = &step.document {
            revision.source = Some((text.undone_in(&self.view.document).ok_or(Error::Overtaken)?, Cause::Restored));
        }
        for (basis, text) in &step.baselines {
            let earlier = self.view.baselines.get(*basis).and_then(|baseline| text.undone_in(&baseline.document));
            revision.baselines.extend(earlier.map(|source| (*basis, source)));
        }
        self.write(revision)
    }

    fn accept(&self, suggestions: &[Acceptance]) -> Result<(), Error> {
        let source = self.view.document.source();
        let mut placed = Vec::new();
        for suggestion in suggestions {
            match self.view.note(suggestion.note).map(|note| note.place) {
                Some(Place::Passage { source, .. }) if self.view.document.source_text(source) == suggestion.passage => {
                    placed.push((source.start.0..source.end.0, suggestion));
                }
                _ => return Err(Error::Moved),
            }
        }
        placed.sort_by_key(|(range, _)| range.start);
        let mut edited = String::new();
        let mut copied = 0;
        let mut written = Vec::new();
        for (range, suggestion) in placed {
            // Of two for the same words, the second waits for the person to see what the first has left.
            let Some(between) = source.get(copied..range.start) else { continue };
            let text = with_line_ends_of(source, &range, &suggestion.text);
            written.push((SourceByte(edited.len() + between.len()).spanning(&text), suggestion));
            edited.extend([between, &text]);
            copied = range.end;
        }
        edited += &source[copied..];

        let step = self.write(Revision::own(&self.view, edited, Cause::SuggestionAccepted))?;
        let document = self.document.view().document.clone();
        let ids: Vec<_> = written.iter().map(|(_, suggestion)| suggestion.note).collect();
        let resolved = self.notes.edit(&ids, |editor| {
            for (range, suggestion) in &written {
                let range = document.trimmed(document.reading_range(&Passage::source(range.clone())));
                let target = (!range.is_empty()).then(|| Target::Selection { document: document.clone(), range });
                editor.accept(suggestion.note, suggestion.message, target.as_ref())?;
            }
            Ok(())
        });
        self.record(step, resolved)
    }

    fn write(&self, mut revision: Revision) -> Result<Step, Error> {
        let before = &self.view.document;
        revision.source.take_if(|(source, _)| source == before.source());
        if let Some(reason) = self.view.why_not_editable().filter(|_| revision.source.is_some()) {
            return Err(Error::NotEditable(reason));
        }
        // Nothing is replaced until it can be brought back.
        self.document.state().keeps_versions = true;
        self.document.save_versions(None)?;

        let document = revision.source.as_ref().map(|(source, _)| TextStep::new(before.source(), source));
        let mut step = Step { document, ..Step::default() };
        let under_way = self.document.text_write.begin();
        if let Some((source, _)) = &revision.source {
            self.write_source(source)?;
        }
        for (basis, source) in &revision.baselines {
            let Some(old) = self.view.baselines.get(*basis).filter(|old| old.document.source() != source) else {
                continue;
            };
            step.baselines.push((*basis, TextStep::new(old.document.source(), source)));
        }
        self.document.update(|state| {
            if let Some((_, cause)) = revision.source {
                state.refresh_text(|_| (cause, Maker::Person));
            }
            for (basis, source) in revision.baselines {
                state.set_baseline(basis, version_with(state.document(), source));
            }
            step.user_edits = revision.user_edits.unwrap_or_else(|| {
                let own = Changes::new(before.clone(), state.document().clone());
                UserEditStep { added: UserEdit::edits(&own), removed: Vec::new() }
            });
            Arc::make_mut(&mut state.round).take_step(&step.user_edits);

            drop(under_way);
        });
        Ok(step)
    }

    fn write_source(&self, source: &str) -> Result<(), Error> {
        let path = &self.view.path;
        let before = self.view.document.source();
        let Some(origin) = &self.view.origin else { return text_file::write(path, before, source) };
        text_file::write_by(path, before, source, |expected, bytes| {
            let written = self.document.services.hosts.replace(path, expected, bytes);
            written.map_err(|cause| Error::Unavailable(format!("{origin} was not written: {cause}")))
        })
    }

    /// They must lead to the file as it is now.
    fn changes_of<'c>(&self, comparison: &'c Comparison) -> Result<&'c Changes, Error> {
        let is_current = |changes: &&Changes| changes.after.version() == self.view.document.version();
        comparison.changes.as_deref().filter(is_current).ok_or(Error::Moved)
    }
}
