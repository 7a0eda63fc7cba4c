//! Whether a note that awaits an answer has reached an agent.

use egui::Ui;
use lucide_icons::Icon;
use mindle_agents::{Activity, Presence};
use mindle_sidecar::{AGENT, Annotation};
use mindle_typeset::look::Face;

use crate::panes::document::notes::Panel;
use crate::widgets::{Button, icon, label, menu};
use crate::window::how_to_connect;

impl Panel<'_> {
    pub fn delivery(&self, ui: &mut Ui, note: &Annotation) {
        let (theme, assignee) =
            (self.shared.theme, self.view.sidecar.assigned_agent(note).filter(|&name| name != AGENT));
        let may_have = |agent: &&Presence| {
            agent.activity != Activity::Idle && assignee.is_none_or(|name| agent.tag.as_deref() == Some(name))
        };
        let (sign, text) =
            match (self.shared.snapshot.receipts.get(&note.id), self.shared.snapshot.agents.iter().find(may_have)) {
                _ if note.has_held() => (Icon::Pause, "Held until you send it".to_owned()),
                _ if !self.view.is_unanswered(note) => return,
                (Some(tags), _) => {
                    let names: Vec<_> = tags.iter().map(|tag| tag.as_deref().unwrap_or("an agent")).collect();
                    (Icon::CheckCheck, format!("Delivered to {}", names.join(", ")))
                }
                (None, Some(agent)) => {
                    (Icon::Clock, format!("Waiting for {}", agent.tag.as_deref().unwrap_or("an agent")))
                }
                (None, None) if self.board.focused != Some(note.id) => (Icon::CircleDashed, "Not delivered".to_owned()),
                (None, None) => {
                    let text = assignee
                        .map_or("No agent is listening…".to_owned(), |name| format!("{name} is not listening…"));
                    return menu(
                        &ui.add(Button::outlined(&text).icon(Icon::CircleDashed).color(theme.muted)),
                        340.0,
                        |ui| how_to_connect(ui, self.shared),
                    );
                }
            };
        ui.horizontal(|ui| {
            icon(ui, sign, 12.0, theme.muted);
            label(ui, &text, Face::SMALL, theme.muted);
        });
    }
}
