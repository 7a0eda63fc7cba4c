//! What every part of the window needs: the session, the person, and their settings.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Color32;
use mindle_mcp_shim::Home;
use mindle_notes::{Actor, Change, color_in};
use mindle_session::{
    Action, Awaiting, Command, Draft, FileView, Presence, Receipts, Revision, Serving, Session, Settings,
};
use mindle_sidecar::{Author, Id, USER};
use mindle_sources::LinkStates;

use crate::desk::DeskKeeper;
use crate::look::Theme;
use crate::worker::{Report, Worker};

pub struct Shared {
    pub session: Arc<Session>,
    pub worker: Worker,
    pub settings: Settings,
    /// The name for this run only.
    pub user: Option<String>,
    pub home: Home,
    pub serving: Serving,
    pub links_to_hosts: LinkStates,
    pub agents: Vec<Presence>,
    pub reviews: Vec<Awaiting>,
    pub receipts: Arc<Receipts>,
    pub theme: &'static Theme,
    pub keeper: DeskKeeper,
}

impl Shared {
    pub fn name(&self) -> Option<&str> {
        self.user.as_deref().or(self.settings.name.as_deref())
    }

    pub fn me(&self) -> Author {
        Author::person(self.name().unwrap_or(USER))
    }

    pub fn color_of(&self, view: &FileView, alias: &str) -> Color32 {
        let chosen = self.settings.color.as_deref().filter(|_| self.name() == Some(alias));
        self.theme.author(chosen.unwrap_or_else(|| color_in(&view.sidecar, alias)))
    }

    pub fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.settings);
        let settings = self.settings.clone();
        self.worker.attempt(move |session| session.save_settings(&settings));
    }

    /// `None` for a copy, which lies deep in the data folder.
    pub fn folder_for_dialogs(&self, view: &FileView) -> Option<PathBuf> {
        let data = self.home.data.canonicalize().ok();
        Some(view.folder().to_owned()).filter(|folder| !data.is_some_and(|data| folder.starts_with(data)))
    }

    pub fn open(&self, path: PathBuf) {
        self.worker.attempt(move |session| session.open_path(&path));
    }

    /// The tab goes at once. Its file is let go by the worker, so that its drafts are saved first.
    pub fn close(&self, serial: u64) {
        self.session.close_tab(serial);
        self.worker.attempt(move |session| session.release(serial));
    }

    pub fn change(&self, view: &FileView, id: Id, change: Change) {
        self.run(view, Action::change(id, change));
    }

    pub fn run(&self, view: &FileView, action: Action) {
        let (serial, command) = (view.serial, self.command(view, action));
        self.worker.run(move |session| match session.run(&command) {
            Ok(outcome) if matches!(command.action, Action::Undo | Action::Redo) => {
                outcome.note.map(|note| Report::Retraced { serial, note })
            }
            Ok(_) => None,
            Err(error) => Some(Report::Failed { serial: Some(serial), error }),
        });
    }

    pub fn revise(&self, view: &FileView, revision: Revision) {
        self.run(view, Action::Revise(revision));
    }

    pub fn commit(&self, view: &FileView, draft: &Draft, is_held: bool) {
        let (serial, command, draft) = (view.serial, self.command(view, draft.action(is_held)), draft.id);
        self.worker
            .run(move |session| Some(Report::Committed { serial, draft, result: session.run(&command).map(drop) }));
    }

    fn command(&self, view: &FileView, action: Action) -> Command {
        Command { path: view.path.clone(), actor: Actor::Window(self.me().alias), action }
    }
}
