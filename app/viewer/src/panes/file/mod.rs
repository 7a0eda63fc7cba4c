//! One file of a review, and what the person has done with it on screen.

pub mod body;
mod definitions;
pub mod drawing;
pub mod editor;
mod fold;
mod gutter;
pub mod header;
pub mod in_hand;
pub mod items;
pub mod matches;
pub mod noting;
mod on_screen;
mod paper_links;
pub mod passages;
mod pointer;
mod preamble;
pub mod regions;
pub mod seen;
mod selection;
pub mod stops;
pub mod style;
pub mod text;
mod vanished;
pub mod verbs;
pub mod zoom;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use egui::Context;
use mindle_document::{Changes, Side};
use mindle_library::FileView;
use mindle_review::{ReviewFile, Status, Viewed};
use mindle_sidecar::Author;
use mindle_survey::Standing;
use mindle_typeset::links::Base;

use self::body::{Body, Shape};
use self::editor::SourceEditor;
use self::items::{FOLD_HEIGHT, Item, Items};
use self::on_screen::OnScreen;
use self::passages::Passage;
use self::preamble::Preamble;
use self::seen::Seen;

use self::style::Style;
use self::text::Text;
pub use self::vanished::Vanished;
use crate::panes::notes::FileNotes;
use crate::position_map::PositionMap;

/// Above a file that is shown alone.
const TOP_MARGIN: f32 = 44.0;
const END_HEIGHT: f32 = 22.0;
/// Of a line, for estimates.
const USUAL_HEIGHT: f32 = 22.0;

pub struct FilePane {
    pub row: ReviewFile,
    pub notes: FileNotes,
    /// Of the entry's content. `None` for a file that has joined the set since it was first shown.
    pub seen: Seen<Option<String>>,
    pub on_screen: OnScreen,
    pub vanished: Vanished,
    /// Those that its changes have, leaving out repeated edits that are folded.
    pub standings: BTreeSet<Standing>,
    /// It has one while it is loaded, once it has been unfolded near the view.
    pub text: Option<Text>,
    pub items: Items,
    pub editor: SourceEditor,
    pub shows_source: bool,
    /// Where its pictures are, if it has no view that says so.
    pub base: Option<Base>,
    preamble: Preamble,
    definitions: definitions::Definitions,
    fold_choice: Option<bool>,
    folds_unchanged: bool,
    /// What the person has unfolded of the unchanged text, as ranges of the file's own.
    opened: Vec<Range<usize>>,
    /// That which `items` were made for. `None` if they must be made again.
    style: Option<Style>,
}

/// How far a file was unfolded at some time.
#[derive(Clone, Copy, PartialEq)]
pub struct Folding {
    choice: Option<bool>,
    opened: usize,
}

impl FilePane {
    pub fn new(row: &ReviewFile, is_alone: bool) -> Self {
        let mut seen = Seen::new(None);
        seen.replace(Some(row.entry.content.clone()));
        Self {
            row: row.clone(),
            notes: row.view().map(|view| FileNotes::new(view)).unwrap_or_default(),
            seen,
            on_screen: OnScreen::default(),
            vanished: Vanished::default(),
            standings: standings_of(row),
            text: None,
            items: Items::default(),
            editor: SourceEditor::default(),
            shows_source: false,
            base: None,
            preamble: Preamble::default(),
            definitions: Default::default(),
            fold_choice: None,
            folds_unchanged: !is_alone,
            opened: Vec::new(),
            style: None,
        }
    }

    pub fn path(&self) -> &Path {
        &self.row.entry.path
    }

    pub fn view(&self) -> Option<&Arc<FileView>> {
        self.row.view()
    }

    pub fn changes(&self) -> Option<&Arc<Changes>> {
        self.row.comparison()?.changes.as_ref()
    }

    /// The text that it shows: the later one, unless it is deleted.
    pub fn document(&self) -> Option<&Arc<mindle_document::Document>> {
        Some(
            &self.row.comparison()?.texts
                [if self.row.entry.status == Status::Deleted { Side::Before } else { Side::After }],
        )
    }

    /// Unless it is folded.
    pub fn shown_text(&self) -> Option<&Text> {
        self.text.as_ref().filter(|_| !self.is_folded())
    }

    pub fn body(&self) -> Option<&Body> {
        Some(&self.shown_text()?.body)
    }

    /// The key of the group of repeated edits that its current change is in.
    pub fn current_group(&self) -> Option<u64> {
        let stops = &self.shown_text()?.stops;
        Some(stops.all[stops.current?].change()?.repeat.as_ref()?.group.key)
    }

    pub fn is_folded(&self) -> bool {
        self.fold_choice.unwrap_or(self.row.viewed == Viewed::Yes || self.row.is_generated)
    }

