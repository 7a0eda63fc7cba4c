//! Lays out one block.

use std::ops::Range;
use std::sync::Arc;

use egui::{Align, Context, Vec2, vec2};
use mindle_document::{Block, BlockKind, ContainerKind};

use super::{Extra, Figure, Flow};
use crate::look::{Face, Family};
use crate::text::{Look, Paragraph, TextLayout};

/// Positions are from the left of the column and the top of the gap above the block.
#[derive(Default)]
pub struct BlockLayout {
    /// With `title_height`.
    pub gap: f32,
    /// The room for the title of an alert that starts here.
    pub title_height: f32,
    /// With the gap.
    pub height: f32,
    pub indent: f32,
    /// It reads from right to left, so its indent and its markers are on the right.
    pub is_mirrored: bool,
    /// One for each cell of a row; otherwise just one.
    pub texts: Vec<(Vec2, TextLayout)>,
    pub figures: Vec<Figure>,
    /// What changes have put above it, or below the last block.
    pub extras: Vec<Extra>,
    /// The deleted words within it, as a layout of the earlier text that lies over them.
    pub ghosts: Option<Arc<BlockLayout>>,
    pub is_of_ghosts: bool,
    /// Text that is not the document's: a change's label, and why a picture cannot be shown.
    pub asides: Vec<(Vec2, String, TextLayout)>,
    /// How much of the height is below the block itself.
    pub tail: f32,
    /// The first block of the listing or table that scrolls sideways with this one.
    pub group: Option<usize>,
    /// Where a row has no rule under it, since a cell goes on into the next row.
    pub rule_gaps: Vec<egui::Rangef>,
    /// The cells that span columns, which are shaded.
    pub wide_cells: Vec<egui::Rangef>,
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

    fn take_ghosts(&mut self) -> Option<Arc<Self>> {
        let texts: Vec<_> =
            self.texts.iter_mut().filter_map(|(corner, text)| Some((*corner, *text.ghosts.take()?))).collect();
        let Self { gap, height, indent, group, .. } = *self;
        (!texts.is_empty())
            .then(|| Arc::new(Self { gap, height, indent, group, texts, is_of_ghosts: true, ..Self::default() }))
    }

    pub fn figure_at(&self, offset: usize) -> Option<&Figure> {
        self.figures
            .get(self.figures.partition_point(|figure| figure.text.end <= offset))
            .filter(|object| object.text.contains(&offset))
    }
}

impl Flow {
    pub(super) fn lay_out(&mut self, ctx: &Context, index: usize) -> BlockLayout {
        let document = self.document.clone();
        let typography = self.typography;
        let block = &document.blocks()[index];
        let starts_alert = |container: &mindle_document::Container| {
            matches!(container.kind, ContainerKind::Quote(Some(_))) && container.blocks.start == index
        };
        let title_height = if document.containers(block).any(starts_alert) { typography.em(1.6) } else { 0.0 };
        let gap = index.checked_sub(1).map_or(0.0, |previous| typography.gap(&document.blocks()[previous], block));
        let gap = gap + if self.is_at_edge_of_footnotes(index) { typography.em(1.6) } else { 0.0 };
        let indent: f32 = document.containers(block).map(|container| typography.indent(&container.kind)).sum();
        let indent = indent.min(typography.width * 0.7);
        let mut layout = BlockLayout { title_height, indent, ..BlockLayout::default() };
        self.lay_out_removed(ctx, index, &mut layout);
        layout.height += if layout.extras.is_empty() || block.is_tight { gap } else { gap.max(typography.em(0.6)) };
        self.lay_out_remarks(ctx, index, &mut layout);
        layout.height += title_height;
        layout.gap = layout.height;
        match block.kind {
            BlockKind::Page => self.lay_out_paper(ctx, index, &mut layout),
            BlockKind::Row(table) => self.lay_out_row(ctx, index, table, &mut layout),
            BlockKind::Code(listing) => self.lay_out_listing(ctx, index, listing, &mut layout),
            BlockKind::Paragraph | BlockKind::Heading(_) | BlockKind::Rule => {
                let (paragraph, figures) = self.prose(ctx, block, block.text.clone(), self.base_look(block));
                self.fill_column(ctx, paragraph, &mut layout);
                layout.figures = figures;
                let is_in_fold =
                    document.containers(block).any(|container| matches!(container.kind, ContainerKind::Fold { .. }));
                let (corner, text) = &mut layout.texts[0];
                if text.is_right_to_left && !is_in_fold {
                    corner.x = 0.0;
                    layout.is_mirrored = true;
                }
            }
        }
        self.lay_out_problem(ctx, &mut layout);
        layout.ghosts = layout.take_ghosts();
        if index + 1 == self.block_count() {
            let height = layout.height;
            self.lay_out_removed(ctx, index + 1, &mut layout);
            layout.tail += layout.height - height;
        }
        layout
    }

