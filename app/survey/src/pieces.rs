//! Cuts a file's differences into the pieces that are told one by one.

use std::sync::Arc;

use mindle_document::{Difference, HunkKind, Pair, Side, Sliding, runs_between};
use rustc_hash::FxHashMap;

use crate::Surveyed;
use crate::moves::{Block, Move};
use crate::text::ChangedText;
use crate::tokens::{bag_of, likeness, words};
use crate::told::{Change, Group, Kind, Repeat, Told};

const PAIRED_LINE_LIKENESS: f32 = 0.5;

pub struct Pieces {
    /// From the top.
    pub all: Vec<Piece>,
    /// They are runs of lines, and not the hunks of prose.
    pub are_lines: bool,
}

#[derive(Clone)]
pub struct Piece {
    /// Of lines, or for a hunk of bytes.
    pub place: Difference,
    /// Which end it is of which move.
    pub moved: Option<(Side, usize)>,
    /// The same for pieces that are the same edit.
    pub key: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Stayed,
    Changed,
    Moved(usize),
}

/// `file` has that `index`. The moves learn where their ends lie in it.
pub fn cut(file: &Surveyed<'_>, index: usize, moves: &mut [Block]) -> Pieces {
    let edit = |place: &Difference| Piece { place: place.clone(), moved: None, key: None };
    let has_moves = moves.iter().any(|block| block.files.iter().any(|own| *own == index));
    match file.text.prose() {
        _ if has_moves => Pieces { all: around_moves(file, index, moves), are_lines: true },
        Some(changes) => {
            Pieces { all: changes.hunks().iter().map(|hunk| edit(&hunk.source)).collect(), are_lines: false }
        }
        None => Pieces { all: file.text.lines().runs.iter().map(edit).collect(), are_lines: true },
    }
}

fn around_moves(file: &Surveyed<'_>, index: usize, moves: &mut [Block]) -> Vec<Piece> {
    let fates = fates_of(file, index, moves);
    let mut pieces = Vec::new();
    let mut at = Pair::new(0, 0);
    while Side::BOTH.into_iter().any(|side| at[side] < fates[side].len()) {
        let moved = Side::BOTH.into_iter().find_map(|side| match fates[side].get(at[side]) {
            Some(Fate::Moved(block)) => Some((side, *block)),
            _ => None,
        });
        let mut place = Difference { before: at.before..at.before, after: at.after..at.after };
        if let Some((side, block)) = moved {
            place[side] = moves[block].cut[side].clone();
            moves[block].places[side] = at[side.other()];
        } else {
            for side in Side::BOTH {
                place[side].end += fates[side][at[side]..].iter().take_while(|fate| **fate == Fate::Changed).count();
            }
        }
        if place.start() == place {
            at = at.map(|line| line + 1);
        } else {
            at = Pair::new(place.before.end, place.after.end);
            pieces.push(Piece { place, moved, key: None });
        }
    }
    pieces
}

/// What is left without the moved lines is compared anew, since the first diff has paired some of those by chance.
fn fates_of(file: &Surveyed<'_>, index: usize, moves: &mut [Block]) -> Pair<Vec<Fate>> {
    let mut fates = Pair::from_fn(|side| vec![Fate::Stayed; file.text.line_count(side)]);
    for side in Side::BOTH {
        for (number, block) in moves.iter().enumerate().filter(|(_, block)| block.files[side] == index) {
            fates[side][block.lines[side].clone()].fill(Fate::Moved(number));
        }
    }
    let rest = fates.as_ref().map(|own| (0..own.len()).filter(|&line| own[line] == Fate::Stayed).collect::<Vec<_>>());
    let texts = Pair::from_fn(|side| rest[side].iter().map(|&line| file.text.line(side, line)).collect::<Vec<_>>());
    for run in runs_between(&texts.before, &texts.after, Sliding::ByIndentation) {
        for side in Side::BOTH {
            for &line in &rest[side][run[side].clone()] {
                fates[side][line] = Fate::Changed;
            }
        }
    }
    for side in Side::BOTH {
        for (number, block) in moves.iter_mut().enumerate().filter(|(_, block)| block.files[side] == index) {
            take_blank_lines_along(file, side, &mut fates[side], &mut block.cut[side]);
            fates[side][block.cut[side].clone()].fill(Fate::Moved(number));
        }
    }
    fates
}

