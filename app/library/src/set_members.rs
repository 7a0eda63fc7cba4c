//! Which paths belong to a change set. They take notes though they may have no text, and leave no sidecar on code.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use mindle_storage::{DataFolder, Error, Keep};
use parking_lot::Mutex;

/// In a document's own folder, once it has had notes in a set. They must stay within reach after the set has closed.
const MARKER: &str = "in-change-set";

/// In a file's own folder and in a set's, for what a set keeps of their texts.
pub const SET_FOLDER: &str = "change-set";

pub struct SetMembers {
    data: DataFolder,
    /// By the folder of each open set.
    paths: Mutex<HashMap<PathBuf, HashSet<PathBuf>>>,
}

impl SetMembers {
    pub(crate) fn new(data: DataFolder) -> Self {
        Self { data, paths: Mutex::default() }
    }

    pub fn set(&self, folder: &Path, paths: HashSet<PathBuf>) {
        self.paths.lock().insert(folder.to_owned(), paths);
    }

    pub fn close(&self, folder: &Path) {
        self.paths.lock().remove(folder);
    }

    /// It is an open set's folder or one of its files.
    pub fn has_now(&self, path: &Path) -> bool {
        self.paths.lock().iter().any(|(folder, paths)| folder == path || paths.contains(path))
    }

    /// The same, or it has had notes as one.
    pub fn has(&self, path: &Path) -> bool {
        self.has_now(path) || self.data.of_document(path).path().join(MARKER).exists()
    }

    pub(crate) fn is_under_review(&self, path: &Path) -> bool {
        self.paths.lock().keys().any(|folder| path.starts_with(folder))
    }

    pub(crate) fn remember(&self, path: &Path) -> Result<(), Error> {
        let own = self.data.of_document(path);
        if own.path().join(MARKER).exists() { Ok(()) } else { own.write(MARKER, &[], Keep::Durably) }
    }
}
