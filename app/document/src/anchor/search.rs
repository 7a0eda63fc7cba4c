//! Finding a quote whose words or surroundings have changed: pairs of words vote for a few
//! places, and the quote with its context is aligned at each.

use std::ops::Range;

use super::Quote;
use super::align::align;
use super::exact::snap;
use super::judge::Aligned;
use super::words::{Token, WordIndex, pairs, splits_a_word, tokenize};
use crate::document::{Document, Layer};

/// How many places are aligned.
const PLACES: usize = 6;
/// One with less than this share of the best one's votes is there by chance, and not worth aligning.
const MIN_SHARE_OF_VOTES: f32 = 1.0 / 16.0;
/// A pair of words with more places than this says nothing about where the passage is.
const MAX_PLACES_OF_A_PAIR: usize = 200;
/// Votes this many tokens apart are for the same place.
const VOTE_SPREAD: usize = 12;
/// Room on each side of a place for what was inserted.
const SLACK: usize = 80;
/// Context counts half at this many tokens from the passage, since what is near moves with it.
const CONTEXT_HALF_LIFE: f32 = 12.0;
const MAX_CONTEXT_TOKENS: usize = 80;
/// How far from a place, in bytes, a reworded passage is looked for.
const NEIGHBOURHOOD: usize = 700;
/// How far the best place must lead the next one. Documents repeat themselves.
const MIN_LEAD: f32 = 0.3;
/// A passage that outscores this by its own words has moved, even if its old surroundings remain.
const SELF_EVIDENT: f32 = 5.0;
/// Otherwise it is gone, if its old surroundings without it score this share of the best place.
const LEFT_BEHIND_SHARE: f32 = 0.8;
/// A longer quote is found by its two ends, since alignment is quadratic.
const MAX_QUOTE_TOKENS: usize = 240;
const END_TOKENS: usize = 60;
/// How many steps are taken inwards from an end that is gone.
const END_ATTEMPTS: usize = 8;

#[derive(Clone, Debug)]
pub struct Candidate {
    pub range: Range<usize>,
    pub score: f32,
}

/// What aligning at one place gave.
struct Place {
    score: f32,
    aligned: Range<usize>,
    passage: Option<Range<usize>>,
}

pub struct Pattern {
    layer: Layer,
    text: String,
    starts_mid_word: bool,
    ends_mid_word: bool,
    tokens: Vec<Token>,
    quote: Range<usize>,
}

impl Pattern {
    pub fn new(quote: &Quote) -> Self {
        let whole = format!("{}{}{}", quote.before, quote.text, quote.after);
        let start = quote.before.len();
        let end = quote.before.len() + quote.text.len();
        let tokens = tokenize(&whole);
        Self {
            layer: quote.layer,
            text: quote.text.clone(),
            starts_mid_word: splits_a_word(&whole, start),
            ends_mid_word: splits_a_word(&whole, end),
            quote: tokens.partition_point(|token| token.range().end <= start)
                ..tokens.partition_point(|token| token.range().start < end),
            tokens,
        }
    }

    /// The one place that stands out among those that `is_free` allows. A tie goes to `expected`.
    pub fn find(
        &self,
        document: &Document,
        is_free: &dyn Fn(&Candidate) -> bool,
        expected: Option<Range<usize>>,
    ) -> Option<Candidate> {
        let text = document.layer(self.layer);
        let index = document.words(self.layer);
        let find = |quote| self.find_part(index, quote, is_free, expected.as_ref());
        let mut found = if self.quote.len() <= MAX_QUOTE_TOKENS {
            find(self.quote.clone())?
        } else {
            let step = ((self.quote.len() - END_TOKENS) / END_ATTEMPTS).max(1);
            let offsets = (0..=END_ATTEMPTS / 2).map(|attempt| attempt * step);
            let part = |start| find(start..start + END_TOKENS);
            let head = offsets.clone().find_map(|offset| part(self.quote.start + offset))?;
            let tail = offsets.clone().find_map(|offset| part(self.quote.end - END_TOKENS - offset))?;
            let range = head.range.start..tail.range.end;
            let is_one_passage = !range.is_empty() && range.len() <= 3 * self.text.len();
            if is_one_passage { Candidate { range, score: head.score + tail.score } } else { head }
        };
        let has_own_edges = |range: &Range<usize>| {
            (self.starts_mid_word || !splits_a_word(text, range.start))
                && (self.ends_mid_word || !splits_a_word(text, range.end))
        };
        found.range = snap(text, &found.range, &self.text).filter(has_own_edges).unwrap_or(found.range);
        Some(found)
    }

