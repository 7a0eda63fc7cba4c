//! The HTML elements that make blocks. They can span Markdown, but never outlast the quote or item that they began in.

use std::ops::Range;

use html5gum::StartTag;

use super::attribute;
use crate::block::{Alignment, BlockKind, ContainerKind};
use crate::builder::Builder;

const PLAIN: [&str; 11] = ["center", "dd", "div", "dt", "figcaption", "figure", "ol", "p", "section", "tr", "ul"];
/// Each end tag searches the open elements, so deeper ones are ignored.
pub const MAX_OPEN: usize = 48;

#[derive(Default)]
pub struct Blocks {
    open: Vec<Element>,
    markdown_depth: usize,
    /// The HTML block being read holds one whole table, with no table or code inside it.
    has_simple_table: bool,
    is_in_summary: bool,
}

struct Element {
    name: String,
    markdown_depth: usize,
    is_centred: bool,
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

    pub fn look_ahead(&mut self, html: &str) {
        let html = html.to_ascii_lowercase();
        self.has_simple_table =
            html.matches("<table").count() == 1 && html.contains("</table") && !html.contains("<pre");
    }

    pub fn end_of_block(&mut self, out: &mut Builder<'_>) {
        (self.has_simple_table, self.is_in_summary) = (false, false);
        if self.open.last().is_some_and(|element| is_heading(&element.name) || element.name == "pre") {
            self.close_from(self.open.len() - 1, out);
        }
    }

    pub fn start(&mut self, name: &str, tag: &StartTag<usize>, source: Range<usize>, out: &mut Builder<'_>) {
        let align = attribute(tag, "align").unwrap_or_default().to_ascii_lowercase();
        if self.has_simple_table && name == "table" {
            out.expect_paragraph();
            return out.open_table(Vec::new(), false);
        } else if self.has_simple_table && matches!(name, "tr" | "td" | "th") {
            return table_part(name, &align, out);
        }
        let is_block =
            PLAIN.contains(&name) || is_heading(name) || ["blockquote", "details", "li", "pre"].contains(&name);
        if !self.can_split(out) || self.open.len() == MAX_OPEN {
            if is_block && matches!(out.open_kind(), Some(BlockKind::Row(_))) && !out.is_after_space() {
                out.line_break(source);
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
        match name {
            "details" => out.open_fold(attribute(tag, "open").is_some(), "Details"),
            "blockquote" => out.open_container(ContainerKind::Quote(None)),
            "li" => {
                let number = self.open.last_mut().and_then(|list| list.next_number.replace(list.next_number? + 1));
                out.open_container(ContainerKind::Item { number, checked: None });
            }
            "ul" | "ol" if self.open.iter().any(|element| element.name == "li") => out.close_block(),
            "pre" => out.open_listing(&attribute(tag, "lang").unwrap_or_default()),
            _ if is_heading(name) => out.open_block(BlockKind::Heading(name.as_bytes()[1] - b'0')),
            _ => out.expect_paragraph(),
        }
        let is_container = matches!(name, "details" | "blockquote" | "li");
        let (name, next_number) = (name.to_owned(), (name == "ol").then_some(1));
        self.open.push(Element { name, markdown_depth: self.markdown_depth, is_centred, is_container, next_number });
    }

    pub fn end(&mut self, name: &str, out: &mut Builder<'_>) {
        let is_it = |element: &Element| element.name == name && element.markdown_depth == self.markdown_depth;
        if (self.has_simple_table && matches!(name, "tr" | "table")) || (name == "summary" && self.is_in_summary) {
            self.is_in_summary = false;
            out.expect_paragraph();
        } else if let Some(index) = self.open.iter().rposition(is_it)
            && (self.can_split(out) || is_heading(name) || name == "pre")
        {
            self.close_from(index, out);
        }
    }

    fn close_from(&mut self, index: usize, out: &mut Builder<'_>) {
        for element in self.open.drain(index..).rev() {
            if element.name != "li" {
                out.expect_paragraph();
            }
            if element.is_container {
                out.close_container();
            }
        }
        out.is_centred = self.open.iter().any(|element| element.is_centred);
    }

    /// A cell, a heading, a summary or code cannot be split.
    fn can_split(&self, out: &Builder<'_>) -> bool {
        !self.is_in_summary && matches!(out.open_kind(), None | Some(BlockKind::Paragraph))
    }
}

fn is_heading(name: &str) -> bool {
    matches!(name.as_bytes(), [b'h', b'1'..=b'6'])
}

fn table_part(name: &str, align: &str, out: &mut Builder<'_>) {
    if name == "tr" {
        return out.close_block();
    }
    if !matches!(out.open_kind(), Some(BlockKind::Row(_))) {
        out.close_block();
        if out.table_in_progress().is_none() {
            out.open_table(Vec::new(), false);
        }
        out.open_row();
    }
    let column = out.open_cell();
    let Some(table) = out.table_in_progress() else { return };
    if table.blocks.len() == 1 {
        table.has_header = name == "th";
    }
    table.columns.resize(table.columns.len().max(column + 1), Alignment::None);
    match align {
        "center" => table.columns[column] = Alignment::Center,
        "right" => table.columns[column] = Alignment::Right,
        _ => {}
    }
}
