//! The menu of a note or a reply.

use std::collections::BTreeSet;

use egui::Ui;
use lucide_icons::Icon;
use mindle_notes::{Change, Post};
use mindle_sidecar::{AGENT, Annotation, LABELS, USER};
use mindle_sources::Link;

use super::FileContext;
use crate::shared::link_to;
use crate::widgets::{MenuItem, menu_heading, menu_rule};

/// Returns whether Edit was chosen.
pub fn show(ui: &mut Ui, file: FileContext<'_>, note: &Annotation, post: &Post<'_>) -> bool {
    let is_note = post.message.is_none();
    let is_mine = post.author == file.shared.me() || post.author.alias == USER;
    let wants_edit = is_mine && MenuItem::new("Edit").icon(Icon::Pencil).chosen(ui);
    if !post.text.is_empty() && MenuItem::new("Copy text").icon(Icon::Copy).chosen(ui) {
        ui.copy_text(post.text.to_owned());
    }
    if MenuItem::new("Copy link").icon(Icon::Link).chosen(ui) {
        ui.copy_text(Link { note: Some(note.id), ..link_to(file.view) }.to_string());
    }
    if post.is_for_people && MenuItem::new("Let agents see it").icon(Icon::Send).chosen(ui) {
        file.change(note.id, Change::ShowToAgents { message: post.message });
    }
    if is_note && note.is_open() && MenuItem::new("Close as won’t fix").icon(Icon::CircleSlash).chosen(ui) {
        file.change(note.id, Change::Dismiss);
    }
    if MenuItem::new("Delete").icon(Icon::Trash2).color(file.shared.theme.danger).chosen(ui) {
        file.change(note.id, Change::Delete { message: post.message });
    }
    if !has_extras(ui, file, note) {
        menu_rule(ui);
        if ui.add(MenuItem::new("Label, assign or react…").icon(Icon::Tag)).clicked() {
            ui.data_mut(|data| data.insert_temp(asked_for_extras(), true));
        }
    } else if is_note {
        assignees(ui, file, note);
        labels(ui, file, note);
    }
    wants_edit
}

/// Whether labels, assignees and reactions are offered. One person with one agent seldom has a use for them.
pub fn has_extras(ui: &Ui, file: FileContext<'_>, note: &Annotation) -> bool {
    let is_used =
        |note: &Annotation| !note.labels.is_empty() || note.assignee().is_some() || !note.reactions.is_empty();
    let sidecar = &file.view.sidecar;
    ui.data(|data| data.get_temp(asked_for_extras())).unwrap_or(false)
        || is_used(note)
        || sidecar.collaborators().any(|(alias, _)| alias != AGENT && *alias != file.shared.me().alias)
        || sidecar.annotations.iter().any(is_used)
}

fn asked_for_extras() -> egui::Id {
    egui::Id::unique("asked for labels, assignees and reactions")
}

fn assignees(ui: &mut Ui, file: FileContext<'_>, note: &Annotation) {
    menu_rule(ui);
    menu_heading(ui, "Assign to");
    let me = file.shared.me();
    let sidecar = &file.view.sidecar;
    let mut people = sidecar.people();
    people.insert(&me.alias);
    let connected = file.shared.snapshot.agents.iter().filter_map(|agent| agent.tag.as_deref());
    let agents: BTreeSet<_> = sidecar.agent_tags().into_iter().chain(connected).chain(note.assignee()).collect();
    for name in people.iter().chain(agents.difference(&people)) {
        let is_assigned = note.assignee() == Some(name);
        if MenuItem::new(name).checked(is_assigned).chosen(ui) {
            let assignee = if is_assigned { None } else { Some((*name).to_owned()) };
            file.change(note.id, Change::Assign(assignee));
        }
    }
}

fn labels(ui: &mut Ui, file: FileContext<'_>, note: &Annotation) {
    menu_rule(ui);
    menu_heading(ui, "Labels");
    for label in LABELS {
        let is_set = note.labels.iter().any(|other| other == label);
        if MenuItem::new(label).checked(is_set).chosen(ui) {
            file.change(note.id, Change::Label { label: label.to_owned(), is_set: !is_set });
        }
    }
}
