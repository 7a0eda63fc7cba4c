//! The actions that concern a set, each handed to the part that does it.

use egui::Context;
use mindle_agents::Decision;
use mindle_library::Action;
use mindle_review::Shown;
use mindle_review::{ReviewAction, Viewed};
use mindle_sidecar::Id;

use super::file::FilePane;
use super::files::Noted;
use super::verbs::{self, Deed};
use super::{SetPane, count_of_files, noting, scope};
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::panes::Advice;
use crate::panes::notes::{annotating, commands};
use crate::shared::Shared;

const NO_FILES: Advice = "Nothing has changed here.";

impl SetPane {
    pub fn perform(&mut self, ctx: &Context, action: UiAction, shared: &Shared) -> Option<Intent> {
        if action == UiAction::OpenSelection {
            let file = &self.files.all[self.cursor.file(&self.files)?];
            let is_there =
                file.row.entry.is_file() || file.changes().is_some_and(|changes| !changes.after.source().is_empty());
            return Some(if is_there {
                Intent::Open(file.path().to_owned())
            } else {
                Intent::say("There is no such file now.")
            });
        }
        self.try_action(ctx, action, shared).err().map(Intent::say)
    }

    /// Puts a preset note on the selection, or else sends an answer that the focused note offers.
    pub fn press_digit(&mut self, index: usize, shared: &Shared) {
        let has_selection =
            |file: &&mut FilePane| file.text.as_ref().is_some_and(|text| text.selection.get(&text.body).is_some());
        let current = self.cursor.file(&self.files);
        if let Some(file) = current.map(|index| &mut self.files.all[index]).filter(has_selection) {
            if index < shared.settings().presets.len()
                && let Ok(Some(draft)) = noting::start(UiAction::Note, file, shared)
                && let Some(view) = file.row.view()
            {
                annotating::send_preset(index, view, &mut file.notes.cards.drafts, shared, |_| draft);
            }
        } else if let Some(Noted { view, notes, .. }) = self.files.focused().and_then(|id| self.files.owner_of(id)) {
            commands::choose_answer(index, view, notes, shared);
        }
    }

    /// Puts away one thing: the selection, else the focus on a note and the current change.
    pub fn escape(&mut self) {
        let text = self.cursor.file(&self.files).and_then(|index| self.files.all[index].text.as_mut());
        match text {
            Some(text) if !text.selection.whole().1.is_empty() => return text.selection.clear(),
            Some(text) => text.current = None,
            None => {}
        }
        self.files.unfocus_all_but(None);
    }

    fn try_action(&mut self, ctx: &Context, action: UiAction, shared: &Shared) -> Result<(), Advice> {
        use UiAction::*;
        match action {
            _ if let Some(ends) = scope::ends_for(action) => self.act(ReviewAction::Compare(ends), shared),
            Undo => self.act(ReviewAction::TakeBack(mindle_review::Direction::Undo), shared),
            Redo => self.act(ReviewAction::TakeBack(mindle_review::Direction::Redo), shared),
            NextChange | PreviousChange => self.cursor.step(&mut self.files, &self.scroll, action == NextChange)?,
            FirstChange => self.cursor.step_to_unasked(&mut self.files)?,
            NextNote | PreviousNote => {
                ctx.memory_mut(|memory| memory.stop_text_input());
                let from = self.cursor.file(&self.files);
                let next = noting::next_note(&mut self.files, from, action == NextNote);
                self.go_to_note(next.ok_or("No note is open.")?);
            }
            NoteOnSet => self.start_note_on_set(),
            HoldNotes => self.toggle_holding(shared),
            Approve => self.give(Decision::Approved, shared)?,
            RequestChanges => self.give(Decision::ChangesRequested, shared)?,
            _ if commands::is_for_a_note(action) => self.act_on_note(action, shared)?,
            _ => self.try_on_file(ctx, action, shared)?,
        }
        Ok(())
    }

    fn try_on_file(&mut self, ctx: &Context, action: UiAction, shared: &Shared) -> Result<(), Advice> {
        use UiAction::*;
        let index = self.cursor.file(&self.files).ok_or(NO_FILES)?;
        let last = self.files.all.len() - 1;
        let file = &mut self.files.all[index];
        match action {
            NextFile => self.cursor.go_to_file(&mut self.files, &mut self.scroll, last.min(index + 1)),
            PreviousFile => self.cursor.go_to_file(&mut self.files, &mut self.scroll, index.saturating_sub(1)),
            FoldFile => {
                file.set_folded(!file.is_folded());
                self.cursor.reveal_header(&mut self.scroll);
            }
            ShowSource => file.toggle_source(),
            UnfoldLines => file.toggle_every_line(),
            ShowViewedChanges => {
                let shows_all = file.row.detail.as_ref().is_some_and(|detail| detail.is_narrowed);
                self.act(ReviewAction::ShowAll { path: self.files.path_of(index), shows_all }, shared);
            }
            Copy => self.copy(ctx, index),
            Note | NoteOnFile if file.row.entry.is_symlink() => self.start_note_on_set(),
            Note | NoteOnFile | Suggest | Highlight => {
                if let Some(draft) = noting::start(action, file, shared)? {
                    self.type_in(draft);
                }
            }
            ToggleViewed | KeepAll => self.mark_viewed(index, action == KeepAll, shared)?,
            KeepChange | RevertChange | RevertAll => self.deal_with(index, action, shared)?,
            _ => return Err("That works on a file in a tab of its own. Open this one from its header."),
        }
        Ok(())
    }

