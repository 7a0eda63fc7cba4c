//! The text between the tags of an HTML block.

use std::ops::Range;

use crate::builder::Builder;

/// The lines of an HTML block, without the markers of the quote or list around it.
#[derive(Default)]
pub struct Gathered {
    pub html: String,
    /// For each line, where it starts in `html` and in the source.
    line_starts: Vec<(usize, usize)>,
}

impl Gathered {
    pub fn push(&mut self, line: &str, source_start: usize) {
        self.line_starts.push((self.html.len(), source_start));
        self.html.push_str(line);
    }

    pub fn in_source(&self, range: Range<usize>) -> Range<usize> {
        let starts = &self.line_starts;
        let offset = |at: usize, line: usize| starts[line].1 + at - starts[line].0;
        let first = starts.partition_point(|line| line.0 <= range.start).saturating_sub(1);
        let last = starts.partition_point(|line| line.0 < range.end).saturating_sub(1);
        offset(range.start, first)..offset(range.end, last)
    }

    /// As a browser shows it, with entities decoded and white space collapsed, though with `keeps_lines` not line ends.
    pub fn write(&self, range: Range<usize>, keeps_lines: bool, out: &mut Builder<'_>) {
        let last_line_end = self.html.trim_ascii_end().len();
        let mut at = range.start;
        for piece in self.html[range].split_inclusive(|end: char| end.is_ascii_whitespace() || end == ';') {
            let word = piece.trim_ascii_end();
            let (plain, entity) = word.split_at(word.rfind('&').unwrap_or(word.len()));
            for part in [plain, entity].into_iter().filter(|part| !part.is_empty()) {
                let decoded = html_escape::decode_html_entities(part);
                let source = self.in_source(at..at + part.len());
                if out.is_in_listing() {
                    out.code(&decoded, source);
                } else {
                    out.text(&decoded, source);
                }
                at += part.len();
            }
            let space = &piece[word.len()..];
            if space.is_empty() {
                continue;
            }
            let source = self.in_source(at..at + 1);
            if out.is_in_listing() && !(out.is_block_empty() && space == "\n") {
                out.code(space, source);
            } else if out.is_after_space() || at >= last_line_end || (keeps_lines && space == "\r") {
            } else if keeps_lines && space == "\n" {
                out.line_break(source);
            } else {
                out.text(" ", source);
            }
            at += 1;
        }
    }
}
