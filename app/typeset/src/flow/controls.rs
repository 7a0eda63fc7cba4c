//! What can be pressed or dragged on a block: copy, zoom, and the sideways scrollbar.

use egui::{Id, Rect, Response, Sense, StrokeKind, Ui, UiBuilder, Vec2, vec2};
use lucide_icons::Icon;
use mindle_document::BlockKind;

use super::{BlockLayout, Figure, Flow, Placed, Sheet};
use crate::controls::IconButton;

const COPIED_SECONDS: f64 = 1.5;

pub enum FigureIntent {
    Zoom(Figure),
    Note(Figure),
}

impl Flow {
    pub(super) fn show_copy_button(&self, ui: &mut Ui, id: Id, placed: &Placed, area: Rect) {
        let (BlockKind::Code(listing), Some(group)) = (self.document.blocks()[placed.index].kind, placed.layout.group)
        else {
            return;
        };
        let id = id.with(("copy", group));
        let now = ui.input(|input| input.time);
        let left = ui.data(|data| data.get_temp(id)).map_or(0.0, |pressed: f64| pressed + COPIED_SECONDS - now);
        if left > 0.0 {
            ui.request_repaint_after_secs(left as f32);
        }
        if self.corner_button(ui, id, area, 0, if left > 0.0 { Icon::Check } else { Icon::Copy }, "Copy code").clicked()
        {
            ui.copy_text(
                self.document.reading()[self.document.listing_text(self.document.listing(listing))].to_owned(),
            );
            ui.data_mut(|data| data.insert_temp(id, now));
        }
    }

    /// In the corner of each large picture and diagram.
    pub fn show_figure_buttons(&self, ui: &mut Ui, id: Id, sheet: &Sheet) -> Option<FigureIntent> {
        let mut intent = None;
        for (figure, rect) in sheet.blocks.iter().flat_map(Placed::figures) {
            let id = id.with(("figure", figure.text.start));
            let area = rect.intersect(ui.clip_rect());
            if rect.width() <= 160.0 || rect.height() <= 44.0 || !figure.can_zoom() || !area.is_positive() {
                continue;
            }
            if self.corner_button(ui, id.with(1), area, 1, Icon::MessageSquarePlus, "Note on this picture").clicked() {
                intent = Some(FigureIntent::Note(figure.clone()));
            }
            if self.corner_button(ui, id, area, 0, Icon::Maximize2, "Zoom").clicked() {
                intent = Some(FigureIntent::Zoom(figure.clone()));
            }
        }
        intent
    }

    /// It shows while the pointer is in `area` or the keyboard is on it. `place` counts from the right.
    fn corner_button(&self, ui: &mut Ui, id: Id, area: Rect, place: u8, icon: Icon, name: &str) -> Response {
        let theme = self.typography.theme;
        let is_near = ui.rect_contains_pointer(area);
        let rect = Rect::from_min_size(area.right_top() + vec2(-35.0 - 32.0 * f32::from(place), 7.0), vec2(28.0, 28.0));
        if is_near {
            ui.painter().rect(rect, 6.0, theme.raised, theme.line(), StrokeKind::Inside);
        }
        ui.new_child(UiBuilder::new().scope_id(id).max_rect(rect)).add(IconButton::new(icon, name).hidden(!is_near))
    }

    pub(super) fn scroll_sideways(&mut self, ui: &Ui, id: Id, layout: &BlockLayout, area: Rect) {
        let Some(sideways) = layout.group.and_then(|group| self.sideways.get(&group)).copied() else { return };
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
}
