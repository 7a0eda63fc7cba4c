//! The Settings dialog. Each change takes effect at once.

use egui::{Frame, ScrollArea, Ui};
use lucide_icons::Icon;
use mindle_session::{PEOPLE_COLORS, check_name};

use super::Window;
use super::appearance::setting;
use crate::look::Face;
use crate::shared::Shared;
use crate::widgets::{Field, IconButton, dialog, label, menu_rule, row, swatch, wrapped};

const COLOR_NAMES: [&str; PEOPLE_COLORS.len()] = ["Amber", "Green", "Pink", "Teal", "Blue", "Olive", "Red"];

pub struct SettingsSheet {
    name: String,
}

impl SettingsSheet {
    pub fn new(shared: &Shared) -> Self {
        Self { name: shared.name().unwrap_or_default().to_owned() }
    }

    /// Returns whether Escape was pressed in a field.
    fn identity(&mut self, ui: &mut Ui, shared: &mut Shared) -> bool {
        let (theme, id, mut typed) = (shared.theme, ui.scope_id().with("name"), None);
        setting(ui, "Name", |ui| {
            let edge = if ui.memory(|memory| memory.has_focus(id)) { (1.0, theme.accent).into() } else { theme.line() };
            let frame = Frame::new().stroke(edge).corner_radius(7).inner_margin([9, 5]);
            typed = Some(frame.show(ui, |ui| Field::line(id, &mut self.name, "Your name").show(ui)).inner);
        });
        match check_name(&self.name) {
            Err(problem) => drop(wrapped(ui, problem, Face::SMALL, theme.danger)),
            Ok(name) if shared.name() != Some(&name) => {
                shared.user = None;
                shared.change_settings(|settings| settings.name = Some(name));
            }
            Ok(_) => {}
        }
        setting(ui, "Colour", |ui| {
            for (hex, name) in PEOPLE_COLORS.into_iter().zip(COLOR_NAMES) {
                let is_chosen = shared.settings.color.as_deref() == Some(hex);
                if swatch(ui, theme.author(hex), name, is_chosen).clicked() {
                    shared.change_settings(|settings| settings.color = (!is_chosen).then(|| hex.to_owned()));
                }
            }
        });
        wrapped(ui, "New notes carry this name and colour, for agents and teammates to see.", Face::SMALL, theme.muted);
        typed.is_some_and(|typed| typed.is_escaped)
    }
}

impl Window {
    pub(super) fn show_settings(&mut self, ui: &Ui, shared: &mut Shared) {
        let Some(mut sheet) = self.settings.take() else { return };
        let (theme, room) = (shared.theme, ui.content_rect().size());
        let shown = dialog(ui, "settings", 20).show(ui, |ui| {
            ui.set_width((room.x - 70.0).min(420.0));
            let close = |ui: &mut Ui| ui.add(IconButton::new(Icon::X, "Close settings")).clicked();
            let closes = row(ui, 30.0, close, |ui| drop(label(ui, "Settings", Face::STRONG.size(16.0), theme.text)));
            let height = room.y * 0.88 - 100.0;
            let rows = ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                self.show_appearance(ui, shared);
                menu_rule(ui);
                sheet.identity(ui, shared)
            });
            closes || rows.inner
        });
        if shown.inner || shown.should_close() {
            ui.request_repaint();
        } else {
            self.settings = Some(sheet);
        }
    }
}
