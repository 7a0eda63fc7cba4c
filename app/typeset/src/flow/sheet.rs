//! The blocks that are on screen in this frame: drawing them, and finding places in them.

use std::ops::Range;
use std::sync::Arc;

use egui::{Color32, Id, Painter, Pos2, Rangef, Rect, Stroke, StrokeKind, Ui, vec2};
use mindle_document::{Document, Hunk};

use super::{BlockLayout, ExtraKind, Figure, Flow};
use crate::text::TextLayout;

#[derive(Clone)]
pub struct Placed {
    pub index: usize,
    /// The whole width of the column, with the gap above.
    pub rect: Rect,
    pub layout: Arc<BlockLayout>,
    /// How far it has been scrolled sideways.
    shift: f32,
}

impl Placed {
    pub fn at(index: usize, rect: Rect, layout: Arc<BlockLayout>) -> Self {
        Self { index, rect, layout, shift: 0.0 }
    }

    /// Without the gap and the indent.
    pub fn body(&self) -> Rect {
        Rect::from_min_max(
            self.rect.min + vec2(self.layout.indent, self.layout.gap),
            self.rect.max - vec2(0.0, self.layout.tail),
        )
    }

    pub fn figures(&self) -> impl Iterator<Item = (&Figure, Rect)> {
        let texts = self.texts().filter(|_| !self.layout.figures.is_empty());
        texts.flat_map(move |(origin, text)| {
            text.insets().filter_map(move |(range, rect)| {
                Some((self.layout.figure_at(range.start)?, rect.translate(origin.to_vec2())))
            })
        })
    }

    pub fn rects(&self, range: &Range<usize>, within: Rangef) -> impl Iterator<Item = Rect> {
        self.texts().flat_map(move |(origin, text)| rects_in(text, origin, range, within))
    }

    pub fn texts(&self) -> impl Iterator<Item = (Pos2, &TextLayout)> {
        self.layout.texts.iter().map(|(corner, text)| (self.rect.min + *corner - vec2(self.shift, 0.0), text))
    }

    /// `reading` is the text that it was laid out from.
    pub fn paint_text(&self, painter: &Painter, reading: &str, marks: &[Mark]) {
        for (origin, text) in self.texts() {
            text.paint_fills(painter, origin);
            for mark in marks {
                for rect in rects_in(text, origin, &mark.range, painter.clip_rect().y_range()) {
                    let rect = rect.expand2(vec2(0.5, 0.0));
                    painter.rect_filled(rect, 2.5, mark.fill);
                    if let Some(color) = mark.underline {
                        painter.hline(rect.x_range(), rect.bottom() - 1.0, Stroke::new(2.0, color));
                    }
                }
            }
            text.paint(painter, origin, reading);
        }
        for (corner, words, text) in &self.layout.asides {
            text.paint_fills(painter, self.rect.min + *corner);
            text.paint(painter, self.rect.min + *corner, words);
        }
    }
}

/// A coloured ground behind a range of text.
#[derive(Clone)]
pub struct Mark {
    pub range: Range<usize>,
    pub fill: Color32,
    pub underline: Option<Color32>,
}

#[derive(Clone, Default)]
pub struct Sheet {
    pub blocks: Vec<Placed>,
}

impl Sheet {
    pub fn range(&self) -> Range<usize> {
        let start = self.blocks.first().map_or(0, |placed| placed.layout.texts[0].1.range.start);
        start..self.blocks.last().and_then(|placed| placed.layout.texts.last()).map_or(0, |(_, text)| text.range.end)
    }

    pub fn find(&self, index: usize) -> Option<&Placed> {
        self.blocks.binary_search_by_key(&index, |placed| placed.index).ok().map(|at| &self.blocks[at])
    }

    /// What a change has put between blocks.
    pub fn extras_of(&self, hunk: usize) -> impl Iterator<Item = Rect> {
        self.blocks.iter().flat_map(move |placed| {
            let own = placed.layout.extras.iter().filter(move |extra| extra.hunk == hunk);
            own.map(|extra| {
                let gap = if let ExtraKind::Removed(_, block) = &extra.kind { block.gap } else { 0.0 };
                let top = placed.rect.top();
                Rect::from_x_y_ranges(placed.rect.x_range(), top + extra.heights.min + gap..=top + extra.heights.max)
            })
        })
    }

    /// The picture that is drawn for the text at `offset`.
    pub fn figure_at(&self, document: &Document, offset: usize) -> Option<&Figure> {
        self.find(document.block_at(offset))?.layout.figure_at(offset).filter(|figure| figure.problem().is_none())
    }

