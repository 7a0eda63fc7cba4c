//! The file and the change that keys act on, and stepping from one to the next.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Context;
use mindle_document::Changes;
use mindle_sidecar::Id;
use mindle_survey::Standing;

use super::passes::Pass;
use super::{Aim, Jump, Page};
use crate::panes::Advice;
use crate::panes::file::items::Item;

use crate::panes::file::verbs::NO_CHANGES;
use crate::panes::file::{FilePane, header};

#[derive(Default)]
pub struct Cursor {
    path: PathBuf,
    /// Where that file was when the files last changed.
    index: usize,
    /// The person is going through the changes of a file that is alone, so one that scrolls into view becomes the current one.
    pub(super) is_reviewing: bool,
    pub dealt_with: Option<DealtWith>,
    pub(super) pass: Option<Pass>,
}

/// A change that is being kept or reverted. Whichever has its rank next takes its turn.
pub struct DealtWith {
    changes: Arc<Changes>,
    rank: usize,
    /// Of the file's changes, with this one.
    count: usize,
}

impl Page {
    /// `None` if there are no files.
    pub fn current_file(&self) -> Option<usize> {
        let last = self.files.all.len().checked_sub(1)?;
        Some(self.files.index_of(&self.cursor.path).unwrap_or(self.cursor.index.min(last)))
    }

    /// If the current file has left the set, the one that has its `index` now takes its turn.
    pub(super) fn take_the_place_of(&mut self, index: Option<usize>) {
        self.cursor.index = index.unwrap_or(0);
    }

    pub fn file(&self) -> Option<&FilePane> {
        self.files.all.get(self.current_file()?)
    }

    pub fn file_mut(&mut self) -> Option<&mut FilePane> {
        self.current_file().map(|index| &mut self.files.all[index])
    }

    /// The file that keys act on, and the change in it.
    pub fn current(&self) -> Option<(usize, Option<usize>)> {
        Some((self.current_file()?, self.file()?.shown_text().and_then(|text| text.stops.current)))
    }

    pub fn set_current_file(&mut self, index: usize) {
        if self.current_file() != Some(index) {
            self.leave_changes();
            self.clear_selection();
        }
        if self.files.all[index].path() != self.cursor.path {
            self.cursor.path = self.files.all[index].path().to_owned();
            self.cursor.dealt_with.take_if(|_| !self.files.is_alone());
        }
    }

    pub fn clear_selection(&mut self) {
        if let Some(text) = self.file_mut().and_then(|file| file.text.as_mut()) {
            text.clear_selection();
        }
    }

    pub fn leave_changes(&mut self) {
        self.cursor.is_reviewing = false;
        if let Some(text) = self.file_mut().and_then(|file| file.text.as_mut()) {
            text.stops.current = None;
        }
    }

    pub fn go_to_stop(&mut self, index: usize, jump: Jump) {
        self.go_to(index, Aim::Stop(jump));
        self.cursor.is_reviewing = self.files.is_alone();
    }

    /// To the next of a file's changes that answer a note.
    pub fn step_for(&mut self, index: usize, note: Id) {
        self.files.all[index].set_folded(false);
        self.go_to_stop(index, Jump::NextAnswering(note));
    }

    /// In a file that is alone to the first change that no note asked for, and in a set to the next, going round.
    pub fn step_to_unasked(&mut self) -> Result<(), Advice> {
        let own = self.current_file().ok_or(NO_CHANGES)?;
        let stops = self.files.all[own].text.as_ref().map(|text| &text.stops);
        if self.files.is_alone() {
            let first = stops.and_then(|stops| stops.order(true).first().copied()).ok_or(NO_CHANGES)?;
            self.go_to_stop(own, Jump::At(first));
            return Ok(());
        }
        let has = |file: &FilePane, standing| file.is_due() && file.standings.contains(&standing);
        let standing = [Standing::Unasked, Standing::Claimed]
            .into_iter()
            .find(|&own| self.files.all.iter().any(|file| has(file, own)));
        let standing = standing.ok_or("A note asked for every change that is left.")?;
        let is_done = stops.is_some_and(|stops| {
            stops.current.is_some_and(|at| !stops.all[at + 1..].iter().any(|stop| stop.standing == standing))
        });
        let count = self.files.all.len();
        let mut indexes = (own + usize::from(is_done)..).take(count).map(|index| index % count);
        let found = indexes.find(|&index| has(&self.files.all[index], standing)).unwrap_or(own);
        self.enter_pass(standing);
        self.go_to_stop(found, Jump::Next(standing));
        Ok(())
    }

    /// The nearest other file that has not been viewed, going round.
    pub fn next_due(&self, is_forward: bool) -> Option<usize> {
        self.other_files(self.current_file()?, is_forward).find(|&index| self.files.all[index].is_due())
    }

    /// From the one next to `own`, going round.
    pub(super) fn other_files(&self, own: usize, is_forward: bool) -> impl Iterator<Item = usize> + use<> {
        let count = self.files.all.len();
        (1..count).map(move |step| if is_forward { own + step } else { own + count - step } % count)
    }