fn take_blank_lines_along(file: &Surveyed<'_>, side: Side, fates: &mut [Fate], cut: &mut std::ops::Range<usize>) {
    let is_blank = |line: &usize| {
        matches!(fates[*line], Fate::Stayed | Fate::Changed) && file.text.line(side, *line).trim().is_empty()
    };
    let above: Vec<_> = (0..cut.start).rev().take_while(is_blank).collect();
    let below: Vec<_> = (cut.end..fates.len()).take_while(is_blank).collect();
    // Blank lines are all alike, so the changed ones may as well be those right beside the move.
    for (lines, is_below) in [(above, false), (below, true)] {
        let are_alike =
            lines.array_windows().all(|&[one, next]| file.text.line(side, one) == file.text.line(side, next));
        let changed = lines.iter().filter(|&&line| are_alike && fates[line] == Fate::Changed).count();
        for &line in lines.iter().filter(|_| changed > 0) {
            fates[line] = Fate::Stayed;
        }
        *cut = if is_below { cut.start..cut.end + changed } else { cut.start - changed..cut.end };
    }
}

/// A run as pairs of one line and what it has become, from its top and its bottom, and whatever is left between them.
///
/// With `pairs_any`, lines are paired however unlike they are.
pub fn paired_lines(text: &ChangedText, run: &Difference, pairs_any: bool) -> Vec<Difference> {
    let pair = |(old, new): (usize, usize)| Difference { before: old..old + 1, after: new..new + 1 };
    let is_alike = |lines: &Difference| {
        let bag = |side: Side| bag_of(words(text.line(side, lines[side].start)));
        pairs_any || likeness(&bag(Side::Before), &bag(Side::After)) >= PAIRED_LINE_LIKENESS
    };
    let mut pairs: Vec<_> = run.before.clone().zip(run.after.clone()).map(pair).take_while(is_alike).collect();
    let rest = pairs.last().unwrap_or(&run.start()).until(&run.end());
    let last: Vec<_> = rest.before.clone().rev().zip(rest.after.clone().rev()).map(pair).take_while(is_alike).collect();
    let middle = rest.start().until(last.last().unwrap_or(&run.end()));
    pairs.extend(Some(middle).filter(|middle| *middle != middle.start()));
    pairs.extend(last.into_iter().rev());
    pairs
}

impl Pieces {
    /// In bytes.
    pub fn source_of(&self, file: &Surveyed<'_>, piece: &Piece) -> Difference {
        if self.are_lines { file.text.lines().bytes_of(&piece.place) } else { piece.place.clone() }
    }

    pub fn into_told(self, file: &Surveyed<'_>, moves: &[Arc<Move>], groups: &FxHashMap<u64, Arc<Group>>) -> Told {
        let mut changes = Vec::new();
        let mut left_within_file = Vec::new();
        for (index, piece) in self.all.iter().enumerate() {
            let hunk = file.text.prose().filter(|_| !self.are_lines).map(|prose| &prose.hunks()[index]);
            let kind = match piece.moved {
                Some((Side::Before, block)) if moves[block].is_within_file() => {
                    left_within_file.push(index);
                    continue;
                }
                Some((Side::Before, block)) => Kind::Left(moves[block].clone()),
                Some((Side::After, block)) => Kind::Arrived(moves[block].clone()),
                None if hunk.is_some_and(|hunk| hunk.kind == HunkKind::Moved) => Kind::MovedHunk,
                None => Kind::Edit,
            };
            let source = self.source_of(file, piece);
            let repeat = piece
                .key
                .and_then(|key| groups.get(&key))
                .map(|group| Repeat { group: group.clone(), is_folded: false });
            let task = hunk.and_then(|hunk| hunk.task).or_else(|| self.are_lines.then(|| task_in(file, &source))?);
            changes.push(Change { repeat, task, ..Change::new(source.clone(), kind.clone(), index) });
            if let Kind::Arrived(moved) = kind {
                for (number, edit) in moved.edits.iter().enumerate() {
                    let source = Difference { before: source.before.clone(), after: edit.after.clone() };
                    changes.push(Change::new(source, Kind::InMove(moved.clone(), number), index));
                }
            }
        }
        let runs = || self.all.into_iter().map(|piece| piece.place).collect::<Vec<_>>();
        let lines = self.are_lines.then(runs).map(|runs| match file.text.lines() {
            plain if plain.runs == runs => plain.clone(),
            plain => Arc::new(plain.with_runs(runs)),
        });
        Told { lines, changes, left_within_file, ..Told::default() }
    }
}

/// For Markdown that is told by its lines: what they do to tasks' boxes, if that is all that they do.
fn task_in(file: &Surveyed<'_>, source: &Difference) -> Option<mindle_document::Task> {
    let all = file.text.prose()?.hunks();
    let rest = &all[all.partition_point(|hunk| hunk.source.after.start < source.after.start)..];
    let hunks = rest.iter().take_while(|hunk| hunk.source.after.start < source.after.end);
    let tasks: Vec<_> = hunks.map(|hunk| hunk.task).collect();
    let is_all = source.before.len() == source.after.len() && tasks.array_windows().all(|[one, next]| one == next);
    *tasks.first().filter(|_| is_all)?
}
