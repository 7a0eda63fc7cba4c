//! Which agents are there, and how to bring one when none is.

use std::time::Instant;

use egui::{Frame, ScrollArea, Ui};
use lucide_icons::Icon;
use mindle_agents::{Activity, Presence};
use mindle_runner::Run;
use mindle_typeset::look::Face;

use crate::actions::UiAction;
use crate::runs;
use crate::shared::Shared;
use crate::widgets::{Button, chip, copyable, label, menu, menu_rule, row, wrapped};

const PROMPT: &str = "Watch my Mindle annotations and answer them.";

pub fn show(ui: &mut Ui, shared: &Shared, is_narrow: bool) {
    let theme = shared.theme;
    let present: Vec<_> = shared.snapshot.agents.iter().filter(|agent| agent.activity != Activity::Idle).collect();
    for agent in &present {
        if let Activity::Working { until } = agent.activity {
            ui.request_repaint_after(until.saturating_duration_since(Instant::now()));
        }
    }
    let mut started = shared.runner.board.runs();
    started.retain(|run| !run.is_over() || shared.snapshot.sendings.has(run.note));
    // Its card may be out of sight.
    if let Some(run) = started.iter().min_by_key(|run| (run.questions.is_empty(), run.is_over())) {
        let text = if is_narrow { run.agent.clone() } else { runs::headline(run) };
        let button = match (run.is_over(), run.questions.is_empty()) {
            (true, _) => Button::quiet(&text).icon(Icon::TriangleAlert).color(theme.danger),
            (false, true) => Button::quiet(&text).icon(Icon::Sparkles).color(theme.accent),
            (false, false) => Button::primary(&text).icon(Icon::Hand),
        };
        menu(&ui.add(button), 340.0, |ui| list_runs(ui, &started, shared));
        return;
    }
    // The review's own bar says what it is doing.
    let waiting = shared.snapshot.reviews.iter().find(|request| request.is_present && !request.is_own);
    let text = match present[..] {
        [] | [_] if let Some(request) = waiting => {
            present.first().map_or(&*request.name, |agent| name(agent)).to_owned()
        }
        [] if is_narrow => "No agent".to_owned(),
        [] => "No agent is listening".to_owned(),
        [agent] if is_narrow => name(agent).to_owned(),
        [agent] => format!("{} is {}", name(agent), doing(agent)),
        _ => format!("{} agents", present.len()),
    };
    let button = if present.is_empty() && waiting.is_none() {
        Button::quiet(&text).icon(Icon::CircleDashed)
    } else {
        Button::quiet(&text).icon(Icon::CircleDot).color(theme.accent)
    };
    menu(&ui.add(button), 340.0, |ui| how_to_connect(ui, shared));
}

fn list_runs(ui: &mut Ui, started: &[Run], shared: &Shared) {
    ScrollArea::vertical().max_height(ui.content_rect().height() * 0.7).show(ui, |ui| {
        for (index, run) in started.iter().enumerate() {
            if index > 0 {
                menu_rule(ui);
            }
            let content = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing.y = 6.0;
                let name = run.path.file_name().unwrap_or_default().display();
                let dismiss = |ui: &mut Ui| run.is_over() && ui.add(Button::quiet("Dismiss")).clicked();
                if row(ui, 20.0, dismiss, |ui| label(ui, &format!("A note on {name}"), Face::STRONG, shared.theme.text))
                {
                    shared.runner.board.remove(run.note);
                }
                runs::show(ui, run, shared);
            };
            ui.push_id(run.note, |ui| Frame::new().inner_margin(9).show(ui, content));
        }
    });
}

pub fn how_to_connect(ui: &mut Ui, shared: &Shared) {
    let theme = shared.theme;
    let agents = &shared.snapshot.agents;
    Frame::new().inner_margin(9).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 7.0;
        list_agents(ui, shared);
        if agents.iter().any(|agent| agent.activity == Activity::Idle) {
            wrapped(ui, "To have it answer your notes, tell it:", Face::UI, theme.text);
            copyable(ui, PROMPT);
        }
        if agents.iter().any(|agent| agent.is_asleep) {
            wrapped(ui, "A note wakes an agent that was started in its project.", Face::UI, theme.muted);
        } else {
            offer_to_connect(ui, shared);
        }
    });
}

pub fn offer_to_connect(ui: &mut Ui, shared: &Shared) {
    wrapped(
        ui,
        "Connect your agents once, here or in a terminal, and your notes will wake them.",
        Face::UI,
        shared.theme.text,
    );
    copyable(ui, "mindle connect");
    if ui.add(Button::primary("Connect agents…")).clicked() {
        shared.asked.borrow_mut().push(UiAction::Connect);
        egui::Popup::close_all(ui);
    }
}

pub fn list_agents(ui: &mut Ui, shared: &Shared) {
    for agent in &shared.snapshot.agents {
        ui.horizontal(|ui| {
            chip(ui, name(agent));
            let project = agent.workspace.as_ref().and_then(|folder| {
                let review =
                    shared.snapshot.sets().filter(|set| folder.starts_with(&set.folder)).max_by_key(|set| &set.folder);
                review.map(|set| set.name.to_string()).or_else(|| Some(folder.file_name()?.display().to_string()))
            });
            let place = project.map(|name| format!(", in {name}")).unwrap_or_default();
            label(ui, &format!("is {}{place}", doing(agent)), Face::UI, shared.theme.muted);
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
