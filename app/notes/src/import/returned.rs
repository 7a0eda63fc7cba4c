//! What a file from a colleague holds, whatever its format.

use std::ops::Range;

use mindle_document::{Document, Layer, Quote};
use mindle_sidecar::{Id, Region, Timestamp};

const CONTEXT_BYTES: usize = 240;

pub struct Returned {
    /// Of its file.
    pub name: String,
    /// As it read before anyone's tracked changes.
    pub text: String,
    pub threads: Vec<ReturnedThread>,
}

#[derive(Default)]
pub struct ReturnedThread {
    /// `None` for the whole document.
    pub quote: Option<Quote>,
    pub region: Option<Region>,
    /// The first comment's author suggests it.
    pub edit: Option<TextEdit>,
    /// Never empty.
    pub comments: Vec<Comment>,
    pub is_resolved: bool,
}

#[derive(Clone, Default)]
pub struct Comment {
    /// Where the format has kept the id that it was exported with.
    pub id: Option<Id>,
    pub author: String,
    pub at: Option<Timestamp>,
    /// Plain text.
    pub text: String,
}

pub struct TextEdit {
    /// As it was typed, which may be nothing or a part of a word.
    pub inserted: String,
    /// For the whole quote.
    pub replacement: String,
}

impl ReturnedThread {
    /// A point takes the word before it.
    pub fn at(text: &str, range: Range<usize>) -> Self {
        let is_blank = text[range.clone()].trim().is_empty();
        let range = if is_blank { whole_words(text, range) } else { range };
        Self { quote: quote(text, range), ..Self::default() }
    }

    /// Changes that follow each other, each with what is put in its place.
    pub fn of_edits(text: &str, edits: &[(Range<usize>, String)]) -> Self {
        let changed = edits[0].0.start..edits[edits.len() - 1].0.end;
        let words = whole_words(text, changed.clone());
        let mut replacement = String::new();
        let mut copied = words.start.min(changed.start);
        for (range, inserted) in edits {
            replacement.extend([&text[copied..range.start], inserted]);
            copied = range.end;
        }
        replacement += &text[copied..words.end.max(copied)];
        let inserted = edits.iter().map(|(_, inserted)| inserted.as_str()).collect();
        let edit = TextEdit { inserted, replacement: replacement.trim().to_owned() };
        Self { quote: quote(text, words), edit: Some(edit), ..Self::default() }
    }

    /// Whether two changes would be quoted with some of the same words.
    pub fn would_overlap(text: &str, earlier: &Range<usize>, later: &Range<usize>) -> bool {
        whole_words(text, later.clone()).start < whole_words(text, earlier.clone()).end
    }
}

/// A quote starts and ends with a word, so one that would start or end with a space takes the next word in its paragraph.
fn whole_words(text: &str, range: Range<usize>) -> Range<usize> {
    let is_letter = |character: char| character.is_alphanumeric() && character < '\u{2E80}';
    let mut before = &text[..range.start];
    let own = &text[range.clone()];
    let mut after = &text[range.end..];
    let has_word_before = before.trim_end_matches(' ').ends_with(|character: char| !character.is_whitespace());
    if own.starts_with(' ') || (own.trim().is_empty() && has_word_before) {
        before = before.trim_end_matches(' ');
        before = before.strip_suffix(|character: char| !character.is_whitespace()).unwrap_or(before);
    }
    if own.ends_with(' ') || (own.trim().is_empty() && !has_word_before) {
        after = after.trim_start_matches(' ');
        after = after.strip_prefix(|character: char| !character.is_whitespace()).unwrap_or(after);
    }
    let core = &text[before.len()..text.len() - after.len()];
    if core.starts_with(is_letter) {
        before = before.trim_end_matches(is_letter);
    }
    if core.ends_with(is_letter) {
        after = after.trim_start_matches(is_letter);
    }
    before.len()..text.len() - after.len()
}

fn quote(text: &str, range: Range<usize>) -> Option<Quote> {
    let start = range.end - text[range.clone()].trim_start().len();
    let words = text[range].trim();
    let end = start + words.len();
    let mut before = &text[text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start];
    let mut after = &text[end..text.floor_char_boundary(end + CONTEXT_BYTES)];
    if before.len() < start {
        before = before.split_once(' ').map_or(before, |(_, rest)| rest);
    }
    if end + after.len() < text.len() {
        after = after.rsplit_once(' ').map_or(after, |(rest, _)| rest);
    }
    let [before, text, after] = [before, words, after].map(str::to_owned);
    (!words.is_empty()).then_some(Quote {
        before,
        text,
        after,
        layer: Layer::Reading,
        occurrence: None,
        unique_with: None,
    })
}

/// A note's Markdown as it reads, which is how it goes into other formats.
pub fn plain_words(markdown: &str) -> String {
    Document::from_message(markdown.to_owned()).reading().trim().to_owned()
}

/// Markdown that reads as this text. Most text is that already, and gets no backslashes.
pub fn as_markdown(text: &str) -> String {
    if plain_words(text).split_whitespace().eq(text.split_whitespace()) && !text.contains(['$', '<']) {
        return text.to_owned();
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if "\\`*_~[]<>#$|&!-+.):=".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped.replace("\\[", "&#91;").replace("\\]", "&#93;").replace("\\)", "&#41;")
}
