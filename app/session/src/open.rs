//! What is open, which is also what agents may reach.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::DocumentId;
use mindle_review::{OpenChangeSet, Review, SetView};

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

    /// The folders that are open, with those of change sets.
    pub fn all_folders(&self) -> Vec<PathBuf> {
        self.folders.iter().chain(self.sets().map(|set| &set.folder)).cloned().collect()
    }

    /// The person is reading a change set that has yet to get their verdict, or a tab on which one of `awaited` waits.
    pub fn is_in_review(&self, awaited: &[PathBuf]) -> bool {
        let Some(tab) = self.focus.document.and_then(|id| self.tab(id)) else { return false };
        let is_due = |view: Arc<SetView>| !view.rows.is_empty() && view.has_changed_since_verdict != Some(false);
        awaited.contains(&tab.path()) || tab.set.as_ref().is_some_and(|set| is_due(set.view()))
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

/// Whether a real path is under one of `folders`, in any worktree of that folder's repository. It looks at the disk.
pub fn is_in_a_worktree_of(path: &Path, folders: &[PathBuf]) -> bool {
    let Some(place) = mindle_git::place_in_repository(path) else { return false };
    folders.iter().filter_map(|folder| mindle_git::place_in_repository(folder)).any(|open| place.starts_with(open))
}
