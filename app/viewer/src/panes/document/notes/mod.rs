//! The notes panel: cards in the margin or in a list, and what is being typed into them.

mod header;
mod list;
mod margin;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use egui::{Align, Layout, Ui};
use mindle_library::{FileView, Purpose};
use mindle_notes::{Note, Place, Query};
use mindle_sidecar::{Annotation, Author, Id, Timestamp};
use mindle_typeset::page::Page;

use crate::cards::body::Bodies;
pub use crate::cards::drafts::Drafts;
pub use crate::cards::message::age;
pub use crate::cards::suggestion::{SOURCE_FACE, acceptance};
use crate::position_map::PositionMap;
use crate::shared::Shared;
use crate::widgets::region;

const HEADER_HEIGHT: f32 = 40.0;
const CARD_GAP: f32 = 10.0;
/// For a card that has not been drawn yet.
const USUAL_HEIGHT: f32 = 130.0;

/// The state of one tab's panel.
#[derive(Default)]
pub struct NotesPanel {
    pub drafts: Drafts,
    pub is_list: bool,
    /// A note, or the draft of one.
    pub focused: Option<Id>,
    pub unread: BTreeSet<Id>,
    /// The time of the newest note or reply.
    pub seen_until: Option<Timestamp>,
    /// The card whose passage the page should show.
    pub to_reveal: Option<Id>,
    /// A link in a note that was clicked.
    pub to_follow: Option<String>,
    pub bodies: Bodies,
    pub filter: Query,
    /// Resolved by someone else while open here. They stay until the person has seen how.
    lingering: HashSet<Id>,
    /// Where notes were before an edit orphaned them, so that their cards do not vanish.
    resting: HashMap<Id, usize>,
    /// The card whose field should take the keyboard, and the one whose field has it.
    pub to_type_in: Option<Id>,
    pub typing_in: Option<Id>,
    to_scroll_to: Option<Id>,
    pub heights: HashMap<Id, f32>,
    /// How far each card in the margin stands from its passage.
    displacements: HashMap<Id, f32>,
}

/// One frame of a [`NotesPanel`].
pub struct Panel<'a> {
    pub board: &'a mut NotesPanel,
    pub view: &'a FileView,
    pub shared: &'a Shared,
    /// How tall a card may grow before it scrolls within itself.
    pub max_height: f32,
}

impl NotesPanel {
    pub fn new(view: &FileView) -> Self {
        Self { drafts: Drafts::restored(view), seen_until: newest(view), ..Self::default() }
    }

    pub fn catch_up(&mut self, old: &FileView, new: &FileView, positions: &PositionMap, me: &Author) {
        self.resting.values_mut().for_each(|offset| *offset = positions.offset(*offset));
        for note in new.notes() {
            let (id, before) = (note.annotation.id, old.note(note.annotation.id));
            if has_news(before.map(|it| it.annotation), note.annotation, me) {
                self.unread.insert(id);
            }
            let resolution = &note.annotation.resolution;
            let is_mine = resolution.resolved_by.as_ref() == Some(&me.alias) && resolution.resolved_by_tag.is_none();
            if before.is_some_and(|before| before.annotation.is_open()) && !note.annotation.is_open() {
                self.lingering.insert(id);
                if is_mine {
                    self.put_away(id);
                }
            }
            if let Some(range) = before.and_then(|it| it.reading()).filter(|_| *note.place == Place::Orphaned) {
                self.resting.insert(id, positions.offset(range.start));
            }
        }
        self.unread.retain(|&id| new.note(id).is_some());
        self.seen_until = newest(new);
        self.drafts.catch_up(old, new, positions);
    }

    pub fn focus(&mut self, id: Option<Id>) {
        if let Some(left) = self.focused.filter(|&left| Some(left) != id && !self.unread.contains(&left)) {
            self.lingering.remove(&left);
        }
        self.unread.retain(|unread| Some(*unread) != id);
        (self.focused, self.to_scroll_to) = (id, id);
    }

    /// Focuses a note and brings it into view, in the list if it has no place on the page.
    pub fn go_to(&mut self, view: &FileView, id: Id) {
        self.focus(Some(id));
        self.to_reveal = Some(id);
        self.is_list |= view.note(id).is_some_and(|note| self.offset_of(note).is_none());
    }

    pub fn type_in(&mut self, id: Id) {
        self.focus(Some(id));
        self.to_type_in = Some(id);
    }

