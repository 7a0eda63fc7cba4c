//! The bar that says who is waiting for a verdict and what has come of the last, and gives one.

use egui::{Color32, Frame, Rect, Ui};
use lucide_icons::Icon;
use mindle_agents::{Awaiting, Decision};
use mindle_document::{Alert, VersionId};
use mindle_library::FileView;
use mindle_review::{ReviewView, Shown};
use mindle_session::Request;
use mindle_typeset::look::Face;
use mindle_typeset::text::Look;

use super::review::approval::{Doubt, outcome_of};
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::shared::{FollowUp, Shared};
use crate::shown::REACTION_SECONDS;
use crate::widgets::{Button, Field, bottom_bar, excerpt, icon, row};

/// How much of a message is put in the bar, if the overview has all of it, and otherwise.
const OPENING_BYTES: usize = 100;
const MAX_MESSAGE_BYTES: usize = 1_000;

#[derive(Default)]
pub struct VerdictBar {
    /// What goes with the verdict.
    message: String,
    /// What the person has been told at a first press of Approve, and when.
    asked: Option<(Vec<Doubt>, f64)>,
    /// The verdict that was last sent from here.
    sent: Option<Decision>,
    /// For a file, the text that has been approved from here.
    approved: Option<VersionId>,
}

impl VerdictBar {
    pub fn give(&mut self, decision: Decision, view: &FileView, shown: Option<Shown>, shared: &Shared) {
        let ids = shared.reviews_of(view).map(|review| review.id).collect();
        if let Some(shown) = shown {
            let message = self.message.clone();
            let request = Request::GiveVerdict { document: view.id, reviews: ids, shown, decision, message };
            shared.submit_then(request, FollowUp::Acted(view.id));
            (self.sent, self.asked) = (Some(decision), None);
        }
    }

    /// A verdict has been stored, on that text if it was a file's.
    pub fn take_given(&mut self, version: Option<VersionId>) {
        *self = Self { approved: version.filter(|_| self.sent == Some(Decision::Approved)), ..Self::default() };
    }

    pub fn ask(&mut self, doubts: Vec<(Doubt, String)>, now: f64) {
        self.asked = Some((doubts.into_iter().map(|(doubt, _)| doubt).collect(), now));
    }

    /// The person has had the time to read of all these.
    pub fn is_confirmed(&self, doubts: &[(Doubt, String)], now: f64) -> bool {
        self.asked.as_ref().is_some_and(|(told, at)| {
            now - at >= REACTION_SECONDS && doubts.iter().all(|(doubt, _)| told.contains(doubt))
        })
    }

    pub fn is_asking(&self) -> bool {
        self.asked.is_some()
    }

    /// Returns whether it was.
    pub fn stop_asking(&mut self) -> bool {
        self.asked.take().is_some()
    }

