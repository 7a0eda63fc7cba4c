//! The fields in which notes and replies are typed.

use egui::{Align, Frame, Key, Layout, Modifiers, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use mindle_library::{Draft, Purpose};
use mindle_notes::{Change, Target};
use mindle_sidecar::{Annotation, Id};
use mindle_typeset::look::Face;

use super::body::BODY_FACE;
use super::mentions::complete;
use crate::panes::document::notes::{Panel, SOURCE_FACE};
use crate::widgets::{Button, Field, Typed, label, row, wrapped};

const MAX_FIELD_HEIGHT: f32 = 220.0;

impl Panel<'_> {
    pub fn new_note(&mut self, ui: &mut Ui, id: Id) {
        let Some(entry) = self.board.drafts.get(id) else { return };
        let (theme, me) = (self.shared.theme, self.shared.me());
        let color = self.shared.color_of(self.view, &me.alias);
        row(
            ui,
            22.0,
            |_| (),
            |ui| {
                label(ui, &me.alias, Face::STRONG.size(12.5), color.lerp_to_gamma(theme.text, 0.45));
                label(ui, "draft", Face::SMALL, theme.muted);
            },
        );
        match &entry.draft.purpose {
            Purpose::Note(Target::Selection { document, range }) => {
                self.quote(ui, &document.reading()[range.clone()], color, 3)
            }
            Purpose::Note(Target::Anchor(anchor)) if !anchor.is_whole_document() => {
                self.quote(ui, &anchor.text, color, 3)
            }
            _ => self.whole_document(ui),
        }
        self.composer(ui, id, id, "Ask a question, or ask for a change");
    }

    /// The field of a draft that exists, in the card of `card`.
    pub fn composer(&mut self, ui: &mut Ui, card: Id, draft: Id, hint: &str) {
        let Some(entry) = self.board.drafts.get(draft) else { return };
        let (mut text, is_edit) = (entry.draft.text.clone(), entry.draft.note().is_some());
        let (face, hint, verb) = match entry.draft.is_suggestion {
            true => (SOURCE_FACE, "Nothing, to delete the passage", "Suggest"),
            false => (BODY_FACE, hint, if is_edit { "Save" } else { "Add note" }),
        };
        if entry.is_sending {
            wrapped(ui, &text, BODY_FACE, self.shared.theme.muted);
            return;
        }
        let typed =
            self.field(ui, card, Field { face, rows: Some(2), ..Field::line(field_id(draft), &mut text, hint) });
        if typed.response.changed() {
            self.board.drafts.set_text(draft, text);
        }
        self.finish(ui, draft, &typed, verb);
    }

    /// The last row of an open note: a field that starts a draft when it is typed in, and Resolve.
    pub fn reply_row(&mut self, ui: &mut Ui, note: &Annotation) {
        let known = self.board.drafts.reply_to(note.id).map(|entry| &entry.draft);
        let (mut draft, mut text) = (known.map(|it| it.id), known.map(|it| it.text.clone()).unwrap_or_default());
        let is_editing =
            self.board.drafts.iter().any(|it| it.draft.note() == Some(note.id) && Some(it.draft.id) != draft);
        if is_editing && draft.is_none() {
            ui.add_space(26.0);
            return;
        }
        let is_first_words = note.is_plain_highlight() && note.written_by() == self.shared.me();
        let (hint, is_blank) = (if is_first_words { "Add a note…" } else { "Reply…" }, text.is_empty());
        let width = ui.available_width() - if is_blank { 84.0 } else { 0.0 };
        let typed = ui.horizontal_top(|ui| {
            let field = Field { face: BODY_FACE, rows: Some(1), ..Field::line(field_id(note.id), &mut text, hint) };
            let inset = Frame::new().inner_margin(egui::Margin { top: 5, bottom: 2, ..egui::Margin::ZERO });
            let typed = ui.allocate_ui_with_layout(vec2(width, MAX_FIELD_HEIGHT), Layout::top_down(Align::Min), |ui| {
                inset.show(ui, |ui| self.field(ui, note.id, field)).inner
            });
            if is_blank {
                self.closing_button(ui, note);
            }
            typed.inner
        });
        let typed = typed.inner;
        if typed.response.changed() {
            let id = *draft.get_or_insert_with(|| {
                self.board.drafts.add(Draft::new(Purpose::Reply { note: note.id }, String::new()))
            });
            self.board.drafts.set_text(id, text.clone());
        }
        match draft {
            Some(draft) if text.is_empty() => self.board.drafts.remove(draft),
            Some(draft) if is_first_words && typed.is_submitted => {
                self.board.drafts.remove(draft);
                let edit = self.board.drafts.add(Draft::new(Purpose::Edit { note: note.id, message: None }, text));
                self.finish(ui, edit, &typed, "Add note");
            }
            Some(draft) => self.finish(ui, draft, &typed, "Reply"),
            None if typed.is_escaped => typed.response.surrender_focus(),
            None => {}
        }
    }

    fn closing_button(&self, ui: &mut Ui, note: &Annotation) {
        let (button, change) = match note.is_plain_highlight() {
            true => (Button::quiet("Remove").icon(Icon::Eraser), Change::Delete { message: None }),
            false => (Button::quiet("Resolve").icon(Icon::Check), Change::Resolve { on_behalf_of: None }),
        };
        let room = ui.available_rect_before_wrap();
        let room = room.with_max_y(room.top() + 26.0).translate(vec2(6.0, 0.0));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(room).layout(Layout::right_to_left(Align::Center)));
        if ui.add(button).clicked() {
            self.shared.change(self.view, note.id, change);
        }
    }

    fn field(&mut self, ui: &mut Ui, card: Id, field: Field<'_>) -> Typed {
        // The click that asked for the field would take the keyboard from it again.
        let is_clicking = ui.input(|input| input.pointer.any_click());
        if self.board.to_type_in.take_if(|wanted| *wanted == card && !is_clicking).is_some() {
            Field::focus(ui, field.id, field.text, false);
        }
        let area = ScrollArea::vertical().id_salt(field.id).min_scrolled_height(0.0).max_height(MAX_FIELD_HEIGHT);
        let (id, has_focus) = (field.id, ui.memory(|memory| memory.has_focus(field.id)));
        let names = if self.board.focused == Some(card) && field.face != SOURCE_FACE {
            self.completions(field.text)
        } else {
            Vec::new()
        };
        let by_tab =
            names.first().filter(|_| has_focus && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab)));
        let (text, keeps_tab) = (field.text, !names.is_empty());
        let mut typed = area.show(ui, |ui| Field { text: &mut *text, keeps_tab, ..field }.show(ui)).inner;
        if let Some(name) = self.offer(ui, &names).or(by_tab) {
            complete(text, name);
            Field::focus(ui, id, text, false);
            typed.response.mark_changed();
        }
        if typed.response.has_focus() || ui.memory(|memory| memory.has_focus(typed.response.id)) {
            if self.board.typing_in.replace(card) != Some(card) || typed.response.changed() {
                self.board.focus(Some(card));
            }
        } else {
            self.board.typing_in.take_if(|typing| *typing == card);
        }
        typed
    }

    /// What went wrong last time, the buttons, and what Return and Escape do.
    fn finish(&mut self, ui: &mut Ui, draft: Id, typed: &Typed, verb: &str) {
        let Some(entry) = self.board.drafts.get(draft) else { return };
        let is_blank = entry.draft.text.trim().is_empty() && !entry.draft.is_suggestion;
        // With no words, a note on a passage is a highlight; anything else would be nothing.
        let can_commit = !is_blank || matches!(entry.draft.purpose, Purpose::Note(Target::Selection { .. }));
        if let Some(failure) = &entry.failure {
            wrapped(ui, &failure.to_string(), Face::SMALL, self.shared.theme.danger);
        }
        let buttons = |ui: &mut Ui| {
            [ui.add_enabled(!is_blank, Button::primary(verb)).clicked(), ui.add(Button::quiet("Discard")).clicked()]
        };
        let [commits, discards] = row(ui, 28.0, buttons, |_| ());
        if (commits || typed.is_submitted) && can_commit {
            self.board.drafts.commit(draft, self.view, self.shared);
        } else if discards || (typed.is_escaped && is_blank) {
            self.board.drafts.remove(draft);
        } else if !typed.is_escaped {
            return;
        }
        typed.response.surrender_focus();
        self.board.typing_in = None;
        ui.request_repaint();
    }
}

fn field_id(owner: Id) -> egui::Id {
    egui::Id::unique(("field", owner))
}
