//! The notes panel: cards in the margin or in a list.

pub mod annotating;
mod attention;
mod census;
mod column;
pub mod commands;
mod header;
mod list;
mod margin;

use std::ops::Range;
use std::sync::Arc;

use egui::{Align, Layout, Ui};
use mindle_library::{Action, FileView, Purpose};
use mindle_notes::{Note, Query, Showing};
use mindle_sidecar::{Author, Id};
use mindle_typeset::page::Page;

pub use self::attention::Attention;
pub use self::census::{Census, MAX_TICKS};
pub use self::column::Column;
use self::header::HeaderIntent;
pub use self::margin::{Margin, Wanted};
use crate::cards::{CardMemory, Drafts, FileContext};
use crate::position_map::PositionMap;
use crate::shared::Shared;
use crate::widgets::region;

pub const HEADER_HEIGHT: f32 = 40.0;
const CARD_GAP: f32 = 10.0;

/// The page and the part of it that a note or a draft is on, if it is on a region.
pub fn region_of(view: &FileView, drafts: &Drafts, id: Id) -> Option<(usize, mindle_pdf::Area)> {
    if let Some(note) = view.note(id) {
        return view.region_of(note);
    }
    let entry = drafts.get(id)?;
    Some((view.document.block_at(entry.range.start), entry.draft.region.as_ref()?.rect.map(|side| side as f32)))
}

/// What the panel asks of its pane.
pub enum NotesIntent {
    ShowPassage(Id),
    ShowChange(Id),
    FollowLink(String),
}

#[derive(Default)]
pub struct NotesPanel {
    pub cards: CardMemory,
    pub attention: Attention,
    pub is_list: bool,
    /// Of the latest view.
    census: Option<Arc<Census>>,
    heights: column::Heights,
    margin: Margin,
}

impl NotesPanel {
    pub fn new(view: &FileView) -> Self {
        let cards = CardMemory { drafts: Drafts::restored(view), ..CardMemory::default() };
        Self { cards, attention: Attention::new(view), ..Self::default() }
    }

    pub fn catch_up(&mut self, old: &FileView, new: &FileView, positions: &PositionMap, me: &Author) {
        self.attention.catch_up(old, new, positions, me);
        self.cards.drafts.catch_up(old, new, positions);
        self.census = None;
    }

    pub fn census(&mut self, view: &FileView) -> Arc<Census> {
        let filter = &self.attention.filter;
        self.census.take_if(|census| !census.is_for(filter));
        self.census.get_or_insert_with(|| Arc::new(Census::of(view, filter))).clone()
    }

