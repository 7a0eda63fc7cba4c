//! Making an edit of one text in another that has been changed from it too.

use std::ops::Range;
use std::sync::Arc;

use super::{Changes, Hunk};
use crate::diff::{Difference, Splice, exact_differences};
use crate::source_map::SourceByte;

/// Taking changes back can make others look different, so it may take more than one go.
const ATTEMPTS: usize = 4;

pub struct Merged {
    /// With all of the edit that is in no conflict.
    pub text: String,
    pub conflicts: Vec<Conflict>,
}

/// The same lines, as the edit has them and as the other text does.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    pub ours: String,
    pub theirs: String,
}

impl Changes {
    /// The new text, with what `edited` has done to the old one. An edit in moved text is made where that has gone.
    pub fn merge(&self, edited: &str) -> Merged {
        let (splices, refused) = self.carry_edit(edited);
        let mut conflicts = Vec::new();
        for ours in &refused {
            let theirs = self.in_the_way(ours).map(|hunk| lines_around(self.after.source(), &hunk.source.after));
            let theirs = theirs.reduce(|one, next| one.start.min(next.start)..one.end.max(next.end));
            conflicts.push(Conflict {
                ours: edited[lines_around(edited, &ours.after)].to_owned(),
                theirs: self.after.source()[theirs.unwrap_or(0..0)].to_owned(),
            });
        }
        conflicts.dedup();
        Merged { text: Splice::apply_all(splices, self.after.source()), conflicts }
    }

    /// The same, but where the two conflict the edit wins.
    pub fn merge_over(&self, edited: &str) -> String {
        let mut cleared = None;
        for _ in 0..ATTEMPTS {
            let changes: &Self = cleared.as_ref().unwrap_or(self);
            let (splices, refused) = changes.carry_edit(edited);
            if refused.is_empty() {
                return Splice::apply_all(splices, changes.after.source());
            }
            let is_in_the_way = |hunk: &&Hunk| refused.iter().any(|ours| touches(hunk, ours));
            let (moves, others): (Vec<_>, Vec<_>) =
                changes.hunks().iter().filter(is_in_the_way).partition(|hunk| hunk.moved.is_some());
            let source = match moves.first().filter(|_| others.is_empty()) {
                Some(moved) => changes.reverted(moved),
                None => {
                    let splices = others.iter().flat_map(|hunk| changes.undoing(hunk));
                    Splice::apply_all(splices.collect(), changes.after.source())
                }
            };
            cleared = Some(Self::new(self.before.clone(), Arc::new(self.after.with_source(source))));
        }
        merge_words_over(self.before.source(), edited, cleared.as_ref().unwrap_or(self).after.source())
    }

    /// As [`Self::merge_over`], but a change that goes on beyond the edited lines wins, and that part of the edit is left out.
    pub fn merge_over_lines(&self, edited: &str) -> String {
        let (splices, refused) = self.carry_edit(edited);
        if refused.is_empty() {
            return Splice::apply_all(splices, self.after.source());
        }
        let base = self.before.source();
        let all = exact_differences(base, edited);
        let lines: Vec<_> = all.iter().map(|ours| lines_around(base, &ours.before)).collect();
        let is_edited =
            |at: usize| lines.get(lines.partition_point(|own| own.end < at)).is_some_and(|own| own.start <= at);
        let goes_on = |hunk: &&Hunk| {
            let Range { start, end } = hunk.source.before;
            base[start..end].char_indices().any(|(at, sign)| !sign.is_whitespace() && !is_edited(start + at))
        };

        let in_the_way = self.hunks().iter().filter(|hunk| refused.iter().any(|ours| touches(hunk, ours)));
        let winners: Vec<_> = in_the_way.filter(goes_on).collect();
        let losers = refused.iter().filter(|ours| winners.iter().any(|hunk| touches(hunk, ours)));
        let undoing = losers.map(|ours| Splice::taking(&ours.after, &base[ours.before.clone()]));
        self.merge_over(&Splice::apply_all(undoing.collect(), edited))
    }

    /// The edit as splices of the new source, and the parts of it that have no place there.
    fn carry_edit(&self, edited: &str) -> (Vec<Splice>, Vec<Difference>) {
        let mut splices: Vec<Splice> = Vec::new();
        let mut refused = Vec::new();
        for ours in exact_differences(self.before.source(), edited) {
            let text = &edited[ours.after.clone()];
            let is_made = |hunk: &Hunk| hunk.source.before == ours.before && self.sides(hunk)[1] == text;
            if self.in_the_way(&ours).any(is_made) {
                continue;
            }
            if let Some((own, theirs)) = self.rival_indentations(&ours, edited) {
                let is_only_space =
                    text.trim().is_empty() && self.before.source()[ours.before.clone()].trim().is_empty();
                if !(is_only_space && own == theirs) {
                    refused.push(ours);
                }
                continue;
            }
            match self.carry(&(SourceByte(ours.before.start)..SourceByte(ours.before.end))) {
                Some(range) => splices.push(Splice { range: range.start.0..range.end.0, text: text.to_owned() }),
                None => refused.push(ours),
            }
        }
        (splices, refused)
    }

