//! The part of some changes that the person keeps or reverts: a hunk of prose, or a run of lines.

use std::ops::Range;
use std::sync::Arc;

use super::Changes;
use crate::diff::{Difference, Splice};
use crate::line_changes::LineChanges;
use crate::pair::Pair;

#[derive(Clone, Debug, PartialEq)]
pub enum Pick {
    All,
    /// By its index.
    Hunk(usize),
    /// Whole lines, as bytes of the two sources.
    Lines(Difference),
    /// Several places at once, or one end of a move.
    Splices(Arc<Splices>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Splices {
    /// Of the old source.
    pub keeping: Vec<Splice>,
    /// Of the new source.
    pub reverting: Vec<Splice>,
}

impl Splices {
    pub fn of<'a>(sources: Pair<&str>, differences: impl IntoIterator<Item = &'a Difference>) -> Self {
        let mut splices = Self::default();
        for Difference { before, after } in differences {
            splices.keeping.push(Splice::taking(before, &sources.after[after.clone()]));
            splices.reverting.push(Splice::taking(after, &sources.before[before.clone()]));
        }
        splices
    }

    pub fn extend(&mut self, other: Self) {
        self.keeping.extend(other.keeping);
        self.reverting.extend(other.reverting);
    }
}

impl Changes {
    /// The old source with the picked changes made.
    pub fn with_kept(&self, pick: &Pick) -> String {
        match pick {
            Pick::All => self.after.source().to_owned(),
            Pick::Hunk(index) => self.kept(&self.hunks()[*index]),
            Pick::Lines(lines) => Splice::taking(&lines.before, &self.after.source()[lines.after.clone()])
                .applied_to(self.before.source()),
            Pick::Splices(splices) => Splice::apply_all(splices.keeping.clone(), self.before.source()),
        }
    }

    /// The new source with the picked changes taken back.
    pub fn with_reverted(&self, pick: &Pick) -> String {
        match pick {
            Pick::All => self.before.source().to_owned(),
            Pick::Hunk(index) => self.reverted(&self.hunks()[*index]),
            Pick::Lines(lines) => Splice::taking(&lines.after, &self.before.source()[lines.before.clone()])
                .applied_to(self.after.source()),
            Pick::Splices(splices) => Splice::apply_all(splices.reverting.clone(), self.after.source()),
        }
    }

    /// Where the picked changes are in the new source.
    pub fn places_of(&self, pick: &Pick) -> Vec<Range<usize>> {
        let place = match pick {
            Pick::All => 0..self.after.source().len(),
            Pick::Hunk(index) => self.hunks()[*index].source.after.clone(),
            Pick::Lines(lines) => lines.after.clone(),
            Pick::Splices(splices) => return splices.reverting.iter().map(|splice| splice.range.clone()).collect(),
        };
        vec![place]
    }

    /// With `ignores_space`, lines that differ in nothing else are the same.
    pub fn lines(&self, ignores_space: bool) -> &Arc<LineChanges> {
        let compare = || Arc::new(LineChanges::new(self.before.source(), self.after.source(), ignores_space));
        self.lines[usize::from(ignores_space)].get_or_init(compare)
    }

    /// For each run of `lines`, the `differences` whose words it has. One of white space alone goes to the nearest run.
    pub fn by_run<'a>(
        &self,
        lines: &LineChanges,
        differences: impl Iterator<Item = &'a Difference>,
    ) -> Vec<Vec<usize>> {
        let runs: Vec<_> = lines.runs.iter().map(|run| lines.bytes_of(run)).collect();
        let overlapping = |words: Range<usize>, side: fn(&Difference) -> &Range<usize>| {
            let first = runs.partition_point(|run| side(run).end <= words.start);
            let count = runs[first..].partition_point(|run| side(run).start < words.end);
            first..if words.is_empty() { first } else { first + count }
        };
        let mut hunks = vec![Vec::new(); runs.len()];
        for (index, source) in differences.enumerate() {
            let removed = overlapping(trimmed(self.before.source(), &source.before), |run| &run.before);
            let added = overlapping(trimmed(self.after.source(), &source.after), |run| &run.after);
            let mut own: Vec<_> = removed.chain(added).collect();
            if own.is_empty() {
                let at = source.after.start;
                let next = runs.partition_point(|run| run.after.end < at);
                let distance = |run: &usize| at.abs_diff(at.clamp(runs[*run].after.start, runs[*run].after.end));
                own.extend((next.saturating_sub(1)..runs.len().min(next + 1)).min_by_key(distance));
            }
            for run in own {
                if hunks[run].last() != Some(&index) {
                    hunks[run].push(index);
                }
            }
        }
        hunks
    }
}

fn trimmed(source: &str, range: &Range<usize>) -> Range<usize> {
    let text = &source[range.clone()];
    let start = range.end - text.trim_start().len();
    start..start + text.trim().len()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use crate::*;

    const LINES: &str = "([ab ]{0,3}\r?\n){0,8}a?";

    fn changes(before: &str, after: &str) -> Changes {
        let code = |text: &str| {
            Arc::new(Document::from_decoded(
                Form::Code { language: String::new() },
                Decoded { text: text.into(), is_lossy: false },
            ))
        };
        Changes::new(code(before), code(after))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn keeping_every_run_gives_the_later_text_and_reverting_every_run_the_earlier(before in LINES, after in LINES) {
            let lines = LineChanges::new(&before, &after, false);
            let mut kept = before.clone();
            let mut reverted = after.clone();
            // From the bottom, so that the places of those above stay as they are.
            for pick in lines.runs.iter().rev().map(|run| Pick::Lines(lines.bytes_of(run))) {
                kept = changes(&kept, &after).with_kept(&pick);
                reverted = changes(&before, &reverted).with_reverted(&pick);
            }
            prop_assert_eq!((kept, reverted), (after, before));
        }

        #[test]
        fn every_hunk_is_in_a_run(before in LINES, after in LINES) {
            let changes = changes(&before, &after);

            let by_run = changes.by_run(changes.lines(false), changes.hunks().iter().map(|hunk| &hunk.source)).concat();

            prop_assert!((0..changes.hunks().len()).all(|hunk| by_run.contains(&hunk)));
        }
    }
}
