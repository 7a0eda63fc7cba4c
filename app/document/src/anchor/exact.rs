//! Finding a quote that is in the text word for word.

use std::ops::Range;

use memchr::memmem::Finder;

use super::Quote;
use super::samples::SHORTEST;
use super::search::Pattern;
use super::words::splits_a_word;
use crate::document::{Document, Layer, Passage};
use crate::fold::{Case, Folded, same_words};

/// How many more letters of an inexact context must agree with one repeat than with any other.
const MIN_CONTEXT_LEAD: usize = 3;

/// Bounds the bytes compared for one quote in a text that repeats itself throughout.
const MAX_COMPARED_BYTES: usize = 256 << 20;

#[derive(Debug, PartialEq)]
pub enum QuoteError {
    Absent { nearest: Vec<Passage> },
    Ambiguous { matches: Vec<Passage> },
}

impl Document {
    /// Finds the passage that a person or an agent means. Context is needed only to tell repeats apart.
    pub fn resolve(&self, before: &str, text: &str, after: &str) -> Result<Passage, QuoteError> {
        let mut without_context = None;
        let in_both = |case| [Layer::Reading, Layer::Source].map(|layer| (layer, case));
        for (layer, case) in [Case::Exact, self.loosest_case()].into_iter().flat_map(in_both) {
            let folded = self.folded(layer, case);
            let needle = Needle::new(before, text, after, case);
            let all: Vec<_> = needle.occurrences(folded.text()).collect();
            let fitting: Vec<_> = all.iter().filter(|at| needle.fits(folded.text(), at)).cloned().collect();
            if !fitting.is_empty() {
                return only_one(prefer_whole_words(folded.text(), fitting), folded, layer);
            }
            if without_context.is_none() && !all.is_empty() {
                let closest = needle.closest(folded.text(), prefer_whole_words(folded.text(), all));
                without_context = Some(only_one(closest, folded, layer));
            }
        }
        let in_bare = || self.find_in_bare(|bare| bare.resolve(before, text, after).ok()).map(Ok);
        without_context.or_else(in_bare).unwrap_or_else(|| {
            let [before, text, after] = [before, text, after].map(str::to_owned);
            let quote = Quote { before, text, after, layer: Layer::Reading, occurrence: None, unique_with: None };
            Err(QuoteError::Absent { nearest: Pattern::new(&quote).nearest(self).map(Passage::reading).collect() })
        })
    }

    /// Every place that has the quote with all of its context.
    pub(crate) fn exact_matches(&self, quote: &Quote, layer: Layer) -> Vec<Range<usize>> {
        let folded = self.folded(layer, Case::Exact);
        let needle = Needle::new(&quote.before, &quote.text, &quote.after, Case::Exact);
        let mut fitting = match needle.longest_part().len() {
            SHORTEST.. => needle.occurrences_at(folded.text(), self.samples(layer).candidates(needle.longest_part())),
            _ => needle.occurrences(folded.text()).collect(),
        };
        fitting.retain(|at| needle.fits(folded.text(), at));
        prefer_whole_words(folded.text(), fitting).into_iter().map(|at| folded.unfold(at)).collect()
    }

    /// Whether `passage` has the quote's words and all of its context.
    pub fn fits(&self, quote: &Quote, passage: &Passage) -> bool {
        let text = self.layer(passage.layer);
        let range = passage.range.clone();
        let before = &text[..range.start];
        let after = &text[range.end..];
        if before.ends_with(&quote.before) && after.starts_with(&quote.after) {
            return same_words(&text[range], &quote.text);
        }
        let before = &before[before.floor_char_boundary(before.len().saturating_sub(4 * quote.before.len()))..];
        let after = &after[..after.ceil_char_boundary(4 * quote.after.len())];
        let here = Needle::new(before, &text[range], after, Case::Exact);
        let wanted = Needle::new(&quote.before, &quote.text, &quote.after, Case::Exact);
        here.text == wanted.text && here.before.ends_with(&wanted.before) && here.after.starts_with(&wanted.after)
    }

    /// The whole words `text`, if they overlap `passage`. This restores a passage's own edges
    /// after an edit has been undone.
    pub fn overlapping(&self, passage: &Passage, text: &str) -> Option<Passage> {
        let layer = self.layer(passage.layer);
        let range = snap(layer, &passage.range, text)?;
        let is_whole = !splits_a_word(layer, range.start) && !splits_a_word(layer, range.end);
        is_whole.then_some(Passage { layer: passage.layer, range })
    }
}

