//! Gathers differences into what a person would call one change.

use std::ops::Range;

use super::marks::reading_of;
use super::words::Sources;
use super::{Hunk, HunkKind};
use crate::block::BlockKind;
use crate::diff::Difference;
use crate::document::Document;

/// A paragraph of at least this size is shown whole if more than this share of it differs.
const REWRITTEN: (usize, f32) = (100, 0.6);

pub struct Grouping<'a> {
    pub before: &'a Document,
    pub after: &'a Document,
}

/// A difference, and the blocks that it is in or next to.
struct Placed {
    source: Difference,
    old_block: usize,
    new_block: usize,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Words,
    Rewrite,
    /// A line of a paragraph that wraps elsewhere, or a table's padding.
    Wrapping,
    /// The number of an item, after one above it has come or gone.
    Numbering,
    Spacing,
}

impl Grouping<'_> {
    /// `differences` are in order in both sources.
    pub fn hunks(&self, differences: Vec<Difference>) -> Vec<Hunk> {
        let placed: Vec<_> = differences.into_iter().map(|difference| self.place(difference)).collect();
        let mut hunks: Vec<Hunk> = Vec::new();
        // The block of the last change, if it is one that more spacing can join.
        let mut open_spacing = None;
        for block in placed.chunk_by(|one, next| (one.old_block, one.new_block) == (next.old_block, next.new_block)) {
            let rewrite = self.as_rewrite(block).map(|rewrite| [rewrite]);
            let block = rewrite.as_ref().map_or(block, |rewrite| &rewrite[..]);
            let has_words = block.iter().any(|placed| placed.kind == Kind::Words);
            let first = hunks.len();
            let mut waiting = Vec::new();
            for Placed { source, new_block, kind, .. } in block {
                let is_open = open_spacing.is_some_and(|open| *new_block <= open + 1);
                match (kind, hunks.last_mut()) {
                    (Kind::Wrapping, _) if has_words => waiting.push(source.clone()),
                    (Kind::Numbering, Some(last)) if matches!(last.kind, HunkKind::Inserted | HunkKind::Deleted) => {
                        last.incidental.push(source.clone());
                    }
                    (Kind::Wrapping | Kind::Spacing, Some(last))
                        if is_open && self.are_joined(&last.source, source) =>
                    {
                        last.source = last.source.through(source);
                        last.kind = HunkKind::Replaced;
                        open_spacing = Some(*new_block);
                    }
                    _ => {
                        let is_spacing = matches!(kind, Kind::Wrapping | Kind::Spacing);
                        open_spacing = is_spacing.then_some(*new_block);
                        hunks.push(Hunk { is_spacing, is_rewrite: *kind == Kind::Rewrite, ..Hunk::of(source.clone()) });
                    }
                }
            }
            // The last, so that reverting the block's changes one by one from the top leaves no wrap behind.
            if let Some(hunk) = hunks[first..].iter_mut().rfind(|hunk| !hunk.is_spacing) {
                hunk.incidental.extend(waiting);
            }
        }
        hunks
    }

    fn sources(&self) -> Sources<'_> {
        Sources { before: self.before.source(), after: self.after.source() }
    }

    /// Nothing else has changed between them, and no move has left or arrived there.
    fn are_joined(&self, one: &Difference, next: &Difference) -> bool {
        let [old, new] = self.sources().sides(&one.until(next));
        old == new
    }

    fn place(&self, source: Difference) -> Placed {
        let old = reading_of(self.before, &source.before);
        let new = reading_of(self.after, &source.after);
        let [old_block, new_block] = [block_of(self.before, &source.before), block_of(self.after, &source.after)];
        let sides = self.sources().sides(&source);
        let is_made_of = |is_allowed: fn(char) -> bool| sides.iter().all(|side| side.chars().all(is_allowed));
        let [old, new] = [&self.before.reading()[old], &self.after.reading()[new]];
        let line = self.after.source()[..source.after.start].rsplit(['\n', '\r']).next().unwrap_or_default();
        let is_prose =
            self.after.blocks().get(new_block).is_some_and(|block| !matches!(block.kind, BlockKind::Code(_)));
        let is_unseen = is_prose && old.trim_matches(' ').is_empty() && new.trim_matches(' ').is_empty();
        let is_in_a_line = !line.trim().is_empty() && sides.iter().all(|side| side.matches('\n').count() <= 1);
        let is_rule = line.contains('|') && line.chars().all(|character| "|-: ".contains(character));

        let kind = if is_unseen && is_in_a_line && is_made_of(|character| character.is_whitespace() || character == '>')
        {
            Kind::Wrapping
        } else if is_made_of(char::is_whitespace)
            || (is_unseen && is_rule && is_made_of(|character| "- |".contains(character)))
        {
            Kind::Spacing
        } else if is_unseen && line.trim().is_empty() && is_made_of(|character| character.is_ascii_digit()) {
            Kind::Numbering
        } else {
            Kind::Words
        };
        Placed { source, old_block, new_block, kind }
    }

    /// All that differs in one paragraph as one change, if that is most of it.
    fn as_rewrite(&self, differences: &[Placed]) -> Option<Placed> {
        let first = differences.first()?;
        let last = differences.last()?;
        let old = self.before.blocks().get(first.old_block)?;
        let new = self.after.blocks().get(first.new_block)?;
        let source = first.source.through(&last.source);
        let is_inside = |document: &Document, source: &Range<usize>, block: &Range<usize>| {
            let reading = document.trimmed(reading_of(document, source));
            !reading.is_empty() && block.start <= reading.start && reading.end <= block.end
        };
        let mut changed = 0;
        for Placed { source, .. } in differences.iter().filter(|placed| placed.kind == Kind::Words) {
            changed += reading_of(self.before, &source.before).len() + reading_of(self.after, &source.after).len();
        }
        let is_rewrite = [old.kind, new.kind] == [BlockKind::Paragraph; 2]
            && old.text.len() >= REWRITTEN.0
            && changed as f32 > REWRITTEN.1 * (old.text.len() + new.text.len()) as f32
            && is_inside(self.before, &source.before, &old.text)
            && is_inside(self.after, &source.after, &new.text)
            && self.before.objects(&old.text).iter().all(|object| !object.is_picture())
            && differences.array_windows().all(|[one, next]| self.are_joined(&one.source, &next.source));
        is_rewrite.then_some(Placed { source, kind: Kind::Rewrite, ..*first })
    }
}

/// Source that holds no words is taken with those on its line.
fn block_of(document: &Document, source: &Range<usize>) -> usize {
    let own = document.trimmed(reading_of(document, source));
    document.block_at(if own.is_empty() {
        reading_of(document, &to_line_end(document, source)).start
    } else {
        own.start
    })
}

/// Or some way towards it.
pub fn to_line_end(document: &Document, source: &Range<usize>) -> Range<usize> {
    let rest = &document.source().as_bytes()[source.end..];
    let rest = &rest[..rest.len().min(100)];
    let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    source.start..document.source().floor_char_boundary(source.end + length)
}