    /// The places that look most like the quote, however little.
    pub fn nearest(&self, document: &Document) -> impl Iterator<Item = Range<usize>> {
        let quote = self.quote.start..self.quote.end.min(self.quote.start + MAX_QUOTE_TOKENS);
        self.places(document.words(self.layer), quote, None).into_iter().map(|place| place.aligned)
    }

    /// The text around the places that the quote and its context vote for, in order.
    pub fn likely_parts(&self, document: &Document, length: usize) -> Vec<Range<usize>> {
        let text = document.layer(self.layer);
        let index = document.words(self.layer);
        let mut starts: Vec<_> =
            vote(index, &self.tokens, &self.quote, &|_| 1.0).iter().map(|candidate| candidate.start).collect();
        starts.sort_unstable();
        let mut parts: Vec<Range<usize>> = Vec::new();
        for start in starts {
            let at = index.tokens.get(start).map_or(text.len(), |token| token.range().start);
            let first = text.floor_char_boundary(at.saturating_sub(NEIGHBOURHOOD));
            let last = text.floor_char_boundary(at + length + NEIGHBOURHOOD);
            match parts.last_mut() {
                Some(previous) if first <= previous.end => previous.end = last,
                _ => parts.push(first..last),
            }
        }
        parts
    }

    fn find_part(
        &self,
        index: &WordIndex,
        quote: Range<usize>,
        is_free: &dyn Fn(&Candidate) -> bool,
        expected: Option<&Range<usize>>,
    ) -> Option<Candidate> {
        let own = &self.tokens[quote.clone()];
        let places = self.places(index, quote, expected);
        let mut candidates = places
            .iter()
            .filter_map(|place| Some(Candidate { range: place.passage.clone()?, score: place.score }))
            .filter(is_free);
        let best = candidates.next()?;

        let is_elsewhere = |place: &&Place| !overlap(&place.aligned, &best.range);
        let left_behind = places.iter().filter(is_elsewhere).find(|place| place.passage.is_none());
        let found = &index.tokens[index.tokens.partition_point(|token| token.range().start < best.range.start)..];
        let is_verbatim = own.iter().map(|token| token.key).eq(found.iter().take(own.len()).map(|token| token.key));
        let is_self_evident = is_verbatim && own.iter().map(|&token| index.weight(token)).sum::<f32>() >= SELF_EVIDENT;
        if !is_self_evident && left_behind.is_some_and(|place| place.score > LEFT_BEHIND_SHARE * best.score) {
            return None;
        }
        let is_rival = |other: &Candidate| !overlap(&other.range, &best.range);
        let tied: Vec<_> =
            candidates.take_while(|other| best.score - other.score < MIN_LEAD).filter(is_rival).collect();
        if tied.is_empty() {
            return Some(best);
        }
        let expected = expected?;
        std::iter::once(best).chain(tied).find(|candidate| overlap(&candidate.range, expected))
    }

