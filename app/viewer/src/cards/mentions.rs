//! Completes the `@name` at the end of what is being typed.

use egui::Ui;
use mindle_agents::KNOWN_TAGS;
use mindle_typeset::look::{Face, Theme};

use super::FileContext;
use crate::widgets::{Button, label};

const MAX_OFFERED: usize = 3;

/// Agents that are connected come first.
pub fn completions(FileContext { view, shared }: FileContext<'_>, text: &str) -> Vec<String> {
    let mut names = Vec::new();
    let Some(typed) = text.rsplit(char::is_whitespace).next().and_then(|word| word.strip_prefix('@')) else {
        return names;
    };
    let typed = typed.to_lowercase();
    let connected = shared.snapshot.agents.iter().filter_map(|agent| agent.tag.as_deref());
    for name in connected.chain(view.sidecar.agent_tags()).chain(view.sidecar.people()).chain(KNOWN_TAGS) {
        let is_known = names.iter().any(|known| known == name);
        if name.to_lowercase().starts_with(&typed) && !name.contains(' ') && !is_known {
            names.push(name.to_owned());
        }
    }
    names.truncate(MAX_OFFERED);
    names
}

/// Returns the one that was clicked.
pub fn offer<'a>(ui: &mut Ui, names: &'a [String]) -> Option<&'a String> {
    if names.is_empty() {
        return None;
    }
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        for name in names {
            if ui.add(Button::outlined(&format!("@{name}"))).clicked() {
                clicked = Some(name);
            }
        }
        label(ui, "Tab", Face::SMALL, Theme::of(ui).muted);
    });
    clicked
}

pub fn complete(text: &mut String, name: &str) {
    text.truncate(text.rfind('@').map_or(text.len(), |at| at + 1));
    text.extend([name, " "]);
}
