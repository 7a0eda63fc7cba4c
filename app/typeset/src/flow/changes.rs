//! Insertions and deletions inside the page.

use std::ops::Range;
use std::sync::Arc;

use egui::{Context, vec2};
use mindle_document::{BlockKind, Changes, Hunk};

use super::{BlockLayout, Flow};
use crate::text::{Ghost, Paragraph, TextLayout};

impl Flow {
    pub fn set_changes(&mut self, changes: Option<&Arc<Changes>>) {
        if self.changes.as_ref().map(Arc::as_ptr) != changes.map(Arc::as_ptr) {
            self.changes = changes.cloned();
            self.forget_layouts();
        }
    }

    /// With the index of the first.
    pub fn hunks_near(&self, range: &Range<usize>) -> (usize, &[Hunk]) {
        self.changes.as_ref().map_or((0, &[]), |changes| changes.near(range))
    }

    /// Lays out a paragraph, a cell or some code with what has changed in it.
    pub(super) fn set_text(&self, ctx: &Context, mut paragraph: Paragraph<'_>, width: f32) -> TextLayout {
        let (theme, range) = (self.typography.theme, paragraph.range.clone());
        let hunks = self.hunks_near(&range).1;
        let insertions = hunks.iter().flat_map(|hunk| &hunk.insertions).map(|range| (range.clone(), theme.success));
        paragraph.restyle(insertions.collect(), |span, color| {
            (span.look.color, span.look.ground) = (*color, Some(theme.tint(*color)))
        });
        let earlier = self.changes.as_ref().map_or("", |changes| changes.before.reading());
        let deletions = hunks.iter().flat_map(|hunk| &hunk.deletions);
        let ghosts =
            deletions.filter(|it| !it.is_whole && (range.start..=range.end).contains(&it.at)).map(|deletion| {
                let neighbour =
                    paragraph.spans.iter().find(|span| deletion.at < span.range.end).or(paragraph.spans.last());
                Ghost {
                    at: deletion.at,
                    text: &earlier[deletion.text.clone()],
                    look: theme.deleted(neighbour.map_or(self.typography.body, |span| span.look.face)),
                }
            });
        let ghosts: Vec<_> = ghosts.collect();
        TextLayout::with_ghosts(ctx, paragraph, &ghosts, width)
    }

    /// Sets the deleted blocks that stood above the block `index`, or at the very end if that is past the last.
    pub(super) fn lay_out_deleted(&self, ctx: &Context, index: usize, layout: &mut BlockLayout) {
        let (blocks, typography) = (self.document.blocks(), &self.typography);
        let first = index.checked_sub(1).map_or(0, |previous| blocks[previous].text.start + 1);
        let places = first..blocks.get(index).map_or(usize::MAX, |block| block.text.start + 1);
        let deletions = self.hunks_near(&places).1.iter().flat_map(|hunk| &hunk.deletions);
        let earlier = self.changes.as_ref().map_or("", |changes| changes.before.reading());
        let texts: Vec<_> =
            deletions.filter(|it| it.is_whole && places.contains(&it.at)).map(|it| &earlier[it.text.clone()]).collect();
        if !texts.is_empty() {
            let (text, kind) = (texts.join("\n").replace('\t', "  ·  "), BlockKind::Row(0));
            let paragraph =
                Paragraph::plain(&text, typography.theme.deleted(typography.face(kind)), typography.line_height(kind));
            let (lines, air) = (TextLayout::new(ctx, &paragraph, typography.width - layout.indent), typography.em(0.6));
            let corner = vec2(layout.indent, layout.height + air);
            layout.height = corner.y + lines.size.y + air / 2.0;
            layout.asides.push((corner, text, lines));
        }
    }
}
