//! The palette: any action, file, heading, note or phrase, by a few of its letters.

mod choices;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Frame, Key, Modifiers, Ui};
use lucide_icons::Icon;
use mindle_library::FileView;
use mindle_pdf::Pdf;
use mindle_typeset::look::{Face, Theme};

use self::choices::Choice;
pub use self::choices::LIKELY;
use super::search::{Scope, Search};
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::shared::Shared;
use crate::widgets::{Field, ITEM_HEIGHT, MenuItem, dialog, icon, label, menu_heading, menu_rule};

const MAX_ROWS: usize = 12;

pub struct Palette {
    query: String,
    at_hand: Vec<Choice>,
    at_first: Vec<Choice>,
    active: Option<PathBuf>,
    pdf: Option<Arc<Pdf>>,
    /// It offers nothing but that PDF's pages.
    is_for_pages: bool,
    scope: Scope,
    search: Option<Search>,
    /// They stay for the moment that the next search takes, so that the list does not flicker.
    shown: Vec<Choice>,
    current: usize,
    /// Return was pressed before the best match was known.
    is_submitted: bool,
}

impl Palette {
    /// `possible` are those of [`LIKELY`] that can be done now.
    pub fn new(active: Option<&Arc<FileView>>, possible: &[UiAction], shared: &Shared) -> Self {
        let at_hand = choices::at_hand(active, shared);
        Self {
            query: String::new(),
            shown: Vec::new(),
            at_first: choices::at_first(&at_hand, possible),
            at_hand,
            active: active.map(|view| view.path.clone()),
            pdf: active.and_then(|view| view.pdf.clone()),
            is_for_pages: false,
            scope: Scope::of(shared),
            search: None,
            current: 0,
            is_submitted: false,
        }
    }

    pub fn for_pages(view: &Arc<FileView>, shared: &Shared) -> Self {
        Self { is_for_pages: true, ..Self::new(Some(view), &[], shared) }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, shared: &Shared, intents: &mut Vec<Intent>) -> bool {
        let shown = dialog(ui, "palette", 6).show(ui, |ui| self.content(ui, shared));
        let (chosen, is_escaped) = &shown.inner;
        if chosen.is_none() && !is_escaped && !shown.should_close() {
            return true;
        }
        intents.extend(chosen.clone());
        ui.memory_mut(|memory| memory.stop_text_input());
        false
    }

    /// Returns what was chosen, and whether Escape was pressed.
    fn content(&mut self, ui: &mut Ui, shared: &Shared) -> (Option<Intent>, bool) {
        let theme = Theme::of(ui);
        let id = ui.scope_id().with("query");
        let room = ui.content_rect().size();
        ui.set_width((room.x - 60.0).min(600.0));
        ui.spacing_mut().item_spacing.y = 0.0;
        if ui.is_sizing_pass() {
            ui.request_discard("the palette must have the keyboard before the next key");
        }
        ui.memory_mut(|memory| memory.request_focus(id));
        let presses = |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key));
        let wants_all = presses(Modifiers::SHIFT, Key::Enter) > 0;
        let down = presses(Modifiers::NONE, Key::ArrowDown);
        let up = presses(Modifiers::NONE, Key::ArrowUp);

        let hint =
            if self.is_for_pages { "Go to page" } else { "Go to a command, a file, a heading, a note or a phrase" };
        let field = Field { face: Face::UI.size(15.0), ..Field::line(id, &mut self.query, hint) };
        let search = |ui: &mut Ui| {
            icon(ui, Icon::Search, 15.0, theme.muted);
            field.show(ui)
        };
        let typed = Frame::new().inner_margin(8).show(ui, |ui| ui.horizontal(search).inner).inner;
        if typed.response.changed() {
            let query = self.query.trim();
            self.search =
                (!query.is_empty() && !self.is_for_pages).then(|| Search::start(ui, query, &self.scope, shared));
            self.current = 0;
            self.is_submitted = false;
        }
        self.is_submitted |= typed.is_submitted;
        let is_settled = self.take_in_results(shared);
        menu_rule(ui);
        let mut chosen = None;
        if let Some(last) = self.shown.len().checked_sub(1) {
            self.current = (self.current.min(last) + down + up * last) % self.shown.len();
            let is_picked = self.is_submitted && (is_settled || self.current > 0);
            let rows = (((room.y * 0.88 - 220.0) / ITEM_HEIGHT) as usize).clamp(1, MAX_ROWS);
            chosen = self.show_rows(ui, rows).or(is_picked.then_some(self.current));
        } else {
            let text = match self.pdf.as_ref().filter(|_| self.is_for_pages) {
                Some(pdf) => format!("Type a number from 1 to {}, or what is printed on the page.", pdf.pages().len()),
                None if is_settled => "Nothing matches. Try fewer letters.".to_owned(),
                None => "Searching…".to_owned(),
            };
            Frame::new().inner_margin(8).show(ui, |ui| label(ui, &text, Face::UI, theme.muted));
        }
        if self.offer_all(ui) || wants_all {
            return (Some(Intent::FindInProject(self.query.trim().to_owned())), false);
        }
        (chosen.map(|index| self.shown[index].intent.clone()), typed.is_escaped)
    }

    /// Returns whether the first choice will stay first.
    fn take_in_results(&mut self, shared: &Shared) -> bool {
        // Among commands, a letter is not meant as a page's label.
        let name = Some(self.query.trim()).filter(|name| self.is_for_pages || name.parse::<usize>().is_ok());
        let pdf = self.active.as_ref().zip(self.pdf.as_ref());
        let pages = pdf.zip(name).map_or_else(Vec::new, |((path, pdf), name)| choices::pages_called(path, pdf, name));
        if self.is_for_pages {
            self.shown = pages;
            return true;
        }
        let Some(found) = self.search.as_ref().map(Search::results) else {
            self.shown.clone_from(&self.at_first);
            return true;
        };
        let (ranked, is_settled) = choices::ranked(&self.at_hand, &self.query, &found, self.active.as_deref(), shared);
        let is_settled = is_settled || !pages.is_empty();
        if is_settled || found.names.is_some() {
            self.shown = [pages, ranked].concat();
        }
        is_settled
    }

    /// Returns the index of the one that was clicked.
    fn show_rows(&self, ui: &mut Ui, rows: usize) -> Option<usize> {
        let (mut clicked, mut group) = (None, "");
        for (index, choice) in self.shown.iter().enumerate().skip((self.current + 1).saturating_sub(rows)).take(rows) {
            if std::mem::replace(&mut group, choice.group()) != group && !self.is_for_pages {
                menu_heading(ui, group);
            }
            let item =
                MenuItem::new(&choice.name).matching(self.query.trim()).icon(choice.icon).detail(choice.detail.clone());
            if ui.add(item.lit(index == self.current)).clicked() {
                clicked = Some(index);
            }
        }
        clicked
    }

    /// Returns whether it was clicked.
    fn offer_all(&self, ui: &mut Ui) -> bool {
        let count = self.search.as_ref().map(Search::results).map_or(0, |found| found.hits.len() + found.notes.len());
        if count < 2 {
            return false;
        }
        menu_rule(ui);
        let keys = if cfg!(target_os = "macos") { "⇧↩" } else { "Shift+Return" };
        let text = format!("Show all {count} matches");
        ui.add(MenuItem::new(&text).icon(Icon::List).detail(Some(keys.to_owned())).color(Theme::of(ui).muted)).clicked()
    }
}
