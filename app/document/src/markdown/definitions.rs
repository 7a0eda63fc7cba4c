//! Lines that Markdown takes for a link's definition though no link uses them. They would vanish.

use std::ops::Range;

use pulldown_cmark::RefDefs;
use rustc_hash::FxHashMap;

use super::repair::line_around;

const LONGEST_LABEL: usize = 999;

/// As `[usage]: #usage` right under `# Usage`. It hides no words, and templates put one under every heading.
fn names_its_heading(text: &str, start: usize, address: &str) -> bool {
    let above = &text[line_around(text, text[..start].trim_end().len())];
    address.len() > 1 && address.starts_with('#') && above.starts_with(['#', '=', '-'])
}

/// The last comes first.
pub fn unused(text: &str, definitions: &RefDefs<'_>) -> Vec<Range<usize>> {
    let plain = |label: &str| label.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let others = definitions.iter().filter(|(_, definition)| {
        definition.title.is_some() || !names_its_heading(text, definition.span.start, &definition.dest)
    });
    let mut spans: FxHashMap<_, _> =
        others.map(|(label, definition)| (plain(label), definition.span.clone())).collect();
    let mut opened = None;
    for at in memchr::memchr2_iter(b'[', b']', text.as_bytes()) {
        if spans.is_empty() {
            break;
        } else if text.as_bytes()[at] == b'[' {
            opened = Some(at + 1);
        } else if let Some(start) = opened.take()
            && at - start <= LONGEST_LABEL
            && !(text[at..].starts_with("]:")
                && text[..start - 1].chars().next_back().is_none_or(|character| character == '\n'))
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
