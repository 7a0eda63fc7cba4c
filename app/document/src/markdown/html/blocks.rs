//! The HTML elements that make blocks. They can span Markdown, but never outlast the quote or item that they began in.

use std::ops::Range;

use html5gum::StartTag;

use super::attribute;
use super::table::Grid;
use crate::block::{BlockKind, ContainerKind};
use crate::builder::Builder;

const PLAIN: [&str; 11] = ["center", "dd", "div", "dt", "figcaption", "figure", "ol", "p", "section", "tr", "ul"];
/// Each end tag searches the open elements, so deeper ones are ignored.
pub const MAX_OPEN: usize = 48;

#[derive(Default)]
pub struct Blocks {
    open: Vec<Element>,
    markdown_depth: usize,
    /// Of the open table. A table inside it is lines of a cell.
    grid: Option<Grid>,
    inner_tables: usize,
    /// The open table has no end tag.
    table_ends_with_block: bool,
    /// In a `<pre>` in a cell.
    is_in_flat_code: bool,
    is_in_summary: bool,
}

struct Element {
    name: String,
    markdown_depth: usize,
    is_centred: bool,
    /// `None` without a `dir` attribute.
    is_right_to_left: Option<bool>,
    is_container: bool,
    next_number: Option<u64>,
}

impl Blocks {
    pub fn enter(&mut self) {
        self.markdown_depth += 1;
    }

    pub fn leave(&mut self, out: &mut Builder<'_>) {
        self.close_from(self.open.partition_point(|element| element.markdown_depth < self.markdown_depth), out);
        self.markdown_depth = self.markdown_depth.saturating_sub(1);
    }

    pub fn is_open(&self, name: &str) -> bool {
        self.open.iter().any(|element| element.name == name)
    }

    pub fn is_in_cell(&self) -> bool {
        self.grid.as_ref().is_some_and(Grid::is_in_cell)
    }

    pub fn is_in_flat_code(&self) -> bool {
        self.is_in_flat_code
    }

    pub fn end_of_block(&mut self, out: &mut Builder<'_>) {
        self.is_in_summary = false;
        if self.table_ends_with_block {
            self.close_table(out);
        }
        if self.open.last().is_some_and(|element| is_heading(&element.name) || element.name == "pre") {
            self.close_from(self.open.len() - 1, out);
        }
    }

    pub fn start(
        &mut self,
        name: &str,
        tag: &StartTag<usize>,
        is_closed: bool,
        source: Range<usize>,
        out: &mut Builder<'_>,
    ) {
        let align = attribute(tag, "align").unwrap_or_default().to_ascii_lowercase();
        let can_open_table = self.can_split(out) && self.open.len() < MAX_OPEN;
        match (name, &mut self.grid) {
            ("table", Some(_)) => self.inner_tables += 1,
            ("table", None) if can_open_table => {
                self.open_element(name, tag, false, out);
                self.grid = Some(Grid::default());
                self.table_ends_with_block = !is_closed;
                return;
            }
            ("tr", Some(grid)) if self.inner_tables == 0 => return grid.end_row(),
            ("td" | "th", Some(_)) if self.inner_tables == 0 => {
                self.close_from(
                    self.open.iter().rposition(|element| element.name == "table").map_or(0, |table| table + 1),
                    out,
                );
                if let Some(grid) = &mut self.grid {
                    grid.open_cell(name == "th", tag, out);
                }
                return;
            }
            _ => {}
        }
        let is_block =
            PLAIN.contains(&name) || is_heading(name) || ["blockquote", "details", "li", "pre"].contains(&name);
        if !self.can_split(out) || self.open.len() == MAX_OPEN {
            if is_block && matches!(out.open_kind(), Some(BlockKind::Row(_))) {
                self.is_in_flat_code |= name == "pre";
                out.new_line(source);
            } else if matches!(name, "td" | "th") && !out.is_after_space() {
                out.text(" ", source);
            }
        } else if is_block {
            self.open_element(name, tag, name == "center" || align == "center", out);
        } else if name == "summary" {
            self.is_in_summary = out.open_summary();
        } else if name == "hr" {
            out.open_block(BlockKind::Rule);
            out.close_block();
        } else if matches!(name, "td" | "th") && !out.is_after_space() {
            out.text(" ", source);
        }
    }

