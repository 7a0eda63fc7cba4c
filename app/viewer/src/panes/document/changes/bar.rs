//! The bar below the page that says what it is compared with, counts the changes, and deals with them.

use egui::{Frame, Rect, Ui};
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_library::{Action, Basis, FileView};
use mindle_sidecar::Id;
use mindle_typeset::look::{Face, Theme};

use super::{in_order, is_unasked};
use crate::actions::UiAction;
use crate::cards::first_words;
use crate::panes::document::history::{Versions, title_of};
use crate::shared::Shared;
use crate::widgets::{Button, IconButton, MenuItem, bottom_bar, label, menu, menu_heading, row};

/// Below this, the count gets a row of its own.
const WIDTH_FOR_ONE_ROW: f32 = 1040.0;

pub enum BarIntent {
    Act(UiAction),
    ShowNote(Id),
}

pub struct ChangeBar<'a> {
    pub view: &'a FileView,
    pub current: Option<usize>,
    pub versions: &'a mut Versions,
    pub shared: &'a Shared,
}

impl ChangeBar<'_> {
    /// Returns the room above it. Each button keeps its place, so that it can be pressed again and again.
    pub fn show(mut self, ui: &mut Ui, area: Rect, intents: &mut Vec<BarIntent>) -> Rect {
        let view = self.view;
        let is_usual = view.baselines.basis() == Basis::Verdict || view.baselines.iter().count() == 1;
        if view.changes().is_none() && is_usual && view.comparison.attribution().cleared_without_change.is_empty() {
            return area;
        }
        let are_hidden = self.shared.settings().hides_changes;
        let current = self.current.filter(|_| !are_hidden);
        let is_narrow = area.width() < WIDTH_FOR_ONE_ROW;
        bottom_bar(ui, "changes", area, |ui| {
            Frame::new().inner_margin([10, 4]).show(ui, |ui| {
                ui.spacing_mut().item_spacing = [1.0, 0.0].into();
                if let Some(index) = current {
                    row(ui, 26.0, |_| (), |ui| intents.extend(reason(ui, view, index)));
                }
                if is_narrow {
                    row(ui, 28.0, |_| (), |ui| self.count(ui, current, intents));
                }
                let verbs =
                    |ui: &mut Ui| verbs(ui, view.changes().is_some() && !are_hidden, current.is_some(), are_hidden);
                let verb = row(ui, 28.0, verbs, |ui| {
                    if !is_narrow {
                        self.count(ui, current, intents);
                    }
                    intents.extend(warnings(ui, view));
                });
                intents.extend(verb.map(BarIntent::Act));
            });
        })
    }

    fn count(&mut self, ui: &mut Ui, current: Option<usize>, intents: &mut Vec<BarIntent>) {
        let view = self.view;
        intents.extend(steps(ui, view, current).map(BarIntent::Act));
        let since = match view.baselines.basis() {
            Basis::Accepted if is_from_git(view) => "since the version in git".to_owned(),
            Basis::Accepted => "since you last accepted".to_owned(),
            Basis::Verdict => format!("in round {}, since your last verdict", view.verdict_count() + 1),
            Basis::Chosen => "since an earlier version".to_owned(),
        };
        let button = ui.add(Button::quiet(&since).trailing(Icon::ChevronDown));
        menu(&button, 300.0, |ui| self.choices(ui));
    }

    fn choices(&mut self, ui: &mut Ui) {
        let view = self.view;
        let shared = self.shared;
        menu_heading(ui, "Compare with");
        for (basis, name) in [(Basis::Verdict, "Your last verdict"), (Basis::Accepted, "The text you last accepted")] {
            if view.baselines.get(basis).is_some()
                && MenuItem::new(name).checked(view.baselines.basis() == basis).chosen(ui)
            {
                shared.run(view, Action::CompareWith(basis));
            }
        }
        let entries = self.versions.of(ui, view, shared).unwrap_or_default();
        for entry in entries.iter().rev().skip(1) {
            let (title, detail) = title_of(entry);
            let item =
                MenuItem::new(&title).detail(detail.map(Into::into)).checked(view.baselines.chosen() == Some(entry.id));
            if item.chosen(ui) {
                shared.run(view, Action::CompareWithVersion(entry.id));
            }
        }
    }
}

fn is_from_git(view: &FileView) -> bool {
    view.committed.is_some_and(|version| version == view.baselines.accepted().document.version())
}

