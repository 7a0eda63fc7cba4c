//! Differences between two texts, by lines and by words.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use unicode_segmentation::UnicodeSegmentation;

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
        let (one, other) = (from.as_bytes(), to.as_bytes());
        let rough = STEP * one.chunks_exact(STEP).zip(other.chunks_exact(STEP)).take_while(|(a, b)| a == b).count();
        let start = from
            .floor_char_boundary(rough + one[rough..].iter().zip(&other[rough..]).take_while(|(a, b)| a == b).count());
        let (one, other) = (&one[start..], &other[start..]);
        let rough = STEP * one.rchunks_exact(STEP).zip(other.rchunks_exact(STEP)).take_while(|(a, b)| a == b).count();
        let shared = rough + one.iter().rev().zip(other.iter().rev()).skip(rough).take_while(|(a, b)| a == b).count();
        let end = from.ceil_char_boundary(from.len() - shared);
        Self { before: start..end, after: start..to.len() - (from.len() - end) }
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

impl Splice {
    /// The smallest that turns `from` into `to`.
    pub fn between(from: &str, to: &str) -> Self {
        let Difference { before, after } = Difference::between(from, to);
        Self { range: before, text: to[after].to_owned() }
    }

    pub fn applied_to(&self, text: &str) -> String {
        [&text[..self.range.start], &self.text, &text[self.range.end..]].concat()
    }
}

/// Whole lines with their ends.
pub fn line_differences(before: &str, after: &str) -> Vec<Difference> {
    let middle = Difference::with_margin(before, after);
    let (skipped, before, after) = (middle.before.start, &before[middle.before], &after[middle.after]);
    let [old, new] = [before, after].map(line_starts);
    let mut input = InternedInput::default();
    input.update_before(old.windows(2).map(|line| &before[line[0]..line[1]]));
    input.update_after(new.windows(2).map(|line| &after[line[0]..line[1]]));
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let bytes = |starts: &[usize], lines: Range<u32>| {
        skipped + starts[lines.start as usize]..skipped + starts[lines.end as usize]
    };
    diff.hunks().map(|hunk| Difference { before: bytes(&old, hunk.before), after: bytes(&new, hunk.after) }).collect()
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
fn line_end_near(source: &str, offset: usize) -> &'static str {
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

/// White space is ignored, so that rewrapping is no change. An empty side lies just before the next word.
pub fn word_differences(before: &str, after: &str) -> Vec<Difference> {
    if before.len().max(after.len()) > MAX_WORD_DIFF_BYTES {
        return vec![Difference { before: 0..before.len(), after: 0..after.len() }];
    }
    let [old, new] = [before, after]
        .map(|text| text.split_word_bound_indices().filter(|(_, it)| !it.trim().is_empty()).collect::<Vec<_>>());
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(|(_, word)| *word));
    input.update_after(new.iter().map(|(_, word)| *word));
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);

    let bytes = |words: &[(usize, &str)], range: Range<u32>, length: usize| {
        let start = words.get(range.start as usize).map_or(length, |word| word.0);
        start..words[range.start as usize..range.end as usize].last().map_or(start, |(at, word)| at + word.len())
    };
    let mut differences: Vec<Difference> = Vec::new();
    for hunk in diff.hunks() {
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

/// Makes the edit from `base` to `edited` in `other` too, except on lines where that differs from `base`.
pub fn merge_edit(base: &str, edited: &str, other: &str) -> String {
    let theirs = line_differences(base, other);
    let (mut merged, mut copied) = (String::with_capacity(other.len()), 0);
    for ours in line_differences(base, edited) {
        let above = theirs.partition_point(|it| it.before.end <= ours.before.start);
        if theirs.get(above).is_none_or(|below| below.before.start >= ours.before.end) {
            let start =
                theirs[..above].last().map_or(ours.before.start, |it| ours.before.start - it.before.end + it.after.end);
            merged.extend([&other[copied..start], &edited[ours.after]]);
            copied = start + ours.before.len();
        }
    }
    merged + &other[copied..]
}

/// Text that was typed with plain line ends, to replace `range` of `source`. Lines that are still there
/// keep their own ends, and new ones get those that the place has.
pub fn with_line_ends_of(source: &str, range: &Range<usize>, typed: &str) -> String {
    let original = &source[range.clone()];
    let (plain, typed) = (with_plain_line_ends(original), with_plain_line_ends(typed));
    let ending = line_end_near(source, range.start);
    let (starts, plain_starts) = (line_starts(original), line_starts(&plain));
    let in_original = |offset: usize| starts[plain_starts.partition_point(|&start| start < offset)];
    let (mut text, mut copied) = (String::new(), 0);
    for Difference { before, after } in line_differences(&plain, &typed) {
        text.extend([&original[copied..in_original(before.start)], &typed[after].replace('\n', ending)]);
        copied = in_original(before.end);
    }
    text + &original[copied..]
}
