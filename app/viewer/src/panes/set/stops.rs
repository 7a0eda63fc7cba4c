//! The changes of a file that can each be stepped to, kept and reverted, and the notes that they answer.

use std::ops::Range;

use mindle_document::Changes;
use mindle_review::Row;
use mindle_sidecar::Id;
use mindle_typeset::code::{AFTER, BEFORE};

use super::body::{Body, Kind};

/// A hunk of prose, a run of lines, or a whole file that is new or gone.
pub struct Stop {
    pub units: Range<usize>,
    pub notes: Vec<Id>,
    /// No note asked for some of it.
    pub is_unasked: bool,
}

pub fn of(body: &Body, row: &Row) -> Vec<Stop> {
    let changes = &body.changes;
    let stop = |units: Range<usize>, hunks: &dyn Fn() -> Vec<usize>| {
        let mut stop = Stop { units, notes: Vec::new(), is_unasked: true };
        if may_be_asked_for(row) {
            let notes: Vec<_> = hunks().into_iter().map(|hunk| notes_of(row, changes, hunk)).collect();
            stop.is_unasked = notes.is_empty() || notes.iter().any(Vec::is_empty);
            stop.notes = notes.concat();
            stop.notes.sort();
            stop.notes.dedup();
        }
        stop
    };
    let mut stops = Vec::new();
    match &body.kind {
        _ if body.unit_count() == 0 => {}
        _ if body.is_whole => stops.push(stop(0..body.unit_count(), &|| (0..changes.hunks().len()).collect())),
        Kind::Prose(_) => {
            for (index, hunk) in changes.hunks().iter().enumerate() {
                stops.push(stop(body.units_of(AFTER, &hunk.reading), &|| vec![index]));
            }
        }
        Kind::Code(code) => {
            for (run, units) in code.rows.of_runs.iter().enumerate() {
                stops.push(stop(units.clone(), &|| code.hunks_in(changes, run)));
            }
        }
    }
    stops
}

/// Whether the file has a change that no note asked for.
pub fn has_unasked(row: &Row) -> bool {
    match row.detail.as_ref().and_then(|detail| detail.changes.as_ref()) {
        Some(changes) if may_be_asked_for(row) => {
            (0..changes.hunks().len()).any(|hunk| notes_of(row, changes, hunk).is_empty())
        }
        _ => row.named_by.is_empty(),
    }
}

/// Finding the hunks of code takes time, which only notes are worth.
fn may_be_asked_for(row: &Row) -> bool {
    !row.named_by.is_empty() || row.view().is_some_and(|view| view.notes().len() > 0)
}

fn notes_of(row: &Row, changes: &Changes, hunk: usize) -> Vec<Id> {
    let own = row.view().and_then(|view| view.attribution().notes_of.get(hunk));
    let mut notes = own.cloned().unwrap_or_default();
    let [first, last] = changes.lines_of(&changes.hunks()[hunk]);
    for (note, named) in &row.named_by {
        if named[0] <= last && first <= named[1] {
            notes.push(*note);
        }
    }
    notes
}

/// What a note on a stop is about: its new text, or else what it has removed. It is a range as shown.
pub fn passage(body: &Body, index: usize) -> Option<(usize, Range<usize>)> {
    let sides = match &body.kind {
        _ if body.is_whole => return None,
        Kind::Prose(_) => {
            let hunk = &body.changes.hunks()[index];
            [Some(hunk.earlier.clone()), Some(hunk.reading.clone())]
        }
        Kind::Code(code) => [code.text_of_run(BEFORE, index), code.text_of_run(AFTER, index)],
    };
    let trimmed = |side: usize| Some((side, body.document(side).trimmed(sides[side].clone()?)));
    [AFTER, BEFORE].into_iter().filter_map(trimmed).find(|(_, range)| !range.is_empty())
}

/// The earlier text with one stop changed.
pub fn kept(body: &Body, index: usize) -> String {
    let changes = &body.changes;
    match &body.kind {
        Kind::Prose(_) => changes.kept(&changes.hunks()[index]),
        Kind::Code(code) => code.lines.kept([changes.before.source(), changes.after.source()], index),
    }
}

/// The later text with one stop taken back.
pub fn reverted(body: &Body, index: usize) -> String {
    let changes = &body.changes;
    match &body.kind {
        Kind::Prose(_) => changes.reverted(&changes.hunks()[index]),
        Kind::Code(code) => code.lines.reverted([changes.before.source(), changes.after.source()], index),
    }
}
