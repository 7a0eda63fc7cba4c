//! How the page looks. The same rows are behind the bar's "Aa" and in Settings.

use egui::{Align, Layout, Ui, vec2};
use lucide_icons::Icon;
use mindle_session::{ColumnWidth, FontChoice, ThemeChoice};
use mindle_typeset::look::{Face, Theme};

use super::Window;
use crate::actions::UiAction;
use crate::shared::Shared;
use crate::widgets::{IconButton, label, row, segments};

impl Window {
    pub(super) fn show_appearance(&mut self, ui: &mut Ui, shared: &mut Shared) {
        use ColumnWidth::*;
        use FontChoice::*;
        use ThemeChoice::*;
        let (theme, mut settings) = (shared.theme, shared.settings().clone());
        ui.spacing_mut().item_spacing.y = 8.0;
        choose(
            ui,
            "Theme",
            &mut settings.theme,
            &[(Sepia, "Sepia"), (Light, "Light"), (Dark, "Dark"), (System, "System")],
        );
        choose(ui, "Font", &mut settings.font, &[(Serif, "Serif"), (Sans, "Sans"), (OpenDyslexic, "OpenDyslexic")]);
        choose(ui, "Column", &mut settings.column, &[(Narrow, "Narrow"), (Medium, "Medium"), (Wide, "Wide")]);
        choose(ui, "Reading", &mut settings.is_bionic, &[(false, "Plain"), (true, "Bionic")]);
        setting(ui, "Text size", |ui| {
            let steps = [
                (Icon::Minus, "Smaller text", UiAction::SmallerText),
                (Icon::Plus, "Larger text", UiAction::LargerText),
            ];
            for (icon, name, action) in steps {
                self.chosen.extend(ui.add(IconButton::new(icon, name).keys(action.keys())).clicked().then_some(action));
            }
            label(ui, &format!("{}%", settings.text_percent), Face::UI, theme.muted);
        });
        if settings != *shared.settings() {
            shared.change_settings(|old| *old = settings);
        }
    }
}

/// A name with its control beside it.
pub fn setting(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width() - 74.0, 28.0);
    let right = |ui: &mut Ui| {
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            control(ui);
        })
    };
    row(ui, size.y, right, |ui| drop(label(ui, name, Face::UI, Theme::of(ui).text)));
}

fn choose<T: Copy + PartialEq>(ui: &mut Ui, name: &str, value: &mut T, choices: &[(T, &str)]) {
    setting(ui, name, |ui| *value = segments(ui, *value, choices).unwrap_or(*value));
}
