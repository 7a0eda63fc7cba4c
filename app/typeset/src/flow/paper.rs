//! The pages of a PDF. The paper is drawn first, then the marks, then the page's ink.

use std::ops::RangeInclusive;

use egui::{Context, Painter, Pos2, Rect, Stroke, StrokeKind, vec2};
use mindle_pdf::Area;

use super::{BlockLayout, Figure, Flow, Placed};
use crate::look::Face;
use crate::media::{Progress, Slot};
use crate::text::{Look, Paragraph, TextLayout};

const NO_TEXT: &str = "It has no text, since it is a scan, a picture or blank.";
const HOW_TO_NOTE: &str = "Drag over a part to note that.";

/// A page where it is on the screen.
#[derive(Clone, Copy)]
pub struct Paper {
    pub page: usize,
    pub rect: Rect,
    /// Of the screen's points to the page's.
    pub scale: f32,
}

impl Paper {
    /// The nearest point on the page.
    pub fn point_at(&self, position: Pos2) -> [f32; 2] {
        ((self.rect.clamp(position) - self.rect.min) / self.scale).into()
    }

    pub fn rect_of(&self, [left, top, right, bottom]: Area) -> Rect {
        Rect::from_min_max(
            self.rect.min + vec2(left, top) * self.scale,
            self.rect.min + vec2(right, bottom) * self.scale,
        )
    }
}

impl Flow {
    pub fn paper(&self, placed: &Placed) -> Option<Paper> {
        let size = self.base.pdf.as_ref()?.pages().get(placed.index)?.size;
        Some(Paper { page: placed.index, rect: paper_of(placed), scale: self.scale_of(size) })
    }

    pub(super) fn lay_out_paper(&self, ctx: &Context, index: usize, layout: &mut BlockLayout) {
        let pdf = self.base.pdf.as_ref().expect("only a document that was read from a file is shown");
        let page = &pdf.pages()[index];
        let range = self.document.blocks()[index].text.clone();
        let typography = &self.typography;
        let text = TextLayout::over_page(page, range.clone(), self.scale_of(page.size));
        let left = ((typography.width - text.size.x) / 2.0).max(0.0).round();
        layout.group = Some(0);
        layout.excess = text.size.x - typography.width;
        layout.height += text.size.y.round();
        layout.texts.push((vec2(left, layout.gap), text));

        let mut caption = format!("Page {} of {}", index + 1, self.block_count());
        if let Some(label) = pdf.navigation().labels.get(index).filter(|label| **label != (index + 1).to_string()) {
            caption = format!("Page {label} ({} of {})", index + 1, self.block_count());
        }
        if page.lines.is_empty() && pdf.has_text() {
            caption =
                if pdf.is_picture() { HOW_TO_NOTE.to_owned() } else { format!("{caption}. {NO_TEXT} {HOW_TO_NOTE}") };
            layout.figures.push(Figure { text: range, slot: Slot::of_page(pdf, index) });
        }
        let paragraph = Paragraph::plain(&caption, Look::plain(Face::SMALL, typography.theme.muted), 16.0);
        let lines =
            TextLayout::new(ctx, &Paragraph { align: Some(egui::Align::Center), ..paragraph }, typography.width);
        layout.tail = 8.0 + lines.size.y;
        layout.asides.push((vec2(0.0, layout.height + 8.0), caption, lines));
        layout.height += layout.tail;
    }

    /// A page as narrow as a till receipt would be endless at the column's width.
    pub fn scale_of(&self, [width, height]: [f32; 2]) -> f32 {
        self.typography.paper_width / width.max(height / 4.0)
    }

    /// Has a page drawn at the size that it will be shown at.
    pub(super) fn prepare_paper(&self, ctx: &Context, index: usize) {
        let (Some(pdf), Some(slot)) = (&self.base.pdf, self.papers.get(&index)) else { return };
        let size = pdf.pages()[index].size;
        slot.prepare(ctx, (size[0] * self.scale_of(size) * ctx.pixels_per_point()).round() as u32);
    }

    /// Keeps the pictures of these pages and their neighbours, and no others.
    pub fn keep_papers(&mut self, pages: RangeInclusive<usize>) {
        let Some(pdf) = self.base.pdf.as_ref() else { return };
        let kept = pages.start().saturating_sub(1)..self.document.blocks().len().min(pages.end() + 2);
        self.papers.retain(|page, _| kept.contains(page));
        for page in kept {
            self.papers.entry(page).or_insert_with(|| Slot::of_page(pdf, page));
        }
    }

    pub(super) fn paint_paper(&self, painter: &Painter, placed: &Placed) {
        let theme = self.typography.theme;
        let paper = paper_of(placed).intersect(placed.body());
        painter.add(theme.lift(8).as_shape(paper, 2.0));
        // A picture's colours must be its own.
        let fill = if self.base.pdf.as_ref().is_some_and(|pdf| pdf.is_picture()) {
            egui::Color32::WHITE
        } else {
            theme.paper()
        };
        painter.rect(paper, 2.0, fill, Stroke::new(1.0, theme.hairline), StrokeKind::Outside);
    }

    pub(super) fn paint_ink(&self, painter: &Painter, placed: &Placed) {
        let (Some(slot), paper) = (self.papers.get(&placed.index), paper_of(placed)) else { return };
        slot.paint(painter, paper, (paper.width() * painter.pixels_per_point()).round() as u32);
        if let Progress::Failed(cause) = slot.progress() {
            let color = self.typography.theme.on_paper().danger;
            let galley = painter.layout_job(Face::UI.job(format!("Cannot draw this page: {cause}."), color));
            painter.galley(paper.min + vec2(24.0, 24.0), galley, color);
        }
    }
}

fn paper_of(placed: &Placed) -> Rect {
    placed.texts().next().map_or(Rect::NOTHING, |(corner, text)| Rect::from_min_size(corner, text.size))
}
