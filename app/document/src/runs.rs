//! Which items of two sequences differ. Every comparison of lines and of words goes through here.
//!
//! The diff itself takes quadratic time on text that repeats itself, so long stretches are cut into short ones first.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::{FxHashMap, FxHasher};

use crate::diff::Difference;

/// A stretch is compared whole if one of its sides has no more items than this.
const COMPARED_WHOLE: usize = 1000;
const MOST_OF_A_KIND: usize = 12;
/// Where single items repeat, rows of so many may not.
const ANCHOR_WIDTHS: [usize; 3] = [1, 6, 32];

/// Where a run goes that could as well lie further up or down.
#[derive(Clone, Copy, PartialEq)]
pub enum Sliding {
    /// To where the lines' indentation makes it read best.
    ByIndentation,
    Down,
}

/// The runs of items that differ, as indices, in order.
pub fn runs_between<T: AsRef<[u8]>>(old: &[T], new: &[T], sliding: Sliding) -> Vec<Difference> {
    let mut runs = Vec::new();
    let whole = Difference { before: 0..old.len(), after: 0..new.len() };
    Sequences { old, new, sliding }.compare(whole, &ANCHOR_WIDTHS, &mut runs);
    runs
}

struct Sequences<'a, T> {
    old: &'a [T],
    new: &'a [T],
    sliding: Sliding,
}

impl<T: AsRef<[u8]>> Sequences<'_, T> {
    fn compare(&self, within: Difference, widths: &[usize], runs: &mut Vec<Difference>) {
        let (old, new) = (&self.old[within.before.clone()], &self.new[within.after.clone()]);
        let is_same = |(one, other): &(&T, &T)| one.as_ref() == other.as_ref();
        let shared_start = old.iter().zip(new).take_while(is_same).count();
        if shared_start == old.len().max(new.len()) {
            return;
        }
        let shared_end = old.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
        if old.len().min(new.len()) <= COMPARED_WHOLE + shared_start + shared_end {
            return self.compare_whole(&within, runs);
        }
        let Some((&width, wider)) = widths.split_first() else { return self.compare_in_steps(within, runs) };
        let mut last = within.start();
        for (one, other) in anchors(old, new, width) {
            let cut = Difference { before: one..one, after: other..other }.shifted(&within);
            let part = last.until(&cut);
            if part.before.len().max(part.after.len()) >= COMPARED_WHOLE / 2 {
                self.compare(part, wider, runs);
                last = cut;
            }
        }
        self.compare(last.until(&within.end()), wider, runs);
    }

    /// Nothing in it is one of a kind. Each step starts where the last one still found the two alike.
    fn compare_in_steps(&self, mut rest: Difference, runs: &mut Vec<Difference>) {
        while rest.before.len().min(rest.after.len()) > COMPARED_WHOLE {
            let step = |range: &Range<usize>| range.start..range.start + COMPARED_WHOLE;
            let mut window = Difference { before: step(&rest.before), after: step(&rest.after) };
            let mut own = Vec::new();
            self.compare_whole(&window, &mut own);
            let middle = window.before.start + COMPARED_WHOLE / 2;
            if let Some(late) = own.iter().position(|run| run.before.start >= middle) {
                window = window.start().until(&own[late]);
                own.truncate(late);
            }
            for run in own {
                push_joined(runs, run);
            }
            rest = window.until(&rest.end());
        }
        self.compare_whole(&rest, runs);
    }

    fn compare_whole(&self, within: &Difference, runs: &mut Vec<Difference>) {
        let mut input = InternedInput::default();
        input.update_before(self.old[within.before.clone()].iter().map(T::as_ref));
        input.update_after(self.new[within.after.clone()].iter().map(T::as_ref));
        // The histogram goes by rare items, and among a few kinds their rarity is chance.
        let has_few_kinds = input.interner.num_tokens() as usize * MOST_OF_A_KIND < within.before.len();
        let mut diff = Diff::compute(if has_few_kinds { Algorithm::Myers } else { Algorithm::Histogram }, &input);
        match self.sliding {
            Sliding::ByIndentation => diff.postprocess_lines(&input),
            Sliding::Down => diff.postprocess_no_heuristic(&input),
        }
        let widened = |items: Range<u32>| items.start as usize..items.end as usize;
        for hunk in diff.hunks() {
            push_joined(runs, Difference { before: widened(hunk.before), after: widened(hunk.after) }.shifted(within));
        }
    }
}

