//! What a file from a colleague holds, whatever its format.

use std::ops::Range;

use mindle_document::{Document, Layer, Quote, Retyping, Typed, escaped_markdown};
use mindle_sidecar::{Id, Region, Timestamp};

const CONTEXT_BYTES: usize = 240;

pub struct Returned {
    /// Of its file.
    pub name: String,
    /// As it read before anyone's tracked changes.
    pub text: String,
    /// Its text can have been edited without a trace.
    pub is_editable: bool,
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
    /// The quote, with all the white space on both sides of it.
    pub text: String,
    /// In order, with offsets into that.
    pub changes: Vec<Retyping>,
}

impl TextEdit {
    /// As it was typed, which may be nothing or a part of a word.
    pub fn inserted(&self) -> String {
        self.changes.iter().flat_map(|change| &change.typed).map(Typed::as_text).collect()
    }

    /// For the whole quote.
    pub fn replacement(&self) -> String {
        revised(&self.text, self.changes.iter()).trim().to_owned()
    }

    pub fn changes_paragraphs(&self) -> bool {
        self.changes.iter().any(|change| changes_paragraphs(&self.text, change))
    }
}

/// With changes that are in order.
pub fn revised<'a>(text: &str, changes: impl Iterator<Item = &'a Retyping>) -> String {
    let (mut revised, mut copied) = (String::new(), 0);
    for change in changes {
        revised += &text[copied..change.range.start];
        revised.extend(change.typed.iter().map(Typed::as_text));
        copied = change.range.end;
    }
    revised + &text[copied..]
}

fn changes_paragraphs(text: &str, change: &Retyping) -> bool {
    text[change.range.clone()].contains('\n') || change.typed.iter().any(|typed| !matches!(typed, Typed::Words { .. }))
}

impl ReturnedThread {
    /// A point takes the word before it.
    pub fn at(text: &str, range: Range<usize>) -> Self {
        let point = text[..range.start].trim_end_matches(' ').len();
        let range = if text[range.clone()].trim().is_empty() { whole_words(text, point..point) } else { range };
        Self { quote: quote(text, range), ..Self::default() }
    }

    /// Changes that follow each other.
    pub fn of_edits(text: &str, edits: &[Retyping]) -> Self {
        let words = whole_words(text, edits[0].range.start..edits[edits.len() - 1].range.end);
        let start = text[..words.start].trim_end().len();
        let end = text.len() - text[words.end..].trim_start().len();
        let within = |edit: &Retyping| Retyping {
            range: edit.range.start - start..edit.range.end - start,
            typed: edit.typed.clone(),
        };
        let edit = TextEdit { text: text[start..end].to_owned(), changes: edits.iter().map(within).collect() };
        Self { quote: quote(text, words), edit: Some(edit), ..Self::default() }
    }

    /// Whether the suggestions for two changes could need some of the same words.
    pub fn would_overlap(text: &str, earlier: &Retyping, later: &Retyping) -> bool {
        reach_of(text, later).start < reach_of(text, earlier).end
    }
}

/// A passage starts and ends with a word, so a change of the space beside it takes in the next one.
fn reach_of(text: &str, change: &Retyping) -> Range<usize> {
    let words = whole_words(text, change.range.clone());
    let removed = &text[change.range.clone()];
    let typed: String = change.typed.iter().map(Typed::as_text).collect();
    let has_space_at_an_end = |text: &str| text.trim().len() < text.len();
    let is_in_words = !changes_paragraphs(text, change) && !typed.is_empty() && !has_space_at_an_end(removed);
    if is_in_words
        && (removed.is_empty() || !has_space_at_an_end(&typed))
        && words.start <= change.range.start
        && change.range.end <= words.end
    {
        return words;
    }
    let start = text[..change.range.start].trim_end().len();
    let end = text.len() - text[change.range.end..].trim_start().len();
    whole_words(text, text.floor_char_boundary(start.saturating_sub(1))..text.ceil_char_boundary(end + 1))
}

/// With no white space at its ends. A range that has nothing else takes a word that it touches, or else the nearest.
pub(super) fn whole_words(text: &str, range: Range<usize>) -> Range<usize> {
    let is_letter = |character: char| character.is_alphanumeric() && character < '\u{2E80}';
    let is_solid = |character: char| !character.is_whitespace();
    let own = &text[range.clone()];
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let core = if own.contains(is_solid) {
        range.end - own.trim_start().len()..range.start + own.trim_end().len()
    } else if before.trim_end().is_empty() || (after.starts_with(is_solid) && !before.ends_with(is_solid)) {
        let start = text.len() - after.trim_start().len();
        start..text.ceil_char_boundary(start + 1)
    } else {
        let end = before.trim_end().len();
        text.floor_char_boundary(end - 1)..end
    };
    let (mut before, mut after) = (&text[..core.start], &text[core.end..]);
    if text[core.clone()].starts_with(is_letter) {
        before = before.trim_end_matches(is_letter);
    } else if !own.contains(is_solid) {
        before = before.trim_end_matches(|character| is_letter(character) || character == '.');
    }
    if text[core].ends_with(is_letter) {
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
    escaped_markdown(text)
}
