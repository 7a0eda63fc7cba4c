//! Differences between two texts, by lines and by words.

use std::ops::{Index, IndexMut, Range};

use unicode_segmentation::UnicodeSegmentation;

use crate::pair::Side;
use crate::runs::{Sliding, runs_between};

/// Larger texts are taken to be replaced whole.
const MAX_WORD_DIFF_BYTES: usize = 200_000;
/// Two changes with no more than this between them read better as one.
const MAX_BRIDGE_BYTES: usize = 5;
const MARGIN_LINES: usize = 200;

/// A range in each of two texts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Difference {
    pub before: Range<usize>,
    pub after: Range<usize>,
}

/// One replacement.
#[derive(Clone, Debug, PartialEq)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Difference {
    /// All but what two texts start and end with alike.
    fn between(from: &str, to: &str) -> Self {
        const STEP: usize = 256;
        let one = from.as_bytes();
        let other = to.as_bytes();
        let rough = STEP * one.chunks_exact(STEP).zip(other.chunks_exact(STEP)).take_while(|(a, b)| a == b).count();
        let start = from
            .floor_char_boundary(rough + one[rough..].iter().zip(&other[rough..]).take_while(|(a, b)| a == b).count());
        let one = &one[start..];
        let other = &other[start..];
        let rough = STEP * one.rchunks_exact(STEP).zip(other.rchunks_exact(STEP)).take_while(|(a, b)| a == b).count();
        let shared = rough + one.iter().rev().zip(other.iter().rev()).skip(rough).take_while(|(a, b)| a == b).count();
        let end = from.ceil_char_boundary(from.len() - shared);
        Self { before: start..end, after: start..to.len() - (from.len() - end) }
    }

    pub fn start(&self) -> Self {
        Self { before: self.before.start..self.before.start, after: self.after.start..self.after.start }
    }

    pub fn end(&self) -> Self {
        Self { before: self.before.end..self.before.end, after: self.after.end..self.after.end }
    }

    /// From the start of this to the end of `last`.
    pub fn through(&self, last: &Self) -> Self {
        Self { before: self.before.start..last.before.end, after: self.after.start..last.after.end }
    }

    /// What lies between this and `next`.
    pub fn until(&self, next: &Self) -> Self {
        Self { before: self.before.end..next.before.start, after: self.after.end..next.after.start }
    }

    /// From offsets into the two sides of `within`, to offsets into the whole texts.
    pub fn shifted(&self, within: &Self) -> Self {
        let shift = |range: &Range<usize>, by: usize| by + range.start..by + range.end;
        Self { before: shift(&self.before, within.before.start), after: shift(&self.after, within.after.start) }
    }

    /// For text that both have: without the white space at its ends, if anything else is left.
    pub(crate) fn trimmed(&self, before: &str) -> Option<Self> {
        let text = &before[self.before.clone()];
        let lead = text.len() - text.trim_start().len();
        let length = text.trim().len();
        let inner = |range: &Range<usize>| range.start + lead..range.start + lead + length;
        (length > 0).then(|| Self { before: inner(&self.before), after: inner(&self.after) })
    }

    /// The whole lines that are worth comparing. The margin lets a change slide to where it reads best.
    pub(crate) fn with_margin(from: &str, to: &str) -> Self {
        let Self { before, after } = Self::between(from, to);
        let start = from[..before.start].rmatch_indices('\n').nth(MARGIN_LINES).map_or(0, |(at, _)| at + 1);
        let below =
            from[before.end..].match_indices('\n').nth(MARGIN_LINES).map_or(from.len() - before.end, |(at, _)| at + 1);
        Self { before: start..before.end + below, after: start..after.end + below }
    }
}

impl Index<Side> for Difference {
    type Output = Range<usize>;

    fn index(&self, side: Side) -> &Range<usize> {
        if side == Side::Before { &self.before } else { &self.after }
    }
}

impl IndexMut<Side> for Difference {
    fn index_mut(&mut self, side: Side) -> &mut Range<usize> {
        if side == Side::Before { &mut self.before } else { &mut self.after }
    }
}

