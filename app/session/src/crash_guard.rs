//! Keeps a file that ended the app from ending its next launch too.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mindle_storage::{DataFolder, Keep};
use parking_lot::Mutex;

const FILE: &str = "opening.json";

/// Has on disk which files are on their way to the screen. Those that the next launch finds there did not arrive.
pub struct CrashGuard {
    data: DataFolder,
    /// `None` where there is no window.
    opening: Mutex<Option<BTreeSet<PathBuf>>>,
}

impl CrashGuard {
    pub fn new(data: DataFolder) -> Self {
        Self { data, opening: Mutex::default() }
    }

    /// Returns the files that the last run was opening when it ended.
    pub fn start(&self) -> BTreeSet<PathBuf> {
        *self.opening.lock() = Some(BTreeSet::new());
        let suspects = self.data.read_cache(FILE).unwrap_or_default();
        self.data.discard(FILE);
        suspects
    }

    pub fn enter(&self, path: &Path) {
        // JSON cannot hold a name that is not UTF-8, and so no such tab is restored.
        if path.to_str().is_some() {
            self.change(|opening| {
                opening.insert(path.to_owned());
            });
        }
    }

    pub fn leave(&self, path: &Path) {
        self.change(|opening| {
            opening.remove(path);
        });
    }

    /// For an orderly end.
    pub fn clear(&self) {
        self.change(BTreeSet::clear);
    }

    fn change(&self, change: impl FnOnce(&mut BTreeSet<PathBuf>)) {
        let Some(opening) = &mut *self.opening.lock() else { return };
        let count = opening.len();
        change(opening);
        if opening.len() == count {
            return;
        }
        if opening.is_empty() {
            self.data.discard(FILE);
        } else if let Err(error) = self.data.write_json(FILE, opening, Keep::AsCache) {
            tracing::warn!(cause = %error.cause.kind(), "the files being opened were not recorded");
        }
    }
}