    /// As [`TextLayout::hit`]. A position above or below the sheet is its start or its end.
    pub fn hit(&self, position: Pos2) -> (usize, Option<usize>) {
        let Some(placed) = self.blocks.iter().find(|placed| position.y < placed.rect.bottom()) else {
            return (self.range().end, None);
        };
        if position.y < placed.body().top() {
            return (placed.layout.texts[0].1.range.start, None);
        }
        let left_of_pointer = placed.texts().take_while(|(origin, _)| origin.x - 12.0 <= position.x).last();
        let text = left_of_pointer.or_else(|| placed.texts().next());
        text.map_or((0, None), |(origin, text)| text.hit(position - origin.to_vec2()))
    }

    pub fn rects(&self, range: &Range<usize>, within: Rangef) -> impl Iterator<Item = Rect> {
        self.blocks.iter().flat_map(move |placed| placed.rects(range, within))
    }
}

fn rects_in(
    text: &TextLayout,
    origin: Pos2,
    range: &Range<usize>,
    within: Rangef,
) -> impl Iterator<Item = Rect> + use<> {
    let overlaps = range.start < text.range.end && text.range.start < range.end;
    let rects = overlaps.then(|| text.rects(range, Rangef::new(within.min - origin.y, within.max - origin.y)));
    rects.into_iter().flatten().map(move |rect| rect.translate(origin.to_vec2()))
}

impl Flow {
    pub fn place(&self, index: usize, layout: Arc<BlockLayout>, corner: Pos2) -> Placed {
        let rect = Rect::from_min_size(corner, vec2(self.typography.width, layout.height));
        Placed { index, rect, shift: self.shift_of(&layout), layout }
    }

    /// Later marks cover earlier ones.
    pub fn show(&mut self, ui: &mut Ui, id: Id, sheet: &Sheet, marks: &[Mark]) {
        let in_view: Vec<_> = sheet.blocks.iter().filter(|placed| ui.is_rect_visible(placed.rect)).collect();
        for placed in &in_view {
            self.paint_ornaments(ui.painter(), placed);
            let sides = placed.layout.group.map_or(Rangef::EVERYTHING, |_| placed.body().x_range());
            let painter = ui.painter().with_clip_rect(Rect::from_x_y_ranges(sides, Rangef::EVERYTHING));
            placed.paint_text(&painter, self.document.reading(), marks);
            self.paint_ink(&painter, placed);
            self.paint_figures(&painter, placed, marks);
            self.describe(ui, id, placed.index, placed.body());
            self.show_fold_handle(ui, id, placed);
        }
        // The page below is drawn ahead, so that it is there when it scrolls in.
        if let Some(last) = sheet.blocks.last() {
            self.prepare_paper(ui, last.index + 1);
        }
        for group in in_view.chunk_by(|one, other| one.layout.group == other.layout.group) {
            let area = (group[0].body() | group[group.len() - 1].body()).intersect(ui.clip_rect());
            self.scroll_sideways(ui, id, &group[0].layout, area);
            self.show_copy_button(ui, id, group[0], area);
        }
    }

    fn paint_figures(&self, painter: &Painter, placed: &Placed, marks: &[Mark]) {
        for (figure, rect) in placed.figures().filter(|(_, rect)| rect.intersects(painter.clip_rect())) {
            self.paint_figure(painter, figure, rect);
            let is_new = |hunk: &Hunk| hunk.insertions.iter().any(|new| new.contains(&figure.text.start));
            if figure.can_zoom() && self.hunks_near(&figure.text).1.iter().any(is_new) {
                let color = self.typography.theme.success.gamma_multiply(0.55);
                painter.rect_stroke(rect.expand(3.0), 4.0, Stroke::new(1.5, color), StrokeKind::Outside);
            }
            // An image hides the ground behind it, so a mark also goes around it.
            let covers = |mark: &&Mark| mark.range.start < figure.text.end && figure.text.start < mark.range.end;
            if let Some(mark) = marks.iter().rfind(covers).filter(|_| figure.can_zoom()) {
                painter.rect_stroke(rect, 2.0, Stroke::new(4.0, mark.fill), StrokeKind::Outside);
            }
        }
    }

    /// Scrolls a wide listing or table sideways until `range` is in view.
    pub fn reveal_sideways(&mut self, placed: &Placed, range: &Range<usize>) {
        let room = placed.body().x_range().shrink(24.0);
        let first = placed.rects(range, Rangef::EVERYTHING).next();
        if let Some(rect) = first {
            self.shift(&placed.layout, (rect.right() - room.max).max(0.0).min(rect.left() - room.min));
        }
    }
}
