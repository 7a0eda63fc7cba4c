//! The text between two counterparts, where moved text has left or arrived.

use std::ops::Range;

use super::words::Sources;
use crate::diff::Difference;

/// How a move is made or taken back.
#[derive(Clone, Debug, Default)]
pub struct Move {
    /// The moved text with the white space that goes along, in each source.
    pub cut: Difference,
    /// Where it would stand in the new source, had it not moved.
    pub home: usize,
    /// Where it is to go in the old source.
    pub landing: usize,
}

/// One side of a gap without the text that has moved.
struct Remainder {
    text: String,
    /// The source that it is made of, in order. There is always one.
    pieces: Vec<Range<usize>>,
    /// For each move, its index, what was cut for it, and where in `text` that was.
    cuts: Vec<(usize, Range<usize>, usize)>,
}

impl Remainder {
    fn of(source: &str, gap: &Range<usize>, moved: &[(usize, Range<usize>)]) -> Self {
        let mut remainder = Self { text: String::new(), pieces: Vec::new(), cuts: Vec::new() };
        let mut start = gap.start;
        for (count, (index, range)) in moved.iter().enumerate() {
            let end = moved.get(count + 1).map_or(gap.end, |(_, next)| next.start);
            let cut = with_separator(source, range, start..end);
            remainder.text += &source[start..cut.start];
            remainder.pieces.push(start..cut.start);
            start = cut.end;
            remainder.cuts.push((*index, cut, remainder.text.len()));
        }
        remainder.text += &source[start..gap.end];
        remainder.pieces.push(start..gap.end);
        remainder
    }

    /// The source of a range of its text: several ranges if moved text stood inside it, and never none.
    fn source_of(&self, range: &Range<usize>) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        let mut start = 0;
        for piece in &self.pieces {
            let end = start + piece.len();
            let from = range.start.max(start);
            let to = range.end.min(end);
            if from < to || (range.is_empty() && from == to && found.is_empty()) {
                found.push(piece.start + from - start..piece.start + to - start);
            }
            start = end;
        }
        found
    }
}

/// The lesser of the breaks on its two sides goes with it, so that a list or a paragraph that it leaves stays whole.
fn with_separator(source: &str, range: &Range<usize>, room: Range<usize>) -> Range<usize> {
    // Whole sections have brought theirs.
    if source[range.clone()].ends_with(['\r', '\n']) {
        return range.clone();
    }
    let lead = &source[room.start..range.start];
    let lead = &lead[lead.trim_end().len()..];
    let trail = &source[range.end..room.end];
    let trail = &trail[..trail.len() - trail.trim_start().len()];
    let strength = |space: &str, is_at_edge: bool| if is_at_edge { usize::MAX } else { space.matches('\n').count() };
    let is_first = range.start == lead.len();
    let is_last = range.end + trail.len() == source.len();
    if strength(lead, is_first) < strength(trail, is_last) && !lead.is_empty() {
        range.start - lead.len()..range.end
    } else {
        range.start..range.end + trail.len()
    }
}

/// What else differs in a gap. `left` and `arrived` are the moves' indices with their source, in order.
pub fn around_moves(
    sources: Sources<'_>,
    gap: &Difference,
    [left, arrived]: [&[(usize, Range<usize>)]; 2],
    moves: &mut [Move],
) -> Vec<Difference> {
    let old = Remainder::of(sources.before, &gap.before, left);
    let new = Remainder::of(sources.after, &gap.after, arrived);
    let whole = Difference { before: 0..old.text.len(), after: 0..new.text.len() };
    let differences = Sources { before: &old.text, after: &new.text }.by_lines(&whole);

    for (index, cut, at) in &old.cuts {
        let at = across(*at, differences.iter().map(|difference| (&difference.before, &difference.after)));
        moves[*index].cut.before = cut.clone();
        moves[*index].home = new.source_of(&(at..at))[0].start;
    }
    for (index, cut, at) in &new.cuts {
        let at = across(*at, differences.iter().map(|difference| (&difference.after, &difference.before)));
        moves[*index].cut.after = cut.clone();
        moves[*index].landing = old.source_of(&(at..at))[0].start;
    }
    let mut found = Vec::new();
    for difference in &differences {
        let old = old.source_of(&difference.before);
        let new = new.source_of(&difference.after);
        let piece = |pieces: &[Range<usize>], index: usize| {
            let end = pieces[pieces.len() - 1].end;
            pieces.get(index).cloned().unwrap_or(end..end)
        };
        for index in 0..old.len().max(new.len()) {
            found.push(Difference { before: piece(&old, index), after: piece(&new, index) });
        }
    }
    found
}

/// Where an offset of one text is in the other. One inside a difference goes to its end.
fn across<'a>(offset: usize, differences: impl Iterator<Item = (&'a Range<usize>, &'a Range<usize>)>) -> usize {
    let last = differences.take_while(|(own, _)| own.start < offset).last();
    last.map_or(offset, |(own, other)| other.end + offset.saturating_sub(own.end))
}
