//! The alignment's links as ranges of source, sorted into those that have stayed in order and those that have moved.

use std::ops::Range;
use std::sync::Arc;

use crate::alignment::Link;
use crate::block::BlockKind;
use crate::diff::Difference;
use crate::document::{Document, Layer, Passage};
use crate::edit::Edit;
use crate::runs::heaviest_in_order;
use crate::sections::{MIN_MOVED_BYTES, MIN_MOVED_LIKENESS};

/// A link's source, with the markup that belongs to it.
#[derive(Clone)]
pub struct Counterpart {
    pub source: Difference,
    pub link: Link,
}

/// Counterparts that have moved together.
pub struct Run {
    pub source: Difference,
    pub counterparts: Vec<Counterpart>,
}

/// The counterparts that have stayed in order, and the runs that have not. Whole sections go first, each compared by itself.
pub fn sort_out(edit: &Edit) -> (Vec<Counterpart>, Vec<Run>) {
    let Some(sections) = edit.rearrangement() else { return sort_out_sentences(edit) };
    let mut in_place = Vec::new();
    let mut runs = Vec::new();
    for stretch in &sections.in_place {
        let (counterparts, own_runs) = sort_out_within(edit, stretch);
        in_place.extend(counterparts);
        runs.extend(own_runs);
    }
    for moved in &sections.moved {
        let [old, new] = [&edit.before().source()[moved.before.clone()], &edit.after().source()[moved.after.clone()]];
        let [old_end, new_end] = [old, new].map(|text| text.trim_end().len());
        let mut source = moved.clone();
        if old[old_end..] != new[new_end..] {
            source = Difference { before: 0..old_end, after: 0..new_end }.shifted(moved);
        }
        runs.push(Run { counterparts: sort_out_within(edit, &source).0, source });
    }
    (in_place, runs)
}

fn sort_out_within(edit: &Edit, within: &Difference) -> (Vec<Counterpart>, Vec<Run>) {
    let [old, new] = [&edit.before().source()[within.before.clone()], &edit.after().source()[within.after.clone()]];
    if old.trim_end() == new.trim_end() {
        let link = Link { before: 0..0, after: 0..0, likeness: 1.0, is_unchanged: true, is_in_doubt: false };
        return (
            Vec::from_iter(within.trimmed(edit.before().source()).map(|source| Counterpart { source, link })),
            Vec::new(),
        );
    }
    let [old, new] = [old, new].map(|text| Arc::new(edit.after().with_source(text.to_owned())));
    let (mut counterparts, mut runs) = sort_out_sentences(&Edit::new(old, new));
    for run in &mut runs {
        run.source = run.source.shifted(within);
    }
    for counterpart in counterparts.iter_mut().chain(runs.iter_mut().flat_map(|run| &mut run.counterparts)) {
        counterpart.source = counterpart.source.shifted(within);
    }
    (counterparts, runs)
}

fn sort_out_sentences(edit: &Edit) -> (Vec<Counterpart>, Vec<Run>) {
    let (before, after, links) = (edit.before(), edit.after(), &edit.alignment(Layer::Reading).links);
    let mut counterparts: Vec<_> = links.iter().map(|link| counterpart(before, after, link)).collect();
    // Sentences within one picture's description have the same source.
    counterparts.retain(|counterpart| !counterpart.source.before.is_empty() && !counterpart.source.after.is_empty());
    counterparts.sort_by_key(|counterpart| counterpart.source.after.start);
    counterparts.dedup_by(|next, last| next.source.after.start < last.source.after.end);
    let mut ranked: Vec<(usize, Counterpart)> = counterparts.into_iter().enumerate().collect();
    ranked.sort_by_key(|(_, counterpart)| counterpart.source.before.start);
    ranked.dedup_by(|next, last| next.1.source.before.start < last.1.source.before.end);

    let weight = |link: &Link| 1 + (link.after.len() as f32 * link.likeness) as usize;
    let stays = heaviest_in_order(
        &ranked.iter().map(|(rank, counterpart)| (*rank, weight(&counterpart.link))).collect::<Vec<_>>(),
    );
    let mut in_place = Vec::new();
    let mut runs: Vec<Run> = Vec::new();
    let mut next_in_run = None;
    for ((rank, counterpart), stays) in ranked.into_iter().zip(stays) {
        match runs.last_mut() {
            _ if stays => in_place.push(counterpart),
            Some(run) if next_in_run == Some(rank) => {
                run.source.before.end = counterpart.source.before.end;
                run.source.after.end = counterpart.source.after.end;
                run.counterparts.push(counterpart);
            }
            _ => runs.push(Run { source: counterpart.source.clone(), counterparts: vec![counterpart] }),
        }
        next_in_run = if stays { None } else { Some(rank + 1) };
    }
    runs.retain(|run| is_worth_calling_a_move(run, before));
    for run in &mut runs {
        take_fences_along(run, before, after);
    }
    (in_place, runs)
}

