//! Where a passage is within the sentences that its own have become.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::stems::{Word, words_of};
use super::{Alignment, Link};

/// A passage with this share of its sentence stands for the sentence, whatever that has become.
const WHOLE: f32 = 0.8;
/// Words of a passage that are further apart than this have gone separate ways.
const MAX_SCATTER: usize = 12;

pub struct Carried {
    pub range: Range<usize>,
    /// How like the old ones its sentences are, less for whatever of it has no partner.
    pub likeness: f32,
    pub is_in_doubt: bool,
    /// It stands between the words that it stood between, or in its cell, whatever is left of its own.
    pub is_in_place: bool,
    pub is_from_one_link: bool,
}

impl Carried {
    pub fn is_beyond_doubt(&self) -> bool {
        self.is_from_one_link && self.likeness >= 0.7 && !self.is_in_doubt
    }
}

impl Alignment {
    pub fn carry(&self, before: &str, after: &str, passage: &Range<usize>) -> Option<Carried> {
        // Each with how much of the passage it accounts for.
        let mut parts: Vec<(usize, Carried)> = Vec::new();
        for link in self.links_from(passage) {
            let own = passage.start.max(link.before.start)..passage.end.min(link.before.end);
            let Some((range, is_in_place)) = within(link, before, after, &own) else { continue };
            let is_from_one_link = own == *passage;
            let is_in_place = (is_in_place || (link.likeness == 0.0 && own == link.before)) && is_from_one_link;
            let likeness = link.likeness * own.len() as f32 / passage.len() as f32;
            parts.push((
                own.len(),
                Carried { range, likeness, is_in_doubt: link.is_in_doubt, is_in_place, is_from_one_link },
            ));
        }
        parts.sort_by_key(|(_, part)| part.range.start);
        let mut joined: Vec<(usize, Carried)> = Vec::new();
        for (length, part) in parts {
            match joined.last_mut() {
                Some((sum, last)) if part.range.start <= last.range.end + (*sum).min(length) + 8 => {
                    *sum += length;
                    last.range.end = part.range.end;
                    last.likeness += part.likeness;
                    last.is_in_doubt &= part.is_in_doubt;
                }
                _ => joined.push((length, part)),
            }
        }
        let (length, carried) = joined.into_iter().max_by_key(|(length, _)| *length)?;
        (4 * length >= passage.len()).then_some(carried)
    }
}

/// With whether it is in place.
fn within(link: &Link, before: &str, after: &str, own: &Range<usize>) -> Option<(Range<usize>, bool)> {
    if link.is_unchanged || before[link.before.clone()] == after[link.after.clone()] {
        let start = link.after.start + own.start - link.before.start;
        return Some((start..start + own.len(), false));
    }
    let cells = same_cell(link, before, after, own);
    let is_a_cell = cells.as_ref().is_some_and(|(old, _)| old == own);
    let (old_range, new_range) = cells.unwrap_or((link.before.clone(), link.after.clone()));
    let old = words_of(before, old_range);
    let new = words_of(after, new_range);
    let inside =
        old.partition_point(|word| word.range.end <= own.start)..old.partition_point(|word| word.range.start < own.end);
    let weight = |words: &[Word]| words.iter().map(|word| word.weight).sum::<f32>();
    let partners = partners(&old, &new);
    let room = room(&partners, &inside, new.len()).filter(|_| inside.start > 0 && inside.end < old.len());
    let mut found = if weight(&old[inside.clone()]) >= WHOLE * weight(&old) && inside.len() + 3 >= old.len() {
        whole(&old, &new, &inside)
    } else {
        part(&old, &new, &partners, &inside)?
    };
    let is_in_place = is_a_cell || room == Some(found.clone());
    // It gains no punctuation at an end that had none.
    while found.len() > 1 && old[inside.end - 1].has_meaning() && !new[found.end - 1].has_meaning() {
        found.end -= 1;
    }
    while found.len() > 1 && old[inside.start].has_meaning() && !new[found.start].has_meaning() {
        found.start += 1;
    }
    Some((new.get(found.start)?.range.start..new[found.end - 1].range.end, is_in_place))
}

