//! The cards of all the files of a review, in one margin or in one list.

use egui::{Align, Layout, Rect, Ui, vec2};
use mindle_library::Action;
use mindle_notes::{Query, Showing};

use super::card_places::places_of_cards;
use crate::actions::UiAction;
use crate::cards::FileContext;
use crate::intent::Intent;
use crate::panes::notes::header::{Header, HeaderIntent};
use crate::panes::notes::list::{self, Section};
use crate::panes::notes::{Column, HEADER_HEIGHT, Margin, NotesIntent, Wanted, show_empty_state, show_popover};
use crate::panes::page::Page;
use crate::panes::page::files::{Files, Noted};
use crate::shared::Shared;
use crate::widgets::region;

#[derive(Default)]
pub struct NotesPanel {
    pub is_list: bool,
    /// The person has asked for the margin though it is empty.
    pub is_wanted_empty: bool,
    /// New notes are held back from agents.
    is_holding: bool,
    filter: Query,
    margin: Margin,
}

impl NotesPanel {
    pub fn new(files: &Files) -> Self {
        Self { is_holding: files.views().any(|view| view.is_holding()), ..Self::default() }
    }

    /// Tells each file what is filtered out, and whether notes are held.
    pub fn apply_to(&self, files: &mut Files) {
        files.whole.cards.drafts.is_holding = self.is_holding;
        // A file starts with none.
        let is_filtered = !(self.filter.is_default() && files.whole.attention.filter.is_default());
        files.whole.attention.filter.clone_from(&self.filter);
        for file in &mut files.all {
            file.notes.cards.drafts.is_holding = self.is_holding;
            if is_filtered && file.notes.attention.filter != self.filter {
                file.notes.attention.filter = self.filter.clone();
                file.outdate();
            }
        }
    }

    /// To stop holding is to send.
    pub fn toggle_holding(&mut self, files: &mut Files, shared: &Shared) {
        self.is_holding = !self.is_holding && files.views().all(|view| view.held_count() == 0);
        // A note that was held a moment ago may not be in its file's view yet.
        for view in files.views().filter(|view| !self.is_holding && (view.held_count() > 0 || files.is_alone())) {
            shared.run(view, Action::SendHeld);
        }
        self.apply_to(files);
    }

    pub fn toggle_list(&mut self, files: &mut Files) {
        self.is_list = !self.is_list;
        for Noted { notes, .. } in files.noted() {
            notes.attention.to_scroll_to = notes.attention.focused;
        }
        // The margin has no search field, and no place for orphans.
        self.filter.words.clear();
        if self.filter.showing == Showing::Orphaned {
            self.filter = Query::default();
        }
        self.apply_to(files);
    }

