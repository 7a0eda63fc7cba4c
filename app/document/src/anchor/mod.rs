//! Finding a passage again from its words.
//!
//! A note on the wrong passage looks correct and misleads, while an orphan is noticed and can be
//! reattached. So a weak or tied match is no match.

mod align;
mod choice;
mod exact;
mod judge;
mod neighbours;
mod samples;
mod search;
mod words;

use std::ops::Range;

pub(crate) use self::choice::Original;
pub use self::exact::QuoteError;
pub(crate) use self::samples::Samples;
pub(crate) use self::search::{Candidate, Pattern, overlap};
pub(crate) use self::words::{WordIndex, pairs, tokenize};
use crate::alignment::Alignment;
use crate::document::{Document, Layer, Passage};
use crate::fold::same_words;

/// How many characters of context a quote keeps on each side: about forty words.
const CONTEXT_CHARS: usize = 240;

/// Enough to reach the heading of a short section.
const MAX_LINES_ABOVE: usize = 2;

/// A passage's words with those around it.
#[derive(Clone, Debug, PartialEq)]
pub struct Quote {
    pub before: String,
    pub text: String,
    pub after: String,
    pub layer: Layer,
    /// Where text and context repeat word for word: which repeat this is, and of how many.
    pub occurrence: Option<[usize; 2]>,
    /// How many lines above its own it took to tell the passage from all others, if a few were enough.
    pub unique_with: Option<usize>,
}

impl Quote {
    /// The quote with only its own lines as context, and `lines_above` more.
    fn narrowed(&self, lines_above: usize) -> Self {
        let line_ends = self.before.rmatch_indices('\n').map(|(at, _)| at);
        let start = line_ends.filter(|&at| !self.before[..at].ends_with('\n')).nth(lines_above).unwrap_or(0);
        let after = self.after.split('\n').next().unwrap_or_default();
        Self { before: self.before[start..].to_owned(), after: after.to_owned(), ..self.clone() }
    }
}

impl Document {
    /// What to store so that [`Document::locate`] finds `passage` again.
    pub fn quote(&self, passage: &Passage) -> Quote {
        let mut quote = self.surroundings(passage);
        quote.unique_with = (0..=MAX_LINES_ABOVE).find(|&lines| self.sole_match(&quote.narrowed(lines)).is_some());
        let repeats = if quote.unique_with.is_some() { Vec::new() } else { self.exact_matches(&quote, passage.layer) };
        if repeats.len() > 1 {
            let index = repeats.iter().position(|repeat| repeat.start >= passage.range.start);
            quote.occurrence = index.map(|index| [index, repeats.len()]);
        }
        quote
    }

    /// Finds a quote that was taken from this text or from an earlier one that is not at hand.
    pub fn locate(&self, quote: &Quote) -> Option<Passage> {
        let in_bare = || self.find_in_bare(|bare| bare.locate_unchanged(quote));
        self.locate_unchanged(quote)
            .or_else(in_bare)
            .or_else(|| self.locate_moved(quote))
            .or_else(|| self.locate_changed(quote))
    }

    /// By a search for its words, and by aligning its sentences with those around the likely places.
    fn locate_changed(&self, quote: &Quote) -> Option<Passage> {
        let layer = quote.layer;
        let text = self.layer(quote.layer);
        let pattern = Pattern::new(quote);
        let excerpt = format!("{}{}{}", quote.before, quote.text, quote.after);
        let own = quote.before.len()..quote.before.len() + quote.text.len();
        let alignment = Alignment::of_excerpt(&excerpt, text, &pattern.likely_parts(self, excerpt.len()));
        let carried = alignment.carry(&excerpt, text, &own).filter(|carried| !carried.is_in_doubt);
        let is_free = |found: &Candidate| !alignment.is_taken(&found.range, &own);
        let searched = pattern.find(self, &is_free, None).map(|found| found.range);
        let passage = self.choose(layer, &Original { text: &excerpt, range: own.clone() }, searched, carried)?;
        // Of passages that were alike in every way, nothing tells which one is left.
        let is_guess = quote.occurrence.is_some() && self.fits(quote, &passage);
        (!is_guess && self.is_borne_out(quote, &passage.range)).then_some(passage)
    }

    /// Finds a quote as if the document had only that page.
    pub fn locate_on_page(&self, quote: &Quote, page: usize) -> Option<Passage> {
        let page = self.page_at(0).and(self.blocks.get(page))?.text.clone();
        let Passage { layer, range } =
            self.with_source(self.source[page.clone()].to_owned()).locate_unchanged(quote)?;
        Some(Passage { layer, range: page.start + range.start..page.start + range.end })
    }

    /// Finds a quote only if it and all its context are there word for word.
    pub fn locate_unchanged(&self, quote: &Quote) -> Option<Passage> {
        let in_layer = |layer| Some((layer, self.exact_matches(quote, layer))).filter(|found| !found.1.is_empty());
        // The Swift app stores an agent's source quotes without saying so.
        let (layer, matches) = in_layer(quote.layer).or_else(|| in_layer(Layer::Source))?;
        let [index, count] = quote.occurrence.unwrap_or([0, 1]);
        Some(Passage { layer, range: matches.get(index).filter(|_| count == matches.len())?.clone() })
    }

    /// Finds lines that were one of a kind and still are, wherever they have gone.
    pub(crate) fn locate_moved(&self, quote: &Quote) -> Option<Passage> {
        self.sole_match(&quote.narrowed(quote.unique_with?))
    }

    /// Lines match only whole, as a short one can be read inside many others.
    fn sole_match(&self, quote: &Quote) -> Option<Passage> {
        let is_whole = |passage: &Passage| {
            let here = self.surroundings(passage).narrowed(0);
            same_words(&here.after, &quote.after) && same_words(&here.before, &quote.narrowed(0).before)
        };
        let matches = self.exact_matches(quote, quote.layer).into_iter();
        let mut matches = matches.map(|range| Passage { layer: quote.layer, range }).filter(is_whole);
        matches.next().filter(|_| matches.next().is_none())
    }

    pub(crate) fn surroundings(&self, passage: &Passage) -> Quote {
        if let Some(quote) = self.surroundings_without_heads(passage) {
            return quote;
        }
        let (text, Range { start, end }) = (self.layer(passage.layer), passage.range.clone());
        let far_start = text[..start].char_indices().nth_back(CONTEXT_CHARS - 1).map_or(0, |(at, _)| at);
        let far_end = text[end..].char_indices().nth(CONTEXT_CHARS).map_or(text.len(), |(at, _)| end + at);
        Quote {
            before: text[words::whole_word_start(text, far_start).min(start)..start].to_owned(),
            text: text[start..end].to_owned(),
            after: text[end..words::whole_word_end(text, far_end).max(end)].to_owned(),
            layer: passage.layer,
            occurrence: None,
            unique_with: None,
        }
    }
}
