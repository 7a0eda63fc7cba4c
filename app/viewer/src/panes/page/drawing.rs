//! Draws the files that are in view, and follows the keys that scroll and select.

use std::collections::BTreeSet;
use std::path::PathBuf;

use egui::{Rect, Ui, UiBuilder};

use mindle_typeset::page::Slot;

use super::walk::{Key, OVERVIEW};
use super::{Aim, Page};
use crate::intent::Intent;
use crate::panes::file::drawing::{Drawing, Happenings};
use crate::panes::file::items::Item;
use crate::panes::file::{FilePane, header};
use crate::panes::keys::Presses;
use crate::panes::wheel;
use crate::shared::Shared;

/// How many unfolded files above and below the view are loaded.
const FILES_AHEAD: usize = 4;
/// So much of a line's top and bottom can be cut off, and it can still be read.
const AROUND_LETTERS: f32 = 6.0;

impl Page {
    pub fn show(&mut self, ui: &mut Ui, shared: &Shared, intents: &mut Vec<Intent>) {
        if self.zoom.as_mut().is_some_and(|zoom| zoom.show(ui, shared)) {
            return;
        }
        self.zoom = None;
        let current = self.current();
        if ui.rect_contains_pointer(ui.max_rect()) {
            self.size.pinch(ui.input(|input| input.zoom_delta()), shared.settings());
        }
        // The place is still measured in the last frame's view.
        if ui.max_rect().width() != self.scroll.viewport.width() {
            self.keep_place();
        }
        self.scroll.viewport = ui.max_rect();
        self.prepare(ui, shared);
        self.follow_search(ui, shared);
        if !self.files.all.is_empty() {
            self.prepare_overview(ui, shared);
            self.arrange(ui);
            let mut slots = self.scroll.slots.clone();
            let overview = slots.extract_if(.., |slot| slot.key == OVERVIEW).last();
            // Above the view it has the height that it last had.
            match overview.filter(|slot| slot.rect.bottom() > ui.max_rect().top()) {
                Some(slot) => self.overview.show(ui, slot.rect, (&self.files, &self.style), shared, intents),
                None => self.overview.messages.clear_selection(),
            }
            for slots in slots.chunk_by(|one, next| one.key.0 == next.key.0) {
                let file = &self.files.all[slots[0].key.0];
                let id =
                    if self.files.is_alone() { ui.scope_id().with("file") } else { ui.scope_id().with(file.path()) };
                self.show_file(
                    &mut ui.new_child(UiBuilder::new().scope_id(id).max_rect(ui.max_rect())),
                    slots,
                    shared,
                    intents,
                );
            }
            self.paint_caret(ui);
            self.show_scrollbar(ui, shared);
            self.show_editor(ui, shared);
        }
        self.show_find_bar(ui);
        self.set_texts.let_go_if_unused();
        // The list of files and the bar were drawn before the page had moved.
        if current != self.current() {
            ui.request_repaint();
        }
    }

    /// One that comes while the top of a file is in view is shown. Further down, nothing moves.
    fn prepare_overview(&mut self, ui: &Ui, shared: &Shared) {
        let had_none = self.overview.height.is_none();
        if !self.is_read_only {
            self.overview.prepare(ui, &self.files, shared);
        }
        if had_none && self.overview.height.is_some() && self.files.is_alone() && self.place().is_none() {
            self.scroll.go_to(OVERVIEW, 0.0);
        }
    }

    fn arrange(&mut self, ui: &Ui) {
        let has_scrolled = self.follow_input(ui);
        self.follow_dealt_with(ui);
        self.is_at_start &= !has_scrolled && self.goal.is_none();
        if self.is_at_start {
            self.scroll.go_to(OVERVIEW, 0.0);
        }
        let steadied = self.header_depth.take().zip(self.current_file()).filter(|_| !has_scrolled);
        if let Some((depth, index)) = steadied {
            self.scroll.go_to((index, Item::Header), -depth);
        }
        let has_gone_to_a_file = steadied.is_some() || self.goal.is_some();
        self.scroll.glide_on(ui);
        self.fill(ui);
        if let Some(goal) = self.goal.take() {
            self.overview.messages.clear_selection();
            self.pursue(ui, goal);
        }
        self.follow_scroll(has_scrolled);
        self.header_depth = has_gone_to_a_file.then(|| self.depth_below_unloaded_files()).flatten();
    }

    /// Near the end of a set, the view fills up from above with files that have yet to get their height.
    fn depth_below_unloaded_files(&self) -> Option<f32> {
        let (index, top) = (self.current_file()?, self.scroll.viewport.top());
        let is_unloaded = |file: &FilePane| file.row.detail.is_none() && !file.is_folded();
        let above = self.files.all.get(self.scroll.top.0..index)?;
        above.iter().any(is_unloaded).then_some(self.scroll.find((index, Item::Header))?.rect.top() - top)
    }

