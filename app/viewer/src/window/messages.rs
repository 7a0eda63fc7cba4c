//! What the window has to say that is about no one file: a strip that stays, or a toast that passes.

use std::time::{Duration, Instant};

use egui::{Frame, Rect, Ui};
use mindle_typeset::look::{Face, Theme};

use crate::widgets::{Tone, bottom_bar, notice, wrapped};

const TOAST_TIME: Duration = Duration::from_secs(4);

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

    /// It takes its room from the bottom of `area`, so that it covers nothing. Returns the rest.
    pub(super) fn show_toast(&mut self, ui: &mut Ui, area: Rect) -> Rect {
        let Some(toast) = &self.toast else { return area };
        let Some(time_left) = toast.until.checked_duration_since(Instant::now()) else {
            self.toast = None;
            return area;
        };
        ui.request_repaint_after(time_left);
        bottom_bar(ui, "toast", area, |ui| {
            let text = |ui: &mut Ui| wrapped(ui, &toast.text, Face::UI, Theme::of(ui).text);
            Frame::new().inner_margin([16, 8]).show(ui, |ui| ui.vertical_centered(text));
        })
    }
}
