//! The changes of a comparison as the person steps through them, in the grain in which they are shown.

use std::sync::Arc;

use mindle_document::{Changes, Difference, Pick};
use mindle_sidecar::Id;
use mindle_survey::{Change, FileEdit, Kind, Standing, Tie, Told};

/// How finely changes are stepped through, kept and reverted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grain {
    Words,
    Lines,
    LinesIgnoringSpace,
}

/// One change as the person meets it.
#[derive(Clone, Debug)]
pub struct Stop {
    pub pick: Pick,
    /// Bytes of the two sources.
    pub source: Difference,
    /// Which run of lines it is in, or which hunk it is.
    pub index: usize,
    /// The surest first, one for each note.
    pub ties: Vec<Tie>,
    /// That of its least accounted part.
    pub standing: Standing,
    /// What it is made of. That is one change, unless it is shown in another grain than it is told in.
    pub changes: Vec<Change>,
}

impl Stop {
    fn new(pick: Pick, source: Difference, index: usize, changes: Vec<Change>) -> Self {
        let mut ties: Vec<_> = changes.iter().flat_map(|change| change.all_ties(false)).collect();
        ties.sort_by(|one, other| (one.note, &one.reason).cmp(&(other.note, &other.reason)));
        ties.dedup_by_key(|tie| tie.note);
        ties.sort_by(|one, other| one.reason.cmp(&other.reason));
        let standing = changes.iter().map(Change::standing).min().unwrap_or(Standing::Unasked);
        Self { pick, source, index, ties, standing, changes }
    }

    pub(crate) fn of_all(told: &Told) -> Self {
        Self { changes: Vec::new(), ..Self::new(Pick::All, Difference::default(), 0, told.changes.clone()) }
    }

    /// The same, to keep or revert by other means.
    pub fn with_edit(&self, edit: &FileEdit) -> Self {
        Self { pick: Pick::Splices(edit.splices.clone()), ..self.clone() }
    }

    pub fn notes(&self) -> impl Iterator<Item = Id> {
        self.ties.iter().map(|tie| tie.note)
    }

    /// The one change that it is, with any edits inside that.
    pub fn change(&self) -> Option<&Change> {
        let (first, others) = self.changes.split_first()?;
        others.iter().all(|other| matches!(other.kind, Kind::InMove(..))).then_some(first)
    }
}

pub fn stops_of(changes: &Changes, told: &Told, grain: Grain) -> Arc<[Stop]> {
    let sources = || told.changes.iter().map(|change| &change.source);
    let hunks = || changes.hunks().iter().map(|hunk| &hunk.source);
    match (&told.lines, grain) {
        (None, Grain::Words) | (Some(_), Grain::Lines) => {
            let pick = |change: &Change| match grain {
                Grain::Words => Pick::Hunk(change.index),
                _ => Pick::Lines(change.source.clone()),
            };
            let stop =
                |change: &Change| Stop::new(pick(change), change.source.clone(), change.index, vec![change.clone()]);
            told.changes.iter().map(stop).collect()
        }
        (Some(lines), Grain::Words) => {
            let mut own = vec![Vec::new(); changes.hunks().len()];
            let by_run = changes.by_run(lines, hunks());
            for change in &told.changes {
                for &hunk in &by_run[change.index] {
                    own[hunk].push(change.clone());
                }
            }
            hunks()
                .zip(own)
                .enumerate()
                .map(|(index, (source, own))| Stop::new(Pick::Hunk(index), source.clone(), index, own))
                .collect()
        }
        _ => {
            let lines = changes.lines(grain == Grain::LinesIgnoringSpace);
            let stop = |(index, own): (usize, Vec<usize>)| {
                let source = lines.bytes_of(&lines.runs[index]);
                let own = own.into_iter().map(|change| told.changes[change].clone()).collect();
                Stop::new(Pick::Lines(source.clone()), source, index, own)
            };
            changes.by_run(lines, sources()).into_iter().enumerate().map(stop).collect()
        }
    }
}
