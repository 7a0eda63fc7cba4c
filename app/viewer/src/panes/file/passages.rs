//! Where the notes and drafts of a file are in its text as it is shown, and their highlights.

use std::ops::Range;
use std::sync::Arc;

use mindle_document::{Difference, Pair, Side, word_differences};
use mindle_library::{FileView, Purpose};
use mindle_notes::{Note, Place, Target};
use mindle_sidecar::Id;
use mindle_typeset::flow::{Mark, Proposal};
use mindle_typeset::look::Theme;

use super::body::Body;
use crate::cards::{Drafts, FileContext, proposal};
use crate::panes::notes::FileNotes;

const MAX_PROPOSED_BYTES: usize = 1_000;

#[derive(Clone)]
pub struct Passage {
    pub id: Id,
    pub side: Side,
    /// Of the text as it is shown. It is empty for a note that only has a place.
    pub range: Range<usize>,
}

/// Notes on regions have none.
pub fn of_notes(body: &Body, view: &FileView) -> Vec<Passage> {
    let passage_of = |note: Note<'_>| {
        let (side, range) = place_of(body, note).filter(|_| view.region_of(note).is_none())?;
        Some(Passage { id: note.annotation.id, side, range: body.as_shown(side, range) })
    };
    view.notes().filter_map(passage_of).collect()
}

fn place_of(body: &Body, note: Note<'_>) -> Option<(Side, Range<usize>)> {
    let quote = &note.annotation.anchor.text;
    let changes = body.shape.changes.as_ref();
    let in_earlier =
        |near| changes?.before.nearest(quote, near).map(|start| (Side::Before, start..start + quote.len()));
    match *note.place {
        Place::Passage { ref reading, .. } => Some((Side::After, reading.clone())),
        Place::Removed { at: Some(at) } => {
            let near =
                changes.and_then(|changes| changes.near(&(at..at)).1.first()).map_or(at, |hunk| hunk.earlier.start);
            in_earlier(near).or(Some((Side::After, at..at)))
        }
        Place::Removed { at: None } => in_earlier(0),
        Place::Orphaned if body.shape.side == Side::Before => in_earlier(0),
        Place::Orphaned | Place::WholeDocument => None,
    }
}

pub fn of_drafts(body: &Body, drafts: &Drafts) -> Vec<Passage> {
    let mut passages = Vec::new();
    for entry in drafts.iter().filter(|entry| entry.draft.region.is_none()) {
        let (side, range) = match &entry.draft.purpose {
            Purpose::Note(Target::Removed { document, passage }) if Arc::ptr_eq(document, &body.shape.texts.before) => {
                (Side::Before, document.reading_range(passage))
            }
            Purpose::Note(_) if entry.range != (0..0) => (Side::After, entry.range.clone()),
            _ => continue,
        };
        passages.push(Passage { id: entry.draft.id, side, range: body.as_shown(side, range) });
    }
    passages
}

/// What the suggestions that wait would make of the words on the page. Only the card has a long one, and its source.
pub fn proposals(view: &FileView) -> Vec<Proposal> {
    let mut all = Vec::new();
    for (range, source) in view.notes().filter_map(|note| proposal(view, note)) {
        if range.len().max(source.len()) > MAX_PROPOSED_BYTES || view.pdf.is_some() {
            continue;
        }
        let (passage, proposed) = (&view.document.reading()[range.clone()], view.document.with_source(source));
        let proposed = proposed.reading().trim_end();
        all.extend(word_differences(passage, proposed).into_iter().map(|Difference { before, after }| Proposal {
            range: range.start + before.start..range.start + before.end,
            // A little room parts it from the words that it replaces.
            words: format!(
                "{}{}",
                if before.is_empty() || after.is_empty() { "" } else { "\u{2009}" },
                &proposed[after]
            ),
        }));
    }
    all
}

/// Of those that are on screen. Later ones cover earlier ones.
pub fn marks<'a>(
    passages: impl Iterator<Item = &'a Passage>,
    body: &Body,
    FileContext { view, shared }: FileContext<'_>,
    notes: &FileNotes,
    theme: &Theme,
) -> Pair<Vec<Mark>> {
    let in_view = body.sheets.after.range();
    let mut marks = Pair::<Vec<Mark>>::default();
    for Passage { id, side, range } in passages {
        if *side == Side::After && (in_view.end <= range.start || range.end <= in_view.start) {
            continue;
        }
        let (color, is_focused) = match view.note(*id) {
            Some(note) if !notes.shows(view, note) => continue,
            Some(note) => (shared.color_of(view, note.annotation.alias()), notes.attention.focused == Some(*id)),
            None => (shared.color_of(view, &shared.me().alias), true),
        };
        marks[*side].push(Mark {
            range: range.clone(),
            fill: theme.highlight_fill(color),
            underline: is_focused.then_some(color),
        });
    }
    marks.after.sort_by_key(|mark| mark.underline.is_some());
    marks
}
