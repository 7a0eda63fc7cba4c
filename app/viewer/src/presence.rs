//! Which agents are there, and how to bring one when none is.

use std::time::Instant;

use egui::{Frame, Ui};
use lucide_icons::Icon;
use mindle_agents::{Activity, Presence};
use mindle_typeset::look::Face;

use crate::shared::Shared;
use crate::welcome::helper_path;
use crate::widgets::{Button, chip, copyable, label, menu, wrapped};

const PROMPT: &str = "Watch my Mindle annotations and answer them.";

pub fn show(ui: &mut Ui, shared: &Shared, is_narrow: bool) {
    let theme = shared.theme;
    let present: Vec<_> = shared.snapshot.agents.iter().filter(|agent| agent.activity != Activity::Idle).collect();
    for agent in &present {
        if let Activity::Working { until } = agent.activity {
            ui.request_repaint_after(until.saturating_duration_since(Instant::now()));
        }
    }
    let text = match present[..] {
        [] if is_narrow => "No agent".to_owned(),
        [] => "No agent is listening".to_owned(),
        [agent] if is_narrow => name(agent).to_owned(),
        [agent] => format!("{} is {}", name(agent), doing(agent)),
        _ => format!("{} agents", present.len()),
    };
    let button = match present.is_empty() {
        true => Button::quiet(&text).icon(Icon::CircleDashed),
        false => Button::quiet(&text).icon(Icon::CircleDot).color(theme.success),
    };
    menu(&ui.add(button), 340.0, |ui| how_to_connect(ui, shared));
}

pub fn how_to_connect(ui: &mut Ui, shared: &Shared) {
    let theme = shared.theme;
    Frame::new().inner_margin(9).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 7.0;
        list_agents(ui, shared);
        if shared.snapshot.agents.is_empty() {
            wrapped(
                ui,
                "Connect your agent once. For Claude Code, run this; Settings has the others.",
                Face::UI,
                theme.text,
            );
            copyable(ui, &format!("claude mcp add mindle {}", helper_path()));
        }
        wrapped(ui, "To have an agent answer your notes, tell it:", Face::UI, theme.text);
        copyable(ui, PROMPT);
    });
}

pub fn list_agents(ui: &mut Ui, shared: &Shared) {
    for agent in &shared.snapshot.agents {
        ui.horizontal(|ui| {
            chip(ui, name(agent));
            label(ui, &format!("is {}", doing(agent)), Face::UI, shared.theme.muted);
        });
    }
}

fn name(agent: &Presence) -> &str {
    agent.tag.as_deref().unwrap_or("An agent")
}

fn doing(agent: &Presence) -> &'static str {
    match agent.activity {
        Activity::Listening => "listening",
        Activity::Working { .. } => "working",
        Activity::Idle => "connected, but not listening",
    }
}