    pub fn set_folded(&mut self, is_folded: bool) {
        self.fold_choice = Some(is_folded);
        self.outdate();
    }

    pub fn folding(&self) -> Folding {
        Folding { choice: self.fold_choice, opened: self.opened.len() }
    }

    /// Folds again what has been opened since.
    pub fn fold_as(&mut self, earlier: Folding) {
        if self.folding() != earlier {
            self.fold_choice = earlier.choice;
            self.opened.truncate(earlier.opened);
            self.outdate();
        }
    }

    /// Returns what it had.
    pub fn swap_vanished(&mut self, other: Vanished) -> Vanished {
        if !self.vanished.is_empty() || !other.is_empty() {
            self.outdate();
        }
        std::mem::replace(&mut self.vanished, other)
    }

    /// It still waits to be read.
    pub fn is_due(&self) -> bool {
        self.row.viewed != Viewed::Yes && self.row.entry.status != Status::Unchanged
    }

    /// It has changed since it was last on screen, or since the set was first shown.
    pub fn is_unseen(&self) -> bool {
        !self.seen.is_settled() && self.is_due()
    }

    /// It has a change that has been neither marked as viewed nor on screen.
    pub fn is_unshown(&self, is_alone: bool) -> bool {
        let has_changes = if is_alone {
            self.changes().is_some()
        } else {
            self.is_due() || self.row.entry.withdrawn.is_some() || !self.vanished.is_empty()
        };
        has_changes && !self.on_screen.is_complete
    }

    /// If it ceased to differ now, the person would still believe in its changes.
    pub fn would_be_missed(&self) -> bool {
        let is_seen = self.vanished.has_shown_changes() || self.on_screen.is_complete || self.row.viewed != Viewed::No;
        match self.row.entry.status {
            Status::Unchanged => false,
            // A file that is away for a moment, as in a stash, has lost nothing when it is back.
            Status::Deleted => self.row.viewed != Viewed::No,
            _ => is_seen,
        }
    }

    /// These of its items are on screen.
    pub fn note_in_view(&mut self, items: impl Iterator<Item = (Item, on_screen::Ends)>) {
        let are_changes_hidden =
            self.changes().is_some() && self.body().is_some_and(|body| body.shape.changes.is_none());
        if !self.is_folded() && self.row.detail.is_some() && !are_changes_hidden {
            self.on_screen.add(items, &self.items, self.text.as_ref());
            if let Some(comparison) = self.row.comparison() {
                self.vanished.watch(comparison);
            }
        }
    }

    pub fn toggle_every_line(&mut self) {
        self.folds_unchanged = self.items.folds.is_empty() && !self.is_folded();
        self.opened.clear();
        self.set_folded(false);
    }

    pub fn toggle_source(&mut self) {
        self.shows_source = !self.shows_source;
        self.set_folded(false);
    }

    /// Unfolds some units.
    pub fn open(&mut self, units: Range<usize>) {
        let Some(text) = &mut self.text else { return };
        if let Some(flow) = text.body.flow_mut() {
            flow.unfold(units.start);
        }
        if self.items.folds.iter().any(|fold| fold.start < units.end && units.start < fold.end) {
            self.opened.push(text.body.start_of(units.start)..text.body.start_of(units.end));
            self.outdate();
        }
    }

    pub fn outdate(&mut self) {
        self.style = None;
    }

    /// Takes a newer picture of the file. Returns how places in its text have moved, if it has another.
    pub fn catch_up(&mut self, row: &ReviewFile, style: &Style, me: &Author) -> Option<PositionMap> {
        let old = std::mem::replace(&mut self.row, row.clone());
        let has_changed = !Arc::ptr_eq(&old.entry, &row.entry) && old.entry.key() != row.entry.key();
        if has_changed {
            self.seen.replace(Some(row.entry.content.clone()));
        }
        if row.has_own_text && (has_changed || !old.has_own_text) {
            self.seen.settle();
        }
        let has_other_text = old.view().zip(row.view()).is_some_and(|(old, new)| {
            style.is_alone
                && (!Arc::ptr_eq(&old.document, &new.document) || old.baselines.basis() != new.baselines.basis())
        });
        if has_changed || has_other_text || old.entry.withdrawn != row.entry.withdrawn {
            self.on_screen.reset();
        }
        if old.viewed != Viewed::Yes && row.viewed == Viewed::Yes {
            self.vanished.take_as_read();
        }
        if let Some(comparison) = row.comparison() {
            self.vanished.catch_up(comparison, row.is_last_save_own());
        }
        if old.is_generated != row.is_generated {
            self.outdate();
        }
        if old.told.as_ref().map(Arc::as_ptr) != row.told.as_ref().map(Arc::as_ptr) {
            self.standings = standings_of(row);
        }
        if has_changed || old.viewed != row.viewed {
            self.fold_choice = None;
            self.outdate();
        }
        if old.detail.as_ref().map(Arc::as_ptr) == row.detail.as_ref().map(Arc::as_ptr) {
            return None;
        }
        self.standings = standings_of(row);
        self.outdate();
        let Some((old, new)) = old.view().zip(row.view()) else {
            self.notes = row.view().map_or_else(|| std::mem::take(&mut self.notes), |view| FileNotes::new(view));
            self.text = None;
            self.preamble = Preamble::default();
            self.definitions = Default::default();
            return None;
        };
        let positions = PositionMap::between(old, new);
        self.notes.catch_up(old, new, &positions, me);
        for range in &mut self.opened {
            *range = positions.offset(range.start)..positions.offset(range.end);
        }
        if self.text.is_some() {
            self.make_text(style, &positions, old.path != new.path);
        }
        Some(positions)
    }

