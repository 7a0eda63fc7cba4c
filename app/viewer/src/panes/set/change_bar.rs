//! The bar below a set that steps through its changes, says which note each answers, and keeps or reverts it.

use egui::{Frame, Rect, Ui};
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_sidecar::Id;
use mindle_typeset::look::{Face, Theme};

use super::files::Files;
use crate::actions::UiAction;
use crate::cards::first_words;
use crate::widgets::{Button, IconButton, bottom_bar, label, row};

const FACE: Face = Face::UI.size(12.5);

pub enum BarIntent {
    Act(UiAction),
    ShowNote(Id),
}

/// Returns the room above it.
pub fn show(ui: &mut Ui, area: Rect, files: &Files, current: Option<usize>, intent: &mut Option<BarIntent>) -> Rect {
    let Some(file) = current.map(|index| &files.all[index]) else { return area };
    let stop = file.text.as_ref().and_then(|text| Some((text.current?, &text.stops)));
    let verbs = |ui: &mut Ui| {
        let mut chosen = None;
        for (name, action, is_enabled) in [
            ("Revert", UiAction::RevertChange, stop.is_some() && files.set.listing.is_of_working_tree()),
            ("Keep", UiAction::KeepChange, stop.is_some()),
        ] {
            if ui
                .add_enabled(is_enabled, Button::quiet(name))
                .on_hover_text(action.keys().unwrap_or_default())
                .clicked()
            {
                chosen = Some(BarIntent::Act(action));
            }
        }
        chosen
    };
    let state = |ui: &mut Ui| {
        for (sign, name, action) in [
            (Icon::ChevronUp, "Previous change", UiAction::PreviousChange),
            (Icon::ChevronDown, "Next change", UiAction::NextChange),
        ] {
            if ui.add(IconButton::new(sign, name).keys(action.keys())).clicked() {
                *intent = Some(BarIntent::Act(action));
            }
        }
        ui.add_space(6.0);
        let theme = Theme::of(ui);
        let Some((index, stops)) = stop else {
            *intent = overview(ui, files).or(intent.take());
            return;
        };
        let name = file.path().file_name().unwrap_or_default().display();
        label(ui, &format!("{} of {} in {name}", index + 1, stops.len()), FACE.weight(510.0), theme.text);
        ui.add_space(12.0);
        if stops[index].is_unasked && files.tells_unasked(file) {
            let what = if stops[index].notes.is_empty() { "this change" } else { "part of this change" };
            label(ui, &format!("No note asked for {what}."), FACE, theme.alert(Alert::Warning));
            ui.add_space(12.0);
        }
        if !stops[index].notes.is_empty() {
            label(ui, "Changed for", FACE, theme.muted);
        }
        for note in stops[index].notes.iter().filter_map(|&id| files.views().find_map(|view| view.note(id))).take(3) {
            if ui
                .add(Button::quiet(&first_words(note.annotation)).icon(Icon::MessageSquareText).color(theme.text))
                .clicked()
            {
                *intent = Some(BarIntent::ShowNote(note.annotation.id));
            }
        }
    };
    let mut verb = None;
    let rest = bottom_bar(ui, "set changes", area, |ui| {
        ui.spacing_mut().item_spacing = [1.0, 0.0].into();
        verb = Frame::new().inner_margin([10, 4]).show(ui, |ui| row(ui, 28.0, verbs, state)).inner;
    });
    *intent = verb.or(intent.take());
    rest
}

/// How much is left, and what the person would have missed.
fn overview(ui: &mut Ui, files: &Files) -> Option<BarIntent> {
    let theme = Theme::of(ui);
    let due = files.all.iter().filter(|file| file.is_due()).count();
    let text =
        if due == 0 { "Every file is viewed".to_owned() } else { format!("{} to view", super::count_of_files(due)) };
    label(ui, &text, FACE.weight(510.0), theme.text);
    ui.add_space(6.0);
    let ink = theme.alert(Alert::Warning);
    let mut chosen = None;
    let unasked = files.all.iter().filter(|file| file.has_unasked && files.tells_unasked(file)).count();
    if unasked > 0
        && ui.add(Button::quiet(&format!("{unasked} with changes that no note asked for")).color(ink)).clicked()
    {
        chosen = Some(BarIntent::Act(UiAction::FirstChange));
    }
    let cleared = files.cleared_without_change();
    let noun = if cleared.len() == 1 { "note" } else { "notes" };
    if !cleared.is_empty()
        && ui.add(Button::quiet(&format!("{} {noun} cleared with no change", cleared.len())).color(ink)).clicked()
    {
        let next = cleared.iter().position(|&id| Some(id) == files.focused()).map_or(0, |at| at + 1);
        chosen = Some(BarIntent::ShowNote(cleared[next % cleared.len()]));
    }
    chosen
}
