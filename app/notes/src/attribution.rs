//! Which note each change answers. That is a fact about places, and says nothing of whether the change is right.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use mindle_document::{Changes, Document, Hunk, HunkKind, Passage, meet};
use mindle_sidecar::{Extras, Id, Status, Timestamp};

use crate::anchors::locate;
use crate::answer::{Answer, Edited, EditedLines, Excerpt};
use crate::error::Error;
use crate::place::{Note, Place};

/// When the text was that the changes are from. A note that was closed by then answers none of them.
#[derive(Clone, Copy, Default)]
pub struct Since {
    /// How many verdicts had been given.
    pub round: usize,
    pub at: Option<Timestamp>,
}

impl Since {
    fn admits(self, answer: &Answer) -> bool {
        answer.round >= self.round && Some(answer.at) >= self.at
    }
}

#[derive(Clone, Default)]
pub struct Attribution {
    /// For each hunk.
    pub notes_of: Vec<Vec<Id>>,
    pub cleared_without_change: Vec<Id>,
}

impl Attribution {
    /// `notes` are placed in the text that `changes` lead to.
    pub fn of<'a, 'b>(
        changes: Option<&Changes>,
        notes: impl Iterator<Item = Note<'a>>,
        answers: impl IntoIterator<Item = &'b Answer>,
        since: Since,
    ) -> Self {
        let latest_answers: HashMap<_, _> = answers.into_iter().map(|answer| (answer.note, answer)).collect();
        let mut result = Self::default();
        result.notes_of.resize(changes.map_or(0, |changes| changes.hunks().len()), Vec::new());
        let mut unanswered = Vec::new();
        for note in notes.filter(|note| !note.annotation.is_plain_highlight()) {
            let answer = latest_answers.get(&note.annotation.id).copied();
            let is_cleared = *note.annotation.status() == Status::Resolved;
            let is_of_this_round = match answer {
                Some(answer) => since.admits(answer),
                None => note.annotation.resolution.resolved_at >= since.at,
            };
            if !(note.annotation.is_open() || (is_cleared && is_of_this_round)) {
                continue;
            }
            // It was written on an earlier text, so a change in its passage may be older than its coming here.
            if note.annotation.unknown.imported_from().is_some() && !is_cleared {
                continue;
            }
            let claim = Claim { note, answer: answer.filter(|_| is_of_this_round), is_cleared };
            let hunks = changes.map(|changes| claim.direct(changes)).unwrap_or_default();
            if hunks.is_empty() && is_cleared {
                unanswered.push(claim);
            }
            result.add(note.annotation.id, hunks);
        }
        for claim in unanswered {
            let mut hunks = changes.map(|changes| claim.nearby(changes)).unwrap_or_default();
            hunks.retain(|&index| result.notes_of[index].is_empty());
            if hunks.is_empty() && claim.answer.is_some_and(|answer| answer.is_unchanged) {
                result.cleared_without_change.push(claim.note.annotation.id);
            }
            result.add(claim.note.annotation.id, hunks);
        }
        result
    }

    /// Adds the changes that agents have named as they cleared the notes of other files.
    pub fn add_named<'a>(&mut self, changes: &Changes, answers: impl Iterator<Item = &'a Answer>, since: Since) {
        for answer in answers.filter(|answer| since.admits(answer)) {
            self.add(answer.note, in_named_places(changes, answer));
        }
    }

    fn add(&mut self, note: Id, hunks: Vec<usize>) {
        for index in hunks {
            if self.notes_of[index].last() != Some(&note) {
                self.notes_of[index].push(note);
            }
        }
    }

    pub fn hunks_of(&self, note: Id) -> impl Iterator<Item = usize> {
        (0..self.notes_of.len()).filter(move |&index| self.notes_of[index].contains(&note))
    }

    pub fn is_unasked(&self, hunk: usize) -> bool {
        self.notes_of[hunk].is_empty()
    }
}

/// A note that may answer for some changes.
struct Claim<'a, 'b> {
    note: Note<'a>,
    answer: Option<&'b Answer>,
    is_cleared: bool,
}

