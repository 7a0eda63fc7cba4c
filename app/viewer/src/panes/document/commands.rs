//! The actions that concern one document, each handed to the part that does it.

use egui::Context;
use mindle_agents::Decision;
use mindle_document::ObjectKind;
use mindle_library::{Action, Basis};
use mindle_review::Shown;
use mindle_sidecar::Id;
use mindle_typeset::media::Source;

use super::zoom::Zoom;
use super::{Advice, DocumentPane, Reading, editor};
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::panes::notes::{annotating, commands};
use crate::shared::Shared;

const MAX_IMAGES_AT_ONCE: usize = 100;

impl DocumentPane {
    pub fn perform(&mut self, ctx: &Context, action: UiAction, shared: &Shared) -> Option<Intent> {
        let result = match action {
            UiAction::EarlierVersion | UiAction::LaterVersion => {
                self.history.step(ctx, &self.reading, action == UiAction::EarlierVersion, shared)
            }
            UiAction::BackToNow => self.history.past.take().map(drop).ok_or("This is the file as it is now."),
            UiAction::RestoreVersion => self.restore(shared),
            _ if let Some(past) = &mut self.history.past => past.perform(ctx, action),
            UiAction::OpenSelection if self.notes.cards.drafts.source_edit().is_some() => self.save(ctx, shared),
            UiAction::Save => self.save(ctx, shared),
            UiAction::OpenSelection => return self.open_selection(ctx),
            UiAction::EditSource => return self.start_editing(shared),
            _ => self.try_action(ctx, action, shared),
        };
        result.err().map(Intent::say)
    }

    /// Puts a preset note on the selection, or else sends an answer that the focused note offers.
    pub fn press_digit(&mut self, index: usize, shared: &Shared) {
        let view = self.view().clone();
        if self.history.past.is_some() || self.zoom.is_some() {
            return;
        }
        let removed = self.reading.removed_selection();
        let selection = self.reading.selection();
        let region = self.reading.region.chosen.filter(|_| selection.is_none());
        if removed.is_none() && selection.is_none() && region.is_none() {
            commands::choose_answer(index, &view, &self.notes, shared);
            return;
        }
        let start = |drafts: &mut _| match removed {
            Some(removed) => annotating::start_on_removed(&view, removed, false, drafts),
            None if let Some(region) = region => annotating::start_on_region(&view, region, drafts),
            None => annotating::start_note(&view, selection, drafts),
        };
        if annotating::send_preset(index, &view, &mut self.notes.cards.drafts, shared, start) {
            self.reading.clear_selection();
            self.find.is_open = false;
        }
    }

    fn restore(&mut self, shared: &Shared) -> Result<(), Advice> {
        let edit = self.history.past.as_mut().and_then(|past| past.restoration());
        shared.edit_document(&self.reading.view, edit.ok_or("Open a version from the history first.")?);
        self.history.past = None;
        Ok(())
    }

    /// Puts away one thing: an earlier version, a zoomed picture, else the find bar, else the selection, else the focus on a note.
    pub fn escape(&mut self) {
        if let Some(past) = &mut self.history.past {
            if !past.escape() {
                self.history.past = None;
            }
        } else if self.zoom.is_some() {
            self.zoom = None;
        } else if self.find.is_open {
            self.find.is_open = false;
        } else if !self.reading.has_selection() && self.reading.region.chosen.is_none() {
            self.notes.attention.focus(None);
            self.changes.leave();
        } else {
            self.reading.clear_selection();
        }
    }

