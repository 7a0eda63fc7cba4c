//! The actions that concern one tab.

use std::ops::Range;

use egui::Context;
use mindle_agents::Decision;
use mindle_document::{Object, ObjectKind, Passage, with_plain_line_ends};
use mindle_library::{Action as Command, Draft, Purpose};
use mindle_notes::{Change, Note, Target};
use mindle_sidecar::{Anchor, Id};
use mindle_typeset::media::Source;

use super::Tab;
use crate::actions::UiAction;
use crate::panes::document::notes::acceptance;
use crate::shared::Shared;

/// Why an action did nothing, as advice.
pub type Advice = &'static str;

const MAX_IMAGES_AT_ONCE: usize = 100;
const SELECT_FIRST: Advice = "Select some text first.";

impl Tab {
    pub fn perform(&mut self, ctx: &Context, action: UiAction, shared: &Shared) -> Result<(), Advice> {
        let view = self.view.clone();
        match action {
            UiAction::Undo => shared.run(&view, Command::Undo),
            UiAction::Redo => shared.run(&view, Command::Redo),
            UiAction::Copy => self.copy(ctx),
            UiAction::SelectAll => self.selector.set(0..view.document.reading().len()),
            UiAction::Find => self.open_find(),
            UiAction::FindNext | UiAction::FindPrevious => self.find_again(action == UiAction::FindNext),
            UiAction::Note => self.start_note(),
            UiAction::Highlight => self.highlight(shared)?,
            UiAction::NextNote | UiAction::PreviousNote => {
                ctx.memory_mut(|memory| memory.stop_text_input());
                self.board.step(&view, self.top_offset(), action == UiAction::NextNote);
            }
            UiAction::Reply => self.board.type_in(self.focused_note()?.annotation.id),
            UiAction::Resolve => {
                let note = self.focused_note()?.annotation;
                let change = if note.is_open() { Change::Resolve { on_behalf_of: None } } else { Change::Reopen };
                shared.change(&view, note.id, change);
            }
            UiAction::Reattach => {
                let target = self.target(self.selection().ok_or(SELECT_FIRST)?);
                shared.change(&view, self.focused_note()?.annotation.id, Change::Reattach(target));
                self.selector.clear();
            }
            UiAction::DeleteNote => {
                shared.change(&view, self.focused_note()?.annotation.id, Change::Delete { message: None })
            }
            UiAction::Suggest => self.start_suggestion()?,
            UiAction::AcceptSuggestion => {
                let revision = acceptance(&view, self.focused_note()?.annotation);
                shared.edit_document(&view, revision.ok_or("This note has no suggestion to accept.")?);
            }
            UiAction::EditSource => self.start_editing()?,
            UiAction::NextChange | UiAction::PreviousChange => self.step_change(action == UiAction::NextChange)?,
            UiAction::KeepChange | UiAction::RevertChange | UiAction::KeepAll | UiAction::RevertAll => {
                self.settle_changes(action, shared)?
            }
            UiAction::HoldNotes => self.board.toggle_holding(&view, shared),
            UiAction::Approve => self.give_verdict(Decision::Approved, shared)?,
            UiAction::RequestChanges => self.give_verdict(Decision::ChangesRequested, shared)?,
            UiAction::OpenSelection => self.open_selection(ctx)?,
            UiAction::LoadImages => self.load_web_images(ctx)?,
            UiAction::ToggleList => self.board.toggle_list(),
            _ => {}
        }
        Ok(())
    }

    /// Puts away one thing: a zoomed picture, else the find bar, else the selection, else the focus on a note.
    pub fn escape(&mut self) {
        if self.zoom.is_some() {
            self.zoom = None;
        } else if self.find.is_open {
            self.find.is_open = false;
        } else if self.selector.range.is_empty() {
            self.board.focus(None);
            self.change = None;
        } else {
            self.selector.clear();
        }
    }

    pub(super) fn selection(&self) -> Option<Range<usize>> {
        Some(self.view.document.trimmed(self.selector.range.clone())).filter(|range| !range.is_empty())
    }

    pub(super) fn top_offset(&self) -> usize {
        self.page.place().map_or(0, |(offset, _)| offset)
    }