impl Claim<'_, '_> {
    /// The changes in its passage, and in the places that the agent has named.
    fn direct(&self, changes: &Changes) -> Vec<usize> {
        let mut found = match self.note.place {
            Place::Passage { reading, is_edited, .. } => {
                let has_come_back = self.note.annotation.anchor.removed.is_some();
                self.in_passage(changes, reading, *is_edited || has_come_back)
            }
            Place::Orphaned => self.in_lost_passage(changes),
            Place::WholeDocument | Place::Removed { .. } => Vec::new(),
        };
        found.retain(|&index| self.was_there(changes, &changes.hunks()[index]));
        found.extend(self.answer.iter().flat_map(|answer| in_named_places(changes, answer)));
        found
    }

    fn in_passage(&self, changes: &Changes, passage: &Range<usize>, is_edited: bool) -> Vec<usize> {
        let quote = self.note.annotation.anchor.first_quote();
        let (first, hunks) = changes.near(&(passage.start.saturating_sub(2)..passage.end + 2));
        let mut found = Vec::new();
        for (index, hunk) in (first..).zip(hunks).filter(|(_, hunk)| hunk.kind != HunkKind::Moved) {
            let is_inside = passage.start < hunk.reading.end && hunk.reading.start < passage.end;
            let took_its_words =
                || changes.before.overlapping(&Passage::reading(hunk.earlier.clone()), quote).is_some();
            let is_unseen = hunk.insertions.is_empty() && hunk.deletions.is_empty();
            // A passage that reads as it was quoted held the change before the note was written.
            if (is_edited && (is_inside || took_its_words())) || (is_unseen && meet(passage, &hunk.reading)) {
                found.push(index);
            }
        }
        found
    }

    fn in_lost_passage(&self, changes: &Changes) -> Vec<usize> {
        let anchor = &self.note.annotation.anchor;
        if !changes.removed_words().may_hold(&anchor.text) {
            return Vec::new();
        }
        let Some(passage) = locate(&changes.before, anchor) else { return Vec::new() };
        let source = changes.before.source_range(&passage);
        let took_it = |hunk: &Hunk| {
            let removed = &hunk.source.before;
            hunk.kind != HunkKind::Moved && source.start.0 < removed.end && removed.start < source.end.0
        };
        (0..changes.hunks().len()).filter(|&index| took_it(&changes.hunks()[index])).collect()
    }

    /// For a cleared note whose own words have stayed: its move, what was added beside it, or else its sentence's changes.
    fn nearby(&self, changes: &Changes) -> Vec<usize> {
        let Place::Passage { reading, .. } = self.note.place else { return Vec::new() };
        let sentence = changes.after.sentences_around(reading);
        let has_named_places = self.answer.is_some_and(|answer| !answer.edits.is_empty());
        let around = sentence.start.saturating_sub(2)..sentence.end + 2;
        let (first, hunks) = changes.near(&around);
        let belongs = |hunk: &Hunk| match hunk.kind {
            HunkKind::Moved => meet(reading, &hunk.reading),
            HunkKind::Inserted if (sentence.end..=around.end).contains(&hunk.reading.start) => {
                !has_named_places && is_new_text(&changes.after, hunk)
            }
            _ => !has_named_places && sentence.start <= hunk.reading.start && hunk.reading.start < sentence.end,
        };
        let found = (first..).zip(hunks).filter(|(_, hunk)| belongs(hunk) && self.was_there(changes, hunk));
        found.map(|(index, _)| index).collect()
    }

    /// Whether the change had been made when the note was cleared. An agent may also clear first and edit next.
    fn was_there(&self, changes: &Changes, hunk: &Hunk) -> bool {
        let Some(answer) = self.answer.filter(|answer| self.is_cleared && !answer.is_unchanged) else { return true };
        let holds = |excerpt: &Excerpt| excerpt.holds(changes.after.source(), &hunk.source.after);
        answer.version == changes.after.version() || answer.passage.as_ref().is_some_and(holds)
    }
}

fn in_named_places(changes: &Changes, answer: &Answer) -> Vec<usize> {
    let mut found = Vec::new();
    for Edited { place, excerpt } in &answer.edits {
        let Some(excerpt) = excerpt else { continue };
        if answer.version == changes.after.version() {
            found.extend(on_lines(changes, place.lines));
        } else {
            let hunks = changes.hunks().iter().enumerate();
            let is_there = |hunk: &Hunk| excerpt.holds(changes.after.source(), &hunk.source.after);
            found.extend(hunks.filter(|(_, hunk)| is_there(hunk)).map(|(index, _)| index));
        }
    }
    found
}

