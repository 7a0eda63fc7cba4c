//! The map between reading offsets and source bytes.

use std::ops::Range;

use crate::block::Run;
use crate::document::{Document, Layer, Passage};

impl Document {
    /// The source behind a passage, from its first character to its last.
    pub fn source_range(&self, passage: &Passage) -> Range<usize> {
        match passage.layer {
            Layer::Source => passage.range.clone(),
            Layer::Reading => self.translate(&passage.range, Run::text, Run::source),
        }
    }

    /// What is shown of a passage. It is empty for source that is never shown, such as a link's target.
    pub fn reading_range(&self, passage: &Passage) -> Range<usize> {
        match passage.layer {
            Layer::Reading => passage.range.clone(),
            Layer::Source => self.translate(&passage.range, Run::source, Run::text),
        }
    }

    /// Runs are in the same order in both texts, so one search serves either direction.
    fn translate(
        &self,
        range: &Range<usize>,
        from: fn(&Run) -> Range<usize>,
        to: fn(&Run) -> Range<usize>,
    ) -> Range<usize> {
        let first = self.runs.partition_point(|run| from(run).end <= range.start);
        let overlapping = &self.runs[first..];
        let overlapping = &overlapping[..overlapping.partition_point(|run| from(run).start < range.end)];
        let (Some(head), Some(tail)) = (overlapping.first(), overlapping.last()) else {
            let nearest = self.runs[..first].last().map_or(0, |run| to(run).end);
            return nearest..nearest;
        };
        let skipped = if head.is_verbatim { range.start.saturating_sub(from(head).start) } else { 0 };
        let left_over = if tail.is_verbatim { from(tail).end.saturating_sub(range.end) } else { 0 };
        to(head).start + skipped..to(tail).end - left_over
    }
}
