//! The changes of a file as they are stepped through: their order, their places, and their marks beside the text.

use std::ops::Range;
use std::sync::Arc;

use egui::{Id, Pos2, Rangef, Rect, Ui};
use mindle_document::{Hunk, HunkKind, Pair, Pick, Side};
use mindle_library::{Comparison, Stop};

use super::body::{Body, Kind};
use crate::panes::change_mark::{ChangeMark, rects_of};

/// Hunks of prose, runs of lines, or a whole file that is new or gone.
#[derive(Default)]
pub struct Stops {
    pub all: Arc<[Stop]>,
    /// The one that Keep and Revert act on. It is always one that is in view.
    pub current: Option<usize>,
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

    /// From the top, or with `unasked_first` those that no note asked for and then the others.
    pub fn order(&self, unasked_first: bool) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.all.len()).collect();
        order.sort_by_key(|&index| unasked_first && !self.all[index].is_unasked);
        order
    }

    /// Of the current one, in [`Stops::order`].
    pub fn rank(&self, unasked_first: bool) -> Option<usize> {
        let key = |index: usize| (unasked_first && !self.all[index].is_unasked, index);
        let current = key(self.current?);
        Some((0..self.all.len()).filter(|&index| key(index) < current).count())
    }

    pub fn units_of(body: &Body, index: usize) -> Range<usize> {
        match (&body.kind, hunk_of(body, index)) {
            (_, Some(hunk)) => body.units_of(Side::After, &hunk.reading),
            (Kind::Rows(code), _) if !body.shape.is_whole => code.rows.of_runs[index].clone(),
            _ => 0..body.unit_count(),
        }
    }

    /// What a note on the current one is about: its new text, or else what it has removed. It is a range as shown.
    pub fn passage(&self, body: &Body) -> Option<(Side, Range<usize>)> {
        let index = self.current.filter(|_| !body.shape.is_whole)?;
        let sides = match (&body.kind, hunk_of(body, index)) {
            (Kind::Rows(code), _) => Pair::from_fn(|side| code.text_of_run(side, index)),
            (_, hunk) => Pair::new(Some(hunk?.earlier.clone()), Some(hunk?.reading.clone())),
        };
        let trimmed = |side: Side| Some((side, body.document(side).trimmed(sides[side].clone()?)));
        [Side::After, Side::Before].into_iter().filter_map(trimmed).find(|(_, range)| !range.is_empty())
    }

    /// Its source as it was and as it is, with where that starts now. By these it is known among other changes.
    pub fn sources_of<'a>(&self, body: &'a Body, index: usize) -> (Pair<&'a str>, usize) {
        let Pair { before, after } = body.shape.texts.as_ref().map(|text| text.source());
        let ranges = match (&self.all[index].pick, hunk_of(body, index)) {
            (Pick::Lines(lines), _) => lines,
            (_, Some(hunk)) => &hunk.source,
            _ => return (Pair::new(before, after), 0),
        };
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
                _ if body.flow().is_some() => 13.0,
                _ => 4.0,
            };
            let mark = ChangeMark {
                index,
                x: left - away,
                heights: rects.iter().copied().fold(Rect::NOTHING, Rect::union).y_range(),
                is_current: self.current == Some(index),
                is_unasked: tells_unasked && self.all[index].is_unasked,
            };
            let sign = left - if body.flow().is_some() { 27.0 } else { 12.0 };
            if mark.is_unasked && sign - 7.0 > ui.max_rect().left() && (mark.heights.min - last_sign).abs() > 12.0 {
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
                    .filter_map(|placed| Some((code.rows.run_of(placed.index)?, placed.rect)))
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
