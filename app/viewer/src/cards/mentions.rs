//! Completes the `@name` at the end of what is being typed.

use egui::Ui;
use mindle_agents::KNOWN_TAGS;
use mindle_typeset::look::Face;

use crate::panes::document::notes::Panel;
use crate::widgets::{Button, label};

const MAX_OFFERED: usize = 3;

impl Panel<'_> {
    /// Agents that are connected come first.
    pub fn completions(&self, text: &str) -> Vec<String> {
        let Some(typed) = text.rsplit(char::is_whitespace).next().and_then(|word| word.strip_prefix('@')) else {
            return Vec::new();
        };
        let (sidecar, typed, mut names) = (&self.view.sidecar, typed.to_lowercase(), Vec::new());
        let connected = self.shared.snapshot.agents.iter().filter_map(|agent| agent.tag.as_deref());
        for name in connected.chain(sidecar.agent_tags()).chain(sidecar.people()).chain(KNOWN_TAGS) {
            if name.to_lowercase().starts_with(&typed)
                && !name.contains(' ')
                && !names.iter().any(|known| known == name)
            {
                names.push(name.to_owned());
            }
        }
        names.truncate(MAX_OFFERED);
        names
    }

    /// Returns the one that was clicked.
    pub fn offer<'a>(&self, ui: &mut Ui, names: &'a [String]) -> Option<&'a String> {
        let buttons = |ui: &mut Ui| {
            let clicked = names.iter().fold(None, |found, name| {
                ui.add(Button::outlined(&format!("@{name}"))).clicked().then_some(name).or(found)
            });
            label(ui, "Tab", Face::SMALL, self.shared.theme.muted);
            clicked
        };
        if names.is_empty() { None } else { ui.horizontal_wrapped(buttons).inner }
    }
}

pub fn complete(text: &mut String, name: &str) {
    text.truncate(text.rfind('@').map_or(text.len(), |at| at + 1));
    text.extend([name, " "]);
}
