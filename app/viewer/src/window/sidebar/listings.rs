//! What is in each folder, read on another thread when it is first asked for.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Context;
use mindle_library::{FolderEntry, list_folder};
use mindle_typeset::controls::wake;
use parking_lot::Mutex;

#[derive(Default)]
pub struct Listings {
    entries: Arc<Mutex<HashMap<PathBuf, Arc<[FolderEntry]>>>>,
    fresh: HashSet<PathBuf>,
}

impl Listings {
    /// What is known of a folder, which may be nothing yet.
    pub fn get(&mut self, ctx: &Context, folder: &Path) -> Arc<[FolderEntry]> {
        if self.fresh.insert(folder.to_owned()) {
            let (entries, folder, ctx) = (self.entries.clone(), folder.to_owned(), ctx.clone());
            std::thread::spawn(move || {
                let listed = list_folder(&folder).into();
                entries.lock().insert(folder, listed);
                wake(&ctx);
            });
        }
        self.entries.lock().get(folder).cloned().unwrap_or_default()
    }

    pub fn refresh(&mut self) {
        self.fresh.clear();
    }

    pub fn refresh_folder(&mut self, folder: &Path) {
        self.fresh.remove(folder);
    }

    pub fn files(&self) -> Vec<PathBuf> {
        let entries = self.entries.lock();
        let all = entries.values().flat_map(|entries| entries.iter());
        all.filter(|entry| !entry.is_folder).map(|entry| entry.path.clone()).collect()
    }
}
