//! Editing, from ⌘E until Esc: where the field opens, and where the caret goes when it leaves one.

use std::ops::Range;

use egui::{Align2, Rect, Ui, vec2};
use mindle_document::Side;
use mindle_typeset::look::Face;

use super::{Aim, Page};
use crate::panes::file::editor::{self, Outcome};
use crate::panes::file::items::Item;
use crate::shared::Shared;

/// Above the view, where a field that has been scrolled away from goes on taking keys.
const OUT_OF_SIGHT: f32 = 1e6;

impl Page {
    /// The file whose source is being edited. It is the current one, if that is.
    pub fn edited_file(&self) -> Option<usize> {
        let is_edited = |index: &usize| self.files.all[*index].notes.cards.drafts.source_edit().is_some();
        self.current_file().filter(is_edited).or_else(|| (0..self.files.all.len()).find(is_edited))
    }

    /// At the selection, or else a click in view, or else the current change, or else the first line in view.
    pub fn start_editing(&mut self) -> Result<(), String> {
        const NO_TEXT: &str = "This file shows no text.";
        self.place_caret_in_view();
        let index = self.edited_file().or(self.current_file()).ok_or(NO_TEXT)?;
        let text = self.files.all[index].shown_text().ok_or(NO_TEXT)?;
        let place = match text.selection.get(&text.body).unwrap_or_else(|| text.selection.whole()) {
            (Side::After, range) => range,
            (side, range) => {
                let start = text.body.start_of(text.body.unit_at(side, range.start));
                text.body.as_shown(Side::After, start..start)
            }
        };
        self.open_editor(index, place)
    }

    fn open_editor(&mut self, index: usize, place: Range<usize>) -> Result<(), String> {
        let file = &mut self.files.all[index];
        let (view, text) = file.row.view().zip(file.text.as_mut()).ok_or("This cannot be edited.")?;
        file.editor.start((view, &text.body), place, &mut file.notes.cards.drafts)?;
        text.clear_selection();
        text.stops.current = None;
        let units = editor::edited_units(view, &text.body, &file.notes.cards.drafts).unwrap_or_default();
        let (start, is_in_view) = (
            text.body.start_of(units.start),
            self.scroll
                .slots
                .iter()
                .any(|slot| matches!(slot.key, (own, Item::Unit(unit)) if own == index && units.contains(&unit))),
        );
        file.open(units);
        if !is_in_view {
            self.go_to(index, Aim::Pin(start, 100.0));
        }
        (self.is_editing, self.find.is_open) = (true, false);
        self.files.focus(None);
        Ok(())
    }

    pub fn save_edit(&mut self, shared: &Shared) {
        self.saving = self.edited_file();
        if let Some(file) = self.saving.map(|index| &mut self.files.all[index])
            && let Some(view) = file.row.view()
        {
            file.editor.save(view, &mut file.notes.cards.drafts, shared);
        }
    }

    /// Saves what is open, and ends the editing.
    pub fn stop_editing(&mut self, shared: &Shared) {
        self.is_editing = false;
        if let Some(file) = self.edited_file().map(|index| &mut self.files.all[index]) {
            file.row.view().and_then(|view| editor::leave(view, &mut file.notes.cards.drafts, shared));
        }
    }

    pub(super) fn show_editor(&mut self, ui: &mut Ui, shared: &Shared) -> Option<()> {
        let viewport = self.scroll.viewport;
        if self.is_editing {
            show_mode(ui, viewport.with_min_y(self.top_of_text()), shared);
        }
        if let Some(file) = self.saving.and_then(|index| self.files.all.get_mut(index))
            && let Some(view) = file.row.view()
        {
            crate::input::hold_letters(ui);
            if !self.is_editing || !file.editor.go_on(view, &mut file.notes.cards.drafts) {
                self.saving = None;
            }
            return None;
        }
        let index = self.edited_file()?;
        let file = &mut self.files.all[index];
        let (body, units) = (&mut file.text.as_mut()?.body, file.items.edited.clone().unwrap_or_default());
        let top = match units.is_empty() {
            true => self.scroll.find((index, Item::Lead)).map(|slot| slot.rect.bottom()),
            false => self.scroll.find((index, Item::Unit(units.start))).map(|slot| slot.rect.top()),
        };
        let corner = egui::pos2(self.style.left_of(viewport.center().x, body.width()), top.unwrap_or(-OUT_OF_SIGHT));
        let room = Rect::from_min_size(corner, vec2(body.width(), 0.0));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(viewport));
        ui.shrink_clip_rect(
            viewport.with_min_y(
                viewport.top() + if self.style.is_alone { 0.0 } else { crate::panes::file::header::HEIGHT },
            ),
        );
        match file.editor.show(
            ui,
            (file.row.view()?, body),
            (units.start, room),
            &mut file.notes.cards.drafts,
            shared,
        )? {
            Outcome::Ended => self.is_editing = false,
            Outcome::Typed(_) if top.is_none() => {
                let start = body.start_of(units.start);
                self.aim_at(index, Aim::Pin(start, 100.0));
            }
            Outcome::Typed(caret) => {
                let view = ui.clip_rect().shrink(24.0);
                self.scroll.scroll_by((caret.bottom() - view.bottom()).max(0.0).min(caret.top() - view.top()));
            }
            Outcome::Stepped { is_down } => {
                let shown = body.document(Side::After);
                let edge = body.as_shown(Side::After, body.start_of(units.start)..body.start_of(units.end));
                let above = shown.reading()[..edge.start].trim_end_matches('\n').len();
                let at = if is_down { edge.end } else { above };
                self.open_editor(index, at..at).ok()?;
            }
        }
        ui.request_repaint();
        Some(())
    }
}

fn show_mode(ui: &Ui, area: Rect, shared: &Shared) {
    let theme = shared.theme;
    let words = ui.painter().layout_job(Face::SMALL.job("Editing · Esc ends it", theme.accent));
    let rect = Align2::RIGHT_TOP.align_size_within_rect(words.size(), area.shrink2(vec2(26.0, 10.0)));
    ui.painter().rect(rect.expand2(vec2(8.0, 4.0)), 6.0, theme.raised, theme.line(), egui::StrokeKind::Inside);
    ui.painter().galley(rect.min, words, theme.accent);
}
