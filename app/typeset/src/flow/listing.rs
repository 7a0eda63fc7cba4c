//! Code: a listing in a document, or a whole source file with its lines numbered.

use egui::{Align2, Context, CornerRadius, Painter, pos2, vec2};
use mindle_document::{BlockKind, Form, LINES_PER_CODE_BLOCK};

use super::{BlockLayout, Flow, Medium, Placed};
use crate::look::{Face, Family};
use crate::text::{Look, Paragraph, TextLayout};

/// The width of a digit of the code's font, in its ems.
const DIGIT: f32 = 0.6;

/// Of its own size, at which a diagram's labels are about ten points.
const SMALLEST_PICTURE: f32 = 0.7;

impl Flow {
    pub(super) fn lay_out_listing(&mut self, ctx: &Context, index: usize, number: usize, layout: &mut BlockLayout) {
        let document = self.document.clone();
        let block = &document.blocks()[index];
        let listing = document.listing(number);
        if listing.is_picture() {
            let (figure, paragraph) = self.fenced_figure(ctx, listing);
            layout.figures.push(figure);
            if let Some(paragraph) = paragraph {
                self.fill_with_picture(ctx, index, paragraph, layout);
                return;
            }
        }
        let mut paragraph = self.typography.paragraph(&document, block, block.text.clone(), self.base_look(block));
        if !listing.language.is_empty() {
            let code = document.listing_text(listing);
            let lines = block.text.start - code.start..block.text.end - code.start;
            let colors = self.colors.entry(number).or_default();
            let tokens = colors.of_lines(ctx, &listing.language, &document.reading()[code.clone()], &lines);
            let own =
                tokens.into_iter().map(|(range, token)| (code.start + range.start..code.start + range.end, token));
            let theme = self.typography.theme;
            paragraph.restyle(own.collect(), |span, token| span.look.color = theme.token(*token));
        }
        if let Some(gutter) = self.gutter() {
            layout.indent = gutter;
            self.fill_column(ctx, paragraph, layout);
            return;
        }

        let padding = vec2(self.typography.em(0.9), self.typography.em(0.7));
        let blocks = &listing.blocks;
        let room = self.typography.width - layout.indent - 2.0 * padding.x;
        let text =
            self.set_text(ctx, paragraph, if self.typography.medium == Medium::Page { f32::INFINITY } else { room });
        let mut top = layout.gap + if index == blocks.start { padding.y } else { 0.0 };
        if index == blocks.start && !listing.caption.is_empty() {
            let look = Look::plain(Face::new(Family::Sans, self.typography.em(0.66)), self.typography.theme.muted);
            let caption =
                TextLayout::new(ctx, &Paragraph::plain(&listing.caption, look, self.typography.em(1.0)), room);
            let corner = vec2(layout.indent + padding.x, top);
            top += caption.size.y + padding.y / 2.0;
            layout.asides.push((corner, listing.caption.clone(), caption));
        }
        layout.height = top + text.size.y + if index + 1 == blocks.end { padding.y } else { 0.0 };
        layout.group = Some(blocks.start);
        layout.excess = text.size.x - room;
        layout.texts.push((vec2(layout.indent + padding.x, top), text));
    }

    /// A wide picture shrinks until its text would be too small to read, and then scrolls.
    fn fill_with_picture(&self, ctx: &Context, index: usize, paragraph: Paragraph<'_>, layout: &mut BlockLayout) {
        let room = self.typography.width - layout.indent;
        let narrowest = paragraph.spans[0].inset.map_or(0.0, |inset| inset.size.x * SMALLEST_PICTURE);
        if narrowest <= room || self.typography.medium != Medium::Page {
            self.fill_column(ctx, paragraph, layout);
            return;
        }
        let text = self.set_text(ctx, paragraph, narrowest);
        layout.height += text.size.y;
        layout.group = Some(index);
        layout.excess = narrowest - room;
        layout.texts.push((vec2(layout.indent, layout.gap), text));
    }

    /// The room for line numbers, if the document is a source file.
    fn gutter(&self) -> Option<f32> {
        let digits = (self.block_count() * LINES_PER_CODE_BLOCK).ilog10() + 1;
        let width = (digits + 3) as f32 * DIGIT * self.typography.face(BlockKind::Code(0)).size;
        matches!(self.document.form(), Form::Code { .. }).then_some(width.round())
    }

    pub(super) fn paint_listing_ground(&self, painter: &Painter, placed: &Placed, listing: usize) {
        let blocks = &self.document.listing(listing).blocks;
        let fill = self.typography.theme.code_fill;
        let [top, bottom] = [blocks.start, blocks.end - 1].map(|end| if end == placed.index { 8 } else { 0 });
        if placed.figures().next().is_some() {
            return;
        }
        if placed.layout.group.is_some() {
            painter.rect_filled(placed.body(), CornerRadius { nw: top, ne: top, sw: bottom, se: bottom }, fill);
        } else if placed.layout.figures.is_empty() {
            self.paint_line_numbers(painter, placed);
        }
    }

    fn paint_line_numbers(&self, painter: &Painter, placed: &Placed) {
        let face = self.typography.face(BlockKind::Code(0));
        let color = self.typography.theme.muted.gamma_multiply(0.75);
        let ((corner, text), reading) = (&placed.layout.texts[0], self.document.reading());
        let origin = placed.rect.min + *corner;
        let mut previous = None;
        // Lines of deleted text have no offsets of their own, and no number.
        let starts = text.lines.iter().filter(|line| {
            let start = line.range.start;
            (start == 0 || reading[..start].ends_with('\n')) && previous.replace(start) != Some(start)
        });
        let goes_on = text.range.start > 0 && !reading[..text.range.start].ends_with('\n');
        let first = self.document.blocks()[placed.index].lines_before + 1 + u32::from(goes_on);
        for (line, number) in starts.zip(first..) {
            if painter.clip_rect().y_range().intersects((origin.y + line.top..=origin.y + line.bottom).into()) {
                let galley = painter.layout_job(face.job(number.to_string(), color));
                let ascent = galley.rows[0].glyphs[0].pos.y;
                let end = pos2(origin.x - 2.5 * DIGIT * face.size, origin.y + line.baseline - ascent);
                painter.galley(Align2::RIGHT_TOP.anchor_size(end, galley.size()).min, galley, color);
            }
        }
    }
}
