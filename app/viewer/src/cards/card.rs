//! One note with its quote and its thread.

use egui::{Frame, Rect, ScrollArea, Sense, Stroke, Ui, UiBuilder};
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_library::{Draft, Purpose};
use mindle_notes::{Change, Note, Post};
use mindle_sidecar::{Annotation, Id, Status};
use mindle_typeset::look::Face;

use super::byline::Byline;
use super::composer::Composer;
use super::{CardIntent, CardMemory, FileContext, choices, delivery, passage, reactions, suggestion};
use crate::widgets::{Button, chip, icon, label, pill, row, wrapped};

/// How many of a thread's last replies show while the card is not focused.
const REPLIES_AT_REST: usize = 2;

#[derive(Clone, Copy)]
pub struct CardState {
    /// A note, or the draft of one.
    pub id: Id,
    /// With the height that the card had when it was last drawn.
    pub rect: Rect,
    /// How tall it may grow before it scrolls within itself.
    pub max_height: f32,
    pub is_focused: bool,
    pub is_unread: bool,
    pub can_hide: bool,
}

/// A card for the length of a frame.
pub struct Card<'a> {
    file: FileContext<'a>,
    memory: &'a mut CardMemory,
    state: CardState,
    intents: Vec<CardIntent>,
}

impl<'a> Card<'a> {
    pub fn new(file: FileContext<'a>, memory: &'a mut CardMemory, state: CardState) -> Self {
        Self { file, memory, state, intents: Vec::new() }
    }

