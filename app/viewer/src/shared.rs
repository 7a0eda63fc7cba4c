//! What every part of the window needs: the session as it was when the frame began, and the way to ask it things.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Color32;
use mindle_agents::Awaiting;
use mindle_connections::Home;
use mindle_document::VersionId;
use mindle_library::{Action, DocumentEdit, DocumentId, Draft, FileView, Text};
use mindle_notes::{Actor, Change, color_in};
use mindle_review::ReviewAction;
use mindle_session::{Bookmark, Recipient, Request, RequestId, SavedLayout, Session, Settings, Snapshot};
use mindle_sidecar::{Author, Id};
use mindle_sources::{Link, LinkTarget};
use mindle_typeset::look::Theme;

use crate::desktop::Desktop;
use crate::shown::ShownTexts;
use crate::worker::{Report, Worker};

const MAX_RECENT: usize = 12;

/// What the window does once a request has ended.
pub enum FollowUp {
    /// Tells that document's window of a failure.
    Acted(DocumentId),
    DraftSent(DocumentId, Id),
    /// Goes to the note that undo or redo has changed.
    RevealNote(DocumentId),
    Arrive(Destination),
    /// The dialog that asked for it shows how it ended.
    Transfer,
}

/// A place in a file that is being opened.
#[derive(Clone)]
pub enum Destination {
    Note(Id),
    FirstChange,
    /// So far down it.
    Overview(f32),
    /// Some source that starts on that line.
    Source {
        line: usize,
        source: String,
    },
    Line(Line),
    Fragment(Option<String>),
    Block(usize),
    Paper(mindle_pdf::Target),
    /// In that file of the review. With none, its top.
    Bookmark(PathBuf, Option<Bookmark>),
}

/// A line of either of a changed file's texts. Its change becomes the current one.
#[derive(Clone)]
pub struct Line {
    /// From 1. `None` for the whole file.
    pub at: Option<(mindle_document::Side, usize)>,
    /// Its earlier text is the base, whatever has been viewed since.
    pub is_of_base: bool,
    /// What a note there starts with.
    pub words: Option<String>,
    pub starts_note: bool,
}

pub struct Shared {
    pub session: Arc<Session>,
    pub snapshot: Snapshot,
    pub runner: Arc<crate::Runner>,
    pub worker: Worker,
    pub desktop: Arc<dyn Desktop>,
    /// What a part that has no intents of its own asks of the window that is being drawn.
    pub asked: RefCell<Vec<crate::actions::UiAction>>,
    /// The name for this run only.
    pub user: Option<String>,
    /// It stands in until they have signed a note with it, or given another.
    pub guessed_name: OnceCell<String>,
    pub home: Home,
    pub theme: &'static Theme,
    /// As it was last reported to the session.
    pub layout: SavedLayout,
    pub shown: RefCell<ShownTexts>,
    pub follow_ups: RefCell<HashMap<RequestId, FollowUp>>,
}

impl Shared {
    pub fn settings(&self) -> &Settings {
        &self.snapshot.settings
    }

    pub fn name(&self) -> &str {
        let given = self.user.as_deref().or(self.settings().name.as_deref());
        given.unwrap_or_else(|| self.guessed_name.get_or_init(mindle_session::guess_name))
    }

    pub fn is_name_guessed(&self) -> bool {
        self.user.is_none() && self.settings().name.is_none()
    }

    /// Once a note has it, it must not change with git's.
    pub fn keep_guessed_name(&mut self) {
        if self.is_name_guessed() {
            let name = self.name().to_owned();
            self.change_settings(|settings| settings.name = Some(name));
        }
    }

    pub fn me(&self) -> Author {
        Author::person(self.name())
    }

    pub fn color_of(&self, view: &FileView, alias: &str) -> Color32 {
        let chosen = self.settings().color.as_deref().filter(|_| self.name() == alias);
        self.theme.author(chosen.unwrap_or_else(|| color_in(&view.sidecar, alias)))
    }

    pub fn reviews_of<'a>(&'a self, view: &'a FileView) -> impl Iterator<Item = &'a Awaiting> {
        self.snapshot.reviews.iter().filter(|review| review.path == view.path)
    }

    pub fn actor(&self) -> Actor {
        Actor::Window(self.me().alias)
    }

    pub fn submit(&self, request: Request) -> RequestId {
        self.session.submit(self.actor(), request)
    }

    pub fn submit_then(&self, request: Request, follow_up: FollowUp) -> RequestId {
        let id = self.submit(request);
        self.follow_ups.borrow_mut().insert(id, follow_up);
        id
    }

