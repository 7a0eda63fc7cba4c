//! The blocks that are on screen in this frame: drawing them, and finding places in them.

use std::ops::Range;
use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Color32, Id, Painter, Pos2, Rangef, Rect, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};
use mindle_document::BlockKind;

use super::{BlockLayout, Flow};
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
    /// Without the gap and the indent.
    pub fn body(&self) -> Rect {
        Rect::from_min_max(self.rect.min + vec2(self.layout.indent, self.layout.gap), self.rect.max)
    }

    fn texts(&self) -> impl Iterator<Item = (Pos2, &TextLayout)> {
        self.layout.texts.iter().map(|(corner, text)| (self.rect.min + *corner - vec2(self.shift, 0.0), text))
    }
}

/// A coloured ground behind a range of text.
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
        let texts = self.blocks.iter().flat_map(Placed::texts);
        texts.flat_map(move |(origin, text)| rects_in(text, origin, range, within))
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
    pub fn show(&mut self, ui: &Ui, id: Id, sheet: &Sheet, marks: &[Mark]) {
        let in_view: Vec<_> = sheet.blocks.iter().filter(|placed| ui.is_rect_visible(placed.rect)).collect();
        for placed in &in_view {
            self.paint_ornaments(ui.painter(), placed);
            let sides = placed.layout.group.map_or(Rangef::EVERYTHING, |_| placed.body().x_range());
            self.paint_text(
                &ui.painter().with_clip_rect(Rect::from_x_y_ranges(sides, Rangef::EVERYTHING)),
                placed,
                marks,
            );
            self.describe(ui, id, placed);
        }
        for group in in_view.chunk_by(|one, other| one.layout.group == other.layout.group) {
            self.scroll_sideways(ui, id, &group[0].layout, group[0].body() | group[group.len() - 1].body());
        }
    }

    fn paint_text(&self, painter: &Painter, placed: &Placed, marks: &[Mark]) {
        for (origin, text) in placed.texts() {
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
            text.paint(painter, origin, self.document.reading());
        }
    }

    /// Puts the block in the accessibility tree.
    fn describe(&self, ui: &Ui, id: Id, placed: &Placed) {
        let block = &self.document.blocks()[placed.index];
        let response = ui.interact(placed.body(), id.with(placed.index), Sense::hover());
        let text = &self.document.reading()[block.text.clone()];
        let level = if let BlockKind::Heading(level) = block.kind { Some(level) } else { None };
        response.widget_info(|| WidgetInfo::labeled(level.map_or(Role::Label, |_| Role::Heading), true, text));
        level.and_then(|level| ui.accesskit_node_builder(response.id, |node| node.set_level(level.into())));
    }

    fn scroll_sideways(&mut self, ui: &Ui, id: Id, layout: &BlockLayout, area: Rect) {
        let Some(sideways) = layout.group.and_then(|group| self.sideways.get(&group)).copied() else { return };
        let area = area.intersect(ui.clip_rect());
        let track = Rect::from_x_y_ranges(area.x_range().shrink(8.0), area.bottom() - 10.0..=area.bottom());
        let length = (track.width() * area.width() / (area.width() + sideways.excess)).max(24.0);
        let travel = (track.width() - length).max(1.0);
        let bar = ui.interact(track, id.with(("sideways", layout.group)), Sense::DRAG);
        let mut by = bar.drag_delta().x * sideways.excess / travel;
        if ui.rect_contains_pointer(area) {
            let wheel: Vec2 = ui.input(|input| input.smooth_scroll_delta);
            by -= if wheel.x.abs() > wheel.y.abs() { wheel.x } else { 0.0 };
        }
        if by != 0.0 {
            self.shift(layout, by);
            ui.ctx().request_repaint();
        }
        let corner = track.min + vec2(travel * sideways.offset / sideways.excess, 3.0);
        let strength = if bar.hovered() || bar.dragged() { 0.6 } else { 0.3 };
        let color = self.typography.theme.muted.gamma_multiply(strength);
        ui.painter().rect_filled(Rect::from_min_size(corner, vec2(length, 4.0)), 2.0, color);
    }

    /// Scrolls a wide listing or table sideways until `range` is in view.
    pub fn reveal_sideways(&mut self, placed: &Placed, range: &Range<usize>) {
        let room = placed.body().x_range().shrink(24.0);
        let first = placed.texts().flat_map(|(origin, text)| rects_in(text, origin, range, Rangef::EVERYTHING)).next();
        if let Some(rect) = first {
            self.shift(&placed.layout, (rect.right() - room.max).max(0.0).min(rect.left() - room.min));
        }
    }
}
