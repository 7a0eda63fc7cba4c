//! Who said something in a thread and when, with the buttons that act on it.

use chrono::{Datelike, Local, Utc};
use egui::accesskit::Role;
use egui::{Sense, Ui, WidgetInfo};
use lucide_icons::Icon;
use mindle_notes::Post;
use mindle_sidecar::{Annotation, Timestamp};
use mindle_typeset::look::Face;

use super::{FileContext, note_menu, reactions};
use crate::widgets::{IconButton, chip, context_menu, label, menu, paint_icon, row};

pub struct Byline {
    /// How the note stands, with that in words.
    pub sign: Option<(Icon, String)>,
    pub is_unread: bool,
    pub shows_buttons: bool,
    pub is_right_clicked: bool,
}

impl Byline {
    /// Returns whether the person wants to edit the post.
    pub fn show(&self, ui: &mut Ui, file: FileContext<'_>, note: &Annotation, post: &Post<'_>) -> bool {
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let name = if post.message.is_some() { "Reply actions" } else { "Note actions" };
            if !self.shows_buttons {
                return None;
            }
            let more = ui.add(IconButton::new(Icon::Ellipsis, name).small());
            let is_shared = note_menu::has_extras(ui, file, note);
            Some((more, is_shared.then(|| ui.add(IconButton::new(Icon::SmilePlus, "React").small()))))
        };
        let Some((more, react)) = row(ui, 22.0, buttons, |ui| self.author(ui, file, post)) else { return false };
        let mut wants_edit = false;
        menu(&more, 220.0, |ui| wants_edit = note_menu::show(ui, file, note, post));
        context_menu(&more, self.is_right_clicked, 220.0, |ui| wants_edit = note_menu::show(ui, file, note, post));
        react.inspect(|react| menu(react, 112.0, |ui| reactions::offer(ui, file, note.id, post)));
        wants_edit
    }

    fn author(&self, ui: &mut Ui, FileContext { view, shared }: FileContext<'_>, post: &Post<'_>) {
        ui.spacing_mut().item_spacing.x = 6.0;
        let theme = shared.theme;
        let alias = &post.author.alias;
        let name = view.sidecar.collaborator(alias).map_or(alias, |person| &person.display_name);
        label(ui, name, Face::STRONG.size(12.5), shared.color_of(view, alias).lerp_to_gamma(theme.text, 0.45));
        if let Some(tag) = &post.author.tag {
            chip(ui, tag);
        }
        let exact = post.at.utc().with_timezone(&Local).format("%-d %B %Y, %H:%M").to_string();
        label(ui, &age(post.at), Face::SMALL, theme.muted).on_hover_text(exact);
        if let Some((sign, words)) = &self.sign {
            let (rect, response) = ui.allocate_exact_size([14.0, 14.0].into(), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, words));
            paint_icon(ui.painter(), rect.center(), *sign, 12.0, theme.muted);
            response.on_hover_text(words);
        }
        if self.is_unread {
            let (rect, dot) = ui.allocate_exact_size([7.0, 7.0].into(), Sense::hover());
            dot.widget_info(|| WidgetInfo::labeled(Role::Label, true, "Unread"));
            ui.painter().circle_filled(rect.center(), 3.5, theme.accent);
        }
    }
}

pub fn age(at: Timestamp) -> String {
    let minutes = (Utc::now() - at.utc()).num_minutes();
    let local = at.utc().with_timezone(&Local);
    match minutes {
        ..1 => "now".to_owned(),
        1..60 => format!("{minutes} min"),
        60..1440 => format!("{} h", minutes / 60),
        _ if local.year() == Local::now().year() => local.format("%-d %b").to_string(),
        _ => local.format("%-d %b %Y").to_string(),
    }
}