fn push_joined(runs: &mut Vec<Difference>, run: Difference) {
    match runs.last_mut() {
        Some(last) if last.end() == run.start() => *last = last.through(&run),
        _ => runs.push(run),
    }
}

/// The starts of rows of `width` items that each sequence has once, as many as are in the same order in both.
fn anchors<T: AsRef<[u8]>>(old: &[T], new: &[T], width: usize) -> Vec<(usize, usize)> {
    let [old, new] = [old, new].map(|items| {
        let hashes: Vec<_> = items.iter().map(|item| hash_of(item.as_ref())).collect();
        hashes.windows(width).map(hash_of).collect::<Vec<_>>()
    });
    let pairs = unique_pairs(&old, &new);
    let stays = heaviest_in_order(&pairs.iter().map(|&(_, other)| (other, 1)).collect::<Vec<_>>());
    pairs.into_iter().zip(stays).filter(|(_, stays)| *stays).map(|(pair, _)| pair).collect()
}

pub fn hash_of<T: Hash + ?Sized>(value: &T) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The two indices of each key that both lists have once, in the old one's order.
pub(crate) fn unique_pairs<K: Hash + Eq>(old: &[K], new: &[K]) -> Vec<(usize, usize)> {
    let mut seen = FxHashMap::<&K, [(usize, usize); 2]>::with_capacity_and_hasher(old.len(), Default::default());
    for (side, keys) in [old, new].into_iter().enumerate() {
        for (index, key) in keys.iter().enumerate() {
            let (count, last) = &mut seen.entry(key).or_default()[side];
            *count += 1;
            *last = index;
        }
    }
    let partner = |key: &K| if let [(1, one), (1, other)] = seen[key] { Some((one, other)) } else { None };
    old.iter().filter_map(partner).collect()
}

/// Which items weigh the most among those that can be in order in both texts.
///
/// They come in the old order, each with its rank in the new one and its weight.
pub(crate) fn heaviest_in_order(ranked: &[(usize, usize)]) -> Vec<bool> {
    if ranked.is_sorted_by(|one, next| one.0 < next.0) {
        return vec![true; ranked.len()];
    }
    let count = ranked.iter().map(|(rank, _)| rank + 1).max().unwrap_or(0);
    // A Fenwick tree over the ranks, of the heaviest chain that ends at or below each, and its last item.
    let mut tree: Vec<(usize, Option<usize>)> = vec![(0, None); count + 1];
    let best_below = |tree: &[(usize, Option<usize>)], mut at: usize| {
        let mut best = (0, None);
        while at > 0 {
            best = best.max(tree[at]);
            at &= at - 1;
        }
        best
    };
    let mut previous = Vec::with_capacity(ranked.len());
    for (index, &(rank, own)) in ranked.iter().enumerate() {
        let (weight, last) = best_below(&tree, rank);
        previous.push(last);
        let mut at = rank + 1;
        while at <= count {
            tree[at] = tree[at].max((weight + own, Some(index)));
            at += at & at.wrapping_neg();
        }
    }
    let mut stays = vec![false; ranked.len()];
    for index in std::iter::successors(best_below(&tree, count).1, |&index| previous[index]) {
        stays[index] = true;
    }
    stays
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, ..crate::tests::seeded() })]

        #[test]
        fn long_sequences_differ_only_in_their_runs_and_those_stay_small(
            (kinds, old) in prop_oneof![Just(2u16), Just(7), Just(5000)]
                .prop_flat_map(|kinds| (Just(kinds), prop::collection::vec(0..kinds, 3000..5000))),
            edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, 0..4usize), 2..30),
        ) {
            let old: Vec<_> = old.into_iter().map(u16::to_le_bytes).collect();
            let mut new = old.clone();
            for (at, removed, added) in &edits {
                let at = at.index(new.len() - removed);
                new.splice(at..at + removed, vec![kinds.to_le_bytes(); *added]);
            }

            let runs = runs_between(&old, &new, Sliding::Down);

            let mut rebuilt = old.clone();
            for run in runs.iter().rev() {
                rebuilt.splice(run.before.clone(), new[run.after.clone()].iter().copied());
            }
            prop_assert_eq!(rebuilt, new);
            let size: usize = runs.iter().map(|run| run.before.len() + run.after.len()).sum();
            prop_assert!(size <= 20 * edits.len(), "{runs:?}");
        }
    }
}
