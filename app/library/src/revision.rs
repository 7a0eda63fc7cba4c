//! What each of the person's edits comes to: the file's new text, and the baselines'. Nothing here writes.

use std::ops::Range;

use mindle_document::{
    Changes, Document, Hunk, Pair, Pick, SourceByte, Splice, exact_differences, meet, with_line_ends_of,
    with_seen_changes,
};

use crate::action::Typed;
use crate::baseline::{Basis, version_with};
use crate::comparison::Comparison;
use crate::error::Error;
use crate::stops::{Grain, Stop};
use crate::user_edit::{UserEdit, UserEditStep};
use crate::versions::Cause;
use crate::view::FileView;

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid ";

pub struct Revision {
    pub source: Option<(String, Cause)>,
    pub baselines: Vec<(Basis, String)>,
    /// `None` for the person's own words, whose changes are worked out once they are parsed.
    pub user_edits: Option<UserEditStep>,
}

impl Revision {
    /// The other baselines take in whatever they have at that place.
    pub fn keeping(view: &FileView, changes: &Changes, pick: &Pick) -> Self {
        let places = changes.places_of(pick);
        let is_picked = |hunk: &&Hunk| places.iter().any(|place| meet(&hunk.source.after, place));
        let mut baselines = Vec::new();
        for (basis, baseline) in view.baselines.iter() {
            let Some(own) = &baseline.changes else { continue };
            let source = if *pick == Pick::All || baseline.document.source() == changes.before.source() {
                changes.with_kept(pick)
            } else {
                own.kept_in_place(own.hunks().iter().filter(is_picked))
            };
            baselines.push((basis, source));
        }
        Self { source: None, baselines, user_edits: Some(UserEditStep::default()) }
    }

    pub fn viewing(view: &FileView, seen: Pair<&str>) -> Self {
        let marked = view.baselines.iter().filter(|(_, baseline)| baseline.changes.is_some());
        let with_seen = |baseline: &Document| {
            with_seen_changes(seen, Pair::new(baseline.source(), view.document.source()), baseline.form())
        };
        let baselines = marked.map(|(basis, baseline)| (basis, with_seen(&baseline.document))).collect();
        Self { source: None, baselines, user_edits: Some(UserEditStep::default()) }
    }

    /// `changes` are those of `comparison`.
    pub fn reverting(view: &FileView, comparison: &Comparison, changes: &Changes, stop: &Stop) -> Self {
        let source = changes.with_reverted(&stop.pick);
        let of_hunk = |own: &Stop| UserEdit::revert(changes, own.index, &Vec::from_iter(own.notes()));
        let added = match stop.pick {
            Pick::All => comparison.stops(Grain::Words).iter().map(of_hunk).collect(),
            Pick::Hunk(_) => vec![of_hunk(stop)],
            Pick::Lines(_) | Pick::Splices(_) => {
                let undone = Changes::new(version_with(&view.document, source.clone()), view.document.clone());
                let notes = Vec::from_iter(stop.notes());
                (0..undone.hunks().len()).map(|index| UserEdit::revert(&undone, index, &notes)).collect()
            }
        };
        let user_edits = Some(UserEditStep { added, removed: Vec::new() });
        Self { user_edits, ..Self::writing(view, source, Cause::Reverted, Some(changes.before.source())) }
    }

    /// The person's own words are no change to be reviewed. A change within the lines that they write in has become theirs.
    /// A longer one has lines that they may not have read, so it stays a change, with their words in it.
    pub fn own(view: &FileView, source: String, cause: Cause) -> Self {
        Self::writing(view, source, cause, None)
    }

    /// `going_back_to` is a baseline that has the new words already.
    fn writing(view: &FileView, source: String, cause: Cause, going_back_to: Option<&str>) -> Self {
        let mut baselines: Vec<(Basis, String)> = Vec::new();
        for (basis, baseline) in view.baselines.iter() {
            if going_back_to == Some(baseline.document.source()) {
                continue;
            }
            let merged = match baseline.changes {
                None => source.clone(),
                Some(_) => Changes::new(view.document.clone(), baseline.document.clone()).merge_over_lines(&source),
            };
            baselines.push((basis, merged));
        }
        Self { source: Some((source, cause)), baselines, user_edits: None }
    }

    /// What was typed, merged with whatever has been written to the file since the typing began.
    pub fn typed(view: &FileView, typed: &Typed) -> Result<Self, Error> {
        let current = &view.document;
        let splice = |source: &str, range: Range<SourceByte>| {
            let range = range.start.0..range.end.0;
            Splice { text: with_line_ends_of(source, &range, &typed.text), range }.applied_to(source)
        };
        let base = typed.base.clone().filter(|base| base.source() != current.source());
        let in_base = base.as_ref().and_then(|base| place_of(base.source(), &typed.original, typed.start));
        let Some((base, range)) = base.zip(in_base) else {
            let range = place_of(current.source(), &typed.original, typed.start).ok_or(Error::Moved)?;
            return Ok(Self::own(view, splice(current.source(), range), Cause::Edited));
        };
        let edited = splice(base.source(), range);
        let theirs = Changes::new(base, current.clone());
        let settlement = typed.settlement.filter(|settlement| settlement.version == current.version());
        if settlement.is_some_and(|settlement| settlement.keeps_mine) {
            return Ok(Self::own(view, theirs.merge_over(&edited), Cause::Edited));
        }
        let merged = theirs.merge(&edited);
        if !merged.conflicts.is_empty() && settlement.is_none() {
            return Err(Error::Conflict { version: current.version(), conflicts: merged.conflicts });
        }
        Ok(Self::own(view, merged.text, Cause::Edited))
    }

    /// An earlier text may only stand in for what the file held, and must then not be written as if it were that.
    pub fn unless_stand_in(self, view: &FileView) -> Result<Self, Error> {
        let Some((source, _)) = &self.source else { return Ok(self) };
        let current = view.document.source();
        if source.contains(LFS_POINTER) && !current.contains(LFS_POINTER) {
            return Err(Error::EarlierTextIsPointer);
        }
        let is_lossy = |text: &str| text.contains(char::REPLACEMENT_CHARACTER);
        let escapes = |text: &str| {
            text.match_indices(char::REPLACEMENT_CHARACTER)
                .filter(|(at, _)| mindle_document::starts_with_escape(&text[*at..]))
                .count()
        };
        if is_lossy(source)
            && (escapes(source) > escapes(current)
                || exact_differences(current, source).into_iter().any(|part| is_lossy(&source[part.after])))
        {
            return Err(Error::EarlierTextLossy);
        }
        Ok(self)
    }
}

/// Where the lines `original` are: where they were, or else in the one place that has them.
fn place_of(source: &str, original: &str, start: Option<SourceByte>) -> Option<Range<SourceByte>> {
    let Some(start) = start else { return (source == original).then(|| SourceByte(0).spanning(source)) };
    let is_edge = |neighbour: Option<char>| matches!(neighbour, None | Some('\r' | '\n'));
    let are_whole_lines =
        |at: usize| is_edge(source[..at].chars().next_back()) && is_edge(source[at + original.len()..].chars().next());
    if source.get(start.0..).is_some_and(|rest| rest.starts_with(original)) && are_whole_lines(start.0) {
        return Some(start.spanning(original));
    }
    let mut places = source.match_indices(original).map(|(at, _)| at).filter(|&at| are_whole_lines(at));
    match (places.next(), places.next()) {
        (Some(only), None) => Some(SourceByte(only).spanning(original)),
        _ => None,
    }
}
