//! Lays out one block.

use egui::{Context, Vec2, vec2};
use mindle_document::{Block, BlockKind, ContainerKind};

use super::Flow;
use crate::text::{Look, TextLayout};

/// Positions are from the left of the column and the top of the gap above the block.
pub struct BlockLayout {
    pub gap: f32,
    /// With the gap.
    pub height: f32,
    pub indent: f32,
    /// One for each cell of a row; otherwise just one.
    pub texts: Vec<(Vec2, TextLayout)>,
    /// The first block of the listing or table that scrolls sideways with this one.
    pub group: Option<usize>,
    /// How much wider than the column it is.
    pub excess: f32,
}

impl BlockLayout {
    pub fn text_of(&self, offset: usize) -> &(Vec2, TextLayout) {
        &self.texts[self.texts.partition_point(|(_, text)| text.range.start <= offset).saturating_sub(1)]
    }

    /// The top of the line that holds `offset`.
    pub fn y_of(&self, offset: usize) -> f32 {
        let (corner, text) = self.text_of(offset);
        corner.y + text.line_of(offset).top
    }
}

impl Flow {
    pub(super) fn lay_out(&mut self, ctx: &Context, index: usize) -> BlockLayout {
        let (document, typography) = (self.document.clone(), self.typography);
        let block = &document.blocks()[index];
        let gap = index.checked_sub(1).map_or(0.0, |previous| typography.gap(&document.blocks()[previous], block));
        let indent: f32 = document.containers(block).map(|container| typography.indent(&container.kind)).sum();
        let indent = indent.min(typography.width * 0.7);
        let mut layout = BlockLayout { gap, height: gap, indent, texts: Vec::new(), group: None, excess: 0.0 };
        match block.kind {
            BlockKind::Row(table) => self.lay_out_row(ctx, index, table, &mut layout),
            BlockKind::Code(listing) => self.lay_out_code(ctx, index, listing, &mut layout),
            BlockKind::Paragraph | BlockKind::Heading(_) | BlockKind::Rule => {
                let paragraph = typography.paragraph(&document, block, block.text.clone(), self.base_look(block));
                let text = TextLayout::new(ctx, &paragraph, typography.width - indent);
                layout.height += text.size.y;
                layout.texts.push((vec2(indent, gap), text));
            }
        }
        layout
    }

    fn lay_out_code(&self, ctx: &Context, index: usize, listing: usize, layout: &mut BlockLayout) {
        let (block, blocks) = (&self.document.blocks()[index], &self.document.listing(listing).blocks);
        let padding = vec2(self.typography.em(0.9), self.typography.em(0.7));
        let room = self.typography.width - layout.indent - 2.0 * padding.x;
        let paragraph = self.typography.paragraph(&self.document, block, block.text.clone(), self.base_look(block));
        let text = TextLayout::new(ctx, &paragraph, if self.typography.is_compact { room } else { f32::INFINITY });
        let top = layout.gap + if index == blocks.start { padding.y } else { 0.0 };
        layout.height = top + text.size.y + if index + 1 == blocks.end { padding.y } else { 0.0 };
        (layout.group, layout.excess) = (Some(blocks.start), text.size.x - room);
        layout.texts.push((vec2(layout.indent + padding.x, top), text));
    }

    pub(super) fn base_look(&self, block: &Block) -> Look {
        let theme = self.typography.theme;
        let is_aside = |kind: &ContainerKind| matches!(kind, ContainerKind::Quote(None) | ContainerKind::Footnote(_));
        let is_muted = self.document.containers(block).any(|container| is_aside(&container.kind));
        Look::plain(self.typography.face(block.kind), if is_muted { theme.muted } else { theme.text })
    }
}
