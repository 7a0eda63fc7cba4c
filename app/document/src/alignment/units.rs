//! Cuts text into the units that are paired: sentences, items, table rows and lines of code.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::stems::{Word, words_of};

pub struct Unit {
    pub range: Range<usize>,
    /// Each once, in the order of their keys. Empty for text that is known to be unchanged.
    pub stems: Vec<(u32, f32)>,
}

impl Unit {
    /// Text that needs no pairing, however many sentences it has.
    pub fn unchanged(range: Range<usize>) -> Self {
        Self { range, stems: Vec::new() }
    }

    pub fn weight(&self) -> f32 {
        self.stems.iter().map(|(_, weight)| weight).sum()
    }
}

pub fn push_units(text: &str, within: Range<usize>, units: &mut Vec<Unit>) {
    for range in sentences(text, within) {
        let mut words = words_of(text, range.clone());
        // A line of marks alone, such as a closing brace, is known by those.
        if words.iter().any(Word::has_meaning) {
            words.retain(Word::has_meaning);
        }
        let mut stems: Vec<_> = words.iter().map(|word| (word.stem, word.weight)).collect();
        stems.sort_unstable_by_key(|(stem, _)| *stem);
        stems.dedup_by_key(|(stem, _)| *stem);
        units.push(Unit { range, stems });
    }
}

/// Makes a word count for less the more units have it.
pub fn weigh_by_rarity(old: &mut [Unit], new: &mut [Unit]) {
    let mut counts: FxHashMap<u32, f32> = FxHashMap::default();
    for (stem, _) in old.iter().chain(&*new).flat_map(|unit| &unit.stems) {
        *counts.entry(*stem).or_default() += 1.0;
    }
    let scale = ((old.len() + new.len()).max(30) as f32).ln();
    for count in counts.values_mut() {
        // A word that stayed is counted once in each text.
        *count = 1.0 - 0.9 * (*count / 2.0).max(1.0).ln() / scale;
    }
    for (stem, weight) in old.iter_mut().chain(new).flat_map(|unit| &mut unit.stems) {
        *weight *= counts[stem];
    }
}

/// Without the white space between them. A table's row is one, since its cells say little by themselves.
pub fn sentences(text: &str, within: Range<usize>) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = within.start;
    for line in text[within].split_inclusive('\n') {
        let mut rest = line;
        while !rest.is_empty() {
            let length = if line.contains('\t') { rest.len() } else { first_sentence(rest) };
            let sentence = &rest[..length];
            let indent = length - sentence.trim_start().len();
            if indent < length {
                found.push(start + indent..start + sentence.trim_end().len());
            }
            start += length;
            rest = &rest[length..];
        }
    }
    found
}

/// Whether a range starts and ends with a sentence, but for its stop.
pub fn is_whole(text: &str, range: &Range<usize>) -> bool {
    let before = text[..range.start].trim_end_matches(' ');
    let is_stop = |character: char| ".!?。！？\n".contains(character);
    let ends = text[..range.end].ends_with(is_stop) || text[range.end..].chars().next().is_none_or(is_stop);
    ends && before.chars().next_back().is_none_or(is_stop)
}

/// Its length.
fn first_sentence(line: &str) -> usize {
    for (at, stop) in line.match_indices(['.', '!', '?', '。', '！', '？']) {
        let rest = line[at + stop.len()..].trim_start_matches([')', '"', '\'', '”', '’', '」', '）']);
        let end = line.len() - rest.len();
        if !stop.is_ascii() {
            return end;
        }
        if !rest.starts_with(' ') {
            continue;
        }
        let last_word = line[..at].rsplit(' ').next().unwrap_or_default();
        let may_be_abbreviated = last_word.len() <= 3 || last_word.contains('.');
        let goes_on = rest.trim_start().starts_with(|next: char| !next.is_uppercase());
        // A number that starts its line counts a step.
        let is_count = last_word.len() == at && last_word.bytes().all(|byte| byte.is_ascii_digit());
        if !(may_be_abbreviated && goes_on || is_count) {
            return end;
        }
    }
    line.len()
}
