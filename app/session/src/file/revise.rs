//! The only code that writes a document: accept, revert, edit, and undoing those.

use std::ops::Range;

use mindle_document::{Changes, Layer, Passage, Splice, merge_edit, with_line_ends_of};
use mindle_notes::{Actor, EditContext, Place, Target};

use super::TrackedFile;
use super::history::{Patch, Step};
use super::source::Source;
use crate::command::Revision;
use crate::error::Error;
use crate::view::why_not_editable;

impl TrackedFile {
    pub(super) fn revise(&mut self, actor: &Actor, revision: &Revision, context: &EditContext) -> Result<(), Error> {
        if !matches!(actor, Actor::Window(_)) {
            return Err(Error::NotTheWindow);
        }
        let document = self.pins.document().clone();
        let step = match revision {
            Revision::Keep { changes, .. } if changes.before.source() != self.baseline.source() => Err(Error::Moved),
            Revision::Keep { changes, index } => self.set_texts(None, Some(changes.kept(hunk(changes, *index)?))),
            Revision::Revert { changes, .. } if changes.after.source() != document.source() => Err(Error::Moved),
            Revision::Revert { changes, index } => self.set_texts(Some(changes.reverted(hunk(changes, *index)?)), None),
            Revision::Edit { shown, start, text } => {
                self.replace(place_of(document.source(), shown, *start).ok_or(Error::Moved)?, text).map(|it| it.0)
            }
            Revision::Accept { note, message, shown, text } => {
                let place = self.sidecar.annotation(*note).map(|note| self.pins.place_of(note));
                let Some(Place::Passage { source, .. }) = place else { return Err(Error::Moved) };
                if document.source()[source.clone()] != *shown {
                    return Err(Error::Moved);
                }
                let (step, range) = self.replace(source, text)?;
                let document = self.pins.document().clone();
                let range = document.trimmed(document.reading_range(&Passage { layer: Layer::Source, range }));
                let written = (!range.is_empty()).then_some(Target::Selection { document, range });
                let notes = self
                    .edit_notes(&[*note], actor, context, |editor| editor.accept(*note, *message, written.as_ref()));
                // The document is written by now, so that much can be undone in any case.
                self.history.record(Step { notes: notes.as_ref().cloned().unwrap_or_default(), ..step });
                return notes.map(drop);
            }
        };
        step.map(|step| self.history.record(step))
    }

    /// The person's own words are not a change to be reviewed. Returns where they are now.
    fn replace(&mut self, range: Range<usize>, typed: &str) -> Result<(Step, Range<usize>), Error> {
        let source = self.pins.document().source();
        let splice = Splice { text: with_line_ends_of(source, &range, typed), range };
        let edited = splice.applied_to(source);
        let baseline = merge_edit(source, &edited, self.baseline.source());
        Ok((self.set_texts(Some(edited), Some(baseline))?, splice.range.start..splice.range.start + splice.text.len()))
    }

    pub(super) fn set_texts(&mut self, source: Option<String>, baseline: Option<String>) -> Result<Step, Error> {
        let (before, mut step) = (self.pins.document().clone(), Step::default());
        if let Some(source) = source.filter(|source| source != before.source()) {
            if let Some(reason) = why_not_editable(&before, self.origin.as_ref()) {
                return Err(Error::NotEditable(reason));
            }
            Source::write(&self.path, before.source(), &source)?;
            step.document = Some(Patch::between(&source, before.source()));
            self.sync();
        }
        if let Some(baseline) = baseline.filter(|baseline| baseline != self.baseline.source()) {
            step.baseline = Some(Patch::between(&baseline, self.baseline.source()));
            self.baseline.set(baseline, self.pins.document());
            self.news.get_or_insert_default();
        }
        Ok(step)
    }

    /// The person is done with this version, so the next one is compared with it.
    pub fn accept_as_it_is(&mut self) {
        self.baseline.set(self.pins.document().source().to_owned(), self.pins.document());
        self.news.get_or_insert_default();
    }
}

fn hunk(changes: &Changes, index: Option<usize>) -> Result<Option<&mindle_document::Hunk>, Error> {
    index.map(|index| changes.hunks().get(index).ok_or(Error::Moved)).transpose()
}

/// Where the lines that were shown are: where they were, or else in the one place that has them.
fn place_of(source: &str, shown: &str, start: Option<usize>) -> Option<Range<usize>> {
    let Some(start) = start else { return (source == shown).then_some(0..source.len()) };
    let is_edge = |neighbour: Option<char>| matches!(neighbour, None | Some('\r' | '\n'));
    let are_lines =
        |at: &usize| is_edge(source[..*at].chars().next_back()) && is_edge(source[at + shown.len()..].chars().next());
    let mut places = source.match_indices(shown).map(|(at, _)| at).filter(are_lines);
    let unmoved = source.get(start..).is_some_and(|rest| rest.starts_with(shown)).then_some(start).filter(are_lines);
    unmoved.or_else(|| places.next().filter(|_| places.next().is_none())).map(|at| at..at + shown.len())
}
