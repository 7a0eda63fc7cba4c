//! The changes of a file as they are stepped through: their order, their places, and their marks beside the text.

use std::ops::Range;
use std::sync::Arc;

use egui::{Id, Pos2, Rangef, Rect, Ui};
use mindle_document::{Hunk, HunkKind, Pair, Passage, Pick, Side, SourceByte};
use mindle_library::{Comparison, Grain, Stop};
use mindle_survey::{Change, Group, Kind as ChangeKind, Repeat, Standing};

use super::body::{Body, Kind};
use crate::panes::change_mark::{ChangeMark, rects_of};

/// Hunks of prose, runs of lines, or a whole file that is new or gone.
#[derive(Default)]
pub struct Stops {
    pub all: Arc<[Stop]>,
    /// The one that Keep and Revert act on. It is always one that is in view.
    pub current: Option<usize>,
    /// As [`super::style::Style::open_group`].
    pub open_group: Option<u64>,
}

impl Stops {
    pub fn of(body: &Body, comparison: &Comparison) -> Arc<[Stop]> {
        match body.shape.changes {
            None => Arc::new([]),
            Some(_) if body.shape.is_whole && body.unit_count() == 0 => Arc::new([]),
            Some(_) if body.shape.is_whole => Arc::new([comparison.whole()]),
            Some(_) => comparison.stops(body.shape.grain()).clone(),
        }
    }

    /// The group that it stands for while that is closed, and that Keep and Revert then act on.
    pub fn group_of(&self, index: usize) -> Option<&Arc<Group>> {
        self.in_closed_group(index).filter(|repeat| !repeat.is_folded).map(|repeat| &repeat.group)
    }

    /// It is a later edit of a group that is closed.
    pub fn is_folded(&self, index: usize) -> bool {
        self.in_closed_group(index).is_some_and(|repeat| repeat.is_folded)
    }

    fn in_closed_group(&self, index: usize) -> Option<&Repeat> {
        self.all[index].change()?.repeat.as_ref().filter(|repeat| self.open_group != Some(repeat.group.key))
    }