    /// Returns what the cards ask of the pane. With `is_popover` there is no panel, and `ui` is the page's.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        page: &mut Page,
        is_popover: bool,
        shared: &Shared,
        intents: &mut Vec<Intent>,
    ) -> Vec<NotesIntent> {
        let mut asked = Vec::new();
        let focused = page.files.focused();
        let (top, rest) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + HEADER_HEIGHT);
        let mut header = region(ui, "header", top.shrink2(vec2(8.0, 0.0)), Layout::top_down(Align::Min));
        let mut of_panel = (!is_popover).then(|| self.show_ground(ui, rest, page, shared, intents));
        let ui = of_panel.as_mut().unwrap_or(ui);
        let mut take_intents = |column: &mut Column<'_>| {
            for intent in column.intents.drain(..) {
                match intent {
                    NotesIntent::FollowLink(link) => {
                        intents.push(Intent::FollowLink(column.file.view.clone().into(), link))
                    }
                    other => asked.push(other),
                }
            }
        };
        if self.is_list {
            show_list(ui, &mut page.files, shared, &mut take_intents);
        } else {
            self.show_margin(ui, page, is_popover, shared, &mut take_intents);
        }
        // After the cards, so that the keyboard comes to those first.
        match of_panel.and_then(|_| self.show_header(&mut header, &mut page.files)) {
            Some(HeaderIntent::Act(action)) => intents.push(Intent::Act(action)),
            Some(HeaderIntent::GoTo(id)) => asked.push(NotesIntent::ShowPassage(id)),
            Some(HeaderIntent::ShowOnly(showing)) => {
                self.filter.showing = showing;
                self.is_list |= showing == Showing::Orphaned;
                page.files.focus(None);
                header.request_repaint();
            }
            None => {}
        }
        let newly_focused =
            page.files.notes().filter_map(|notes| notes.attention.focused).find(|&id| Some(id) != focused);
        if newly_focused.is_some() {
            page.files.unfocus_all_but(newly_focused);
        }
        if page.files.focused() != focused {
            header.request_repaint();
        }
        asked
    }

    /// What the panel has below its header, but for the cards. Returns their room.
    fn show_ground(
        &mut self,
        ui: &mut Ui,
        rest: Rect,
        page: &mut Page,
        shared: &Shared,
        intents: &mut Vec<Intent>,
    ) -> Ui {
        let mut cards = region(ui, "cards", rest, Layout::top_down(Align::Min));
        let ui = &mut cards;
        if self.is_list && list::search_field(ui, &mut self.filter.words, shared.settings().has_compact_list) {
            intents.push(Intent::Act(UiAction::CompactList));
        }
        self.apply_to(&mut page.files);
        let has_card = |Noted { view, notes, .. }: Noted<'_>| {
            notes
                .cards
                .drafts
                .iter()
                .any(|entry| notes.attention.focused == Some(entry.draft.id) || !entry.draft.text.is_empty())
                || view.notes().any(|note| notes.has_card(view, note, self.is_list))
        };
        if !page.files.noted().any(has_card) {
            show_empty_state(ui, &self.filter, page.files.views().any(|view| view.notes().len() > 0));
        }
        cards
    }

    fn show_header(&mut self, ui: &mut Ui, files: &mut Files) -> Option<HeaderIntent> {
        let mut header = Header {
            views: Vec::new(),
            admitted: 0,
            orphans: 0,
            unread: Vec::new(),
            is_list: self.is_list,
            is_holding: self.is_holding,
            is_of_set: !files.is_alone(),
        };
        // In another text than the file's own, a note that has no place is not lost.
        let is_of_files = files.set.as_ref().is_none_or(|set| set.listing.is_of_working_tree());
        for Noted { view, notes, .. } in files.noted() {
            let census = notes.census(view);
            header.views.push(view);
            header.admitted += census.admitted;
            header.orphans += if is_of_files { census.orphans } else { 0 };
            let mut unread = Vec::from_iter(notes.attention.unread.iter().copied());
            unread.sort_by_key(|&id| view.rank(id));
            header.unread.append(&mut unread);
        }
        header.show(ui, &mut self.filter)
    }

    fn show_margin(
        &mut self,
        ui: &mut Ui,
        page: &mut Page,
        is_popover: bool,
        shared: &Shared,
        take_intents: impl FnMut(&mut Column<'_>),
    ) {
        let places = places_of_cards(page);
        let max_height = (ui.max_rect().height() * if is_popover { 0.6 } else { 1.0 } - 24.0).max(200.0);
        let mut columns = Vec::new();
        let mut cards = Vec::new();
        for Noted { file, view, notes } in page.files.noted() {
            cards.extend(places.iter().filter(|place| place.file == file).map(|place| Wanted {
                column: columns.len(),
                id: place.id,
                y: place.y,
                is_beside: place.is_beside,
            }));
            columns.push(notes.column(FileContext { view, shared }, max_height));
        }
        cards.sort_by(|one, other| one.y.total_cmp(&other.y));
        if is_popover {
            show_popover(ui, &mut columns, &cards, page.scroll.viewport);
        } else {
            page.scroll.scroll_by(self.margin.show(ui, &mut columns, &cards, page.scroll.viewport));
        }
        columns.iter_mut().for_each(take_intents);
    }
}

fn show_list(ui: &mut Ui, files: &mut Files, shared: &Shared, take_intents: impl FnMut(&mut Column<'_>)) {
    let set = files.set.clone();
    let mut sections = Vec::new();
    for Noted { file, view, notes } in files.noted() {
        let cards: Vec<_> = notes.cards(view, true, 0..usize::MAX).into_iter().map(|(id, _)| id).collect();
        if !cards.is_empty() {
            let title = set.as_ref().map(|set| {
                file.map_or("The whole set".to_owned(), |_| crate::panes::file::header::name_in(set, &view.path))
            });
            sections.push(Section { title, column: notes.column(FileContext { view, shared }, f32::INFINITY), cards });
        }
    }
    list::show(ui, &mut sections, shared.settings().has_compact_list);
    sections.iter_mut().map(|section| &mut section.column).for_each(take_intents);
}
