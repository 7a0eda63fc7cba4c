//! A strip that stays until its cause is gone, and what an empty place says.

use egui::{Align, Frame, Layout, Ui, UiBuilder};
use lucide_icons::Icon;
use mindle_typeset::look::{Face, Theme};

use super::{Button, icon, wrapped};

#[derive(Clone, Copy)]
pub enum Tone {
    Information,
    Problem,
}

/// A strip across the window. Returns which of `buttons` was pressed; the first is the likely one.
pub fn notice(ui: &mut Ui, tone: Tone, text: &str, buttons: &[&str]) -> Option<usize> {
    let theme = Theme::of(ui);
    let (sign, color) = match tone {
        Tone::Information => (Icon::Info, theme.accent),
        Tone::Problem => (Icon::TriangleAlert, theme.danger),
    };
    let mut pressed = None;
    let strip = Frame::new().fill(theme.page.lerp_to_gamma(color, 0.08)).inner_margin([14, 7]).show(ui, |ui| {
        let row = UiBuilder::new().id_salt(text).layout(Layout::right_to_left(Align::Min));
        ui.scope_builder(row, |ui| {
            for (index, name) in buttons.iter().enumerate().rev() {
                let button = if index == 0 && buttons.len() > 1 { Button::outlined(name) } else { Button::quiet(name) };
                pressed = pressed.or(ui.add(button).clicked().then_some(index));
            }
            ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                Frame::new().inner_margin([0, 4]).show(ui, |ui| {
                    icon(ui, sign, 15.0, color);
                    ui.add_space(2.0);
                    wrapped(ui, text, Face::UI, theme.text);
                });
            });
        });
    });
    ui.painter().hline(ui.max_rect().x_range(), strip.response.rect.top() + 0.5, theme.line());
    pressed
}

pub fn empty_state(ui: &mut Ui, title: &str, advice: &str) {
    let theme = Theme::of(ui);
    ui.add_space(ui.max_rect().height() * 0.36);
    ui.vertical_centered(|ui| {
        icon(ui, Icon::BookOpenText, 30.0, theme.muted.gamma_multiply(0.6));
        ui.add_space(4.0);
        wrapped(ui, title, Face::STRONG.size(15.0), theme.text);
        wrapped(ui, advice, Face::UI, theme.muted);
        ui.add_space(8.0);
    });
}
