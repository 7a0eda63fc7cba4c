//! What the end of a line in a paragraph stands for.

use std::ops::Range;

use super::html::tags::TagStart;
use super::repair::{line_around, unquoted};
use crate::fold::is_cjk;

const LONGEST_LABEL: usize = 48;

pub enum Joint {
    Space,
    /// Within Chinese or Japanese.
    Nothing,
    NewLine,
}

/// `written` is the reading text so far.
pub fn joint(source: &str, line_end: &Range<usize>, written: &str) -> Joint {
    let next = unquoted(&source[line_end.end..]);
    let this = || &source[line_around(source, line_end.start)];
    let is_beside_tags = (written.ends_with('>') && is_tag_line(this()))
        || (next.starts_with('<') && is_tag_line(&next[line_around(next, 0)]));
    if is_beside_tags
        || has_bold_label(next)
        || (has_plain_label(next) && has_label(unquoted(this()).trim_start_matches("- ")))
    {
        Joint::NewLine
    } else if written.ends_with(is_cjk) && next.trim_start_matches(['*', '_', '[']).starts_with(is_cjk) {
        Joint::Nothing
    } else {
        Joint::Space
    }
}

/// As the lines of a plan that is written in XML.
fn is_tag_line(line: &str) -> bool {
    line.trim_end().ends_with('>') && TagStart::of(unquoted(line)).is_some_and(|tag| tag.kind().is_none())
}

fn has_label(line: &str) -> bool {
    has_bold_label(line) || has_plain_label(line)
}

fn start_of(line: &str) -> &str {
    line[..line.floor_char_boundary(LONGEST_LABEL)].lines().next().unwrap_or_default()
}

/// As `**Owner:**` or `**Owner**:`, perhaps after an emoji.
fn has_bold_label(line: &str) -> bool {
    let line =
        line.trim_start_matches(|first: char| !first.is_ascii() && !first.is_alphanumeric()).trim_start_matches(' ');
    let Some(mark) = ["**", "__"].into_iter().find(|mark| line.starts_with(mark)) else { return false };
    let Some((label, rest)) = start_of(&line[2..]).split_once(mark) else { return false };
    label.ends_with([':', '：']) || rest.starts_with([':', '：'])
}

/// As `Due date: `.
fn has_plain_label(line: &str) -> bool {
    if !line.starts_with(char::is_uppercase) {
        return false;
    }
    let Some((label, _)) = start_of(line).split_once(": ") else { return false };
    label.split(' ').count() <= 3 && label.chars().all(|letter| letter.is_alphanumeric() || " -_".contains(letter))
}
