//! One file of a set, and what the person has done with it on screen.

use std::path::Path;
use std::sync::Arc;

use egui::Context;
use mindle_document::Changes;
use mindle_review::{Row, Status, Viewed};
use mindle_sidecar::{Author, Id};
use mindle_typeset::links::Base;

use super::body::{Body, Kind, Style};
use super::items::{self, Item};
use super::passages::{self, Passage};
use super::preamble::Preamble;
use super::seen::Seen;
use super::stops;
use super::text::{Remains, Text};
use crate::panes::notes::NotesPanel;
use crate::position_map::PositionMap;

const FOLD_HEIGHT: f32 = 30.0;
const END_HEIGHT: f32 = 22.0;
/// Of a line, for estimates.
pub const USUAL_HEIGHT: f32 = 22.0;

pub struct FilePane {
    pub row: Row,
    pub notes: NotesPanel,
    /// Of the entry's content. `None` for a file that has joined the set since it was first shown.
    pub seen: Seen<Option<String>>,
    pub has_unasked: bool,
    pub preamble: Preamble,
    /// It has one while it is loaded, unfolded and has been near the view.
    pub text: Option<Text>,
    pub items: Vec<Item>,
    /// What is at the top of the view, if this file is.
    pub top: Item,
    pub shows_source: bool,
    fold_choice: Option<bool>,
    remains: Remains,
    /// That which `items` were made for. `None` if they must be made again.
    style: Option<Style>,
    /// That which `text` was made for.
    options: Option<mindle_typeset::code::CodeOptions>,
}

impl FilePane {
    pub fn new(row: &Row) -> Self {
        let mut seen = Seen::new(None);
        seen.replace(Some(row.entry.content.clone()));
        Self {
            row: row.clone(),
            notes: row.view().map(|view| NotesPanel::new(view)).unwrap_or_default(),
            seen,
            has_unasked: stops::has_unasked(row),
            preamble: Preamble::default(),
            text: None,
            items: Vec::new(),
            top: Item::Header,
            shows_source: false,
            fold_choice: None,
            remains: Remains::default(),
            style: None,
            options: None,
        }
    }

    pub fn path(&self) -> &Path {
        &self.row.entry.path
    }

    pub fn changes(&self) -> Option<&Arc<Changes>> {
        self.row.detail.as_ref()?.changes()
    }

    pub fn is_folded(&self) -> bool {
        self.fold_choice.unwrap_or(self.row.viewed == Viewed::Yes || self.row.entry.is_generated)
    }

    pub fn set_folded(&mut self, is_folded: bool) {
        self.fold_choice = Some(is_folded);
        self.outdate();
    }

    /// It still waits to be read.
    pub fn is_due(&self) -> bool {
        self.row.viewed != Viewed::Yes && self.row.entry.status != Status::Unchanged
    }

    /// It has changed since it was last on screen, or since the set was first shown.
    pub fn is_unseen(&self) -> bool {
        !self.seen.is_settled() && self.is_due()
    }

    pub fn toggle_every_line(&mut self) {
        let has_folds = self.items.iter().any(|item| matches!(item, Item::Fold { .. }));
        if let Some(text) = &mut self.text {
            text.opened = Vec::from_iter(has_folds.then(|| 0..text.body.unit_count()));
        }
        self.set_folded(false);
    }

    pub fn toggle_source(&mut self) {
        self.shows_source = !self.shows_source;
        self.drop_text(None);
    }

    pub fn outdate(&mut self) {
        self.style = None;
    }

    pub fn catch_up(&mut self, row: &Row, me: &Author) {
        let old = std::mem::replace(&mut self.row, row.clone());
        let has_changed = !Arc::ptr_eq(&old.entry, &row.entry) && old.entry.facts() != row.entry.facts();
        if has_changed {
            self.seen.replace(Some(row.entry.content.clone()));
        }
        if has_changed || old.viewed != row.viewed {
            self.fold_choice = None;
            self.outdate();
        }
        if old.detail.as_ref().map(Arc::as_ptr) == row.detail.as_ref().map(Arc::as_ptr) {
            return;
        }
        let mut positions = None;
        match (old.view(), row.view()) {
            (Some(old), Some(new)) => {
                self.notes.catch_up(old, new, positions.insert(PositionMap::between(old, new)), me)
            }
            (None, Some(new)) => self.notes = NotesPanel::new(new),
            (_, None) => self.preamble = Preamble::default(),
        }
        if self.text.as_ref().map(|text| Arc::as_ptr(&text.body.changes)) != self.changes().map(Arc::as_ptr) {
            self.drop_text(positions.as_ref());
        }
        self.has_unasked = stops::has_unasked(row);
        self.outdate();
    }

