//! The bar that says who is waiting for a verdict, and gives it.

use egui::{Frame, Rect, Ui};
use lucide_icons::Icon;
use mindle_agents::{Awaiting, Decision};
use mindle_library::FileView;
use mindle_review::Shown;
use mindle_session::Request;
use mindle_typeset::look::Face;
use mindle_typeset::text::Look;

use crate::actions::UiAction;
use crate::intent::Intent;
use crate::shared::{FollowUp, Shared};
use crate::widgets::{Button, Field, bottom_bar, excerpt, icon, row};

#[derive(Default)]
pub struct VerdictBar {
    /// What goes with the verdict.
    message: String,
}

impl VerdictBar {
    /// Nothing has been `shown` in a tab's first frame, when no key can have been meant for it.
    pub fn give(&self, decision: Decision, view: &FileView, shown: Option<Shown>, shared: &Shared) {
        let ids = shared.reviews_of(view).map(|review| review.id).collect();
        if let Some(shown) = shown {
            let message = self.message.clone();
            let request = Request::GiveVerdict { document: view.id, reviews: ids, shown, decision, message };
            shared.submit_then(request, FollowUp::Acted(view.id));
        }
    }

    /// It stands below the page, so that the text does not move. Returns the room that is left.
    ///
    /// `caution` is what the person should know before they approve.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        view: &FileView,
        caution: Option<(Icon, &str)>,
        shared: &Shared,
        intents: &mut Vec<Intent>,
    ) -> Rect {
        let theme = shared.theme;
        let reviews: Vec<_> = shared.reviews_of(view).collect();
        if reviews.is_empty() {
            self.message.clear();
            return area;
        }
        let content = |ui: &mut Ui| {
            for review in reviews.iter().take(3) {
                ui.horizontal_top(|ui| {
                    icon(ui, Icon::Hourglass, 14.0, if review.is_present { theme.accent } else { theme.muted });
                    excerpt(ui, &headline(review, view), Look::plain(Face::UI.weight(480.0), theme.text), 3);
                });
            }
            if let Some((sign, text)) = caution {
                ui.horizontal_top(|ui| {
                    icon(ui, sign, 14.0, theme.muted);
                    excerpt(ui, text, Look::plain(Face::UI, theme.muted), 2);
                });
            }
            let buttons = |ui: &mut Ui| {
                for (button, action) in [
                    (Button::primary("Approve"), UiAction::Approve),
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
        };
        bottom_bar(ui, "verdict", area, |ui| {
            Frame::new().inner_margin([16, 10]).show(ui, content);
        })
    }
}

pub fn message_field() -> egui::Id {
    egui::Id::unique("verdict message")
}

fn headline(Awaiting { name, message, is_present, .. }: &Awaiting, view: &FileView) -> String {
    // A plan is a copy, whose own path tells nothing.
    let project = view.link_folder().file_name().filter(|_| view.link_folder() != view.folder());
    let name = project.map_or(name.clone(), |project| format!("{name}, in {},", project.display()));
    let state = if *is_present {
        "is waiting for your review"
    } else {
        "has gone for now, and will get your review when it is back"
    };
    format!("{name} {state}{}{}", if message.is_empty() { "." } else { ": " }, message.replace('\n', " "))
}
