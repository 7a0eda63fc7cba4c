//! The actions that concern a whole review, each handed to the part that does it.

use egui::Context;
use mindle_agents::Decision;
use mindle_library::{Action, Basis};
use mindle_review::{Direction, ReviewAction};
use mindle_sidecar::Id;

use super::{ReviewPane, scope};
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::panes::Advice;
use crate::panes::file::noting;
use crate::panes::file::text::Text;
use crate::panes::notes::{annotating, commands};
use crate::panes::page::Page;
use crate::panes::page::files::Noted;
use crate::shared::Shared;

impl ReviewPane {
    /// The earlier version that is open, or else the review's own.
    pub fn shown_page(&self) -> &Page {
        self.history.past.as_ref().and_then(|past| past.page()).unwrap_or(&self.page)
    }

    pub fn shown_page_mut(&mut self) -> &mut Page {
        self.history.past.as_mut().and_then(|past| past.page_mut()).unwrap_or(&mut self.page)
    }

    /// [`ReviewPane::why_not`] has had nothing against it.
    pub fn perform(&mut self, ctx: &Context, action: UiAction, shared: &Shared) -> Option<Intent> {
        self.shown_page_mut().prepare(ctx, shared);
        let result = match action {
            _ if action.only_reads() => perform_on_page(ctx, action, self.shown_page_mut()),
            UiAction::OpenSelection if self.page.edited_file().is_some() => {
                self.page.stop_editing(shared);
                ctx.memory_mut(|memory| memory.stop_text_input());
                Ok(())
            }
            UiAction::OpenSelection => return self.open_selection(ctx),
            UiAction::OpenInTab => return self.page.file().map(|file| Intent::Visit(file.path().to_owned())),
            UiAction::ShowDefinition => return self.page.file()?.selected_name().map(Intent::ShowName),
            UiAction::EditSource => return self.page.start_editing().err().map(Intent::Say),
            _ => self.try_action(ctx, action, shared),
        };
        result.err().map(Intent::say)
    }

    /// Sends one of the answers that the focused note offers.
    pub fn choose_answer(&mut self, index: usize, shared: &Shared) {
        let is_in_sight = self.history.past.is_none() && self.page.zoom.is_none();
        let focused = self.page.files.focused().filter(|_| is_in_sight);
        if let Some(Noted { view, notes, .. }) = focused.and_then(|id| self.page.files.owner_of(id)) {
            commands::choose_answer(index, view, notes, shared);
        }
    }

    fn send_preset(&mut self, index: usize, shared: &Shared) -> Result<(), Advice> {
        shared.settings().presets.get(index).ok_or("You have no such preset note. Add one in Settings.")?;
        let has_choice = |text: &Text| text.selected_in_file().is_some() || text.region.chosen.is_some();
        let file = self.page.file_mut().filter(|file| file.shown_text().is_some_and(has_choice));
        let file = file.ok_or("Select some text first.")?;
        if let Some((draft, view)) = noting::start(UiAction::Note, file, shared)?.zip(file.row.view()) {
            annotating::send_preset(index, view, &mut file.notes.cards.drafts, draft, shared);
        }
        self.page.find.is_open = false;
        Ok(())
    }

    /// Puts away one thing: what the page has open, else an earlier version, else the focus on a note and the current change.
    pub fn escape(&mut self) {
        if !self.verdict.close() && !self.shown_page_mut().escape() && self.history.past.take().is_none() {
            self.page.files.focus(None);
            self.page.leave_changes();
        }
    }

