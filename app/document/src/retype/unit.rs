//! A paragraph, a heading, a row or a whole listing, with its lines of source.

use std::ops::Range;

use super::Retyper;
use crate::block::{BlockKind, ContainerKind};
use crate::document::Passage;
use crate::form::Form;
use crate::markdown::spans::Span;

pub struct Unit {
    pub blocks: Range<usize>,
    pub kind: BlockKind,
    /// In the reading text.
    pub text: Range<usize>,
    /// With a listing's fences, a heading's underline and the line below a table's head.
    pub lines: Range<usize>,
    /// The source of its words, with the marks around them.
    pub content: Range<usize>,
}

impl Unit {
    pub fn is_row(&self) -> bool {
        matches!(self.kind, BlockKind::Row(_))
    }

    pub fn is_verbatim(&self) -> bool {
        matches!(self.kind, BlockKind::Code(_) | BlockKind::Page)
    }

    pub fn is_prose(&self) -> bool {
        !self.is_row() && !self.is_verbatim()
    }
}

impl Retyper<'_> {
    /// The one that holds a block. `None` if it has no words, as a rule has none.
    pub(super) fn unit(&self, block: usize) -> Option<Unit> {
        let document = self.document;
        let own = document.blocks.get(block)?;
        let (blocks, text) = match own.kind {
            BlockKind::Code(listing) => {
                let listing = document.listing(listing);
                (listing.blocks.clone(), document.listing_text(listing))
            }
            _ => (block..block + 1, own.text.clone()),
        };
        let words = document.trimmed(text.clone());
        if words.is_empty() {
            return None;
        }
        let content = self.content_of(if matches!(own.kind, BlockKind::Row(_)) { words } else { text.clone() });
        let mut lines = self.whole_lines(content.clone(), usize::MAX);
        let line_at = |byte: usize| self.whole_lines(byte..byte, usize::MAX);
        let next_start = document.lines(1, document.line_of(crate::SourceByte(lines.end))).end.0;
        let below = line_at(next_start);
        let is_fence =
            |line: &Range<usize>| ["```", "~~~"].iter().any(|fence| document.source[line.clone()].contains(fence));
        let above = document.lines(1, document.line_of(crate::SourceByte(lines.start)).saturating_sub(2)).end.0;
        let has_line_below = match own.kind {
            BlockKind::Heading(_) => !document.source[lines.start..content.start].contains(['#', '<']),
            BlockKind::Row(table) => {
                document.table(table).blocks.start == block && !document.source[lines.clone()].contains("<t")
            }
            BlockKind::Code(_)
                if document.form == Form::Markdown && above < lines.start && is_fence(&line_at(above)) =>
            {
                lines.start = above;
                is_fence(&below)
            }
            _ => false,
        };
        if has_line_below {
            lines.end = lines.end.max(below.end);
        }
        Some(Unit { blocks, kind: own.kind, text, lines, content })
    }

    /// The source of some words, with the spans that they start or end in.
    pub(super) fn content_of(&self, words: Range<usize>) -> Range<usize> {
        let source = self.source_of(words);
        let around = self.spans_in(&self.whole_lines(source.clone(), usize::MAX));
        let touching = around.iter().filter(|span| span.outer.start < source.end && source.start < span.outer.end);
        touching.fold(source.clone(), |all, span| all.start.min(span.outer.start)..all.end.max(span.outer.end))
    }

    pub(super) fn source_of(&self, words: Range<usize>) -> Range<usize> {
        let source = self.document.source_range(&Passage::reading(words));
        source.start.0..source.end.0
    }

    /// Those that start there.
    pub(super) fn spans_in(&self, source: &Range<usize>) -> &[Span] {
        let spans = &self.markup.spans;
        let from = &spans[spans.partition_point(|span| span.outer.start < source.start)..];
        &from[..from.partition_point(|span| span.outer.start < source.end)]
    }

    /// The quote marks, indentation and marker before its words.
    pub(super) fn lead_of(&self, unit: &Unit) -> &str {
        let start = self.whole_lines(unit.content.start..unit.content.start, usize::MAX).start;
        let lead = &self.document.source[start..unit.content.start];
        &lead[..lead.find(['<', '|', '#']).unwrap_or(lead.len())]
    }

    /// The first block of each list item around it, from the outermost.
    pub(super) fn items_around(&self, unit: &Unit) -> Vec<usize> {
        let around = self.document.containers(&self.document.blocks[unit.blocks.start]);
        let items = around.filter(|container| matches!(container.kind, ContainerKind::Item { .. }));
        let mut firsts: Vec<_> = items.map(|item| item.blocks.start).collect();
        firsts.reverse();
        firsts
    }

    /// The first block of the outermost quote around it.
    pub(super) fn quote_around(&self, unit: &Unit) -> Option<usize> {
        let around = self.document.containers(&self.document.blocks[unit.blocks.start]);
        Some(around.filter(|container| matches!(container.kind, ContainerKind::Quote(_))).last()?.blocks.start)
    }
}
