//! One note with its quote and its thread.

use egui::{Color32, Frame, Rect, ScrollArea, Sense, Stroke, Ui, UiBuilder};
use lucide_icons::Icon;
use mindle_notes::{Change, Note, Place, Post};
use mindle_sidecar::{Annotation, Id, Status};
use mindle_typeset::look::{Face, Family};
use mindle_typeset::text::Look;

use crate::panes::document::notes::Panel;
use crate::widgets::{Button, chip, excerpt, icon, label, pill, row, word_diff, wrapped};

const QUOTE_FACE: Face = Face::new(Family::Serif, 13.5);
/// How many of a thread's last replies show while the card is not focused.
const REPLIES_AT_REST: usize = 2;

impl Panel<'_> {
    /// `rect` has the height that the card had when it was last drawn.
    pub fn card(&mut self, ui: &mut Ui, id: Id, rect: Rect) {
        let (theme, is_focused) = (self.shared.theme, self.board.focused == Some(id));
        let scope = ui.scope_id().with(id);
        // Registered first, so that it gets only the clicks that nothing in the card takes.
        if ui.interact(rect, scope.with("ground"), Sense::CLICK).clicked() {
            self.board.go_to(self.view, id);
        }
        let room = Rect::from_min_size(rect.min, [rect.width(), self.max_height.min(1e6)].into());
        let ui = &mut ui.new_child(UiBuilder::new().scope_id(scope).max_rect(room));
        let edge = if is_focused { theme.hairline.lerp_to_gamma(theme.accent, 0.55) } else { theme.hairline };
        let frame = Frame::new().fill(theme.raised).corner_radius(8).stroke(Stroke::new(1.0, edge));
        let frame = frame.inner_margin(egui::Margin { left: 12, right: 12, top: 8, bottom: 8 });
        let frame = if is_focused { frame.shadow(theme.lift(14)) } else { frame };
        let drawn = frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            match self.view.note(id) {
                Some(note) => self.note(ui, note),
                None => self.new_note(ui, id),
            }
        });
        let height = drawn.response.rect.height();
        if (self.board.heights.insert(id, height).unwrap_or(0.0) - height).abs() > 0.5 {
            ui.request_discard("a card's height has changed");
            ui.request_repaint();
        }
        if ui.rect_contains_pointer(rect) && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
            self.board.unread.remove(&id);
        }
    }

    fn note(&mut self, ui: &mut Ui, note: Note<'_>) {
        let annotation = note.annotation;
        let max_height = (self.max_height - 130.0).max(90.0);
        let mut conversation = |ui: &mut Ui| {
            let post = Post::of_note(annotation);
            self.byline(ui, annotation, &post);
            self.passage(ui, note);
            self.tags(ui, annotation);
            self.words(ui, annotation, &post);
            self.thread(ui, annotation);
            self.delivery(ui, annotation);
        };
        if max_height.is_finite() {
            ScrollArea::vertical().max_height(max_height).stick_to_bottom(true).show(ui, conversation);
        } else {
            conversation(ui);
        }
        ui.add_space(2.0);
        ui.painter().hline(ui.max_rect().x_range(), ui.cursor().top() - 1.0, self.shared.theme.line());
        ui.add_space(4.0);
        if !annotation.is_open() {
            self.resolution(ui, annotation);
        }
        if annotation.is_open() || self.board.drafts.reply_to(annotation.id).is_some() {
            self.reply_row(ui, annotation);
        }
    }

    fn passage(&mut self, ui: &mut Ui, note: Note<'_>) {
        let (theme, anchor) = (self.shared.theme, &note.annotation.anchor);
        let color = self.shared.color_of(self.view, note.annotation.alias());
        let lines = if self.board.focused == Some(note.annotation.id) { 5 } else { 2 };
        let has_suggestion = note.annotation.suggestion.is_some();
        let is_cleared = note.annotation.resolution.resolved_by_tag.is_some();
        match note.place {
            // The suggestion shows the passage itself.
            Place::Passage { .. } if has_suggestion => {}
            Place::Passage { reading, is_edited: true, .. } if is_cleared && !anchor.in_source => {
                self.before_and_after(ui, anchor.first_quote(), &self.view.document.reading()[reading.clone()], color);
            }
            Place::Orphaned if is_cleared => self.before_and_after(ui, anchor.first_quote(), "", color),
            Place::WholeDocument => self.whole_document(ui),
            Place::Passage { reading, source, is_edited } => {
                let document = &self.view.document;
                let shown = if reading.is_empty() {
                    &document.source()[source.clone()]
                } else {
                    &document.reading()[reading.clone()]
                };
                self.quote(ui, shown, color, lines);
                if *is_edited {
                    let was = format!("Was: {}", one_line(anchor.first_quote()));
                    excerpt(ui, &was, Look::plain(Face::SMALL, theme.muted), lines);
                }
            }
            Place::Orphaned => {
                self.quote(ui, &anchor.text, theme.hairline, lines);
                ui.horizontal(|ui| {
                    icon(ui, Icon::Unlink, 12.0, theme.danger);
                    label(ui, "Orphaned: this passage is gone", Face::SMALL.weight(520.0), theme.danger);
                });
                if note.annotation.is_open() && lines > 2 {
                    wrapped(ui, "Select the text that replaced it, and choose Reattach.", Face::SMALL, theme.muted);
                }
            }
        }
    }

    pub fn whole_document(&self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            icon(ui, Icon::FileText, 12.0, self.shared.theme.muted);
            label(ui, "On the whole document", Face::SMALL, self.shared.theme.muted);
        });
    }

    pub fn quote(&self, ui: &mut Ui, text: &str, color: Color32, lines: usize) {
        let look = Look::plain(QUOTE_FACE, self.shared.theme.muted);
        barred(ui, color, |ui| excerpt(ui, &one_line(text), look, lines));
    }

    fn before_and_after(&self, ui: &mut Ui, before: &str, after: &str, color: Color32) {
        barred(ui, color, |ui| word_diff(ui, &one_line(before), &one_line(after), QUOTE_FACE));
    }

    fn tags(&self, ui: &mut Ui, annotation: &Annotation) {
        let theme = self.shared.theme;
        if !annotation.labels.is_empty() || annotation.assignee().is_some() {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = [4.0, 4.0].into();
                for name in annotation.labels.iter() {
                    pill(ui, name, if name == "blocker" { theme.danger } else { theme.muted });
                }
                annotation.assignee().map(|name| pill(ui, &format!("→ {name}"), theme.accent));
            });
        }
    }

    fn thread(&mut self, ui: &mut Ui, annotation: &Annotation) {
        let is_whole = self.board.focused == Some(annotation.id) || self.board.drafts.belongs_to(annotation.id);
        let hidden = if is_whole { 0 } else { annotation.thread.len().saturating_sub(REPLIES_AT_REST) };
        if hidden > 0 {
            let text = format!("{hidden} earlier {}", if hidden == 1 { "reply" } else { "replies" });
            if ui.add(Button::quiet(&text).icon(Icon::ChevronsUpDown)).clicked() {
                self.board.focus(Some(annotation.id));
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
        let (theme, resolution, id) = (self.shared.theme, &annotation.resolution, annotation.id);
        let can_hide = self.board.filter.is_default();
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            [can_hide && ui.add(Button::quiet("Hide")).clicked(), ui.add(Button::quiet("Reopen")).clicked()]
        };
        let [hides, reopens] = row(ui, 26.0, buttons, |ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            let (text, sign, color) = match annotation.status() {
                Status::Wontfix => ("Won’t fix", Icon::CircleSlash, theme.muted),
                _ => ("Resolved", Icon::CircleCheck, theme.success),
            };
            icon(ui, sign, 13.0, color);
            let by = resolution.resolved_by.as_ref().filter(|_| resolution.resolved_by_tag.is_none());
            label(
                ui,
                &by.map_or(text.to_owned(), |name| format!("{text} by {name}")),
                Face::SMALL.weight(520.0),
                color,
            );
            resolution.resolved_by_tag.as_ref().map(|tag| chip(ui, tag));
        });
        if hides {
            self.board.put_away(id);
        } else if reopens {
            self.shared.change(self.view, id, Change::Reopen);
        }
    }
}

/// The start of a passage with its white space collapsed.
fn one_line(text: &str) -> String {
    text[..text.floor_char_boundary(2000)].split_whitespace().collect::<Vec<_>>().join(" ")
}

fn barred(ui: &mut Ui, color: Color32, content: impl FnOnce(&mut Ui) -> egui::Response) {
    let rect =
        Frame::new().inner_margin(egui::Margin { left: 11, ..egui::Margin::ZERO }).show(ui, content).response.rect;
    ui.painter().rect_filled(rect.with_max_x(rect.left() + 3.0), 1.5, color);
}
