//! The Settings dialog. Each change takes effect at once.

mod agents;
mod connections;

use egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use mindle_notes::PEOPLE_COLORS;
use mindle_session::check_name;
use mindle_typeset::look::Face;

use self::agents::AgentsPage;
use super::appearance;
use crate::actions::UiAction;
use crate::shared::Shared;
use crate::widgets::{Field, IconButton, dialog, label, menu_rule, row, segments, setting, swatch, switch, wrapped};

const COLOR_NAMES: [&str; PEOPLE_COLORS.len()] = ["Amber", "Blue", "Pink", "Teal", "Indigo", "Yellow", "Brown"];

pub struct SettingsSheet {
    name: String,
    /// One on each line.
    presets: String,
    editor: String,
    agents: Option<Box<AgentsPage>>,
}

impl SettingsSheet {
    pub fn new(shared: &Shared) -> Self {
        Self {
            name: shared.name().to_owned(),
            presets: shared.settings().presets.join("\n"),
            editor: shared.settings().editor.clone(),
            agents: None,
        }
    }

    pub fn for_agents(shared: &Shared) -> Self {
        Self { agents: Some(AgentsPage::new(shared).into()), ..Self::new(shared) }
    }

    /// Returns whether Escape was pressed in a field.
    fn identity(&mut self, ui: &mut Ui, shared: &mut Shared) -> bool {
        let theme = shared.theme;
        let id = ui.scope_id().with("name");
        let typed = setting(ui, "Name", |ui| Field::line(id, &mut self.name, "Your name").boxed(ui));
        match check_name(&self.name) {
            Err(problem) => {
                wrapped(ui, problem, Face::SMALL, theme.danger);
            }
            Ok(name) if shared.name() != name => {
                shared.user = None;
                shared.change_settings(|settings| settings.name = Some(name));
            }
            Ok(_) => {}
        }
        setting(ui, "Colour", |ui| {
            let any = shared.settings().color.is_none();
            if swatch(ui, theme.muted, "One that is free in each file", any)
                .on_hover_text("One that is free in each file")
                .clicked()
            {
                shared.change_settings(|settings| settings.color = None);
            }
            for (hex, name) in PEOPLE_COLORS.into_iter().zip(COLOR_NAMES) {
                let is_chosen = shared.settings().color.as_deref() == Some(hex);
                if swatch(ui, theme.author(hex), name, is_chosen).clicked() {
                    shared.change_settings(|settings| settings.color = Some(hex.to_owned()));
                }
            }
        });
        wrapped(ui, "New notes carry this name and colour, for agents and teammates to see.", Face::SMALL, theme.muted);
        typed.is_escaped
    }

    /// Returns whether Escape was pressed in a field.
    fn notes(&mut self, ui: &mut Ui, shared: &mut Shared) -> bool {
        let sizes = |ui: &mut Ui| {
            let sizes =
                |ui: &mut Ui| segments(ui, shared.settings().is_letter_paper, &[(false, "A4"), (true, "Letter")]);
            ui.allocate_ui([150.0, 28.0].into(), sizes).inner
        };
        if let Some(is_letter) = setting(ui, "Export on", sizes) {
            shared.change_settings(|settings| settings.is_letter_paper = is_letter);
        }
        if let Some(notifies) = setting(ui, "Notify", |ui| switch(ui, "Notifications", shared.settings().notifies)) {
            shared.change_settings(|settings| settings.notifies = notifies);
        }
        wrapped(ui, "When something waits on you, and Mindle is not in front.", Face::SMALL, shared.theme.muted);
        let field = Field::line(ui.scope_id().with("editor"), &mut self.editor, "Its command, such as code or zed");
        let of_editor = setting(ui, "Editor", |ui| field.boxed(ui));
        if of_editor.response.changed() {
            shared.change_settings(|settings| settings.editor = self.editor.trim().to_owned());
        }
        let field = Field {
            rows: Some(4),
            is_editor: true,
            ..Field::line(ui.scope_id().with("presets"), &mut self.presets, "Notes that you often write")
        };
        let typed = setting(ui, "Presets", |ui| field.boxed(ui));
        if typed.response.changed() {
            let lines = self.presets.lines().map(str::trim).filter(|line| !line.is_empty());
            shared.change_settings(|settings| settings.presets = lines.map(str::to_owned).collect());
        }
        let keys = UiAction::Preset(0).keys().unwrap_or_default();
        let advice = format!("One note on each line. With text selected, {keys} sends the first, and so on up to 9.");
        wrapped(ui, &advice, Face::SMALL, shared.theme.muted);
        typed.is_escaped || of_editor.is_escaped
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, shared: &mut Shared) -> bool {
        let theme = shared.theme;
        let room = ui.content_rect().size();
        let shown = dialog(ui, "settings", 20).show(ui, |ui| {
            ui.set_width((room.x - 70.0).min(500.0));
            let close = |ui: &mut Ui| ui.add(IconButton::new(Icon::X, "Close settings")).clicked();
            let closes = row(ui, 30.0, close, |ui| {
                label(ui, "Settings", Face::STRONG.size(16.0), theme.text);
                ui.add_space(8.0);
                let pages = |ui: &mut Ui| segments(ui, self.agents.is_some(), &[(false, "General"), (true, "Agents")]);
                if let Some(is_agents) = ui.allocate_ui([180.0, 28.0].into(), pages).inner {
                    self.agents = is_agents.then(|| AgentsPage::new(shared).into());
                }
            });
            ui.add_space(6.0);
            let height = room.y * 0.88 - 100.0;
            let rows = ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                if let Some(page) = &mut self.agents {
                    return page.show(ui, shared);
                }
                appearance::show(ui, None, shared);
                menu_rule(ui);
                let is_escaped = self.identity(ui, shared);
                menu_rule(ui);
                self.notes(ui, shared) || is_escaped
            });
            closes || rows.inner
        });
        !shown.inner && !shown.should_close()
    }
}
