//! Editing the source of some blocks where they stand, or of the whole file. The text is a draft until it is saved.

use egui::{Area, Rect, ScrollArea, Ui, pos2};
use mindle_document::with_plain_line_ends;
use mindle_library::{Draft, Purpose};
use mindle_typeset::look::{Face, Family};

use super::Tab;
use super::commands::Advice;
use crate::actions::UiAction;
use crate::shared::Shared;
use crate::widgets::{Button, Field, floating, label, row, wrapped};

/// The field lays out all its text.
const MAX_BYTES: usize = 512 << 10;

impl Tab {
    pub(super) fn start_editing(&mut self) -> Result<(), Advice> {
        self.editor_wants_keyboard = true;
        if self.board.drafts.source_edit().is_some() {
            return Ok(());
        }
        let (document, selection) = (self.view.document.clone(), self.selection());
        let range = selection.as_ref().map(|selection| document.source_of_blocks(selection));
        let shown = range.clone().map_or(document.source(), |range| &document.source()[range]);
        if shown.len() > MAX_BYTES {
            return Err("That is too much to edit here. Select the passage that you want to change.");
        }
        let purpose = Purpose::Source { original: shown.to_owned(), start: range.map(|range| range.start) };
        let id = self.board.drafts.add(Draft::new(purpose, with_plain_line_ends(shown)));
        if let Some((entry, selection)) = self.board.drafts.get_mut(id).zip(selection) {
            entry.range = document.blocks()[document.block_at(selection.start)].text.clone();
        }
        self.selector.clear();
        self.find.is_open = false;
        Ok(())
    }

    pub(super) fn show_editor(&mut self, ui: &Ui, shared: &Shared) {
        let Some(entry) = self.board.drafts.source_edit().filter(|entry| !entry.is_sending) else { return };
        let Purpose::Source { original: shown, start } = &entry.draft.purpose else { return };
        let (theme, viewport, id, is_whole) =
            (shared.theme, ui.max_rect().shrink(10.0), entry.draft.id, start.is_none());
        let (mut text, failure) = (entry.draft.text.clone(), entry.failure.as_ref().map(ToString::to_string));
        let is_untouched = text == with_plain_line_ends(shown);
        let width =
            if is_whole { viewport.width() } else { (self.page.flow.typography.width + 28.0).min(viewport.width()) };
        let top = if is_whole { viewport.top() } else { self.page.y_of(entry.range.start) - 10.0 };
        let room = viewport.height() - if failure.is_some() { 110.0 } else { 66.0 };

        let field_id = egui::Id::unique(("source", id));
        let area =
            Area::new(field_id.with("area")).fixed_pos(pos2(viewport.center().x - width / 2.0, top)).fade_in(false);
        let content = |ui: &mut Ui| {
            ui.set_width(width - 28.0);
            if ui.is_sizing_pass() {
                ui.request_discard("the editor must have the keyboard before the next key");
            } else if std::mem::take(&mut self.editor_wants_keyboard) {
                Field::focus(ui, field_id, if is_whole { "" } else { &text }, false);
            }
            let field = Field {
                face: Face::new(Family::Mono, 13.5),
                rows: Some(2),
                is_editor: true,
                ..Field::line(field_id, &mut text, "Source")
            };
            let scroll =
                ScrollArea::vertical().max_height(room).min_scrolled_height(room).auto_shrink([false, !is_whole]);
            let typed = scroll.show(ui, |ui| field.show(ui)).inner;
            failure
                .as_ref()
                .map(|failure| wrapped(ui, &format!("{failure} Your text is kept here."), Face::SMALL, theme.danger));
            let keys = format!("{} saves", UiAction::OpenSelection.keys().unwrap_or_default());
            let buttons =
                |ui: &mut Ui| [Button::primary("Save"), Button::quiet("Discard")].map(|it| ui.add(it).clicked());
            (row(ui, 28.0, buttons, |ui| drop(label(ui, &keys, Face::SMALL, theme.muted))), typed)
        };
        let bounds = Rect::from_x_y_ranges(ui.max_rect().x_range(), viewport.y_range());
        let ([saves, discards], typed) =
            area.constrain_to(bounds).show(ui, |ui| floating(theme, 13).show(ui, content).inner).inner;
        if typed.response.changed() {
            self.board.drafts.set_text(id, text);
        }
        if saves || typed.is_submitted {
            self.board.drafts.commit(id, &self.view, shared);
        } else if discards || (typed.is_escaped && is_untouched) {
            self.board.drafts.remove(id);
        } else if !typed.is_escaped {
            return;
        }
        typed.response.surrender_focus();
        ui.request_repaint();
    }
}
