//! Which note each change answers.
//!
//! A fix is what has changed at a note, what stands right beside that, and what the text shows to follow from it. An
//! edit that silently alters a value or drops a line is tied only by lying at the note or by being the same edit.

mod clues;
mod following;
mod guard;
mod named;
mod place;
mod prose;

use mindle_document::Side;

pub use self::clues::Clue;
use self::following::Leads;
use crate::Surveyed;
use crate::told::{Kind, Reason, Told};

pub fn tie(files: &[Surveyed<'_>], all: &mut [Told]) {
    for (file, told) in files.iter().zip(&mut *all) {
        named::mark(file, told);
        place::tie_at_passages(file, told);
    }
    let around_moves = |all: &mut [Told]| {
        // The first time, a move takes from its neighbours. The second, it gives to those at its other end.
        for _ in 0..2 {
            share_between_ends(all);
            for (file, told) in files.iter().zip(&mut *all) {
                place::tie_around_moves(file, told);
            }
        }
    };
    if files.iter().all(|file| file.claims.notes.is_empty() && file.claims.remembered.is_empty()) {
        return share_between_ends(all);
    }
    around_moves(all);
    Leads::of(files, all, &[Reason::AtPassage, Reason::Beside]).follow(files, all);
    around_moves(all);
    let answered = answered_in(all);
    let mut has_nearest = false;
    for (file, told) in files.iter().zip(&mut *all) {
        for claim in file.claims.notes.iter().filter(|claim| !answered.contains(&claim.note)) {
            has_nearest |= place::tie_nearest(file, told, claim);
        }
    }
    if has_nearest {
        Leads::of(files, all, &[Reason::Nearest]).follow(files, all);
    }
    place::tie_around_followers(files, all);
    for (file, told) in files.iter().zip(&mut *all) {
        prose::tie_renumbering(file, told);
        place::tie_spacing_in_moves(file, told);
        place::tie_to_whole_file(file, told);
    }
    share_between_ends(all);
    let answered = answered_in(all);
    for (file, told) in files.iter().zip(all) {
        let cleared = file.claims.notes.iter().filter(|claim| claim.was_unchanged && !answered.contains(&claim.note));
        told.cleared_without_change = cleared.map(|claim| claim.note).collect();
        for change in &mut told.changes {
            change.ties.sort_by(|one, other| one.reason.cmp(&other.reason));
        }
    }
}

fn answered_in(all: &[Told]) -> rustc_hash::FxHashSet<mindle_sidecar::Id> {
    let changes = all.iter().flat_map(|told| &told.changes);
    changes.flat_map(|change| change.ties.iter().map(|tie| tie.note).chain(change.named_for.iter().copied())).collect()
}

/// A move is one change, so what accounts for one of its ends accounts for the other.
fn share_between_ends(all: &mut [Told]) {
    let mut ends = rustc_hash::FxHashMap::<_, mindle_document::Pair<_>>::default();
    for change in all.iter_mut().flat_map(|told| &mut told.changes) {
        if let Some(moved) = change.moved().map(std::sync::Arc::as_ptr) {
            let side = if matches!(change.kind, Kind::Left(_)) { Side::Before } else { Side::After };
            ends.entry(moved).or_default()[side] = Some(change);
        }
    }
    for (left, arrived) in ends.into_values().filter_map(|ends| ends.before.zip(ends.after)) {
        for tie in &left.ties {
            arrived.tie(tie.note, tie.reason.clone());
        }
        arrived.named_for.append(&mut left.named_for);
        arrived.named_for.sort();
        arrived.named_for.dedup();
        left.ties.clone_from(&arrived.ties);
        left.named_for.clone_from(&arrived.named_for);
    }
}
