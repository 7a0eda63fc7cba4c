//! What the window has to say that is about no one file: a strip that stays, or a toast that passes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Align2, Area, Order, Rect, Ui, vec2};
use mindle_session::{Request, Snapshot};
use mindle_sources::Origin;
use mindle_typeset::look::{Face, Theme};

use crate::shared::{Destination, FollowUp, Shared};
use crate::widgets::{Tone, floating, notice, wrapped};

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

    /// It floats over the foot of `area`, and lets clicks through.
    pub(super) fn show_toast(&mut self, ui: &Ui, area: Rect) {
        self.toast.take_if(|toast| toast.until <= Instant::now());
        let Some(Toast { text, until }) = &self.toast else { return };
        ui.request_repaint_after(until.saturating_duration_since(Instant::now()));
        let theme = Theme::of(ui);
        let width = ui.painter().layout_job(Face::UI.job(text, theme.text)).size().x + 2.0;
        let toast = Area::new(ui.scope_id().with(("toast", text))).order(Order::Foreground).interactable(false);
        let toast = toast.pivot(Align2::CENTER_BOTTOM).fixed_pos(area.center_bottom() - vec2(0.0, 12.0)).fade_in(false);
        toast.show(ui, |ui| {
            floating(theme, [14, 8]).show(ui, |ui| {
                ui.set_width(width.min(area.width() - 60.0).min(640.0));
                wrapped(ui, text, Face::UI, theme.text)
            })
        });
    }
}
