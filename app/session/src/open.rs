//! What is open, which is also what agents may reach.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::DocumentId;
use mindle_review::{OpenChangeSet, Review};

use crate::request::Focus;

#[derive(Default)]
pub struct OpenSet {
    /// In the order that they were opened. Which window has each, and where, is the viewer's own affair.
    pub tabs: Vec<Arc<Review>>,
    pub folders: Vec<PathBuf>,
    /// Paths and addresses that are still being opened.
    pub arriving: Vec<PathBuf>,
    pub focus: Focus,
}

impl OpenSet {
    pub fn tab(&self, id: DocumentId) -> Option<Arc<Review>> {
        self.tabs.iter().find(|tab| tab.id() == id).cloned()
    }

    pub fn tab_at(&self, path: &Path) -> Option<Arc<Review>> {
        self.tabs.iter().find(|tab| tab.document.view().path == path).cloned()
    }

    pub fn is_open_to_agents(&self, path: &Path) -> bool {
        let mut folders = self.folders.iter().chain(self.sets().map(|set| &set.folder));
        self.tab_at(path).is_some() || folders.any(|folder| path.starts_with(folder))
    }

    pub fn sets(&self) -> impl Iterator<Item = &Arc<OpenChangeSet>> {
        self.tabs.iter().filter_map(|tab| tab.set.as_ref())
    }

    /// It is an open change set's folder, or one of its files.
    pub fn lists(&self, path: &Path) -> bool {
        self.tabs.iter().any(|tab| tab.lists(path))
    }

    pub fn sets_around(&self, path: &Path) -> Vec<Arc<OpenChangeSet>> {
        self.sets().filter(|set| path.starts_with(&set.folder)).cloned().collect()
    }

    /// Unless its document has one.
    pub fn add_tab(&mut self, review: Arc<Review>) {
        if self.tab(review.id()).is_none() {
            self.tabs.push(review);
        }
    }

    pub fn remove_tab(&mut self, id: DocumentId) -> Option<Arc<Review>> {
        let index = self.tabs.iter().position(|tab| tab.id() == id)?;
        let closed = self.tabs.remove(index);
        if self.focus.document == Some(id) {
            self.focus.document = self.tabs.get(index).or(self.tabs.last()).map(|tab| tab.id());
        }
        Some(closed)
    }
}
