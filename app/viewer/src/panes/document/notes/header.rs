//! The top of the panel: what is shown, what is new, and the switch between margin and list.

use std::collections::BTreeSet;

use egui::Ui;
use lucide_icons::Icon;
use mindle_library::FileView;
use mindle_notes::{Query, Showing};
use mindle_sidecar::LABELS;

use super::{HEADER_HEIGHT, Panel};
use crate::actions::UiAction;
use crate::shared::Shared;
use crate::widgets::{Button, IconButton, MenuItem, menu, menu_heading, menu_rule, row};

const SHOWINGS: [(Showing, &str); 4] =
    [(Showing::Open, "Open"), (Showing::Closed, "Resolved"), (Showing::Orphaned, "Orphaned"), (Showing::All, "All")];

fn name_of(showing: Showing) -> &'static str {
    SHOWINGS.iter().find(|(known, _)| *known == showing).map_or("", |(_, name)| name)
}

impl Panel<'_> {
    pub(super) fn header(&mut self, ui: &mut Ui) {
        let is_list = self.board.is_list;
        let name = if is_list { "Show notes in the margin" } else { "Show notes as a list" };
        let switch = IconButton::new(Icon::List, name).keys(UiAction::ToggleList.keys()).on(is_list);
        let (held, is_holding) = (self.view.held_count(), self.board.drafts.is_holding);
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let switches = ui.add(switch).clicked();
            let hold = match held {
                0 => ui.add(
                    IconButton::new(Icon::Pause, "Hold notes, to send them together")
                        .keys(UiAction::HoldNotes.keys())
                        .on(is_holding),
                ),
                _ => ui.add(Button::primary(&format!("Send {held}")).icon(Icon::Send)),
            };
            [switches, hold.clicked()]
        };
        let [switches, holds] = row(ui, HEADER_HEIGHT, buttons, |ui| self.summary(ui));
        if switches {
            self.board.toggle_list();
        } else if holds {
            self.board.toggle_holding(self.view, self.shared);
        }
    }

    fn summary(&mut self, ui: &mut Ui) {
        let (view, theme, filter) = (self.view, self.shared.theme, &self.board.filter);
        ui.spacing_mut().item_spacing.x = 0.0;
        let count = view.notes().filter(|note| filter.admits(&view.document, *note)).count();
        let narrowed = [&filter.author, &filter.assignee, &filter.label].into_iter().flatten();
        let title =
            narrowed.fold(format!("{} {count}", name_of(filter.showing)), |title, part| format!("{title} · {part}"));
        let button = ui.add(Button::quiet(&title).icon(Icon::ListFilter).color(theme.text));
        menu(&button, 210.0, |ui| self.filter_menu(ui));

        if !self.board.unread.is_empty()
            && let Some(first) = view.notes().find(|note| self.board.unread.contains(&note.annotation.id))
            && ui.add(Button::quiet(&format!("{} new", self.board.unread.len())).color(theme.accent)).clicked()
        {
            self.board.go_to(view, first.annotation.id);
        }
        let orphans = view.notes().filter(|note| Showing::Orphaned.admits(*note)).count();
        let name = if ui.available_width() < 96.0 { format!("{orphans} gone") } else { format!("{orphans} orphaned") };
        if orphans > 0
            && self.board.filter.showing != Showing::Orphaned
            && ui.add(Button::quiet(&name).color(theme.danger)).clicked()
        {
            self.show_only(Showing::Orphaned);
        }
    }

    fn show_only(&mut self, showing: Showing) {
        self.board.filter.showing = showing;
        self.board.is_list |= showing == Showing::Orphaned;
        self.board.focus(None);
    }

    fn filter_menu(&mut self, ui: &mut Ui) {
        for (showing, name) in SHOWINGS {
            let count = self.view.notes().filter(|note| showing.admits(*note)).count();
            let item = MenuItem::new(name).checked(self.board.filter.showing == showing);
            if item.detail(Some(count.to_string())).chosen(ui) {
                self.show_only(showing);
            }
        }
        let (notes, filter) = (&self.view.sidecar.annotations, &mut self.board.filter);
        let labels =
            LABELS.into_iter().filter(|label| notes.iter().any(|note| note.labels.iter().any(|it| it == label)));
        narrow_by(ui, "Written by", notes.iter().map(|note| note.alias()).collect(), &mut filter.author);
        narrow_by(ui, "Assigned to", notes.iter().filter_map(|note| note.assignee()).collect(), &mut filter.assignee);
        narrow_by(ui, "Labelled", labels.collect(), &mut filter.label);
    }
}

impl super::NotesPanel {
    /// To stop holding is to send.
    pub fn toggle_holding(&mut self, view: &FileView, shared: &Shared) {
        self.drafts.is_holding = !self.drafts.is_holding && view.held_count() == 0;
        if !self.drafts.is_holding {
            shared.run(view, mindle_library::Action::SendHeld);
        }
    }

    pub fn toggle_list(&mut self) {
        (self.is_list, self.to_scroll_to) = (!self.is_list, self.focused);
        // The margin has no search field, and no place for orphans.
        self.filter.words.clear();
        if self.filter.showing == Showing::Orphaned {
            self.filter = Query::default();
        }
    }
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
