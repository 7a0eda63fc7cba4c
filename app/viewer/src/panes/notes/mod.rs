//! A file's notes as the person meets them, and the parts of the panel that has their cards.

pub mod annotating;
mod attention;
mod census;
mod column;
pub mod commands;
pub mod header;
pub mod list;
mod margin;

use std::ops::Range;
use std::sync::Arc;

use mindle_library::{FileView, Purpose};
use mindle_notes::Note;
use mindle_sidecar::{Author, Id};

pub use self::attention::Attention;
pub use self::census::Census;
pub use self::column::{Column, show_empty_state};
pub use self::margin::{Margin, Wanted, show_popover};
use crate::cards::{CardMemory, Drafts, FileContext};
use crate::position_map::PositionMap;
use crate::shared::Shared;

pub const HEADER_HEIGHT: f32 = 28.0;
const CARD_GAP: f32 = 6.0;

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
pub struct FileNotes {
    pub cards: CardMemory,
    pub attention: Attention,
    /// Of the latest view.
    census: Option<Arc<Census>>,
    heights: column::Heights,
}

impl FileNotes {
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

    /// Something has been typed that is not on its way to being stored.
    pub fn has_typed(&self) -> bool {
        self.cards.drafts.iter().any(|entry| !entry.is_sending && !entry.draft.text.trim().is_empty())
    }

    pub fn type_in(&mut self, id: Id) {
        self.attention.focus(Some(id));
        self.cards.keyboard.wanted_by = Some(id);
    }

    /// Whether a note is marked on the page and has a place in the panel.
    pub fn shows(&self, view: &FileView, note: Note<'_>) -> bool {
        self.attention.admits(view, note) || self.cards.drafts.belongs_to(note.annotation.id)
    }

    pub fn has_card(&self, view: &FileView, note: Note<'_>, is_list: bool) -> bool {
        let id = note.annotation.id;
        let is_busy = self.attention.focused == Some(id) || self.cards.drafts.belongs_to(id);
        is_busy || ((is_list || !note.annotation.is_plain_highlight()) && self.attention.admits(view, note))
    }

    /// The notes and the drafts that have a card, from top to bottom, with where in the text each belongs.
    ///
    /// Notes outside `near` are left out, unless the person is at work on them.
    pub fn cards(&self, view: &FileView, is_list: bool, near: Range<usize>) -> Vec<(Id, Option<usize>)> {
        let keyboard = &self.cards.keyboard;
        let busy = [self.attention.focused, keyboard.held_by, keyboard.wanted_by].map(|id| view.rank(id?));
        let mut cards = Vec::new();
        for (rank, note) in view.notes().enumerate() {
            let offset = self.attention.offset_of(note);
            let is_near = offset.is_none_or(|offset| near.contains(&offset)) || busy.contains(&Some(rank));
            if is_near && self.has_card(view, note, is_list) {
                cards.push((note.annotation.id, offset));
            }
        }
        // One of another branch has a card only when the person has come for it.
        let elsewhere = self.attention.focused.filter(|&id| view.rank(id).is_none() && view.note(id).is_some());
        cards.extend(elsewhere.map(|id| (id, None)));
        for entry in self.cards.drafts.iter() {
            if matches!(entry.draft.purpose, Purpose::Note(_)) && view.note(entry.draft.id).is_none() {
                cards.push((entry.draft.id, Some(entry.range.start)));
            }
        }
        cards.sort_by_key(|(_, offset)| offset.unwrap_or(usize::MAX));
        cards
    }

    pub fn save_drafts(&mut self, view: &FileView, shared: &Shared) {
        self.cards.drafts.remove_blank_except(self.attention.focused);
        self.cards.drafts.save(view, shared);
    }

    /// Its cards for this frame, each at most `max_height` tall.
    pub fn column<'a>(&'a mut self, file: FileContext<'a>, max_height: f32) -> Column<'a> {
        self.cards.bodies.forget_unused();
        Column {
            file,
            memory: &mut self.cards,
            attention: &mut self.attention,
            heights: &mut self.heights,
            max_height,
            intents: Vec::new(),
        }
    }
}