    /// The notes that are shown although the filter does not admit them.
    pub fn exceptions<'a>(&self, view: &'a FileView) -> Vec<Note<'a>> {
        let drafted = self.cards.drafts.iter().filter_map(|entry| entry.draft.note());
        let mut notes: Vec<_> = self.attention.attended().chain(drafted).filter_map(|id| view.note(id)).collect();
        notes.retain(|note| !self.attention.filter.admits(&view.document, *note) && self.shows(view, *note));
        notes
    }

    /// Focuses a note, and shows it in the list if it has no place on the page.
    pub fn go_to(&mut self, view: &FileView, id: Id) {
        self.attention.focus(Some(id));
        if view.note(id).is_some_and(|note| self.attention.offset_of(note).is_none()) {
            self.is_list = true;
        }
    }

    pub fn type_in(&mut self, id: Id) {
        self.attention.focus(Some(id));
        self.cards.keyboard.wanted_by = Some(id);
    }

    /// The note next to the focused one, or to `offset` if there is none.
    pub fn next_note(&self, view: &FileView, offset: usize, is_forward: bool) -> Option<Id> {
        let notes: Vec<_> = view.notes().filter(|note| self.shows(view, *note)).collect();
        if notes.is_empty() {
            return None;
        }
        let ahead = notes.partition_point(|note| self.attention.offset_of(*note).is_some_and(|start| start < offset));
        let focused = notes.iter().position(|note| Some(note.annotation.id) == self.attention.focused);
        let index =
            if is_forward { focused.map_or(ahead, |at| at + 1) } else { focused.unwrap_or(ahead) + notes.len() - 1 };
        Some(notes[index % notes.len()].annotation.id)
    }

    /// Whether a note is marked on the page and has a place in the panel.
    pub fn shows(&self, view: &FileView, note: Note<'_>) -> bool {
        self.attention.admits(view, note) || self.cards.drafts.belongs_to(note.annotation.id)
    }

    /// The notes and the drafts that have a card in a margin.
    pub fn ids_of_cards(&self, view: &FileView) -> Vec<Id> {
        let has_card = |note: &Note<'_>| {
            let is_focused = self.attention.focused == Some(note.annotation.id);
            self.shows(view, *note) && (is_focused || !note.annotation.is_plain_highlight())
        };
        let mut ids: Vec<_> = view.notes().filter(has_card).map(|note| note.annotation.id).collect();
        for entry in self.cards.drafts.iter() {
            if matches!(entry.draft.purpose, Purpose::Note(_)) && view.note(entry.draft.id).is_none() {
                ids.push(entry.draft.id);
            }
        }
        ids
    }

    /// The passage of a note or a draft. It is empty for one that only has a place.
    pub fn range_of(&self, view: &FileView, id: Id) -> Option<Range<usize>> {
        match view.note(id) {
            Some(note) => note.reading().or_else(|| self.attention.offset_of(note).map(|offset| offset..offset)),
            None => self.cards.drafts.get(id).map(|entry| entry.range.clone()),
        }
    }

    pub fn save_drafts(&mut self, view: &FileView, shared: &Shared) {
        self.cards.drafts.remove_blank_except(self.attention.focused);
        self.cards.drafts.save(view, shared);
    }

    /// Its cards for this frame, in a panel that is `height` tall.
    pub fn column<'a>(&'a mut self, file: FileContext<'a>, height: f32) -> Column<'a> {
        self.cards.bodies.forget_unused();
        Column {
            file,
            memory: &mut self.cards,
            attention: &mut self.attention,
            heights: &mut self.heights,
            is_list: self.is_list,
            top_offset: 0,
            max_height: if self.is_list { f32::INFINITY } else { (height - 24.0).max(200.0) },
            intents: Vec::new(),
        }
    }

    /// To stop holding is to send.
    pub fn toggle_holding(&mut self, view: &FileView, shared: &Shared) {
        let drafts = &mut self.cards.drafts;
        drafts.is_holding = !drafts.is_holding && view.held_count() == 0;
        if !drafts.is_holding {
            shared.run(view, Action::SendHeld);
        }
    }

    pub fn toggle_list(&mut self) {
        self.is_list = !self.is_list;
        self.attention.to_scroll_to = self.attention.focused;
        // The margin has no search field, and no place for orphans.
        self.attention.filter.words.clear();
        if self.attention.filter.showing == Showing::Orphaned {
            self.attention.filter = Query::default();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, file: FileContext<'_>, page: &mut Page) -> Vec<NotesIntent> {
        let (top, rest) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + HEADER_HEIGHT);
        let mut intents = Vec::new();
        let header_ui = &mut region(ui, "header", top.shrink2([8.0, 0.0].into()), Layout::top_down(Align::Min));
        let census = self.census(file.view);
        match header::show(header_ui, file, &census, &mut self.attention, self.is_list, self.cards.drafts.is_holding) {
            Some(HeaderIntent::ToggleList) => self.toggle_list(),
            Some(HeaderIntent::ToggleHolding) => self.toggle_holding(file.view, file.shared),
            Some(HeaderIntent::GoTo(id)) => intents.push(NotesIntent::ShowPassage(id)),
            Some(HeaderIntent::ShowOnly(showing)) => {
                self.attention.filter.showing = showing;
                self.attention.focus(None);
                self.is_list |= showing == Showing::Orphaned;
            }
            None => {}
        }

        let ui = &mut region(ui, "cards", rest, Layout::top_down(Align::Min));
        let mut margin = std::mem::take(&mut self.margin);
        let mut column = self.column(file, rest.height());
        column.top_offset = page.place().map_or(0, |(offset, _)| offset);
        if column.is_list {
            list::show(ui, &mut column);
        } else {
            margin.show_beside(ui, &mut column, page);
        }
        intents.append(&mut column.intents);
        self.margin = margin;
        intents
    }
}
