//! A line that starts with a tag begins a block of HTML, which runs on and hides the Markdown in it. One that starts
//! with what only looks like HTML must not.

use std::cell::LazyCell;

use super::{HARMLESS, Repair, starts_line};
use crate::markdown::html::tags::{Kind, Pairs, TagStart};

const LONGEST_TAG: usize = 400;

pub(super) fn find(text: &str) -> Vec<Repair> {
    let pairs = LazyCell::new(|| Pairs::of(text));
    let last_comment_end = LazyCell::new(|| text.rfind("-->"));
    let mut repairs = Vec::new();
    for at in memchr::memchr_iter(b'<', text.as_bytes()).filter(|&at| starts_line(text, at)) {
        let rest = &text[at..];
        let is_text = match TagStart::of(rest) {
            Some(tag) => match tag.kind() {
                None => true,
                Some(_) if tag.is_end => false,
                Some(Kind::Empty | Kind::OpenEnded) => false,
                Some(Kind::Hidden) => pairs.end_of(at).is_none(),
                Some(_) => (tag.is_bare || tag.name == "pre") && pairs.end_of(at).is_none(),
            },
            None if rest.starts_with("<!--") => last_comment_end.is_none_or(|end| end < at),
            None => rest.starts_with("<?") || rest.starts_with("<!"),
        };
        if !is_text {
            continue;
        }
        let within_reach = &rest[1..rest.floor_char_boundary(LONGEST_TAG)];
        match within_reach.find(['>', '<', '\n', '\r', '`', '|']).filter(|&end| within_reach[end..].starts_with('>')) {
            Some(end) => repairs.push(Repair::opaque(at..at + end + 2)),
            None => repairs.push(Repair::new(at, HARMLESS)),
        }
    }
    repairs
}