    /// The edit's and the other text's, if each has indented a line anew.
    ///
    /// Indentation is one value, so adding four spaces and removing four are not two edits that can both be made.
    fn rival_indentations<'a>(&'a self, ours: &Difference, edited: &'a str) -> Option<(&'a str, &'a str)> {
        let base = self.before.source();
        let has_lines =
            [&base[ours.before.clone()], &edited[ours.after.clone()]].iter().any(|text| text.contains(['\r', '\n']));
        let edge = if has_lines { ours.end() } else { ours.start() };
        let old = indentation_at(base, edge.before.start);
        let own = &edited[indentation_at(edited, edge.after.start)];
        if edge.before.start > old.end || own == &base[old.clone()] {
            return None;
        }
        let carried =
            [old.end, ours.before.end].into_iter().find_map(|at| self.carry(&(SourceByte(at)..SourceByte(at))))?;
        let theirs = &self.after.source()[indentation_at(self.after.source(), carried.start.0)];
        (theirs != &base[old]).then_some((own, theirs))
    }

    /// Where some of the old source is in the new, if no more than its spacing has changed.
    pub fn carry(&self, range: &Range<SourceByte>) -> Option<Range<SourceByte>> {
        let same = &self.found().same;
        let range = range.start.0..range.end.0;
        let within = |piece: &Difference, offset: usize| {
            (piece.before.start <= offset && offset <= piece.before.end)
                .then(|| piece.after.start + offset - piece.before.start)
        };
        let first = same[..same.partition_point(|piece| piece.before.start <= range.start)].last()?;
        let start = within(first, range.start)?;
        let last = same.get(same.partition_point(|piece| piece.before.end < range.end))?;
        let end = if range.is_empty() { start } else { within(last, range.end)? };
        let words = self.after.source().get(start..end)?.split_whitespace();
        words.eq(self.before.source()[range].split_whitespace()).then_some(SourceByte(start)..SourceByte(end))
    }

    fn in_the_way<'a>(&'a self, ours: &'a Difference) -> impl Iterator<Item = &'a Hunk> {
        self.hunks().iter().filter(move |hunk| touches(hunk, ours))
    }
}

/// For texts whose structure differs so much that their sentences cannot be followed, as when a fence is left open.
fn merge_words_over(base: &str, edited: &str, other: &str) -> String {
    let ours = exact_differences(base, edited);
    let mut splices: Vec<_> =
        ours.iter().map(|ours| Splice::taking(&ours.before, &edited[ours.after.clone()])).collect();
    for theirs in exact_differences(base, other) {
        // A change to a line's indentation claims all of it.
        let indentation = indentation_at(base, theirs.before.start);
        let claimed = if theirs.before.start <= indentation.end {
            indentation.start..theirs.before.end.max(indentation.end)
        } else {
            theirs.before.clone()
        };
        let next = ours.get(ours.partition_point(|ours| ours.before.end < claimed.start));
        if next.is_none_or(|ours| claimed.end < ours.before.start) {
            splices.push(Splice::taking(&theirs.before, &other[theirs.after]));
        }
    }
    Splice::apply_all(splices, base)
}

fn touches(hunk: &Hunk, ours: &Difference) -> bool {
    let meets = |range: &Range<usize>| range.start <= ours.before.end && ours.before.start <= range.end;
    match &hunk.moved {
        Some(moved) => {
            let is_inside = hunk.source.before.start <= ours.before.start && ours.before.end <= hunk.source.before.end;
            let near = |at: usize| at.saturating_sub(2)..at + 2;
            !is_inside
                && (meets(&near(moved.cut.before.start))
                    || meets(&near(moved.cut.before.end))
                    || meets(&near(moved.landing)))
        }
        None => hunk.parts().any(|part| meets(&part.before)),
    }
}

/// The white space that the line with `offset` starts with.
fn indentation_at(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind(['\r', '\n']).map_or(0, |at| at + 1);
    start..text.len() - text[start..].trim_start_matches([' ', '\t']).len()
}

fn lines_around(text: &str, range: &Range<usize>) -> Range<usize> {
    let end = range.start + text[range.clone()].trim_end().len();
    let start = text[..range.start].rfind(['\r', '\n']).map_or(0, |at| at + 1);
    start..text[end..].find(['\r', '\n']).map_or(text.len(), |at| end + at)
}
