use egui::accesskit::Role;
use egui::{Color32, Rect, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use mindle_typeset::look::{Face, Theme};

use super::{label, paint_focus, row};

/// A row of choices that fills the width. Returns the one that was pressed.
pub fn segments<T: Copy + PartialEq>(ui: &mut Ui, current: T, choices: &[(T, &str)]) -> Option<T> {
    let (theme, (id, track)) = (Theme::of(ui), ui.allocate_space(vec2(ui.available_width(), 28.0)));
    ui.painter().rect_filled(track, 7.0, theme.wash);
    let galleys: Vec<_> = choices
        .iter()
        .map(|choice| ui.painter().layout_job(Face::UI.size(12.5).job(choice.1, Color32::PLACEHOLDER)))
        .collect();
    let spare =
        (track.width() - 4.0 - galleys.iter().map(|galley| galley.size().x).sum::<f32>()) / choices.len() as f32;
    let mut corner = track.min + vec2(2.0, 2.0);
    let mut pressed = None;
    for (&(choice, name), galley) in choices.iter().zip(galleys) {
        let rect = Rect::from_min_size(corner, vec2(galley.size().x + spare, 24.0));
        let response = ui.interact(rect, id.with(name), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, choice == current, name));
        if choice == current {
            let fill = if theme.is_dark { theme.raised.lerp_to_gamma(theme.text, 0.14) } else { theme.raised };
            ui.painter().rect(rect, 5.5, fill, theme.line(), StrokeKind::Inside);
        }
        let ink = if choice == current || response.hovered() { theme.text } else { theme.muted };
        ui.painter().galley(rect.center() - galley.size() / 2.0, galley, ink);
        paint_focus(ui, &response, 5.5);
        corner.x = rect.right();
        pressed = pressed.or(response.clicked().then_some(choice));
    }
    pressed
}

/// Returns what it has been switched to.
pub fn switch(ui: &mut Ui, name: &str, is_on: bool) -> Option<bool> {
    let theme = Theme::of(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(36.0, 20.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Switch, true, is_on, name));
    ui.painter().rect_filled(rect, 10.0, if is_on { theme.accent } else { theme.muted.gamma_multiply(0.45) });
    let knob = if is_on { rect.right_center() - vec2(10.0, 0.0) } else { rect.left_center() + vec2(10.0, 0.0) };
    ui.painter().circle_filled(knob, 8.0, if theme.is_dark && !is_on { theme.text } else { theme.on_accent });
    paint_focus(ui, &response.clone().with_new_rect(rect.expand(3.0)), 13.0);
    response.clicked().then_some(!is_on)
}

pub fn swatch(ui: &mut Ui, color: Color32, name: &str, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(28.0, 28.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, is_chosen, name));
    ui.painter().circle_filled(rect.center(), 8.5, color);
    if is_chosen {
        ui.painter().circle_stroke(rect.center(), 11.0, Stroke::new(1.5, color));
    }
    paint_focus(ui, &response, 14.0);
    response
}

/// A name with its control beside it.
pub fn setting<T>(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui) -> T) -> T {
    let size = egui::vec2(ui.available_width() - 74.0, 28.0);
    let right = |ui: &mut Ui| {
        let filled = |ui: &mut Ui| {
            ui.set_min_size(size);
            control(ui)
        };
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), filled).inner
    };
    row(ui, size.y, right, |ui| label(ui, name, Face::UI, Theme::of(ui).text))
}

/// A [`setting`] that is one of a few values.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, name: &str, value: &mut T, choices: &[(T, &str)]) {
    if let Some(chosen) = setting(ui, name, |ui| segments(ui, *value, choices)) {
        *value = chosen;
    }
}
