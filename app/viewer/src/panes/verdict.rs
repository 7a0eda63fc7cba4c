//! The end of the bar that says who is waiting and what has come of the last verdict, and the sheet that gives one.

use egui::{Align2, Area, Color32, Rect, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use mindle_agents::{Awaiting, Decision};
use mindle_document::{Alert, VersionId};
use mindle_library::FileView;
use mindle_review::{ReviewView, SetView, Shown};
use mindle_session::Request;
use mindle_typeset::look::Face;
use mindle_typeset::text::Look;

use super::review::approval::{Doubt, outcome_of};
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::shared::{FollowUp, Shared};
use crate::shown::REACTION_SECONDS;
use crate::widgets::{Button, Field, excerpt, floating, icon, label};

const SHEET_WIDTH: f32 = 380.0;
/// In a narrower bar, who is waiting is said only in the sheet.
const WIDTH_FOR_STATUS: f32 = 760.0;

#[derive(Default)]
pub struct Verdict {
    /// The person has opened the sheet.
    is_open: bool,
    wants_keyboard: bool,
    /// What goes with the verdict.
    pub message: String,
    /// What the person has been told at a first press of Approve, and when.
    asked: Option<(Vec<Doubt>, f64)>,
    /// The verdict that was last sent from here.
    sent: Option<Decision>,
    /// For a file, the text that has been approved from here.
    approved: Option<VersionId>,
}

impl Verdict {
    pub fn with_message(message: String) -> Self {
        Self { message, ..Self::default() }
    }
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

    pub fn stop_asking(&mut self) {
        self.asked = None;
    }

    /// Returns whether the sheet was open. The message stays.
    pub fn close(&mut self) -> bool {
        std::mem::take(&mut self.is_open) | self.asked.take().is_some()
    }

    pub fn toggle(&mut self) {
        (self.is_open, self.wants_keyboard) = (!self.close(), true);
    }

    /// Somebody waits for one, or there is work that has had none.
    fn is_due(&self, review: &ReviewView, shared: &Shared) -> bool {
        let has_work =
            review.set.as_ref().is_some_and(|set| !set.rows.is_empty() && set.has_changed_since_verdict != Some(false));
        let is_preview = review.set.as_ref().is_some_and(|set| set.listing.is_preview());
        !is_preview && (has_work || shared.reviews_of(review).next().is_some())
    }

    fn outcome(&self, review: &ReviewView) -> Option<(Decision, String)> {
        match &review.set {
            Some(set) => outcome_of(set),
            None => (self.approved == Some(review.document.version()))
                .then(|| (Decision::Approved, "You have approved this text.".to_owned())),
        }
    }

    pub fn needs_bar(&self, review: &ReviewView, shared: &Shared) -> bool {
        self.is_open || self.is_asking() || self.is_due(review, shared) || self.outcome(review).is_some()
    }

    /// From the right.
    pub fn show_in_bar(&self, ui: &mut Ui, review: &ReviewView, shared: &Shared) -> Option<UiAction> {
        let (theme, is_due, width) = (shared.theme, self.is_due(review, shared), ui.available_width());
        let request = shared.reviews_of(review).find(|request| !request.is_own);
        let outcome = self.outcome(review);
        let is_done = !is_due && outcome.as_ref().is_some_and(|(decision, _)| *decision == Decision::Approved);
        let is_uncommitted = |set: &SetView| {
            let round = set.rounds.last().filter(|round| round.is_approval && round.uncommitted > 0);
            round.is_some_and(|round| {
                round.snapshot.commit.as_deref().map(|id| &id[..id.len().min(7)]) == set.listing.commit()
            })
        };
        let can_commit = review.set.as_deref().is_some_and(is_uncommitted);
        let can_post = review.set.as_deref().is_some_and(|set| set.listing.fetched.is_some());
        let is_done = is_done || (can_post && !is_due && outcome.is_some());
        let (button, action) = match is_done {
            true if can_post => (Button::primary("Post…"), UiAction::PostReview),
            true if can_commit => (Button::primary("Commit…"), UiAction::Commit),
            true => (Button::outlined("Close"), UiAction::CloseTab),
            false => (Button::primary("Finish review"), UiAction::FinishReview),
        };
        let is_clicked =
            (is_due || is_done) && ui.add(button).on_hover_text(action.keys().unwrap_or_default()).clicked();
        let commits = is_due && can_commit && ui.add(Button::outlined("Commit…")).clicked();
        let status = request.map(|request| headline(request, review)).or(outcome.map(|(_, words)| words));
        if let Some(words) = status.filter(|_| !self.has_sheet() && (!is_due || width >= WIDTH_FOR_STATUS)) {
            ui.add_space(8.0);
            let room = vec2(width * if is_due { 0.3 } else { 0.6 }, ui.available_height());
            let status =
                |ui: &mut Ui| label(ui, &words, Face::UI.size(12.5), if is_due { theme.muted } else { theme.text });
            ui.allocate_ui(room, status);
        }
        is_clicked.then_some(action).or(commits.then_some(UiAction::Commit))
    }

    /// Above the right end of `bar`. `remarks` are what goes with the verdict and what the person should know first, or while
    /// it is asking what they are to confirm.
    pub fn show_sheet(
        &mut self,
        ui: &Ui,
        bar: Rect,
        review: &ReviewView,
        remarks: &[(Icon, String)],
        shared: &Shared,
    ) -> Option<Intent> {
        let theme = shared.theme;
        let content = |ui: &mut Ui| {
            ui.set_width(SHEET_WIDTH.min(bar.width() - 44.0));
            ui.spacing_mut().item_spacing.y = 8.0;
            for request in shared.reviews_of(review).filter(|request| !request.is_own).take(3) {
                let ink = if request.is_present { theme.accent } else { theme.muted };
                line(ui, Icon::Hourglass, ink, &headline(request, review), theme.text);
            }
            self.show_message(ui);
            if let Some((_, words)) = self.outcome(review) {
                line(ui, Icon::History, theme.muted, &words, theme.muted);
            }
            let inks =
                if self.is_asking() { (theme.alert(Alert::Warning), theme.text) } else { (theme.muted, theme.muted) };
            for (sign, words) in remarks {
                line(ui, *sign, inks.0, words, inks.1);
            }
            if let Some(evidence) = review.set.as_ref().and_then(|set| set.evidence.as_ref()) {
                let ink = if evidence.is_sound { theme.muted } else { theme.alert(Alert::Warning) };
                line(ui, Icon::FlaskConical, ink, &evidence.words, theme.text);
                if let Some(command) = &evidence.command {
                    line(ui, Icon::Terminal, theme.muted, command, theme.muted);
                }
            }
            let approve = if self.is_asking() && !remarks.is_empty() { "Approve anyway" } else { "Approve" };
            let verdicts = [
                (Button::outlined("Request changes"), UiAction::RequestChanges),
                (Button::primary(approve), UiAction::Approve),
            ];
            // From the left, which is the order of Tab.
            let buttons = |ui: &mut Ui| {
                let width: f32 = verdicts.iter().map(|(button, _)| button.width(ui)).sum();
                ui.add_space((ui.available_width() - width - ui.spacing().item_spacing.x).max(0.0));
                verdicts.map(|(button, action)| {
                    ui.add(button).on_hover_text(action.keys().unwrap_or_default()).clicked().then_some(action)
                })
            };
            ui.horizontal(buttons).inner.into_iter().flatten().next().map(Intent::Act)
        };
        let area = Area::new(ui.scope_id().with("verdict")).pivot(Align2::RIGHT_BOTTOM).fade_in(false);
        area.fixed_pos(bar.right_top() - vec2(8.0, 6.0))
            .show(ui, |ui| floating(theme, 14).show(ui, content).inner)
            .inner
    }

    pub fn has_sheet(&self) -> bool {
        self.is_open || self.is_asking()
    }

    fn show_message(&mut self, ui: &mut Ui) {
        if ui.is_sizing_pass() {
            ui.request_discard("the message must have the keyboard before the next key");
        } else if !ui.input(|input| input.pointer.any_click())
            && std::mem::take(&mut self.wants_keyboard)
            && self.is_open
        {
            Field::focus(ui, message_field(), &self.message, false);
        }
        let field = Field::line(message_field(), &mut self.message, "Add a message, if you like");
        let field = Field { rows: Some(3), is_editor: true, ..field };
        let typed =
            ScrollArea::vertical().max_height(200.0).min_scrolled_height(200.0).show(ui, |ui| field.boxed(ui)).inner;
        if typed.is_escaped || typed.is_submitted {
            typed.response.surrender_focus();
        }
        if typed.is_escaped {
            self.close();
        }
    }
}

pub fn message_field() -> egui::Id {
    egui::Id::unique("verdict message")
}

fn line(ui: &mut Ui, sign: Icon, ink: Color32, words: &str, ink_of_words: Color32) {
    ui.horizontal_top(|ui| {
        icon(ui, sign, 14.0, ink);
        excerpt(ui, words, Look::plain(Face::UI, ink_of_words), 6);
    });
}

fn headline(Awaiting { name, is_present, record, .. }: &Awaiting, review: &ReviewView) -> String {
    // A plan is a copy, whose own path tells nothing.
    let project =
        review.link_folder().file_name().filter(|_| review.is_copy && review.link_folder() != review.folder());
    let name = project.map_or(name.clone(), |project| format!("{name}, in {},", project.display()));
    let state = match review.set.as_ref().zip(*record) {
        Some((set, record)) if set.review != record => {
            "is waiting for your review of another branch, which is no longer checked out"
        }
        _ if *is_present => "is waiting for your review",
        _ => "has gone for now, and will get your review when it is back",
    };
    format!("{name} {state}")
}
