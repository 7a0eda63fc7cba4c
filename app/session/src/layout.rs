//! What the person had open and where they were, so that the next launch carries on from there.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use mindle_sidecar::{Id, Timestamp};
use mindle_storage::{Damaged, DataFolder, Keep};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

const FILE: &str = "desk.json";
const MAX_VISITS: usize = 300;
const MAX_FOLDERS: usize = 30;
/// Scrolling changes the layout in every frame, so writes are at least this far apart.
const PAUSE: Duration = Duration::from_millis(300);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedLayout {
    pub windows: Vec<WindowState>,
    /// The latest first.
    pub visits: Vec<Visit>,
    /// Those that were opened lately, the latest first. The session keeps this list.
    folders: Vec<PathBuf>,
    /// The tabs whose text is kept from agents until the person allows it. The session keeps this list too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    withheld: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowState {
    pub tabs: Vec<PathBuf>,
    pub active: Option<PathBuf>,
    pub folder: Option<PathBuf>,
    /// Those that it has open besides `folder`.
    pub more_folders: Vec<PathBuf>,
    pub position: Option<[f32; 2]>,
    pub size: Option<[f32; 2]>,
    pub panels: Panels,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Panels {
    pub shows_notes: bool,
    pub shows_sidebar: bool,
    pub is_outline: bool,
    pub is_history: bool,
    pub shows_inbox: bool,
    pub notes_width: f32,
    pub sidebar_width: f32,
}

/// What the sidebar holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SidebarPage {
    Files,
    Outline,
    History,
}

impl Panels {
    pub fn side(&self) -> SidebarPage {
        match (self.is_history, self.is_outline) {
            (true, _) => SidebarPage::History,
            (false, true) => SidebarPage::Outline,
            (false, false) => SidebarPage::Files,
        }
    }

    pub fn set_side(&mut self, side: SidebarPage) {
        self.is_outline = side == SidebarPage::Outline;
        self.is_history = side == SidebarPage::History;
    }
}

impl Default for Panels {
    fn default() -> Self {
        Self {
            shows_notes: true,
            shows_sidebar: false,
            is_outline: false,
            is_history: false,
            shows_inbox: false,
            notes_width: 340.0,
            sidebar_width: 260.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    pub path: PathBuf,
    /// For a change set, the file that the bookmark is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    pub bookmark: Option<Bookmark>,
    pub unread: Vec<Id>,
    /// The time of the newest note or reply that the file had.
    pub seen_until: Option<Timestamp>,
    /// The text that was last on screen.
    pub seen: Option<mindle_document::VersionId>,
    /// Its own size of text, if it has been given one.
    pub text_percent: Option<u16>,
    /// Of a file by itself. A change set has its own in its record.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dismissed_facts: Vec<mindle_document::VersionId>,
    /// What has been typed for the next verdict.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub verdict_message: String,
}

/// The line at the top of the view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub offset: usize,
    /// How it starts, by which it is found again in a text that has changed.
    pub words: String,
    pub y: f32,
    /// A PDF's page and the points down it, which is all that can be found before its text has been read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_paper: Option<(usize, f32)>,
}

impl WindowState {
    pub fn all_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.folder.iter().chain(&self.more_folders)
    }
}

impl SavedLayout {
    /// The latest first.
    pub fn recent_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.visits.iter().filter(|visit| visit.file.is_none()).map(|visit| &visit.path)
    }

    /// Returns whether that changed anything.
    pub fn note_visit(&mut self, visit: Visit, is_in_front: bool) -> bool {
        let known = self.visits.iter().position(|known| known.path == visit.path);
        let rank = if is_in_front { 0 } else { known.unwrap_or(0) };
        // JSON cannot hold a name that is not UTF-8.
        if self.visits.get(rank) == Some(&visit) || visit.path.to_str().is_none() {
            return false;
        }
        if let Some(index) = known {
            self.visits.remove(index);
        }
        self.visits.insert(rank, visit);
        self.visits.truncate(MAX_VISITS);
        true
    }

    /// For a file that has been read outside its own tab. Returns whether that changed anything.
    pub fn note_seen(&mut self, path: &Path, version: mindle_document::VersionId) -> bool {
        let visit = self.visits.iter_mut().find(|visit| visit.path == path);
        visit.is_some_and(|visit| visit.seen.replace(version) != Some(version))
    }

    fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let tabs = self.windows.iter_mut().flat_map(|window| window.tabs.iter_mut().chain(&mut window.active));
        tabs.chain(self.visits.iter_mut().map(|visit| &mut visit.path)).chain(&mut self.withheld)
    }
}