    /// Returns its height, and what it asks for.
    pub fn show(mut self, ui: &mut Ui) -> (f32, Vec<CardIntent>) {
        let CardState { id, rect, max_height, is_focused, .. } = self.state;
        let theme = self.file.shared.theme;
        let scope = ui.scope_id().with(id);
        // Registered first, so that it gets only the clicks that nothing in the card takes.
        if ui.interact(rect, scope.with("ground"), Sense::CLICK).clicked() {
            self.intents.push(CardIntent::GoTo);
        }
        let room = Rect::from_min_size(rect.min, [rect.width(), max_height.min(1e6)].into());
        let ui = &mut ui.new_child(UiBuilder::new().scope_id(scope).max_rect(room));
        let edge = if is_focused { theme.hairline.lerp_to_gamma(theme.accent, 0.55) } else { theme.hairline };
        let frame = Frame::new().fill(theme.raised).corner_radius(8).stroke(Stroke::new(1.0, edge));
        let frame = frame.inner_margin(egui::Margin { left: 12, right: 12, top: 8, bottom: 8 });
        let frame = if is_focused { frame.shadow(theme.lift(14)) } else { frame };
        let drawn = frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            match self.file.view.note(id) {
                Some(note) => self.note(ui, note),
                None => self.composer().new_note(ui),
            }
        });
        if ui.rect_contains_pointer(rect) && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
            self.intents.push(CardIntent::MarkRead);
        }
        (drawn.response.rect.height(), self.intents)
    }

    fn composer(&mut self) -> Composer<'_> {
        Composer {
            file: self.file,
            card: self.state.id,
            is_focused: self.state.is_focused,
            drafts: &mut self.memory.drafts,
            keyboard: &mut self.memory.keyboard,
            intents: &mut self.intents,
        }
    }

    fn note(&mut self, ui: &mut Ui, note: Note<'_>) {
        let annotation = note.annotation;
        // The author and the quote stay in view above a thread that scrolls.
        self.byline(ui, annotation, &Post::of_note(annotation));
        passage::show(ui, self.file, note, self.state.is_focused);
        let max_height = (self.state.max_height - 130.0 - ui.min_rect().height()).max(90.0);
        if max_height.is_finite() {
            let area = ScrollArea::vertical().min_scrolled_height(0.0).max_height(max_height).stick_to_bottom(true);
            area.show(ui, |ui| self.conversation(ui, note));
        } else {
            self.conversation(ui, note);
        }
        ui.add_space(2.0);
        ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top() - 1.0, self.file.shared.theme.line());
        ui.add_space(4.0);
        if !annotation.is_open() {
            self.resolution(ui, annotation);
        }
        if annotation.is_open() || self.memory.drafts.reply_to(annotation.id).is_some() {
            self.composer().reply_row(ui, annotation);
        }
    }

    fn conversation(&mut self, ui: &mut Ui, note: Note<'_>) {
        let post = Post::of_note(note.annotation);

        self.tags(ui, note.annotation);
        self.words(ui, note.annotation, &post);
        self.thread(ui, note.annotation);
        choices::show(ui, self.file, note.annotation, self.memory.drafts.is_holding);
        self.changes(ui, note.annotation.id);
        delivery::show(ui, self.file, note.annotation, self.state.is_focused);
    }

    fn byline(&mut self, ui: &mut Ui, note: &Annotation, post: &Post<'_>) {
        let is_latest = note.thread.last().map(|reply| reply.id) == post.message;
        let area = Rect::from_min_size(ui.max_rect().min, [ui.max_rect().width(), self.state.rect.height()].into());
        // The last byline above the pointer opens its menu last, and only one stays open.
        let is_below = ui.rect_contains_pointer(self.state.rect.with_min_y(ui.cursor().top() - 8.0));
        let byline = Byline {
            is_right_clicked: is_below && ui.input(|input| input.pointer.secondary_clicked()),
            is_unread: is_latest && self.state.is_unread,
            shows_buttons: self.state.is_focused || ui.rect_contains_pointer(area.expand(8.0)),
        };
        let wants_edit = byline.show(ui, self.file, note, post);
        if !wants_edit {
            return;
        }
        if self.memory.drafts.edit_of(note.id, post.message).is_none() {
            let purpose = Purpose::Edit { note: note.id, message: post.message };
            self.memory.drafts.add(Draft::new(purpose, post.text.to_owned()));
        }
        self.memory.keyboard.wanted_by = Some(note.id);
        self.intents.push(CardIntent::Focus);
    }

    fn words(&mut self, ui: &mut Ui, note: &Annotation, post: &Post<'_>) {
        if let Some(draft) = self.memory.drafts.edit_of(note.id, post.message).map(|entry| entry.draft.id) {
            self.composer().show(ui, draft, "Your note");
        } else if !post.text.is_empty() {
            let intent = self.memory.bodies.show(ui, self.file, post.message.unwrap_or(note.id), post.text, &[]);
            self.intents.extend(intent);
        }
        suggestion::show(ui, self.file, note, post, self.memory.drafts.is_holding, self.state.is_focused);
        match (post.imported_from, post.is_for_people) {
            (Some(file), true) => passage::caption(ui, Icon::FileInput, &format!("Kept from agents · From {file}")),
            (Some(file), false) => passage::caption(ui, Icon::FileInput, &format!("From {file}")),
            (None, true) => passage::caption(ui, Icon::Users, "Kept from agents"),
            (None, false) => {}
        }
        reactions::show(ui, self.file, note.id, post);
    }

    fn changes(&mut self, ui: &mut Ui, id: Id) {
        let theme = self.file.shared.theme;
        let comparison = &self.file.view.comparison;
        let stops = comparison.stops(comparison.usual_grain());
        let place = if self.file.view.in_set.is_some() { " here" } else { "" };
        let text = match stops.iter().filter(|stop| stop.notes().any(|note| note == id)).count() {
            0 if comparison.cleared_without_change().contains(&id) => {
                let ink = theme.alert(Alert::Warning);
                wrapped(ui, "Cleared with no change at its passage or named for it.", Face::SMALL.weight(520.0), ink);
                return;
            }
            0 => return,
            1 => format!("Go to its change{place}"),
            count => format!("Go to its {count} changes{place}"),
        };
        if ui.add(Button::quiet(&text).icon(Icon::Diff).color(theme.accent)).clicked() {
            self.intents.push(CardIntent::ShowChange);
        }
    }

    fn tags(&self, ui: &mut Ui, annotation: &Annotation) {
        if annotation.labels.is_empty() && annotation.assignee().is_none() {
            return;
        }
        let theme = self.file.shared.theme;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = [4.0, 4.0].into();
            for name in annotation.labels.iter() {
                pill(ui, name, if name == "blocker" { theme.danger } else { theme.muted });
            }
            if let Some(name) = annotation.assignee() {
                pill(ui, &format!("→ {name}"), theme.accent);
            }
        });
    }

    fn thread(&mut self, ui: &mut Ui, annotation: &Annotation) {
        let is_whole = self.state.is_focused || self.memory.drafts.belongs_to(annotation.id);
        let hidden = if is_whole { 0 } else { annotation.thread.len().saturating_sub(REPLIES_AT_REST) };
        if hidden > 0 {
            let text = format!("{hidden} earlier {}", if hidden == 1 { "reply" } else { "replies" });
            if ui.add(Button::quiet(&text).icon(Icon::ChevronsUpDown)).clicked() {
                self.intents.push(CardIntent::Focus);
            }
        }
        for reply in &annotation.thread[hidden..] {
            ui.push_id(reply.id, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                let post = Post::of_reply(reply);
                self.byline(ui, annotation, &post);
                self.words(ui, annotation, &post);
            });
        }
    }

    fn resolution(&mut self, ui: &mut Ui, annotation: &Annotation) {
        let theme = self.file.shared.theme;
        let resolution = &annotation.resolution;
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            [self.state.can_hide && ui.add(Button::quiet("Hide")).clicked(), ui.add(Button::quiet("Reopen")).clicked()]
        };
        let [hides, reopens] = row(ui, 26.0, buttons, |ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            let (status, sign, color) = match annotation.status() {
                Status::Wontfix => ("Won’t fix", Icon::CircleSlash, theme.muted),
                _ => ("Resolved", Icon::CircleCheck, theme.success),
            };
            icon(ui, sign, 13.0, color);
            let text = match (&resolution.resolved_by, &resolution.resolved_by_tag) {
                (Some(name), None) => format!("{status} by {name}"),
                _ => status.to_owned(),
            };
            label(ui, &text, Face::SMALL.weight(520.0), color);
            // In a narrow margin it would be cut, and the thread has it too.
            if let Some(tag) = resolution.resolved_by_tag.as_ref().filter(|_| ui.available_width() > 70.0) {
                chip(ui, tag);
            }
        });
        if hides {
            self.intents.push(CardIntent::Hide);
        } else if reopens {
            self.file.change(annotation.id, Change::Reopen);
        }
    }
}
