//! The file and the change that keys act on, and stepping from one to the next.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Context, Rect};
use mindle_document::Changes;
use mindle_sidecar::Id;

use super::body::Style;
use super::files::Files;
use super::header;
use super::items::Item;
use super::scroll::{Goal, Scroll};
use crate::panes::Advice;

#[derive(Default)]
pub struct Cursor {
    path: PathBuf,
    /// The stop to go to, once the file is loaded.
    arrival: Option<Arrival>,
    /// A stop that is being kept or reverted, with the changes that it is one of. The next takes its turn.
    pub dealt_with: Option<(Arc<Changes>, usize)>,
}

#[derive(Clone, Copy)]
enum Arrival {
    /// Any past the last stands for the last.
    At(usize),
    Unasked,
    Answering(Id),
}

impl Cursor {
    /// `None` if there are no files.
    pub fn file(&self, files: &Files) -> Option<usize> {
        files.near(&self.path)
    }

    pub fn set(&mut self, files: &mut Files, index: usize) {
        if let Some(left) = self.file(files).filter(|&left| left != index)
            && let Some(text) = &mut files.all[left].text
        {
            text.current = None;
            text.selection.clear();
        }
        if files.all[index].path() != self.path {
            *self = Self { path: files.path_of(index), ..Self::default() };
        }
    }

    pub fn go_to_file(&mut self, files: &mut Files, scroll: &mut Scroll, index: usize) {
        self.set(files, index);
        scroll.goal = Some(Goal::Top(self.path.clone()));
    }

    pub fn reveal_header(&self, scroll: &mut Scroll) {
        scroll.goal = Some(Goal::Reveal(self.path.clone(), Item::Header));
    }

    pub fn go_to_stop(&mut self, files: &mut Files, index: usize, stop: usize) {
        self.set(files, index);
        self.arrival = Some(Arrival::At(stop));
    }

    /// To the next of a file's changes that answer a note.
    pub fn step_for(&mut self, files: &mut Files, index: usize, note: Id) {
        self.set(files, index);
        files.all[index].set_folded(false);
        self.arrival = Some(Arrival::Answering(note));
    }

    /// To the next change that no note asked for, going round.
    pub fn step_to_unasked(&mut self, files: &mut Files) -> Result<(), Advice> {
        let own = self.file(files).unwrap_or(0);
        let count = files.all.len();
        let text = files.all.get(own).and_then(|file| file.text.as_ref());
        let is_done = text.is_some_and(|text| {
            text.current.is_some_and(|at| !text.stops[at + 1..].iter().any(|stop| stop.is_unasked))
        });
        let mut indexes = (own + usize::from(is_done)..).take(count).map(|index| index % count);
        let found = indexes.find(|&index| files.all[index].has_unasked && files.all[index].is_due());
        self.set(files, found.ok_or("A note asked for every change that is left.")?);
        self.arrival = Some(Arrival::Unasked);
        Ok(())
    }

    /// The nearest other file that has not been viewed, going round.
    pub fn next_due(&self, files: &Files, is_forward: bool) -> Option<usize> {
        let own = self.file(files)?;
        let count = files.all.len();
        let indexes = (1..count).map(|step| if is_forward { own + step } else { own + count - step });
        indexes.map(|index| index % count).find(|&index| files.all[index].is_due())
    }

    pub fn step(&mut self, files: &mut Files, scroll: &Scroll, is_forward: bool) -> Result<(), Advice> {
        let index = self.file(files).ok_or("Nothing has changed here.")?;
        let file = &files.all[index];
        let mut stop = None;
        if let Some(text) = file.text.as_ref().filter(|_| !file.is_folded()) {
            let is_at_top = scroll.slots.iter().all(|slot| slot.file != index || slot.item != Item::Header);
            let top = if is_at_top { file.top.unit().unwrap_or(0) } else { 0 };
            let ahead = text.stops.iter().position(|stop| stop.units.end > top).unwrap_or(text.stops.len());
            stop = match text.current {
                Some(current) if is_forward => Some(current + 1),
                None if is_forward => Some(ahead),
                current => current.unwrap_or(ahead).checked_sub(1),
            };
            stop = stop.filter(|&stop| stop < text.stops.len());
        }
        if let Some(stop) = stop {
            self.go_to_stop(files, index, stop);
            return Ok(());
        }
        let next = self.next_due(files, is_forward).or(file.is_due().then_some(index));
        self.go_to_stop(files, next.ok_or("You have viewed every file.")?, if is_forward { 0 } else { usize::MAX });
        Ok(())
    }

    /// To be called before the scroll is arranged.
    pub fn arrive(&mut self, ctx: &Context, files: &mut Files, scroll: &mut Scroll, style: &Style) {
        self.follow_dealt_with(ctx, files, style);
        let (Some(arrival), Some(index)) = (self.arrival, self.file(files)) else { return };
        let file = &mut files.all[index];
        file.prepare(ctx, style);
        let is_folded = file.is_folded();
        let mut item = Item::Header;
        if let Some(text) = file.text.as_mut().filter(|text| !is_folded && !text.stops.is_empty()) {
            let count = text.stops.len();
            let mut onwards = (text.current.map_or(0, |current| current + 1)..).take(count).map(|stop| stop % count);
            let stop = match arrival {
                Arrival::At(stop) => stop.min(count - 1),
                Arrival::Unasked => onwards.find(|&stop| text.stops[stop].is_unasked).unwrap_or(0),
                Arrival::Answering(note) => onwards.find(|&stop| text.stops[stop].notes.contains(&note)).unwrap_or(0),
            };
            text.select_stop(stop);
            if !text.body.is_whole {
                item = Item::Unit(text.stops[stop].units.start);
            }
        }
        if is_folded || file.row.detail.is_some() {
            self.arrival = None;
        }
        scroll.goal = Some(Goal::Reveal(self.path.clone(), item));
    }

    fn follow_dealt_with(&mut self, ctx: &Context, files: &mut Files, style: &Style) {
        let (Some((changes, stop)), Some(index)) = (self.dealt_with.clone(), self.file(files)) else { return };
        let file = &mut files.all[index];
        let is_same_file = file.path() == self.path;
        if is_same_file && file.changes().is_some_and(|now| Arc::ptr_eq(now, &changes)) {
            return;
        }
        self.dealt_with = None;
        file.prepare(ctx, style);
        let has_more = file.text.as_ref().is_some_and(|text| stop < text.stops.len());
        if file.is_due() && (has_more || !is_same_file) {
            self.go_to_stop(files, index, if is_same_file { stop } else { 0 });
        } else if let Some(next) = self.next_due(files, true) {
            self.go_to_stop(files, next, 0);
        }
    }

    /// Keeps it on a file that is in view. With nothing chosen there, it follows the scroll.
    pub fn follow(&mut self, files: &mut Files, scroll: &Scroll, viewport: Rect, has_scrolled: bool) {
        let (Some(own), Some(top)) = (self.file(files), scroll.slot_at(viewport.top() + header::HEIGHT / 2.0)) else {
            return;
        };
        let is_in_view = scroll.slots.iter().any(|slot| slot.file == own && own >= top.file);
        let text = files.all[own].text.as_ref();
        let has_choice = text.is_some_and(|text| text.passage().is_some() || text.selection.is_held());
        let stays = is_in_view && (has_choice || !has_scrolled);
        self.set(files, if stays { own } else { top.file });
    }
}
