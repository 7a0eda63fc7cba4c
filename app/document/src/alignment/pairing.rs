//! Which unit has become which. The likeliest pairs are made first, and each makes its neighbours likelier.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::units::Unit;
use crate::chains::Chains;

/// What a pair needs of its likeness and its neighbours' support together.
const MIN_RANK: f32 = 0.45;
/// The support of a pair right beside it. One that is further off gives less.
const SUPPORT: f32 = 0.17;
const REACH: usize = 3;
/// Units that share less than this are alike by chance, unless their neighbours agree.
const FULL_EVIDENCE: f32 = 2.5;
/// A pair is in doubt if another came this close to it.
const MIN_LEAD: f32 = 0.08;
/// Partners are looked for by this many of a unit's rarest words, in this many places each.
const WORDS_TRIED: usize = 6;
const PLACES_TRIED: usize = 12;
const PARTNERS_TRIED: usize = 6;
/// What a neighbour must account for, of the words that a pair does not, to be part of a split or a merge.
const MIN_GAIN: f32 = 0.9;
const MAX_UNITS_A_SIDE: usize = 8;

/// Units of the old text, and those that they have become. Both are indices.
#[derive(Clone, Debug)]
pub struct Pair {
    pub old: Range<usize>,
    pub new: Range<usize>,
    /// The share of their words that they have in common.
    pub likeness: f32,
    pub is_in_doubt: bool,
}

struct Pairing<'a> {
    old: &'a [Unit],
    new: &'a [Unit],
    partner_of_old: Vec<Option<usize>>,
    partner_of_new: Vec<Option<usize>>,
    /// By rank in thousandths, and then by nearness to where the partner would be if nothing had moved.
    queue: BinaryHeap<(u32, Reverse<usize>, usize, usize)>,
    /// For each old unit, the new ones that its words lead to.
    rivals: Vec<Vec<usize>>,
    pairs: Vec<Pair>,
}

/// `known` are pairs to start from, in order. The result holds them too, and is in the old text's order.
pub fn pair(old: &[Unit], new: &[Unit], known: &[(usize, usize)]) -> Vec<Pair> {
    let mut pairing = Pairing {
        old,
        new,
        partner_of_old: vec![None; old.len()],
        partner_of_new: vec![None; new.len()],
        queue: BinaryHeap::new(),
        rivals: vec![Vec::new(); old.len()],
        pairs: Vec::new(),
    };
    for &(one, other) in known {
        pairing.join(Pair { old: one..one + 1, new: other..other + 1, likeness: 1.0, is_in_doubt: false });
    }
    for &(one, other) in known {
        pairing.propose_neighbours(one, other);
    }
    pairing.propose_by_words(known);
    pairing.take_best_first();
    for index in known.len()..pairing.pairs.len() {
        while pairing.grow(index) {}
    }
    pairing.pairs.sort_by_key(|pair| pair.old.start);
    pairing.pairs
}