    /// Goes to the note after the focused one, or after `offset` if there is none.
    pub fn step(&mut self, view: &FileView, offset: usize, is_forward: bool) {
        let notes: Vec<_> = view.notes().filter(|note| self.shows(view, *note)).collect();
        let ahead = notes.partition_point(|note| self.offset_of(*note).is_some_and(|start| start < offset));
        let focused = notes.iter().position(|note| Some(note.annotation.id) == self.focused);
        let index = if is_forward {
            focused.map_or(ahead, |at| at + 1)
        } else {
            focused.unwrap_or(ahead) + notes.len().max(1) - 1
        };
        if let Some(note) = notes.get(index % notes.len().max(1)) {
            self.go_to(view, note.annotation.id);
        }
    }

    /// Whether a note is marked on the page and has a place in the panel.
    pub fn shows(&self, view: &FileView, note: Note<'_>) -> bool {
        let id = note.annotation.id;
        self.focused == Some(id)
            || self.filter.admits(&view.document, note)
            || (self.filter.is_default() && (self.lingering.contains(&id) || self.unread.contains(&id)))
            || self.drafts.belongs_to(id)
    }

    /// The passage of a note or a draft. It is empty for one that only has a place.
    pub fn range_of(&self, view: &FileView, id: Id) -> Option<Range<usize>> {
        match view.note(id) {
            Some(note) => note.reading().or_else(|| self.offset_of(note).map(|offset| offset..offset)),
            None => self.drafts.get(id).map(|entry| entry.range.clone()),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, view: &FileView, shared: &Shared, page: &mut Page) {
        let (header, rest) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + HEADER_HEIGHT);
        let mut panel = Panel { board: self, view, shared, max_height: (rest.height() - 24.0).max(200.0) };
        panel.header(&mut region(ui, "header", header.shrink2([8.0, 0.0].into()), Layout::top_down(Align::Min)));
        let mut ui = region(ui, "cards", rest, Layout::top_down(Align::Min));
        if panel.board.is_list {
            panel.list(&mut ui)
        } else {
            panel.margin(&mut ui, page)
        }
        self.bodies.forget_unused();
    }

    pub fn put_away(&mut self, id: Id) {
        self.lingering.remove(&id);
        self.unread.remove(&id);
        self.focused.take_if(|focused| *focused == id);
    }

    fn offset_of(&self, note: Note<'_>) -> Option<usize> {
        match note.place {
            Place::WholeDocument => Some(0),
            Place::Passage { reading, .. } => Some(reading.start),
            Place::Orphaned => self.resting.get(&note.annotation.id).copied(),
        }
    }

    pub fn height_of(&self, id: Id) -> f32 {
        self.heights.get(&id).copied().unwrap_or(USUAL_HEIGHT)
    }
}

impl Panel<'_> {
    fn has_card(&self, note: Note<'_>) -> bool {
        let (board, id) = (&*self.board, note.annotation.id);
        let is_bare = note.annotation.is_plain_highlight() && board.focused != Some(id) && !board.drafts.belongs_to(id);
        (board.is_list || !is_bare) && board.shows(self.view, note)
    }

    /// The cards from top to bottom, with where on the page each belongs.
    ///
    /// Notes outside `near` are left out, unless the person is at work on them.
    fn cards(&self, near: Range<usize>) -> Vec<(Id, Option<usize>)> {
        let board = &*self.board;
        let busy = [board.focused, board.typing_in, board.to_type_in].map(|id| self.view.rank(id?));
        let is_near = |(rank, note): &(usize, Note<'_>)| {
            board.offset_of(*note).is_none_or(|offset| near.contains(&offset)) || busy.contains(&Some(*rank))
        };
        let notes = self.view.notes().enumerate().filter(is_near).filter(|(_, note)| self.has_card(*note));
        let notes = notes.map(|(_, note)| (note.annotation.id, board.offset_of(note)));
        let is_new = |draft: &mindle_library::Draft| {
            matches!(draft.purpose, Purpose::Note(_)) && self.view.note(draft.id).is_none()
        };
        let drafts = board.drafts.iter().filter(|entry| is_new(&entry.draft));
        let mut cards: Vec<_> = notes.chain(drafts.map(|entry| (entry.draft.id, Some(entry.range.start)))).collect();
        cards.sort_by_key(|(_, offset)| offset.unwrap_or(usize::MAX));
        cards
    }
}

fn newest(view: &FileView) -> Option<Timestamp> {
    view.sidecar
        .annotations
        .iter()
        .map(|note| note.thread.last().map_or(note.created_at, |reply| reply.created_at))
        .max()
}

/// Whether someone else has written something in `note` that `before` lacked.
fn has_news(before: Option<&Annotation>, note: &Annotation, me: &Author) -> bool {
    let is_new_note = before.is_none() && note.is_open() && !note.is_plain_highlight() && note.written_by() != *me;
    let is_new_reply = |reply: &mindle_sidecar::Message| {
        before.is_some_and(|it| it.message(reply.id).is_none()) && reply.author != *me
    };
    is_new_note || note.thread.last().is_some_and(is_new_reply)
}
