//! What a file's notes bring to the survey that ties changes to them.

use std::collections::HashMap;

use mindle_document::{Changes, Document, Form, Pair};
use mindle_sidecar::{Anchor, Extras, Status, Timestamp};
use mindle_survey::{Claim, Claims, Named};

use crate::anchors::locate;
use crate::answer::Answer;
use crate::place::{Note, Place};

/// A longer text is not read once more for each edited note, which then goes by its place alone.
const MAX_SEARCHED_BYTES: usize = 300_000;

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

/// `notes` are placed in `document`, which `changes` lead to. `answers` are theirs, and those to the notes of other
/// files that name lines of this one.
pub fn claims_of<'a, 'b>(
    document: &Document,
    changes: Option<&Changes>,
    notes: impl Iterator<Item = Note<'a>>,
    answers: impl Iterator<Item = &'b Answer> + Clone,
    since: Since,
) -> Claims {
    let latest: HashMap<_, _> = answers.clone().map(|answer| (answer.note, answer)).collect();
    let mut claims = Claims { since: since.at, ..Claims::default() };
    for note in notes.filter(|note| !note.annotation.is_plain_highlight()) {
        let annotation = note.annotation;
        let answer = latest.get(&annotation.id).copied();
        let is_of_this_round =
            answer.map_or(annotation.resolution.resolved_at >= since.at, |answer| since.admits(answer));
        let is_closed = *annotation.status() == Status::Resolved;
        // An imported note was written on an earlier text, so a change in its passage may be older than its coming here.
        let is_waiting = annotation.is_open() && annotation.unknown.imported_from().is_none();
        if !(is_waiting || (is_closed && is_of_this_round)) {
            continue;
        }
        let answer = answer.filter(|_| is_closed);
        let closed_at = answer.map(|answer| answer.at).or(annotation.resolution.resolved_at);
        let is_outdated = |answer: &&Answer| !answer.is_unchanged && answer.version != document.version();
        let (passage, is_edited) = match note.place {
            Place::Passage { source, is_edited, .. } => {
                // A note on removed text has a passage once that has come back.
                let earlier =
                    changes.filter(|_| *is_edited).and_then(|changes| sole_quote(changes, &annotation.anchor));
                (
                    Pair::new(earlier, Some(source.start.0..source.end.0)),
                    *is_edited || annotation.anchor.removed.is_some(),
                )
            }
            Place::Orphaned => {
                (Pair::new(changes.and_then(|changes| lost_passage(changes, &annotation.anchor)), None), true)
            }
            Place::WholeDocument | Place::Removed { .. } => (Pair::default(), false),
        };
        claims.notes.push(Claim {
            note: annotation.id,
            words: annotation.note.to_string(),
            quote: annotation.anchor.first_quote().to_owned(),
            passage,
            is_on_whole_file: *note.place == Place::WholeDocument,
            is_edited,
            has_moved_here: false,
            closed_at: is_closed.then(|| closed_at.unwrap_or(annotation.created_at)),
            was_unchanged: answer.is_some_and(|answer| answer.is_unchanged),
            stood: answer.filter(is_outdated).map(|answer| answer.passage.clone()),
        });
    }
    for answer in answers.filter(|answer| since.admits(answer)) {
        let named = |edited: &crate::answer::Edited| {
            Some(Named { note: answer.note, as_named: edited.place.lines, source: edited.find_in(document)? })
        };
        claims.named.extend(answer.edits.iter().filter_map(named));
    }
    claims
}

/// The words that a note was first put on, if the earlier source has them once.
fn sole_quote(changes: &Changes, anchor: &Anchor) -> Option<std::ops::Range<usize>> {
    let (source, quote) = (changes.before.source(), anchor.first_quote());
    let mut places = Some(source).filter(|source| source.len() <= MAX_SEARCHED_BYTES)?.match_indices(quote);
    let (start, _) = places.next().filter(|_| places.next().is_none())?;
    Some(start..start + quote.len())
}

/// In the earlier source.
fn lost_passage(changes: &Changes, anchor: &Anchor) -> Option<std::ops::Range<usize>> {
    // Looking for it takes an index of the whole text, which most orphans of a long document are not worth.
    if *changes.after.form() == Form::Markdown && !changes.removed_words().may_hold(&anchor.text) {
        return None;
    }
    let source = changes.before.source_range(&locate(&changes.before, anchor)?);
    Some(source.start.0..source.end.0)
}
