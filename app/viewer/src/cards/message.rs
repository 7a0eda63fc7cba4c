//! What one author said in a thread: who and when, the words, and the reactions.

use chrono::{Datelike, Local, Utc};
use egui::accesskit::Role;
use egui::{Color32, Frame, Response, Sense, Stroke, Ui, UiBuilder, WidgetInfo};
use lucide_icons::Icon;
use mindle_notes::{Change, Post};
use mindle_sidecar::{Annotation, Id, ReactionKind, Timestamp};
use mindle_typeset::look::{Face, Family};

use crate::panes::document::notes::Panel;
use crate::widgets::{IconButton, chip, label, menu, paint_focus, row};

impl Panel<'_> {
    pub fn byline(&mut self, ui: &mut Ui, note: &Annotation, post: &Post<'_>) {
        let (theme, view, shared) = (self.shared.theme, self.view, self.shared);
        let is_latest = note.thread.last().map(|reply| reply.id) == post.message;
        let is_unread = is_latest && self.board.unread.contains(&note.id);
        let card =
            egui::Rect::from_min_size(ui.max_rect().min, [ui.max_rect().width(), self.board.height_of(note.id)].into());
        let is_hidden = self.board.focused != Some(note.id) && !ui.rect_contains_pointer(card.expand(8.0));
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let name = if post.message.is_some() { "Reply actions" } else { "Note actions" };
            [(Icon::Ellipsis, name), (Icon::SmilePlus, "React")]
                .map(|(icon, name)| ui.add(IconButton::new(icon, name).small().hidden(is_hidden)))
        };
        let [more, react] = row(ui, 22.0, buttons, |ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            let alias = &post.author.alias;
            let name = view.sidecar.collaborator(alias).map_or(alias, |it| &it.display_name);
            let ink = shared.color_of(view, alias).lerp_to_gamma(theme.text, 0.45);
            label(ui, name, Face::STRONG.size(12.5), ink);
            post.author.tag.as_ref().map(|tag| chip(ui, tag));
            let exact = post.at.utc().with_timezone(&Local).format("%-d %B %Y, %H:%M").to_string();
            label(ui, &age(post.at), Face::SMALL, theme.muted).on_hover_text(exact);
            if is_unread {
                let (rect, dot) = ui.allocate_exact_size([7.0, 7.0].into(), Sense::hover());
                dot.widget_info(|| WidgetInfo::labeled(Role::Label, true, "Unread"));
                ui.painter().circle_filled(rect.center(), 3.5, theme.accent);
            }
        });
        menu(&more, 220.0, |ui| self.note_menu(ui, note, post));
        menu(&react, 112.0, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for kind in ReactionKind::ALL {
                    if reaction_button(ui, kind, Color32::TRANSPARENT, |ui| emoji(ui, kind, 18.0)).clicked() {
                        shared.change(view, note.id, Change::React { message: post.message, kind });
                        ui.close();
                    }
                }
            });
        });
    }

    pub fn words(&mut self, ui: &mut Ui, note: &Annotation, post: &Post<'_>) {
        if let Some(draft) = self.board.drafts.edit_of(note.id, post.message).map(|entry| entry.draft.id) {
            self.composer(ui, note.id, draft, "Your note");
        } else if !post.text.is_empty() {
            self.body(ui, note.id, post.message.unwrap_or(note.id), post.text);
        }
        if let Some(suggestion) = post.suggestion {
            self.suggestion(ui, note, post.message, suggestion);
        }
        if !post.reactions.is_empty() {
            ui.add_space(2.0);
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = [4.0, 4.0].into();
                ReactionKind::ALL.into_iter().for_each(|kind| self.reactions(ui, note.id, post, kind));
            });
        }
    }

    fn reactions(&self, ui: &mut Ui, note: Id, post: &Post<'_>, kind: ReactionKind) {
        let of_kind = post.reactions.iter().filter(|reaction| reaction.kind == kind.as_str());
        let authors: Vec<_> = of_kind.map(|reaction| &reaction.author).collect();
        if authors.is_empty() {
            return;
        }
        let (theme, is_mine) = (self.shared.theme, post.reactions.has(&self.shared.me(), kind));
        let button = reaction_button(ui, kind, if is_mine { theme.accent } else { theme.hairline }, |ui| {
            emoji(ui, kind, 12.0);
            ui.add(egui::Label::new(Face::SMALL.weight(520.0).job(authors.len().to_string(), theme.muted)).extend());
        });
        let names: Vec<_> = authors.iter().map(|author| author.tag.as_deref().unwrap_or(&author.alias)).collect();
        if button.on_hover_text(names.join(", ")).clicked() {
            self.shared.change(self.view, note, Change::React { message: post.message, kind });
        }
        for tag in authors.iter().filter_map(|author| author.tag.as_ref()) {
            chip(ui, tag);
        }
    }
}

fn emoji(ui: &mut Ui, kind: ReactionKind, size: f32) {
    ui.add(egui::Label::new(Face::new(Family::Reactions, size).job(kind.emoji(), Color32::WHITE)).extend());
}

fn reaction_button(ui: &mut Ui, kind: ReactionKind, edge: Color32, content: impl FnOnce(&mut Ui)) -> Response {
    let scope = ui.scope_builder(UiBuilder::new().sense(Sense::click()), |ui| {
        let fill =
            if ui.response().hovered() { mindle_typeset::look::Theme::of(ui).wash } else { Color32::TRANSPARENT };
        let frame = Frame::new().fill(fill).stroke(Stroke::new(1.0, edge)).corner_radius(11).inner_margin([6, 2]);
        frame.show(ui, |ui| ui.horizontal(content));
    });
    scope.response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("React with {}", kind.as_str())));
    paint_focus(ui, &scope.response, 11.0);
    scope.response
}

pub fn age(at: Timestamp) -> String {
    let (minutes, local) = ((Utc::now() - at.utc()).num_minutes(), at.utc().with_timezone(&Local));
    match minutes {
        ..1 => "now".to_owned(),
        1..60 => format!("{minutes} min"),
        60..1440 => format!("{} h", minutes / 60),
        _ if local.year() == Local::now().year() => local.format("%-d %b").to_string(),
        _ => local.format("%-d %b %Y").to_string(),
    }
}
