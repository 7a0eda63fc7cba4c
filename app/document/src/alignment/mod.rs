//! What each part of one text has become in another. Notes are carried through it, and changes are read from it.
//!
//! Lines that both texts have are found first, by a diff. What is left is cut into sentences, which are paired by
//! their words wherever they stand, so a pair may have moved, been reworded, split or merged.

mod carry;
mod pairing;
mod stems;
mod units;

use std::ops::Range;

pub use self::carry::Carried;
pub use self::stems::Overlap;
use self::units::{Unit, push_units, weigh_by_rarity};
pub use self::units::{is_whole, sentences};
use crate::diff::Difference;

const NEARLY_THE_SAME: f32 = 0.9;

/// Text of the old and of the new that are one and the same, or that one has been made from.
#[derive(Clone, Debug)]
pub struct Link {
    pub before: Range<usize>,
    pub after: Range<usize>,
    /// The share of their words that they have in common.
    pub likeness: f32,
    /// They are whole lines that the diff found in both.
    pub is_unchanged: bool,
    /// Another part of the new text would have done about as well.
    pub is_in_doubt: bool,
}

pub struct Alignment {
    /// In the old text's order, with no white space at their ends.
    pub links: Vec<Link>,
}

impl Alignment {
    /// `unchanged` are the lines that both have, in order.
    pub fn of_versions(before: &str, after: &str, unchanged: &[Difference]) -> Self {
        // The two ends of a text are neighbours that never change.
        let mut old = vec![Unit::unchanged(0..0)];
        let mut new = vec![Unit::unchanged(0..0)];
        let mut known = vec![(0, 0)];
        let ends = Difference { before: before.len()..before.len(), after: after.len()..after.len() };
        let mut last = Difference { before: 0..0, after: 0..0 };
        let trimmed: Vec<_> = unchanged.iter().filter_map(|lines| lines.trimmed(before)).chain([ends]).collect();
        let gaps = || [&last].into_iter().chain(&trimmed).zip(&trimmed).map(|(last, next)| last.until(next));
        // Text that is only added, as in a new file, or only removed, has nothing to be paired with.
        let has_pairs = gaps().any(|gap| !before[gap.before].trim().is_empty())
            && gaps().any(|gap| !after[gap.after].trim().is_empty());
        for lines in trimmed {
            if has_pairs {
                push_units(before, last.before.end..lines.before.start, &mut old);
                push_units(after, last.after.end..lines.after.start, &mut new);
            }
            known.push((old.len(), new.len()));
            old.push(Unit::unchanged(lines.before.clone()));
            new.push(Unit::unchanged(lines.after.clone()));
            last = lines;
        }
        Self::of_units(old, new, &known)
    }

    /// For an excerpt of the old text, which is looked for in some parts of the new.
    pub fn of_excerpt(excerpt: &str, after: &str, parts: &[Range<usize>]) -> Self {
        let mut old = Vec::new();
        let mut new = Vec::new();
        push_units(excerpt, 0..excerpt.len(), &mut old);
        for part in parts {
            push_units(after, part.clone(), &mut new);
        }
        Self::of_units(old, new, &[])
    }

    fn of_units(mut old: Vec<Unit>, mut new: Vec<Unit>, known: &[(usize, usize)]) -> Self {
        weigh_by_rarity(&mut old, &mut new);
        let bytes = |units: &[Unit]| units[0].range.start..units[units.len() - 1].range.end;
        let mut links = Vec::new();
        for pair in pairing::pair(&old, &new, known) {
            let link = Link {
                is_unchanged: old[pair.old.start].weight() == 0.0,
                before: bytes(&old[pair.old]),
                after: bytes(&new[pair.new]),
                likeness: pair.likeness,
                is_in_doubt: pair.is_in_doubt,
            };
            if !link.before.is_empty() {
                links.push(link);
            }
        }
        Self { links }
    }

    /// The links that hold any of a range of the old text.
    pub fn links_from(&self, before: &Range<usize>) -> &[Link] {
        let rest = &self.links[self.links.partition_point(|link| link.before.end <= before.start)..];
        &rest[..rest.partition_point(|link| link.before.start < before.end)]
    }

    /// Whether a range of the new text is mostly some other text than `before`, which has stayed as it was.
    pub fn is_taken(&self, after: &Range<usize>, before: &Range<usize>) -> bool {
        let mut taken = 0;
        for link in self.links.iter().filter(|link| link.likeness >= NEARLY_THE_SAME && !link.is_in_doubt) {
            if link.before.end <= before.start || before.end <= link.before.start {
                taken += link.after.end.min(after.end).saturating_sub(link.after.start.max(after.start));
            }
        }
        2 * taken > after.len()
    }
}
