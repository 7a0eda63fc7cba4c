//! One note with its quote and its thread.

use egui::accesskit::Role;
use egui::{Frame, Rect, ScrollArea, Sense, Stroke, Ui, UiBuilder, WidgetInfo};
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_library::{Draft, Purpose};
use mindle_notes::{Change, Note, Post};
use mindle_sidecar::{Annotation, Id, Status};
use mindle_typeset::look::Face;

use super::byline::Byline;
use super::composer::Composer;
use super::{CardIntent, CardMemory, FileContext, choices, delivery, passage, reactions, suggestion};
use crate::widgets::{Button, chip, icon, label, paint_focus, pill, row, wrapped};

/// How many of a thread's last replies show while the card is not focused.
const REPLIES_AT_REST: usize = 2;
/// A note no longer than this stays in view above a thread that scrolls.
const MAX_PINNED_BYTES: usize = 400;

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
    /// Its passage is on the page beside it, and so need not be quoted.
    pub is_beside: bool,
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
        let CardState { id, rect, max_height, is_focused, is_beside, .. } = self.state;
        let theme = self.file.shared.theme;
        let scope = ui.scope_id().with(id);
        // Registered first, so that it gets only the clicks that nothing in the card takes. Tab stops at a card at rest.
        let ground = ui.interact(rect, scope.with("ground"), if is_focused { Sense::CLICK } else { Sense::click() });
        ground.widget_info(|| WidgetInfo::selected(Role::Comment, true, is_focused, "Card"));
        paint_focus(ui, &ground.clone().with_new_rect(rect.expand(3.0)), 10.0);
        if ground.clicked() {
            self.intents.push(CardIntent::GoTo);
        }
        let room = Rect::from_min_size(rect.min, [rect.width(), max_height.min(1e6)].into());
        let ui = &mut ui.new_child(UiBuilder::new().scope_id(scope).max_rect(room));
        let edge = if is_focused { theme.hairline.lerp_to_gamma(theme.accent, 0.55) } else { theme.hairline };
        let frame = Frame::new().fill(theme.raised).corner_radius(8).stroke(Stroke::new(1.0, edge));
        let frame = frame.inner_margin(egui::Margin { left: 12, right: 12, top: 4, bottom: 7 });
        let frame = if is_focused { frame.shadow(theme.lift(14)) } else { frame };
        let drawn = frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = if is_focused { 5.0 } else { 1.0 };
            match self.file.view.note(id) {
                Some(note) => self.note(ui, note),
                None => self.composer().new_note(ui, is_beside),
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
        let post = Post::of_note(annotation);
        self.byline(ui, annotation, &post);
        passage::show(ui, self.file, note, self.state);
        let is_pinned =
            !annotation.thread.is_empty() && post.suggestion.is_none() && post.text.len() <= MAX_PINNED_BYTES;
        self.tags(ui, annotation);
        if is_pinned {
            self.words(ui, annotation, &post);
        }
        let max_height = (self.state.max_height - 110.0 - ui.min_rect().height()).max(90.0);
        let mut rest = |ui: &mut Ui| {
            if !is_pinned {
                self.words(ui, annotation, &post);
            }
            self.conversation(ui, note);
        };
        if max_height.is_finite() {
            ScrollArea::vertical().min_scrolled_height(0.0).max_height(max_height).stick_to_bottom(true).show(ui, rest);
        } else {
            rest(ui);
        }
        if self.is_at_rest(annotation) {
            return;
        }
        ui.add_space(2.0);
        ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top() - 1.0, self.file.shared.theme.line());
        if !annotation.is_open() {
            self.resolution(ui, annotation);
        }
        if annotation.is_open() || self.memory.drafts.reply_to(annotation.id).is_some() {
            self.composer().reply_row(ui, annotation);
        }
    }

    /// It shows what has been said, and none of what can be done.
    fn is_at_rest(&self, note: &Annotation) -> bool {
        let keyboard = &self.memory.keyboard;
        let is_typed_in = [keyboard.held_by, keyboard.wanted_by].contains(&Some(note.id));
        !self.state.is_focused && !is_typed_in && !self.memory.drafts.belongs_to(note.id)
    }

    fn conversation(&mut self, ui: &mut Ui, note: Note<'_>) {
        self.thread(ui, note.annotation);
        choices::show(ui, self.file, note.annotation, self.memory.drafts.is_holding);
        self.changes(ui, note.annotation.id);
        delivery::show(ui, self.file, note.annotation, self.is_at_rest(note.annotation));
    }

    fn byline(&mut self, ui: &mut Ui, note: &Annotation, post: &Post<'_>) {
        let is_latest = note.thread.last().map(|reply| reply.id) == post.message;
        let area = Rect::from_min_size(ui.max_rect().min, [ui.max_rect().width(), self.state.rect.height()].into());
        // The last byline above the pointer opens its menu last, and only one stays open.
        let is_below = ui.rect_contains_pointer(self.state.rect.with_min_y(ui.cursor().top() - 8.0));
        let byline = Byline {
            is_right_clicked: is_below && ui.input(|input| input.pointer.secondary_clicked()),
            sign: (post.message.is_none() && self.is_at_rest(note)).then(|| self.sign_at_rest(note)).flatten(),
            is_unread: is_latest && self.state.is_unread,
            shows_buttons: self.state.is_focused || self.is_pointed_at(ui, area),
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

    /// It stays so while the pointer is in one of its menus.
    fn is_pointed_at(&self, ui: &Ui, area: Rect) -> bool {
        let key = egui::Id::unique("card pointed at");
        if ui.rect_contains_pointer(area.expand(8.0)) {
            ui.data_mut(|data| data.insert_temp(key, self.state.id));
            return true;
        }
        egui::Popup::is_any_open(ui) && ui.data(|data| data.get_temp(key)) == Some(self.state.id)
    }

    /// It stands for the rows that a focused card has.
    fn sign_at_rest(&self, note: &Annotation) -> Option<(Icon, String)> {
        match note.status() {
            _ if note.is_open() => delivery::state_of(self.file, note),
            Status::Wontfix => Some((Icon::CircleSlash, "Won’t fix".to_owned())),
            _ => Some((Icon::CircleCheck, "Resolved".to_owned())),
        }
    }

    fn words(&mut self, ui: &mut Ui, note: &Annotation, post: &Post<'_>) {
        if let Some(draft) = self.memory.drafts.edit_of(note.id, post.message).map(|entry| entry.draft.id) {
            self.composer().show(ui, draft, "Your note");
        } else if !post.text.is_empty() {
            let intent = self.memory.bodies.show(ui, self.file, post.message.unwrap_or(note.id), post.text, &[]);
            self.intents.extend(intent);
        }
        suggestion::show(ui, self.file, note, post, self.memory.drafts.is_holding, self.state.is_focused);
        // In a pull request with no checkout, that holds for every note.
        match (post.imported_from, post.is_for_people && !self.file.shared.is_fetched(&self.file.view.path)) {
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
                wrapped(ui, "Cleared with no change", Face::SMALL.weight(520.0), ink);
                return;
            }
            0 => return,
            _ if !self.state.is_focused => return,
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
                _ => ("Resolved", Icon::CircleCheck, theme.accent),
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