impl Splice {
    pub fn taking(range: &Range<usize>, text: &str) -> Self {
        Self { range: range.clone(), text: text.to_owned() }
    }

    /// The one that makes `to` of `from`.
    pub fn between(from: &str, to: &str) -> Self {
        let Difference { before, after } = Difference::between(from, to);
        Self::taking(&before, &to[after])
    }

    pub fn removing(range: Range<usize>) -> Self {
        Self { range, text: String::new() }
    }

    /// Their ranges do not overlap.
    pub fn apply_all(mut splices: Vec<Self>, text: &str) -> String {
        splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        let mut result = String::with_capacity(text.len());
        let mut copied = 0;
        for splice in &splices {
            result.extend([&text[copied..splice.range.start.max(copied)], &splice.text]);
            copied = copied.max(splice.range.end);
        }
        result + &text[copied..]
    }

    pub fn applied_to(&self, text: &str) -> String {
        [&text[..self.range.start], &self.text, &text[self.range.end..]].concat()
    }
}

/// Whole lines with their ends.
pub fn line_differences(before: &str, after: &str) -> Vec<Difference> {
    let middle = Difference::with_margin(before, after);
    let skipped = middle.before.start;
    let before = &before[middle.before];
    let after = &after[middle.after];
    let [old, new] = [before, after].map(line_starts);
    let runs = runs_between(&lines_of(before, &old), &lines_of(after, &new), Sliding::ByIndentation);
    let bytes = |starts: &[usize], lines: Range<usize>| skipped + starts[lines.start]..skipped + starts[lines.end];
    runs.into_iter().map(|run| Difference { before: bytes(&old, run.before), after: bytes(&new, run.after) }).collect()
}

/// Each with its end.
pub(crate) fn lines_of<'a>(text: &'a str, starts: &[usize]) -> Vec<&'a str> {
    starts.array_windows().map(|&[start, end]| &text[start..end]).collect()
}

/// With the end of the text after them. A line ends with LF, CRLF or CR.
pub fn line_starts(text: &str) -> Vec<usize> {
    let bytes = text.as_bytes();
    let mut starts = vec![0];
    for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
        if !bytes[at..].starts_with(b"\r\n") {
            starts.push(at + 1);
        }
    }
    if starts.last() != Some(&text.len()) {
        starts.push(text.len());
    }
    starts
}

/// As a text field takes it.
pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// That of the line at `offset`, or else of the last line that has one.
pub(crate) fn line_end_near(source: &str, offset: usize) -> &'static str {
    let below = source[offset..].find(['\r', '\n']).map(|at| offset + at);
    let Some(at) = below.or_else(|| source.rfind(['\r', '\n'])) else { return "\n" };
    if source[at..].starts_with("\r\n") || source[..=at].ends_with("\r\n") {
        "\r\n"
    } else if source[at..].starts_with('\r') {
        "\r"
    } else {
        "\n"
    }
}

/// Every byte that differs, found by lines and then by words.
pub fn exact_differences(before: &str, after: &str) -> Vec<Difference> {
    let mut found = Vec::new();
    for lines in line_differences(before, after) {
        let words = exact_word_differences(&before[lines.before.clone()], &after[lines.after.clone()]);
        found.extend(words.iter().map(|difference| difference.shifted(&lines)));
    }
    found
}

/// White space has no say in which words match, and where only it differs that is a difference of its own.
pub(crate) fn exact_word_differences(before: &str, after: &str) -> Vec<Difference> {
    let whole = Difference { before: 0..before.len(), after: 0..after.len() };
    let mut same = Vec::new();
    if before.len().max(after.len()) <= MAX_WORD_DIFF_BYTES {
        let ([old, new], runs) = diff_words(before, after);
        let mut last = Difference::default();
        for run in runs.into_iter().chain([Difference { before: old.len()..old.len(), after: new.len()..new.len() }]) {
            let kept = last.until(&run);
            for ((old, word), (new, _)) in old[kept.before].iter().zip(&new[kept.after]) {
                same.push(Difference { before: *old..old + word.len(), after: *new..new + word.len() });
            }
            last = run;
        }
    }
    let mut found = Vec::new();
    let mut last = whole.start();
    for next in same.into_iter().chain([whole.end()]) {
        let between = last.until(&next);
        let old = &before[between.before.clone()];
        let new = &after[between.after.clone()];
        if old != new {
            found.push(without_shared_space(old, new).shifted(&between));
        }
        last = next;
    }
    found
}

