//! Recording how things stand as a note is closed.

use std::path::Path;
use std::sync::Arc;

use mindle_document::{Changes, Document};
use mindle_sidecar::{Id, Timestamp};
use mindle_survey::{ChangedText, Excerpt, Reason, Surveyed, Told, survey};

use crate::answer::{Answer, Edited, EditedLines};
use crate::claims::{Since, claims_of};
use crate::error::Error;
use crate::place::{Note, Place};

/// A note that is being closed, in the text as it is.
pub struct Closing<'a> {
    pub path: &'a Path,
    pub document: &'a Document,
    pub changes: Option<&'a Arc<Changes>>,
    pub round: usize,
    pub edits: &'a [EditedLines],
}

impl Closing<'_> {
    pub fn check(&self) -> Result<(), Error> {
        let [_, count] = self.document.lines_of(&self.document.lines(1, usize::MAX));
        match self.edits.iter().find(|place| place.is_in(self.path) && place.lines[0] > count + 1) {
            Some(place) => Err(Error::EditPastTheEnd { line: place.lines[0], count }),
            None => Ok(()),
        }
    }

    /// `notes` are all of the document's, with this one closed. `claims_a_change` is set for an agent's clearing.
    pub fn answer<'n>(
        &self,
        note: Note<'n>,
        notes: impl Iterator<Item = Note<'n>>,
        earlier: &[Answer],
        claims_a_change: bool,
    ) -> Answer {
        let id = note.annotation.id;
        let last = earlier.iter().rfind(|answer| answer.note == id);
        let mut answer = self.answer_naming(id, Timestamp::now(), last);
        answer.reading = note.reading().map_or("", |range| &self.document.reading()[range]).to_owned();
        let told = self.told(notes, earlier.iter().filter(|other| other.note != id).chain([&answer]));
        let is_by_place = |change: &&mindle_survey::Change| {
            change.ties.iter().any(|tie| tie.note == id && tie.reason <= Reason::WholeFile)
        };
        let own =
            if let Place::Passage { source, .. } = note.place { Some(source.start.0..source.end.0) } else { None };
        let ranges = told.changes.iter().filter(is_by_place).map(|change| change.source.after.clone()).chain(own);
        let covering = ranges.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end));
        answer.passage = covering.map(|range| Excerpt::of(self.document.source(), range));
        // The person may have kept the change before the agent got to say so.
        let is_altered = matches!(note.place, Place::Passage { is_edited: true, .. } | Place::Orphaned);
        let has_come_back = note.annotation.anchor.removed.is_some() && note.reading().is_some();
        let has_changed = told.answers(id)
            || has_come_back
            || answer.edits.iter().any(|edited| edited.excerpt.is_none())
            || (is_altered && last.is_none())
            || (*note.place == Place::WholeDocument && self.changes.is_some());
        answer.is_unchanged = claims_a_change && !has_changed;
        answer
    }

    /// An answer that has only its lines, as this file has of one to another file's note.
    ///
    /// A note that is reopened and closed again keeps the lines that its `last` answer named here.
    pub fn answer_naming(&self, note: Id, at: Timestamp, last: Option<&Answer>) -> Answer {
        let edited = |place: &EditedLines| Edited {
            place: place.clone(),
            excerpt: place
                .is_in(self.path)
                .then(|| Excerpt::of(self.document.source(), place.source_in(self.document))),
        };
        let mut edits: Vec<_> = self.edits.iter().map(edited).collect();
        let known = last.filter(|last| last.round == self.round).map_or(&[][..], |last| &last.edits);
        let kept: Vec<_> =
            known.iter().filter(|edited| edited.excerpt.is_some() && !edits.contains(edited)).cloned().collect();
        edits.extend(kept);
        let version = self.document.version();
        Answer {
            note,
            at,
            round: self.round,
            version,
            is_unchanged: false,
            reading: String::new(),
            passage: None,
            edits,
        }
    }

    fn told<'n, 'b>(
        &self,
        notes: impl Iterator<Item = Note<'n>>,
        answers: impl Iterator<Item = &'b Answer> + Clone,
    ) -> Told {
        let Some(changes) = self.changes else { return Told::default() };
        let claims = claims_of(self.document, Some(changes), notes, answers, Since { round: self.round, at: None });
        let text = ChangedText::of_changes(changes.clone());
        survey(&[Surveyed { path: self.path, text: &text, claims: &claims, authorship: None, is_generated: false }])
            .remove(0)
    }
}