/// Keeps the stored layout in step with the latest that the window has reported.
pub(crate) struct LayoutSaver(Arc<Shared>);

struct Shared {
    data: DataFolder,
    state: Mutex<State>,
    is_first: bool,
    /// Held while the file is written.
    writing: Mutex<()>,
}

#[derive(Default)]
struct State {
    layout: SavedLayout,
    /// A window has had a layout, in this run or an earlier one.
    exists: bool,
    damage: Option<Damaged>,
    is_unsaved: bool,
    has_thread: bool,
    /// Places whose words must not be stored again, though the window goes on reporting them.
    forgotten: Vec<Bookmark>,
}

impl LayoutSaver {
    pub fn new(data: DataFolder) -> Self {
        let state = match data.read_json(FILE) {
            Ok(Some(layout)) => State { layout, exists: true, ..State::default() },
            Ok(None) => State::default(),
            Err(damage) => State { damage: Some(damage), ..State::default() },
        };
        Self(Arc::new(Shared { data, is_first: !state.exists, state: Mutex::new(state), writing: Mutex::default() }))
    }

    /// No earlier run has had a window.
    pub fn is_first(&self) -> bool {
        self.0.is_first
    }

    pub fn set_aside_damaged(&self) -> Option<String> {
        let damage = self.0.state.lock().damage.take()?;
        Some(damage.set_aside())
    }

    pub fn saved(&self) -> Option<SavedLayout> {
        let state = self.0.state.lock();
        state.exists.then(|| state.layout.clone())
    }

    pub fn set(&self, layout: SavedLayout) {
        self.change(|state| {
            state.exists = true;
            state.layout.windows = layout.windows;
            state.layout.visits = layout.visits;
            for visit in &mut state.layout.visits {
                visit.bookmark.take_if(|bookmark| state.forgotten.contains(bookmark));
            }
        });
    }

    /// A place quotes the text at it.
    pub fn forget_place(&self, path: &Path) {
        self.change(|state| {
            for visit in
                state.layout.visits.iter_mut().filter(|visit| visit.path == path || visit.file.as_deref() == Some(path))
            {
                state.forgotten.extend(visit.bookmark.take());
            }
        });
        self.flush();
    }

    pub fn recent_folders(&self) -> Vec<PathBuf> {
        self.0.state.lock().layout.folders.clone()
    }

    /// It is stored with the window's next layout, so a server with no window leaves no trace.
    pub fn note_folder(&self, folder: &Path) {
        let folders = &mut self.0.state.lock().layout.folders;
        folders.retain(|known| known != folder);
        if folder.to_str().is_some() {
            folders.insert(0, folder.to_owned());
        }
        folders.truncate(MAX_FOLDERS);
    }

    pub fn withheld(&self) -> Vec<PathBuf> {
        self.0.state.lock().layout.withheld.clone()
    }

    pub fn is_withheld(&self, path: &Path) -> bool {
        self.0.state.lock().layout.withheld.iter().any(|known| known == path)
    }

    pub fn set_withheld(&self, path: &Path, is_withheld: bool) {
        self.change(|state| {
            state.layout.withheld.retain(|known| known != path);
            state.layout.withheld.extend(is_withheld.then(|| path.to_owned()));
        });
    }

    pub fn forget_folder(&self, folder: &Path) {
        self.change(|state| state.layout.folders.retain(|known| known != folder));
    }

    pub fn rename(&self, from: &Path, to: &Path) {
        for path in self.0.state.lock().layout.paths_mut().filter(|path| *path == from && to.to_str().is_some()) {
            *path = to.to_owned();
        }
    }

    pub fn flush(&self) {
        self.0.save();
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.0.state.lock();
        change(&mut state);
        state.is_unsaved = state.exists;
        if state.is_unsaved && !state.has_thread {
            state.has_thread = true;
            let shared = self.0.clone();
            std::thread::spawn(move || shared.keep_saving());
        }
    }
}

impl Shared {
    fn keep_saving(&self) {
        loop {
            self.save();
            std::thread::sleep(PAUSE);
            let mut state = self.state.lock();
            if !state.is_unsaved {
                state.has_thread = false;
                return;
            }
        }
    }

    fn save(&self) {
        let _writing = self.writing.lock();
        let mut state = self.state.lock();
        if !state.is_unsaved {
            return;
        }
        state.is_unsaved = false;
        let layout = state.layout.clone();
        drop(state);
        // Losing a place is not worth a message, and the next change tries again.
        if let Err(error) = self.data.write_json(FILE, &layout, Keep::AsCache) {
            tracing::warn!(cause = %error.cause.kind(), "the layout was not saved");
        }
    }
}
