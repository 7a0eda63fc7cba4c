//! Find as you type. The current match is simply the selection.

use std::ops::Range;

use egui::{Align, Align2, Area, Layout, Ui, vec2};
use lucide_icons::Icon;
use mindle_document::Document;
use mindle_typeset::look::{Face, Theme};

use super::Tab;
use crate::actions::UiAction;
use crate::widgets::{Field, IconButton, floating, icon, label, row};

/// A longer selection is a passage, not something to look for.
const MAX_SEED_BYTES: usize = 80;

#[derive(Default)]
pub struct Find {
    pub is_open: bool,
    query: String,
    matches: Vec<Range<usize>>,
    /// Where the reader was when the search began.
    start: usize,
    wants_keyboard: bool,
}

impl Find {
    pub fn search(&mut self, document: &Document) {
        self.matches = if self.query.is_empty() { Vec::new() } else { document.find(&self.query) };
    }

    pub fn matches_in(&self, range: &Range<usize>) -> &[Range<usize>] {
        let matches = &self.matches[self.matches.partition_point(|found| found.end <= range.start)..];
        &matches[..matches.partition_point(|found| self.is_open && found.start < range.end)]
    }

    pub fn index_of(&self, range: &Range<usize>) -> Option<usize> {
        self.matches.binary_search_by_key(&(range.start, range.end), |found| (found.start, found.end)).ok()
    }
}

impl Tab {
    pub(super) fn open_find(&mut self) {
        let selection = self.selection();
        self.find.start = self.top_offset();
        if let Some(range) =
            selection.filter(|range| range.len() <= MAX_SEED_BYTES && self.find.index_of(range).is_none())
        {
            self.view.document.reading()[range].clone_into(&mut self.find.query);
            self.find.search(&self.view.document);
        }
        (self.find.is_open, self.find.wants_keyboard) = (true, true);
    }

    pub(super) fn find_again(&mut self, is_forward: bool) {
        let (selection, count) = (&self.selector.range, self.find.matches.len());
        let from = if selection.is_empty() { self.top_offset() } else { selection.start + usize::from(is_forward) };
        let ahead = self.find.matches.partition_point(|found| found.start < from);
        match count {
            0 => self.open_find(),
            _ => self.select_match(if is_forward { ahead } else { ahead + count - 1 }),
        }
    }

    /// `index` wraps around.
    fn select_match(&mut self, index: usize) {
        match self.find.matches.get(index % self.find.matches.len().max(1)) {
            Some(found) => {
                self.selector.set(found.clone());
                self.page.reveal(found.clone());
            }
            None => self.selector.clear(),
        }
    }

    pub(super) fn show_find(&mut self, ui: &Ui) {
        if !self.find.is_open {
            return;
        }
        let (id, viewport) = (ui.scope_id().with("find"), ui.max_rect());
        let area = Area::new(id).pivot(Align2::RIGHT_TOP).fixed_pos(viewport.right_top() + vec2(-20.0, 10.0));
        area.fade_in(false).show(ui, |ui| {
            floating(Theme::of(ui), egui::Margin { left: 10, right: 5, top: 4, bottom: 4 }).show(ui, |ui| {
                ui.set_width((viewport.width() - 60.0).clamp(200.0, 320.0));
                ui.with_layout(Layout::top_down(Align::Min), |ui| self.find_controls(ui, id.with("query")));
            });
        });
    }

    fn find_controls(&mut self, ui: &mut Ui, field: egui::Id) {
        let theme = Theme::of(ui);
        if self.find.wants_keyboard && !ui.is_sizing_pass() {
            self.find.wants_keyboard = false;
            Field::focus(ui, field, &self.find.query, true);
        } else if self.find.wants_keyboard {
            ui.request_discard("the find bar must have the keyboard before the next key");
        }
        let tally = match (self.find.index_of(&self.selector.range), self.find.matches.len()) {
            (Some(index), count) => format!("{} of {count}", index + 1),
            (None, 0) if self.find.query.is_empty() => String::new(),
            (None, 0) => "No matches".to_owned(),
            (None, count) => format!("{count} found"),
        };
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
            self.find.search(&self.view.document);
            self.select_match(self.find.matches.partition_point(|found| found.start < self.find.start));
        } else if next || previous || typed.is_submitted {
            self.find_again(!previous && !ui.input(|input| input.modifiers.shift));
        } else if closes || typed.is_escaped {
            self.find.is_open = false;
            typed.response.surrender_focus();
        } else {
            return;
        }
        ui.request_repaint();
    }
}
