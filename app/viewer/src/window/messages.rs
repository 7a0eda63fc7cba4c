//! What the window has to say that is about no one file: a strip that stays, or a toast that passes.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Label, Order, Ui};
use mindle_typeset::look::{Face, Theme};

use crate::widgets::{Tone, floating, notice};

const TOAST_TIME: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Messages {
    /// Each stays until it is dismissed.
    problems: Vec<String>,
    toast: Option<Toast>,
}

struct Toast {
    text: String,
    until: Instant,
}

impl Messages {
    pub fn say(&mut self, text: impl Into<String>) {
        self.toast = Some(Toast { text: text.into(), until: Instant::now() + TOAST_TIME });
    }

    pub fn report(&mut self, problem: String) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    pub(super) fn show_problems(&mut self, ui: &mut Ui) {
        self.problems.retain(|problem| notice(ui, Tone::Problem, problem, &["Dismiss"]).is_none());
    }

    pub(super) fn show_toast(&mut self, ui: &Ui) {
        let Some(toast) = &self.toast else { return };
        let Some(time_left) = toast.until.checked_duration_since(Instant::now()) else {
            self.toast = None;
            return;
        };
        ui.request_repaint_after(time_left);
        let theme = Theme::of(ui);
        let area = Area::new(ui.scope_id().with(&toast.text)).anchor(Align2::CENTER_BOTTOM, [0.0, -28.0]);
        area.order(Order::Foreground).interactable(false).show(ui, |ui| {
            floating(theme, [14, 9]).show(ui, |ui| ui.add(Label::new(Face::UI.job(&toast.text, theme.text)).wrap()));
        });
    }
}
