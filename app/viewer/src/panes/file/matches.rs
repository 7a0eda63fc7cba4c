//! Where some words are in a file: in its later text, and in what has been removed from the earlier.

use std::ops::Range;

use mindle_document::{Changes, Document, Pair, Passage, Side, SourceByte};
use mindle_library::Grain;

#[derive(Clone, PartialEq)]
pub struct Match {
    /// Where it is among the later text, which orders the matches of both.
    pub at: usize,
    pub side: Side,
    pub range: Range<usize>,
}

/// `shown` are the texts of `changes` as they are shown, and the ranges are of those.
pub fn find(query: &str, shown: Pair<&Document>, changes: Option<&Changes>, grain: Grain) -> Vec<Match> {
    if query.is_empty() {
        return Vec::new();
    }
    let of_side =
        |side: Side| shown[side].find(query).into_iter().map(move |range| Match { at: range.start, side, range });
    let Some(changes) = changes else { return of_side(Side::After).collect() };
    if shown.after.source().is_empty() {
        return of_side(Side::Before).collect();
    }
    let mut matches: Vec<_> = of_side(Side::After).collect();
    let mut earlier = of_side(Side::Before).peekable();
    if earlier.peek().is_some() {
        let removed = removed_ranges(shown, changes, grain);
        for found in earlier {
            let next = removed.get(removed.partition_point(|(range, _)| range.end <= found.range.start));
            matches
                .extend(next.filter(|(range, _)| range.start < found.range.end).map(|&(_, at)| Match { at, ..found }));
        }
        matches.sort_by_key(|found| (found.at, found.side));
    }
    matches
}

/// In order, each with its place in the later text.
fn removed_ranges(shown: Pair<&Document>, changes: &Changes, grain: Grain) -> Vec<(Range<usize>, usize)> {
    let mut removed: Vec<_> = if grain == Grain::Words {
        changes
            .hunks()
            .iter()
            .flat_map(|hunk| &hunk.deletions)
            .map(|deletion| (deletion.text.clone(), deletion.at))
            .collect()
    } else {
        let lines = changes.lines(grain == Grain::LinesIgnoringSpace);
        let reading = |side: Side, bytes: Range<usize>| {
            shown[side].reading_range(&Passage::source(SourceByte(bytes.start)..SourceByte(bytes.end)))
        };
        let runs = lines.runs.iter().filter(|run| !run.before.is_empty()).map(|run| lines.bytes_of(run));
        runs.map(|bytes| (reading(Side::Before, bytes.before), reading(Side::After, bytes.after).start)).collect()
    };
    removed.sort_by_key(|(range, _)| range.start);
    removed
}
