//! The sheet that lists the single letters.

use egui::Ui;
use mindle_typeset::look::{Face, Family, Theme};

use crate::actions::{LETTERS, UiAction};
use crate::intent::Intent;
use crate::widgets::{Button, dialog, label, row};

/// Returns whether it stays open.
pub fn show(ui: &Ui, intents: &mut Vec<Intent>) -> bool {
    let theme = Theme::of(ui);
    let shown = dialog(ui, "letters", 18).show(ui, |ui| {
        ui.set_width(300.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let all = |ui: &mut Ui| ui.add(Button::quiet("All keys…")).clicked();
        let wants_all = row(ui, 32.0, all, |ui| label(ui, "Keys for reviewing", Face::STRONG.size(15.0), theme.text));
        for (letter, action) in LETTERS {
            let key = |ui: &mut Ui| label(ui, &letter.to_string(), Face::new(Family::Mono, 13.0), theme.accent);
            row(ui, 24.0, key, |ui| label(ui, action.name(), Face::UI, theme.text));
        }
        wants_all
    });
    intents.extend(shown.inner.then_some(Intent::Act(UiAction::ShowKeys)));
    !shown.inner && !shown.should_close()
}
