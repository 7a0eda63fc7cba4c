//! From an edit of the text as it reads, such as a word processor tracks, to the edit of the source that gives it.
//!
//! `paragraphs` works out which paragraphs there will be, `blocks` writes their markers and what parts them, and
//! `inline` their words.

mod blocks;
mod inline;
mod paragraphs;
mod unit;

use std::ops::Range;

use self::inline::Escaping;
pub use self::inline::escaped_markdown;
use self::paragraphs::Plan;
use crate::diff::Splice;
use crate::document::Document;
use crate::form::Form;
use crate::markdown::spans::InlineMarkup;

/// How much around an edit is read again to check it.
const CHECKED_BYTES: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub struct Retyping {
    /// What goes. It takes in the end of a paragraph if it reaches past its text, also at the end of the document.
    pub range: Range<usize>,
    pub typed: Vec<Typed>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Typed {
    /// Plain text, in which a line end stays within its paragraph or cell.
    Words {
        text: String,
        link: Option<String>,
    },
    /// The end of one paragraph, and the start of the next.
    Break {
        ended: Shape,
        begun: Shape,
    },
    Row {
        cells: Vec<String>,
        starts_table: bool,
    },
}

/// What is known of a paragraph that may be new.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shape {
    pub kind: ParagraphKind,
    /// It is set as that neighbour is.
    pub is_like_above: bool,
    pub is_like_below: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ParagraphKind {
    #[default]
    Body,
    Heading(u8),
    /// With the number of lists around its own.
    Item(usize),
    Quote,
    Code,
}

impl Typed {
    pub fn words(text: &str) -> Self {
        Self::Words { text: text.to_owned(), link: None }
    }

    pub fn as_text(&self) -> String {
        match self {
            Self::Words { text, .. } => text.clone(),
            Self::Break { .. } => "\n\n".to_owned(),
            Self::Row { cells, .. } => cells.join("\t") + "\n",
        }
    }
}

pub struct Retyper<'a> {
    document: &'a Document,
    markup: InlineMarkup,
}

/// A stretch of the source as it will be.
enum Piece {
    Kept(Range<usize>),
    New(String),
}

impl<'a> Retyper<'a> {
    /// It reads all of the source.
    pub fn of(document: &'a Document) -> Self {
        let mut markup =
            if document.form == Form::Markdown { InlineMarkup::of(&document.source) } else { InlineMarkup::default() };
        // One that is read, as a line break is, comes and goes with the text.
        markup.tags.retain(|tag| {
            document.reading_range(&crate::Passage { layer: crate::Layer::Source, range: tag.clone() }).is_empty()
        });
        Self { document, markup }
    }

    /// `changes` are in order. `None` if Markdown cannot say that here, or only by changing more.
    pub fn splice(&self, changes: &[Retyping]) -> Option<Splice> {
        let plan = Plan::of(self, changes)?;
        [Escaping::Marks, Escaping::Punctuation].into_iter().find_map(|escaping| {
            let splice = self.smallest_splice(plan.lines(), &blocks::write(self, &plan, escaping)?);
            (plan.has_verbatim_text() || self.reads_as(&splice, changes, plan.touched_lines())).then_some(splice)
        })
    }

    fn smallest_splice(&self, mut range: Range<usize>, mut pieces: &[Piece]) -> Splice {
        while let [Piece::Kept(kept), rest @ ..] = pieces
            && (kept.is_empty() || kept.start == range.start)
        {
            (range.start, pieces) = (range.start + kept.len(), rest);
        }
        while let [rest @ .., Piece::Kept(kept)] = pieces
            && (kept.is_empty() || (kept.end == range.end && range.start <= kept.start))
        {
            (range.end, pieces) = (range.end - kept.len(), rest);
        }
        let text = pieces.iter().map(|piece| match piece {
            Piece::Kept(kept) => &self.document.source[kept.clone()],
            Piece::New(text) => text,
        });
        Splice { range, text: text.collect() }
    }

    /// A mark that has come apart would be read, and typed text that is taken for a mark would not.
    fn reads_as(&self, splice: &Splice, changes: &[Retyping], lines: Range<usize>) -> bool {
        let Document { source, reading, .. } = self.document;
        let start = source.floor_char_boundary(lines.start.max(splice.range.start.saturating_sub(CHECKED_BYTES)));
        let end = source.ceil_char_boundary(lines.end.min(splice.range.end + CHECKED_BYTES));
        let around = self.whole_lines(start.min(splice.range.start)..end.max(splice.range.end), CHECKED_BYTES);
        // A row by itself is no table, so its bars are read.
        let letters = |text: &str| text.chars().filter(|&letter| !letter.is_whitespace() && letter != '|').count();
        let read = |middle: &str| {
            let text =
                [&source[around.start..splice.range.start], middle, &source[splice.range.end..around.end]].concat();
            // By itself, the indentation of a list would make it code.
            let lines: Vec<_> = text.lines().map(str::trim_start).collect();
            letters(&Document::from_markdown(format!("\n{}", lines.join("\n"))).reading)
        };
        let within = |offset: usize| offset.min(reading.len());
        let removed: usize =
            changes.iter().map(|change| letters(&reading[within(change.range.start)..within(change.range.end)])).sum();
        let typed: usize = changes.iter().flat_map(|change| &change.typed).map(|typed| letters(&typed.as_text())).sum();
        read(&splice.text) + removed == read(&source[splice.range.clone()]) + typed
    }

    /// Without the last line end. A line is followed no further than `reach`.
    fn whole_lines(&self, range: Range<usize>, reach: usize) -> Range<usize> {
        let document = self.document;
        let [first, last] = [range.start, range.end].map(|byte| document.line_of(crate::SourceByte(byte)));
        let lines = document.lines(first, last);
        let end = lines.start.0 + document.source_text(&lines).trim_end_matches(['\r', '\n']).len();
        let start = document.source.floor_char_boundary(lines.start.0.max(range.start.saturating_sub(reach)));
        start..document.source.ceil_char_boundary(end.clamp(range.end, range.end.saturating_add(reach)))
    }
}
