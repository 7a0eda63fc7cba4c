//! Whether a note that awaits an answer has reached an agent, and the ways to bring it to one.

use egui::Ui;
use lucide_icons::Icon;
use mindle_agents::{Activity, Presence};
use mindle_library::{Action, FileView};
use mindle_runner::Profile;
use mindle_session::Request;
use mindle_sidecar::{AGENT, Annotation};
use mindle_typeset::look::Face;

use super::FileContext;
use crate::presence::how_to_connect;
use crate::runs;
use crate::widgets::{Button, icon, label, menu, menu_rule, row, wrapped};

/// A card at rest has only a started agent's progress, and an offer that is the note's one way to an agent.
pub fn show(ui: &mut Ui, file @ FileContext { view, shared }: FileContext<'_>, note: &Annotation, is_at_rest: bool) {
    let run = shared.runner.board.run_of(note.id);
    if let Some(run) = run.as_ref().filter(|run| !run.is_over() || view.is_unanswered(note)) {
        runs::show(ui, run, shared);
        if !run.is_over() {
            return;
        }
    }
    let Some((sign, text)) = state_of(file, note) else { return };
    let has_gone_out = note.has_held() || shared.snapshot.receipts.contains_key(&note.id);
    let (is_waiting, listener) =
        (!note.has_held() && shared.snapshot.waiting_notes.contains_key(&note.id), listener_for(file, note));
    match listener.filter(|_| !has_gone_out && !is_waiting) {
        Some(agent) if shared.snapshot.sendings.of(&view.path, note).is_none() => {
            return offer_to_send(ui, file, note, agent);
        }
        _ if is_at_rest && run.is_none() => return,
        None if !has_gone_out && !is_waiting => return offer_to_ask(ui, file, note, assignee_of(view, note)),
        _ => {}
    }
    let can_send = is_waiting || note.has_held_import();
    let name = if is_waiting { "Send Now" } else { "Send to Agent" };
    let send_now = |ui: &mut Ui| can_send && ui.add(Button::quiet(name).color(shared.theme.accent)).clicked();
    let state = |ui: &mut Ui| {
        icon(ui, sign, 12.0, shared.theme.muted);
        label(ui, &text, Face::SMALL, shared.theme.muted)
    };
    match row(ui, if can_send { 26.0 } else { 16.0 }, send_now, state) {
        true if is_waiting => drop(shared.submit(Request::SendNote { path: view.path.clone(), note: note.id })),
        true => shared.run(view, Action::Send(note.id)),
        false => {}
    }
    // Whoever had it has gone.
    if shared.snapshot.agents.is_empty() && !note.has_held() && !is_waiting {
        offer_to_ask(ui, file, note, assignee_of(view, note));
    }
}

/// `None` if it awaits no answer.
pub fn state_of(file @ FileContext { view, shared }: FileContext<'_>, note: &Annotation) -> Option<(Icon, String)> {
    Some(match (shared.snapshot.receipts.get(&note.id), listener_for(file, note)) {
        _ if note.has_held() => (Icon::Pause, "Held until you send it".to_owned()),
        _ if !view.is_unanswered(note) => return None,
        _ if shared.snapshot.waiting_notes.contains_key(&note.id) => {
            (Icon::Hourglass, "Goes with your verdict".to_owned())
        }
        (Some(tags), _) => {
            let names: Vec<_> = tags.iter().map(|tag| tag.as_deref().unwrap_or("an agent")).collect();
            (Icon::CheckCheck, format!("Delivered to {}", names.join(", ")))
        }
        (None, Some(agent)) if shared.snapshot.sendings.of(&view.path, note).is_some() => {
            (Icon::Clock, format!("Waiting for {}", agent.tag.as_deref().unwrap_or("an agent")))
        }
        (None, _) => (Icon::CircleDashed, "Not delivered".to_owned()),
    })
}

/// Sends a held note, or one again to the agent that listens, or else starts one; or stops the one that was started.
pub fn ask_or_stop(
    file @ FileContext { view, shared }: FileContext<'_>,
    note: &Annotation,
) -> Result<(), &'static str> {
    if let Some(run) = shared.runner.board.run_of(note.id).filter(|run| !run.is_over()) {
        run.stop();
    } else if note.has_held() {
        shared.run(view, Action::Send(note.id));
    } else if !view.is_unanswered(note) {
        return Err("This note awaits no answer. Reply to it first.");
    } else if listener_for(file, note).is_some() {
        shared.submit(Request::SendNote { path: view.path.clone(), note: note.id });
    } else {
        let profiles =
            shared.runner.profiles.all().map_err(|_| "Your agents cannot be read. Run `mindle agent list`.")?;
        let is_for = |profile: &Profile| assignee_of(view, note).is_none_or(|name| name == profile.name);
        let profile = profiles.into_iter().find(is_for).ok_or("No agent is listening, and none can be started.")?;
        runs::start(profile, view, note.id, shared);
    }
    Ok(())
}

fn assignee_of<'a>(view: &FileView, note: &'a Annotation) -> Option<&'a str> {
    view.sidecar.assigned_agent(note).filter(|&name| name != AGENT)
}

fn listener_for<'a>(FileContext { view, shared }: FileContext<'a>, note: &Annotation) -> Option<&'a Presence> {
    let assignee = assignee_of(view, note);
    let may_have = |agent: &&Presence| {
        let is_there = !agent.is_asleep || shared.session.agents.is_in_project(&view.path, agent.workspace.as_deref());
        is_there && agent.activity != Activity::Idle && assignee.is_none_or(|name| agent.tag.as_deref() == Some(name))
    };
    shared.snapshot.agents.iter().filter(may_have).min_by_key(|agent| agent.is_asleep)
}

/// For a note that came from elsewhere, which wakes nobody by itself.
fn offer_to_send(ui: &mut Ui, FileContext { view, shared }: FileContext<'_>, note: &Annotation, agent: &Presence) {
    let text = format!("Send to {}", agent.tag.as_deref().unwrap_or("the agent"));
    let button = ui.add(Button::outlined(&text).icon(Icon::Send));
    if button.on_hover_text("It was not sent from this computer, so it has woken nobody.").clicked() {
        shared.submit(Request::SendNote { path: view.path.clone(), note: note.id });
    }
}

fn offer_to_ask(ui: &mut Ui, FileContext { view, shared }: FileContext<'_>, note: &Annotation, assignee: Option<&str>) {
    let offers = runs::offers(ui, shared);
    let profiles = offers.as_deref().unwrap_or_default();
    let absent = assignee.map_or("No agent is listening…".to_owned(), |name| format!("{name} is not listening…"));
    let button = if profiles.is_empty() {
        Button::outlined(&absent).icon(Icon::CircleDashed).color(shared.theme.muted)
    } else {
        Button::outlined("Ask…").icon(Icon::Sparkles)
    };
    menu(&ui.add(button), 340.0, |ui| {
        runs::offer(ui, profiles, view, note.id, shared);
        if let Err(problem) = &*offers {
            wrapped(ui, problem, Face::SMALL, shared.theme.danger);
        } else if !profiles.is_empty() {
            menu_rule(ui);
        }
        how_to_connect(ui, shared);
    });
}