/// What the person would have missed. Each leads there.
fn warnings(ui: &mut Ui, view: &FileView) -> Option<BarIntent> {
    let ink = Theme::of(ui).alert(Alert::Warning);
    let attribution = view.comparison.attribution();
    let mut chosen = None;
    let unasked = (0..attribution.notes_of.len()).filter(|&index| attribution.is_unasked(index));
    if unasked.clone().next().is_some_and(|index| is_unasked(view, index)) {
        let text = format!("{} that no note asked for", unasked.count());
        if ui.add(Button::quiet(&text).color(ink)).clicked() {
            chosen = Some(BarIntent::Act(UiAction::FirstChange));
        }
    }
    let cleared = &attribution.cleared_without_change;
    if !cleared.is_empty() {
        let noun = if cleared.len() == 1 { "note" } else { "notes" };
        let button = ui.add(Button::quiet(&format!("{} {noun} cleared with no change", cleared.len())).color(ink));
        if button.clicked() {
            let turn: usize = ui.data(|data| data.get_temp(button.id)).unwrap_or(0);
            ui.data_mut(|data| data.insert_temp(button.id, turn + 1));
            chosen = Some(BarIntent::ShowNote(cleared[turn % cleared.len()]));
        }
    }
    chosen
}

/// The arrows, and the count.
pub fn steps(ui: &mut Ui, view: &FileView, current: Option<usize>) -> Option<UiAction> {
    let count = view.comparison.attribution().notes_of.len();
    let rank = current.and_then(|current| in_order(view).into_iter().position(|index| index == current));
    let title = match (rank, count) {
        (Some(rank), _) => format!("{} of {count}", rank + 1),
        (None, 0) => "No changes".to_owned(),
        (None, 1) => "1 change".to_owned(),
        (None, _) => format!("{count} changes"),
    };
    let previous = IconButton::new(Icon::ChevronUp, "Previous change").keys(UiAction::PreviousChange.keys());
    let next = IconButton::new(Icon::ChevronDown, "Next change").keys(UiAction::NextChange.keys());
    let [previous, next] = [previous, next].map(|button| ui.add_enabled(count > 0, button).clicked());
    let is_counted = ui.add(Button::quiet(&title).color(Theme::of(ui).text)).clicked();
    if previous {
        return Some(UiAction::PreviousChange);
    }
    (next || is_counted).then_some(UiAction::NextChange)
}

/// What is known of the current change's place. It claims nothing about whether the change is right.
fn reason(ui: &mut Ui, view: &FileView, index: usize) -> Option<BarIntent> {
    let theme = Theme::of(ui);
    ui.add_space(8.0);
    if view.changes()?.hunks()[index].is_spacing {
        label(ui, "Only spacing or line breaks differ here. ", Face::UI.size(12.5), theme.muted);
    }
    let notes = &view.comparison.attribution().notes_of[index];
    if notes.is_empty() {
        let ink = if is_unasked(view, index) { theme.alert(Alert::Warning) } else { theme.muted };
        label(ui, "No note asked for this change.", Face::UI.size(12.5), ink);
        return None;
    }
    label(ui, "Changed for", Face::UI.size(12.5), theme.muted);
    let mut chosen = None;
    for note in notes.iter().filter_map(|&id| view.note(id)).take(3) {
        if ui
            .add(Button::quiet(&first_words(note.annotation)).icon(Icon::MessageSquareText).color(theme.text))
            .clicked()
        {
            chosen = Some(BarIntent::ShowNote(note.annotation.id));
        }
    }
    chosen
}

/// From the right.
fn verbs(ui: &mut Ui, has_changes: bool, has_current: bool, are_hidden: bool) -> Option<UiAction> {
    let (eye, name) = if are_hidden { (Icon::Eye, "Show changes") } else { (Icon::EyeOff, "Hide changes") };
    let toggle = ui.add(IconButton::new(eye, name).keys(UiAction::ToggleChanges.keys()));
    let mut chosen = toggle.clicked().then_some(UiAction::ToggleChanges);
    for (name, action, is_enabled) in [
        ("Revert all", UiAction::RevertAll, has_changes),
        ("Keep all", UiAction::KeepAll, has_changes),
        ("Revert", UiAction::RevertChange, has_current),
        ("Keep", UiAction::KeepChange, has_current),
    ] {
        if ui.add_enabled(is_enabled, Button::quiet(name)).on_hover_text(action.keys().unwrap_or_default()).clicked() {
            chosen = Some(action);
        }
    }
    chosen
}
