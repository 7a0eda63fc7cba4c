//! Find as you type. The current match is simply the selection.

use std::ops::Range;

use egui::{Align, Align2, Area, Layout, Ui, vec2};
use lucide_icons::Icon;
use mindle_document::Document;
use mindle_typeset::look::{Face, Theme};

use super::Reading;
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

    pub fn open(&mut self, reading: &Reading) {
        self.start = reading.top_offset();
        if let Some(range) = reading.selection()
            && range.len() <= MAX_SEED_BYTES
            && self.index_of(&range).is_none()
        {
            reading.view.document.reading()[range].clone_into(&mut self.query);
            self.search(&reading.view.document);
        }
        self.is_open = true;
        self.wants_keyboard = true;
    }

    pub fn step(&mut self, reading: &mut Reading, is_forward: bool) {
        if self.matches.is_empty() {
            self.open(reading);
            return;
        }
        let selection = &reading.selector.range;
        let from = if selection.is_empty() { reading.top_offset() } else { selection.start + usize::from(is_forward) };
        let ahead = self.matches.partition_point(|found| found.start < from);
        self.select_match(reading, if is_forward { ahead } else { ahead + self.matches.len() - 1 });
    }

    /// `index` wraps around.
    fn select_match(&self, reading: &mut Reading, index: usize) {
        match self.matches.get(index % self.matches.len().max(1)) {
            Some(found) => {
                reading.selector.set(found.clone());
                reading.page.reveal(found.clone());
            }
            None => reading.selector.clear(),
        }
    }

    pub fn show(&mut self, ui: &Ui, reading: &mut Reading) {
        if !self.is_open {
            return;
        }
        let id = ui.scope_id().with("find");
        let viewport = ui.max_rect();
        let area = Area::new(id).pivot(Align2::RIGHT_TOP).fixed_pos(viewport.right_top() + vec2(-20.0, 10.0));
        area.fade_in(false).show(ui, |ui| {
            floating(Theme::of(ui), egui::Margin { left: 10, right: 5, top: 4, bottom: 4 }).show(ui, |ui| {
                ui.set_width((viewport.width() - 60.0).clamp(200.0, 320.0));
                ui.with_layout(Layout::top_down(Align::Min), |ui| self.controls(ui, id.with("query"), reading));
            });
        });
    }

    fn controls(&mut self, ui: &mut Ui, field: egui::Id, reading: &mut Reading) {
        let theme = Theme::of(ui);
        if self.wants_keyboard && !ui.is_sizing_pass() && Field::can_focus(ui) {
            self.wants_keyboard = false;
            Field::focus(ui, field, &self.query, true);
        } else if self.wants_keyboard {
            ui.request_discard("the find bar must have the keyboard before the next key");
        }
        let tally = match (self.index_of(&reading.selector.range), self.matches.len()) {
            (Some(index), count) => format!("{} of {count}", index + 1),
            (None, 0) if self.query.is_empty() => String::new(),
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
            typed = Some(Field::line(field, &mut self.query, "Find").show(ui));
        });
        let Some(typed) = typed else { return };
        if typed.response.changed() {
            self.search(&reading.view.document);
            self.select_match(reading, self.matches.partition_point(|found| found.start < self.start));
        } else if next || previous || typed.is_submitted {
            self.step(reading, !previous && !ui.input(|input| input.modifiers.shift));
        } else if closes || typed.is_escaped {
            self.is_open = false;
            typed.response.surrender_focus();
        } else {
            return;
        }
        ui.request_repaint();
    }
}