    fn mark_viewed(&mut self, index: usize, is_keep: bool, shared: &Shared) -> Result<(), Advice> {
        let file = &self.files.all[index];
        let is_viewed = is_keep || file.row.viewed != Viewed::Yes;
        let goes_on = is_viewed && file.seen.is_settled();
        self.carry_out(index, verbs::mark_viewed(file, is_viewed)?, shared);
        match self.cursor.next_due(&self.files, true).filter(|_| goes_on) {
            Some(next) => self.cursor.go_to_file(&mut self.files, &mut self.scroll, next),
            None => self.cursor.reveal_header(&mut self.scroll),
        }
        Ok(())
    }

    fn deal_with(&mut self, index: usize, action: UiAction, shared: &Shared) -> Result<(), Advice> {
        let file = &self.files.all[index];
        let deed = match action {
            UiAction::KeepChange => verbs::keep_change(file)?,
            _ if !self.files.set.listing.is_of_working_tree() => {
                return Err("Only the working tree can be reverted. Choose a scope that ends there.");
            }
            UiAction::RevertChange => verbs::revert_change(file)?,
            _ => verbs::revert_file(file)?,
        };
        let text = file.text.as_ref().filter(|_| action != UiAction::RevertAll);
        self.cursor.dealt_with = text.and_then(|text| Some((text.body.changes.clone(), text.current?)));
        self.carry_out(index, deed, shared);
        Ok(())
    }

    fn carry_out(&self, index: usize, deed: Deed, shared: &Shared) {
        match (deed, self.files.all[index].row.view()) {
            (Deed::OnSet(action), _) => self.act(action, shared),
            (Deed::OnFile(edit), Some(view)) => shared.edit_document(view, edit),
            (Deed::OnFile(_), None) => {}
        }
    }

    fn give(&mut self, decision: Decision, shared: &Shared) -> Result<(), Advice> {
        let unseen: Vec<_> = (0..self.files.all.len()).filter(|&index| self.files.all[index].is_unseen()).collect();
        if let Some(&first) = unseen.first().filter(|_| shared.reviews_of(self.view()).next().is_some()) {
            let name = self.files.name_of(self.files.all[first].path());
            let others = if unseen.len() > 1 {
                format!(" So have {} further on.", count_of_files(unseen.len() - 1))
            } else {
                String::new()
            };
            self.notices
                .refuse(format!("No verdict was given: {name}, shown here, has changed since you saw it.{others}"));
            self.cursor.go_to_stop(&mut self.files, first, 0);
            return Ok(());
        }
        self.verdict.give(decision, self.view(), Some(Shown::Files(self.listing.settled.clone())), shared)
    }

    fn start_note_on_set(&mut self) {
        let draft = annotating::start_note(&self.files.set.whole, None, &mut self.files.whole.cards.drafts);
        self.type_in(draft);
    }

    fn type_in(&mut self, id: Id) {
        self.files.unfocus_all_but(None);
        if let Some(Noted { notes, .. }) = self.files.owner_of(id) {
            notes.type_in(id);
        }
    }

    fn act_on_note(&mut self, action: UiAction, shared: &Shared) -> Result<(), Advice> {
        let current = self.cursor.file(&self.files);
        let selection = current.and_then(|index| noting::selection_of(&self.files.all[index]));
        let focused = self.files.focused().filter(|_| action != UiAction::AcceptAll);
        let owner = match focused {
            Some(id) => self.files.owner_of(id),
            None => self.files.noted().find(|noted| noted.file == current),
        };
        let Noted { file, view, notes } = owner.ok_or("Choose a note first.")?;
        let selection = selection.filter(|_| file == current).ok_or("Select some text of the note’s file first.");
        commands::perform(action, view, selection, notes, shared)
    }

    /// To stop holding is to send.
    fn toggle_holding(&mut self, shared: &Shared) {
        let held: Vec<_> = self.files.views().filter(|view| view.held_count() > 0).collect();
        self.margin.is_holding = !self.margin.is_holding && held.is_empty();
        for view in held {
            shared.run(view, Action::SendHeld);
        }
    }

    fn copy(&self, ctx: &Context, index: usize) {
        let in_card = self.files.panels().find_map(|notes| notes.cards.bodies.selected_text());
        let in_file = self.files.all[index].text.as_ref().map(|text| {
            let (side, range) = text.selection.whole();
            &text.body.document(side).reading()[range]
        });
        if let Some(text) = in_card.or(in_file).filter(|text| !text.is_empty()) {
            ctx.copy_text(text.to_owned());
        }
    }
}
