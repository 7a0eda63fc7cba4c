//! Editing the source of some blocks where they stand, or of the whole file. The text is a draft until it is saved.

use egui::{Area, Rect, ScrollArea, Ui, pos2};
use mindle_document::with_plain_line_ends;
use mindle_library::{Draft, Purpose};
use mindle_typeset::look::{Face, Family};

use super::Reading;
use crate::actions::UiAction;
use crate::cards::Drafts;
use crate::shared::Shared;
use crate::widgets::{Button, Field, floating, label, row, wrapped};

/// The field lays out all its text.
const MAX_BYTES: usize = 512 << 10;

#[derive(Default)]
pub struct SourceEditor {
    wants_keyboard: bool,
}

impl SourceEditor {
    pub fn take_keyboard(&mut self) {
        self.wants_keyboard = true;
    }

    /// Fails with the reason that the text cannot be edited.
    pub fn start(&mut self, reading: &Reading, drafts: &mut Drafts) -> Result<(), String> {
        if let Some(reason) = reading.view.why_not_editable() {
            return Err(reason);
        }
        self.take_keyboard();
        if drafts.source_edit().is_some() {
            return Ok(());
        }
        let document = &reading.view.document;
        let selection = reading.selection();
        let range = selection.as_ref().map(|selection| document.source_of_blocks(selection));
        let original = range.as_ref().map_or(document.source(), |range| document.source_text(range));
        if original.len() > MAX_BYTES {
            let limit = MAX_BYTES >> 10;
            return Err(format!(
                "The editor takes up to {limit} KB at a time. Select the passage that you want to change."
            ));
        }
        let start = range.map(|range| range.start);
        let purpose =
            Purpose::Source { original: original.to_owned(), start, base: Some(document.clone()), wins_over: None };
        let id = drafts.add(Draft::new(purpose, with_plain_line_ends(original)));
        if let (Some(entry), Some(selection)) = (drafts.get_mut(id), selection) {
            entry.range = document.blocks()[document.block_at(selection.start)].text.clone();
        }
        Ok(())
    }

    pub fn show(&mut self, ui: &Ui, Reading { view, page, .. }: &Reading, drafts: &mut Drafts, shared: &Shared) {
        let Some(entry) = drafts.source_edit().filter(|entry| !entry.is_sending) else { return };
        let Purpose::Source { original, start, .. } = &entry.draft.purpose else { return };
        let theme = shared.theme;
        let id = entry.draft.id;
        let failure = &entry.failure;
        let mut text = entry.draft.text.clone();
        let is_whole = start.is_none();
        let is_untouched = text == with_plain_line_ends(original);
        let viewport = ui.max_rect().shrink(10.0);
        let width = if is_whole { viewport.width() } else { (page.flow.typography.width + 28.0).min(viewport.width()) };
        let top = if is_whole { viewport.top() } else { page.y_of(entry.range.start) - 10.0 };
        let room = viewport.height() - if failure.is_some() { 110.0 } else { 66.0 };

        let field_id = egui::Id::unique(("source", id));
        let area =
            Area::new(field_id.with("area")).fixed_pos(pos2(viewport.center().x - width / 2.0, top)).fade_in(false);
        let content = |ui: &mut Ui| {
            ui.set_width(width - 28.0);
            if ui.is_sizing_pass() {
                ui.request_discard("the editor must have the keyboard before the next key");
            } else if self.wants_keyboard {
                self.wants_keyboard = false;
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
            if let Some(failure) = failure {
                wrapped(ui, &format!("{failure} Your text is kept here."), Face::SMALL, theme.danger);
            }
            let keys = format!("{} saves", UiAction::OpenSelection.keys().unwrap_or_default());
            let buttons =
                |ui: &mut Ui| [Button::primary("Save"), Button::quiet("Discard")].map(|it| ui.add(it).clicked());
            (row(ui, 28.0, buttons, |ui| label(ui, &keys, Face::SMALL, theme.muted)), typed)
        };
        let bounds = Rect::from_x_y_ranges(ui.max_rect().x_range(), viewport.y_range());
        let ([saves, discards], typed) =
            area.constrain_to(bounds).show(ui, |ui| floating(theme, 13).show(ui, content).inner).inner;
        if typed.response.changed() {
            drafts.set_text(id, text);
        }
        if saves || typed.is_submitted {
            drafts.commit(id, view, shared);
        } else if discards || (typed.is_escaped && is_untouched) {
            drafts.remove(id);
        } else if !typed.is_escaped {
            return;
        }
        typed.response.surrender_focus();
        ui.request_repaint();
    }
}
