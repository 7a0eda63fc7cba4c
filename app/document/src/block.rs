//! The parts of a document. They are flat lists, so no depth of nesting needs recursion.

use std::ops::Range;

pub use pulldown_cmark::{Alignment, BlockQuoteKind as Alert};

/// The unit of layout: a paragraph, a heading, a table row, or some lines of code.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub kind: BlockKind,
    pub text: Range<usize>,
    /// The innermost quote, list item or footnote around it.
    pub container: Option<usize>,
    /// It follows the block before it closely, as in a tight list or a table.
    pub is_tight: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlockKind {
    Paragraph,
    Heading(u8),
    /// Part of the listing with this index.
    Code(usize),
    /// A row of the table with this index. Tabs separate its cells.
    Row(usize),
    Rule,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Container {
    pub kind: ContainerKind,
    pub parent: Option<usize>,
    pub blocks: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ContainerKind {
    Quote(Option<Alert>),
    Item { number: Option<u64>, checked: Option<bool> },
    Footnote(String),
}

/// Fenced or indented code, or front matter.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub language: String,
    pub blocks: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub columns: Vec<Alignment>,
    pub blocks: Range<usize>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Style: u16 {
        const BOLD = 1;
        const ITALIC = 1 << 1;
        const STRUCK = 1 << 2;
        const CODE = 1 << 3;
        const SUPERSCRIPT = 1 << 4;
        const IMAGE = 1 << 5;
    }
}

/// Reading text in one style, with the source that it came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub(crate) text: Range<u32>,
    pub(crate) source: Range<u32>,
    /// Each byte stands for one byte of source. Otherwise, as for an entity, only the whole maps.
    pub(crate) is_verbatim: bool,
    pub(crate) link: Option<u32>,
    pub style: Style,
}

impl Run {
    pub fn text(&self) -> Range<usize> {
        self.text.start as usize..self.text.end as usize
    }

    pub(crate) fn source(&self) -> Range<usize> {
        self.source.start as usize..self.source.end as usize
    }

    pub fn is_link(&self) -> bool {
        self.link.is_some()
    }
}
