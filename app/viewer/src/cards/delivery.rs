//! Whether a note that awaits an answer has reached an agent.

use egui::Ui;
use lucide_icons::Icon;
use mindle_agents::{Activity, Presence};
use mindle_sidecar::{AGENT, Annotation};
use mindle_typeset::look::Face;

use super::FileContext;
use crate::presence::how_to_connect;
use crate::widgets::{Button, icon, label, menu};

pub fn show(ui: &mut Ui, FileContext { view, shared }: FileContext<'_>, note: &Annotation, is_focused: bool) {
    let theme = shared.theme;
    let assignee = view.sidecar.assigned_agent(note).filter(|&name| name != AGENT);
    let may_have = |agent: &&Presence| {
        agent.activity != Activity::Idle && assignee.is_none_or(|name| agent.tag.as_deref() == Some(name))
    };
    let (sign, text) = match (shared.snapshot.receipts.get(&note.id), shared.snapshot.agents.iter().find(may_have)) {
        _ if note.has_held() => (Icon::Pause, "Held until you send it".to_owned()),
        _ if !view.is_unanswered(note) => return,
        (Some(tags), _) => {
            let names: Vec<_> = tags.iter().map(|tag| tag.as_deref().unwrap_or("an agent")).collect();
            (Icon::CheckCheck, format!("Delivered to {}", names.join(", ")))
        }
        (None, Some(agent)) => (Icon::Clock, format!("Waiting for {}", agent.tag.as_deref().unwrap_or("an agent"))),
        (None, None) if !is_focused => (Icon::CircleDashed, "Not delivered".to_owned()),
        (None, None) => {
            let text =
                assignee.map_or("No agent is listening…".to_owned(), |name| format!("{name} is not listening…"));
            let button = ui.add(Button::outlined(&text).icon(Icon::CircleDashed).color(theme.muted));
            menu(&button, 340.0, |ui| how_to_connect(ui, shared));
            return;
        }
    };
    ui.horizontal(|ui| {
        icon(ui, sign, 12.0, theme.muted);
        label(ui, &text, Face::SMALL, theme.muted);
    });
}
