//! What is selected in a file: in its later text, or in the earlier.

use std::ops::Range;

use egui::{Pos2, Response, Ui};
use mindle_document::Side;
use mindle_typeset::flow::{Gesture, Selector};

use super::body::{Body, Kind};

#[derive(Default)]
pub struct Selection {
    side: Side,
    selector: Selector,
}

impl Selection {
    /// Its side, and a range of that text as it is shown.
    pub fn get(&self, body: &Body) -> Option<(Side, Range<usize>)> {
        let range = body.document(self.side).trimmed(self.selector.range.clone());
        if range.is_empty() { None } else { Some((self.side, range)) }
    }

    /// With the white space at its ends.
    pub fn whole(&self) -> (Side, Range<usize>) {
        (self.side, self.selector.range.clone())
    }

    pub fn is_held(&self) -> bool {
        self.selector.is_held()
    }

    pub fn set(&mut self, side: Side, range: Range<usize>) {
        self.side = side;
        self.selector.set(range);
    }

    pub fn clear(&mut self) {
        self.selector.clear();
    }

    pub fn carry(&mut self, carry: impl Fn(Side, Range<usize>) -> Range<usize>) {
        self.selector.carry(|range| carry(self.side, range));
    }

    /// Returns where its free end is now.
    pub fn extend(&mut self, body: &Body, step: impl Fn(usize) -> usize) -> usize {
        let end = self.selector.range.end;
        self.selector.extend(step);
        self.confine(body);
        if self.selector.range.end == end { self.selector.range.start } else { self.selector.range.end }
    }

    pub fn track(&mut self, ui: &Ui, response: &Response, body: &Body) -> Option<Gesture> {
        let side = response.hover_pos().filter(|_| !self.is_held()).map_or(self.side, |pointer| side_at(body, pointer));
        if side != self.side && ui.input(|input| input.pointer.any_pressed()) {
            *self = Self { side, selector: Selector::default() };
        }
        self.selector.takes_lines =
            response.hover_pos().is_some_and(|pointer| super::gutter::is_on_number(body, pointer));
        let gesture = self.selector.track(ui, response, body.document(side), &body.sheets[side]);
        if gesture.is_some() || self.is_held() {
            self.confine(body);
        }
        gesture
    }

    /// The earlier text between two deletions of prose is not on the page.
    fn confine(&mut self, body: &Body) {
        if let Some(changes) =
            body.shape.changes.as_ref().filter(|_| self.side != body.shape.side && body.flow().is_some())
        {
            let deletions = changes.hunks().iter().flat_map(|hunk| &hunk.deletions);
            self.selector.confine_to_one_of(deletions.map(|deletion| &deletion.text));
        }
    }
}

fn side_at(body: &Body, pointer: Pos2) -> Side {
    let earlier = &body.sheets.before;
    let is_earlier = match body.kind {
        _ if body.shape.side == Side::Before => true,
        Kind::Flow(..) => earlier.hit(pointer).1.is_some(),
        Kind::Rows(_) => earlier.blocks.iter().any(|placed| placed.rect.contains(pointer)),
    };
    if is_earlier { Side::Before } else { Side::After }
}