    /// Those that are not folded: from the top, or with `by_standing` those that no note asked for and then the others.
    pub fn order(&self, by_standing: bool) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.all.len()).filter(|&index| !self.is_folded(index)).collect();
        order.sort_by_key(|&index| by_standing.then_some(self.all[index].standing));
        order
    }

    /// Of the current one, in [`Stops::order`].
    pub fn rank(&self, by_standing: bool) -> Option<usize> {
        let key = |index: usize| (by_standing.then_some(self.all[index].standing), index);
        let current = key(self.current?);
        Some((0..self.all.len()).filter(|&index| key(index) < current && !self.is_folded(index)).count())
    }

    pub fn units_of(&self, body: &Body, index: usize) -> Range<usize> {
        let stop = &self.all[index];
        match (&body.kind, hunk_of(body, index)) {
            (_, Some(hunk)) => body.units_of(Side::After, &hunk.reading),
            (Kind::Rows(_), _) if let Some(range) = inside_move(body, stop) => body.units_of(Side::After, &range),
            (Kind::Rows(code), _) if !body.shape.is_whole => code.rows.of_runs[stop.index].clone(),
            _ => 0..body.unit_count(),
        }
    }

    /// Those of its units that have to be read. For lines that have only moved, their start tells enough.
    pub fn units_to_read(&self, body: &Body, index: usize) -> Range<usize> {
        let (stop, units) = (&self.all[index], self.units_of(body, index));
        match &body.kind {
            _ if self.is_folded(index) => units.start..units.start,
            Kind::Rows(code) if code.is_moved(stop.index) && inside_move(body, stop).is_none() => {
                units.start..units.start + 1
            }
            _ => units,
        }
    }

    /// What a note on the current one is about: its new text, or else what it has removed. It is a range as shown.
    pub fn passage(&self, body: &Body) -> Option<(Side, Range<usize>)> {
        let index = self.current.filter(|_| !body.shape.is_whole)?;
        let sides = match (&body.kind, hunk_of(body, index)) {
            (Kind::Rows(_), _) if let Some(range) = inside_move(body, &self.all[index]) => {
                Pair::new(None, Some(body.document(Side::After).sentences_around(&range)))
            }
            (Kind::Rows(code), _) => Pair::from_fn(|side| code.text_of_run(side, self.all[index].index)),
            (_, hunk) => Pair::new(Some(hunk?.earlier.clone()), Some(hunk?.reading.clone())),
        };
        let trimmed = |side: Side| Some((side, body.document(side).trimmed(sides[side].clone()?)));
        [Side::After, Side::Before].into_iter().filter_map(trimmed).find(|(_, range)| !range.is_empty())
    }

    /// Its source as it was and as it is, with where that starts now. By these it is known among other changes.
    pub fn sources_of<'a>(&self, body: &'a Body, index: usize) -> (Pair<&'a str>, usize) {
        let Pair { before, after } = body.shape.texts.as_ref().map(|text| text.source());
        let Stop { source: ranges, pick, .. } = &self.all[index];
        if *pick == Pick::All {
            return (Pair::new(before, after), 0);
        }
        (Pair::new(&before[ranges.before.clone()], &after[ranges.after.clone()]), ranges.after.start)
    }

    /// Makes the one under the pointer the current one. Returns whether there is one.
    pub fn click(&mut self, body: &Body, pointer: Pos2) -> bool {
        let is_hit = |(_, rects): &(usize, Vec<Rect>)| rects.iter().any(|rect| rect.expand(2.0).contains(pointer));
        // A change inside a move comes after it.
        let hit = self.in_view(body, Rangef::EVERYTHING).into_iter().rfind(is_hit).map(|(index, _)| index);
        self.current = hit.or(self.current);
        hit.is_some()
    }

    /// Marks each beside the text, and keeps the current one among those in view. Returns whether a mark was clicked.
    ///
    /// With `follows`, one that scrolls into view becomes the current one.
    pub fn show(&mut self, ui: &Ui, id: Id, body: &Body, heights: Rangef, tells_unasked: bool, follows: bool) -> bool {
        let in_view = self.in_view(body, heights.shrink(4.0));
        if !in_view.iter().any(|(index, _)| Some(*index) == self.current) {
            self.current = in_view.first().map(|(index, _)| *index).filter(|_| follows);
        }
        let placed = body
            .sheets
            .iter()
            .filter(|_| body.flow().is_none())
            .chain([body.sheet()])
            .filter_map(|sheet| sheet.blocks.first());
        let left = placed.map(|placed| placed.rect.left()).fold(f32::INFINITY, f32::min);
        let mut is_chosen = false;
        let mut last_sign = f32::NEG_INFINITY;
        for (index, rects) in in_view {
            let hunk = hunk_of(body, index);
            let away = match hunk {
                // Further out, so that the bars of the changes inside it can be seen.
                Some(hunk) if hunk.kind == HunkKind::Moved => 18.0,
                None if self.all[index].change().is_some_and(|change| change.moved().is_some()) => 8.0,
                _ if body.flow().is_some() => 13.0,
                _ => 4.0,
            };
            let mark = ChangeMark {
                index,
                x: left - away,
                heights: rects.iter().copied().fold(Rect::NOTHING, Rect::union).y_range(),
                is_current: self.current == Some(index),
                standing: if tells_unasked { self.all[index].standing } else { Standing::Asked },
            };
            let sign = left - if body.flow().is_some() { 27.0 } else { 12.0 };
            if mark.standing == Standing::Unasked
                && sign - 7.0 > ui.max_rect().left()
                && (mark.heights.min - last_sign).abs() > 12.0
            {
                last_sign = mark.heights.min;
                mark.paint_question_mark(ui, sign);
            }
            if let Some(hunk) = hunk.filter(|_| mark.is_current) {
                mark.outline(ui, hunk, rects_of(index, hunk, &body.sheets, heights));
            }
            if mark.show(ui, id) {
                self.current = Some(index);
                is_chosen = true;
            }
        }
        is_chosen
    }

    /// All of the current one that is on screen.
    pub fn rect_of_current(&self, body: &Body, heights: Rangef) -> Option<Rect> {
        let current = self.current?;
        let (_, rects) = self.in_view(body, heights).into_iter().find(|(index, _)| *index == current)?;
        rects.into_iter().reduce(Rect::union)
    }

    /// One, or a move with the edits inside it.
    pub fn in_run(&self, run: usize) -> Range<usize> {
        self.all.partition_point(|stop| stop.index < run)..self.all.partition_point(|stop| stop.index <= run)
    }

    /// Those that are on screen within these heights, from the top, each with what it covers there.
    fn in_view(&self, body: &Body, heights: Rangef) -> Vec<(usize, Vec<Rect>)> {
        let mut found = match (&body.kind, &body.shape.changes) {
            _ if self.all.is_empty() => Vec::new(),
            (Kind::Flow(..), Some(changes)) if !body.shape.is_whole => {
                let shown = body.sheet().range();
                // What was removed above the first block has its place at the end of the one before.
                let (first, hunks) = changes.near(&(shown.start.saturating_sub(2)..shown.end + 2));
                (first..).zip(hunks).map(|(index, hunk)| (index, rects_of_hunk(body, index, hunk))).collect()
            }
            (Kind::Rows(code), _) if !body.shape.is_whole => {
                let mut placed: Vec<_> = body
                    .sheets
                    .iter()
                    .flat_map(|sheet| &sheet.blocks)
                    .flat_map(|placed| {
                        let stops = code.rows.run_of(placed.index).map_or(0..0, |run| self.in_run(run));
                        let own = stops.filter(move |&stop| self.units_of(body, stop).contains(&placed.index));
                        own.map(|stop| (stop, placed.rect))
                    })
                    .collect();
                placed.sort_by_key(|(run, _)| *run);
                placed
                    .chunk_by(|one, next| one.0 == next.0)
                    .map(|own| (own[0].0, own.iter().map(|(_, rect)| *rect).collect()))
                    .collect()
            }
            _ => vec![(0, body.sheet().blocks.iter().map(|placed| placed.rect).collect::<Vec<_>>())],
        };
        found.retain(|(_, rects)| {
            rects.iter().copied().reduce(Rect::union).is_some_and(|all| all.y_range().intersects(heights))
        });
        found
    }
}