/// In two rows with as many cells, a passage in one cell stays in that column.
fn same_cell(link: &Link, before: &str, after: &str, own: &Range<usize>) -> Option<(Range<usize>, Range<usize>)> {
    let cells = |text: &str, row: &Range<usize>| {
        let mut start = row.start;
        let mut cells = Vec::new();
        for cell in text[row.clone()].split('\t') {
            cells.push(start..start + cell.len());
            start += cell.len() + 1;
        }
        cells
    };
    let old = cells(before, &link.before);
    let new = cells(after, &link.after);
    let column = old.iter().position(|cell| cell.start <= own.start && own.end <= cell.end)?;
    let twin = new.iter().find(|cell| after[(*cell).clone()] == before[old[column].clone()]);
    let same_column = new.get(column).filter(|_| old.len() == new.len());
    let is_twin = |cell: &&Range<usize>| after[(*cell).clone()] == before[old[column].clone()];
    let cell = same_column.filter(is_twin).or(twin.filter(|_| old[column].len() > 8)).or(same_column)?;
    (old.len() > 1).then(|| (old[column].clone(), cell.clone()))
}

/// All of the new words, but for those that stand for what was beside the passage.
fn whole(old: &[Word], new: &[Word], inside: &Range<usize>) -> Range<usize> {
    let alike = |(one, other): &(&Word, &Word)| one.stem == other.stem;
    let start = old[..inside.start].iter().zip(new).take_while(alike).count();
    let end = new.len() - old[inside.end..].iter().rev().zip(new.iter().rev()).take_while(alike).count();
    if start < end { start..end } else { 0..new.len() }
}

fn part(old: &[Word], new: &[Word], partners: &[Option<usize>], inside: &Range<usize>) -> Option<Range<usize>> {
    let is_outsiders = |at: usize| {
        let mut outside = partners[..inside.start].iter().chain(&partners[inside.end..]);
        outside.any(|partner| *partner == Some(at))
    };
    let Some((first, last)) = main_cluster(old, partners, inside) else { return room(partners, inside, new.len()) };
    let mut found = partners[first]?..partners[last]? + 1;
    for &partner in partners[inside.clone()].iter().flatten() {
        if partner + 1 == found.start {
            found.start = partner;
        } else if partner == found.end {
            found.end += 1;
        }
    }
    // Words that it has lost at an end make room for about as many new ones, within the clause.
    let kept: Vec<_> =
        inside.clone().filter(|&at| partners[at].is_some_and(|partner| found.contains(&partner))).collect();
    let is_own = |at: usize| new.get(at).is_some_and(|word| word.has_meaning() && !is_outsiders(at));
    let room_for = |lost: usize| lost + lost.div_ceil(2);
    for _ in 0..room_for(kept[0] - inside.start) {
        if found.start > 0 && is_own(found.start - 1) {
            found.start -= 1;
        }
    }
    for _ in 0..room_for(inside.end - 1 - kept[kept.len() - 1]) {
        if is_own(found.end) {
            found.end += 1;
        }
    }
    Some(found)
}

/// The old words whose partners are the first and the last of the heaviest group that has stayed together.
fn main_cluster(old: &[Word], partners: &[Option<usize>], inside: &Range<usize>) -> Option<(usize, usize)> {
    let has_content = old[inside.clone()].iter().any(Word::has_content);
    let counts = |at: &usize| partners[*at].is_some() && (old[*at].has_content() || !has_content);
    let mut kept: Vec<_> = inside.clone().filter(counts).collect();
    kept.sort_by_key(|&at| partners[at]);
    let is_near = |one: &usize, next: &usize| partners[*next] <= partners[*one].map(|at| at + MAX_SCATTER);
    let cluster = kept.chunk_by(is_near).max_by_key(|cluster| cluster.len())?;
    Some((cluster[0], cluster[cluster.len() - 1]))
}

/// What stands in place of a passage that has no word left, if its neighbours on both sides have stayed.
fn room(partners: &[Option<usize>], inside: &Range<usize>, count: usize) -> Option<Range<usize>> {
    let start = if inside.start == 0 { 0 } else { partners[inside.start - 1]? + 1 };
    let end = partners.get(inside.end).copied().unwrap_or(Some(count))?;
    (start < end && end - start <= 2 * inside.len() + 4).then_some(start..end)
}

/// For each old word, the new one that it is: in order where it can be, and else the only one with its stem.
fn partners(old: &[Word], new: &[Word]) -> Vec<Option<usize>> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(|word| word.stem));
    input.update_after(new.iter().map(|word| word.stem));
    let diff = Diff::compute(Algorithm::Histogram, &input);
    let mut kept = (0..new.len()).filter(|&at| !diff.is_added(at as u32));
    let mut partners = Vec::new();
    for (at, word) in old.iter().enumerate() {
        if !diff.is_removed(at as u32) {
            partners.push(kept.next());
            continue;
        }
        let mut same = (0..new.len()).filter(|&other| diff.is_added(other as u32) && new[other].stem == word.stem);
        partners.push(same.next().filter(|_| word.has_content() && same.next().is_none()));
    }
    partners
}