/// The occurrence of `quote` that shares the most with `range`.
pub(super) fn snap(text: &str, range: &Range<usize>, quote: &str) -> Option<Range<usize>> {
    let start = text.floor_char_boundary(range.start.saturating_sub(2 * quote.len()));
    let folded = Folded::new(&text[start..text.ceil_char_boundary(range.end + 2 * quote.len())], Case::Exact);
    let needle = Needle::new("", quote, "", Case::Exact);
    let found = needle.occurrences(folded.text()).map(|at| folded.unfold(at));
    let shared = |at: &Range<usize>| at.end.min(range.end).saturating_sub(at.start.max(range.start));
    found.map(|at| start + at.start..start + at.end).filter(|at| shared(at) > 0).max_by_key(shared)
}

fn prefer_whole_words(text: &str, mut found: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let is_whole = |at: &Range<usize>| !splits_a_word(text, at.start) && !splits_a_word(text, at.end);
    if found.iter().any(is_whole) {
        found.retain(is_whole);
    }
    found
}

fn only_one(found: Vec<Range<usize>>, folded: &Folded, layer: Layer) -> Result<Passage, QuoteError> {
    let mut matches: Vec<_> = found.into_iter().map(|at| Passage { layer, range: folded.unfold(at) }).collect();
    if matches.len() == 1 { Ok(matches.remove(0)) } else { Err(QuoteError::Ambiguous { matches }) }
}

/// A folded quote. The white space where text and context meet is left out, as callers often drop it.
struct Needle {
    before: String,
    text: String,
    after: String,
}

impl Needle {
    fn new(before: &str, text: &str, after: &str, case: Case) -> Self {
        let [before, text, after] = [before, text, after].map(|part| Folded::new(part.trim(), case).text().to_owned());
        Self { before, text, after }
    }

    fn occurrences<'a>(&'a self, haystack: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let finder = Finder::new(&self.text);
        let length = self.text.len();
        let next = move |from: usize| Some(from + finder.find(haystack.as_bytes().get(from..)?)?);
        let first = next(0).filter(|_| length > 0);
        let starts = std::iter::successors(first, move |previous| next(previous + 1));
        starts.take(self.most_comparisons()).map(move |at| at..at + length)
    }

    fn most_comparisons(&self) -> usize {
        2 + MAX_COMPARED_BYTES / (self.before.len() + self.text.len() + self.after.len() + 16)
    }

    fn longest_part(&self) -> &String {
        [&self.before, &self.after]
            .into_iter()
            .fold(&self.text, |longest, part| if part.len() > longest.len() { part } else { longest })
    }

    /// The occurrences beside the longest part, if that starts at any of `starts`.
    fn occurrences_at(&self, haystack: &str, starts: Vec<usize>) -> Vec<Range<usize>> {
        let part = self.longest_part();
        let length = self.text.len();
        let text_start = |start: usize| match part {
            _ if std::ptr::eq(part, &self.before) => {
                Some(haystack.len() - haystack.get(start + part.len()..)?.trim_start().len())
            }
            _ if std::ptr::eq(part, &self.after) => haystack.get(..start)?.trim_end().len().checked_sub(length),
            _ => Some(start),
        };
        let ranges = starts.into_iter().take(self.most_comparisons()).filter_map(text_start).map(|at| at..at + length);
        let mut found: Vec<_> =
            ranges.filter(|at| length > 0 && haystack.get(at.clone()) == Some(&self.text)).collect();
        found.dedup();
        found
    }

    fn fits(&self, haystack: &str, at: &Range<usize>) -> bool {
        haystack[..at.start].trim_end().ends_with(&self.before)
            && haystack[at.end..].trim_start().starts_with(&self.after)
    }

    /// The occurrences whose surroundings agree best with the context, leaving markup and case aside.
    fn closest(&self, haystack: &str, found: Vec<Range<usize>>) -> Vec<Range<usize>> {
        fn agreeing(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
            let is_letter = |character: &char| character.is_alphanumeric();
            let pairs = one.filter(is_letter).zip(other.take(512).filter(is_letter));
            pairs.take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count()
        }
        let agreement = |at: &Range<usize>| {
            agreeing(self.before.chars().rev(), haystack[..at.start].chars().rev())
                + agreeing(self.after.chars(), haystack[at.end..].chars())
        };
        let best = found.iter().map(agreement).max().unwrap_or(0);
        found.into_iter().filter(|at| agreement(at) + MIN_CONTEXT_LEAD > best).collect()
    }
}
