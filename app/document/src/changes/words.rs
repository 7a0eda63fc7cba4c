//! Cuts the difference between two pieces of source into changes that are as small as they can be read.

use std::ops::Range;

use crate::diff::{Difference, exact_word_differences, line_differences, line_starts};

/// A sentence in which more than this share of the letters differs is one change.
const MOSTLY: f32 = 0.6;
/// So is one with many changes, from this share on.
const SCRAPS: (usize, f32) = (4, 0.4);
const LONGEST_BRIDGE: usize = 24;

/// The two sources.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub before: &'a str,
    pub after: &'a str,
}

/// Every byte that differs between two texts, by lines and then by words.
pub fn readable_differences(before: &str, after: &str) -> Vec<Difference> {
    Sources { before, after }.by_lines(&Difference { before: 0..before.len(), after: 0..after.len() })
}

impl<'a> Sources<'a> {
    pub fn sides(self, of: &Difference) -> [&'a str; 2] {
        [&self.before[of.before.clone()], &self.after[of.after.clone()]]
    }

    pub fn is_spacing(self, of: &Difference) -> bool {
        self.sides(of).iter().all(|side| side.trim().is_empty())
    }

    /// For a sentence and what it has become.
    pub fn by_words(self, within: &Difference) -> Vec<Difference> {
        let [old, new] = self.sides(within);
        if old == new {
            return Vec::new();
        }
        let found = exact_word_differences(old, new).into_iter().map(|difference| difference.shifted(within));
        let found = self.balanced(self.bridged(found.collect()));
        let real: Vec<_> = found.iter().filter(|difference| !self.is_spacing(difference)).collect();
        let letters = |of: &Difference| {
            self.sides(of).iter().flat_map(|side| side.split_whitespace()).map(str::len).sum::<usize>()
        };
        let changed: usize = real.iter().map(|difference| letters(difference)).sum();
        let share = changed as f32 / letters(within).max(1) as f32;
        if share > MOSTLY || (real.len() >= SCRAPS.0 && share > SCRAPS.1) {
            return vec![found[0].through(&found[found.len() - 1])];
        }
        found
    }

    /// For source that the alignment says nothing about, or that reads the same.
    pub fn by_lines(self, within: &Difference) -> Vec<Difference> {
        let [old, new] = self.sides(within);
        let mut found = Vec::new();
        if old == new {
            return found;
        }
        for lines in line_differences(old, new) {
            for pair in self.line_by_line(lines.shifted(within)) {
                if pair.before.is_empty() || pair.after.is_empty() {
                    found.push(pair);
                } else {
                    found.extend(self.by_words(&pair));
                }
            }
        }
        found
    }

    /// Items or rows that were each replaced are changes of their own.
    fn line_by_line(self, lines: Difference) -> Vec<Difference> {
        let [old, new] = self.sides(&lines);
        let is_item = |line: &str| {
            let rest = line.trim_start().trim_start_matches(|first: char| first.is_ascii_digit());
            ["- ", "* ", "+ ", ". ", ") ", "|", "#", "["].iter().any(|start| rest.starts_with(start))
        };
        let [old_starts, new_starts] = [old, new].map(line_starts);
        if old_starts.len() != new_starts.len() || !old.lines().chain(new.lines()).all(is_item) {
            return vec![lines];
        }
        let line = |starts: &[usize]| -> Range<usize> { starts[0]..starts[1] };
        let pairs = old_starts.windows(2).zip(new_starts.windows(2));
        pairs.map(|(old, new)| Difference { before: line(old), after: line(new) }.shifted(&lines)).collect()
    }

    /// Joins changes within one address or name, and those with only a small word between them.
    fn bridged(self, found: Vec<Difference>) -> Vec<Difference> {
        let mut joined: Vec<Difference> = Vec::new();
        for next in found {
            let belongs = |last: &&mut Difference| {
                let bridge = &self.after[last.after.end..next.after.start];
                let sides = [self.sides(last), self.sides(&next)].concat();
                let are_words = sides.iter().all(|side| !side.trim().is_empty() && !side.contains(char::is_numeric));
                let is_small = bridge.trim().chars().count() <= 2 && bridge.trim().chars().all(char::is_alphabetic);
                let is_unbroken = bridge.bytes().all(|byte| byte.is_ascii_graphic() && !b"|,;".contains(&byte));
                let are_real = !self.is_spacing(last) && !self.is_spacing(&next);
                are_real && bridge.len() <= LONGEST_BRIDGE && (is_unbroken || (are_words && is_small))
            };
            match joined.last_mut().filter(belongs) {
                Some(last) => *last = last.through(&next),
                None => joined.push(next),
            }
        }
        joined
    }

    /// Joins the change that opens some markup with the one that closes it, since half of it cannot be kept.
    fn balanced(self, found: Vec<Difference>) -> Vec<Difference> {
        let mut joined = Vec::new();
        let mut first = 0;
        while first < found.len() {
            let closes = |last: &usize| {
                let [old, new] = self.sides(&found[first].through(&found[*last]));
                open_markup(old) == open_markup(new)
            };
            let last = (first..found.len()).take(8).find(closes).unwrap_or(first);
            joined.push(found[first].through(&found[last]));
            first = last + 1;
        }
        joined
    }
}

fn open_markup(text: &str) -> [isize; 5] {
    let count = |mark: char| text.matches(mark).count() as isize;
    let runs = |mark: u8| text.as_bytes().chunk_by(u8::eq).filter(|run| run[0] == mark).count() as isize % 2;
    [runs(b'*'), runs(b'`'), runs(b'~'), count('[') - count(']'), count('(') - count(')')]
}
