//! The lines of the surveyed files, as the search for moves asks about them.

use std::cell::OnceCell;

use mindle_document::{Pair, Side};
use rustc_hash::FxHashMap;

use crate::text::ChangedText;
use crate::tokens::letters_in;

pub struct Lines<'a> {
    pub text: &'a ChangedText,
    /// For each run, a number that it shares with the runs that no line of words parts it from.
    places: Vec<usize>,
    counts: Pair<OnceCell<FxHashMap<&'a str, usize>>>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a ChangedText) -> Self {
        let mut places = vec![0];
        for [one, next] in text.lines().runs.array_windows() {
            let is_apart = text.text_of_lines(Side::After, one.until(next).after).contains(char::is_alphanumeric);
            places.push(places[places.len() - 1] + usize::from(is_apart));
        }
        Self { text, places, counts: Pair::default() }
    }

    /// Without its indentation. `None` past the end, and for a last line with no line end, which cannot stand elsewhere.
    pub fn words(&self, side: Side, line: usize) -> Option<&'a str> {
        let whole = (line < self.text.line_count(side)).then(|| self.text.line(side, line))?;
        whole.ends_with(['\r', '\n']).then(|| whole.trim())
    }

    pub fn weight(&self, side: Side, line: usize) -> usize {
        letters_in(self.text.line(side, line))
    }

    /// The same for lines that have been replaced by one another. `None` if the line has not changed.
    pub fn place_of(&self, side: Side, line: usize) -> Option<usize> {
        let runs = &self.text.lines().runs;
        let index = runs.partition_point(|run| run[side].end <= line);
        runs.get(index).filter(|run| run[side].start <= line).map(|_| self.places[index])
    }

    pub fn is_changed(&self, side: Side, line: usize) -> bool {
        self.place_of(side, line).is_some()
    }

    /// The diff may have paired a common line with a twin by chance, but not one that the text has once.
    pub fn has_surely_stayed(&self, side: Side, line: usize) -> bool {
        if self.is_changed(side, line) || self.weight(side, line) == 0 {
            return false;
        }
        let counts = self.counts[side].get_or_init(|| {
            let mut counts = FxHashMap::default();
            for line in 0..self.text.line_count(side) {
                *counts.entry(self.text.line(side, line).trim()).or_default() += 1;
            }
            counts
        });
        counts[self.text.line(side, line).trim()] == 1
    }

    pub fn changed(&self, side: Side) -> impl Iterator<Item = usize> + 'a {
        self.text.lines().runs.iter().flat_map(move |run| run[side].clone())
    }
}