    /// To be called in each frame before its items are used.
    pub fn prepare(&mut self, ctx: &Context, style: &Style) {
        if self.style.replace(*style) != Some(*style) {
            self.make_items(ctx, style);
        }
        if let Some(text) = &mut self.text {
            text.body.catch_up(ctx, style);
            let drafts = &self.notes.cards.drafts;
            self.items.edited = self.row.view().and_then(|view| editor::edited_units(view, &text.body, drafts));
        }
    }

    fn make_items(&mut self, ctx: &Context, style: &Style) {
        self.items = Items { fixed: Vec::from_iter((!style.is_alone).then_some(Item::Header)), ..Items::default() };
        if self.is_folded() {
            return;
        } else if self.row.detail.is_none() {
            self.items.fixed.extend([Item::Loading, Item::End]);
            return;
        }
        self.make_text(style, &PositionMap::default(), false);
        if !style.is_alone {
            self.preamble = Preamble::new(ctx, &self.row, self.text.as_ref(), &self.vanished);
            self.items.fixed.extend(self.preamble.items());
        }
        let has_units = self.body().is_some_and(|body| body.unit_count() > 0);
        self.items.fixed.extend((has_units || style.is_alone).then_some(Item::Lead));
        self.items.fixed.push(Item::End);
        if has_units && self.folds_unchanged {
            self.items.folds = self.folds();
        }
    }

    /// `has_moved` says that its relative links and images start from another folder now.
    pub fn make_text(&mut self, style: &Style, positions: &PositionMap, has_moved: bool) {
        let Some((detail, comparison)) = self.row.detail.as_ref().zip(self.row.comparison()) else {
            self.text = None;
            return;
        };
        self.on_screen.rewind();
        let shape = Shape::of(comparison, &self.row.entry.status, detail.is_narrowed, self.shows_source, style);
        let own_base = || self.base.clone().unwrap_or_else(|| Base::of_file(&self.row.entry.path, None));
        let base = self.row.view().map_or_else(own_base, |view| mindle_exchange::base_of(view));
        let base = Base { stored_images: detail.images.clone(), ..base };
        match &mut self.text {
            Some(text) if has_moved || !text.body.shape.is_like(&shape) => {
                text.reshape(shape, &self.row, base, style, positions)
            }
            Some(text) => text.take_in_notes(&self.row),
            None => self.text.insert(Text::new(Body::new(shape, base, style))).take_in_notes(&self.row),
        }
        if let Some(text) = &mut self.text {
            text.stops.open_group = style.open_group;
        }
    }

    fn folds(&self) -> Vec<Range<usize>> {
        let Some(Text { body, stops, .. }) = self.text.as_ref().filter(|text| text.body.shape.changes.is_some()) else {
            return Vec::new();
        };
        let is_shown =
            |id| self.view().is_some_and(|view| view.note(id).is_none_or(|note| self.notes.shows(view, note)));
        let noted = self
            .passages()
            .filter(|passage| is_shown(passage.id))
            .map(|passage| body.units_of(passage.side, &passage.range));
        let side = body.shape.side;
        let length = body.shape.texts[side].reading().len();
        let opened = self
            .opened
            .iter()
            .filter(|range| range.end <= length)
            .map(|range| body.units_of(side, &body.as_shown(side, range.clone())));
        let mut opened: Vec<_> = opened.chain(noted).collect();
        let (folded, to_read): (Vec<_>, Vec<_>) = (0..stops.all.len()).partition(|&index| stops.is_folded(index));
        // A part of a repeated edit would read as another change, and the rest of it as unchanged.
        let folded: Vec<_> = folded.into_iter().map(|index| stops.units_of(body, index)).collect();
        for units in &mut opened {
            let rest = &folded[folded.partition_point(|own| own.end <= units.start)..];
            let met = &rest[..rest.partition_point(|own| own.start < units.end)];
            if let Some((first, last)) = met.first().zip(met.last()) {
                *units = units.start.min(first.start)..units.end.max(last.end);
            }
        }
        items::folds_of(body, to_read.into_iter().map(|index| stops.units_to_read(body, index)), opened.into_iter())
    }

