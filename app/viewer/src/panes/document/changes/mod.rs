//! Stepping through what has changed, and keeping or reverting it.

mod bar;
mod gutter;

use std::sync::Arc;

use egui::{Pos2, Ui};
use mindle_document::Hunk;
use mindle_library::{DocumentEdit, FileView};
use mindle_sidecar::Id;

pub use self::bar::{BarIntent, ChangeBar, steps};
use super::{Advice, Reading};
use crate::actions::UiAction;
use crate::position_map::PositionMap;

const NO_CHANGES: Advice = "Nothing has changed since the text that this page is compared with.";

#[derive(Default)]
pub struct ChangeReview {
    /// The index of the change that Keep and Revert act on. It is always one that is in view.
    current: Option<usize>,
    /// The person is going through the changes, so one that scrolls into view becomes the current one.
    is_reviewing: bool,
    /// The rank of a change that is being kept or reverted. Whichever has that rank next takes its turn.
    dealt_with: Option<usize>,
}

/// The changes that no note asked for come first.
fn in_order(view: &FileView) -> Vec<usize> {
    let attribution = view.comparison.attribution();
    let mut order: Vec<_> = (0..attribution.notes_of.len()).collect();
    order.sort_by_key(|&index| !attribution.is_unasked(index));
    order
}

/// In a file with no notes, it says nothing that none asked.
fn is_unasked(view: &FileView, index: usize) -> bool {
    view.comparison.attribution().is_unasked(index)
        && view.sidecar.annotations.iter().any(|note| !note.is_plain_highlight())
}

impl ChangeReview {
    pub fn current(&self) -> Option<usize> {
        self.current
    }

    pub fn leave(&mut self) {
        *self = Self::default();
    }

    fn select(&mut self, index: usize) {
        self.current = Some(index);
        self.is_reviewing = true;
    }

    fn go_to(&mut self, reading: &mut Reading, index: usize) {
        let Some(hunk) = reading.view.changes().map(|changes| &changes.hunks()[index]) else { return };
        self.select(index);
        reading.page.flow.unfold_rewritten(hunk);
        reading.page.reveal(hunk.reading.clone());
    }

    pub fn step(&mut self, reading: &mut Reading, is_forward: bool) -> Result<(), Advice> {
        let changes = reading.view.changes().ok_or(NO_CHANGES)?;
        let order = in_order(&reading.view);
        let rank = match self.current.and_then(|current| order.iter().position(|&index| index == current)) {
            Some(rank) if is_forward => rank + 1,
            Some(rank) => rank + order.len() - 1,
            None => {
                let attribution = reading.view.comparison.attribution();
                let is_of_a_kind = attribution.is_unasked(order[0]) == attribution.is_unasked(order[order.len() - 1]);
                let ahead = if is_of_a_kind { changes.near(&(reading.top_offset()..usize::MAX)).0 } else { 0 };
                if is_forward { ahead } else { ahead + order.len() - 1 }
            }
        };
        self.go_to(reading, order[rank % order.len()]);
        Ok(())
    }

    pub fn start(&mut self, reading: &mut Reading) -> Result<(), Advice> {
        let first = *in_order(&reading.view).first().ok_or(NO_CHANGES)?;
        self.go_to(reading, first);
        Ok(())
    }

    /// To the next of the changes that answer a note.
    pub fn step_for(&mut self, reading: &mut Reading, note: Id) {
        let own: Vec<_> = reading.view.comparison.attribution().hunks_of(note).collect();
        let next = own.iter().position(|&index| Some(index) == self.current).map_or(0, |at| at + 1);
        if let Some(&index) = own.get(next).or(own.first()) {
            self.go_to(reading, index);
        }
    }

    /// Selects the change whose marks are under the pointer, if there is one.
    pub fn click(&mut self, reading: &Reading, position: Pos2) {
        let (first, hunks) = reading.page.flow.hunks_near(&reading.page.sheet.range());
        let is_hit = |(index, hunk): &(usize, &Hunk)| {
            gutter::rects_of(*index, hunk, reading).iter().any(|rect| rect.expand(2.0).contains(position))
        };
        // A change inside a move comes after it.
        if let Some((index, _)) = (first..).zip(hunks).filter(is_hit).last() {
            self.select(index);
        }
    }

    pub fn edit_for(&mut self, action: UiAction, view: &FileView) -> Result<DocumentEdit, Advice> {
        view.changes().ok_or(NO_CHANGES)?;
        let mut index = None;
        if matches!(action, UiAction::KeepChange | UiAction::RevertChange) {
            index = Some(self.current.ok_or("No change is selected. Click one, or step to it.")?);
            self.dealt_with = in_order(view).into_iter().position(|other| Some(other) == index);
        }
        let comparison = view.comparison.clone();
        let stop = index
            .map_or_else(|| comparison.whole(), |index| comparison.stops(mindle_library::Grain::Words)[index].clone());
        Ok(match action {
            UiAction::KeepChange | UiAction::KeepAll => DocumentEdit::Keep(comparison, stop),
            _ => DocumentEdit::Revert(comparison, stop),
        })
    }

    pub fn catch_up(&mut self, old: &FileView, reading: &mut Reading, positions: &PositionMap) {
        let (Some(old), Some(new)) = (old.changes(), reading.view.changes().cloned()) else {
            self.leave();
            return;
        };
        if Arc::ptr_eq(old, &new) {
            return;
        }
        let earlier = self.current.take().map(|index| &old.hunks()[index]);
        if let Some(rank) = self.dealt_with.take().filter(|_| new.hunks().len() < old.hunks().len()) {
            let order = in_order(&reading.view);
            self.go_to(reading, order[rank % order.len()]);
        } else if let Some(earlier) = earlier {
            let start = positions.offset(earlier.reading.start);
            let distance = |index: &usize| new.hunks()[*index].reading.start.abs_diff(start);
            let is_same = |index: &usize| new.sides(&new.hunks()[*index]) == old.sides(earlier);
            self.current = (0..new.hunks().len()).filter(is_same).min_by_key(distance);
        }
    }

    /// Marks each change beside the text, and keeps the current one among those in view.
    pub fn show_marks(&mut self, ui: &Ui, reading: &Reading) {
        let in_view = gutter::in_view(reading);
        if self.is_reviewing && !in_view.iter().any(|(index, _)| Some(*index) == self.current) {
            let first = in_view.first().map(|(index, _)| *index);
            if self.current != first {
                ui.request_repaint();
            }
            self.current = first;
        }
        if let Some(index) = gutter::show(ui, reading, &in_view, self.current) {
            self.select(index);
        }
    }
}
