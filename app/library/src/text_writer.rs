//! The only code that writes a document or accepts its text: keep, revert, accept, edit, and undoing those.

use std::ops::Range;
use std::sync::Arc;

use mindle_document::{Changes, Document, Hunk, Passage, SourceByte, Splice, VersionId, with_line_ends_of};
use mindle_notes::{Place, Target};
use mindle_sidecar::Id;

use crate::action::DocumentEdit;
use crate::baseline::version_with;
use crate::error::Error;
use crate::loaded::LoadedDocument;
use crate::notes_writer::NotesWriter;
use crate::text_file;
use crate::undo::{Direction, Step, TextStep};
use crate::versions::{Cause, Maker};
use crate::view::FileView;

pub struct TextWriter<'a> {
    document: &'a LoadedDocument,
    notes: &'a NotesWriter<'a>,
    /// The file and its accepted text, as they were when this turn began.
    view: Arc<FileView>,
    accepted: Arc<Document>,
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
        let view = notes.document.view();
        let accepted = view.changes.as_ref().map_or(&view.document, |changes| &changes.before).clone();
        Self { document: notes.document, notes, view, accepted }
    }

    pub fn edit(&self, shown: VersionId, edit: &DocumentEdit) -> Result<(), Error> {
        require_shown(&self.view, shown)?;
        let step = match edit {
            DocumentEdit::Keep { changes, index } => {
                let hunk = self.hunk(changes, *index)?;
                self.set_texts(None, hunk.map_or_else(|| changes.after.source().to_owned(), |hunk| changes.kept(hunk)))?
            }
            DocumentEdit::Revert { changes, index } => {
                let hunk = self.hunk(changes, *index)?;
                let source = hunk.map_or_else(|| changes.before.source().to_owned(), |hunk| changes.reverted(hunk));
                self.set_texts(Some((source, Cause::Reverted)), self.accepted.source().to_owned())?
            }
            DocumentEdit::Replace { original, start, text } => {
                let range = place_of(self.view.document.source(), original, *start).ok_or(Error::Moved)?;
                self.replace(range, text, Cause::Edited)?.0
            }
            DocumentEdit::Accept { note, message, passage, text } => {
                return self.accept(*note, *message, passage, text);
            }
        };
        self.document.state().undo.record(step);
        Ok(())
    }

    /// Returns the note that was acted on.
    pub fn take_back(&self, direction: Direction) -> Result<Option<Id>, Error> {
        let step = self.document.state().undo.next(direction);
        let step = step.ok_or(Error::NothingTo(if direction == Direction::Undo { "undo" } else { "redo" }))?;
        let ids: Vec<_> = step.notes.iter().map(|note| note.id).collect();
        let mut taken = Step::default();
        if step.document.is_none_or(|text| text.after == self.view.document.version()) {
            taken = match self.restore_texts(&step) {
                // The text is gone for good, and the steps before this one must still be within reach.
                Err(error @ (Error::UnknownVersion(_) | Error::DamagedVersion(_))) => {
                    self.document.state().undo.advance(direction, taken);
                    return Err(error);
                }
                taken => taken?,
            };
            if !ids.is_empty() {
                taken.notes = self.notes.write(&ids, |sidecar, _| {
                    for note in &step.notes {
                        note.take_back(sidecar);
                    }
                    Ok(())
                })?;
            }
        }
        let is_overtaken = taken.is_empty();
        self.document.state().undo.advance(direction, taken);
        if is_overtaken { Err(Error::Overtaken) } else { Ok(ids.first().copied()) }
    }

    fn restore_texts(&self, step: &Step) -> Result<Step, Error> {
        if !step.has_text() {
            return Ok(Step::default());
        }
        let stored = |id| self.document.saver.keeper().versions.text(id);
        let source = match step.document {
            Some(text) => Some((stored(text.before)?, Cause::Restored)),
            None => None,
        };
        let accepted = match step.accepted {
            Some(text) if text.after == self.accepted.version() => stored(text.before)?,
            _ => self.accepted.source().to_owned(),
        };
        self.set_texts(source, accepted)
    }

    fn accept(&self, id: Id, message: Option<Id>, passage: &str, text: &str) -> Result<(), Error> {
        let Some(Place::Passage { source, .. }) = self.view.note(id).map(|note| note.place) else {
            return Err(Error::Moved);
        };
        if self.view.document.source_text(source) != passage {
            return Err(Error::Moved);
        }
        let (mut step, range) = self.replace(source.clone(), text, Cause::SuggestionAccepted)?;
        let document = self.document.view().document.clone();
        let range = document.trimmed(document.reading_range(&Passage::source(range)));
        let written = (!range.is_empty()).then_some(Target::Selection { document, range });
        let resolved = self.notes.edit(&[id], |editor| editor.accept(id, message, written.as_ref()));
        // The document is written by now, so that much can be undone in any case.
        if let Ok(notes) = &resolved {
            step.notes.clone_from(notes);
        }
        self.document.state().undo.record(step);
        resolved.map(drop)
    }

    /// The person's own words are not a change to be reviewed. Returns where they are now.
    fn replace(&self, range: Range<SourceByte>, typed: &str, cause: Cause) -> Result<(Step, Range<SourceByte>), Error> {
        let bytes = range.start.0..range.end.0;
        let source = self.view.document.source();
        let splice = Splice { text: with_line_ends_of(source, &bytes, typed), range: bytes };
        let edited = splice.applied_to(source);
        let accepted = Changes::new(self.view.document.clone(), self.accepted.clone()).merge_over(&edited);
        let step = self.set_texts(Some((edited, cause)), accepted)?;
        Ok((step, range.start.spanning(&splice.text)))
    }

    fn set_texts(&self, source: Option<(String, Cause)>, accepted: String) -> Result<Step, Error> {
        let before = &self.view.document;
        let source = source.filter(|(source, _)| source != before.source());
        if let Some(reason) = self.view.why_not_editable().filter(|_| source.is_some()) {
            return Err(Error::NotEditable(reason));
        }
        // Nothing is replaced until it can be brought back.
        self.document.state().keeps_versions = true;
        self.document.saver.save_versions(self.document, None)?;

        let mut step = Step::default();
        let under_way = self.document.text_write.begin();
        if let Some((source, _)) = &source {
            text_file::write(&self.view.path, before.source(), source)?;
            step.document = Some(TextStep { before: before.version(), after: VersionId::of(source.as_bytes()) });
        }
        if accepted != self.accepted.source() {
            step.accepted =
                Some(TextStep { before: self.accepted.version(), after: VersionId::of(accepted.as_bytes()) });
        }
        self.document.update(|state| {
            if let Some((_, cause)) = source {
                state.refresh_text(|_| (cause, Maker::Person));
            }
            if step.accepted.is_some() {
                state.accept(version_with(state.document(), accepted));
            }
            // They must outlast a save that comes before the step is recorded.
            state.undo.hold(&step);
            drop(under_way);
        });
        Ok(step)
    }

    /// `changes` must be those between the accepted text and the file, as both are now.
    fn hunk<'c>(&self, changes: &'c Changes, index: Option<usize>) -> Result<Option<&'c Hunk>, Error> {
        if changes.before.version() != self.accepted.version()
            || changes.after.version() != self.view.document.version()
        {
            return Err(Error::Moved);
        }
        index.map(|index| changes.hunks().get(index).ok_or(Error::Moved)).transpose()
    }
}

/// Where the lines `original` are: where they were, or else in the one place that has them.
fn place_of(source: &str, original: &str, start: Option<SourceByte>) -> Option<Range<SourceByte>> {
    let Some(start) = start else { return (source == original).then(|| SourceByte(0).spanning(source)) };
    let is_edge = |neighbour: Option<char>| matches!(neighbour, None | Some('\r' | '\n'));
    let are_whole_lines =
        |at: usize| is_edge(source[..at].chars().next_back()) && is_edge(source[at + original.len()..].chars().next());
    if source.get(start.0..).is_some_and(|rest| rest.starts_with(original)) && are_whole_lines(start.0) {
        return Some(start.spanning(original));
    }
    let mut places = source.match_indices(original).map(|(at, _)| at).filter(|&at| are_whole_lines(at));
    match (places.next(), places.next()) {
        (Some(only), None) => Some(SourceByte(only).spanning(original)),
        _ => None,
    }
}
