//! The start of the bar below the page, which counts the changes and says which note each answers.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_library::{Action, Basis, FileView, Stop};
use mindle_review::Status;
use mindle_sidecar::Id;
use mindle_survey::Standing;
use mindle_typeset::look::Theme;

use super::history::{Versions, title_of};
use super::reason::reason;
use crate::actions::UiAction;

use crate::panes::file::FilePane;

use crate::panes::page::Page;
use crate::shared::Shared;
use crate::widgets::{Button, IconButton, MenuItem, menu, menu_heading, menu_rule};

pub enum BarIntent {
    Act(UiAction),
    /// In the file at that path.
    ShowNote(PathBuf, Id),
}

pub struct ChangeBar<'a> {
    pub page: &'a Page,
    pub versions: &'a mut Versions,
    pub shared: &'a Shared,
}

impl ChangeBar<'_> {
    pub fn has_anything(page: &Page) -> bool {
        let is_usual = |view: &FileView| view.baselines.basis() == Basis::Verdict || view.baselines.iter().count() == 1;
        match page.file().map(|file| file.view().filter(|_| page.files.is_alone())) {
            None => false,
            Some(None) => true,
            Some(Some(view)) => {
                view.changes().is_some() || !is_usual(view) || !page.files.cleared_without_change().is_empty()
            }
        }
    }

    /// From the left. The arrows keep their place, so that they can be pressed again and again.
    pub fn show(mut self, ui: &mut Ui, intents: &mut Vec<BarIntent>) {
        let page = self.page;
        let Some((file, (_, current))) = page.file().zip(page.current()) else { return };
        ui.spacing_mut().item_spacing.x = 1.0;
        self.count(ui, file.view().filter(|_| page.files.is_alone()), current.is_some(), intents);
        intents.extend(match current {
            Some(index) => reason(ui, page, file, index),
            None => warnings(ui, page, file),
        });
    }

    /// A set names what it is compared with above its page.
    fn count(&mut self, ui: &mut Ui, alone: Option<&Arc<FileView>>, is_brief: bool, intents: &mut Vec<BarIntent>) {
        intents.extend(steps(ui, self.page).map(BarIntent::Act));
        let Some(view) = alone else { return };
        let is_from_git = view.committed.is_some_and(|version| version == view.baselines.accepted().document.version());
        let since = match view.baselines.basis() {
            Basis::Accepted if is_from_git => "since the version in git".to_owned(),
            Basis::Accepted => "since you last accepted".to_owned(),
            Basis::Verdict => format!("in round {}, since your last verdict", view.verdict_count() + 1),
            Basis::Chosen => "since an earlier version".to_owned(),
        };
        // What is said of the current change needs the room.
        let button = match is_brief {
            true => ui.add(IconButton::new(Icon::Ellipsis, &since)),
            false => ui.add(Button::quiet(&since).trailing(Icon::ChevronDown)),
        };
        menu(&button, 300.0, |ui| {
            let are_hidden = self.shared.settings().hides_changes;
            let marks = (if are_hidden { "Show changes" } else { "Hide changes" }, UiAction::ToggleChanges);
            let verbs = [("Keep all", UiAction::KeepAll), ("Revert all", UiAction::RevertAll)];
            for (name, action) in verbs.into_iter().filter(|_| view.changes().is_some() && !are_hidden).chain([marks]) {
                if MenuItem::new(name).aligned().detail(action.keys()).chosen(ui) {
                    intents.push(BarIntent::Act(action));
                }
            }
            menu_rule(ui);
            self.choices(ui, view);
        });
    }

    fn choices(&mut self, ui: &mut Ui, view: &FileView) {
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

/// Whether or not they are marked on the page.
fn stops_of(file: &FilePane) -> &[Stop] {
    match (file.text.as_ref().filter(|text| text.body.shape.changes.is_some()), file.row.comparison()) {
        (Some(text), _) => &text.stops.all,
        (None, Some(comparison)) => comparison.stops(comparison.usual_grain()),
        (None, None) => &[],
    }
}

/// The arrows, and the count.
pub fn steps(ui: &mut Ui, page: &Page) -> Option<UiAction> {
    let (file, is_alone) = (page.file()?, page.files.is_alone());
    let rank = file.shown_text().and_then(|text| text.stops.rank(is_alone));
    let count = match file.shown_text().filter(|text| text.body.shape.changes.is_some()) {
        Some(text) => (0..text.stops.all.len()).filter(|&stop| !text.stops.is_folded(stop)).count(),
        None => stops_of(file).len(),
    };
    let is_folded =
        file.shown_text().is_some_and(|text| text.stops.current.is_some_and(|stop| text.stops.is_folded(stop)));
    let title = match (rank.filter(|_| !is_folded), is_alone) {
        (Some(rank), true) => format!("{} of {count}", rank + 1),
        (Some(rank), false) => {
            format!("{} of {count} in {}", rank + 1, file.path().file_name().unwrap_or_default().display())
        }
        (None, true) => match count {
            0 => "No changes".to_owned(),
            1 => "1 change".to_owned(),
            count => format!("{count} changes"),
        },
        (None, false) => match page.files.all.iter().filter(|file| file.is_due()).count() {
            0 if page
                .files
                .set
                .as_ref()
                .is_some_and(|set| set.listing.covers_branch && set.never_viewed.is_empty()) =>
            {
                "Every file is viewed".to_owned()
            }
            0 => "All in this scope is viewed".to_owned(),
            due => {
                let total = page.files.all.iter().filter(|file| file.row.entry.status != Status::Unchanged).count();
                format!("{} of {total} viewed", total - due)
            }
        },
    };
    let previous = IconButton::new(Icon::ChevronUp, "Previous change").keys(UiAction::PreviousChange.keys());
    let next = IconButton::new(Icon::ChevronDown, "Next change").keys(UiAction::NextChange.keys());
    let [previous, next] =
        [previous, next].map(|button| ui.add_enabled(!is_alone || file.changes().is_some(), button).clicked());
    let is_counted = ui.add(Button::quiet(&title).color(Theme::of(ui).text)).clicked();
    if previous { Some(UiAction::PreviousChange) } else { (next || is_counted).then_some(UiAction::NextChange) }
}

/// What the person would have missed. Each leads there.
fn warnings(ui: &mut Ui, page: &Page, file: &FilePane) -> Option<BarIntent> {
    let files = &page.files;
    let ink = Theme::of(ui).alert(Alert::Warning);
    let mut chosen = None;
    for (standing, words) in
        [(Standing::Unasked, "no note asked for"), (Standing::Claimed, "only the agent ties to a note")]
    {
        let is_flagged = |stop: &&Stop| {
            stop.standing == standing
                && stop.change().and_then(|change| change.repeat.as_ref()).is_none_or(|repeat| !repeat.is_folded)
        };
        let (count, what) = if files.is_alone() {
            (stops_of(file).iter().filter(|_| files.tells_unasked(file)).filter(is_flagged).count(), "")
        } else {
            (files.all.iter().filter(|file| files.has_flagged(file, standing)).count(), " with changes")
        };
        if count > 0 && ui.add(Button::quiet(&format!("{count}{what} that {words}")).color(ink)).clicked() {
            chosen = Some(BarIntent::Act(UiAction::FirstChange));
        }
    }
    let cleared = files.cleared_without_change();
    let noun = if cleared.len() == 1 { "note" } else { "notes" };
    if !cleared.is_empty()
        && ui.add(Button::quiet(&format!("{} {noun} cleared with no change", cleared.len())).color(ink)).clicked()
    {
        let next = cleared.iter().position(|&id| Some(id) == files.focused()).map_or(0, |at| at + 1);
        let id = cleared[next % cleared.len()];
        chosen =
            files.views().find(|view| view.note(id).is_some()).map(|view| BarIntent::ShowNote(view.path.clone(), id));
    }
    chosen
}