    /// It stands below the page, so that the text does not move. Returns the room that is left.
    ///
    /// `cautions` are what the person should know before they approve, or while it is asking what they are to confirm.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        review: &ReviewView,
        cautions: &[(Icon, String)],
        shared: &Shared,
        intents: &mut Vec<Intent>,
    ) -> Rect {
        let theme = shared.theme;
        let requests: Vec<_> = shared.reviews_of(review).collect();
        let is_open =
            review.set.as_ref().is_some_and(|set| !set.rows.is_empty() && set.has_changed_since_verdict != Some(false));
        let has_buttons = !requests.is_empty() || is_open || self.is_asking();
        let outcome = match &review.set {
            Some(set) => outcome_of(set),
            None => (self.approved == Some(review.document.version()) && requests.is_empty())
                .then(|| (Decision::Approved, "You have approved this text.".to_owned())),
        };
        if !has_buttons {
            self.message.clear();
            if outcome.is_none() {
                return area;
            }
        }
        let content = |ui: &mut Ui| {
            for request in requests.iter().take(3).filter(|request| !request.is_own || !request.message.is_empty()) {
                let look = Look::plain(Face::UI.weight(480.0), theme.text);
                line(
                    ui,
                    Icon::Hourglass,
                    if request.is_present { theme.accent } else { theme.muted },
                    &headline(request, review),
                    look,
                );
            }
            if let Some((decision, text)) = &outcome {
                let (sign, ink) = if *decision == Decision::Approved && !is_open {
                    (Icon::CircleCheck, theme.success)
                } else {
                    (Icon::History, theme.muted)
                };
                line(ui, sign, ink, text, Look::plain(Face::UI, if has_buttons { theme.muted } else { theme.text }));
            }
            if has_buttons {
                let ink = if self.is_asking() { theme.alert(Alert::Warning) } else { theme.muted };
                for (sign, text) in cautions {
                    line(ui, *sign, ink, text, Look::plain(Face::UI, if self.is_asking() { theme.text } else { ink }));
                }
                self.show_buttons(ui, !cautions.is_empty(), intents);
            }
        };
        bottom_bar(ui, "verdict", area, |ui| {
            Frame::new().inner_margin([16, 10]).show(ui, content);
        })
    }

    fn show_buttons(&mut self, ui: &mut Ui, has_cautions: bool, intents: &mut Vec<Intent>) {
        let approve = if self.is_asking() && has_cautions { "Approve anyway" } else { "Approve" };
        let buttons = |ui: &mut Ui| {
            for (button, action) in [
                (Button::primary(approve), UiAction::Approve),
                (Button::outlined("Request changes"), UiAction::RequestChanges),
            ] {
                if ui.add(button).on_hover_text(action.keys().unwrap_or_default()).clicked() {
                    intents.push(Intent::Act(action));
                }
            }
        };
        row(ui, 30.0, buttons, |ui| {
            let field = Field::line(message_field(), &mut self.message, "Add a message, if you like");
            let typed = field.boxed(ui);
            if typed.is_escaped || typed.is_submitted {
                typed.response.surrender_focus();
            }
        });
    }
}

pub fn message_field() -> egui::Id {
    egui::Id::unique("verdict message")
}

fn line(ui: &mut Ui, sign: Icon, ink: Color32, text: &str, look: Look) {
    ui.horizontal_top(|ui| {
        icon(ui, sign, 14.0, ink);
        excerpt(ui, text, look, 3);
    });
}

/// As it reads, without the marks of Markdown.
fn words_of(message: &str, max_bytes: usize) -> String {
    let start = message[..message.floor_char_boundary(max_bytes)].to_owned();
    mindle_document::Document::from_message(start).reading().trim_end().to_owned()
}

fn opening_of(message: &str) -> String {
    let words = words_of(message, OPENING_BYTES);
    let first = words.lines().next().unwrap_or_default();
    let is_all = message.len() <= OPENING_BYTES && first.len() == words.len();
    format!("{first}{}", if is_all { "" } else { " …" })
}

fn headline(Awaiting { name, message, is_present, is_own, record, .. }: &Awaiting, review: &ReviewView) -> String {
    // A set has all of it in its overview.
    let is_in_overview =
        review.set.as_ref().is_some_and(|set| !set.rows.is_empty() && record.is_none_or(|own| own == set.review));
    let message =
        if is_in_overview { opening_of(message) } else { words_of(message, MAX_MESSAGE_BYTES).replace('\n', " ") };
    if *is_own {
        return message;
    }
    // A plan is a copy, whose own path tells nothing.
    let project = review.link_folder().file_name().filter(|_| review.link_folder() != review.folder());
    let name = project.map_or(name.clone(), |project| format!("{name}, in {},", project.display()));
    let state = match review.set.as_ref().zip(*record) {
        Some((set, record)) if set.review != record => {
            "is waiting for your review of another branch, which is no longer checked out"
        }
        _ if *is_present => "is waiting for your review",
        _ => "has gone for now, and will get your review when it is back",
    };
    format!("{name} {state}{}{message}", if message.is_empty() { "." } else { ": " })
}
