//! What each version of a file has changed, in a few words.

use std::collections::HashMap;

use mindle_document::{Difference, LineChanges, Pair, Side, VersionId, shortened, word_differences};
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
    let runs: Vec<_> = lines.runs.iter().map(|run| lines.bytes_of(run)).collect();
    let run = runs.first()?.clone();
    if let Some(moved) = moved_by(&runs, Pair::new(before, after)).and_then(quoted) {
        return Some(with_others(format!("Moved {moved}"), runs.len() - 2));
    }
    let [before, after] =
        [&before[run.before], &after[run.after]].map(|own| &own[..own.floor_char_boundary(MAX_COMPARED_BYTES)]);
    let Some(first) = word_differences(before, after).into_iter().next() else {
        return Some("Changed in other ways".to_owned());
    };
    let change = match (quoted(&before[first.before]), quoted(&after[first.after])) {
        (Some(old), Some(new)) => format!("{old} → {new}"),
        (Some(old), None) => format!("Removed {old}"),
        (None, Some(new)) => format!("Added {new}"),
        (None, None) => "White space".to_owned(),
    };
    Some(with_others(change, runs.len() - 1))
}

/// The first line of what the first run takes out or puts in, if another run does the opposite with that line.
fn moved_by<'a>(runs: &[Difference], texts: Pair<&'a str>) -> Option<&'a str> {
    let (first, others) = runs.split_first()?;
    let lines = |run: &Difference, side: Side| texts[side][run[side].clone()].lines().map(str::trim);
    let side = Side::BOTH.into_iter().find(|side| lines(first, side.other()).all(str::is_empty))?;
    let own = lines(first, side).find(|line| line.contains(char::is_alphanumeric))?;
    others.iter().any(|run| lines(run, side.other()).any(|line| line == own)).then_some(own)
}

fn quoted(words: &str) -> Option<String> {
    let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
    (!words.is_empty()).then(|| format!("“{}”", shortened(&words, MAX_QUOTED_BYTES)))
}

fn with_others(change: String, others: usize) -> String {
    if others > 0 { format!("{change}, and {others} more") } else { change }
}

#[cfg(test)]
mod tests {
    use super::summary;

    #[test]
    fn a_section_that_has_moved_is_not_said_to_be_removed() {
        let [intro, risks, steps] = ["# Plan\n\n", "## Risks\n\nFew.\n\n", "## Steps\n\nOne.\n\nTwo.\n\nThree.\n\n"];
        let [first, last] = [[intro, risks, steps], [intro, steps, risks]].map(|sections| sections.concat());

        assert_eq!(summary(&first, &last).unwrap(), "Moved “## Risks”");
        assert_eq!(summary(&last, &first).unwrap(), "Moved “## Risks”");
        assert_eq!(summary(&first, &[intro, steps].concat()).unwrap(), "Removed “## Risks Few.”");
    }
}