    fn drop_text(&mut self, positions: Option<&PositionMap>) {
        if let Some(text) = self.text.take() {
            let next = self.changes().map(|changes| &*changes.after);
            self.remains = text.remains(self.top.unit(), positions.zip(next));
        }
        self.items.clear();
        self.outdate();
    }

    /// To be called in each frame before its items are used.
    pub fn prepare(&mut self, ctx: &Context, style: &Style) {
        if self.options.replace(style.options) != Some(style.options) {
            self.drop_text(None);
        }
        if self.text.as_mut().is_some_and(|text| text.body.catch_up(ctx, style)) {
            self.outdate();
        }
        if self.style.replace(*style).is_some() {
            return;
        }
        self.items = vec![Item::Header];
        if self.is_folded() {
            return;
        }
        if self.row.detail.is_none() {
            self.items.extend([Item::Loading, Item::End]);
            return;
        }
        self.make_text(style);
        self.preamble = Preamble::new(ctx, &self.row, self.text.as_ref());
        self.items.extend(self.preamble.items());
        self.add_units();
        self.items.push(Item::End);
    }

    fn make_text(&mut self, style: &Style) {
        if self.text.is_none()
            && let Some(detail) = &self.row.detail
        {
            let base = self.row.view().filter(|_| !self.shows_source).map(|view| Base::of(view));
            self.text =
                Body::new(&self.row.entry.status, detail, base, style).map(|body| Text::new(body, &self.remains));
        }
        let Some(text) = &mut self.text else { return };
        if let Some(line) = self.remains.top.take() {
            self.top = Item::Unit(text.body.unit_of_line(line));
        }
        text.take_in_notes(&self.row);
    }

    fn add_units(&mut self) {
        let passages = self.passages();
        let Some(Text { body, stops, opened, .. }) = self.text.as_ref().filter(|text| text.body.unit_count() > 0)
        else {
            return;
        };
        let is_shown =
            |id| self.row.view().is_some_and(|view| view.note(id).is_none_or(|note| self.notes.shows(view, note)));
        let noted = passages.iter().filter(|passage| is_shown(passage.id));
        let noted = noted.map(|passage| body.units_of(passage.side, &passage.range));
        let units =
            items::of_body(body, stops.iter().map(|stop| stop.units.clone()), opened.iter().cloned().chain(noted));
        self.items.push(Item::Lead);
        self.items.extend(units);
    }

    /// Of its notes and its drafts.
    pub fn passages(&self) -> Vec<Passage> {
        let Some(text) = &self.text else { return Vec::new() };
        let mut passages = text.of_notes.clone();
        passages.extend(passages::of_drafts(&text.body, &self.notes.cards.drafts));
        passages
    }

    /// Unfolds the passage of a note, and returns where its card belongs.
    pub fn uncover(&mut self, ctx: &Context, style: &Style, id: Id) -> Item {
        let passage = self.passages().into_iter().find(|passage| passage.id == id);
        let Some((passage, text)) = passage.zip(self.text.as_mut()) else { return Item::Header };
        let units = text.body.units_of(passage.side, &passage.range);
        if let Kind::Prose(flow) = &mut text.body.kind {
            flow.unfold(units.start);
        }
        text.opened.push(units.clone());
        self.outdate();
        self.prepare(ctx, style);
        Item::Unit(units.start)
    }

    pub fn height(&mut self, ctx: &Context, style: &Style, index: usize) -> f32 {
        let is_prose = self.text.as_ref().is_some_and(|text| matches!(text.body.kind, Kind::Prose(_)));
        let starts_with_fold = matches!(self.items.get(index + 1), Some(Item::Fold { .. }));
        match self.items[index] {
            Item::Header => super::header::HEIGHT,
            item @ (Item::Narrowed | Item::Remark(_) | Item::Pictures) => {
                self.preamble.height(ctx, item, style.code.width)
            }
            Item::Lead if is_prose && !starts_with_fold => 16.0,
            Item::Lead => 4.0,
            Item::Loading => (self.line_count() as f32 * USUAL_HEIGHT).min(500.0),
            Item::Unit(unit) => self.text.as_mut().map_or(0.0, |text| text.body.height(ctx, unit)),
            Item::Fold { .. } if is_prose && self.items[index - 1] != Item::Lead => FOLD_HEIGHT + 12.0,
            Item::Fold { .. } => FOLD_HEIGHT,
            Item::End => END_HEIGHT,
        }
    }

    /// About how many lines it takes. It is the same whether or not it is loaded, so that the scrollbar stays still.
    pub fn line_count(&self) -> usize {
        if self.is_folded() { 2 } else { 10 + self.row.counts.map_or(0, |counts| counts.added + counts.removed) }
    }
}
