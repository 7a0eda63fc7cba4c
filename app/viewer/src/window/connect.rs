//! The dialog that does what `mindle connect` does: it lists what it will write, and asks once.

use std::sync::mpsc::{self, Receiver};

use egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use mindle_connections::{Client, Home, Setup};
use mindle_typeset::look::Face;

use crate::shared::Shared;
use crate::widgets::{Button, dialog, icon, label, row, wrapped};
use crate::worker::Lane;

pub struct ConnectDialog {
    /// `None` while files are being read or written.
    clients: Option<Vec<(Client, State)>>,
    news: Receiver<Vec<(Client, State)>>,
}

enum State {
    Due(Setup),
    /// With what is left for the person to do.
    Connected(String),
    Failed(String),
}

impl ConnectDialog {
    pub fn new(shared: &Shared) -> Self {
        let home = shared.home.clone();
        Self::awaiting(shared, move || {
            Client::found().into_iter().map(|client| (client, plan(client, &home))).collect()
        })
    }

    fn awaiting(shared: &Shared, job: impl FnOnce() -> Vec<(Client, State)> + Send + 'static) -> Self {
        let (sender, news) = mpsc::channel();
        shared.worker.run(Lane::Agents, move || {
            // If the dialog has been closed, a failure must still be told.
            let unseen = sender.send(job()).err()?.0;
            unseen.into_iter().find_map(|(client, state)| match state {
                State::Failed(cause) => Some(crate::worker::Report::Failed(format!("{}: {cause}", client.title()))),
                _ => None,
            })
        });
        Self { clients: None, news }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, shared: &Shared) -> bool {
        self.clients = self.news.try_recv().ok().or(self.clients.take());
        let theme = shared.theme;
        let room = ui.content_rect().size();
        let is_due = self.clients.iter().flatten().any(|(_, state)| matches!(state, State::Due(_)));
        let shown = dialog(ui, "connect", 20).show(ui, |ui| {
            ui.set_width((room.x - 70.0).min(500.0));
            ui.spacing_mut().item_spacing.y = 10.0;
            label(ui, "Connect agents", Face::STRONG.size(16.0), theme.text);
            let text = match &self.clients {
                None => "One moment…",
                Some(clients) if clients.is_empty() => {
                    "No agent was found on this computer. Install one such as Claude Code or Codex, and come back."
                }
                Some(_) if is_due => {
                    "Mindle will write these, and keep the rest of each file. “mindle disconnect” takes them out."
                }
                Some(_) => "To take this back, run “mindle disconnect”.",
            };
            wrapped(ui, text, Face::UI, theme.muted);
            let height = room.y * 0.88 - 170.0;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                for (client, state) in self.clients.iter().flatten() {
                    ui.vertical(|ui| show_client(ui, *client, state, shared));
                }
            });
            let buttons = |ui: &mut Ui| {
                let connects = is_due && ui.add(Button::primary("Connect")).clicked();
                [connects, ui.add(if is_due { Button::quiet("Cancel") } else { Button::outlined("Close") }).clicked()]
            };
            row(ui, 30.0, buttons, |_| ())
        });
        let [connects, closes] = shown.inner;
        if let Some(clients) = self.clients.take_if(|_| connects) {
            *self = Self::awaiting(shared, move || {
                clients.into_iter().map(|(client, state)| (client, apply(state))).collect()
            });
        }
        if self.clients.is_none() {
            ui.request_repaint_after_secs(0.05);
        }
        !closes && !shown.should_close()
    }
}

fn plan(client: Client, home: &Home) -> State {
    match Setup::plan(client, home) {
        Ok(setup) if setup.is_done() => State::Connected(client.next_step()),
        Ok(setup) => State::Due(setup),
        Err(error) => State::Failed(format!("{error:#}")),
    }
}

fn apply(state: State) -> State {
    let State::Due(setup) = state else { return state };
    setup
        .apply()
        .map_or_else(|error| State::Failed(format!("{error:#}")), |()| State::Connected(setup.client.next_step()))
}

fn show_client(ui: &mut Ui, client: Client, state: &State, shared: &Shared) {
    let theme = shared.theme;
    ui.spacing_mut().item_spacing.y = 3.0;
    let (sign, color) = match state {
        State::Due(_) => (Icon::CircleDashed, theme.muted),
        State::Connected(_) => (Icon::CircleCheck, theme.accent),
        State::Failed(_) => (Icon::TriangleAlert, theme.danger),
    };
    ui.horizontal(|ui| {
        icon(ui, sign, 14.0, color);
        label(ui, client.title(), Face::STRONG, theme.text);
    });
    egui::Frame::new().inner_margin(egui::Margin { left: 22, ..egui::Margin::ZERO }).show(ui, |ui| match state {
        State::Due(setup) => {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (path, purpose) in setup.files() {
                wrapped(ui, purpose, Face::UI.size(12.5), theme.text);
                wrapped(ui, &path, Face::SMALL, theme.muted);
                ui.add_space(6.0);
            }
        }
        State::Connected(next_step) => {
            wrapped(ui, &format!("Connected. {next_step}"), Face::UI.size(12.5), theme.text);
        }
        State::Failed(cause) => {
            wrapped(ui, cause, Face::UI.size(12.5), theme.danger);
        }
    });
}
