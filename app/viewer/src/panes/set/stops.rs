//! The changes of a file that can each be stepped to, kept and reverted, and the notes that they answer.

use std::ops::Range;

use mindle_library::Grain;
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
    pub own: mindle_library::Stop,
}

pub fn of(body: &Body, row: &Row) -> Vec<Stop> {
    let Some(comparison) = row.detail.as_ref().and_then(|detail| detail.comparison.as_ref()) else { return Vec::new() };
    let stop = |units, own: &mindle_library::Stop| Stop {
        units,
        notes: own.notes.clone(),
        is_unasked: own.is_unasked,
        own: own.clone(),
    };
    match &body.kind {
        _ if body.unit_count() == 0 => Vec::new(),
        _ if body.is_whole => vec![stop(0..body.unit_count(), &comparison.whole())],
        Kind::Prose(_) => body
            .changes
            .hunks()
            .iter()
            .zip(comparison.stops(Grain::Words).iter())
            .map(|(hunk, own)| stop(body.units_of(AFTER, &hunk.reading), own))
            .collect(),
        Kind::Code(code) => {
            let grain = if code.ignores_space { Grain::LinesIgnoringSpace } else { Grain::Lines };
            code.rows
                .of_runs
                .iter()
                .zip(comparison.stops(grain).iter())
                .map(|(units, own)| stop(units.clone(), own))
                .collect()
        }
    }
}

/// Whether the file has a change that no note asked for.
pub fn has_unasked(row: &Row) -> bool {
    row.detail
        .as_ref()
        .and_then(|detail| detail.comparison.as_ref())
        .is_none_or(|comparison| comparison.whole().is_unasked)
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
