//! How the page looks. The same rows are behind the bar's "Aa" and in Settings.

use egui::Ui;
use lucide_icons::Icon;
use mindle_session::{ColumnWidth, FontChoice, ThemeChoice};
use mindle_typeset::look::Face;

use crate::actions::UiAction;
use crate::panes::review::ReviewPane;
use crate::shared::Shared;
use crate::style::step_text;
use crate::widgets::{IconButton, choice, label, setting, switch};

/// Returns whether the action is one that changes the look. The size of text is that of the document, if there is one.
pub fn perform(action: UiAction, document: Option<&mut ReviewPane>, shared: &mut Shared) -> bool {
    let is_larger = action == UiAction::LargerText;
    let mut settings = shared.settings().clone();
    match action {
        UiAction::NextTheme if settings.theme == ThemeChoice::Sepia => settings.theme = ThemeChoice::Light,
        UiAction::NextTheme if shared.theme.is_dark => settings.theme = ThemeChoice::Sepia,
        UiAction::NextTheme => settings.theme = ThemeChoice::Dark,
        UiAction::LargerText | UiAction::SmallerText => match document {
            Some(pane) => pane.shown_page_mut().size.step(is_larger, &settings),
            None => settings.text_percent = step_text(settings.text_percent, is_larger),
        },
        UiAction::NormalText if let Some(pane) = document => pane.shown_page_mut().size.own_percent = None,
        UiAction::NormalText => settings.text_percent = 100,
        UiAction::Column(column) => settings.column = column,
        UiAction::ToggleChanges => settings.hides_changes = !settings.hides_changes,
        UiAction::SideBySide => settings.is_side_by_side = !settings.is_side_by_side,
        UiAction::SortByName => settings.sorts_by_name = !settings.sorts_by_name,
        UiAction::FoldWhiteSpace => settings.folds_white_space = !settings.folds_white_space,
        _ => return false,
    }
    if settings != *shared.settings() {
        shared.change_settings(|old| *old = settings);
    }
    true
}

/// With `document`, the size of text is that one's, and otherwise the usual one.
pub fn show(ui: &mut Ui, document: Option<&ReviewPane>, shared: &mut Shared) {
    use ColumnWidth::*;
    use FontChoice::*;
    use ThemeChoice::*;
    let mut settings = shared.settings().clone();
    ui.spacing_mut().item_spacing.y = 8.0;
    choice(ui, "Theme", &mut settings.theme, &[(Sepia, "Sepia"), (Light, "Light"), (Dark, "Dark"), (System, "System")]);
    choice(ui, "Font", &mut settings.font, &[(Serif, "Serif"), (Sans, "Sans"), (OpenDyslexic, "OpenDyslexic")]);
    choice(ui, "Column", &mut settings.column, &[(Narrow, "Narrow"), (Medium, "Medium"), (Wide, "Wide")]);
    settings.is_bionic =
        setting(ui, "Bionic", |ui| switch(ui, "Bionic reading", settings.is_bionic)).unwrap_or(settings.is_bionic);
    setting(ui, "Text size", |ui| {
        let steps =
            [(Icon::Minus, "Smaller text", UiAction::SmallerText), (Icon::Plus, "Larger text", UiAction::LargerText)];
        for (icon, name, action) in steps {
            if !ui.add(IconButton::new(icon, name).keys(document.and(action.keys()))).clicked() {
                continue;
            }
            if document.is_some() {
                shared.asked.borrow_mut().push(action);
            } else {
                settings.text_percent = step_text(settings.text_percent, action == UiAction::LargerText);
            }
        }
        let size = match document {
            Some(pane) => format!("{}%, for this document", pane.shown_page().size.percent(&settings)),
            None => format!("{}%", settings.text_percent),
        };
        label(ui, &size, Face::UI, shared.theme.muted);
    });
    if settings != *shared.settings() {
        shared.change_settings(|old| *old = settings);
    }
}
