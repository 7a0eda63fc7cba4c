//! The map between reading offsets and source bytes.

use std::ops::Range;

use crate::block::{BlockKind, Run};
use crate::document::{Document, Layer, Passage};

/// An offset into what is in the file, which cannot be taken for one into what is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceByte(pub usize);

impl SourceByte {
    /// The range of `text` if it starts here.
    pub fn spanning(self, text: &str) -> Range<Self> {
        self..Self(self.0 + text.len())
    }
}

impl Document {
    /// The source behind a passage, from its first character to its last.
    pub fn source_range(&self, passage: &Passage) -> Range<SourceByte> {
        let range = match passage.layer {
            Layer::Source => passage.range.clone(),
            Layer::Reading => self.translate(&passage.range, Run::text, Run::source),
        };
        SourceByte(range.start)..SourceByte(range.end)
    }

    pub fn source_text(&self, range: &Range<SourceByte>) -> &str {
        &self.source[range.start.0..range.end.0]
    }

    /// The source behind a range of the reading text.
    pub fn source_behind(&self, range: Range<usize>) -> &str {
        self.source_text(&self.source_range(&Passage::reading(range)))
    }

    /// What is shown of a passage. It is empty for source that is never shown, such as a link's target.
    pub fn reading_range(&self, passage: &Passage) -> Range<usize> {
        match passage.layer {
            Layer::Reading => passage.range.clone(),
            Layer::Source => self.translate(&passage.range, Run::source, Run::text),
        }
    }

    /// The whole lines of source behind the blocks that a range of the reading text touches, without the last line end.
    pub fn source_of_blocks(&self, range: &Range<usize>) -> Range<SourceByte> {
        let extent = |offset| {
            self.blocks.get(self.block_at(offset)).map_or(0..0, |block| match block.kind {
                BlockKind::Code(listing) => self.listing_text(&self.listings[listing]),
                _ => block.text.clone(),
            })
        };
        let blocks = extent(range.start).start..extent(range.end.saturating_sub(1).max(range.start)).end;
        let [first, last] = self.lines_of(&self.source_range(&Passage::reading(blocks)));
        let lines = self.lines(first, last);
        lines.start.spanning(self.source_text(&lines).trim_end_matches(['\r', '\n']))
    }

    /// The space or the `x` in the box of the task that starts with a block.
    pub fn task_mark(&self, block: usize) -> Option<SourceByte> {
        let text = &self.blocks.get(block)?.text;
        let words = self.source_range(&Passage::reading(text.clone())).start;
        let line = self.lines(self.line_of(words), self.line_of(words)).start;
        let lead = self.source.get(line.0..words.0).filter(|_| !text.is_empty())?;
        ["[ ]", "[x]", "[X]"].iter().filter_map(|mark| lead.find(mark)).min().map(|at| SourceByte(line.0 + at + 1))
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
