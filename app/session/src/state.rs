//! What the session holds in memory. Nothing here touches the disk, so its lock is never held long.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_sources::LinkStates;

use crate::events::{Listeners, Log, Receipts};
use crate::review::Review;
use crate::view::{FileView, Serving, Snapshot, Summons};

/// Files are known by their serial, which outlives a rename.
pub struct State {
    pub views: HashMap<u64, Arc<FileView>>,
    pub tabs: Vec<u64>,
    pub active: Option<u64>,
    /// The symlink that a file was opened through.
    pub links: HashMap<u64, PathBuf>,
    pub folders: Vec<PathBuf>,
    pub is_typing: bool,
    pub raises: u64,
    pub summons: Summons,
    pub reviews: Vec<Review>,
    pub receipts: Arc<Receipts>,
    pub serving: Serving,
    pub log: Log,
    pub listeners: Listeners,
}

impl State {
    pub fn new(reviews: Vec<Review>) -> Self {
        let (views, tabs, active, links, folders, summons, receipts, listeners) = Default::default();
        Self {
            views,
            tabs,
            active,
            links,
            folders,
            is_typing: false,
            raises: 0,
            summons,
            reviews,
            receipts,
            serving: Serving::default(),
            log: Log::new(),
            listeners,
        }
    }

    pub fn serial_of(&self, path: &Path) -> Option<u64> {
        self.views.values().find(|view| view.path == path).map(|view| view.serial)
    }

    pub fn is_open_to_agents(&self, path: &Path) -> bool {
        self.serial_of(path).is_some_and(|serial| self.tabs.contains(&serial))
            || self.folders.iter().any(|folder| path.starts_with(folder))
    }

    pub fn add_tab(&mut self, serial: u64, activate: bool) {
        if !self.tabs.contains(&serial) {
            self.tabs.push(serial);
        }
        if activate || self.active.is_none() {
            self.summon(serial);
        }
    }

    /// Gives the tab of `old` to `new`, or closes it if `new` has one already.
    pub fn hand_over_tab(&mut self, old: u64, new: u64) {
        if let Some(index) = self.tabs.iter().position(|&tab| tab == old).filter(|_| !self.tabs.contains(&new)) {
            self.tabs[index] = new;
        }
        if self.active == Some(old) {
            self.summon(new);
        }
    }

    fn summon(&mut self, serial: u64) {
        (self.active, self.summons) = (Some(serial), Summons { count: self.summons.count + 1, serial: Some(serial) });
    }

    pub fn remove_tab(&mut self, serial: u64) {
        let Some(index) = self.tabs.iter().position(|&tab| tab == serial) else { return };
        self.tabs.remove(index);
        if self.active == Some(serial) {
            self.active = self.tabs.get(index).or(self.tabs.last()).copied();
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            tabs: self.tabs.iter().filter_map(|serial| self.views.get(serial)).cloned().collect(),
            active: self.active,
            agents: self.listeners.presences(),
            raises: self.raises,
            serving: self.serving.clone(),
            reviews: self.reviews.iter().filter_map(|review| review.awaiting(&self.listeners)).collect(),
            receipts: self.receipts.clone(),
            summons: self.summons,
            folders: self.folders.clone(),
            links_to_hosts: LinkStates::new(),
        }
    }
}