    /// The places with the most votes, aligned, best first.
    fn places(&self, index: &WordIndex, quote: Range<usize>, expected: Option<&Range<usize>>) -> Vec<Place> {
        let skipped = quote.start.saturating_sub(MAX_CONTEXT_TOKENS);
        let tokens = &self.tokens[skipped..self.tokens.len().min(quote.end + MAX_CONTEXT_TOKENS)];
        let quote = quote.start - skipped..quote.end - skipped;
        let closeness = |at: usize| {
            let distance = quote.start.saturating_sub(at).max((at + 1).saturating_sub(quote.end));
            CONTEXT_HALF_LIFE / (CONTEXT_HALF_LIFE + distance as f32)
        };
        let weights: Vec<_> = tokens.iter().map(|&token| index.weight(token)).collect();
        let gains: Vec<_> = weights.iter().enumerate().map(|(at, weight)| weight * closeness(at)).collect();

        let expected = expected.map(|range| index.tokens.partition_point(|token| token.range().end <= range.start));
        let mut places = Vec::new();
        let tallies = vote(index, tokens, &quote, &closeness);
        let least = tallies.first().map_or(0.0, |best| best.votes * MIN_SHARE_OF_VOTES);
        let likely = tallies.iter().filter(|tally| tally.votes >= least).map(|tally| tally.start);
        for start in expected.into_iter().chain(likely) {
            let first = start.saturating_sub(quote.start + SLACK);
            let window = &index.tokens[first..index.tokens.len().min(start + tokens.len() - quote.start + SLACK)];
            let (score, mut links) = align(tokens, &gains, window);
            for link in links.iter_mut() {
                link.text += first;
            }
            let (Some(head), Some(tail)) = (links.first(), links.last()) else { continue };
            let bytes = |at: Range<usize>| index.tokens[at.start].range().start..index.tokens[at.end - 1].range().end;
            let aligned =
                Aligned { links: &links, weights: &weights, quote: quote.clone(), text_length: index.tokens.len() };
            let place =
                Place { score, aligned: bytes(head.text..tail.text + 1), passage: aligned.passage().map(bytes) };
            if !places.iter().any(|known: &Place| known.aligned == place.aligned) {
                places.push(place);
            }
        }
        places.sort_by(|one, other| other.score.total_cmp(&one.score));
        places
    }
}

struct Tally {
    /// The token at which the quote would start.
    start: usize,
    votes: f32,
}

/// The likeliest places, best first.
fn vote(index: &WordIndex, tokens: &[Token], quote: &Range<usize>, closeness: &impl Fn(usize) -> f32) -> Vec<Tally> {
    let mut votes: Vec<(usize, f32)> = Vec::new();
    let mut cast = |at: usize, place: usize, rivals: usize| {
        let start = (place + quote.start).saturating_sub(at).min(index.tokens.len());
        votes.push((start, closeness(at) / (rivals as f32).sqrt()));
    };
    for (pair, at) in pairs(tokens) {
        let places = index.places(pair);
        let rivals = places.clone().take(MAX_PLACES_OF_A_PAIR + 1).count();
        if rivals <= MAX_PLACES_OF_A_PAIR {
            for place in places {
                cast(at, place, rivals);
            }
        }
    }
    if votes.is_empty() {
        // No two words are left together, so the rarest single one has to do.
        let present = tokens.iter().enumerate().filter(|(_, token)| token.is_word() && index.count(**token) > 0);
        if let Some((at, rarest)) = present.min_by_key(|(_, token)| index.count(**token)) {
            let places = index.tokens.iter().enumerate().filter(|(_, token)| token.key == rarest.key);
            votes.extend(places.take(PLACES).map(|(place, _)| ((place + quote.start).saturating_sub(at), 1.0)));
        }
    }
    votes.sort_by_key(|vote| vote.0);

    let mut tallies: Vec<Tally> = Vec::new();
    for (start, weight) in votes {
        match tallies.last_mut() {
            Some(tally) if start - tally.start <= VOTE_SPREAD => tally.votes += weight,
            _ => tallies.push(Tally { start: start.min(index.tokens.len()), votes: weight }),
        }
    }
    tallies.sort_by(|one, other| other.votes.total_cmp(&one.votes));
    tallies.truncate(PLACES);
    tallies
}

pub fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}
