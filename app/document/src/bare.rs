//! The reading text without its tags and comments, or a PDF's without its running heads.
//!
//! That is how GitHub, the Swift app and Mindle's first release show a document, so quotes taken there are found here.

use std::borrow::Cow;
use std::ops::Range;

use crate::anchor::Quote;
use crate::block::{Run, Style};
use crate::document::{Document, Layer, Passage};
use crate::fold::same_words;
use crate::form::Form;

const LEFT_OUT: Style = Style::TAG.union(Style::HIDDEN).union(Style::RUNNING);

impl Document {
    /// Whether `words` quote a passage as it is: as it reads, as it reads elsewhere, or as it was typed.
    pub fn is_quoted_by(&self, passage: &Passage, words: &str) -> bool {
        if same_words(self.text(passage).unwrap_or_default(), words) {
            return true;
        }
        let range = self.reading_range(passage);
        let mut bare = String::new();
        for part in self.parts_kept(range) {
            bare.push_str(&self.reading[part]);
        }
        same_words(&bare, words) || same_words(self.source_text(&self.source_range(passage)), words)
    }

    /// The parts of a range that a quote has: all of it, but for the running heads between a PDF's pages.
    pub fn quoted_parts(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let parts = if self.form == Form::Pages { self.parts_kept(range.clone()) } else { Vec::new() };
        let has_words = parts.iter().any(|part| !self.reading[part.clone()].trim().is_empty());
        if has_words { parts } else { vec![range] }
    }

    /// The words of those parts.
    pub fn quoted_words(&self, range: Range<usize>) -> Cow<'_, str> {
        let parts = self.quoted_parts(range.clone());
        if parts == std::slice::from_ref(&range) {
            return self.reading[range].into();
        }
        let words = parts.into_iter().map(|part| self.reading[part].trim()).filter(|words| !words.is_empty());
        words.collect::<Vec<_>>().join(" ").into()
    }

    /// The quote of a passage that has running heads in it, as the text reads without them.
    pub(crate) fn surroundings_without_heads(&self, passage: &Passage) -> Option<Quote> {
        if self.form != Form::Pages || self.quoted_parts(passage.range.clone()).len() < 2 {
            return None;
        }
        let bare = self.bare.get_or_init(|| self.make_bare()).as_deref()?;
        let range = bare.reading_range(&Passage { layer: Layer::Source, range: passage.range.clone() });
        let quote = bare.surroundings(&Passage::reading(bare.trimmed(range)));
        Some(Quote { text: self.quoted_words(passage.range.clone()).into_owned(), ..quote })
    }

    /// Looks for something in the bare text, if that differs from the reading text.
    pub(crate) fn find_in_bare(&self, find: impl FnOnce(&Self) -> Option<Passage>) -> Option<Passage> {
        let bare = self.bare.get_or_init(|| self.make_bare()).as_deref()?;
        let found = find(bare).filter(|passage| passage.layer == Layer::Reading)?;
        let range = bare.source_range(&found);
        Some(Passage::reading(range.start.0..range.end.0))
    }

    /// Its runs lead to this document's reading text, as others' lead to their source.
    fn make_bare(&self) -> Option<Box<Self>> {
        if !self.runs.iter().any(|run| run.style.intersects(LEFT_OUT)) {
            return None;
        }
        let mut bare = Self::default();
        bare.form = self.form.clone();
        for part in self.parts_kept(0..self.reading.len()) {
            let start = bare.reading.len() as u32;
            bare.reading.push_str(&self.reading[part.clone()]);
            let text = start..bare.reading.len() as u32;
            let source = part.start as u32..part.end as u32;
            bare.runs.push(Run { text, source, is_verbatim: true, link: None, style: Style::empty() });
        }
        Some(Box::new(bare))
    }

    fn parts_kept(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        let mut start = range.start;
        for run in self.runs(&range).iter().filter(|run| run.style.intersects(LEFT_OUT)) {
            parts.push(start..run.text().start);
            start = run.text().end;
        }
        parts.push(start..range.end);
        parts.retain(|part| part.start < part.end);
        parts
    }
}
