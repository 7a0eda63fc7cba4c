//! The field that stands in place of the blocks that are being edited.

use std::ops::Range;

use egui::{Key, Modifiers, Rect, Ui, UiBuilder, pos2, vec2};
use mindle_document::{BlockKind, Form, Side};
use mindle_library::{FileView, Purpose, Settlement};
use mindle_typeset::look::Face;

use super::{SourceEditor, conflicts, gap_above};
use crate::cards::{Drafts, spelling};
use crate::panes::file::body::{Body, Kind};
use crate::shared::Shared;
use crate::widgets::{Button, Field, Typed, label, row, wrapped};

const DOUBLE_CLICK_SECONDS: f64 = 0.5;

/// What the person has asked of the page from the field.
pub enum Outcome {
    /// That should be in view: the caret, or why the edit was refused.
    Typed(Rect),
    /// By an arrow, to the unit below or above.
    Stepped {
        is_down: bool,
    },
    Ended,
}

/// How the units that are being edited are set.
struct Setting {
    face: Face,
    line_height: f32,
    indent: f32,
    is_prose: bool,
}

impl Setting {
    fn of(ctx: &egui::Context, body: &mut Body, unit: usize) -> Self {
        let is_markdown = *body.document(Side::After).form() == Form::Markdown;
        match &mut body.kind {
            Kind::Rows(code) => {
                Self { face: code.face(), line_height: code.line_height(), indent: code.gutter(), is_prose: false }
            }
            Kind::Flow(flow, _) => {
                let block = flow.document.blocks().get(unit).map(|block| block.kind);
                let usual = if is_markdown { BlockKind::Paragraph } else { BlockKind::Code(0) };
                let indent = block.filter(|_| !is_markdown).map_or(0.0, |_| flow.layout(ctx, unit).indent);
                let (kind, typography) = (block.unwrap_or(usual), flow.typography);
                let is_prose = !matches!(kind, BlockKind::Code(_));
                Self { face: typography.face(kind), line_height: typography.line_height(kind), indent, is_prose }
            }
        }
    }
}

