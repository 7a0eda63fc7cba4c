//! Tells prices and shell variables from math.

use std::borrow::Cow;

use pulldown_cmark::{Event, Options, Parser};

/// Taking one dollar out of play can pair others anew.
const ROUNDS: usize = 3;

/// `source` with a harmless mark for each dollar that would open false math, as in `$5-$9` or `$HOME/$USER`.
///
/// The parser must not see those dollars, or it would miss the Markdown between them.
pub fn mask_false_math(source: &str, options: Options) -> Cow<'_, str> {
    let is_word = |at: usize| source.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
    let could_close = |at: &usize| *at > 0 && !source.as_bytes()[at - 1].is_ascii_whitespace();
    let mut masked = Cow::from(source);
    if !memchr::memchr_iter(b'$', source.as_bytes()).filter(could_close).any(|at| is_word(at + 1)) {
        return masked;
    }
    for _ in 0..ROUNDS {
        let events = Parser::new_ext(&masked, options).into_offset_iter();
        let false_math = events.filter(|(event, range)| matches!(event, Event::InlineMath(_)) && is_word(range.end));
        let ranges: Vec<_> = false_math.map(|(_, range)| range).collect();
        if ranges.is_empty() {
            break;
        }
        for range in ranges {
            masked.to_mut().replace_range(range.start..=range.start, "%");
        }
    }
    masked
}