    pub fn step(&mut self, is_forward: bool) -> Result<(), Advice> {
        let index = self.current_file().ok_or(NO_CHANGES)?;
        let current = self.files.all[index].shown_text().and_then(|text| text.stops.current);
        let next = current.map_or(0, |stop| stop + usize::from(is_forward));
        if self.step_in_passes(index, next, is_forward) {
            return Ok(());
        }
        let (file, is_alone) = (&self.files.all[index], self.files.is_alone());
        let mut stop = None;
        if let Some(text) = file.shown_text() {
            let order = text.stops.order(is_alone);
            let rank = text.stops.rank(is_alone);
            let top =
                if let (true, Item::Unit(unit)) = (self.scroll.top.0 == index, self.scroll.top.1) { unit } else { 0 };
            // Those that no note asked for come first wherever the person is reading.
            let is_mixed = is_alone && text.stops.all.windows(2).any(|pair| pair[0].standing != pair[1].standing);
            let ahead = || {
                if is_mixed {
                    0
                } else {
                    order.iter().take_while(|&&stop| text.stops.units_of(&text.body, stop).end <= top).count()
                }
            };
            let next = if is_forward {
                Some(rank.map_or_else(ahead, |rank| rank + 1))
            } else {
                rank.unwrap_or_else(ahead).checked_sub(1)
            };
            let round = if is_forward { order.first() } else { order.last() };
            stop = next.and_then(|rank| order.get(rank)).or(round.filter(|_| is_alone)).copied();
        }
        let (index, stop) = match stop {
            Some(stop) => (index, stop),
            None if is_alone => return Err(NO_CHANGES),
            None => {
                // A file that has nothing but folded repeats has no change to step to.
                let has_stops =
                    |index: &usize| self.files.all[*index].is_due() && !self.files.all[*index].standings.is_empty();
                let next = self.other_files(index, is_forward).chain([index]).find(has_stops);
                let next = next.or_else(|| self.next_due(is_forward)).or(file.is_due().then_some(index));
                (next.ok_or("You have viewed every file.")?, if is_forward { 0 } else { usize::MAX })
            }
        };
        self.go_to_stop(index, Jump::At(stop));
        Ok(())
    }

    /// The current change is about to be kept or reverted.
    pub fn deal_with_current(&mut self) {
        let dealt_with = self.file().and_then(|file| {
            let stops = &file.shown_text()?.stops;
            let rank = stops.rank(self.files.is_alone())?;
            Some(DealtWith { changes: file.changes()?.clone(), rank, count: stops.all.len() })
        });
        self.cursor.dealt_with = dealt_with;
    }

    pub(super) fn follow_dealt_with(&mut self, ctx: &Context) {
        let Some(index) = self.current_file() else { return };
        let is_same_file = self.files.index_of(&self.cursor.path).is_some();
        let file = &mut self.files.all[index];
        let is_done = |dealt_with: &mut DealtWith| {
            !is_same_file || file.changes().is_none_or(|now| !Arc::ptr_eq(now, &dealt_with.changes))
        };
        // Until then its changes are told as if it were alone, and so may be counted otherwise.
        if file.row.awaits_survey {
            return;
        }
        let Some(DealtWith { rank, count, .. }) = self.cursor.dealt_with.take_if(is_done) else { return };
        file.prepare(ctx, &self.style);
        let is_due = file.is_due();
        let order = file.text.as_ref().map(|text| text.stops.order(self.style.is_alone)).unwrap_or_default();
        if self.files.is_alone() {
            if (1..count).contains(&order.len()) {
                self.go_to_stop(index, Jump::At(order[rank % order.len()]));
            }
            return;
        }
        let next = if is_same_file { order.get(rank).copied() } else { Some(0) }.filter(|_| is_due);
        if self.is_in_pass() && self.step_in_passes(index, next.unwrap_or(usize::MAX), true) {
            return;
        }
        if let Some(next) = next {
            self.go_to_stop(index, Jump::At(next));
        } else if let Some(next) = self.next_due(true) {
            self.go_to_stop(next, Jump::At(0));
        }
    }

    /// Keeps the cursor on a file that is in view. With nothing chosen there, it follows the scroll.
    pub(super) fn follow_scroll(&mut self, has_scrolled: bool) {
        let top = self.scroll.slot_at(self.scroll.viewport.top() + header::HEIGHT / 2.0).map(|slot| slot.key.0);
        let Some((own, top)) = self.current_file().zip(top) else { return };
        let is_in_view = own >= top && self.scroll.slots.iter().any(|slot| slot.key.0 == own);
        let file = &self.files.all[own];
        let has_choice =
            file.subject_of_note().is_some() || file.text.as_ref().is_some_and(|text| text.selection.is_held());
        let is_edited = file.notes.cards.drafts.source_edit().is_some();
        self.set_current_file(if is_edited || (is_in_view && (has_choice || !has_scrolled)) { own } else { top });
    }
}