/// For an edit inside lines that have moved, its range of the later text as it is shown.
fn inside_move(body: &Body, stop: &Stop) -> Option<Range<usize>> {
    let is_inside =
        matches!(stop.changes[..], [Change { kind: ChangeKind::InMove(..), .. }]) && body.shape.grain() == Grain::Lines;
    let source = SourceByte(stop.source.after.start)..SourceByte(stop.source.after.end);
    is_inside.then(|| body.document(Side::After).reading_range(&Passage::source(source)))
}

pub fn hunk_of(body: &Body, index: usize) -> Option<&Hunk> {
    body.shape.changes.as_ref().filter(|_| body.flow().is_some() && !body.shape.is_whole)?.hunks().get(index)
}

fn rects_of_hunk(body: &Body, index: usize, hunk: &Hunk) -> Vec<Rect> {
    let mut rects = rects_of(index, hunk, &body.sheets, Rangef::EVERYTHING);
    let Some((top, bottom)) = body.y_of(Side::After, hunk.reading.start).zip(body.y_of(Side::After, hunk.reading.end))
    else {
        return rects;
    };
    if hunk.kind == HunkKind::Moved {
        // The label at the place that it has left is not part of it.
        rects.retain(|rect| (top - 40.0..=bottom + 40.0).contains(&rect.center().y));
    }
    if rects.is_empty() {
        // A change of spacing has nothing on the page but its mark, and cannot be clicked there.
        rects.push(Rect::from_x_y_ranges(-9.0..=-9.0, top + 4.0..=top + 26.0));
    }
    rects
}
