//! Walks two sources along their counterparts, and accounts for every byte: it is the same, has moved, or differs.

use std::ops::Range;

use super::counterparts::{Counterpart, Run, sort_out};
use super::moves::{Move, around_moves};
use super::words::Sources;
use crate::diff::Difference;

use crate::edit::Edit;

#[derive(Default)]
pub struct Comparison {
    /// What differs outside the moves, then inside each. Each list is in order in both sources.
    pub differences: Vec<Vec<Difference>>,
    /// Each with its source.
    pub moves: Vec<(Difference, Move)>,
    /// Source that is the same in both, in the old one's order. White space beside a move is left out.
    pub same: Vec<Difference>,
}

pub fn compare(edit: &Edit) -> Comparison {
    let sources = Sources { before: edit.before().source(), after: edit.after().source() };
    let (in_place, mut runs) = sort_out(edit);
    let in_order = |runs: &[Run], side: fn(&Difference) -> &Range<usize>| {
        let mut ranges: Vec<_> = runs.iter().map(|run| side(&run.source).clone()).enumerate().collect();
        ranges.sort_by_key(|(_, range)| range.start);
        ranges
    };
    let sides = |runs: &[Run]| [in_order(runs, |run| &run.before), in_order(runs, |run| &run.after)];
    // Two runs with one fence between them may both have taken it.
    if sides(&runs).iter().any(|side| side.array_windows().any(|[one, next]| next.1.start < one.1.end)) {
        runs.clear();
    }
    let mut walk = Walk { sources, moves: vec![Move::default(); runs.len()], same: Vec::new() };
    let whole = Difference { before: 0..sources.before.len(), after: 0..sources.after.len() };
    let [left, arrived] = sides(&runs);
    let mut differences = vec![walk.along(&whole, &in_place, [&left, &arrived])];
    for run in &runs {
        differences.push(walk.along(&run.source, &run.counterparts, [&[], &[]]));
    }
    walk.same.sort_by_key(|same| (same.before.start, same.before.end));
    Comparison { differences, moves: runs.into_iter().map(|run| run.source).zip(walk.moves).collect(), same: walk.same }
}

struct Walk<'a> {
    sources: Sources<'a>,
    moves: Vec<Move>,
    same: Vec<Difference>,
}

impl Walk<'_> {
    fn along(
        &mut self,
        whole: &Difference,
        counterparts: &[Counterpart],
        moved: [&[(usize, Range<usize>)]; 2],
    ) -> Vec<Difference> {
        let [mut left, mut arrived] = moved;
        let mut found = Vec::new();
        let mut last = whole.start();
        for counterpart in counterparts.iter().map(Some).chain([None]) {
            let gap = last.until(&counterpart.map_or(whole.end(), |counterpart| counterpart.source.clone()));
            let here = [take_before(&mut left, gap.before.end), take_before(&mut arrived, gap.after.end)];
            if here.iter().all(|moves| moves.is_empty()) {
                found.extend(self.account(&gap, self.sources.by_lines(&gap)));
            } else {
                found.extend(around_moves(self.sources, &gap, here, &mut self.moves));
            }
            let Some(Counterpart { source, link }) = counterpart else { break };
            let inside = if link.is_unchanged { self.sources.by_lines(source) } else { self.sources.by_words(source) };
            found.extend(self.account(source, inside));
            last = source.clone();
        }
        found
    }

    /// Records what is left of `within` as the same.
    fn account(&mut self, within: &Difference, differences: Vec<Difference>) -> Vec<Difference> {
        let mut last = within.start();
        for next in differences.iter().chain([&within.end()]) {
            let same = last.until(next);
            match self.same.last_mut() {
                Some(open) if open.end() == same.start() => *open = open.through(&same),
                _ => self.same.push(same),
            }
            last = next.clone();
        }
        differences
    }
}

fn take_before<'a>(moves: &mut &'a [(usize, Range<usize>)], end: usize) -> &'a [(usize, Range<usize>)] {
    let (taken, rest) = moves.split_at(moves.partition_point(|(_, range)| range.start < end));
    *moves = rest;
    taken
}
