//! The keys that scroll and select, wherever text is read.

use egui::{Key, Modifiers, Ui};
use mindle_document::Document;
use unicode_segmentation::UnicodeSegmentation;

/// With Shift and an arrow, it moves by words.
const BY_WORD: Modifiers = if cfg!(target_os = "macos") { Modifiers::ALT } else { Modifiers::CTRL };

/// What was pressed in this frame.
#[derive(Default)]
pub struct Presses {
    /// Of the selection's free end.
    pub steps: Vec<Step>,
    /// 0 for the start of the text, and 1 for its end.
    pub fraction: Option<f32>,
    pub down: f32,
    pub sideways: f32,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub unit: Unit,
    pub is_forward: bool,
    /// The selection's other end stays.
    pub extends: bool,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Character,
    Word,
    /// As it is on screen, so the text alone can only tell its paragraph.
    Line,
    Paragraph,
}

impl Presses {
    /// Takes them out of the input, unless something else has the keyboard.
    pub fn take(ui: &Ui, has_caret: bool) -> Self {
        let mut presses = Self::default();
        if ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none()) {
            presses.take_steps(ui, has_caret);
            presses.take_scrolling(ui);
        }
        presses
    }

    fn take_steps(&mut self, ui: &Ui, has_caret: bool) {
        let (sideways, upright) = ([Key::ArrowLeft, Key::ArrowRight], [Key::ArrowUp, Key::ArrowDown]);
        let moves = [
            (Modifiers::SHIFT | BY_WORD, sideways, Unit::Word),
            (Modifiers::SHIFT, sideways, Unit::Character),
            (Modifiers::SHIFT, upright, if has_caret { Unit::Line } else { Unit::Paragraph }),
            (BY_WORD, sideways, Unit::Word),
            (Modifiers::NONE, sideways, Unit::Character),
            (Modifiers::NONE, upright, Unit::Line),
        ];
        for (modifiers, keys, unit) in moves.into_iter().filter(|(modifiers, ..)| has_caret || modifiers.shift) {
            for (key, is_forward) in keys.into_iter().zip([false, true]) {
                for _ in 0..ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) {
                    self.steps.push(Step { unit, is_forward, extends: modifiers.shift });
                }
            }
        }
    }

    fn take_scrolling(&mut self, ui: &Ui) {
        let screen = ui.max_rect().height() - 70.0;
        let presses = |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) as f32;
        for (key, with_command, fraction) in [(Key::Home, Key::ArrowUp, 0.0), (Key::End, Key::ArrowDown, 1.0)] {
            if presses(Modifiers::NONE, key) + presses(Modifiers::COMMAND, with_command) > 0.0 {
                self.fraction = Some(fraction);
            }
        }
        let steps = [
            (Key::Space, screen),
            (Key::PageDown, screen),
            (Key::PageUp, -screen),
            (Key::ArrowDown, 56.0),
            (Key::ArrowUp, -56.0),
        ];
        self.down = -screen * presses(Modifiers::SHIFT, Key::Space);
        for (key, step) in steps {
            self.down += step * presses(Modifiers::NONE, key);
        }
        self.sideways = 80.0 * (presses(Modifiers::NONE, Key::ArrowRight) - presses(Modifiers::NONE, Key::ArrowLeft));
    }
}

impl Step {
    /// Where it leads from `offset`.
    pub fn from(self, document: &Document, offset: usize) -> usize {
        let (before, after) = document.reading().split_at(offset);
        let next_word = || Self { unit: Unit::Word, ..self }.from(document, offset);
        match (self.unit, self.is_forward) {
            (Unit::Character, true) => offset + after.graphemes(true).next().map_or(0, str::len),
            (Unit::Character, false) => offset - before.graphemes(true).next_back().map_or(0, str::len),
            (Unit::Word, true) => {
                offset + after.unicode_word_indices().next().map_or(after.len(), |(at, word)| at + word.len())
            }
            (Unit::Word, false) => before.unicode_word_indices().next_back().map_or(0, |(at, _)| at),
            (Unit::Line | Unit::Paragraph, true) => document.paragraph_at(next_word()).end.max(offset),
            (Unit::Line | Unit::Paragraph, false) => document.paragraph_at(next_word()).start.min(offset),
        }
    }
}