/// As opposed to a few words in a sentence or a diagram that was there already.
fn is_new_text(document: &Document, hunk: &Hunk) -> bool {
    let first = document.sentences_around(&(hunk.reading.start..hunk.reading.start + 1));
    hunk.deletions.is_empty() && first.end <= hunk.reading.end
}

/// A move counts only if the lines hold its start, since others may mean a change inside it.
fn on_lines(changes: &Changes, [first, last]: [usize; 2]) -> Vec<usize> {
    let is_there = |hunk: &Hunk| {
        let [start, end] = changes.lines_of(hunk);
        match hunk.kind {
            HunkKind::Moved => (first..=last).contains(&start),
            // What has gone stood between two lines, and either may be named.
            HunkKind::Deleted if hunk.deletions.iter().any(|deletion| deletion.is_whole) => {
                first <= end + 1 && start <= last + 1
            }
            _ => first <= end && start <= last,
        }
    };
    (0..changes.hunks().len()).filter(|&index| is_there(&changes.hunks()[index])).collect()
}

/// A note that is being closed, in the text as it is.
pub struct Closing<'a> {
    pub path: &'a Path,
    pub document: &'a Document,
    pub changes: Option<&'a Changes>,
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
        let mut answer = Answer {
            note: id,
            at: Timestamp::now(),
            round: self.round,
            version: self.document.version(),
            is_unchanged: true,
            reading: note.reading().map_or("", |range| &self.document.reading()[range]).to_owned(),
            passage: None,
            edits: self.edits.iter().map(|place| self.edited(place)).collect(),
        };
        let answers = earlier.iter().chain([&answer]);
        let since = Since { round: self.round, at: None };
        let hunks: Vec<_> = Attribution::of(self.changes, notes, answers, since).hunks_of(id).collect();
        let mut own = None;
        if let Place::Passage { source, .. } = note.place {
            own = Some(source.start.0..source.end.0);
        }
        if let Some(changes) = self.changes {
            let claim = Claim { note, answer: None, is_cleared: true };
            let by_passage = [claim.direct(changes), claim.nearby(changes)].concat();
            own = covering(changes, own, by_passage.into_iter().filter(|index| hunks.contains(index)));
        }
        answer.passage = own.map(|range| Excerpt::of(self.document, range));
        // The person may have kept the change before the agent got to say so.
        let is_altered = matches!(note.place, Place::Passage { is_edited: true, .. } | Place::Orphaned);
        let has_come_back = note.annotation.anchor.removed.is_some() && note.reading().is_some();
        let has_changed = !hunks.is_empty()
            || has_come_back
            || answer.edits.iter().any(|edited| edited.excerpt.is_none())
            || (is_altered && earlier.iter().all(|earlier| earlier.note != id))
            || (*note.place == Place::WholeDocument && self.changes.is_some());
        answer.is_unchanged = claims_a_change && !has_changed;
        answer
    }

    /// What this file has of the answer to another file's note.
    pub fn answer_from_elsewhere(&self, note: Id, at: Timestamp) -> Answer {
        Answer {
            note,
            at,
            round: self.round,
            version: self.document.version(),
            is_unchanged: false,
            reading: String::new(),
            passage: None,
            edits: self.edits.iter().map(|place| self.edited(place)).collect(),
        }
    }

    fn edited(&self, place: &EditedLines) -> Edited {
        let excerpt = place.is_in(self.path).then(|| {
            let lines = self.document.lines(place.lines[0], place.lines[1]);
            let lines = lines.start.0..lines.end.0;
            let with_changes =
                self.changes.and_then(|changes| covering(changes, Some(lines.clone()), on_lines(changes, place.lines)));
            Excerpt::of(self.document, with_changes.unwrap_or(lines))
        });
        Edited { place: place.clone(), excerpt }
    }
}

fn covering(
    changes: &Changes,
    range: Option<Range<usize>>,
    hunks: impl IntoIterator<Item = usize>,
) -> Option<Range<usize>> {
    let ranges = hunks.into_iter().map(|index| changes.hunks()[index].source.after.clone()).chain(range);
    ranges.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end))
}