impl SourceEditor {
    /// `room` is the column from the top of `unit`, which is the first that is being edited.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        (view, body): (&FileView, &mut Body),
        (unit, room): (usize, Rect),
        drafts: &mut Drafts,
        shared: &Shared,
    ) -> Option<Outcome> {
        let entry = drafts.source_edit()?;
        let (id, mut text, has_failed) = (entry.draft.id, entry.draft.text.clone(), entry.failure.is_some());
        // With nothing typed here, Undo is for what was saved before.
        if entry.draft.is_untouched()
            && ui.input_mut(|input| !input.modifiers.shift && input.consume_key(Modifiers::COMMAND, Key::Z))
        {
            drafts.remove(id);
            shared.asked.borrow_mut().push(crate::actions::UiAction::Undo);
            ui.request_repaint();
            return None;
        }
        let (setting, field_id) = (Setting::of(ui, body, unit), egui::Id::unique(("source", id)));
        let corner = room.min + vec2(setting.indent, gap_above(ui, body, unit));
        let room = Rect::from_min_max(corner, pos2(room.right(), f32::INFINITY));
        let ui = &mut ui.new_child(UiBuilder::new().scope_id(field_id.with("editor")).max_rect(room));
        // The page would also take a press on a button here, as the start of a selection.
        let own = room.with_max_y(room.top() + self.height.unwrap_or(0.0));
        ui.interact(own, field_id.with("ground"), egui::Sense::CLICK | egui::Sense::DRAG);
        let had_keyboard = ui.memory(|memory| memory.had_focus_last_frame(field_id));
        let is_just_refused = has_failed && self.wants_keyboard;
        self.focus(ui, field_id);
        let arrow = [Key::ArrowUp, Key::ArrowDown]
            .into_iter()
            .find(|key| ui.input(|input| input.key_pressed(*key) && input.modifiers == Modifiers::NONE));
        let caret_before = Field::selection(ui, field_id).filter(Range::is_empty);

        let field = Field::line(field_id, &mut text, "Source");
        let line_height = Some(setting.line_height);
        let field = Field {
            face: setting.face,
            line_height,
            rows: Some(1),
            is_editor: true,
            // The buttons of a conflict come next.
            keeps_tab: !has_failed,
            is_markdown: setting.is_prose && !has_failed,
            ..field
        };
        let mut typed = field.show(ui);
        if setting.is_prose && spelling::show(ui, &typed, &mut text, shared) {
            self.take_keyboard();
            typed.response.mark_changed();
        }
        self.select_word_that_was_clicked(ui, &typed, &text);
        (self.caret, self.saved) = (Field::selection(ui, field_id), None);
        let bar = Rect::from_x_y_ranges(room.left() - 9.0..=room.left() - 7.0, typed.response.rect.y_range());
        ui.painter().rect_filled(bar, 1.0, shared.theme.accent);
        let has_keyboard = ui.memory(|memory| memory.has_focus(field_id)) || self.wants_keyboard;
        if typed.response.changed() {
            drafts.set_text(id, text);
        }
        let is_in_menu = egui::Popup::is_any_open(ui);
        let is_left = had_keyboard && !has_keyboard && !is_in_menu;
        let is_decided =
            (has_failed || !(has_keyboard || is_left || is_in_menu)) && show_choice(ui, view, drafts, shared);
        if self.height.replace(ui.min_rect().height()) != Some(ui.min_rect().height()) {
            ui.request_discard("the editor has another height");
        }

        let caret_at = |place: Range<usize>| typed.galley.pos_from_cursor(egui::text::CCursor::new(place.end));
        let is_at_edge = |key: &Key| {
            let edge = if *key == Key::ArrowUp { 0.0 } else { typed.galley.size().y };
            caret_before.clone().is_some_and(|place| caret_at(place).y_range().expand(2.0).contains(edge))
        };
        let outcome = match arrow.filter(|_| has_keyboard && !has_failed).filter(is_at_edge) {
            _ if typed.is_escaped || typed.is_submitted || is_decided => Outcome::Ended,
            Some(key) => Outcome::Stepped { is_down: key == Key::ArrowDown },
            None if is_just_refused => {
                return Some(Outcome::Typed(ui.min_rect().with_min_y(typed.response.rect.bottom())));
            }
            None if is_left && !has_failed => return leave(view, drafts, shared).and(None),
            None if has_keyboard && (typed.response.changed() || arrow.is_some()) => {
                return Some(Outcome::Typed(
                    caret_at(Field::selection(ui, field_id)?).translate(typed.corner.to_vec2()),
                ));
            }
            None => return None,
        };
        // What was refused is not sent again by leaving it.
        if !is_decided && (!has_failed || typed.is_submitted) {
            leave(view, drafts, shared);
        }
        typed.response.surrender_focus();
        ui.request_repaint();
        Some(outcome)
    }

    fn focus(&mut self, ui: &Ui, id: egui::Id) {
        // The click that asked for it would take the keyboard from it again.
        let is_clicking = ui.input(|input| input.pointer.any_click());
        if self.wants_keyboard && Field::can_focus(ui) && !is_clicking {
            self.wants_keyboard = false;
            ui.memory_mut(|memory| memory.request_focus(id));
            if let Some(selection) = self.selection.take() {
                self.opened_at = selection.is_empty().then(|| (selection.start, ui.input(|input| input.time)));
                Field::select(ui, id, selection);
            }
        } else if self.wants_keyboard {
            ui.request_repaint();
        }
    }

    /// The first click of two has opened the field, and the second is meant for the same word.
    fn select_word_that_was_clicked(&mut self, ui: &Ui, typed: &Typed, text: &str) {
        self.opened_at.take_if(|(_, since)| ui.input(|input| input.time) - *since > DOUBLE_CLICK_SECONDS);
        if let Some((at, _)) = self.opened_at.filter(|_| typed.response.double_clicked()) {
            let (before, after) = text.split_at(text.char_indices().nth(at).map_or(text.len(), |(byte, _)| byte));
            let is_of_word = |letter: &char| letter.is_alphanumeric();
            let word = at - before.chars().rev().take_while(is_of_word).count()
                ..at + after.chars().take_while(is_of_word).count();
            Field::select(ui, typed.response.id, word);
            ui.request_repaint();
        }
    }
}

/// Saves the open edit, or drops it if nothing was typed.
pub fn leave(view: &FileView, drafts: &mut Drafts, shared: &Shared) -> Option<()> {
    let draft = &drafts.source_edit()?.draft;
    match draft.is_untouched() {
        true => drafts.remove(draft.id),
        false => drafts.commit(draft.id, view, shared),
    }
    Some(())
}

/// For an edit that was refused, or was left from earlier. Returns whether a button was pressed.
fn show_choice(ui: &mut Ui, view: &FileView, drafts: &mut Drafts, shared: &Shared) -> bool {
    let Some(entry) = drafts.source_edit() else { return false };
    let (id, theme, conflict) = (entry.draft.id, shared.theme, entry.failure.as_ref().and_then(conflicts::conflict_in));
    if let Some(failure) = &entry.failure {
        wrapped(ui, &format!("{failure} Your text is kept here."), Face::SMALL, theme.danger);
    }
    let (hint, names) = match conflict {
        Some((_, all)) => {
            conflicts::show(ui, all);
            ("All other changes stay either way.", ["Save mine", "Discard mine"])
        }
        None => ("This is not saved yet.", ["Save", "Discard"]),
    };
    let buttons =
        |ui: &mut Ui| [Button::primary(names[0]), Button::quiet(names[1])].map(|button| ui.add(button).clicked());
    let [saves, discards] = row(ui, 28.0, buttons, |ui| label(ui, hint, Face::SMALL, theme.muted));
    // Only the button replaces their words, since a key may have been pressed before the conflict was seen.
    let chosen = conflict.filter(|_| saves || discards).map(|(version, _)| Settlement { version, keeps_mine: saves });
    if let Some(Purpose::Source { settlement, .. }) = drafts.get_mut(id).map(|entry| &mut entry.draft.purpose) {
        *settlement = chosen;
    }
    if saves || chosen.is_some() {
        drafts.commit(id, view, shared);
    } else if discards {
        drafts.remove(id);
    }
    saves || discards
}
