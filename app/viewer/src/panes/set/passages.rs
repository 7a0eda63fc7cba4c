//! Where the notes and drafts of a file are in its text as a set shows it.

use std::ops::Range;
use std::sync::Arc;

use mindle_library::{FileView, Purpose};
use mindle_notes::{Note, Place, Target};
use mindle_sidecar::Id;
use mindle_typeset::code::{AFTER, BEFORE};
use mindle_typeset::flow::Mark;

use super::body::Body;
use crate::cards::{Drafts, FileContext};
use crate::panes::notes::NotesPanel;

#[derive(Clone)]
pub struct Passage {
    pub id: Id,
    pub side: usize,
    /// Of the text as it is shown. It is empty for a note that only has a place.
    pub range: Range<usize>,
}

pub fn of_notes(body: &Body, view: &FileView) -> Vec<Passage> {
    let mut passages = Vec::new();
    for note in view.notes() {
        if let Some((side, range)) = place_of(body, note) {
            passages.push(Passage { id: note.annotation.id, side, range: body.as_shown(side, range) });
        }
    }
    passages
}

fn place_of(body: &Body, note: Note<'_>) -> Option<(usize, Range<usize>)> {
    let changes = &body.changes;
    let quote = &note.annotation.anchor.text;
    let in_earlier = |near| changes.before.nearest(quote, near).map(|start| (BEFORE, start..start + quote.len()));
    match *note.place {
        Place::Passage { ref reading, .. } => Some((AFTER, reading.clone())),
        Place::Removed { at: Some(at) } => {
            let near = changes.near(&(at..at)).1.first().map_or(at, |hunk| hunk.earlier.start);
            in_earlier(near).or(Some((AFTER, at..at)))
        }
        Place::Removed { at: None } => in_earlier(0),
        Place::Orphaned if body.side == BEFORE => in_earlier(0),
        Place::Orphaned | Place::WholeDocument => None,
    }
}

pub fn of_drafts(body: &Body, drafts: &Drafts) -> Vec<Passage> {
    let mut passages = Vec::new();
    for entry in drafts.iter() {
        let (side, range) = match &entry.draft.purpose {
            Purpose::Note(Target::Removed { document, passage }) if Arc::ptr_eq(document, &body.changes.before) => {
                (BEFORE, document.reading_range(passage))
            }
            Purpose::Note(_) if entry.range != (0..0) => (AFTER, entry.range.clone()),
            _ => continue,
        };
        passages.push(Passage { id: entry.draft.id, side, range: body.as_shown(side, range) });
    }
    passages
}

/// The highlights on each text. Later ones cover earlier ones.
pub fn marks(
    passages: &[Passage],
    FileContext { view, shared }: FileContext<'_>,
    notes: &NotesPanel,
) -> [Vec<Mark>; 2] {
    let mut marks = [Vec::new(), Vec::new()];
    for Passage { id, side, range } in passages {
        let (color, is_focused) = match view.note(*id) {
            Some(note) if !notes.shows(view, note) => continue,
            Some(note) => (shared.color_of(view, note.annotation.alias()), notes.attention.focused == Some(*id)),
            None => (shared.color_of(view, &shared.me().alias), true),
        };
        let fill = shared.theme.highlight_fill(color);
        marks[*side].push(Mark { range: range.clone(), fill, underline: is_focused.then_some(color) });
    }
    marks
}
