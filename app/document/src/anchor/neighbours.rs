//! Whether the lines around a match in code bear it out.
//!
//! Code repeats itself far more than prose. When a function is deleted, the next one often has the same lines, and
//! only what stands around them tells the two apart.

use std::ops::Range;

use super::Quote;
use crate::diff::Difference;
use crate::document::Document;
use crate::form::Form;
use crate::runs::{Sliding, runs_between};

/// So much is read on each side of the match, which leaves room for some new lines.
const REACH_BYTES: usize = 400;
/// What a line of the context is worth that is still beside the match, and nowhere else. Two of them count.
const RARE_LINE: f32 = 0.4;
/// What the surroundings must come to, for words that stand as they were quoted and for others.
const NEEDED_FOR_SAME: f32 = 1.1;
const NEEDED_FOR_EDITED: f32 = 1.75;
const PLAIN_TEXTS: [&str; 6] = ["txt", "text", "rst", "adoc", "org", "tex"];

/// How the context on one side agrees with what is there now. The shares are of its letters.
struct Agreement {
    in_order: f32,
    /// From the passage outwards, with no break.
    unbroken: f32,
    rare_lines: usize,
}

impl Document {
    pub(crate) fn is_borne_out(&self, quote: &Quote, found: &Range<usize>) -> bool {
        if !matches!(self.form(), Form::Code { language } if !PLAIN_TEXTS.contains(&&**language)) {
            return true;
        }
        let text = self.layer(quote.layer);
        let [old, new] = [&quote.text, &text[found.clone()]].map(|own| words_of(own).collect::<Vec<_>>());
        if old == new && !old.is_empty() && quote.unique_with == Some(0) {
            return true;
        }
        let above = &text[text.ceil_char_boundary(found.start.saturating_sub(REACH_BYTES))..found.start];
        let below = &text[found.end..text.floor_char_boundary(found.end + REACH_BYTES)];
        let [above, below] = [agreement(text, &quote.before, above, true), agreement(text, &quote.after, below, false)];
        let around = above.in_order.min(below.in_order)
            + above.unbroken.max(below.unbroken)
            + RARE_LINE * (above.rare_lines + below.rare_lines).min(2) as f32;
        if old == new {
            return around >= NEEDED_FOR_SAME;
        }
        let changed: usize =
            runs_between(&old, &new, Sliding::Down).iter().map(|run| run.before.len() + run.after.len()).sum();
        let likeness = 1.0 - changed as f32 / (old.len() + new.len()) as f32;
        around + (above.in_order.max(below.in_order) + likeness) / 2.0 >= NEEDED_FOR_EDITED
    }
}

fn words_of(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|sign: char| !sign.is_alphanumeric() && sign != '_').filter(|word| !word.is_empty())
}

fn agreement(text: &str, context: &str, near: &str, is_above: bool) -> Agreement {
    let [old, new] =
        [context, near].map(|own| if is_above { words_of(own).rev().collect() } else { Vec::from_iter(words_of(own)) });
    let letters = |words: Range<usize>| old[words].iter().map(|word| word.len()).sum::<usize>() as f32;
    let all = letters(0..old.len());
    if old.is_empty() {
        return Agreement { in_order: 1.0, unbroken: 1.0, rare_lines: 0 };
    }
    let runs = runs_between(&old, &new, Sliding::Down);
    let lost: f32 = runs.iter().map(|Difference { before, .. }| letters(before.clone())).sum();
    let shared_start = old.iter().zip(&new).take_while(|(one, other)| one == other).count();
    let is_rare = |line: &&str| {
        let has_it = |own: &str| own.lines().filter(|other| other.trim() == *line).count();
        line.contains(char::is_alphanumeric)
            && has_it(near) == 1
            && text.matches(line).nth(1).is_none_or(|_| has_it(text) == 1)
    };
    let rare_lines = context.lines().map(str::trim).filter(is_rare).take(2).count();
    Agreement { in_order: 1.0 - lost / all, unbroken: letters(0..shared_start) / all, rare_lines }
}