    pub(super) fn focused_note(&self) -> Result<Note<'_>, Advice> {
        self.board.focused.and_then(|id| self.view.note(id)).ok_or("Choose a note first.")
    }

    /// What a click would do, for the keyboard.
    fn open_selection(&mut self, ctx: &Context) -> Result<(), Advice> {
        let offset = self.selection().ok_or("Select a link or a picture first.")?.start;
        match (self.page.sheet.figure_at(&self.view.document, offset), self.view.document.link_at(offset)) {
            (Some(figure), _) if figure.is_unasked() => figure.slot.fetch(ctx),
            (_, Some(link)) => self.board.to_follow = Some(link.into_owned()),
            (Some(figure), _) if figure.can_zoom() => self.page.flow.to_zoom = Some(figure.clone()),
            _ => return Err("There is no link or picture at the start of the selection."),
        }
        Ok(())
    }

    fn load_web_images(&self, ctx: &Context) -> Result<(), Advice> {
        let is_on_web = |object: &&Object| matches!(&object.kind, ObjectKind::Image(image) if matches!(self.page.flow.base.image(&image.target), Source::Web(_)));
        let images = self.view.document.objects(&(0..usize::MAX)).iter().filter(is_on_web).take(MAX_IMAGES_AT_ONCE);
        let count = images.map(|image| self.page.flow.figure(ctx, image, 0.0).slot.fetch(ctx)).count();
        if count == 0 { Err("This document has no images on the web.") } else { Ok(()) }
    }

    fn target(&self, range: Range<usize>) -> Target {
        Target::Selection { document: self.view.document.clone(), range }
    }

    fn copy(&self, ctx: &Context) {
        let text =
            self.board.bodies.selected_text().unwrap_or(&self.view.document.reading()[self.selector.range.clone()]);
        if !text.is_empty() {
            ctx.copy_text(text.to_owned());
        }
    }

    /// A draft that was put away on the same passage is taken up again.
    fn start_note(&mut self) {
        let (selection, drafts) = (self.selection(), &mut self.board.drafts);
        let is_here = |purpose: &Purpose, range: &Range<usize>| match purpose {
            Purpose::Note(Target::Anchor(anchor)) if anchor.is_whole_document() => selection.is_none(),
            Purpose::Note(_) => selection.as_ref() == Some(range),
            _ => false,
        };
        let waiting = drafts
            .iter()
            .find(|it| !it.is_sending && !it.draft.is_suggestion && is_here(&it.draft.purpose, &it.range))
            .map(|it| it.draft.id);
        let id = waiting.unwrap_or_else(|| {
            let target = selection.clone().map_or(Target::Anchor(Anchor::default()), |range| self.target(range));
            self.board.drafts.add(Draft::new(Purpose::Note(target), String::new()))
        });
        self.board.type_in(id);
        self.selector.clear();
        self.find.is_open = false;
    }

    fn start_suggestion(&mut self) -> Result<(), Advice> {
        let (range, document) = (self.selection().ok_or(SELECT_FIRST)?, &self.view.document);
        let source = with_plain_line_ends(&document.source()[document.source_range(&Passage::reading(range.clone()))]);
        let id = self
            .board
            .drafts
            .add(Draft { is_suggestion: true, ..Draft::new(Purpose::Note(self.target(range)), source) });
        self.board.type_in(id);
        self.selector.clear();
        self.find.is_open = false;
        Ok(())
    }

    /// On exactly a highlight of one's own, it takes that highlight away.
    fn highlight(&mut self, shared: &Shared) -> Result<(), Advice> {
        let range = self.selection().ok_or(SELECT_FIRST)?;
        let is_same = |note: &Note<'_>| {
            let annotation = note.annotation;
            note.reading().as_ref() == Some(&range)
                && annotation.is_plain_highlight()
                && annotation.written_by() == shared.me()
        };
        let command = match self.view.notes().find(is_same) {
            Some(note) => Command::change(note.annotation.id, Change::Delete { message: None }),
            None => Command::Annotate { id: Id::random(), target: self.target(range), note: "".into() },
        };
        shared.run(&self.view, command);
        self.selector.clear();
        Ok(())
    }
}
