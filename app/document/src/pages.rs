//! Fills the text model from a PDF. Its source is the text of its pages, and reads as it is.

use std::collections::HashMap;
use std::ops::Range;

use crate::block::{Block, BlockKind, Run, Style};
use crate::document::Document;
use crate::form::Form;

/// With line ends around it, so that pages are compared line by line.
const PAGE_BREAK: &str = "\n\u{C}\n";
/// A running head or foot is within this many lines of its page's edge.
const EDGE_LINES: usize = 2;
const MAX_RUNNING_BYTES: usize = 150;

impl Document {
    pub fn from_page_texts(pages: &[String]) -> Self {
        Self::from_pages(pages.join(PAGE_BREAK))
    }

    pub(crate) fn from_pages(source: String) -> Self {
        let mut document = Self::default();
        let mut start = 0;
        for page in source.split(PAGE_BREAK) {
            let text = start..start + page.len();
            start = text.end + PAGE_BREAK.len();
            document.blocks.push(Block {
                kind: BlockKind::Page,
                text,
                container: None,
                is_tight: false,
                is_centred: false,
                lines_before: 0,
                is_right_to_left: false,
            });
        }
        let mut end = 0;
        for line in running_lines(&source, &document.blocks) {
            document.push_run(end..line.start, Style::empty());
            end = line.end;
            document.push_run(line, Style::RUNNING);
        }
        document.push_run(end..source.len(), Style::empty());
        document.reading = source.replace('\u{C}', "\n");
        document.source = source;
        document.form = Form::Pages;
        document
    }

    fn push_run(&mut self, range: Range<usize>, style: Style) {
        if !range.is_empty() {
            let text = range.start as u32..range.end as u32;
            self.runs.push(Run { source: text.clone(), text, is_verbatim: true, link: None, style });
        }
    }

    /// The page, from 0, that an offset in either text is on, if the document has pages.
    pub fn page_at(&self, offset: usize) -> Option<usize> {
        (self.form == Form::Pages).then(|| self.block_at(offset))
    }
}

/// The lines at the pages' edges that, but for their numbers, stand at the edge of a page nearby too.
fn running_lines(source: &str, pages: &[Block]) -> Vec<Range<usize>> {
    let mut at_edges = Vec::new();
    let mut pages_with: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, page) in pages.iter().enumerate() {
        let lines: Vec<&str> = source[page.text.clone()].split('\n').collect();
        let mut start = page.text.start;
        for (number, line) in lines.iter().enumerate() {
            let is_at_edge = number < EDGE_LINES || number + EDGE_LINES >= lines.len();
            if is_at_edge && line.len() <= MAX_RUNNING_BYTES {
                let words = line.replace(char::is_numeric, "").trim().to_owned();
                pages_with.entry(words.clone()).or_default().push(index);
                at_edges.push((start..start + line.len(), words));
            }
            start += line.len() + 1;
        }
    }
    // A head is on the next page, or on the one after if left and right differ. “Exercise 3” and “Exercise 7” are none.
    pages_with.retain(|_, pages| pages.array_windows().any(|[one, next]| (1..=2).contains(&(next - one))));
    at_edges.retain(|(_, words)| pages_with.contains_key(words));
    at_edges.into_iter().map(|(line, _)| line).collect()
}
