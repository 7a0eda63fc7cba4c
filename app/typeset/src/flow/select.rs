//! Selecting with the pointer. The selection is a range of the reading text, so it outlives scrolling and reloads.

use std::ops::Range;

use egui::{CursorIcon, Pos2, Response, Ui};
use mindle_document::Document;

use super::Sheet;

const MULTI_CLICK_SECONDS: f64 = 0.5;
const CLICK_RADIUS: f32 = 4.0;

#[derive(Default)]
pub struct Selector {
    pub range: Range<usize>,
    /// A press takes a whole line, as a third one does.
    pub takes_lines: bool,
    /// What the first press took, which a drag or a shift-click extends.
    origin: Range<usize>,
    press: Option<Press>,
    is_held: bool,
}

#[derive(Clone, Copy)]
struct Press {
    position: Pos2,
    time: f64,
    clicks: u8,
    has_moved: bool,
}

pub enum Gesture {
    Pressed,
    /// With the offset of the character that was clicked, if any.
    Clicked(Option<usize>),
    Selected,
}

impl Selector {
    pub fn set(&mut self, range: Range<usize>) {
        self.origin = range.start..range.start;
        self.range = range;
    }

    pub fn clear(&mut self) {
        self.set(self.range.start..self.range.start);
    }

    /// Moves the end that is not held, as Shift with an arrow does.
    pub fn extend(&mut self, step: impl Fn(usize) -> usize) {
        let start = self.range.start;
        let end = self.range.end;
        let (held, moved) = if start < self.origin.start { (end, step(start)) } else { (start, step(end)) };
        self.origin = held..held;
        self.range = held.min(moved)..held.max(moved);
    }

    /// Keeps the selection within whichever of `ranges` it began in.
    pub fn confine_to_one_of<'a>(&mut self, mut ranges: impl Iterator<Item = &'a Range<usize>>) {
        if let Some(own) = ranges.find(|range| range.start <= self.origin.end && self.origin.start <= range.end) {
            self.range = self.range.start.clamp(own.start, own.end)..self.range.end.clamp(own.start, own.end);
        }
    }

    pub fn is_held(&self) -> bool {
        self.is_held
    }

    pub fn carry(&mut self, carry: impl Fn(Range<usize>) -> Range<usize>) {
        self.origin = carry(self.origin.clone());
        self.range = carry(self.range.clone());
    }

    pub fn track(&mut self, ui: &Ui, response: &Response, document: &Document, sheet: &Sheet) -> Option<Gesture> {
        let (position, time, is_pressed, is_down, extends) = ui.input(|input| {
            let pointer = &input.pointer;
            (
                pointer.interact_pos(),
                input.time,
                pointer.primary_pressed(),
                pointer.primary_down(),
                input.modifiers.shift,
            )
        });
        let Some(position) = position else {
            self.is_held &= is_down;
            return None;
        };
        let (gap, character) = sheet.hit(position);
        if self.is_held || (response.hovered() && character.is_some()) {
            let is_link = !self.is_held && character.is_some_and(|offset| document.link_at(offset).is_some());
            ui.ctx().set_cursor_icon(if is_link { CursorIcon::PointingHand } else { CursorIcon::Text });
        }
        let picture = character.and_then(|offset| sheet.figure_at(document, offset));
        let unit = |clicks| match clicks {
            1 => gap..gap,
            2 if let Some(figure) = picture => figure.text.clone(),
            2 => document.word_at(character.unwrap_or(gap)),
            _ => document.paragraph_at(character.unwrap_or(gap)),
        };

        // A menu is about the word under the pointer, unless that is in the selection.
        if response.secondary_clicked() && !character.is_some_and(|offset| self.range.contains(&offset)) {
            self.set(unit(if character.is_some() { 2 } else { 1 }));
            return Some(Gesture::Pressed);
        }
        let mut gesture = None;
        if is_pressed && response.hovered() {
            let is_near = |last: &Press| {
                time - last.time < MULTI_CLICK_SECONDS && last.position.distance(position) < CLICK_RADIUS
            };
            let clicks = self.press.filter(is_near).map_or(1, |last| (last.clicks + 1).min(3));
            let clicks = if self.takes_lines { 3 } else { clicks };
            if !extends {
                self.origin = unit(clicks);
                self.range = unit(clicks);
            }
            self.press = Some(Press { position, time, clicks, has_moved: extends });
            self.is_held = true;
            gesture = Some(Gesture::Pressed);
        }
        let press = self.press.as_mut().filter(|_| self.is_held)?;
        press.has_moved |= press.position.distance(position) >= CLICK_RADIUS;
        if press.has_moved {
            let reached = unit(press.clicks);
            self.range = self.origin.start.min(reached.start)..self.origin.end.max(reached.end);
        }
        if !is_down {
            self.is_held = false;
            gesture = Some(if self.range.is_empty() { Gesture::Clicked(character) } else { Gesture::Selected });
        }
        gesture
    }
}
