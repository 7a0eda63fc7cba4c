//! A loaded file's text as it is being read: its changes, its notes' places, its matches and its selection.

use std::borrow::Cow;
use std::ops::Range;

use mindle_document::{Pair, Side};
use mindle_review::ReviewFile;
use mindle_typeset::links::Base;

use super::body::{Body, Shape};
use super::matches::{self, Match};
use super::paper_links::PaperLinks;
use super::passages::{self, Passage};
use super::regions::RegionSelector;
use super::selection::Selection;
use super::stops::{Stops, hunk_of};
use super::style::Style;
use crate::position_map::PositionMap;

pub struct Text {
    pub body: Body,
    pub stops: Stops,
    pub of_notes: Vec<Passage>,
    pub selection: Selection,
    pub region: RegionSelector,
    pub paper_links: PaperLinks,
    /// Of the words that were last looked for.
    found: (String, Vec<Match>),
}

impl Text {
    pub fn new(body: Body) -> Self {
        Self {
            body,
            stops: Stops::default(),
            of_notes: Vec::new(),
            selection: Selection::default(),
            region: RegionSelector::default(),
            paper_links: PaperLinks::default(),
            found: Default::default(),
        }
    }

    /// Carries the selection and the current change into another shape. `positions` lead from its later text to the new one.
    pub fn reshape(&mut self, shape: Shape, row: &ReviewFile, base: Base, style: &Style, positions: &PositionMap) {
        let current = self.stops.current.take().map(|index| {
            let (sources, start) = self.stops.sources_of(&self.body, index);
            (sources.map(str::to_owned), start)
        });
        self.selection.carry(|side, range| self.body.as_in_file(side, range));
        let is_same = Pair::from_fn(|side| std::sync::Arc::ptr_eq(&self.body.shape.texts[side], &shape.texts[side]));
        let is_carried = shape.side == Side::After && self.body.shape.side == Side::After;
        self.body.reshape(shape, base, style, |offset| if is_carried { positions.offset(offset) } else { 0 });
        self.selection.carry(|side, range| match side {
            _ if is_same[side] => self.body.as_shown(side, range),
            Side::After if is_carried => self.body.as_shown(side, positions.passage(range)),
            _ => 0..0,
        });
        if !is_same.after {
            self.region = RegionSelector::default();
            self.paper_links = PaperLinks::default();
        }
        self.found = Default::default();
        self.take_in_notes(row);
        if let Some((sources, start)) = current {
            let own = (0..self.stops.all.len()).map(|index| (index, self.stops.sources_of(&self.body, index)));
            let same = own.filter(|(_, (own, _))| *own == sources.as_ref().map(String::as_str));
            self.stops.current =
                same.min_by_key(|(_, (_, own_start))| own_start.abs_diff(start)).map(|(index, _)| index);
        }
    }

    pub fn take_in_notes(&mut self, row: &ReviewFile) {
        self.stops.all = row.comparison().map(|comparison| Stops::of(&self.body, comparison)).unwrap_or_default();
        self.of_notes = row.view().map(|view| passages::of_notes(&self.body, view)).unwrap_or_default();
        let is_later_text = self.body.shape.side == Side::After;
        if let Some((flow, view)) = self.body.flow_mut().zip(row.view()).filter(|_| is_later_text) {
            flow.set_proposals(passages::proposals(view));
        }
    }

    pub fn select_stop(&mut self, index: usize) {
        self.stops.current = Some(index);
        let changes = self.body.shape.changes.clone().filter(|_| hunk_of(&self.body, index).is_some());
        if let Some((changes, flow)) = changes.zip(self.body.flow_mut()) {
            flow.unfold_rewritten(&changes.hunks()[index]);
        }
    }

    /// In the file's own reading text.
    pub fn selected_in_file(&self) -> Option<(Side, Range<usize>)> {
        self.selection.get(&self.body).map(|(side, range)| (side, self.body.as_in_file(side, range)))
    }

    pub fn selected_words(&self) -> Cow<'_, str> {
        let (side, range) = self.selection.whole();
        self.body.document(side).quoted_words(range)
    }

    pub fn has_selection(&self) -> bool {
        !self.selection.whole().1.is_empty()
    }

    pub fn clear_selection(&mut self) {
        self.selection.clear();
        self.region = RegionSelector::default();
    }

    pub fn search(&mut self, query: &str) {
        if self.found.0 != query {
            let shape = &self.body.shape;
            let shown = Pair::from_fn(|side| &**self.body.document(side));
            // A file that is all new has nothing removed.
            let changes = shape.changes.as_deref().filter(|_| !shape.is_whole || shape.side == Side::Before);
            self.found = (query.to_owned(), matches::find(query, shown, changes, shape.grain()));
        }
    }

    /// Of the last search, from the top.
    pub fn matches(&self) -> &[Match] {
        &self.found.1
    }

    /// The current match is simply the selection.
    pub fn current_match(&self) -> Option<usize> {
        let (side, range) = self.selection.whole();
        let first =
            if side == Side::After { self.matches().partition_point(|found| found.at < range.start) } else { 0 };
        let mut near =
            self.matches()[first..].iter().take_while(|found| side == Side::Before || found.at == range.start);
        Some(first + near.position(|found| found.side == side && found.range == range)?)
    }
}
