//! The menu of a note or a reply.

use std::collections::BTreeSet;

use egui::Ui;
use lucide_icons::Icon;
use mindle_library::{Draft, Purpose};
use mindle_notes::{Change, Post};
use mindle_sidecar::{Annotation, LABELS, USER};

use crate::panes::document::notes::Panel;
use crate::widgets::{MenuItem, menu_heading, menu_rule};

impl Panel<'_> {
    pub fn note_menu(&mut self, ui: &mut Ui, note: &Annotation, post: &Post<'_>) {
        let (view, shared, message) = (self.view, self.shared, post.message);
        let is_mine = post.author == shared.me() || post.author.alias == USER;
        if is_mine && MenuItem::new("Edit").icon(Icon::Pencil).chosen(ui) {
            if self.board.drafts.edit_of(note.id, message).is_none() {
                self.board.drafts.add(Draft::new(Purpose::Edit { note: note.id, message }, post.text.to_owned()));
            }
            self.board.type_in(note.id);
        }
        if !post.text.is_empty() && MenuItem::new("Copy text").icon(Icon::Copy).chosen(ui) {
            ui.copy_text(post.text.to_owned());
        }
        if message.is_none() && note.is_open() && MenuItem::new("Close as won’t fix").icon(Icon::CircleSlash).chosen(ui)
        {
            shared.change(view, note.id, Change::Dismiss);
        }
        if MenuItem::new("Delete").icon(Icon::Trash2).color(shared.theme.danger).chosen(ui) {
            shared.change(view, note.id, Change::Delete { message });
        }
        if message.is_none() {
            self.assignees(ui, note);
            self.labels(ui, note);
        }
    }

    fn assignees(&self, ui: &mut Ui, note: &Annotation) {
        menu_rule(ui);
        menu_heading(ui, "Assign to");
        let (me, sidecar) = (self.shared.me(), &self.view.sidecar);
        let mut people = sidecar.people();
        people.insert(&me.alias);
        let connected = self.shared.snapshot.agents.iter().filter_map(|agent| agent.tag.as_deref());
        let agents: BTreeSet<_> = sidecar.agent_tags().into_iter().chain(connected).chain(note.assignee()).collect();
        for name in people.iter().chain(agents.difference(&people)) {
            let is_assigned = note.assignee() == Some(name);
            if MenuItem::new(name).checked(is_assigned).chosen(ui) {
                self.shared.change(self.view, note.id, Change::Assign((!is_assigned).then(|| (*name).to_owned())));
            }
        }
    }

    fn labels(&self, ui: &mut Ui, note: &Annotation) {
        menu_rule(ui);
        menu_heading(ui, "Labels");
        for label in LABELS {
            let is_set = note.labels.iter().any(|other| other == label);
            if MenuItem::new(label).checked(is_set).chosen(ui) {
                self.shared.change(self.view, note.id, Change::Label { label: label.to_owned(), is_set: !is_set });
            }
        }
    }
}
