//! The list of named connections, and the form that makes one.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Context, Frame, Ui};
use lucide_icons::Icon;
use mindle_connections::{Connection, Grant, Listed, Registry, RegistryError};
use mindle_typeset::controls::wake;
use mindle_typeset::look::Face;
use parking_lot::Mutex;

use crate::cards::age;
use crate::shared::Shared;
use crate::widgets::{Button, Field, choice, copyable, label, row, setting, wrapped};
use crate::worker::Lane;

pub struct Connections {
    registry: Registry,
    /// Filled by the worker.
    known: Arc<Mutex<Known>>,
    is_loaded: bool,
}

#[derive(Default)]
struct Known {
    listed: Vec<Listed>,
    problem: Option<String>,
    /// It is gone when the page closes.
    token: Option<String>,
    form: Option<Form>,
}

#[derive(Clone, Default)]
struct Form {
    name: String,
    is_read_only: bool,
    folder: String,
    has_token: bool,
}

impl Connections {
    pub fn new(shared: &Shared) -> Self {
        Self { registry: Registry::in_folder(&shared.home.data), known: Arc::default(), is_loaded: false }
    }

    pub fn listed(&self) -> Vec<Listed> {
        self.known.lock().listed.clone()
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &Shared) {
        if !self.is_loaded {
            self.is_loaded = true;
            self.change(ui, shared, |_| Ok(None));
        }
        let theme = shared.theme;
        let known = &mut *self.known.lock();
        if known.listed.is_empty() {
            wrapped(ui, "A connection limits an agent to reading, or to one folder.", Face::SMALL, theme.muted);
        }
        for listed in &known.listed {
            ui.push_id(&listed.name, |ui| self.show_one(ui, listed, shared));
        }
        if let Some(token) = &known.token {
            wrapped(ui, "Copy this token now. It is not shown again.", Face::STRONG, theme.accent);
            copyable(ui, token);
        }
        if let Some(problem) = &known.problem {
            wrapped(ui, problem, Face::SMALL, theme.danger);
        }
        let Some(form) = &mut known.form else {
            known.form = ui.add(Button::outlined("New connection").icon(Icon::Plus)).clicked().then(Form::default);
            return;
        };
        let frame = Frame::new().stroke(theme.line()).corner_radius(8).inner_margin(12);
        let replaces = known.listed.iter().any(|listed| listed.name == form.name.trim());
        let [saves, cancels] = frame.show(ui, |ui| form.show(ui, replaces)).inner;
        if saves {
            let Form { name, is_read_only, folder, has_token } = form.clone();
            let folders =
                Some(folder.trim()).filter(|folder| !folder.is_empty()).map(|folder| vec![expand_home(folder)]);
            let connection =
                Connection { grant: Grant { read_only: is_read_only, folders, tools: None }, ..Connection::default() };
            self.change(ui, shared, move |registry| registry.add(name.trim(), connection, has_token, replaces));
        }
        if cancels {
            known.form = None;
        }
    }

    fn show_one(&self, ui: &mut Ui, Listed { name, connection, has_token, last_used, .. }: &Listed, shared: &Shared) {
        let theme = shared.theme;
        ui.spacing_mut().item_spacing.y = 0.0;
        let buttons = |ui: &mut Ui| {
            [
                ui.add(Button::quiet("Revoke").color(theme.danger)).clicked(),
                *has_token && ui.add(Button::quiet("New token")).clicked(),
            ]
        };
        let [revokes, rotates] = row(ui, 24.0, buttons, |ui| label(ui, name, Face::UI.weight(520.0), theme.text));
        let access = connection.access();
        let [created, used] = [connection.created, *last_used].map(|time| time.map_or("never".to_owned(), age));
        wrapped(ui, &format!("{access} · created: {created} · last used: {used}"), Face::SMALL, theme.muted);
        let name = name.clone();
        if revokes {
            self.change(ui, shared, move |registry| registry.remove(&name).map(|()| None));
        } else if rotates {
            self.change(ui, shared, move |registry| registry.rotate(&name).map(Some));
        }
    }

    /// `change` returns the token that it made, if any.
    fn change(
        &self,
        ctx: &Context,
        shared: &Shared,
        change: impl FnOnce(&Registry) -> Result<Option<String>, RegistryError> + Send + 'static,
    ) {
        let registry = self.registry.clone();
        let known = self.known.clone();
        let ctx = ctx.clone();
        shared.worker.run(Lane::Grants, move || {
            match change(&registry).and_then(|token| Ok((token, registry.list(None)?))) {
                Ok((token, listed)) => *known.lock() = Known { token, listed, ..Known::default() },
                Err(error) => known.lock().problem = Some(error.to_string()),
            }
            wake(&ctx);
            None
        });
    }
}

impl Form {
    /// Returns whether it is to be saved, and whether cancelled.
    fn show(&mut self, ui: &mut Ui, replaces: bool) -> [bool; 2] {
        let id = ui.scope_id().with("form");
        let name = setting(ui, "Name", |ui| Field::line(id.with(0), &mut self.name, "Such as reviewer").boxed(ui));
        choice(ui, "Access", &mut self.is_read_only, &[(false, "Read and write"), (true, "Read-only")]);
        let folder =
            setting(ui, "Folder", |ui| Field::line(id.with(1), &mut self.folder, "Any, or the path of one").boxed(ui));
        choice(ui, "Token", &mut self.has_token, &[(false, "None"), (true, "For HTTP")]);
        let buttons = |ui: &mut Ui| {
            [Button::primary(if replaces { "Replace" } else { "Create" }), Button::quiet("Cancel")]
                .map(|button| ui.add(button).clicked())
        };
        let [saves, cancels] = row(ui, 28.0, buttons, |_| ());
        [saves || name.is_submitted || folder.is_submitted, cancels || name.is_escaped || folder.is_escaped]
    }
}

fn expand_home(path: &str) -> PathBuf {
    path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or(path.into())
}
