//! Whether an alignment shows that a passage is there, and which tokens it now covers.
//!
//! Evidence is counted in word weights: 1 is a word that the document has only once.

use std::ops::Range;

use super::align::Link;
use super::words::MARK_WEIGHT;

/// The evidence that a passage and the words right beside it must give together.
const MIN_EVIDENCE: f32 = 3.2;
/// How much more it takes as less of the passage itself is left.
const EVIDENCE_FOR_LOSS: f32 = 2.5;
/// A passage takes in this many new tokens at one place; each further one weighs against what lies beyond.
const FREE_INSERTION: usize = 4;
const INSERTION_COST: f32 = 0.1;
/// The share of a passage that must be left for it to count as edited rather than rewritten.
const MIN_KEPT: f32 = 0.4;
/// The evidence that each side must give before new words count as the passage's replacement.
const MIN_INTACT_SIDE: f32 = 1.2;
/// What a break in the words costs the evidence, and what each token of the break adds to that.
const BREAK_COST: f32 = 0.5;
const BREAK_COST_PER_TOKEN: f32 = 0.15;

pub struct Aligned<'a> {
    pub links: &'a [Link],
    /// The weight of each of the pattern's tokens.
    pub weights: &'a [f32],
    /// The pattern's tokens that are the passage; the others are context.
    pub quote: Range<usize>,
    pub text_length: usize,
}

/// The context on one side of the passage.
struct Side {
    evidence: f32,
    /// Where the passage's room ends, if the very next token of context is still there.
    edge: Option<usize>,
    /// All the context that there is, is in place, or enough of it.
    is_intact: bool,
}

impl Aligned<'_> {
    pub fn passage(&self) -> Option<Range<usize>> {
        let (before, rest) = self.links.split_at(self.links.partition_point(|link| link.pattern < self.quote.start));
        let (inside, after) = rest.split_at(rest.partition_point(|link| link.pattern < self.quote.end));
        let left = self.left(before, inside.first());
        let right = self.right(after, inside.last());
        let kept = inside.iter().map(|link| self.weights[link.pattern]).sum::<f32>();
        let share = kept / self.weights[self.quote.clone()].iter().sum::<f32>();
        let share = share.min((share + inside.len() as f32 / self.quote.len() as f32) / 2.0);

        let room = left.edge.zip(right.edge).map(|(start, end)| start..end);
        let is_in_place = left.is_intact && right.is_intact && !(before.is_empty() && after.is_empty());
        if let Some(room) = room.filter(|room| is_in_place && is_replacement(room.len(), self.quote.len())) {
            return Some(room);
        }

        let breaks: f32 = inside.windows(2).map(|pair| break_cost(pair[0], pair[1]).min(BREAK_COST)).sum();
        let needed = MIN_EVIDENCE + EVIDENCE_FOR_LOSS * (1.0 - share);
        if share < MIN_KEPT || kept - breaks + left.evidence + right.evidence < needed {
            return None;
        }
        let part = self.main_part(inside);
        let first = part.first()?;
        let last = part.last()?;
        let lost_at_start = first.pattern - self.quote.start;
        let lost_at_end = self.quote.end - 1 - last.pattern;
        let start = left.edge.filter(|edge| is_replacement(first.text - edge, lost_at_start));
        let end = right.edge.filter(|edge| is_replacement(edge - last.text - 1, lost_at_end));
        Some(start.unwrap_or(first.text)..end.unwrap_or(last.text + 1))
    }

    /// What is left of the passage, without the scraps that a long insertion has cut off from it.
    fn main_part<'l>(&self, links: &'l [Link]) -> &'l [Link] {
        let mut part = self.heaviest_stretch(links);
        // Where the first or last words are gone, the marks that joined them on go too.
        let is_mark = |link: &Link| self.weights[link.pattern] <= MARK_WEIGHT;
        let has_lost = |tokens: Range<usize>| self.weights[tokens].iter().any(|&weight| weight > MARK_WEIGHT);
        while let [first, rest @ ..] = part
            && !rest.is_empty()
            && is_mark(first)
            && has_lost(self.quote.start..first.pattern)
        {
            part = rest;
        }
        while let [rest @ .., last] = part
            && !rest.is_empty()
            && is_mark(last)
            && has_lost(last.pattern + 1..self.quote.end)
        {
            part = rest;
        }
        part
    }

    fn heaviest_stretch<'l>(&self, links: &'l [Link]) -> &'l [Link] {
        let mut start = 0;
        let mut sum = 0.0;
        let mut best = (0.0, 0..0);
        for (index, link) in links.iter().enumerate() {
            let previous = links[index.saturating_sub(1)];
            let inserted = (link.text - previous.text).saturating_sub(link.pattern - previous.pattern + FREE_INSERTION);
            sum -= INSERTION_COST * inserted as f32;
            if sum < 0.0 {
                start = index;
                sum = 0.0;
            }
            sum += self.weights[link.pattern];
            if sum > best.0 {
                best = (sum, start..index + 1);
            }
        }
        &links[best.1]
    }

    fn left(&self, links: &[Link], inner: Option<&Link>) -> Side {
        let edge = match links.last() {
            Some(link) => (link.pattern + 1 == self.quote.start).then_some(link.text + 1),
            None => (self.quote.start == 0).then_some(0),
        };
        self.side(links.iter().rev(), inner, edge, &self.weights[..self.quote.start])
    }

    fn right(&self, links: &[Link], inner: Option<&Link>) -> Side {
        let edge = match links.first() {
            Some(link) => (link.pattern == self.quote.end).then_some(link.text),
            None => (self.quote.end == self.weights.len()).then_some(self.text_length),
        };
        self.side(links.iter(), inner, edge, &self.weights[self.quote.end..])
    }

    fn side<'l>(
        &self,
        outwards: impl Iterator<Item = &'l Link> + Clone,
        inner: Option<&Link>,
        edge: Option<usize>,
        context: &[f32],
    ) -> Side {
        let needed = MIN_INTACT_SIDE.min(context.iter().sum::<f32>() - 0.01);
        let is_intact = edge.is_some() && self.evidence(outwards.clone(), None) >= needed;
        Side { evidence: self.evidence(outwards, inner), edge, is_intact }
    }

    /// The most that the words give, taken from the passage outwards for as long as it pays.
    fn evidence<'l>(&self, outwards: impl Iterator<Item = &'l Link>, inner: Option<&Link>) -> f32 {
        let mut previous = inner.copied();
        let mut sum = 0.0;
        let mut best = 0.0f32;
        for &link in outwards {
            sum += self.weights[link.pattern] - previous.map_or(0.0, |previous| break_cost(previous, link));
            best = best.max(sum);
            previous = Some(link);
        }
        best
    }
}

fn break_cost(one: Link, other: Link) -> f32 {
    match one.pattern.abs_diff(other.pattern).max(one.text.abs_diff(other.text)) - 1 {
        0 => 0.0,
        tokens => BREAK_COST + BREAK_COST_PER_TOKEN * tokens as f32,
    }
}

/// Whether `new` tokens could be a rewording of `old` ones. Many more are an insertion that
/// happens to be where something was deleted.
fn is_replacement(new: usize, old: usize) -> bool {
    new > 0 && old > 0 && new <= 2 * old + 4
}
