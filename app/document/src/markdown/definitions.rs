//! Lines that Markdown takes for a link's definition though no link uses them. They would vanish.

use std::ops::Range;

use pulldown_cmark::RefDefs;
use rustc_hash::FxHashMap;

const LONGEST_LABEL: usize = 999;

/// The last comes first.
pub fn unused(text: &str, definitions: &RefDefs<'_>) -> Vec<Range<usize>> {
    let plain = |label: &str| label.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let mut spans: FxHashMap<_, _> = definitions.iter().map(|(label, it)| (plain(label), it.span.clone())).collect();
    let mut opened = None;
    for at in memchr::memchr2_iter(b'[', b']', text.as_bytes()) {
        if spans.is_empty() {
            break;
        } else if text.as_bytes()[at] == b'[' {
            opened = Some(at + 1);
        } else if let Some(start) = opened.take()
            && at - start <= LONGEST_LABEL
            && !(text[at..].starts_with("]:") && text[..start - 1].chars().next_back().is_none_or(|it| it == '\n'))
        {
            let label = plain(&text[start..at]);
            if spans.get(&label).is_some_and(|span| !span.contains(&start)) {
                spans.remove(&label);
            }
        }
    }
    let mut unused: Vec<_> = spans.into_values().collect();
    unused.sort_by_key(|span| std::cmp::Reverse(span.start));
    unused
}
