//! The rounds and the versions from the newest down, each with its time, its maker and any verdict.

use egui::accesskit::Role;
use egui::{Frame, Sense, Ui, UiBuilder, WidgetInfo};
use mindle_document::{Alert, VersionId};
use mindle_library::{Cause, Entry};
use mindle_review::{Round, SetView};
use mindle_typeset::look::{Face, Theme};
use mindle_typeset::text::Look;

use super::summaries::Summaries;
use super::{name_of, time_of};
use crate::widgets::{excerpt, label, menu_heading, paint_focus, row, wrapped};

/// Returns the index of the one that was chosen. With no `open` one, the page has the file as it is.
pub fn show(ui: &mut Ui, (entries, summaries): (&[Entry], &Summaries), open: Option<VersionId>) -> Option<usize> {
    let theme = Theme::of(ui);
    let lit = open.and_then(|id| entries.iter().rposition(|entry| entry.id == id)).or(entries.len().checked_sub(1));
    let mut chosen = None;
    let mut round = entries.iter().map(|entry| entry.verdicts.len()).sum::<usize>() + 1;
    for (index, entry) in entries.iter().enumerate().rev() {
        let is_latest_of_round = !entry.verdicts.is_empty() || (index + 1 == entries.len() && round > 1);
        if is_latest_of_round {
            menu_heading(ui, &format!("Round {}", round - usize::from(!entry.verdicts.is_empty())));
        }
        round -= entry.verdicts.len();
        let summary = index.checked_sub(1).and_then(|before| summaries.get(&[entries[before].id, entry.id]));
        let ground = ui.painter().add(egui::Shape::Noop);
        let content = |ui: &mut Ui| {
            Frame::new().inner_margin([8, 5]).show(ui, |ui| describe(ui, entry, summary, index + 1 == entries.len()));
        };
        let response = ui.scope_builder(UiBuilder::new().id_salt(index).sense(Sense::click()), content).response;
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Version {}", index + 1)));
        if response.hovered() || lit == Some(index) {
            ui.painter().set(ground, egui::Shape::rect_filled(response.rect, 6.0, theme.wash));
        }
        paint_focus(ui, &response, 6.0);
        if response.clicked() {
            chosen = Some(index);
        }
    }
    if entries.len() == 1 {
        ui.add_space(12.0);
        let advice = "Each version of this file will be listed here once it changes.";
        ui.vertical_centered(|ui| wrapped(ui, advice, Face::UI, theme.muted));
    }
    chosen
}

pub fn show_rounds(ui: &mut Ui, set: &SetView) {
    let theme = Theme::of(ui);
    let show_round = |ui: &mut Ui, name: &str, round: &Round| {
        Frame::new().inner_margin([8, 5]).show(ui, |ui| {
            row(
                ui,
                20.0,
                |ui| label(ui, &time_of(round.at), Face::SMALL, theme.muted),
                |ui| label(ui, name, Face::UI, theme.text),
            );
            describe_verdict(ui, round.is_approval, &round.message);
        });
    };
    menu_heading(ui, "Rounds");
    if set.rounds.is_empty() {
        Frame::new()
            .inner_margin([8, 5])
            .show(ui, |ui| wrapped(ui, "Each verdict will be listed here.", Face::UI, theme.muted));
    }
    for (index, round) in set.rounds.iter().enumerate().rev() {
        show_round(ui, &format!("Round {}", index + 1), round);
    }
    for round in set.unplaced_rounds.iter().rev() {
        show_round(ui, "On an unknown branch", round);
    }
}

fn describe(ui: &mut Ui, entry: &Entry, summary: Option<&String>, is_current: bool) {
    let theme = Theme::of(ui);
    ui.style_mut().interaction.selectable_labels = false;
    let who = match entry.cause {
        Cause::Found | Cause::Accepted => "As it was found".to_owned(),
        Cause::Saved if entry.by == mindle_library::Maker::Outside => "Saved by another program".to_owned(),
        Cause::Saved => format!("Saved by {}", name_of(&entry.by)),
        Cause::Committed => "As it is in git".to_owned(),
        Cause::Edited => "You edited".to_owned(),
        Cause::SuggestionAccepted => "You accepted a suggestion".to_owned(),
        Cause::Reverted => "You reverted".to_owned(),
        Cause::Restored => "You restored".to_owned(),
    };
    let when = if is_current { "Now".to_owned() } else { time_of(entry.at) };
    row(ui, 20.0, |ui| label(ui, &when, Face::SMALL, theme.muted), |ui| label(ui, &who, Face::UI, theme.text));
    if let Some(words) = summary {
        excerpt(ui, words, Look::plain(Face::SMALL, theme.muted), 2);
    }
    for verdict in entry.verdicts.iter().rev() {
        describe_verdict(ui, verdict.is_approval, &verdict.message);
    }
}

fn describe_verdict(ui: &mut Ui, is_approval: bool, message: &str) {
    let theme = Theme::of(ui);
    let (text, ink) =
        if is_approval { ("Approved", theme.accent) } else { ("Changes requested", theme.alert(Alert::Warning)) };
    label(ui, text, Face::SMALL.weight(540.0), ink);
    if !message.is_empty() {
        excerpt(ui, message, Look::plain(Face::UI.size(12.5), theme.muted), 8);
    }
}
