//! The top of the panel: what is shown, what is new, and the switch between margin and list.

use std::collections::BTreeSet;

use egui::Ui;
use lucide_icons::Icon;
use mindle_library::FileView;
use mindle_notes::{Query, Showing};
use mindle_sidecar::{Id, LABELS};

use super::{Attention, Census, HEADER_HEIGHT};
use crate::actions::UiAction;
use crate::cards::FileContext;
use crate::widgets::{Button, IconButton, MenuItem, menu, menu_heading, menu_rule, row};

const SHOWINGS: [(Showing, &str); 5] = [
    (Showing::Open, "Open"),
    (Showing::WaitsOnPerson, "Waits on me"),
    (Showing::Closed, "Resolved"),
    (Showing::Orphaned, "Orphaned"),
    (Showing::All, "All"),
];

pub enum HeaderIntent {
    ToggleList,
    ToggleHolding,
    GoTo(Id),
    ShowOnly(Showing),
}

pub fn show(
    ui: &mut Ui,
    file: FileContext<'_>,
    census: &Census,
    attention: &mut Attention,
    is_list: bool,
    is_holding: bool,
) -> Option<HeaderIntent> {
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let name = if is_list { "Show notes in the margin" } else { "Show notes as a list" };
        let switch = ui.add(IconButton::new(Icon::List, name).keys(UiAction::ToggleList.keys()).on(is_list));
        let pause = IconButton::new(Icon::Pause, "Hold notes, to send them together");
        let hold = match file.view.held_count() {
            0 => ui.add(pause.keys(UiAction::HoldNotes.keys()).on(is_holding)),
            held => ui.add(Button::primary(&format!("Send {held}")).icon(Icon::Send)),
        };
        [switch.clicked(), hold.clicked()]
    };
    let mut intent = None;
    let [switches, holds] = row(ui, HEADER_HEIGHT, buttons, |ui| intent = summary(ui, file, census, attention));
    if switches {
        Some(HeaderIntent::ToggleList)
    } else if holds {
        Some(HeaderIntent::ToggleHolding)
    } else {
        intent
    }
}

fn summary(
    ui: &mut Ui,
    FileContext { view, shared }: FileContext<'_>,
    census: &Census,
    attention: &mut Attention,
) -> Option<HeaderIntent> {
    let mut intent = None;
    ui.spacing_mut().item_spacing.x = 0.0;
    let button = ui
        .add(Button::quiet(&title(&attention.filter, census.admitted)).icon(Icon::ListFilter).color(shared.theme.text));
    menu(&button, 210.0, |ui| intent = filter_menu(ui, view, &mut attention.filter).map(HeaderIntent::ShowOnly));

    if !attention.unread.is_empty()
        && let Some(first) = view.notes().find(|note| attention.unread.contains(&note.annotation.id))
        && ui.add(Button::quiet(&format!("{} new", attention.unread.len())).color(shared.theme.accent)).clicked()
    {
        intent = Some(HeaderIntent::GoTo(first.annotation.id));
    }
    let orphans = census.orphans;
    let name = if ui.available_width() < 96.0 { format!("{orphans} gone") } else { format!("{orphans} orphaned") };
    if orphans > 0
        && attention.filter.showing != Showing::Orphaned
        && ui.add(Button::quiet(&name).color(shared.theme.danger)).clicked()
    {
        intent = Some(HeaderIntent::ShowOnly(Showing::Orphaned));
    }
    intent
}

fn title(filter: &Query, count: usize) -> String {
    let name = SHOWINGS.iter().find(|(showing, _)| *showing == filter.showing).map_or("", |(_, name)| name);
    let mut title = format!("{name} {count}");
    for part in [&filter.author, &filter.assignee, &filter.label].into_iter().flatten() {
        title = format!("{title} · {part}");
    }
    title
}

fn filter_menu(ui: &mut Ui, view: &FileView, filter: &mut Query) -> Option<Showing> {
    let mut chosen = None;
    for (showing, name) in SHOWINGS {
        let count = view.notes().filter(|note| showing.admits(*note)).count();
        if MenuItem::new(name).checked(filter.showing == showing).detail(Some(count.to_string())).chosen(ui) {
            chosen = Some(showing);
        }
    }
    let notes = &view.sidecar.annotations;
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
