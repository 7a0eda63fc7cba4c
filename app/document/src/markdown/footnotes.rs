//! The numbers of footnotes.

use std::collections::{HashMap, HashSet};

const LONGEST_LABEL: usize = 200;

/// By their labels in lower case. One that is a number keeps it. The others are counted in the order of their
/// definitions, which stay where they were written.
pub fn numbers(source: &str) -> HashMap<String, usize> {
    let mut labels = Vec::new();
    for at in memchr::memmem::find_iter(source.as_bytes(), "[^") {
        let rest = &source[at + 2..source.floor_char_boundary(at + LONGEST_LABEL).max(at + 2)];
        if let Some((label, after)) = rest.split_once(']')
            && after.starts_with(':')
            && source[..at].trim_end_matches([' ', '>']).chars().next_back().is_none_or(|end| "\n\r".contains(end))
        {
            labels.push(label.to_lowercase());
        }
    }
    let taken: HashSet<usize> = labels.iter().filter_map(|label| label.parse().ok()).collect();
    let mut free = (1..).filter(|number| !taken.contains(number));
    let mut numbers = HashMap::new();
    for label in labels {
        numbers.entry(label).or_insert_with_key(|label| label.parse().ok().or_else(|| free.next()).unwrap_or_default());
    }
    numbers
}
