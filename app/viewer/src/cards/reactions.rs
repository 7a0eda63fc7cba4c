//! The reactions under a post, and the choice of a new one.

use egui::accesskit::Role;
use egui::{Color32, Frame, Label, Response, Sense, Stroke, Ui, UiBuilder, WidgetInfo};
use mindle_notes::{Change, Post};
use mindle_sidecar::{Id, ReactionKind};
use mindle_typeset::look::{Face, Family, Theme};

use super::FileContext;
use crate::widgets::{chip, paint_focus};

pub fn show(ui: &mut Ui, file: FileContext<'_>, note: Id, post: &Post<'_>) {
    if post.reactions.is_empty() {
        return;
    }
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = [4.0, 4.0].into();
        for kind in ReactionKind::ALL {
            tally(ui, file, note, post, kind);
        }
    });
}

pub fn offer(ui: &mut Ui, file: FileContext<'_>, note: Id, post: &Post<'_>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for kind in ReactionKind::ALL {
            if button(ui, kind, Color32::TRANSPARENT, |ui| emoji(ui, kind, 18.0)).clicked() {
                file.change(note, Change::React { message: post.message, kind });
                ui.close();
            }
        }
    });
}

fn tally(ui: &mut Ui, file: FileContext<'_>, note: Id, post: &Post<'_>, kind: ReactionKind) {
    let of_kind = post.reactions.iter().filter(|reaction| reaction.kind == kind.as_str());
    let authors: Vec<_> = of_kind.map(|reaction| &reaction.author).collect();
    if authors.is_empty() {
        return;
    }
    let theme = file.shared.theme;
    let is_mine = post.reactions.has(&file.shared.me(), kind);
    let button = button(ui, kind, if is_mine { theme.accent } else { theme.hairline }, |ui| {
        emoji(ui, kind, 12.0);
        ui.add(Label::new(Face::SMALL.weight(520.0).job(authors.len().to_string(), theme.muted)).extend());
    });
    let names: Vec<_> = authors.iter().map(|author| author.tag.as_deref().unwrap_or(&author.alias)).collect();
    if button.on_hover_text(names.join(", ")).clicked() {
        file.change(note, Change::React { message: post.message, kind });
    }
    for tag in authors.iter().filter_map(|author| author.tag.as_ref()) {
        chip(ui, tag);
    }
}

fn emoji(ui: &mut Ui, kind: ReactionKind, size: f32) {
    ui.add(Label::new(Face::new(Family::Reactions, size).job(kind.emoji(), Color32::WHITE)).extend());
}

fn button(ui: &mut Ui, kind: ReactionKind, edge: Color32, content: impl FnOnce(&mut Ui)) -> Response {
    let scope = ui.scope_builder(UiBuilder::new().sense(Sense::click()), |ui| {
        let fill = if ui.response().hovered() { Theme::of(ui).wash } else { Color32::TRANSPARENT };
        let frame = Frame::new().fill(fill).stroke(Stroke::new(1.0, edge)).corner_radius(11).inner_margin([6, 2]);
        frame.show(ui, |ui| ui.horizontal(content));
    });
    scope.response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("React with {}", kind.as_str())));
    paint_focus(ui, &scope.response, 11.0);
    scope.response
}
