//! One edit that is made many times over, such as a rename.
//!
//! A line belongs to a group only if that edit is all that has happened to it.

use std::sync::Arc;

use mindle_document::{HunkKind, Pair, Side, Splices, hash_of};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Surveyed;
use crate::pieces::{Piece, Pieces, paired_lines};
use crate::tokens::{bag_of, edits_between, indentation_of};
use crate::told::{FileEdit, Group, Told};

const LEAST_REPEATS: usize = 3;

/// Cuts the pieces further where only some of their lines repeat, and gives the groups by their keys.
pub fn find(files: &[Surveyed<'_>], all: &mut [Pieces]) -> FxHashMap<u64, Arc<Group>> {
    let by_line: Vec<_> = files.par_iter().zip(&mut *all).map(|(file, pieces)| give_keys(file, pieces)).collect();
    let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
    for (piece, lines) in all.iter().flat_map(|pieces| &pieces.all).zip(by_line.iter().flatten()) {
        let others = lines.iter().map(|line| line.key).filter(|key| *key != piece.key);
        for key in others.chain([piece.key]).flatten() {
            *counts.entry(key).or_default() += 1;
        }
    }
    let repeats = |key: &u64| counts[key] >= LEAST_REPEATS;
    for (pieces, by_line) in all.iter_mut().zip(by_line) {
        for (piece, lines) in std::mem::take(&mut pieces.all).into_iter().zip(by_line) {
            if piece.key.as_ref().is_some_and(repeats)
                || !lines.iter().filter_map(|line| line.key.as_ref()).any(repeats)
            {
                pieces.all.push(piece);
                continue;
            }
            for alike in lines.chunk_by(|one, next| one.key.filter(repeats) == next.key.filter(repeats)) {
                let place = alike[0].place.through(&alike[alike.len() - 1].place);
                pieces.all.push(Piece { place, moved: None, key: alike[0].key.filter(repeats) });
            }
        }
    }
    groups_of(files, all)
}

/// Returns each piece cut into lines, each with its own key.
fn give_keys(file: &Surveyed<'_>, pieces: &mut Pieces) -> Vec<Vec<Piece>> {
    let mut by_line = vec![Vec::new(); pieces.all.len()];
    if file.is_generated {
        return by_line;
    }
    for (index, piece) in pieces.all.iter_mut().enumerate().filter(|(_, piece)| piece.moved.is_none()) {
        if let Some(prose) = file.text.prose().filter(|_| !pieces.are_lines) {
            let hunk = &prose.hunks()[index];
            let is_words = hunk.kind != HunkKind::Moved && !hunk.is_spacing && hunk.task.is_none();
            piece.key = is_words.then(|| key_of(&[file.text.sides(&piece.place).map(str::trim)])).flatten();
            continue;
        }
        let mut all_edits = Vec::new();
        for place in paired_lines(file.text, &piece.place, piece.place.before.len() == piece.place.after.len()) {
            let sides = file.text.sides(&file.text.lines().bytes_of(&place));
            let is_a_pair = place.before.len() == 1 && place.after.len() == 1;
            let edits = if is_a_pair { edits_between(sides) } else { vec![sides] };
            by_line[index].push(Piece { place, moved: None, key: key_of(&edits) });
            all_edits.extend(edits);
        }
        piece.key = key_of(&all_edits);
    }
    by_line
}

/// `None` for edits that have nothing in them but white space and brackets, which are alike whatever they are for.
fn key_of(edits: &[Pair<&str>]) -> Option<u64> {
    let has_meaning = |text: &&str| text.contains(|sign: char| !sign.is_whitespace() && !"()[]{},;".contains(sign));
    edits.iter().flat_map(Pair::iter).any(has_meaning).then(|| {
        // Whole lines are the same at any depth.
        let unindented = |text: &str| {
            let indentation = if text.ends_with('\n') { indentation_of(text) } else { "" };
            hash_of(&Vec::from_iter(text.split('\n').map(|line| line.strip_prefix(indentation).unwrap_or(line))))
        };
        hash_of(&bag_of(edits.iter().map(|edit| Side::BOTH.map(|side| unindented(edit[side])))))
    })
}

fn groups_of(files: &[Surveyed<'_>], all: &[Pieces]) -> FxHashMap<u64, Arc<Group>> {
    let mut members: FxHashMap<u64, Vec<(usize, usize)>> = FxHashMap::default();
    for (file, pieces) in all.iter().enumerate() {
        for (index, key) in pieces.all.iter().enumerate().filter_map(|(index, piece)| Some((index, piece.key?))) {
            members.entry(key).or_default().push((file, index));
        }
    }
    let mut members: Vec<_> = members.into_iter().filter(|(_, places)| places.len() >= LEAST_REPEATS).collect();
    members.sort_unstable_by_key(|(_, places)| places[0]);
    let edit_of = |places: &[(usize, usize)]| {
        let (file, pieces) = (&files[places[0].0], &all[places[0].0]);
        let splices = match file.text.prose().filter(|_| !pieces.are_lines) {
            Some(prose) => prose.splices_of(places.iter().map(|&(_, index)| &prose.hunks()[index])),
            None => {
                let sources: Vec<_> =
                    places.iter().map(|&(_, index)| pieces.source_of(file, &pieces.all[index])).collect();
                Splices::of(file.text.sources(), &sources)
            }
        };
        FileEdit { path: file.path.to_owned(), versions: file.text.versions(), splices: Arc::new(splices) }
    };
    let group = |(index, (key, places)): (usize, (u64, Vec<(usize, usize)>))| {
        let edits = places.chunk_by(|one, next| one.0 == next.0).map(edit_of).collect();
        (key, Arc::new(Group { number: index + 1, key, count: places.len(), edits }))
    };
    members.into_iter().enumerate().map(group).collect()
}

/// Each edit of a group is folded behind an earlier one that stands as it does.
pub fn fold(all: &mut [Told]) {
    let mut shown = rustc_hash::FxHashSet::default();
    for change in all.iter_mut().flat_map(|told| &mut told.changes) {
        let standing = change.standing() as usize;
        if let Some(repeat) = &mut change.repeat {
            repeat.is_folded = !shown.insert((repeat.group.key, standing));
        }
    }
}
