//! The actions that concern the current file of a review.

use egui::Context;
use mindle_document::ObjectKind;
use mindle_review::{ReviewAction, Viewed};
use mindle_typeset::media::Source;

use super::ReviewPane;
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::panes::Advice;
use crate::panes::file::verbs::{self, FileCommand};
use crate::panes::file::zoom::Zoom;
use crate::panes::file::{FilePane, noting};
use crate::panes::page::Aim;
use crate::shared::Shared;

const MAX_IMAGES_AT_ONCE: usize = 100;
const NO_TEXT: Advice = "This file shows no text.";

impl ReviewPane {
    pub(super) fn perform_on_file(&mut self, ctx: &Context, action: UiAction, shared: &Shared) -> Result<(), Advice> {
        use UiAction::*;
        let index = self.page.current_file().ok_or(NO_TEXT)?;
        let (tab, is_alone, last) = (self.id(), self.set().is_none(), self.page.files.all.len() - 1);
        let top = self.page.top_offset(index);
        let is_at_top = top == 0;
        let file = &mut self.page.files.all[index];
        match action {
            NextFile if index == last => return Err("This is the last file."),
            NextFile => self.page.go_to(index + 1, Aim::Top),
            PreviousFile if index == 0 && is_at_top => return Err("This is the first file."),
            PreviousFile => self.page.go_to(index.saturating_sub(1), Aim::Top),
            FoldFile => {
                file.set_folded(!file.is_folded());
                self.page.aim_at(index, Aim::Header);
            }
            ShowViewedChanges => {
                let shows_all = file.row.detail.as_ref().is_some_and(|detail| detail.is_narrowed);
                if !shows_all && file.row.viewed != Viewed::InPart {
                    return Err("That is for a file of which you have viewed only a part.");
                }
                shared.act_on_review(tab, ReviewAction::ShowAll { path: file.path().to_owned(), shows_all });
            }
            ToggleGroup => self.page.open_group = file.current_group().filter(|own| Some(*own) != self.page.open_group),
            LoadImages => load_web_images(ctx, file)?,
            OpenInDefaultApp => shared.open_in_default_app(file.path().to_owned()),
            OpenInEditor => shared.open_in_editor(file.path().to_owned(), file.line_in_hand(top)),
            Note | NoteOnFile if file.row.entry.is_symlink() => self.start_note_on_set(),
            Note | NoteOnFile | Suggest | Highlight => {
                if let Some((zoom, text)) = self.page.zoom.take_if(|_| action == Note).zip(file.text.as_mut()) {
                    text.selection.set(text.body.shape.side, zoom.text);
                }
                if let Some(draft) = noting::start(action, file, shared)? {
                    self.type_in(draft);
                }
            }
            ToggleViewed | KeepAll if !is_alone => self.mark_viewed(index, action == KeepAll, shared)?,
            KeepChange | KeepAll | RevertChange | RevertAll => {
                let is_all = matches!(action, KeepAll | RevertAll);
                let command = if matches!(action, KeepChange | KeepAll) {
                    verbs::keep(file, is_all, is_alone)
                } else {
                    verbs::revert(file, is_all)
                }?;
                if !is_all {
                    self.page.deal_with_current();
                }
                self.carry_out(index, command, shared);
            }
            _ => return Err("That does not apply to a file."),
        }
        Ok(())
    }

    fn mark_viewed(&mut self, index: usize, is_keep: bool, shared: &Shared) -> Result<(), Advice> {
        let file = &self.page.files.all[index];
        let is_viewed = is_keep || file.row.viewed != Viewed::Yes;
        let goes_on = is_viewed && file.seen.is_settled();
        self.carry_out(index, verbs::mark_viewed(file, is_viewed)?, shared);
        match self.page.next_due(true).filter(|_| goes_on) {
            Some(next) => self.page.go_to(next, Aim::Top),
            None => self.page.aim_at(index, Aim::Header),
        }
        Ok(())
    }

    fn carry_out(&self, index: usize, command: FileCommand, shared: &Shared) {
        match (command, self.page.files.all[index].view()) {
            (FileCommand::OnReview(action), _) => shared.act_on_review(self.id(), action),
            (FileCommand::OnText(edit), Some(view)) => shared.edit_document(view, edit),
            (FileCommand::OnText(_), None) => {}
        }
    }

    /// What a click would do, for the keyboard. In a set, with no link or picture selected, it opens the file in a tab.
    pub(super) fn open_selection(&mut self, ctx: &Context) -> Option<Intent> {
        let file = self.page.file()?;
        let selected = file.shown_text().and_then(|text| Some((&text.body, text.selection.get(&text.body)?)));
        let (figure, link) = selected.map_or((None, None), |(body, (side, range))| {
            let document = body.document(side);
            (
                body.flow().and_then(|_| body.sheets[side].figure_at(document, range.start)),
                document.link_at(range.start),
            )
        });
        match (figure, link) {
            (Some(figure), _) if figure.is_unasked() => figure.slot.fetch(ctx),
            (_, Some(link)) => return Some(Intent::FollowLink(file.view()?.clone(), link.into_owned())),
            (Some(figure), _) if figure.can_zoom() => self.page.zoom = Some(Zoom::new(figure)),
            _ if self.set().is_some() => return Some(Intent::Act(UiAction::OpenInTab)),
            _ => return Some(Intent::say("There is no link or picture at the start of the selection.")),
        }
        None
    }
}

fn load_web_images(ctx: &Context, file: &FilePane) -> Result<(), Advice> {
    const NO_IMAGES: Advice = "This document has no images on the web.";
    let flow = file.body().and_then(|body| body.flow()).ok_or(NO_IMAGES)?;
    let mut count = 0;
    for object in flow.document.objects(&(0..usize::MAX)) {
        if let ObjectKind::Image(image) = &object.kind
            && matches!(flow.base.image(&image.target), Source::Web(_))
            && count < MAX_IMAGES_AT_ONCE
            && let Some(figure) = flow.figure(ctx, object, 0.0)
        {
            figure.slot.fetch(ctx);
            count += 1;
        }
    }
    if count == 0 { Err(NO_IMAGES) } else { Ok(()) }
}