    /// Part of a block that is not code, with its links and pictures.
    pub(super) fn prose(
        &self,
        ctx: &Context,
        block: &Block,
        range: Range<usize>,
        look: Look,
    ) -> (Paragraph<'_>, Vec<Figure>) {
        let range = range.start..range.start + self.document.reading()[range].trim_end_matches([' ', '\n']).len();
        let mut paragraph = self.typography.paragraph(&self.document, block, range.clone(), look);
        paragraph.align = block.is_centred.then_some(Align::Center);
        let figures = self.set_figures(ctx, &mut paragraph);
        let urls = self.document.bare_urls(range).into_iter().map(|url| (url, self.typography.theme.accent));
        paragraph.restyle(urls.collect(), |span, color| (span.look.color, span.look.is_underlined) = (*color, true));
        if self.typography.is_bionic && block.kind == BlockKind::Paragraph {
            self.typography.embolden_word_starts(&mut paragraph);
        }
        (paragraph, figures)
    }

    pub(super) fn fill_column(&self, ctx: &Context, paragraph: Paragraph<'_>, layout: &mut BlockLayout) {
        let text = self.set_text(ctx, paragraph, self.typography.width - layout.indent);
        layout.height += text.size.y;
        layout.texts.push((vec2(layout.indent, layout.gap), text));
    }

    fn lay_out_problem(&self, ctx: &Context, layout: &mut BlockLayout) {
        let text = layout.figures.iter().filter_map(Figure::problem).take(5).collect::<Vec<_>>().join("\n");
        if !text.is_empty() {
            let typography = &self.typography;
            let left = layout.texts[0].0.x.max(layout.indent);
            let look = Look::plain(Face::new(Family::Sans, typography.em(0.68).max(11.0)), typography.theme.danger);
            let width = typography.width - left - (left - layout.indent);
            let lines = TextLayout::new(ctx, &Paragraph::plain(&text, look, typography.em(1.05)), width);
            let corner = vec2(left, layout.height);
            layout.height += lines.size.y + left - layout.indent;
            layout.asides.push((corner, text, lines));
        }
    }

    pub(super) fn is_in_footnote(&self, block: &Block) -> bool {
        self.document.containers(block).any(|container| matches!(container.kind, ContainerKind::Footnote(_)))
    }

    /// A short rule sets footnotes apart from the text above them, and from any below.
    pub(super) fn is_at_edge_of_footnotes(&self, index: usize) -> bool {
        let blocks = self.document.blocks();
        index > 0 && self.is_in_footnote(&blocks[index]) != self.is_in_footnote(&blocks[index - 1])
    }

    pub(super) fn base_look(&self, block: &Block) -> Look {
        let theme = self.typography.theme;
        let is_aside = |kind: &ContainerKind| matches!(kind, ContainerKind::Quote(None) | ContainerKind::Footnote(_));
        let is_muted = self.document.containers(block).any(|container| is_aside(&container.kind));
        let face = self.typography.face(block.kind);
        let is_footnote = self.is_in_footnote(block);
        let face = if is_footnote { face.size((face.size * 0.88).round()) } else { face };
        Look::plain(face, if is_muted { theme.muted } else { theme.text })
    }
}
