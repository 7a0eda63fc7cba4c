//! Between an anchor as the sidecar stores it and a passage of the text model.

use std::sync::Arc;

use mindle_document::{Document, Layer, Passage, Quote, QuoteError, same_words};
use mindle_sidecar::{Anchor, Removed};

use crate::change::Target;
use crate::error::Error;

/// The Swift app keeps this many UTF-16 units in `prefix` and `suffix`.
const NEAR_CONTEXT_UNITS: usize = 48;
const PASSAGES_IN_AN_ERROR: usize = 8;
const EXCERPT_MARGIN: usize = 60;

pub fn quote_of(anchor: &Anchor) -> Quote {
    Quote {
        before: format!("{}{}", anchor.outer_prefix, anchor.prefix),
        text: anchor.text.clone(),
        after: format!("{}{}", anchor.suffix, anchor.outer_suffix),
        layer: if anchor.in_source { Layer::Source } else { Layer::Reading },
        occurrence: anchor.occurrence,
        unique_with: anchor.unique_with,
    }
}

pub fn anchor_of(document: &Document, passage: &Passage) -> Anchor {
    Anchor { page_index: document.page_at(passage.range.start), ..anchor_of_quote(document.quote(passage)) }
}

pub fn anchor_of_quote(Quote { before, text, after, layer, occurrence, unique_with }: Quote) -> Anchor {
    let (outer_prefix, prefix) = before.split_at(before.len() - near_length(before.chars().rev()));
    let (suffix, outer_suffix) = after.split_at(near_length(after.chars()));
    let [prefix, suffix, outer_prefix, outer_suffix] = [prefix, suffix, outer_prefix, outer_suffix].map(str::to_owned);
    let in_source = layer == Layer::Source;

    Anchor {
        text,
        prefix,
        suffix,
        outer_prefix,
        outer_suffix,
        first_text: None,
        in_source,
        occurrence,
        unique_with,
        page_index: None,
        removed: None,
    }
}

/// For a passage of an earlier version.
pub fn anchor_of_removed(earlier: &Document, passage: &Passage) -> Anchor {
    let range = earlier.source_range(passage);
    let source = earlier.source_text(&range).to_owned();
    let removed = Removed { version: earlier.version().to_string(), lines: earlier.lines_of(&range), source };
    Anchor { removed: Some(Box::new(removed)), ..anchor_of(earlier, passage) }
}

/// A quote in the first of some earlier versions that has it.
pub fn find_removed<'a>(
    earlier: impl Iterator<Item = &'a Arc<Document>>,
    [prefix, text, suffix]: [&str; 3],
) -> Result<Target, Error> {
    let mut failure = Error::NothingRemoved;
    for document in earlier {
        match resolve(document, prefix, text, suffix) {
            Ok(passage) => return Ok(Target::Removed { document: document.clone(), passage }),
            Err(Error::QuoteAbsent { nearest }) => failure = Error::QuoteAbsentBefore { nearest },
            Err(error) => return Err(error),
        }
    }
    Err(failure)
}

fn near_length(outwards: impl Iterator<Item = char>) -> usize {
    let mut units = 0;
    let near = outwards.take_while(|character| {
        units += character.len_utf16();
        units <= NEAR_CONTEXT_UNITS
    });
    near.map(char::len_utf8).sum()
}

/// `anchor`, remembering the words that its `predecessor` was first put on.
pub fn succeeding(predecessor: &Anchor, anchor: Anchor) -> Anchor {
    let first = predecessor.first_quote();
    let is_worth_keeping = !first.is_empty() && !same_words(first, &anchor.text);
    Anchor { first_text: is_worth_keeping.then(|| first.to_owned()), ..anchor }
}

pub fn locate(document: &Document, anchor: &Anchor) -> Option<Passage> {
    let quote = (!anchor.is_whole_document()).then(|| quote_of(anchor))?;
    // The Swift app keeps little context, so for its notes the page tells repeats apart.
    let page = anchor.page_index.filter(|_| anchor.outer_prefix.is_empty() && anchor.outer_suffix.is_empty());
    let on_its_page = page.and_then(|page| document.locate_on_page(&quote, page));
    on_its_page.or_else(|| document.locate(&quote))
}

pub fn resolve(document: &Document, prefix: &str, text: &str, suffix: &str) -> Result<Passage, Error> {
    if text.trim().is_empty() {
        return Err(Error::Empty("quote"));
    }
    document.resolve(prefix, text, suffix).map_err(|error| match error {
        QuoteError::Absent { nearest } => {
            let nearest = excerpts(document, "The nearest passages", &nearest[..nearest.len().min(3)]);
            Error::QuoteAbsent { nearest }
        }
        QuoteError::Ambiguous { matches } => {
            Error::QuoteAmbiguous { count: matches.len(), matches: excerpts(document, "It is at", &matches) }
        }
    })
}

fn excerpts(document: &Document, title: &str, passages: &[Passage]) -> String {
    let mut list = if passages.is_empty() { String::new() } else { format!(" {title}:") };
    for passage in passages.iter().take(PASSAGES_IN_AN_ERROR) {
        let source = document.source();
        let range = document.source_range(passage);
        let lines = document.lines(document.line_of(range.start), document.line_of(range.end));
        let start = source.ceil_char_boundary(range.start.0.saturating_sub(EXCERPT_MARGIN).max(lines.start.0));
        let end = (range.end.0.min(range.start.0 + 3 * EXCERPT_MARGIN) + EXCERPT_MARGIN).min(lines.end.0);
        let excerpt = source[start..source.floor_char_boundary(end).max(start)].trim();
        let place = match document.page_at(document.reading_range(passage).start) {
            Some(page) => format!("page {}", page + 1),
            None => format!("line {}", document.line_of(range.start)),
        };
        list.push_str(&format!("\n  {place}: {excerpt:?}"));
    }
    list
}