    /// Returns whether the person has scrolled.
    fn follow_input(&mut self, ui: &Ui) -> bool {
        let presses = Presses::take(ui, self.has_caret);
        for step in presses.steps {
            self.take_step(step);
        }
        let text = self.file_mut().and_then(|file| file.text.as_mut());
        let distance = wheel::distance(ui, text.as_ref().is_some_and(|text| text.selection.is_held()));
        if let Some(text) = text {
            text.body.scroll_sideways(presses.sideways);
        }
        if distance != 0.0 || presses.down != 0.0 {
            // The person no longer waits for a file that is being loaded.
            self.goal.take_if(|goal| {
                self.files.near(&goal.path).is_some_and(|index| self.files.all[index].row.detail.is_none())
            });
        }
        if let Some(fraction) = presses.fraction {
            self.aim_at(0, Aim::Fraction(fraction));
        }
        self.scroll.glide_by(presses.down);
        self.scroll.scroll_by(distance);
        distance != 0.0
            || self.scroll.is_gliding()
            || self.goal.as_ref().is_some_and(|goal| matches!(goal.aim, Aim::Fraction(_)))
    }

    fn show_file(&mut self, ui: &mut Ui, slots: &[Slot<Key>], shared: &Shared, intents: &mut Vec<Intent>) {
        let (index, viewport) = (slots[0].key.0, ui.max_rect());
        let area = match self.files.is_alone() {
            // An overview may stand above it.
            true => viewport.with_min_y(viewport.top().max(slots[0].rect.top())),
            false => slots[0].rect | slots[slots.len() - 1].rect,
        };
        if area.bottom() <= viewport.top() {
            return;
        }
        let readable = self.top_of_text()..=viewport.bottom();
        let drawing = Drawing {
            shared,
            style: &self.style,
            is_read_only: self.is_read_only,
            is_editing: self.is_editing,
            has_caret: self.has_caret && self.current_file() == Some(index),
            can_revert: self.files.set.as_ref().is_none_or(|set| set.listing.is_of_working_tree()),
            is_finding: self.find.is_open,
            tells_unasked: self.files.tells_unasked(&self.files.all[index]),
            follows_changes: self.cursor.is_reviewing,
            focused_note: self.files.focused(),
        };
        let file = &mut self.files.all[index];
        if file.is_folded() || file.row.detail.is_some() {
            file.seen.shown(ui);
        }
        if let Some(view) = file.view().filter(|_| !self.is_read_only) {
            shared.shown.borrow_mut().painted(view);
        }
        let items: Vec<_> = slots.iter().map(|slot| (slot.key.1, slot.rect)).collect();
        let ends_in_view =
            |rect: &Rect| [rect.top() + AROUND_LETTERS, rect.bottom() - AROUND_LETTERS].map(|y| readable.contains(&y));
        let was_unshown = file.is_unshown(self.style.is_alone);
        file.note_in_view(
            items.iter().map(|(item, rect)| (*item, ends_in_view(rect))).filter(|(_, ends)| ends.contains(&true)),
        );
        if was_unshown != file.is_unshown(self.style.is_alone) {
            // The bar has been drawn already.
            ui.request_repaint();
        }
        let mut happenings = file.show(ui, &items, area, &drawing);
        if let Some(set) = &self.files.set {
            // It stays in view for as long as any of its file does.
            let top = if slots[0].key.1 == Item::Header { area.top().max(viewport.top()) } else { viewport.top() };
            let top = top.min(area.bottom() - header::HEIGHT).max(area.top());
            let band = Rect::from_x_y_ranges(viewport.x_range(), top..=top + header::HEIGHT);
            let file = &mut self.files.all[index];
            let holder = match slots.iter().find(|slot| slot.rect.bottom() > band.bottom()).map(|slot| slot.key.1) {
                Some(Item::Unit(unit)) if file.items.fold_at(unit).is_none() => file.holder_of(ui, shared, unit),
                _ => None,
            };
            if let Some(action) =
                header::show(ui, band, set, &self.files.all[index], holder, self.current_file() == Some(index))
            {
                happenings.ask(action);
            }
        }
        intents.append(&mut happenings.intents);
        self.follow_happenings(ui, index, happenings);
    }

    fn follow_happenings(&mut self, ui: &Ui, index: usize, happenings: Happenings) {
        if happenings.is_touched {
            self.is_at_start = false;
            self.set_current_file(index);
            ui.request_repaint();
        }
        self.cursor.is_reviewing |= happenings.has_chosen_stop && self.files.is_alone();
        self.zoom = happenings.zoom.or(self.zoom.take());
        if let Some(note) = happenings.focus {
            self.files.focus(note);
        }
        if let Some((block, body)) = happenings.wanted_block.zip(self.files.all[index].body()) {
            self.aim_at(index, Aim::Heading(body.start_of(block)));
            ui.request_repaint();
        }
    }

    /// The files that should be loaded: those near the view, and those that the person is at work on.
    pub fn wanted(&self) -> BTreeSet<PathBuf> {
        let Some((first, last)) = self.scroll.slots.first().zip(self.scroll.slots.last()) else {
            return BTreeSet::new();
        };
        let (first, last, files) = (first.key.0, last.key.0, &self.files.all);
        let is_unfolded = |file: &&FilePane| !file.is_folded();
        let above = files[..first].iter().rev().filter(is_unfolded).take(FILES_AHEAD);
        let in_view = files[first..=last].iter().filter(is_unfolded);
        let below = files[last + 1..].iter().filter(is_unfolded).take(FILES_AHEAD);
        let busy = files.iter().filter(|file| file.notes.cards.drafts.iter().next().is_some());
        let near = above.chain(in_view).chain(below).chain(busy).chain(self.file());
        let others = self.goal.iter().map(|goal| &goal.path).chain(&self.overview.wanted);
        near.map(|file| file.path().to_owned()).chain(others.cloned()).collect()
    }
}
