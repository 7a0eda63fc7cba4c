//! What is open, which is also what agents may reach.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::{DocumentHandle, DocumentId, FollowedDocument};
use mindle_review::OpenChangeSet;

use crate::request::Focus;

#[derive(Default)]
pub struct OpenSet {
    /// In the order that they were opened. Which window has each, and where, is the viewer's own affair.
    pub tabs: Vec<FollowedDocument>,
    pub folders: Vec<PathBuf>,
    /// Each has a tab, whose document is its folder.
    pub sets: Vec<Arc<OpenChangeSet>>,
    /// Paths and addresses that are still being opened.
    pub arriving: Vec<PathBuf>,
    pub focus: Focus,
}

impl OpenSet {
    pub fn tab(&self, id: DocumentId) -> Option<DocumentHandle> {
        self.tabs.iter().find(|tab| tab.id() == id).map(|tab| DocumentHandle::clone(tab))
    }

    pub fn tab_at(&self, path: &Path) -> Option<DocumentHandle> {
        self.tabs.iter().find(|tab| tab.view().path == path).map(|tab| DocumentHandle::clone(tab))
    }

    pub fn is_open_to_agents(&self, path: &Path) -> bool {
        let mut folders = self.folders.iter().chain(self.sets.iter().map(|set| &set.folder));
        self.tab_at(path).is_some() || folders.any(|folder| path.starts_with(folder))
    }

    pub fn set_at(&self, folder: &Path) -> Option<Arc<OpenChangeSet>> {
        self.sets.iter().find(|set| set.folder == folder).cloned()
    }

    pub fn set(&self, id: DocumentId) -> Option<Arc<OpenChangeSet>> {
        self.sets.iter().find(|set| set.whole.id() == id).cloned()
    }

    pub fn sets_around(&self, path: &Path) -> Vec<Arc<OpenChangeSet>> {
        self.sets.iter().filter(|set| path.starts_with(&set.folder)).cloned().collect()
    }

    pub fn add_tab(&mut self, document: FollowedDocument) {
        if self.tab(document.id()).is_none() {
            self.tabs.push(document);
        }
    }

    pub fn remove_tab(&mut self, id: DocumentId) -> Option<FollowedDocument> {
        let index = self.tabs.iter().position(|tab| tab.id() == id)?;
        let closed = self.tabs.remove(index);
        if self.focus.document == Some(id) {
            self.focus.document = self.tabs.get(index).or(self.tabs.last()).map(|tab| tab.id());
        }
        Some(closed)
    }
}
