//! What is selected in a file of a set: in its later text, or in the earlier.

use std::ops::Range;

use egui::{Pos2, Response, Ui};
use mindle_typeset::code::{AFTER, BEFORE};
use mindle_typeset::flow::{Gesture, Selector};

use super::body::{Body, Kind};
use crate::panes::keys::Step;

#[derive(Default)]
pub struct Selection {
    side: usize,
    selector: Selector,
}

impl Selection {
    /// Its side, and a range of that text as it is shown.
    pub fn get(&self, body: &Body) -> Option<(usize, Range<usize>)> {
        let range = body.document(self.side).trimmed(self.selector.range.clone());
        if range.is_empty() { None } else { Some((self.side, range)) }
    }

    /// With the white space at its ends.
    pub fn whole(&self) -> (usize, Range<usize>) {
        (self.side, self.selector.range.clone())
    }

    pub fn is_held(&self) -> bool {
        self.selector.is_held()
    }

    pub fn set(&mut self, side: usize, range: Range<usize>) {
        self.side = side;
        self.selector.set(range);
    }

    pub fn clear(&mut self) {
        self.selector.clear();
    }

    /// Returns where its free end is now.
    pub fn extend(&mut self, body: &Body, step: Step) -> usize {
        let end = self.selector.range.end;
        self.selector.extend(|offset| step.from(body.document(self.side), offset));
        if self.selector.range.end == end { self.selector.range.start } else { self.selector.range.end }
    }

    pub fn track(&mut self, ui: &Ui, response: &Response, body: &Body) -> Option<Gesture> {
        let mut side = self.side;
        if let Some(pointer) = response.hover_pos().filter(|_| !self.is_held()) {
            side = side_at(body, pointer);
        }
        if side != self.side && ui.input(|input| input.pointer.any_pressed()) {
            *self = Self { side, selector: Selector::default() };
        }
        let gesture = self.selector.track(ui, response, body.document(side), &body.sheets[side]);
        if self.side != body.side && matches!(body.kind, Kind::Prose(_)) {
            // The earlier text between two deletions is not on the page.
            let deletions = body.changes.hunks().iter().flat_map(|hunk| &hunk.deletions);
            self.selector.confine_to_one_of(deletions.map(|deletion| &deletion.text));
        }
        gesture
    }
}

fn side_at(body: &Body, pointer: Pos2) -> usize {
    let earlier = &body.sheets[BEFORE];
    let is_earlier = match body.kind {
        _ if body.side == BEFORE => true,
        Kind::Prose(_) => earlier.hit(pointer).1.is_some(),
        Kind::Code(_) => earlier.blocks.iter().any(|placed| placed.rect.contains(pointer)),
    };
    if is_earlier { BEFORE } else { AFTER }
}
