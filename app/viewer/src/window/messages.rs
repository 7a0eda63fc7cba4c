//! What the window has to say that is about no one file: a strip that stays, or a toast that passes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Frame, Rect, Ui};
use mindle_session::{Request, Snapshot};
use mindle_sources::Origin;
use mindle_typeset::look::{Face, Theme};

use crate::shared::{Destination, FollowUp, Shared};
use crate::widgets::{Tone, bottom_bar, notice, wrapped};

const MAX_QUESTIONS: usize = 3;
const TOAST_TIME: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Messages {
    /// Each stays until it is dismissed.
    problems: Vec<String>,
    /// What a link has named on another machine.
    to_agree_to: Vec<(Origin, Destination)>,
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

    #[cfg(test)]
    pub fn take_toast(&mut self) -> Option<String> {
        self.toast.take().map(|toast| toast.text)
    }

    pub fn report(&mut self, problem: String) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// A later link does not take an earlier one's place, which could be under the pointer.
    pub(super) fn ask_to_open(&mut self, origin: Origin, destination: Destination) {
        if self.to_agree_to.len() < MAX_QUESTIONS && self.to_agree_to.iter().all(|(known, _)| *known != origin) {
            self.to_agree_to.push((origin, destination));
        }
    }

    pub(super) fn show_strips(&mut self, ui: &mut Ui, shared: &Shared) {
        self.problems.retain(|problem| notice(ui, Tone::Problem, problem, &["Dismiss"]).is_none());
        for (origin, destination) in std::mem::take(&mut self.to_agree_to) {
            let question = format!("A link asks Mindle to connect to {} and open {origin}.", origin.host());
            match notice(ui, Tone::Information, &question, &["Open it", "Cancel"]) {
                Some(0) => {
                    self.say(format!("Connecting to {}…", origin.host()));
                    shared.submit_then(Request::OpenOrigin(origin, Arc::default()), FollowUp::Arrive(destination));
                }
                Some(_) => {}
                None => self.to_agree_to.push((origin, destination)),
            }
        }
        let Snapshot { arriving, glimpses, .. } = &shared.snapshot;
        let arriving: Vec<_> =
            arriving.iter().filter(|path| glimpses.iter().all(|glimpse| glimpse.path != **path)).collect();
        if let Some(path) = arriving.first() {
            let others = if arriving.len() > 1 { format!(" and {} more", arriving.len() - 1) } else { String::new() };
            notice(ui, Tone::Information, &format!("Still opening {}{others}…", path.display()), &[]);
        }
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