fn without_shared_space(old: &str, new: &str) -> Difference {
    let is_shared = |(one, other): &(u8, u8)| one == other && one.is_ascii_whitespace();
    let end = old.bytes().rev().zip(new.bytes().rev()).take_while(is_shared).count();
    let old = &old[..old.len() - end];
    let new = &new[..new.len() - end];
    let start = old.bytes().zip(new.bytes()).take_while(is_shared).count();
    Difference { before: start..old.len(), after: start..new.len() }
}

/// A text's words and marks, with their offsets.
type Words<'a> = Vec<(usize, &'a str)>;

/// Those of each text, and which of them differ.
fn diff_words<'a>(before: &'a str, after: &'a str) -> ([Words<'a>; 2], Vec<Difference>) {
    let [old, new] = [before, after]
        .map(|text| text.split_word_bound_indices().filter(|(_, word)| !word.trim().is_empty()).collect::<Vec<_>>());
    let [old_words, new_words] = [&old, &new].map(|words| words.iter().map(|(_, word)| *word).collect::<Vec<_>>());
    let runs = runs_between(&old_words, &new_words, Sliding::Down);
    ([old, new], runs)
}

/// White space is ignored, so that rewrapping is no change. An empty side lies just before the next word.
pub fn word_differences(before: &str, after: &str) -> Vec<Difference> {
    if before.len().max(after.len()) > MAX_WORD_DIFF_BYTES {
        return vec![Difference { before: 0..before.len(), after: 0..after.len() }];
    }
    let ([old, new], runs) = diff_words(before, after);
    let bytes = |words: &[(usize, &str)], range: Range<usize>, length: usize| {
        let start = words.get(range.start).map_or(length, |word| word.0);
        start..words[range].last().map_or(start, |(at, word)| at + word.len())
    };
    let mut differences: Vec<Difference> = Vec::new();
    for hunk in runs {
        let next =
            Difference { before: bytes(&old, hunk.before, before.len()), after: bytes(&new, hunk.after, after.len()) };
        let is_near = |last: &&mut Difference| {
            let bridge = &after[last.after.end..next.after.start];
            let are_replacements =
                [&last.before, &last.after, &next.before, &next.after].iter().all(|side| !side.is_empty());
            are_replacements && bridge.len() <= MAX_BRIDGE_BYTES && !bridge.contains(['\n', '\t'])
        };
        match differences.last_mut().filter(is_near) {
            Some(last) => (last.before.end, last.after.end) = (next.before.end, next.after.end),
            None => differences.push(next),
        }
    }
    differences
}

/// Text that was typed with plain line ends, to replace `range` of `source`. Lines that are still there
/// keep their own ends, and new ones get those that the place has.
pub fn with_line_ends_of(source: &str, range: &Range<usize>, typed: &str) -> String {
    let original = &source[range.clone()];
    let plain = with_plain_line_ends(original);
    let typed = with_plain_line_ends(typed);
    let ending = line_end_near(source, range.start);
    let starts = line_starts(original);
    let plain_starts = line_starts(&plain);
    let in_original = |offset: usize| starts[plain_starts.partition_point(|&start| start < offset)];
    let mut text = String::new();
    let mut copied = 0;
    for Difference { before, after } in line_differences(&plain, &typed) {
        text.extend([&original[copied..in_original(before.start)], &typed[after].replace('\n', ending)]);
        copied = in_original(before.end);
    }
    text + &original[copied..]
}

/// They overlap, or one is a mere place within the other or at its edge.
pub fn meet(one: &Range<usize>, other: &Range<usize>) -> bool {
    if one.is_empty() || other.is_empty() {
        return one.start <= other.end && other.start <= one.end;
    }
    one.start < other.end && other.start < one.end
}
