//! Completes the `@name` at the end of what is being typed.

use egui::Ui;
use mindle_agents::KNOWN_TAGS;
use mindle_sidecar::AGENT;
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

/// The first name that a text is addressed to, unless that is an agent's.
pub fn addressed_person<'a>(FileContext { view, shared }: FileContext<'_>, text: &'a str) -> Option<&'a str> {
    let name = mindle_notes::mentions(text).find(|name| !name.is_empty())?;
    let connected = shared.snapshot.agents.iter().filter_map(|agent| agent.tag.as_deref());
    let mut agents = connected.chain(view.sidecar.agent_tags()).chain(KNOWN_TAGS).chain([AGENT, "opencode"]);
    // One that is still being typed may become an agent's.
    let is_open_ended = text.ends_with(name);
    let is_agent =
        agents.any(|tag| tag.eq_ignore_ascii_case(name) || (is_open_ended && tag.starts_with(&name.to_lowercase())));
    (!is_agent).then_some(name)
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
