//! Markdown inside the cell of an HTML table. A row is one block, so its blocks become lines.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use crate::block::Style;
use crate::builder::Builder;

#[derive(Default)]
pub struct Flattener {
    /// For each open Markdown block, whether it began in a cell.
    open: Vec<bool>,
    /// The next number of each list that began in a cell.
    lists: Vec<Option<u64>>,
    is_in_code: bool,
}

impl Flattener {
    /// Returns whether it has dealt with the event.
    pub fn take(&mut self, event: &Event<'_>, range: &Range<usize>, is_in_cell: bool, out: &mut Builder<'_>) -> bool {
        let is_flat = is_in_cell || self.open.last() == Some(&true);
        let here = range.start..range.start;
        match event {
            Event::Start(tag) if is_block(tag.to_end()) => {
                self.open.push(is_flat);
                if is_flat {
                    self.start(tag, here, out);
                }
                is_flat
            }
            Event::End(tag) if is_block(*tag) => {
                let was_flat = self.open.pop() == Some(true);
                match tag {
                    TagEnd::Heading(_) if was_flat => out.pop_style(Style::BOLD),
                    TagEnd::List(_) if was_flat => self.lists.truncate(self.lists.len().saturating_sub(1)),
                    _ => self.is_in_code = false,
                }
                was_flat
            }
            Event::Text(code) if self.is_in_code => {
                write_code(code, range, out);
                true
            }
            Event::TaskListMarker(is_done) if is_flat => {
                out.text(if *is_done { "☑ " } else { "☐ " }, range.clone());
                true
            }
            Event::Rule if is_flat => {
                out.new_line(here);
                true
            }
            _ => false,
        }
    }

    fn start(&mut self, tag: &Tag<'_>, here: Range<usize>, out: &mut Builder<'_>) {
        let follows_marker = out.written().ends_with("• ") || (!self.lists.is_empty() && out.written().ends_with(". "));
        match tag {
            Tag::Paragraph if follows_marker => {}
            Tag::TableCell if out.is_after_space() => {}
            Tag::TableCell => out.text(" | ", here.clone()),
            _ => out.new_line(here.clone()),
        }
        match tag {
            Tag::Heading { .. } => out.push_style(Style::BOLD),
            Tag::CodeBlock(_) => self.is_in_code = true,
            Tag::List(first) => self.lists.push(*first),
            Tag::Item => match self.lists.last_mut() {
                Some(Some(number)) => {
                    out.text(&format!("{number}. "), here);
                    *number += 1;
                }
                _ => out.text("• ", here),
            },
            _ => {}
        }
    }
}

fn is_block(tag: TagEnd) -> bool {
    use TagEnd::*;
    matches!(tag, Paragraph | Heading(_) | BlockQuote(_) | CodeBlock | List(_) | Item | FootnoteDefinition)
        || matches!(tag, Table | TableHead | TableRow | TableCell)
}

fn write_code(code: &str, range: &Range<usize>, out: &mut Builder<'_>) {
    let mut at = range.start;
    let within = |part: Range<usize>| if code.len() == range.len() { part } else { range.clone() };
    for line in code.split_inclusive('\n') {
        let content = line.trim_end_matches(['\r', '\n']);
        out.styled(Style::CODE, |out| out.text(content, within(at..at + content.len())));
        if line.ends_with('\n') {
            out.line_break(within(at + content.len()..at + line.len()));
        }
        at += line.len();
    }
}
