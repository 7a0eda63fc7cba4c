//! The field in which words are looked for, with the count of their matches.

use egui::{Align, Align2, Area, Layout, Ui, vec2};
use lucide_icons::Icon;
use mindle_typeset::look::{Face, Theme};

use super::Page;
use crate::actions::UiAction;
use crate::widgets::{Field, IconButton, floating, icon, label, row};

impl Page {
    pub(super) fn show_find_bar(&mut self, ui: &Ui) {
        if !self.find.is_open {
            return;
        }
        let id = ui.scope_id().with("find");
        let viewport = ui.max_rect().with_min_y(self.top_of_text());
        let widest = if self.files.is_alone() { 320.0 } else { 380.0 };
        let area = Area::new(id).pivot(Align2::RIGHT_TOP).fixed_pos(viewport.right_top() + vec2(-20.0, 10.0));
        area.fade_in(false).show(ui, |ui| {
            floating(Theme::of(ui), egui::Margin { left: 10, right: 5, top: 4, bottom: 4 }).show(ui, |ui| {
                ui.set_width((viewport.width() - 60.0).clamp(200.0, widest));
                ui.with_layout(Layout::top_down(Align::Min), |ui| self.find_controls(ui, id.with("query")));
            });
        });
    }

    fn tally(&self) -> String {
        let total: usize = self.match_counts().sum();
        let current = self.current_file().and_then(|index| {
            Some(self.files.all[index].shown_text()?.current_match()? + self.match_counts().take(index).sum::<usize>())
        });
        let files = match self.match_counts().filter(|&count| count > 0).count() {
            0 | 1 => String::new(),
            count => format!(" in {count} files"),
        };
        match current {
            _ if self.find.query.is_empty() => String::new(),
            _ if !self.is_counted() => "Searching…".to_owned(),
            Some(number) => format!("{} of {total}{files}", number + 1),
            None if total == 0 => "No matches".to_owned(),
            None => format!("{total} found{files}"),
        }
    }

    fn find_controls(&mut self, ui: &mut Ui, field: egui::Id) {
        let theme = Theme::of(ui);
        if self.find.wants_keyboard && !ui.is_sizing_pass() && Field::can_focus(ui) {
            self.find.wants_keyboard = false;
            Field::focus(ui, field, &self.find.query, true);
        } else if self.find.wants_keyboard {
            ui.request_discard("the find bar must have the keyboard before the next key");
        }
        let tally = self.tally();
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            let buttons = [
                (Icon::X, "Close find", None),
                (Icon::ChevronDown, "Next match", UiAction::FindNext.keys()),
                (Icon::ChevronUp, "Previous match", UiAction::FindPrevious.keys()),
            ];
            let clicks =
                buttons.map(|(icon, name, keys)| ui.add(IconButton::new(icon, name).keys(keys).small()).clicked());
            ui.add_space(5.0);
            label(ui, &tally, Face::SMALL, theme.muted);
            clicks
        };
        let mut typed = None;
        let [closes, next, previous] = row(ui, 26.0, buttons, |ui| {
            ui.spacing_mut().item_spacing.x = 7.0;
            icon(ui, Icon::Search, 14.0, theme.muted);
            typed = Some(Field::line(field, &mut self.find.query, "Find").show(ui));
        });
        let Some(typed) = typed else { return };
        if typed.response.changed() {
            self.search_anew();
        } else if next || previous || typed.is_submitted {
            self.step_to_match(!previous && !ui.input(|input| input.modifiers.shift));
        } else if closes || typed.is_escaped {
            self.find.is_open = false;
            typed.response.surrender_focus();
        } else {
            return;
        }
        ui.request_repaint();
    }
}
