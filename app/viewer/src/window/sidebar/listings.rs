//! What is in each folder, read on another thread when it is first asked for, and again when it has changed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Context;
use mindle_library::{FolderEntry, list_folder};
use mindle_session::Inbox;
use mindle_typeset::controls::wake;
use parking_lot::Mutex;

use crate::shared::Shared;

#[derive(Default)]
pub struct Listing {
    pub entries: Vec<FolderEntry>,
    /// Of the files in it, if it is not open, so that the session does not count them.
    pub waiting: Option<Inbox>,
}

#[derive(Default)]
pub struct Listings {
    known: Arc<Mutex<Known>>,
    fresh: HashSet<PathBuf>,
}

#[derive(Default)]
struct Known {
    listings: HashMap<PathBuf, Arc<Listing>>,
    /// A folder is read by one thread at a time, however often it changes.
    being_read: HashSet<PathBuf>,
}

impl Listings {
    /// What is known of a folder, which may be nothing yet.
    pub fn get(&mut self, ctx: &Context, folder: &Path, shared: &Shared) -> Arc<Listing> {
        let mut known = self.known.lock();
        if !self.fresh.contains(folder) && known.being_read.insert(folder.to_owned()) {
            self.fresh.insert(folder.to_owned());
            let is_open = shared.snapshot.folders.iter().any(|open| folder.starts_with(open));
            let known = self.known.clone();
            let folder = folder.to_owned();
            let ctx = ctx.clone();
            let session = shared.session.clone();
            std::thread::spawn(move || {
                let waiting = (!is_open).then(|| Inbox::of_notes(&session.library.notes_in(&folder)));
                let listing = Arc::new(Listing { entries: list_folder(&folder), waiting });
                let mut known = known.lock();
                known.being_read.remove(&folder);
                known.listings.insert(folder, listing);
                wake(&ctx);
            });
        }
        known.listings.get(folder).cloned().unwrap_or_default()
    }

    pub fn refresh(&mut self) {
        self.fresh.clear();
    }

    pub fn refresh_folder(&mut self, folder: &Path) {
        self.fresh.remove(folder);
    }
}
