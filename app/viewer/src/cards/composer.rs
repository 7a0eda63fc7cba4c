//! The fields in which notes and replies are typed.

use egui::{Align, Frame, Key, Layout, Modifiers, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use mindle_library::{Draft, Purpose};
use mindle_notes::{Change, Target};
use mindle_sidecar::{Annotation, Id};
use mindle_typeset::look::Face;

use super::body::BODY_FACE;
use super::{CardIntent, Drafts, FileContext, Keyboard, SOURCE_FACE, mentions, passage, pictures, spelling};
use crate::widgets::{Button, Field, Typed, label, row, wrapped};

const MAX_FIELD_HEIGHT: f32 = 220.0;

/// The fields of one card, for the length of a frame.
pub struct Composer<'a> {
    pub file: FileContext<'a>,
    pub card: Id,
    pub is_focused: bool,
    pub drafts: &'a mut Drafts,
    pub keyboard: &'a mut Keyboard,
    pub intents: &'a mut Vec<CardIntent>,
}

impl Composer<'_> {
    /// The whole card of a note that is still a draft.
    pub fn new_note(&mut self, ui: &mut Ui, is_beside: bool) {
        let Some(entry) = self.drafts.get(self.card) else { return };
        let FileContext { view, shared } = self.file;
        let me = shared.me();
        let color = shared.color_of(view, &me.alias);
        let byline = |ui: &mut Ui| {
            label(ui, &me.alias, Face::STRONG.size(12.5), color.lerp_to_gamma(shared.theme.text, 0.45));
            label(ui, "draft", Face::SMALL, shared.theme.muted);
        };
        // The name was only a guess, and it is about to be signed with for the first time.
        let offer = |ui: &mut Ui| shared.is_name_guessed() && ui.add(Button::quiet("Change name…")).clicked();
        if row(ui, 22.0, offer, byline) {
            shared.asked.borrow_mut().push(crate::actions::UiAction::Settings);
        }
        match &entry.draft.purpose {
            _ if entry.draft.region.is_some() => passage::region(ui, view, view.document.block_at(entry.range.start)),
            Purpose::Note(Target::Selection { .. }) if is_beside && !entry.range.is_empty() => {}
            Purpose::Note(Target::Selection { document, range }) => {
                passage::quote_from(ui, document, range.clone(), color, 3);
            }
            Purpose::Note(Target::Removed { document, passage }) => {
                passage::removed(ui, document.text(passage).unwrap_or_default(), color, 3);
            }
            Purpose::Note(Target::Anchor(anchor)) if !anchor.is_whole_document() => {
                passage::quote(ui, &anchor.text, color, 3);
            }
            _ => passage::whole_document(ui, view),
        }
        self.show(ui, self.card, "Ask a question, or ask for a change");
    }

    /// Takes what is pasted or dropped while the field has the keyboard.
    fn take_pictures(&mut self, ui: &Ui, draft: impl FnOnce(&mut Drafts) -> Id) {
        let arriving =
            if self.keyboard.held_by == Some(self.card) { pictures::take(ui, self.file.shared) } else { Vec::new() };
        if !arriving.is_empty() {
            let id = draft(self.drafts);
            if let Some(entry) = self.drafts.get_mut(id) {
                entry.pictures.extend(arriving);
            }
        }
    }

    /// `field` is the id of what the field belongs to.
    fn take_in_pictures(&mut self, ui: &Ui, draft: Id, field: Id) {
        let has_changed = self.drafts.take_in_pictures(draft);
        let Some(entry) = self.drafts.get(draft) else { return };
        if has_changed {
            Field::focus(ui, field_id(field), &entry.draft.text, false);
        } else if !entry.pictures.is_empty() {
            ui.request_repaint_after_secs(0.02);
        }
    }

    /// Says that agents will get a note that is addressed to a person, and offers to keep it from them.
    fn offer_to_keep_for_people(&mut self, ui: &mut Ui, draft: Id) {
        let Some(entry) =
            self.drafts.get_mut(draft).filter(|entry| !matches!(entry.draft.purpose, Purpose::Edit { .. }))
        else {
            return;
        };
        let text = entry.draft.text.clone();
        let is_kept = entry.draft.is_for_people;
        let (remark, offer) = match mentions::addressed_person(self.file, &text).filter(|_| !entry.draft.is_suggestion)
        {
            _ if is_kept => ("Agents will not see this.".to_owned(), "Let agents see it"),
            Some(name) => (format!("@{name} is no agent, but agents will get this too."), "Keep it for people"),
            None => return,
        };
        wrapped(ui, &remark, Face::SMALL, self.file.shared.theme.muted);
        if ui.add(Button::outlined(offer).icon(Icon::Users)).clicked() {
            entry.draft.is_for_people = !is_kept;
            self.drafts.set_text(draft, text);
            self.keyboard.wanted_by = Some(self.card);
        }
    }

    /// The field of a draft that exists.
    pub fn show(&mut self, ui: &mut Ui, draft: Id, hint: &str) {
        if self.drafts.get(draft).is_some_and(|entry| !entry.draft.is_suggestion) {
            self.take_pictures(ui, |_| draft);
            self.take_in_pictures(ui, draft, draft);
        }
        let Some(entry) = self.drafts.get(draft) else { return };
        let mut text = entry.draft.text.clone();
        let is_edit = entry.draft.note().is_some();
        let (face, hint, verb) = if entry.draft.is_suggestion {
            (SOURCE_FACE, "Nothing, to delete the passage", "Suggest")
        } else {
            (BODY_FACE, hint, if is_edit { "Save" } else { "Add note" })
        };
        if entry.is_sending {
            wrapped(ui, &text, BODY_FACE, self.file.shared.theme.muted);
            return;
        }
        let typed = self.field(ui, Field { face, rows: Some(2), ..Field::line(field_id(draft), &mut text, hint) });
        if typed.response.changed() {
            self.drafts.set_text(draft, text);
        }
        self.finish(ui, draft, &typed, verb);
    }

    /// The last row of an open note: a field that starts a draft when it is typed in, and Resolve.
    pub fn reply_row(&mut self, ui: &mut Ui, note: &Annotation) {
        let start = |drafts: &mut Drafts| drafts.add(Draft::new(Purpose::Reply { note: note.id }, String::new()));
        self.take_pictures(ui, |drafts| {
            let begun = drafts.reply_to(note.id).map(|entry| entry.draft.id);
            begun.unwrap_or_else(|| start(drafts))
        });
        let mut draft = self.drafts.reply_to(note.id).map(|entry| entry.draft.id);
        if let Some(draft) = draft {
            self.take_in_pictures(ui, draft, note.id);
        }
        let entry = draft.and_then(|draft| self.drafts.get(draft));
        let awaits_picture = entry.is_some_and(|entry| !entry.pictures.is_empty());
        let mut text = entry.map(|entry| entry.draft.text.clone()).unwrap_or_default();
        let is_editing =
            self.drafts.iter().any(|entry| entry.draft.note() == Some(note.id) && Some(entry.draft.id) != draft);
        if is_editing && draft.is_none() {
            ui.add_space(26.0);
            return;
        }
        let is_first_words = note.is_plain_highlight() && note.written_by() == self.file.shared.me();
        let hint = if is_first_words { "Add a note…" } else { "Reply…" };
        let is_blank = text.is_empty();
        let width = ui.available_width() - if is_blank { 84.0 } else { 0.0 };
        let typed = ui.horizontal_top(|ui| {
            let field = Field { face: BODY_FACE, rows: Some(1), ..Field::line(field_id(note.id), &mut text, hint) };
            let inset = Frame::new().inner_margin(egui::Margin { top: 5, bottom: 2, ..egui::Margin::ZERO });
            let typed = ui.allocate_ui_with_layout(vec2(width, MAX_FIELD_HEIGHT), Layout::top_down(Align::Min), |ui| {
                inset.show(ui, |ui| self.field(ui, field)).inner
            });
            if is_blank {
                self.closing_button(ui, note);
            }
            typed.inner
        });
        let typed = typed.inner;
        if typed.response.changed() {
            let id = *draft.get_or_insert_with(|| start(self.drafts));
            self.drafts.set_text(id, text.clone());
        }
        match draft {
            Some(_) if text.is_empty() && awaits_picture => {}
            Some(draft) if text.is_empty() => self.drafts.remove(draft),
            // As the highlight's own words it would lose what only a reply can carry.
            Some(draft)
                if is_first_words && typed.is_submitted && self.drafts.get(draft).is_some_and(is_only_words) =>
            {
                self.drafts.remove(draft);
                let edit = self.drafts.add(Draft::new(Purpose::Edit { note: note.id, message: None }, text));
                self.finish(ui, edit, &typed, "Add note");
            }
            Some(draft) => self.finish(ui, draft, &typed, "Reply"),
            None if typed.is_escaped => typed.response.surrender_focus(),
            None => {}
        }
    }

    fn closing_button(&self, ui: &mut Ui, note: &Annotation) {
        let (button, change) = if note.is_plain_highlight() {
            (Button::quiet("Remove").icon(Icon::Eraser), Change::Delete { message: None })
        } else {
            (Button::quiet("Resolve").icon(Icon::Check), Change::Resolve { on_behalf_of: None })
        };
        let room = ui.available_rect_before_wrap();
        let room = room.with_max_y(room.top() + 26.0).translate(vec2(6.0, 0.0));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(room).layout(Layout::right_to_left(Align::Center)));
        if ui.add(button).clicked() {
            self.file.change(note.id, change);
        }
    }

    fn field(&mut self, ui: &mut Ui, field: Field<'_>) -> Typed {
        let id = field.id;
        // The click that asked for the field would take the keyboard from it again.
        let is_clicking = ui.input(|input| input.pointer.any_click());
        if self.keyboard.wanted_by == Some(self.card) && !is_clicking && Field::can_focus(ui) {
            self.keyboard.wanted_by = None;
            Field::focus(ui, id, field.text, false);
        }
        let may_mention = self.is_focused && field.face != SOURCE_FACE;
        let names = if may_mention { mentions::completions(self.file, field.text) } else { Vec::new() };
        let keeps_tab = !names.is_empty();
        let is_tabbed = keeps_tab
            && ui.memory(|memory| memory.has_focus(id))
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab));

        let text = field.text;
        let area = ScrollArea::vertical().id_salt(id).min_scrolled_height(0.0).max_height(MAX_FIELD_HEIGHT);
        let mut typed =
            area.show(ui, |ui| Field { text: &mut *text, keeps_tab, is_markdown: may_mention, ..field }.show(ui)).inner;
        if may_mention && spelling::show(ui, &typed, text, self.file.shared) {
            self.keyboard.wanted_by = Some(self.card);
            typed.response.mark_changed();
        }
        let clicked = mentions::offer(ui, &names);
        if let Some(name) = if is_tabbed { names.first() } else { clicked } {
            mentions::complete(text, name);
            Field::focus(ui, id, text, false);
            typed.response.mark_changed();
        }

        let had_keyboard = self.keyboard.held_by == Some(self.card);
        if typed.response.has_focus() || ui.memory(|memory| memory.has_focus(typed.response.id)) {
            self.keyboard.held_by = Some(self.card);
            if !had_keyboard || typed.response.changed() {
                self.intents.push(CardIntent::Focus);
            }
        } else if had_keyboard {
            self.keyboard.held_by = None;
        }
        typed
    }

    /// What went wrong last time, the buttons, and what Return and Escape do.
    fn finish(&mut self, ui: &mut Ui, draft: Id, typed: &Typed, verb: &str) {
        self.offer_to_keep_for_people(ui, draft);
        let Some(entry) = self.drafts.get(draft) else { return };
        let is_blank = entry.draft.text.trim().is_empty() && !entry.draft.is_suggestion;
        // With no words, a note on a passage is a highlight; anything else would be nothing.
        let can_commit = !is_blank || matches!(entry.draft.purpose, Purpose::Note(Target::Selection { .. }));
        let can_commit = can_commit && entry.pictures.is_empty();
        if let Some(failure) = &entry.failure {
            wrapped(ui, &failure.to_string(), Face::SMALL, self.file.shared.theme.danger);
        }
        let buttons = |ui: &mut Ui| {
            [ui.add_enabled(!is_blank, Button::primary(verb)).clicked(), ui.add(Button::quiet("Discard")).clicked()]
        };
        let [commits, discards] = row(ui, 28.0, buttons, |_| ());
        if (commits || typed.is_submitted) && can_commit {
            self.drafts.commit(draft, self.file.view, self.file.shared);
        } else if discards || (typed.is_escaped && is_blank) {
            self.drafts.remove(draft);
        } else if !typed.is_escaped {
            return;
        }
        typed.response.surrender_focus();
        self.keyboard.held_by = None;
        ui.request_repaint();
    }
}

fn field_id(owner: Id) -> egui::Id {
    egui::Id::unique(("field", owner))
}

fn is_only_words(entry: &super::drafts::Entry) -> bool {
    !entry.draft.is_for_people && entry.pictures.is_empty()
}
