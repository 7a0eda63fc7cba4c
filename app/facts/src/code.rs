//! Whether a place in a source text is code, a comment or a string.

use mindle_document::Side;
use mindle_survey::ChangedText;

const COMMENT_SIGNS: [&str; 5] = ["#", "//", "/*", "<!--", "-- "];
/// No more of a line is read, since minified code is all on one.
const MOST_BYTES_BEFORE: usize = 1_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Code,
    Comment,
    String,
}

/// With no grammar, it goes by the line alone.
pub fn context_at(text: &ChangedText, side: Side, offset: usize) -> Context {
    match text.outline(side) {
        Some(outline) if outline.is_in_comment(offset) => Context::Comment,
        Some(outline) if outline.is_in_string(offset) => Context::String,
        Some(_) => Context::Code,
        None => context_after(line_before(text.sources()[side], offset)),
    }
}

/// What stands on a line before an offset.
pub fn line_before(source: &str, offset: usize) -> &str {
    let near = &source[source.ceil_char_boundary(offset.saturating_sub(MOST_BYTES_BEFORE))..offset];
    near.rsplit('\n').next().unwrap_or_default()
}

fn context_after(start: &str) -> Context {
    if start.trim_start().starts_with("* ") {
        return Context::Comment;
    }
    let (mut quote, mut previous) = (None, ' ');
    for (at, sign) in start.char_indices() {
        match quote {
            Some(open) if sign == open && previous != '\\' => quote = None,
            None if matches!(sign, '"' | '\'' | '`') && !previous.is_alphanumeric() => quote = Some(sign),
            None if previous.is_whitespace() && COMMENT_SIGNS.iter().any(|own| start[at..].starts_with(own)) => {
                return Context::Comment;
            }
            _ => {}
        }
        previous = sign;
    }
    if quote.is_some() { Context::String } else { Context::Code }
}
