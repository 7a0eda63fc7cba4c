//! Weighing what the search for a passage's words has found against what the alignment of its sentences has.

use std::ops::Range;

use crate::alignment::{Carried, Overlap, is_whole};
use crate::document::{Document, Layer, Passage};

/// The share of their words of content that a sentence and its rewording have in common, at least.
const MIN_SHARE: f32 = 0.3;
/// One word in common is enough only in a sentence that is this much as it was.
const MIN_LIKENESS_FOR_ONE_WORD: f32 = 0.6;

/// A passage in the text that it was in, or in as much of that as is known.
pub(crate) struct Original<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
}

impl Original<'_> {
    pub fn words(&self) -> &str {
        &self.text[self.range.clone()]
    }

    fn is_in_a_cell(&self) -> bool {
        let start = self.text[..self.range.start].rfind('\n').map_or(0, |at| at + 1);
        self.text[start..].lines().next().is_some_and(|line| line.contains('\t')) && !self.words().contains('\t')
    }
}

impl Document {
    /// The search comes first, since it fits a passage's ends better.
    pub(crate) fn choose(
        &self,
        layer: Layer,
        original: &Original<'_>,
        searched: Option<Range<usize>>,
        carried: Option<Carried>,
    ) -> Option<Passage> {
        let is_whole = is_whole(original.text, &original.range);
        let overlap = |found: &Range<usize>| Overlap::of(original.words(), &self.layer(layer)[found.clone()]);
        // Another sentence in the same place is no rewording.
        let is_unrelated = |found: &Range<usize>| {
            let overlap = overlap(found);
            is_whole && overlap.old >= 3 && overlap.shared * 4 < overlap.old && !original.is_in_a_cell()
        };
        let is_reworded = |carried: &Carried| {
            let overlap = overlap(&carried.range);
            let is_enough = overlap.shared >= 2 || carried.likeness >= MIN_LIKENESS_FOR_ONE_WORD;
            carried.is_in_place || (overlap.share() >= MIN_SHARE && is_enough && (is_whole || carried.is_from_one_link))
        };
        let range = searched.filter(|found| !is_unrelated(found));
        let range = range.or_else(|| Some(carried.filter(is_reworded)?.range))?;
        Some(self.in_one_piece(Passage { layer, range }, original))
    }

    /// On just the quoted words if they are still there, and in one cell or block if it was in one.
    pub(crate) fn in_one_piece(&self, found: Passage, original: &Original<'_>) -> Passage {
        let quoted = original.words();
        if let Some(exact) = self.overlapping(&found, quoted) {
            return exact;
        }
        let text = &self.layer(found.layer)[found.range.clone()];
        let edges: &[char] = if original.is_in_a_cell() { &['\t', '\n'] } else { &['\n'] };
        if quoted.contains(edges) || !text.contains(edges) {
            return found;
        }
        let mut start = found.range.start;
        let mut best: (usize, Range<usize>) = (0, start..start);
        for piece in text.split(edges) {
            let shared = Overlap::of(quoted, piece).shared;
            if (shared, piece.len()) > (best.0, best.1.len()) {
                best = (shared, start..start + piece.len());
            }
            start += piece.len() + 1;
        }
        // A sentence that has been made into a list or a table is all of that.
        let is_spread = !original.is_in_a_cell() && Overlap::of(quoted, text).shared >= best.0 + 2;
        if is_spread { found } else { Passage { range: best.1, ..found } }
    }
}
