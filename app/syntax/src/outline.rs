//! What is known of a parsed text, and the questions asked of it. Offsets are bytes of that text.

use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, ParseState, Parser};

use crate::language::Language;
use crate::reader;

pub const MAX_PARSED_BYTES: usize = 1_000_000;
/// The parser reports about once for fifty bytes of real code. Text that it must recover from all the way takes far more.
const BYTES_FOR_A_REPORT: usize = 5;

/// Each list is in the order of the text.
#[derive(Debug, Default)]
pub struct Outline {
    /// One that holds others comes before them. One with a syntax error is left out, since its end cannot be trusted.
    pub definitions: Vec<Definition>,
    /// Every name that is written in the code, outside comments and strings.
    pub references: Vec<Range<usize>>,
    pub imports: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
    /// Only the outermost, with any code that is inside.
    pub strings: Vec<Range<usize>>,
    /// Those that catch an error and do nothing. A comment is nothing.
    pub empty_handlers: Vec<Range<usize>>,
    /// The parser has given up on some of it.
    pub has_errors: bool,
}

#[derive(Debug)]
pub struct Definition {
    /// For a test or a suite that a call declares, its title.
    pub name: String,
    pub kind: DefinitionKind,
    /// With the comments and attributes right above it.
    pub range: Range<usize>,
    /// From its name to its body.
    pub signature: Range<usize>,
    /// The index of the one that holds it.
    pub parent: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DefinitionKind {
    Function,
    Test,
    Type,
    /// Also a suite of tests.
    Module,
}

/// `language` is as for [`Outline::of`].
pub fn has_grammar(language: &str) -> bool {
    Language::named(language).is_some()
}

impl Outline {
    /// `language` is a file's extension, or the program that its `#!` line names.
    pub fn of(language: &str, text: &str) -> Option<Self> {
        let language = Language::named(language).filter(|_| text.len() <= MAX_PARSED_BYTES)?;
        let mut parser = Parser::new();
        parser.set_language(&language.grammar()).ok()?;
        let mut reports_left = 1000 + text.len() / BYTES_FOR_A_REPORT;
        let mut go_on = |_: &ParseState| {
            reports_left = reports_left.saturating_sub(1);
            if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut go_on);
        let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
        let tree = parser.parse_with_options(&mut read, None, Some(options))?;
        Some(reader::read(language, text, &tree))
    }

    /// The definitions that hold an offset, from the innermost outwards.
    pub fn around(&self, offset: usize) -> impl Iterator<Item = &Definition> {
        let last = self.definitions[..self.definitions.partition_point(|own| own.range.start <= offset)].last();
        let outwards = std::iter::successors(last, |inner| Some(&self.definitions[inner.parent?]));
        outwards.filter(move |own| offset < own.range.end)
    }

    /// Those that begin within a range.
    pub fn definitions_in(&self, range: &Range<usize>) -> &[Definition] {
        starting_in(&self.definitions, range, |definition| definition.range.start)
    }

    pub fn references_in(&self, range: &Range<usize>) -> &[Range<usize>] {
        starting_in(&self.references, range, |reference| reference.start)
    }

    pub fn is_in_import(&self, offset: usize) -> bool {
        holds(&self.imports, offset)
    }

    pub fn is_in_string(&self, offset: usize) -> bool {
        holds(&self.strings, offset)
    }

    pub fn is_in_comment(&self, offset: usize) -> bool {
        holds(&self.comments, offset)
    }
}

fn starting_in<'a, T>(items: &'a [T], range: &Range<usize>, start_of: fn(&T) -> usize) -> &'a [T] {
    let rest = &items[items.partition_point(|item| start_of(item) < range.start)..];
    &rest[..rest.partition_point(|item| start_of(item) < range.end)]
}

fn holds(ranges: &[Range<usize>], offset: usize) -> bool {
    ranges.get(ranges.partition_point(|range| range.end <= offset)).is_some_and(|range| range.start <= offset)
}
