//! Settings → Agents: whether the server is up, who is there, and what each client needs.

use egui::Ui;
use lucide_icons::Icon;
use mindle_connections::{Client, Launcher, Tool};
use mindle_typeset::look::Face;

use super::connections::Connections;
use crate::presence::{list_agents, offer_to_connect};
use crate::shared::Shared;
use crate::widgets::{Button, Field, MenuItem, copyable, icon, label, menu, menu_rule, setting, switch, wrapped};

const USUAL_PORT: u16 = 7465;

pub struct AgentsPage {
    shows_all: bool,
    client: Client,
    /// The connection that the client's configuration names.
    connection: Option<String>,
    /// For a client and a connection: where it goes, and what it is.
    snippet: Option<(String, String)>,
    port: String,
    connections: Connections,
}

impl AgentsPage {
    pub fn new(shared: &Shared) -> Self {
        let port = shared.settings().http_port.unwrap_or(USUAL_PORT).to_string();
        Self {
            shows_all: false,
            client: Client::default(),
            connection: None,
            snippet: None,
            port,
            connections: Connections::new(shared),
        }
    }

    /// Returns whether Escape was pressed in a field.
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> bool {
        ui.spacing_mut().item_spacing.y = 8.0;
        if shared.snapshot.serving.socket.is_none() {
            status(ui, Err("Not serving. Run `mindle mcp check` to see why.".to_owned()), shared);
        }
        list_agents(ui, shared);
        if shared.snapshot.agents.is_empty() {
            label(ui, "No agent is connected.", Face::UI, shared.theme.muted);
        }
        offer_to_connect(ui, shared);
        if let Some(records) = setting(ui, "Turns", |ui| switch(ui, "Record turns", shared.settings().records_turns)) {
            shared.change_settings(|settings| settings.records_turns = records);
        }
        let advice =
            "Keeps each prompt, what it changed and its test runs, on this computer, in projects that you have opened.";
        wrapped(ui, advice, Face::SMALL, shared.theme.muted);
        let sign = if self.shows_all { Icon::ChevronDown } else { Icon::ChevronRight };
        self.shows_all ^= ui.add(Button::quiet("Advanced").icon(sign)).clicked();
        if !self.shows_all {
            return false;
        }
        if let Some(path) = &shared.snapshot.serving.socket {
            status(ui, Ok(format!("Serving at {}", path.display())), shared);
        }
        heading(ui, "Add one client by hand", shared);
        self.show_client(ui, shared);
        heading(ui, "Connections", shared);
        self.connections.show(ui, shared);
        heading(ui, "HTTP", shared);
        let is_escaped = self.show_http(ui, shared);
        heading(ui, "What each level of access gives", shared);
        for (level, is_read_only) in [("Read-only: ", true), ("Read and write adds: ", false)] {
            let tools: Vec<_> =
                Tool::all().filter(|tool| tool.is_read_only() == is_read_only).map(Tool::name).collect();
            wrapped(ui, &format!("{level}{}.", tools.join(", ")), Face::SMALL, shared.theme.muted);
        }
        is_escaped
    }

    fn show_client(&mut self, ui: &mut Ui, shared: &Shared) {
        let before = (self.client, self.connection.clone());
        let listed = self.connections.listed();
        self.connection.take_if(|name| listed.iter().all(|connection| connection.name != *name));
        ui.horizontal(|ui| {
            menu(&ui.add(Button::outlined(self.client.title()).icon(Icon::ChevronDown)), 190.0, |ui| {
                for (client, _, title) in Client::ALL {
                    if MenuItem::new(title).checked(self.client == client).chosen(ui) {
                        self.client = client;
                    }
                }
            });
            label(ui, "with", Face::UI, shared.theme.muted);
            menu(
                &ui.add(Button::outlined(self.connection.as_deref().unwrap_or("full access")).icon(Icon::ChevronDown)),
                220.0,
                |ui| {
                    for name in [None].into_iter().chain(listed.iter().map(|connection| Some(&connection.name))) {
                        if MenuItem::new(name.map_or("full access", |name| name))
                            .checked(self.connection.as_ref() == name)
                            .chosen(ui)
                        {
                            self.connection = name.cloned();
                        }
                    }
                },
            );
        });
        self.snippet.take_if(|_| before != (self.client, self.connection.clone()));
        let (place, snippet) = self.snippet.get_or_insert_with(|| {
            let launcher = Launcher::new(
                &shared.home,
                listed.iter().find(|connection| Some(&connection.name) == self.connection.as_ref()),
            );
            let option = self.connection.as_ref().map(|name| format!(" --connection {name}")).unwrap_or_default();
            let place = match self.client.settings_path() {
                Ok(path) if self.client != Client::ClaudeCode => format!("Add this to {}", path.display()),
                _ => "Run this in a terminal".to_owned(),
            };
            let snippet =
                launcher.and_then(|launcher| self.client.snippet(&launcher)).unwrap_or_else(|error| error.to_string());
            (format!("{place}, or run: mindle mcp install {}{option}", self.client.name()), snippet)
        });
        copyable(ui, snippet);
        wrapped(ui, place, Face::SMALL, shared.theme.muted);
    }

    fn show_http(&mut self, ui: &mut Ui, shared: &mut Shared) -> bool {
        let was_on = shared.settings().http_port.is_some();
        let advice = "For agents that cannot start the helper. It is on this computer only, and needs a token.";
        wrapped(ui, advice, Face::SMALL, shared.theme.muted);
        let (typed, switched) = setting(ui, "Port", |ui| {
            let field = |ui: &mut Ui| Field::line(ui.scope_id().with("port"), &mut self.port, "Port").boxed(ui);
            let typed = ui.allocate_ui([80.0, 28.0].into(), field).inner;
            (typed, switch(ui, "Serve HTTP", was_on))
        });
        let is_done = typed.is_submitted || typed.response.lost_focus();
        let port = self.port.trim().parse().ok().filter(|&port| port > 0);
        if switched == Some(false) {
            shared.change_settings(|settings| settings.http_port = None);
        } else if port.is_some() && (switched == Some(true) || (was_on && is_done)) {
            shared.change_settings(|settings| settings.http_port = port);
        }
        if port.is_none() {
            status(ui, Err("A port is a number from 1 to 65535.".to_owned()), shared);
        } else if let Some(state) = shared.snapshot.serving.http.clone() {
            status(ui, state.map(|url| format!("Serving at {url}")), shared);
        }
        typed.is_escaped
    }
}

fn heading(ui: &mut Ui, text: &str, shared: &Shared) {
    menu_rule(ui);
    label(ui, text, Face::STRONG, shared.theme.text);
}

fn status(ui: &mut Ui, state: Result<String, String>, shared: &Shared) {
    let (sign, color) = if state.is_ok() {
        (Icon::CircleCheck, shared.theme.accent)
    } else {
        (Icon::TriangleAlert, shared.theme.danger)
    };
    ui.horizontal_top(|ui| {
        icon(ui, sign, 14.0, color);
        wrapped(ui, &state.unwrap_or_else(|problem| problem), Face::UI, shared.theme.text);
    });
}