impl Pairing<'_> {
    fn join(&mut self, pair: Pair) {
        self.partner_of_old[pair.old.clone()].fill(Some(pair.new.start));
        self.partner_of_new[pair.new.clone()].fill(Some(pair.old.start));
        self.pairs.push(pair);
    }

    fn is_free(&self, one: usize, other: usize) -> bool {
        self.partner_of_old.get(one) == Some(&None) && self.partner_of_new.get(other) == Some(&None)
    }

    fn propose(&mut self, one: usize, other: usize, distance: usize) {
        if self.is_free(one, other) {
            let rank = self.rank(one, other);
            if rank >= MIN_RANK {
                self.queue.push(((rank * 1000.0) as u32, Reverse(distance), one, other));
            }
        }
    }

    fn propose_neighbours(&mut self, one: usize, other: usize) {
        for step in 1..=REACH {
            for other_step in 1..=REACH {
                self.propose(one + step, other + other_step, step.abs_diff(other_step));
                self.propose(one.wrapping_sub(step), other.wrapping_sub(other_step), step.abs_diff(other_step));
            }
        }
    }

    fn propose_by_words(&mut self, known: &[(usize, usize)]) {
        let mut postings: Vec<(u32, usize)> = Vec::new();
        for (index, unit) in self.new.iter().enumerate() {
            postings.extend(unit.stems.iter().map(|(stem, _)| (*stem, index)));
        }
        postings.sort_unstable();
        let lists: Vec<_> = postings.chunk_by(|one, next| one.0 == next.0).collect();
        let by_stem = Chains::new(lists.iter().map(|list| list[0].0));
        for (one, unit) in self.old.iter().enumerate() {
            let (above, its_partner) = known[..known.partition_point(|pair| pair.0 < one)].last().unwrap_or(&(0, 0));
            let expected = its_partner + (one - above);
            let mut own: Vec<_> = unit.stems.iter().filter_map(|(stem, _)| by_stem.positions(*stem).next()).collect();
            own.sort_unstable_by_key(|&list| lists[list].len());
            let mut places = Vec::new();
            for list in own.iter().take(WORDS_TRIED).map(|&list| lists[list]) {
                let first = list.partition_point(|(_, place)| *place < expected).saturating_sub(PLACES_TRIED / 2);
                let first = first.min(list.len().saturating_sub(PLACES_TRIED));
                places.extend(list[first..].iter().take(PLACES_TRIED).map(|(_, place)| *place));
            }
            places.sort_unstable();
            let mut tallies: Vec<_> = places.chunk_by(usize::eq).map(|same| (same.len(), same[0])).collect();
            tallies.sort_unstable_by_key(|&(votes, place)| (Reverse(votes), place.abs_diff(expected)));
            for (_, other) in tallies.into_iter().take(PARTNERS_TRIED) {
                self.rivals[one].push(other);
                self.propose(one, other, other.abs_diff(expected));
            }
        }
    }

    fn take_best_first(&mut self) {
        while let Some((rank, _, one, other)) = self.queue.pop() {
            if !self.is_free(one, other) {
                continue;
            }
            let is_close = |&rival: &usize| {
                let is_apart = rival.abs_diff(other) > 1 && self.is_free(one, rival);
                is_apart && self.rank(one, rival) > rank as f32 / 1000.0 - MIN_LEAD
            };
            let is_in_doubt = self.rivals[one].iter().any(is_close);
            let likeness = compare(&self.old[one].stems, &self.new[other].stems).likeness;
            self.join(Pair { old: one..one + 1, new: other..other + 1, likeness, is_in_doubt });
            self.propose_neighbours(one, other);
        }
    }

    fn rank(&self, one: usize, other: usize) -> f32 {
        let Comparison { shared, likeness } = compare(&self.old[one].stems, &self.new[other].stems);
        let support = self.support(one, other, -1) + self.support(one, other, 1);
        if shared == 0.0 {
            // A word or two between the same neighbours, such as a status, can change outright.
            let is_short = self.old[one].stems.len().max(self.new[other].stems.len()) <= 2;
            return if is_short && support >= 2.0 * SUPPORT { MIN_RANK } else { 0.0 };
        }
        let trust = (0.25 + 0.75 * shared / FULL_EVIDENCE + support).min(1.0);
        likeness * trust + support
    }

    /// From the nearest pair on one side that has both units on the same side of it.
    fn support(&self, one: usize, other: usize, direction: isize) -> f32 {
        let mut best = 0.0f32;
        for step in 1..=REACH as isize {
            let partner = one.checked_add_signed(step * direction).and_then(|at| *self.partner_of_old.get(at)?);
            let other_step = partner.map_or(0, |partner| (partner as isize - other as isize) * direction);
            if (1..=REACH as isize).contains(&other_step) {
                best = best.max(SUPPORT * (1.0 - 0.12 * (step + other_step - 2) as f32));
            }
        }
        best
    }

    /// Takes a free neighbour into a pair, if the pair was split from or merged with it. Returns whether it did.
    fn grow(&mut self, index: usize) -> bool {
        let Pair { old, new, likeness, .. } = self.pairs[index].clone();
        if likeness > 0.95 {
            return false;
        }
        let shared = compare(&union(&self.old[old.clone()]), &union(&self.new[new.clone()])).shared;
        let mut wider = Vec::new();
        wider.extend(widened(&old, &self.partner_of_old).map(|old| (old, new.clone())));
        wider.extend(widened(&new, &self.partner_of_new).map(|new| (old.clone(), new)));
        let mut best: Option<(f32, Range<usize>, Range<usize>)> = None;
        for (old, new) in wider {
            let then = compare(&union(&self.old[old.clone()]), &union(&self.new[new.clone()]));
            if then.shared >= shared + MIN_GAIN && then.likeness > best.as_ref().map_or(likeness, |best| best.0) {
                best = Some((then.likeness, old, new));
            }
        }
        let Some((likeness, old, new)) = best else { return false };
        self.partner_of_old[old.clone()].fill(Some(new.start));
        self.partner_of_new[new.clone()].fill(Some(old.start));
        self.pairs[index] = Pair { old, new, likeness, ..self.pairs[index] };
        true
    }
}

/// With one or two more free units at either end.
fn widened(units: &Range<usize>, partners: &[Option<usize>]) -> impl Iterator<Item = Range<usize>> {
    let is_free = |more: Range<usize>| partners.get(more).is_some_and(|more| more.iter().all(Option::is_none));
    let mut wider = Vec::new();
    for count in (1..=2).filter(|count| units.len() + count <= MAX_UNITS_A_SIDE) {
        if units.start >= count && is_free(units.start - count..units.start) {
            wider.push(units.start - count..units.end);
        }
        if is_free(units.end..units.end + count) {
            wider.push(units.start..units.end + count);
        }
    }
    wider.into_iter()
}

struct Comparison {
    shared: f32,
    likeness: f32,
}

fn compare(one: &[(u32, f32)], other: &[(u32, f32)]) -> Comparison {
    let mut shared = 0.0;
    let mut rest = other;
    for (stem, weight) in one {
        while let [first, later @ ..] = rest
            && first.0 < *stem
        {
            rest = later;
        }
        if let Some(first) = rest.first().filter(|first| first.0 == *stem) {
            shared += weight.min(first.1);
        }
    }
    let total: f32 = one.iter().chain(other).map(|(_, weight)| weight).sum();
    Comparison { shared, likeness: 2.0 * shared / total.max(f32::MIN_POSITIVE) }
}

fn union(units: &[Unit]) -> Vec<(u32, f32)> {
    let mut stems: Vec<_> = units.iter().flat_map(|unit| unit.stems.iter().copied()).collect();
    stems.sort_unstable_by_key(|(stem, _)| *stem);
    stems.dedup_by_key(|(stem, _)| *stem);
    stems
}
