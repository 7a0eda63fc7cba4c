//! Scrolling and selecting with the keyboard.

use egui::{Key, Modifiers, Ui};
use mindle_document::Document;
use mindle_typeset::page::Page;
use unicode_segmentation::UnicodeSegmentation;

use super::Reading;

/// With Shift and an arrow, it moves by words.
const BY_WORD: Modifiers = if cfg!(target_os = "macos") { Modifiers::ALT } else { Modifiers::CTRL };

#[derive(Clone, Copy)]
enum Unit {
    Character,
    Word,
    Paragraph,
}

pub fn follow(ui: &Ui, reading: &mut Reading) {
    if ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none()) {
        select(ui, reading);
        scroll(ui, &mut reading.page);
    }
}

fn select(ui: &Ui, reading: &mut Reading) {
    let sideways = [Key::ArrowLeft, Key::ArrowRight];
    let moves = [
        (Modifiers::SHIFT | BY_WORD, sideways, Unit::Word),
        (Modifiers::SHIFT, sideways, Unit::Character),
        (Modifiers::SHIFT, [Key::ArrowUp, Key::ArrowDown], Unit::Paragraph),
    ];
    for (modifiers, keys, unit) in moves {
        for (key, is_forward) in keys.into_iter().zip([false, true]) {
            for _ in 0..ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) {
                extend_selection(reading, unit, is_forward);
            }
        }
    }
}

fn extend_selection(reading: &mut Reading, unit: Unit, is_forward: bool) {
    let top = reading.top_offset();
    let Reading { view, page, selector, .. } = reading;
    let before = selector.range.clone();
    if before.is_empty() && !(top..=page.sheet.range().end).contains(&before.start) {
        selector.set(top..top);
    }
    selector.extend(|offset| step(&view.document, offset, unit, is_forward));
    let moved = if selector.range.end == before.end { selector.range.start } else { selector.range.end };
    page.reveal(moved..moved);
}

fn scroll(ui: &Ui, page: &mut Page) {
    let screen = ui.max_rect().height() - 70.0;
    let presses = |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) as f32;
    for (key, with_command, fraction) in [(Key::Home, Key::ArrowUp, 0.0), (Key::End, Key::ArrowDown, 1.0)] {
        if presses(Modifiers::NONE, key) + presses(Modifiers::COMMAND, with_command) > 0.0 {
            page.go_to_fraction(fraction);
        }
    }
    let steps = [
        (Key::Space, screen),
        (Key::PageDown, screen),
        (Key::PageUp, -screen),
        (Key::ArrowDown, 56.0),
        (Key::ArrowUp, -56.0),
    ];
    page.glide_by(-screen * presses(Modifiers::SHIFT, Key::Space));
    for (key, step) in steps {
        page.glide_by(step * presses(Modifiers::NONE, key));
    }
    page.scroll_sideways(80.0 * (presses(Modifiers::NONE, Key::ArrowRight) - presses(Modifiers::NONE, Key::ArrowLeft)));
}

fn step(document: &Document, offset: usize, unit: Unit, is_forward: bool) -> usize {
    let (before, after) = document.reading().split_at(offset);
    match (unit, is_forward) {
        (Unit::Character, true) => offset + after.graphemes(true).next().map_or(0, str::len),
        (Unit::Character, false) => offset - before.graphemes(true).next_back().map_or(0, str::len),
        (Unit::Word, true) => {
            offset + after.unicode_word_indices().next().map_or(after.len(), |(at, word)| at + word.len())
        }
        (Unit::Word, false) => before.unicode_word_indices().next_back().map_or(0, |(at, _)| at),
        (Unit::Paragraph, true) => document.paragraph_at(step(document, offset, Unit::Word, true)).end.max(offset),
        (Unit::Paragraph, false) => document.paragraph_at(step(document, offset, Unit::Word, false)).start.min(offset),
    }
}