    fn open_element(&mut self, name: &str, tag: &StartTag<usize>, is_centred: bool, out: &mut Builder<'_>) {
        if self.open.last().is_some_and(|last| last.name == "p" || (last.name == "li" && name == "li")) {
            self.end(&self.open[self.open.len() - 1].name.clone(), out);
        }
        out.is_centred |= is_centred;
        let is_right_to_left = attribute(tag, "dir").map(|direction| direction.eq_ignore_ascii_case("rtl"));
        out.is_right_to_left = is_right_to_left.unwrap_or(out.is_right_to_left);
        let number_in = |name| attribute(tag, name).and_then(|number| number.trim().parse::<u32>().ok()).map(u64::from);
        match name {
            "details" => out.open_fold(attribute(tag, "open").is_some(), "Details"),
            "blockquote" => out.open_container(ContainerKind::Quote(None)),
            "li" => {
                let mut number = None;
                if let Some(Element { next_number: Some(next), .. }) = self.open.last_mut() {
                    number = Some(number_in("value").unwrap_or(*next));
                    *next = number.unwrap_or_default() + 1;
                }
                out.open_container(ContainerKind::Item { number, checked: None });
            }
            "ul" | "ol" if self.open.iter().any(|element| element.name == "li") => out.close_block(),
            "pre" => out.open_listing(&attribute(tag, "lang").unwrap_or_default()),
            _ if is_heading(name) => out.open_block(BlockKind::Heading(name.as_bytes()[1] - b'0')),
            _ => out.expect_paragraph(),
        }
        let is_container = matches!(name, "details" | "blockquote" | "li");
        self.open.push(Element {
            name: name.to_owned(),
            markdown_depth: self.markdown_depth,
            is_centred,
            is_right_to_left,
            is_container,
            next_number: (name == "ol").then(|| number_in("start").unwrap_or(1)),
        });
    }

    pub fn end(&mut self, name: &str, out: &mut Builder<'_>) {
        let is_it = |element: &Element| element.name == name && element.markdown_depth == self.markdown_depth;
        self.is_in_flat_code &= name != "pre";
        if name == "table" && self.inner_tables > 0 {
            self.inner_tables -= 1;
        } else if name == "table" {
            self.close_table(out);
        } else if name == "tr"
            && self.inner_tables == 0
            && let Some(grid) = &mut self.grid
        {
            grid.end_row();
        } else if name == "summary" && self.is_in_summary {
            self.is_in_summary = false;
            out.expect_paragraph();
        } else if let Some(index) = self.open.iter().rposition(is_it)
            && (self.can_split(out) || is_heading(name) || name == "pre")
        {
            self.close_from(index, out);
        }
    }

    fn close_table(&mut self, out: &mut Builder<'_>) {
        let is_it = |element: &Element| element.name == "table" && element.markdown_depth == self.markdown_depth;
        if let Some(index) = self.open.iter().rposition(is_it) {
            self.close_from(index, out);
        }
    }

    fn close_from(&mut self, index: usize, out: &mut Builder<'_>) {
        for element in self.open.drain(index..).rev() {
            if element.name == "table" {
                self.grid = None;
                self.inner_tables = 0;
                self.table_ends_with_block = false;
                self.is_in_flat_code = false;
            }
            if element.name != "li" {
                out.expect_paragraph();
            }
            if element.is_container {
                out.close_container();
            }
        }
        out.is_centred = self.open.iter().any(|element| element.is_centred);
        out.is_right_to_left = self.open.iter().rev().find_map(|element| element.is_right_to_left).unwrap_or(false);
    }

    /// A cell, a heading, a summary or code cannot be split.
    fn can_split(&self, out: &Builder<'_>) -> bool {
        !self.is_in_summary && matches!(out.open_kind(), None | Some(BlockKind::Paragraph))
    }
}

fn is_heading(name: &str) -> bool {
    matches!(name.as_bytes(), [b'h', b'1'..=b'6'])
}
