//! How the page looks. The same rows are behind the bar's "Aa" and in Settings.

use egui::Ui;
use lucide_icons::Icon;
use mindle_session::{ColumnWidth, FontChoice, Settings, ThemeChoice};
use mindle_typeset::look::Face;

use crate::actions::UiAction;
use crate::shared::Shared;
use crate::widgets::{IconButton, choice, label, setting};

const TEXT_PERCENTS: [u16; 9] = [75, 85, 92, 100, 110, 120, 132, 145, 160];

/// Returns whether the action is one that changes the look.
pub fn perform(action: UiAction, shared: &mut Shared) -> bool {
    let mut settings = shared.settings().clone();
    match action {
        UiAction::NextTheme if settings.theme == ThemeChoice::Sepia => settings.theme = ThemeChoice::Light,
        UiAction::NextTheme if shared.theme.is_dark => settings.theme = ThemeChoice::Sepia,
        UiAction::NextTheme => settings.theme = ThemeChoice::Dark,
        UiAction::LargerText | UiAction::SmallerText => step_text(&mut settings, action),
        UiAction::NormalText => settings.text_percent = 100,
        UiAction::Column(column) => settings.column = column,
        UiAction::ToggleChanges => settings.hides_changes = !settings.hides_changes,
        UiAction::SideBySide => settings.is_side_by_side = !settings.is_side_by_side,
        UiAction::FoldWhiteSpace => settings.folds_white_space = !settings.folds_white_space,
        _ => return false,
    }
    shared.change_settings(|old| *old = settings);
    true
}

fn step_text(settings: &mut Settings, action: UiAction) {
    let now = settings.text_percent;
    let mut steps = TEXT_PERCENTS.into_iter();
    let next =
        if action == UiAction::LargerText { steps.find(|&step| step > now) } else { steps.rfind(|&step| step < now) };
    settings.text_percent = next.unwrap_or(now);
}

pub fn show(ui: &mut Ui, shared: &mut Shared) {
    use ColumnWidth::*;
    use FontChoice::*;
    use ThemeChoice::*;
    let mut settings = shared.settings().clone();
    ui.spacing_mut().item_spacing.y = 8.0;
    choice(ui, "Theme", &mut settings.theme, &[(Sepia, "Sepia"), (Light, "Light"), (Dark, "Dark"), (System, "System")]);
    choice(ui, "Font", &mut settings.font, &[(Serif, "Serif"), (Sans, "Sans"), (OpenDyslexic, "OpenDyslexic")]);
    choice(ui, "Column", &mut settings.column, &[(Narrow, "Narrow"), (Medium, "Medium"), (Wide, "Wide")]);
    choice(ui, "Reading", &mut settings.is_bionic, &[(false, "Plain"), (true, "Bionic")]);
    setting(ui, "Text size", |ui| {
        let steps =
            [(Icon::Minus, "Smaller text", UiAction::SmallerText), (Icon::Plus, "Larger text", UiAction::LargerText)];
        for (icon, name, action) in steps {
            if ui.add(IconButton::new(icon, name).keys(action.keys())).clicked() {
                step_text(&mut settings, action);
            }
        }
        label(ui, &format!("{}%", settings.text_percent), Face::UI, shared.theme.muted);
    });
    if settings != *shared.settings() {
        shared.change_settings(|old| *old = settings);
    }
}
