//! Asks, once, for the name that the person's notes will carry.

use egui::{Frame, Modal, Stroke, Ui};
use mindle_session::check_name;
use mindle_typeset::look::{Face, Family};

use crate::shared::Shared;
use crate::widgets::{Button, Field, floating, label, row, wrapped};

#[derive(Default)]
pub struct NameDialog {
    typed: Option<String>,
}

impl NameDialog {
    pub fn show(&mut self, ui: &Ui, shared: &mut Shared) {
        if shared.name().is_some() {
            return;
        }
        let theme = shared.theme;
        let id = ui.scope_id().with("name");
        let name = self.typed.get_or_insert_with(|| std::env::var("USER").unwrap_or_default());
        let modal =
            Modal::new(id).frame(floating(theme, 24).corner_radius(12)).backdrop_color(theme.page.gamma_multiply(0.7));
        let shown = modal.show(ui, |ui| {
            ui.set_width(320.0);
            ui.spacing_mut().item_spacing.y = 10.0;
            label(ui, "Welcome to Mindle", Face::new(Family::Serif, 24.0).weight(620.0), theme.text);
            wrapped(ui, "What name should your notes carry? Agents and teammates will see it.", Face::UI, theme.muted);
            if ui.memory(|memory| memory.focused().is_none()) {
                Field::focus(ui, id.with("field"), name, true);
            }
            let frame = Frame::new().stroke(Stroke::new(1.5, theme.accent)).corner_radius(7).inner_margin([10, 8]);
            let field = Field { face: Face::UI.size(14.0), ..Field::line(id.with("field"), name, "Your name") };
            let typed = frame.show(ui, |ui| field.show(ui)).inner;
            let checked = check_name(name);
            if let Some(problem) = checked.as_ref().err().filter(|_| !name.trim().is_empty()) {
                wrapped(ui, problem, Face::SMALL, theme.danger);
            }
            let button = |ui: &mut Ui| ui.add_enabled(checked.is_ok(), Button::primary("Start reading")).clicked();
            let is_done = row(ui, 30.0, button, |_| ()) || typed.is_submitted;
            checked.ok().filter(|_| is_done)
        });
        if let Some(name) = shown.inner {
            shared.change_settings(|settings| settings.name = Some(name));
            ui.request_repaint();
        }
    }
}
