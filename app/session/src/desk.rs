//! What the person had open and where they were, so that the next launch carries on from there.

use std::path::{Path, PathBuf};

use mindle_sidecar::{Id, Timestamp};
use mindle_storage::Keep;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::session::{Opener, Session};

const FILE: &str = "desk.json";
const MAX_VISITS: usize = 100;
const MAX_FOLDERS: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Desk {
    pub windows: Vec<WindowState>,
    /// The latest first, as are `folders`.
    pub visits: Vec<Visit>,
    pub folders: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowState {
    pub tabs: Vec<PathBuf>,
    pub active: Option<PathBuf>,
    pub folder: Option<PathBuf>,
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
    pub notes_width: f32,
    pub sidebar_width: f32,
}

impl Default for Panels {
    fn default() -> Self {
        Self { shows_notes: true, shows_sidebar: false, is_outline: false, notes_width: 340.0, sidebar_width: 260.0 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    pub path: PathBuf,
    pub bookmark: Option<Bookmark>,
    pub unread: Vec<Id>,
    /// The time of the newest note or reply that the file had.
    pub seen_until: Option<Timestamp>,
}

/// The line at the top of the view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub offset: usize,
    /// How it starts, by which it is found again in a text that has changed.
    pub words: String,
    pub y: f32,
}

impl Desk {
    /// Returns whether that changed anything.
    pub fn note_visit(&mut self, visit: Visit, is_in_front: bool) -> bool {
        let known = self.visits.iter().position(|known| known.path == visit.path);
        let rank = if is_in_front { 0 } else { known.unwrap_or(0) };
        // JSON cannot hold a name that is not UTF-8.
        if self.visits.get(rank) == Some(&visit) || visit.path.to_str().is_none() {
            return false;
        }
        known.map(|at| self.visits.remove(at));
        self.visits.insert(rank, visit);
        self.visits.truncate(MAX_VISITS);
        true
    }

    pub fn note_folder(&mut self, folder: &Path) {
        self.folders.retain(|known| known != folder);
        self.folders.splice(..0, folder.to_str().map(PathBuf::from));
        self.folders.truncate(MAX_FOLDERS);
    }
}

impl Session {
    /// `None` before the first window has been opened.
    pub fn desk(&self) -> Option<Desk> {
        self.data.read_cache(FILE)
    }

    pub fn save_desk(&self, desk: &Desk) -> Result<(), Error> {
        Ok(self.data.write_json(FILE, desk, Keep::AsCache)?)
    }

    /// Opens again what was open. Files that have gone are passed over.
    pub fn restore(&self, desk: &Desk) {
        for window in &desk.windows {
            self.state().folders.extend(window.folder.clone().filter(|folder| folder.is_dir()));
            window.tabs.iter().for_each(|path| drop(self.open(path, Opener::Person)));
        }
        self.state().summons = Default::default();
    }
}