    fn try_action(&mut self, ctx: &Context, action: UiAction, shared: &Shared) -> Result<(), Advice> {
        use UiAction::*;
        match action {
            _ if let Some(ends) = scope::ends_for(action).filter(|_| self.set().is_some()) => {
                shared.act_on_review(self.id(), ReviewAction::Compare(ends))
            }
            CompareWithVerdict => shared.run(self.view(), Action::CompareWith(Basis::Verdict)),
            TakeTurnBack => self.take_turn_back(shared)?,
            CompareWithAccepted => shared.run(self.view(), Action::CompareWith(Basis::Accepted)),
            Undo => shared.act_on_review(self.id(), ReviewAction::TakeBack(Direction::Undo)),
            Redo => shared.act_on_review(self.id(), ReviewAction::TakeBack(Direction::Redo)),
            EarlierVersion | LaterVersion => {
                self.history.wanted_step = Some(if action == EarlierVersion { -1 } else { 1 })
            }
            BackToNow => self.history.past = None,
            RestoreVersion => self.history.restore(&self.page, shared)?,
            ForgetHistory => self.notices.ask_to_forget(),
            FirstChange => self.page.step_to_unasked()?,
            NextNote | PreviousNote => {
                ctx.memory_mut(|memory| memory.stop_text_input());
                let next = self.next_note(action == NextNote).ok_or("No note is open.")?;
                self.go_to_note(next);
            }
            NoteOnSet => self.start_note_on_set(),
            Note if self.start_note_on_message().is_some() => {}
            Note if let Some(started) = self.start_note_on_fact() => started?,
            Preset(index) => self.send_preset(index, shared)?,
            AcceptAnswer => self.accept_answer(shared)?,

            HoldNotes => self.notes.toggle_holding(&mut self.page.files, shared),
            ToggleList => self.notes.toggle_list(&mut self.page.files),
            Save => self.page.save_edit(shared),
            FinishReview => self.verdict.toggle(),
            Approve => self.give(ctx, Decision::Approved, shared)?,
            RequestChanges => self.give(ctx, Decision::ChangesRequested, shared)?,
            _ if commands::is_for_a_note(action) => self.act_on_note(action, shared)?,
            _ => self.perform_on_file(ctx, action, shared)?,
        }
        Ok(())
    }

    pub(super) fn start_note_on_set(&mut self) {
        let draft = annotating::start_note(&self.review, None, &mut self.page.files.whole.cards.drafts);
        self.type_in(draft);
    }

    pub(super) fn type_in(&mut self, id: Id) {
        self.page.find.is_open = false;
        self.page.files.unfocus_all_but(Some(id));
        if let Some(Noted { notes, .. }) = self.page.files.owner_of(id) {
            notes.type_in(id);
        }
    }

    fn act_on_note(&mut self, action: UiAction, shared: &Shared) -> Result<(), Advice> {
        let current = self.page.current_file();
        let selection = self.page.file().and_then(|file| file.shown_text()?.selected_in_file());
        let files = &mut self.page.files;
        let owner = match files.focused().filter(|_| action != UiAction::AcceptAll) {
            Some(id) => files.owner_of(id),
            None => files.noted().find(|noted| noted.file == current),
        };
        let Noted { file, view, notes } = owner.ok_or("Choose a note first.")?;
        let selection = selection.filter(|(side, _)| file == current && *side == mindle_document::Side::After);
        commands::perform(
            action,
            view,
            selection.map(|(_, range)| range).ok_or("Select some text of the note’s file first."),
            notes,
            shared,
        )?;
        if action == UiAction::Reattach {
            self.page.clear_selection();
        }
        Ok(())
    }
}

/// Those that work on an earlier version too.
fn perform_on_page(ctx: &Context, action: UiAction, page: &mut Page) -> Result<(), Advice> {
    use UiAction::*;
    match action {
        NextChange | PreviousChange => page.step(action == NextChange)?,
        Find => page.open_find(),
        ToggleCaret => page.toggle_caret(),
        FindNext | FindPrevious => page.step_to_match(action == FindNext),
        SelectAll => {
            let text = page
                .file_mut()
                .filter(|file| !file.is_folded())
                .and_then(|file| file.text.as_mut())
                .ok_or("This file shows no text.")?;
            let side = text.body.shape.side;
            text.selection.set(side, 0..text.body.document(side).reading().len());
        }
        Copy => {
            let in_card = page.files.notes().find_map(|notes| notes.cards.bodies.selected_text());
            let in_card = in_card.or(page.overview.messages.selected_text()).map(Into::into);
            let words = in_card.or_else(|| Some(page.file()?.shown_text()?.selected_words()));
            ctx.copy_text(words.filter(|words| !words.is_empty()).ok_or("Select some text first.")?.into_owned());
        }
        ShowSource | UnfoldLines => {
            page.keep_place();
            let file = page.file_mut().ok_or("No file differs here.")?;
            if action == ShowSource { file.toggle_source() } else { file.toggle_every_line() }
        }
        _ => {}
    }
    Ok(())
}
