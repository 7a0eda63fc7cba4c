//! What each version of a file has changed, in a few words.

use std::collections::HashMap;

use mindle_document::{LineChanges, VersionId, word_differences};
use mindle_library::{Point, Timeline};

/// Of the latest. Each takes reading a text.
const MAX_VERSIONS: usize = 40;
const MAX_COMPARED_BYTES: usize = 2_000;
const MAX_QUOTED_BYTES: usize = 40;

/// By the version before, and the version itself.
pub type Summaries = HashMap<[VersionId; 2], String>;

pub fn of(timeline: &Timeline) -> Summaries {
    let (mut summaries, mut earlier) = (Summaries::new(), None::<(VersionId, String)>);
    for (index, entry) in timeline.entries.iter().enumerate().skip(timeline.entries.len().saturating_sub(MAX_VERSIONS))
    {
        let own = timeline.text(Point::Entry(index)).ok().map(|text| (entry.id, text.source().to_owned()));
        if let Some(((id, before), (_, after))) = earlier.as_ref().zip(own.as_ref()) {
            summaries.extend(summary(before, after).map(|words| ([*id, entry.id], words)));
        }
        earlier = own;
    }
    summaries
}

/// Its first change, and how many more places have one.
fn summary(before: &str, after: &str) -> Option<String> {
    let lines = LineChanges::new(before, after, false);
    let run = lines.bytes_of(lines.runs.first()?);
    let [before, after] =
        [&before[run.before], &after[run.after]].map(|own| &own[..own.floor_char_boundary(MAX_COMPARED_BYTES)]);
    let Some(first) = word_differences(before, after).into_iter().next() else {
        return Some("Changed in other ways".to_owned());
    };
    let quoted = |words: &str| {
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        let end = words.floor_char_boundary(MAX_QUOTED_BYTES);
        (end > 0).then(|| format!("“{}{}”", &words[..end], if end < words.len() { "…" } else { "" }))
    };
    let change = match (quoted(&before[first.before]), quoted(&after[first.after])) {
        (Some(old), Some(new)) => format!("{old} → {new}"),
        (Some(old), None) => format!("Removed {old}"),
        (None, Some(new)) => format!("Added {new}"),
        (None, None) => "White space".to_owned(),
    };
    Some(if lines.runs.len() > 1 { format!("{change}, and {} more", lines.runs.len() - 1) } else { change })
}
