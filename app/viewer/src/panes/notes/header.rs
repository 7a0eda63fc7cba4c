//! The top of the panel: what is shown, what is new, and the switch between margin and list.

use std::collections::BTreeSet;

use egui::Ui;
use lucide_icons::Icon;
use mindle_library::FileView;
use mindle_notes::{Query, Showing};
use mindle_sidecar::{Id, LABELS};
use mindle_typeset::look::Theme;

use super::HEADER_HEIGHT;
use crate::actions::UiAction;
use crate::widgets::{Button, IconButton, MenuItem, menu, menu_heading, menu_rule, row};

const SHOWINGS: [(Showing, &str); 5] = [
    (Showing::Open, "Open"),
    (Showing::WaitsOnPerson, "Waits on me"),
    (Showing::Closed, "Resolved"),
    (Showing::Orphaned, "Orphaned"),
    (Showing::All, "All"),
];

pub enum HeaderIntent {
    Act(UiAction),
    GoTo(Id),
    ShowOnly(Showing),
}

pub struct Header<'a> {
    pub views: Vec<&'a FileView>,
    /// How many notes the filter admits.
    pub admitted: usize,
    pub orphans: usize,
    /// From the top.
    pub unread: Vec<Id>,
    pub is_list: bool,
    pub is_holding: bool,
    pub is_of_set: bool,
}

impl Header<'_> {
    pub fn show(&self, ui: &mut Ui, filter: &mut Query) -> Option<HeaderIntent> {
        let mut intent = None;
        let action = row(ui, HEADER_HEIGHT, |ui| self.buttons(ui), |ui| intent = self.summary(ui, filter));
        action.map(HeaderIntent::Act).or(intent)
    }

    /// From the right.
    fn buttons(&self, ui: &mut Ui) -> Option<UiAction> {
        ui.spacing_mut().item_spacing.x = 2.0;
        let name = if self.is_list { "Show notes in the margin" } else { "Show notes as a list" };
        let switches =
            ui.add(IconButton::new(Icon::List, name).keys(UiAction::ToggleList.keys()).on(self.is_list)).clicked();
        let pause = IconButton::new(Icon::Pause, "Hold notes, to send them together");
        let hold = match self.views.iter().map(|view| view.held_count()).sum() {
            0usize => ui.add(pause.keys(UiAction::HoldNotes.keys()).on(self.is_holding)),
            held => ui.add(Button::primary(&format!("Send {held}")).icon(Icon::Send)),
        };
        let adds =
            self.is_of_set && ui.add(IconButton::new(Icon::MessageSquarePlus, "Note on the whole set")).clicked();
        let choices =
            [(switches, UiAction::ToggleList), (hold.clicked(), UiAction::HoldNotes), (adds, UiAction::NoteOnSet)];
        choices.into_iter().find_map(|(is_clicked, action)| is_clicked.then_some(action))
    }

    fn summary(&self, ui: &mut Ui, filter: &mut Query) -> Option<HeaderIntent> {
        let theme = Theme::of(ui);
        let mut intent = None;
        ui.spacing_mut().item_spacing.x = 0.0;
        let button = ui.add(Button::quiet(&title(filter, self.admitted)).icon(Icon::ListFilter).color(theme.text));
        menu(&button, 210.0, |ui| intent = filter_menu(ui, &self.views, filter).map(HeaderIntent::ShowOnly));
        if let Some(&first) = self.unread.first()
            && ui.add(Button::quiet(&format!("{} new", self.unread.len())).color(theme.accent)).clicked()
        {
            intent = Some(HeaderIntent::GoTo(first));
        }
        let orphans = self.orphans;
        let name = format!("{orphans} orphaned");
        if orphans > 0
            && filter.showing != Showing::Orphaned
            && ui.add(Button::quiet(&name).color(theme.alert(mindle_document::Alert::Warning))).clicked()
        {
            intent = Some(HeaderIntent::ShowOnly(Showing::Orphaned));
        }
        intent
    }
}

fn title(filter: &Query, count: usize) -> String {
    let name = SHOWINGS.iter().find(|(showing, _)| *showing == filter.showing).map_or("", |(_, name)| name);
    let mut title = format!("{name} {count}");
    for part in [&filter.author, &filter.assignee, &filter.label].into_iter().flatten() {
        title = format!("{title} · {part}");
    }
    title
}

fn filter_menu(ui: &mut Ui, views: &[&FileView], filter: &mut Query) -> Option<Showing> {
    let mut chosen = None;
    for (showing, name) in SHOWINGS {
        let count = views.iter().flat_map(|view| view.notes()).filter(|note| showing.admits(*note)).count();
        if MenuItem::new(name).checked(filter.showing == showing).detail(Some(count.to_string())).chosen(ui) {
            chosen = Some(showing);
        }
    }
    let notes: Vec<_> = views.iter().flat_map(|view| &view.sidecar.annotations).collect();
    let is_used = |label: &&str| notes.iter().any(|note| note.labels.iter().any(|used| used == label));
    narrow_by(ui, "Written by", notes.iter().map(|note| note.alias()).collect(), &mut filter.author);
    narrow_by(ui, "Assigned to", notes.iter().filter_map(|note| note.assignee()).collect(), &mut filter.assignee);
    narrow_by(ui, "Labelled", LABELS.into_iter().filter(is_used).collect(), &mut filter.label);
    chosen
}

fn narrow_by(ui: &mut Ui, title: &str, values: BTreeSet<&str>, chosen: &mut Option<String>) {
    let current = chosen.clone();
    let values: BTreeSet<_> = values.into_iter().chain(current.as_deref()).collect();
    if !values.is_empty() {
        menu_rule(ui);
        menu_heading(ui, title);
    }
    for value in values {
        let is_chosen = current.as_deref() == Some(value);
        if MenuItem::new(value).checked(is_chosen).chosen(ui) {
            *chosen = (!is_chosen).then(|| value.to_owned());
        }
    }
}