    pub fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.session.settings();
        change(&mut settings);
        self.submit(Request::ChangeSettings(settings));
        self.snapshot.settings = self.session.settings();
    }

    pub fn reveal(&self, path: PathBuf) {
        let desktop = self.desktop.clone();
        self.worker.apart(move |worker| {
            if let Err(problem) = desktop.reveal(&path) {
                worker.report(Report::Failed(problem));
            }
        });
    }

    /// A program or a script is revealed instead, since to open it would be to run it.
    pub fn open_in_default_app(&self, path: PathBuf) {
        let desktop = self.desktop.clone();
        self.worker.apart(move |worker| {
            let is_program = mindle_shell::programs::may_be_program(&path);
            match if is_program { desktop.reveal(&path) } else { desktop.open(&path) } {
                Ok(()) if is_program => {
                    worker.report(Report::Said("Opening it might run it, so it is shown in its folder.".into()))
                }
                Ok(()) => {}
                Err(problem) => worker.report(Report::Failed(problem)),
            }
        });
    }

    pub fn open_in_editor(&self, path: PathBuf, line: usize) {
        let editor = self.settings().editor.clone();
        self.worker.apart(move |worker| {
            if let Err(problem) = mindle_shell::editor::open(&editor, &path, Some(line), false) {
                worker.report(Report::Failed(problem));
            }
        });
    }

    /// The latest first.
    pub fn recent_files(&self) -> Vec<PathBuf> {
        self.layout.recent_files().take(MAX_RECENT).cloned().collect()
    }

    /// What an item is in: a review by its whole name, or a file with its project and branch.
    pub fn place_of(&self, item: &mindle_session::Item) -> String {
        let name_of = |path: &Path| path.file_name().unwrap_or(path.as_os_str()).display().to_string();
        let folders = &self.snapshot.folders;
        match (self.snapshot.sets().find(|set| set.folder == item.path), &item.place) {
            (Some(set), _) => set.name.to_string(),
            _ if item.needs_allowing => item.path.display().to_string(),
            (None, Some(place)) => format!("{place} · {}", name_of(&item.path)),
            (None, None) => match folders.iter().find(|folder| item.path.starts_with(folder) && folders.len() > 1) {
                Some(folder) => format!("{} · {}", name_of(folder), name_of(&item.path)),
                None => name_of(&item.path),
            },
        }
    }

    /// The innermost open folder or change set that holds it.
    pub fn project_of(&self, path: &Path) -> Option<&Path> {
        let folders = self.snapshot.folders.iter().chain(self.snapshot.sets().map(|set| &set.folder));
        folders.filter(|folder| path.starts_with(folder)).max().map(PathBuf::as_path)
    }

    /// It is in a pull request with no checkout, so there is no file to write or to open.
    pub fn is_fetched(&self, path: &Path) -> bool {
        self.snapshot.sets().any(|set| set.listing.fetched.is_some() && path.starts_with(&set.folder))
    }

    /// `None` for a copy, whose folder is named by a hash.
    pub fn folder_name_of(&self, file: &Path) -> Option<String> {
        let folder = file.parent().filter(|folder| !folder.starts_with(&self.home.data))?;
        Some(folder.file_name()?.display().to_string())
    }

    pub fn open(&self, path: PathBuf) {
        self.submit(Request::Open(path));
    }

    pub fn change(&self, view: &FileView, id: Id, change: Change) {
        self.run(view, Action::change(id, change));
    }

    pub fn run(&self, view: &FileView, action: Action) {
        self.act(view, action, FollowUp::Acted(tab_of(view)));
    }

    pub fn act_on_review(&self, tab: DocumentId, action: ReviewAction) {
        let is_undo = matches!(action, ReviewAction::TakeBack(_));
        let follow_up = if is_undo { FollowUp::RevealNote(tab) } else { FollowUp::Acted(tab) };
        let request = self.submit_then(Request::ActOnReview(tab, action), follow_up);
        if is_undo {
            self.shown.borrow_mut().edit_began(request);
        }
    }

    fn act(&self, view: &FileView, action: Action, follow_up: FollowUp) {
        let is_edit = matches!(action, Action::EditDocument { .. });
        let request = self.submit_then(Request::Act(recipient_of(view), action), follow_up);
        if is_edit {
            self.shown.borrow_mut().edit_began(request);
        }
    }

    pub fn edit_document(&self, view: &FileView, edit: DocumentEdit) {
        if let Some(shown) = self.shown_version(view) {
            self.run(view, Action::EditDocument { shown, edit });
        }
    }

    /// Returns whether it was sent.
    pub fn send_draft(&self, view: &FileView, draft: &Draft, is_held: bool) -> bool {
        let Some(shown) = self.shown_text(view) else { return false };
        let action = draft.action(is_held, || shown.version());
        self.act(view, action, FollowUp::DraftSent(tab_of(view), draft.id));
        true
    }

    /// `None` in a tab's first frame, when no key can have been meant for it.
    pub fn shown_text(&self, view: &FileView) -> Option<Text> {
        self.shown.borrow().get(view).cloned()
    }

    fn shown_version(&self, view: &FileView) -> Option<VersionId> {
        self.shown_text(view).map(|text| text.version())
    }
}

fn tab_of(view: &FileView) -> DocumentId {
    view.in_set.unwrap_or(view.id)
}

pub fn recipient_of(view: &FileView) -> Recipient {
    match view.in_set {
        Some(set) => Recipient::InSet(set, view.path.clone()),
        None => Recipient::Tab(view.id),
    }
}

/// To the file itself. A line or a note can be added.
pub fn link_to(view: &FileView) -> Link {
    let target = match &view.origin {
        Some(origin) => LinkTarget::Elsewhere(origin.without_credentials()),
        None => LinkTarget::File(view.path.clone()),
    };
    Link { target, line: None, note: None }
}

/// `None` for a copy, which lies deep in the data folder.
pub fn folder_for_dialogs(view: &FileView) -> Option<PathBuf> {
    if view.is_copy { None } else { Some(view.folder().to_owned()) }
}