    fn try_action(&mut self, ctx: &Context, action: UiAction, shared: &Shared) -> Result<(), Advice> {
        let view = self.view().clone();
        if action == UiAction::Note
            && let Some(zoom) = self.zoom.take()
        {
            self.reading.selector.set(zoom.text);
        }
        let selection = self.reading.selection().ok_or("Select some text first.");
        let drafts = &mut self.notes.cards.drafts;
        match action {
            UiAction::Undo => {
                shared.act_on_review(view.id, mindle_review::ReviewAction::TakeBack(mindle_review::Direction::Undo))
            }
            UiAction::Redo => {
                shared.act_on_review(view.id, mindle_review::ReviewAction::TakeBack(mindle_review::Direction::Redo))
            }
            UiAction::Copy => self.copy(ctx),
            UiAction::SelectAll => self.reading.selector.set(0..view.document.reading().len()),
            UiAction::Find => self.find.open(&self.reading),
            UiAction::FindNext => self.find.step(&mut self.reading, true),
            UiAction::FindPrevious => self.find.step(&mut self.reading, false),
            UiAction::Note | UiAction::Suggest if let Some(removed) = self.reading.removed_selection() => {
                let draft = annotating::start_on_removed(&view, removed, action == UiAction::Suggest, drafts);
                self.start_typing(draft);
            }
            UiAction::Note if let Some(region) = self.reading.region.chosen.filter(|_| selection.is_err()) => {
                let draft = annotating::start_on_region(&view, region, drafts);
                self.start_typing(draft);
            }
            UiAction::Note => {
                let draft = annotating::start_note(&view, selection.ok(), drafts);
                self.start_typing(draft);
            }
            UiAction::NoteOnFile => {
                let draft = annotating::start_note(&view, None, drafts);
                self.start_typing(draft);
            }
            UiAction::Suggest => {
                let draft = annotating::start_suggestion(&view, selection?, drafts);
                self.start_typing(draft);
            }
            UiAction::Highlight => {
                annotating::highlight(&view, selection?, shared);
                self.reading.clear_selection();
            }
            UiAction::NextNote => self.step_note(ctx, true),
            UiAction::PreviousNote => self.step_note(ctx, false),
            _ if commands::is_for_a_note(action) => {
                commands::perform(action, &view, selection, &mut self.notes, shared)?;
                if action == UiAction::Reattach {
                    self.reading.clear_selection();
                }
            }
            UiAction::FirstChange => self.changes.start(&mut self.reading)?,
            UiAction::CompareWithVerdict if view.verdict_count() == 0 => {
                return Err("You have given no verdict on this file.");
            }
            UiAction::CompareWithVerdict => shared.run(&view, Action::CompareWith(Basis::Verdict)),
            UiAction::CompareWithAccepted => shared.run(&view, Action::CompareWith(Basis::Accepted)),
            UiAction::NextChange => self.changes.step(&mut self.reading, true)?,
            UiAction::PreviousChange => self.changes.step(&mut self.reading, false)?,
            UiAction::KeepChange | UiAction::RevertChange | UiAction::KeepAll | UiAction::RevertAll => {
                shared.edit_document(&view, self.changes.edit_for(action, &view)?);
            }
            UiAction::HoldNotes => self.notes.toggle_holding(&view, shared),
            UiAction::Approve => {
                self.verdict.give(Decision::Approved, &view, shared.shown_text(&view).map(Shown::Text), shared)?
            }
            UiAction::RequestChanges => self.verdict.give(
                Decision::ChangesRequested,
                &view,
                shared.shown_text(&view).map(Shown::Text),
                shared,
            )?,
            UiAction::ForgetHistory => self.notices.ask_to_forget(),
            UiAction::LoadImages => load_web_images(ctx, &self.reading)?,
            UiAction::ToggleList => self.notes.toggle_list(),
            _ => return Err("That works in a folder’s changes. Choose Review Changes first."),
        }
        Ok(())
    }

    fn start_typing(&mut self, draft: Id) {
        self.notes.type_in(draft);
        self.reading.clear_selection();
        self.find.is_open = false;
    }

    fn save(&mut self, ctx: &Context, shared: &Shared) -> Result<(), Advice> {
        editor::save(&self.reading.view, &mut self.notes.cards.drafts, shared)?;
        ctx.memory_mut(|memory| memory.stop_text_input());
        Ok(())
    }

    fn start_editing(&mut self, shared: &Shared) -> Option<Intent> {
        if let Err(reason) = self.editor.start(&self.reading, &mut self.notes.cards.drafts, shared) {
            return Some(Intent::Say(reason));
        }
        self.reading.clear_selection();
        self.find.is_open = false;
        None
    }

    fn step_note(&mut self, ctx: &Context, is_forward: bool) {
        ctx.memory_mut(|memory| memory.stop_text_input());
        if let Some(id) = self.notes.next_note(self.view(), self.reading.top_offset(), is_forward) {
            self.go_to_note(id);
        }
    }

    /// What a click would do, for the keyboard.
    fn open_selection(&mut self, ctx: &Context) -> Option<Intent> {
        let Some(selection) = self.reading.selection() else {
            return Some(Intent::say("Select a link or a picture first."));
        };
        let document = &self.reading.view.document;
        match (self.reading.page.sheet.figure_at(document, selection.start), document.link_at(selection.start)) {
            (Some(figure), _) if figure.is_unasked() => figure.slot.fetch(ctx),
            (_, Some(link)) => return Some(Intent::FollowLink(link.into_owned())),
            (Some(figure), _) if figure.can_zoom() => self.zoom = Some(Zoom::new(figure)),
            _ => return Some(Intent::say("There is no link or picture at the start of the selection.")),
        }
        None
    }

    fn copy(&self, ctx: &Context) {
        let text = self.notes.cards.bodies.selected_text().map_or(self.reading.selected_text(), Into::into);
        if !text.is_empty() {
            ctx.copy_text(text.into_owned());
        }
    }
}

fn load_web_images(ctx: &Context, Reading { view, page, .. }: &Reading) -> Result<(), Advice> {
    let mut count = 0;
    for object in view.document.objects(&(0..usize::MAX)) {
        if let ObjectKind::Image(image) = &object.kind
            && matches!(page.flow.base.image(&image.target), Source::Web(_))
            && count < MAX_IMAGES_AT_ONCE
            && let Some(figure) = page.flow.figure(ctx, object, 0.0)
        {
            figure.slot.fetch(ctx);
            count += 1;
        }
    }
    if count == 0 { Err("This document has no images on the web.") } else { Ok(()) }
}
