//! Text with the differences that a reader would not notice taken out: the amount and kind of
//! white space, the Unicode normal form, ligatures, and curly or typed punctuation.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Exact,
    Ignore,
    /// In a PDF, nothing tells a hyphen that a line end made from one that belongs to its word.
    IgnoreWithHyphens,
}

/// Whether two texts read alike.
pub fn same_words(one: &str, other: &str) -> bool {
    one == other || Folded::new(one.trim(), Case::Exact).text == Folded::new(other.trim(), Case::Exact).text
}

/// Whether `query` can be read in `text`, in any case.
pub fn contains_words(text: &str, query: &str) -> bool {
    Folded::new(text, Case::Ignore).text.contains(&Folded::new(query.trim(), Case::Ignore).text)
}

pub struct Folded {
    text: String,
    /// The places where folding changed the length. Between them, offsets move together.
    changes: Vec<Change>,
}

struct Change {
    folded: Range<u32>,
    original: Range<u32>,
}

impl Folded {
    pub fn new(original: &str, case: Case) -> Self {
        let mut folded = Self { text: String::with_capacity(original.len()), changes: Vec::new() };
        let mut at = 0;
        while at < original.len() {
            let plain = plain_length(&original.as_bytes()[at..], case);
            folded.text.push_str(&original[at..at + plain]);
            at += plain;
            at += folded.push_unit(&original[at..], at, case);
        }
        if case != Case::Exact {
            folded.text.make_ascii_lowercase();
        }
        folded
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The original text behind a range of the folded text.
    pub fn unfold(&self, range: Range<usize>) -> Range<usize> {
        let original = |offset: usize, is_start: bool| {
            let offset = offset as u32;
            // What was dropped at either end is not part of the range.
            let is_passed = |change: &Change| change.folded.start < offset || (is_start && change.folded.end == offset);
            match self.changes[..self.changes.partition_point(is_passed)].last() {
                Some(change) if offset < change.folded.end && is_start => change.original.start,
                Some(change) if offset < change.folded.end => change.original.end,
                Some(change) => change.original.end + (offset - change.folded.end),
                None => offset,
            }
        };
        original(range.start, true) as usize..original(range.end, false) as usize
    }

    /// Folds the stretch of white space or the letter with its marks that `rest` starts with.
    fn push_unit(&mut self, rest: &str, at: usize, case: Case) -> usize {
        let Some(first) = rest.chars().next() else { return 0 };
        let start = self.text.len();
        let unit = if first.is_whitespace() {
            let next = rest.trim_start();
            if !(next.starts_with(is_cjk) && self.text.ends_with(is_cjk)) {
                self.text.push(' ');
            }
            &rest[..rest.len() - next.len()]
        } else if case == Case::IgnoreWithHyphens
            && matches!(first, '-' | '‐' | '\u{AD}')
            && self.text.ends_with(char::is_alphabetic)
        {
            &rest[..rest.len() - rest[first.len_utf8()..].trim_start().len()]
        } else {
            let marks = &rest[first.len_utf8()..];
            let unit = &rest[..rest.len() - marks.trim_start_matches(joins_previous).len()];
            match (typed_form(unit), case) {
                _ if unit.len() == 1 => self.text.push(first),
                (Some(typed), _) => self.text.push_str(typed),
                (None, Case::Exact) => self.text.extend(unit.nfc()),
                (None, _) => self.text.extend(unit.nfc().flat_map(char::to_lowercase)),
            }
            unit
        };
        let is_one_for_one = unit.len() == first.len_utf8() && self.text[start..].chars().count() == 1;
        if !is_one_for_one || self.text.len() - start != unit.len() {
            let folded = start as u32..self.text.len() as u32;
            let original = at as u32..(at + unit.len()) as u32;
            self.changes.push(Change { folded, original });
        }
        unit.len()
    }
}

/// How much of `bytes` is printable ASCII and single spaces, which folding leaves alone.
fn plain_length(bytes: &[u8], case: Case) -> usize {
    let is_unusual = |previous: u8, byte: u8| {
        (byte == b' ') & (previous == b' ')
            | !(b' '..=b'~').contains(&byte)
            | (byte == b'-') & (case == Case::IgnoreWithHyphens)
    };
    // Without branches, the compiler checks sixteen at once.
    let is_plain = |window: &[u8; 17]| !(0..16).fold(false, |found, at| found | is_unusual(window[at], window[at + 1]));
    let first = bytes.first().is_some_and(|&first| !is_unusual(0, first));
    let skipped = 16 * bytes.array_windows().step_by(16).take_while(|window| first && is_plain(window)).count();
    let unusual =
        (skipped..bytes.len()).find(|&at| is_unusual(at.checked_sub(1).map_or(0, |before| bytes[before]), bytes[at]));
    // The character before may be the base of an accent, or the start of the white space.
    unusual.map_or(bytes.len(), |at| at.saturating_sub(1))
}

/// A combining mark, or a vowel or final of decomposed Hangul.
pub fn joins_previous(character: char) -> bool {
    !character.is_ascii() && (is_combining_mark(character) || ('\u{1160}'..='\u{11FF}').contains(&character))
}

pub fn typed_form(unit: &str) -> Option<&'static str> {
    Some(match unit {
        "‘" | "’" => "'",
        "“" | "”" => "\"",
        "–" => "--",
        "—" => "---",
        "…" => "...",
        "ﬀ" => "ff",
        "ﬁ" => "fi",
        "ﬂ" => "fl",
        "ﬃ" => "ffi",
        "ﬄ" => "ffl",
        _ => return None,
    })
}

/// Chinese or Japanese, with their punctuation. No space stands between two of these, though a line may end there.
pub fn is_cjk(character: char) -> bool {
    matches!(character, '\u{2E80}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}'
        | '\u{FF01}'..='\u{FF9F}' | '\u{20000}'..='\u{3FFFF}')
}