    /// Of its notes and its drafts.
    pub fn passages(&self) -> impl Iterator<Item = Passage> {
        let of_text = |text: &Text| passages::of_drafts(&text.body, &self.notes.cards.drafts);
        self.text.iter().flat_map(|text| text.of_notes.iter().cloned()).chain(self.text.iter().flat_map(of_text))
    }

    /// The selection, or else the current change, as a range of the file's own text.
    pub fn subject_of_note(&self) -> Option<(Side, Range<usize>)> {
        let text = self.shown_text()?;
        let (side, range) = text.selection.get(&text.body).or_else(|| text.stops.passage(&text.body))?;
        Some((side, text.body.shape.texts[side].trimmed(text.body.as_in_file(side, range))))
    }

    pub fn height(&mut self, ctx: &Context, style: &Style, item: Item) -> f32 {
        let is_prose = self.body().is_some_and(|body| body.flow().is_some());
        match item {
            Item::Header => header::HEIGHT,
            Item::Narrowed | Item::Remark(_) | Item::Pictures => self.preamble.height(ctx, item, style.code.width),
            Item::Lead if style.is_alone => TOP_MARGIN,
            Item::Lead if is_prose && self.items.fold_at(0).is_none() => 16.0,
            Item::Lead => 4.0,
            Item::Loading => self.extent(style).min(500.0),
            Item::Unit(unit) if self.items.is_edited(unit) => {
                let edited = self.text.as_mut().zip(self.items.edited.clone());
                edited.map_or(0.0, |(text, units)| self.editor.height(ctx, &mut text.body, units))
            }
            Item::Unit(unit) if self.items.fold_at(unit).is_some() => {
                FOLD_HEIGHT + if is_prose && unit > 0 { 12.0 } else { 0.0 }
            }
            Item::Unit(unit) => self.text.as_mut().map_or(0.0, |text| text.body.height(ctx, unit)),
            Item::Overview => 0.0,
            Item::End if style.is_alone => 0.0,
            Item::End => END_HEIGHT,
        }
    }

    /// About how tall it is. In a set that is the same whether or not it is loaded, so that the scrollbar stays still.
    pub fn extent(&self, style: &Style) -> f32 {
        match self.body() {
            Some(body) if style.is_alone => self.items.estimated_top(body, body.unit_count()),
            _ if self.is_folded() => 2.0 * USUAL_HEIGHT,
            _ => USUAL_HEIGHT * (10 + self.row.counts.map_or(0, |counts| counts.added + counts.removed)) as f32,
        }
    }

    /// How far through the file a place is, from 0 to 1. `share` is how far through its item.
    pub fn progress(&self, item: Item, share: f32) -> f32 {
        match (item, self.body()) {
            (Item::Unit(unit), Some(body)) => {
                let end = self.items.fold_at(unit).map_or(unit + 1, |fold| fold.end);
                let [top, bottom, total] =
                    [unit, end, body.unit_count()].map(|unit| self.items.estimated_top(body, unit));
                egui::lerp(top..=bottom, share) / total.max(1.0)
            }
            (Item::End, _) => 1.0,
            _ if self.is_folded() || item == Item::Loading => share,
            _ => 0.0,
        }
    }

    /// The opposite.
    pub fn item_at(&self, progress: f32) -> (Item, f32) {
        match self.body().filter(|body| body.unit_count() > 0 && progress > 0.0) {
            Some(body) => {
                let (unit, share) =
                    self.items.estimated_unit(body, progress * self.items.estimated_top(body, body.unit_count()));
                (self.items.nearest(Item::Unit(unit), Some(body)), share)
            }
            None => (self.items.fixed[0], 0.0),
        }
    }
}

fn standings_of(row: &ReviewFile) -> BTreeSet<Standing> {
    let told = row.told.as_ref().or_else(|| Some(row.comparison()?.told()));
    // A picture or a change of mode has no text that a note could be tied to.
    let Some(told) = told.filter(|told| !told.changes.is_empty()) else {
        return BTreeSet::from([if row.author.is_prompted { Standing::Asked } else { Standing::Unasked }]);
    };
    let shown = told.changes.iter().filter(|change| change.repeat.as_ref().is_none_or(|repeat| !repeat.is_folded));
    shown.map(|change| change.standing()).collect()
}
