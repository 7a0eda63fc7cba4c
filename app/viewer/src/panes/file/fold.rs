//! The bar that stands for folded lines, and opens them.

use std::ops::Range;

use egui::accesskit::Role;
use egui::{Align, CursorIcon, Layout, Rect, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use mindle_typeset::look::{Face, Theme};

use super::FilePane;
use super::body::Kind;
use super::drawing::Drawing;
use super::items::name_of_fold;
use crate::widgets::{IconButton, icon, label, region, row};

/// A click opens so many rows of code.
const STEP: usize = 20;
/// It opens them all if fewer than this would be left.
const LEAST_LEFT: usize = 5;
const FACE: Face = Face::UI.size(12.0);

impl FilePane {
    pub(super) fn show_fold(&mut self, ui: &mut Ui, drawing: &Drawing<'_>, units: Range<usize>, room: Rect) {
        let holder = self.holder_of(ui, drawing.shared, units.end);
        let Some(text) = self.shown_text() else { return };
        let (theme, body) = (Theme::of(ui), &text.body);
        let name = name_of_fold(body, &text.stops, units.clone());
        let (beyond, indent) = if body.flow().is_some() { (6.0, 6.0) } else { (0.0, 12.0) };
        let left = drawing.style.left_of(ui.max_rect().center().x, body.width());
        let rect = Rect::from_x_y_ranges(
            left - beyond..=left + body.width() + beyond,
            room.bottom() - 27.0..=room.bottom() - 3.0,
        );
        let is_long = body.flow().is_none() && units.len() >= STEP + LEAST_LEFT;
        let [first, last] = [units.start..units.start + STEP, units.end.saturating_sub(STEP)..units.end];
        let nearest = if units.end == body.unit_count() { &first } else { &last };
        let response = ui.interact(rect, ui.scope_id().with(("fold", units.start)), Sense::click());
        let spoken = || if is_long { format!("Show {STEP} of {name}") } else { format!("Show {name}") };
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, spoken()));
        ui.painter().rect_filled(rect, 5.0, theme.wash.gamma_multiply(if response.hovered() { 1.0 } else { 0.45 }));
        let ui =
            &mut region(ui, &units.start.to_string(), rect.shrink2(vec2(indent, 0.0)), Layout::top_down(Align::Min));
        let choices = [
            (Icon::UnfoldVertical, "Show all of these lines", &units),
            (Icon::ArrowUpFromLine, "Show the last 20 lines", &last),
            (Icon::ArrowDownFromLine, "Show the first 20 lines", &first),
        ];
        let buttons = |ui: &mut Ui| {
            let mut chosen = None;
            for (sign, words, own) in choices.into_iter().filter(|_| is_long) {
                let is_clicked =
                    ui.add(IconButton::new(sign, words).small().hidden(!response.contains_pointer())).clicked();
                chosen = chosen.or(is_clicked.then_some(own));
            }
            chosen
        };
        let chosen = row(ui, rect.height(), buttons, |ui| {
            icon(ui, Icon::UnfoldVertical, 12.0, theme.muted);
            label(ui, &name, FACE, theme.muted);
            if let Some(holder) = holder {
                label(ui, &format!("· {holder}"), FACE, theme.muted);
            }
        });
        let is_clicked = response.on_hover_cursor(CursorIcon::PointingHand).clicked();
        if let Some(units) = chosen.or(is_clicked.then_some(if is_long { nearest } else { &units })) {
            self.open(units.clone());
            ui.request_repaint();
        }
    }

    /// The function or the type that a row of code is in.
    pub fn holder_of(&mut self, ui: &Ui, shared: &crate::shared::Shared, unit: usize) -> Option<String> {
        let body = &self.text.as_ref()?.body;
        let Kind::Rows(code) = &body.kind else { return None };
        let side = body.shape.side;
        let line = (unit < body.unit_count()).then(|| code.rows.lines_above(side, unit) + 1)?;
        self.definitions.around(ui, shared, &body.shape.texts[side], line)
    }
}
