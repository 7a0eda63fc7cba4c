//! Gives the parser a text of the same length in which it finds what the writer meant.
//!
//! The parser only decides what is what. Words are always taken from the source, so a repair that lands in code
//! or in an address does no harm.

mod emphasis;
mod math;
mod tables;
mod tags;
mod wikilinks;

use std::borrow::Cow;
use std::ops::Range;

/// Punctuation that means nothing in Markdown.
pub const HARMLESS: &str = ",";

/// Fills an opaque stretch.
const FILLER: char = '\u{1}';

/// Whether the parser's formula is really a stretch that it was not to look into.
pub fn is_opaque(formula: &str) -> bool {
    formula.starts_with(FILLER)
}

/// `with` takes the place of as many bytes.
struct Repair {
    at: usize,
    with: Cow<'static, str>,
}

impl Repair {
    fn new(at: usize, with: &'static str) -> Self {
        Self { at, with: with.into() }
    }

    /// The parser will report these bytes, at least three, in one piece: as a formula.
    fn opaque(range: Range<usize>) -> Self {
        Self { at: range.start, with: format!("${}$", String::from(FILLER).repeat(range.len() - 2)).into() }
    }

    /// Joins a blank line to the one above it, whose line end is `range`.
    fn joining(range: Range<usize>) -> Self {
        Self { at: range.start, with: " ".repeat(range.len()).into() }
    }
}

pub fn repaired(source: &str) -> Cow<'_, str> {
    let mut text = Cow::from(source);
    for find in [tags::find, wikilinks::find, math::in_brackets, math::in_dollars, tables::find, emphasis::find] {
        for Repair { at, with } in find(&text) {
            text.to_mut().replace_range(at..at + with.len(), &with);
        }
    }
    text
}

/// The line that holds `at`, without its line end.
pub fn line_around(text: &str, at: usize) -> Range<usize> {
    let bytes = text.as_bytes();
    let start = memchr::memrchr2(b'\n', b'\r', &bytes[..at]).map_or(0, |end| end + 1);
    start..memchr::memchr2(b'\n', b'\r', &bytes[at..]).map_or(text.len(), |end| at + end)
}

fn line_after(text: &str, line: &Range<usize>) -> Option<Range<usize>> {
    let start = line.end + if text[line.end..].starts_with("\r\n") { 2 } else { 1 };
    (start < text.len()).then(|| line_around(text, start))
}

/// Without its indent and the marks of the quotes around it.
pub fn unquoted(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '>'])
}

/// What stands before `at` on its line, if that is short enough to be an indent with marks.
fn lead_of(text: &str, at: usize) -> Option<&str> {
    let start = text.floor_char_boundary(at.saturating_sub(80));
    match memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[start..at]) {
        Some(end) => Some(&text[start + end + 1..at]),
        None => (start == 0).then(|| &text[..at]),
    }
}

/// Nothing but the marks of quotes and lists stands before `at` on its line.
fn starts_line(text: &str, at: usize) -> bool {
    let is_mark = |word: &str| {
        word.bytes().all(|byte| byte == b'>')
            || matches!(word, "-" | "*" | "+")
            || word.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok())
    };
    matches!(text.as_bytes()[..at].last(), None | Some(b'\n' | b'\r' | b' ' | b'\t' | b'>'))
        && lead_of(text, at).is_some_and(|lead| lead.split_ascii_whitespace().all(is_mark))
}

fn ends_line(text: &str, at: usize) -> bool {
    matches!(text[at..].trim_start_matches([' ', '\t']).bytes().next(), None | Some(b'\n' | b'\r'))
}

fn is_escaped(text: &str, at: usize) -> bool {
    text[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}
