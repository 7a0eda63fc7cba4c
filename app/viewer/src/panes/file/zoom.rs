//! A diagram or an image over the whole page, to be magnified and moved about.

use std::sync::Arc;

use egui::{Align2, Area, CursorIcon, Key, Modifiers, Rect, Sense, Ui, Vec2, vec2};
use lucide_icons::Icon;
use mindle_typeset::flow::Figure;
use mindle_typeset::look::{Face, Theme};
use mindle_typeset::media::{Progress, Slot};

use crate::actions::UiAction;
use crate::shared::Shared;
use crate::widgets::{IconButton, floating, label};

const STEP: f32 = std::f32::consts::SQRT_2;

pub struct Zoom {
    /// What stands for it in the reading text.
    pub text: std::ops::Range<usize>,
    slot: Arc<Slot>,
    /// Relative to the size that fits the page.
    scale: f32,
    shift: Vec2,
}

impl Zoom {
    pub fn new(figure: &Figure) -> Self {
        Self { text: figure.text.clone(), slot: figure.slot.twin(), scale: 1.0, shift: Vec2::ZERO }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, shared: &Shared) -> bool {
        let Progress::Ready(picture) = self.slot.progress() else { return false };
        let area = ui.max_rect();
        let own = Vec2::from(picture.size);
        let fit = ((area.size() - vec2(48.0, 110.0)) / own).min_elem().clamp(0.01, 3.0);
        let response = ui.interact(area, ui.scope_id().with("zoom"), Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
        let [smaller, larger, fits, notes, closes] = controls(ui, fit * self.scale);
        if notes {
            shared.asked.borrow_mut().push(UiAction::Note);
        }

        let is_free = !ui.text_edit_focused();
        let presses = |key| {
            ui.input_mut(|input| if is_free { input.count_and_consume_key(Modifiers::NONE, key) as f32 } else { 0.0 })
        };
        let steps =
            presses(Key::Plus) + presses(Key::Equals) - presses(Key::Minus) + f32::from(larger) - f32::from(smaller);
        let arrows =
            vec2(presses(Key::ArrowLeft) - presses(Key::ArrowRight), presses(Key::ArrowUp) - presses(Key::ArrowDown));
        let pointed = response
            .hover_pos()
            .map(|at| ui.input(|input| (at - area.center(), input.zoom_delta(), input.smooth_scroll_delta)));
        let (pivot, pinch, wheel) = pointed.filter(|_| steps == 0.0).unwrap_or((Vec2::ZERO, 1.0, Vec2::ZERO));

        let scale = if fits { 1.0 } else { (self.scale * pinch * STEP.powf(steps)).clamp(0.25, 16.0) };
        let size = own * fit * scale;
        let shift = pivot + (self.shift - pivot) * scale / self.scale + response.drag_delta() + wheel + arrows * 80.0;
        let reach = ((size - area.size()) / 2.0 + Vec2::splat(60.0)).max(Vec2::ZERO);
        if self.scale != scale {
            self.scale = scale;
            ui.request_repaint();
        }
        self.shift = shift.clamp(-reach, reach);
        // Drawn again only at each step, and not for every frame of a pinch.
        let width = own.x * fit * STEP.powf((scale.log(STEP) - 0.01).ceil()) * ui.pixels_per_point();
        self.slot.paint(ui.painter(), Rect::from_center_size(area.center() + self.shift, size), width.round() as u32);
        !closes
    }
}

fn controls(ui: &Ui, scale: f32) -> [bool; 5] {
    let theme = Theme::of(ui);
    let area = Area::new(ui.scope_id().with("zoom controls")).pivot(Align2::CENTER_BOTTOM);
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let smaller = ui.add(IconButton::new(Icon::Minus, "Zoom out"));
        label(ui, &format!("{:.0}%", scale * 100.0), Face::UI, theme.muted);
        let larger = ui.add(IconButton::new(Icon::Plus, "Zoom in"));
        let fit = ui.add(IconButton::new(Icon::Scan, "Fit"));
        let note = ui.add(IconButton::new(Icon::MessageSquarePlus, "Add a note").keys(UiAction::Note.keys()));
        let close = ui.add(IconButton::new(Icon::X, "Close zoom"));
        [smaller, larger, fit, note, close].map(|button| button.clicked())
    };
    let area = area.fixed_pos(ui.max_rect().center_bottom() - vec2(0.0, 14.0));
    area.show(ui, |ui| floating(theme, 3).show(ui, |ui| ui.horizontal(buttons).inner).inner).inner
}
