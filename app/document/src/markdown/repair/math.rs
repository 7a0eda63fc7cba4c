//! Tells math from prices, shell variables and escaped brackets, and keeps its lines from being read as Markdown.

use std::ops::Range;

use super::{HARMLESS, Repair, ends_line, is_escaped, is_opaque, line_after, line_around, starts_line, unquoted};

/// Delimiters that are further apart do not belong together.
const LONGEST: usize = 8000;

/// `\(…\)` and `\[…\]`, which Markdown takes for escaped brackets.
pub(super) fn in_brackets(text: &str) -> Vec<Repair> {
    let mut repairs = Vec::new();
    let mut opener: Option<(usize, u8)> = None;
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        let Some(&bracket @ (b'(' | b'[' | b')' | b']')) = text.as_bytes().get(at + 1) else { continue };
        if is_escaped(text, at) {
            continue;
        }
        match (opener.take(), bracket) {
            (_, b'(' | b'[') => opener = Some((at, bracket)),
            (Some((start, b'(')), b')') if is_inline_formula(&text[start + 2..at]) => {
                repairs.extend([Repair::new(start, "${"), Repair::new(at, "}$")]);
            }
            (Some((start, b'[')), b']') if is_display_formula(text, start..at) => {
                repairs.extend([Repair::new(start, "$$"), Repair::new(at, "$$")]);
            }
            _ => {}
        }
    }
    repairs
}

fn has_command(tex: &str) -> bool {
    tex.split('\\').skip(1).any(|rest| rest.starts_with(|first: char| first.is_ascii_alphabetic()))
}

fn may_be_formula(tex: &str) -> bool {
    !tex.trim().is_empty() && tex.len() < LONGEST && !tex.contains(['`', '$'])
}

fn is_inline_formula(tex: &str) -> bool {
    let has_word = tex.split(|letter: char| !letter.is_alphabetic()).any(|word| word.len() > 3);
    // As in `file\(s\)` and `\(1\)`, which converters write.
    let is_label = tex == "s" || tex.bytes().all(|byte| byte.is_ascii_digit());
    may_be_formula(tex) && (has_command(tex) || tex.contains(['=', '^']) || !(has_word || is_label))
}

fn is_display_formula(text: &str, delimiters: Range<usize>) -> bool {
    let tex = &text[delimiters.start + 2..delimiters.end];
    let stands_alone = starts_line(text, delimiters.start) && ends_line(text, delimiters.end + 2);
    let has_sign = tex.contains(['=', '\n']) || tex.trim_start_matches('^').contains('^');
    may_be_formula(tex) && (has_command(tex) || has_sign || (stands_alone && tex.contains(['+', '_', '<', '>'])))
}

pub(super) fn in_dollars(text: &str) -> Vec<Repair> {
    let bytes = text.as_bytes();
    let mut repairs = Vec::new();
    let mut inline_opener = None;
    let mut display_opener = None;
    let mut done = 0;
    for at in memchr::memchr_iter(b'$', bytes) {
        if at < done || is_escaped(text, at) {
            continue;
        }
        if inline_opener.is_none_or(|start| !is_math(text, start..at)) && bytes.get(at + 1) == Some(&b'$') {
            done = at + 2;
            repairs.extend(inline_opener.take().map(|start| Repair::new(start, HARMLESS)));
            match display_opener.and_then(|start| protect_lines(text, start..at)) {
                Some(protection) => {
                    repairs.extend(protection);
                    display_opener = None;
                }
                None => display_opener = Some(at),
            }
            continue;
        }
        if let Some(start) = inline_opener.take() {
            if is_math(text, start..at) {
                continue;
            }
            // The parser must not see this dollar, or it would miss the Markdown that follows it.
            repairs.push(Repair::new(start, HARMLESS));
        }
        if bytes.get(at + 1).is_some_and(|next| !next.is_ascii_whitespace()) {
            inline_opener = Some(at);
        }
    }
    repairs
}

/// Whether two dollars hold a formula, unlike those in `$5-$9`, `$HOME/$USER` and `${A}/${B}`.
fn is_math(text: &str, dollars: Range<usize>) -> bool {
    let tex = &text[dollars.start + 1..dollars.end];
    let after = &text[dollars.end + 1..];
    if is_opaque(tex) {
        return true;
    } else if tex.is_empty() || tex.len() > LONGEST || is_opaque(after) || tex.ends_with(char::is_whitespace) {
        return false;
    }
    let starts_another = after.starts_with(|next: char| next.is_ascii_alphanumeric() || matches!(next, '{' | '_'))
        || (after.starts_with('(') && tex.starts_with('('));
    let is_quoted_as_code = tex.len() > 2 && tex.starts_with('`') && tex.ends_with('`');
    let is_cut_short = tex.ends_with(['"', '/', '=', ':', '(', '~']) || tex.contains('`');
    is_quoted_as_code || !(starts_another || is_cut_short)
}

/// Makes plain text of each line between two `$$`. `None` if they are not the ends of one formula.
fn protect_lines(text: &str, dollars: Range<usize>) -> Option<Vec<Repair>> {
    let mut repairs = Vec::new();
    if dollars.len() > LONGEST {
        return None;
    } else if !text[dollars.clone()].contains(['\n', '\r']) {
        return Some(repairs);
    }
    let is_fenced = starts_line(text, dollars.start) && ends_line(text, dollars.start + 2);
    let mut above = line_around(text, dollars.start);
    let is_in_quote = text[above.clone()].trim_start().starts_with('>');
    while let Some(line) = line_after(text, &above).filter(|line| line.start <= dollars.end) {
        let words = if is_in_quote { unquoted(&text[line.clone()]) } else { text[line.clone()].trim_start() };
        if words.starts_with("```") || words.starts_with("~~~") || (words.is_empty() && (!is_fenced || is_in_quote)) {
            return None;
        } else if words.is_empty() {
            repairs.push(Repair::joining(above.end..line.start));
        } else if words.starts_with(|first: char| first.is_ascii_digit() || "=-+*#>|_<[:".contains(first)) {
            repairs.push(Repair::new(line.end - words.len(), "x"));
        }
        above = line;
    }
    (repairs.is_empty() || starts_line(text, dollars.start) || ends_line(text, dollars.start + 2)).then_some(repairs)
}
