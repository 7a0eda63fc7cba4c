//! The theme, the text size and the column, behind the bar's "Aa".

use egui::Ui;
use lucide_icons::Icon;
use mindle_session::{ColumnWidth, ThemeChoice};

use super::Window;
use crate::actions::Action;
use crate::look::Face;
use crate::shared::Shared;
use crate::widgets::{IconButton, MenuItem, label, menu_heading, menu_rule, row};

impl Window {
    pub(super) fn show_appearance(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let (theme, percent) = (shared.theme, format!("{}%", shared.settings.text_percent));
        let stepper = |ui: &mut Ui| {
            let larger = ui.add(IconButton::new(Icon::Plus, "Larger text").keys(Action::LargerText.keys()));
            label(ui, &percent, Face::UI, theme.muted);
            [larger, ui.add(IconButton::new(Icon::Minus, "Smaller text").keys(Action::SmallerText.keys()))]
        };
        let steps = row(ui, 30.0, stepper, |ui| {
            ui.add_space(8.0);
            label(ui, "Text size", Face::UI, theme.text);
        });
        self.chosen.extend(
            steps
                .iter()
                .zip([Action::LargerText, Action::SmallerText])
                .filter(|step| step.0.clicked())
                .map(|step| step.1),
        );

        menu_rule(ui);
        menu_heading(ui, "Theme");
        let themes = [
            (ThemeChoice::Sepia, "Sepia"),
            (ThemeChoice::Light, "Light"),
            (ThemeChoice::Dark, "Dark"),
            (ThemeChoice::System, "Follow the system"),
        ];
        for (choice, name) in themes {
            if ui.add(MenuItem::new(name).checked(shared.settings.theme == choice)).clicked() {
                shared.change_settings(|settings| settings.theme = choice);
            }
        }
        menu_rule(ui);
        menu_heading(ui, "Column");
        for (column, name) in
            [(ColumnWidth::Narrow, "Narrow"), (ColumnWidth::Medium, "Medium"), (ColumnWidth::Wide, "Wide")]
        {
            let item =
                MenuItem::new(name).checked(shared.settings.column == column).detail(Action::Column(column).keys());
            if ui.add(item).clicked() {
                self.chosen.push(Action::Column(column));
            }
        }
    }
}
