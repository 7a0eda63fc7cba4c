//! The parts of a document. They are flat lists, so no depth of nesting needs recursion.

use std::ops::Range;

pub use pulldown_cmark::{Alignment, BlockQuoteKind as Alert};

/// The unit of layout: a paragraph, a heading, a table row, some lines of code, or a PDF's page.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub kind: BlockKind,
    pub text: Range<usize>,
    /// The innermost quote, list item or footnote around it.
    pub container: Option<usize>,
    /// It follows the block before it closely, as in a tight list or a table.
    pub is_tight: bool,
    pub is_centred: bool,
    /// In code: how many lines of its listing have ended before it.
    pub lines_before: u32,
    /// A `dir` attribute says so, whatever its first letter.
    pub is_right_to_left: bool,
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
    /// The page of a PDF that has the block's own index.
    Page,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Container {
    pub kind: ContainerKind,
    /// A callout's own word for its kind, such as "Info".
    pub label: Option<String>,
    pub parent: Option<usize>,
    pub blocks: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ContainerKind {
    Quote(Option<Alert>),
    Item {
        number: Option<u64>,
        checked: Option<bool>,
    },
    Footnote(usize),
    /// Its first block is the summary, which stays in view. `title` stands in if that is empty.
    Fold {
        is_open: bool,
        title: &'static str,
    },
}

/// Fenced or indented code, or front matter.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub language: String,
    /// What its opening line says besides the language, such as a file's name.
    pub caption: String,
    pub blocks: Range<usize>,
}

impl Listing {
    /// It is drawn as a diagram or a formula, and so is always one block.
    pub fn is_picture(&self) -> bool {
        matches!(self.language.as_str(), "mermaid" | "math")
    }
}

/// Text that is drawn as a picture. An image reads as its description, and math as its source.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub text: Range<usize>,
    pub kind: ObjectKind,
}

impl Object {
    /// An image, or a formula with a line to itself.
    pub fn is_picture(&self) -> bool {
        matches!(self.kind, ObjectKind::Image(_) | ObjectKind::Math { is_display: true })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ObjectKind {
    Math {
        is_display: bool,
    },
    Image(Image),
    /// A comment or a script, which is a mark until it is opened. This is the mark's word.
    Hidden(&'static str),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Image {
    pub target: String,
    /// What a `<picture>` has in its place on a dark page.
    pub dark_target: Option<String>,
    pub width: Option<Length>,
    pub height: Option<Length>,
}

impl Image {
    /// `None` if it is meant for the other kind of page only.
    pub fn target_on(&self, is_dark: bool) -> Option<&str> {
        if self.target.ends_with(if is_dark { "#gh-light-mode-only" } else { "#gh-dark-mode-only" }) {
            return None;
        }
        Some(self.dark_target.as_ref().filter(|_| is_dark).unwrap_or(&self.target))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Pixels(f32),
    Percent(f32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub has_header: bool,
    pub columns: Vec<Alignment>,
    pub blocks: Range<usize>,
    /// Row by row.
    pub(crate) merged: Vec<Merged>,
}

/// An empty cell that is part of the one to its left, or of the one above.
#[derive(Clone, Debug, PartialEq)]
pub struct Merged {
    pub row: usize,
    pub column: usize,
    pub is_with_above: bool,
}

impl Table {
    /// `row` is a block's index.
    pub fn merged_in(&self, row: usize) -> &[Merged] {
        let from_row = &self.merged[self.merged.partition_point(|cell| cell.row < row)..];
        &from_row[..from_row.partition_point(|cell| cell.row == row)]
    }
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
        const SUBSCRIPT = 1 << 6;
        const KEY = 1 << 7;
        const UNDERLINED = 1 << 8;
        /// It looks like a tag, and is shown as typed.
        const TAG = 1 << 9;
        const HIDDEN = 1 << 10;
        /// A PDF's running head or page number.
        const RUNNING = 1 << 11;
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
