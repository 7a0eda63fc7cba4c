//! Misspelt words in a note's field, by the system's checker.

use std::ops::Range;

use egui::text::CCursor;
use egui::{Rect, Shape, Ui};

use crate::shared::Shared;
use crate::widgets::{MenuItem, Typed, context_menu, menu_heading};

/// A longer text is a pasted log, and no prose.
const MAX_BYTES: usize = 8 << 10;
const MAX_GUESSES: usize = 6;

/// Underlines them, and offers guesses on a right-click. Returns whether one has been put in.
pub fn show(ui: &Ui, typed: &Typed, text: &mut String, shared: &Shared) -> bool {
    // The last word is still being typed.
    let finished = text.trim_end_matches(char::is_alphanumeric);
    if finished.is_empty() || finished.len() > MAX_BYTES {
        return false;
    }
    let words: Vec<_> = shared.desktop.misspellings(finished).into_iter().filter(|word| is_prose(text, word)).collect();
    let painter = ui.painter().with_clip_rect(typed.response.interact_rect.expand(2.0));
    let pointer = typed.response.interact_pointer_pos().filter(|_| typed.response.secondary_clicked());
    let key = typed.response.id.with("misspelt word");
    let mut opens = false;
    for word in &words {
        let Some(rect) = rect_of(typed, text, word) else { continue };
        let line = [rect.left_bottom(), rect.right_bottom()].map(|end| end - egui::vec2(0.0, 1.0));
        painter.extend(Shape::dotted_line(&line, shared.theme.danger, 3.5, 0.9));
        if pointer.is_some_and(|pointer| rect.contains(pointer)) {
            ui.data_mut(|data| data.insert_temp(key, word.clone()));
            opens = true;
        }
    }

    let Some(word) = ui.data(|data| data.get_temp(key)).filter(|word| words.contains(word)) else { return false };
    let mut chosen = None;
    context_menu(&typed.response, opens, 180.0, |ui| {
        let guesses = shared.desktop.guesses(text, word.clone());
        if guesses.is_empty() {
            menu_heading(ui, "No guesses");
        }
        for guess in guesses.into_iter().take(MAX_GUESSES) {
            if MenuItem::new(&guess).chosen(ui) {
                chosen = Some(guess);
            }
        }
    });
    let Some(guess) = chosen else { return false };
    text.replace_range(word, &guess);
    true
}

/// Code, paths, names in camel case and mentions are in no dictionary.
fn is_prose(text: &str, word: &Range<usize>) -> bool {
    let before = text[..word.start].rsplit(char::is_whitespace).next().unwrap_or_default();
    let after = text[word.end..].split(char::is_whitespace).next().unwrap_or_default();
    let token = text[word.start - before.len()..word.end + after.len()].trim_end_matches(['.', ')', '?', '!', ',']);
    let is_in_code = text[..word.start].matches('`').count() % 2 == 1;
    let has_inner_capital = text[word.clone()].chars().skip(1).any(char::is_uppercase);
    !is_in_code
        && !has_inner_capital
        && !token.contains(|character: char| character.is_ascii_digit() || "/\\_@.".contains(character))
}

/// `None` if it is broken across lines.
fn rect_of(typed: &Typed, text: &str, word: &Range<usize>) -> Option<Rect> {
    let caret = |byte: usize, prefer_next_row| {
        typed.galley.pos_from_cursor(CCursor { prefer_next_row, ..CCursor::new(text[..byte].chars().count()) })
    };
    let start = caret(word.start, true);
    let end = caret(word.end, false);
    (start.top() == end.top()).then(|| start.union(end).translate(typed.corner.to_vec2()))
}