fn counterpart(before: &Document, after: &Document, link: &Link) -> Counterpart {
    let old = Bounds::of(before, &link.before);
    let new = Bounds::of(after, &link.after);
    // A bullet goes with a sentence only if that is the first of its item in both texts.
    let [old_start, new_start] = old.line_start.zip(new.line_start).map_or([old.start, new.start], Into::into);
    let [old_end, new_end] = old.line_end.zip(new.line_end).map_or([old.end, new.end], Into::into);
    Counterpart { source: Difference { before: old_start..old_end, after: new_start..new_end }, link: link.clone() }
}

/// Of some reading text in the source.
struct Bounds {
    /// With the markup that touches it.
    start: usize,
    end: usize,
    /// Where no other words come between it and the edge of its line.
    line_start: Option<usize>,
    line_end: Option<usize>,
    /// From the words before it to those after it.
    room: Range<usize>,
}

impl Bounds {
    fn of(document: &Document, range: &Range<usize>) -> Self {
        let reading = document.reading();
        let source = document.source();
        let source_of = |range: Range<usize>| {
            let range = document.source_range(&Passage::reading(range));
            range.start.0..range.end.0
        };
        let own = source_of(range.clone());
        let previous = reading[..range.start].trim_end().char_indices().next_back();
        let first = previous.map_or(0, |(at, character)| source_of(at..at + character.len_utf8()).end).min(own.start);
        let next = reading.len() - reading[range.end..].trim_start().len();
        let following = reading[next..].chars().next().map(|character| source_of(next..next + character.len_utf8()));
        let last = following.map_or(source.len(), |following| following.start).max(own.end);

        let lead = &source[first..own.start];
        let trail = &source[own.end..last];
        let line_start = lead.rfind(['\r', '\n']).map(|at| first + at + 1);
        let line_end = trail.find(['\r', '\n']).or((last == source.len()).then_some(trail.len()));
        Self {
            start: lead.rfind([' ', '\t', '\r', '\n']).map_or(own.start, |at| first + at + 1),
            end: own.end + trail.find([' ', '\t', '\r', '\n']).unwrap_or(0),
            line_start: line_start.or(previous.is_none().then_some(0)),
            line_end: line_end.map(|at| own.end + trail[..at].trim_end().len()),
            room: first..last,
        }
    }
}

fn is_worth_calling_a_move(run: &Run, before: &Document) -> bool {
    let length: usize = run.counterparts.iter().map(|counterpart| counterpart.link.before.len()).sum();
    let alike: f32 = run
        .counterparts
        .iter()
        .map(|counterpart| counterpart.link.before.len() as f32 * counterpart.link.likeness)
        .sum();
    let first = &run.counterparts[0].link;
    let block = &before.blocks()[before.block_at(first.before.start)];
    let is_an_item = block.text == first.before && first.likeness > 0.99 && !matches!(block.kind, BlockKind::Code(_));
    is_an_item || (length >= MIN_MOVED_BYTES && alike >= MIN_MOVED_LIKENESS * length as f32)
}

/// The line just above or below a run, if it has no words and is the same in both texts.
fn take_fences_along(run: &mut Run, before: &Document, after: &Document) {
    let first = &run.counterparts[0].link;
    let last = &run.counterparts[run.counterparts.len() - 1].link;
    let old = Bounds::of(before, &(first.before.start..last.before.end)).room;
    let new = Bounds::of(after, &(first.after.start..last.after.end)).room;
    let Difference { before: old_run, after: new_run } = &mut run.source;

    let above = line_above(&before.source()[old.start..old_run.start], old.start == 0);
    if above == line_above(&after.source()[new.start..new_run.start], new.start == 0) {
        old_run.start -= above.len();
        new_run.start -= above.len();
    }
    let below = line_below(&before.source()[old_run.end..old.end], old.end == before.source().len());
    if below == line_below(&after.source()[new_run.end..new.end], new.end == after.source().len()) {
        old_run.end += below.len();
        new_run.end += below.len();
    }
}

/// The last whole line of `lead` with its end, unless it is blank.
fn line_above(lead: &str, is_at_start: bool) -> &str {
    let Some(rest) = lead.strip_suffix('\n') else { return "" };
    let start = rest.rfind('\n').map(|at| at + 1).or(is_at_start.then_some(0));
    start.map(|start| &lead[start..]).filter(|line| !line.trim().is_empty()).unwrap_or_default()
}

/// The first whole line of `trail` with the line end before it, unless it is blank.
fn line_below(trail: &str, is_at_end: bool) -> &str {
    let Some(rest) = trail.strip_prefix('\n').or(trail.strip_prefix("\r\n")) else { return "" };
    let length = rest.find('\n').or(is_at_end.then_some(rest.len()));
    length.map(|length| trail[..trail.len() - rest.len() + length].trim_end()).unwrap_or_default()
}
