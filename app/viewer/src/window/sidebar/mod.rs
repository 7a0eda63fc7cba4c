//! The panel on the left: the files of a set or of the window's folders, or the outline or the history of the review.

mod files;
mod listings;
mod outline;

use std::path::{Path, PathBuf};

use egui::Ui;
use mindle_session::{SidebarPage, Snapshot};

use self::files::FileTree;
pub use self::files::recent_files;
use self::outline::Outline;
use super::tabs::Tabs;
use crate::intent::Intent;
use crate::shared::Shared;

#[derive(Default)]
pub struct Sidebar {
    /// Those that were opened in this window, the latest first.
    folders: Vec<PathBuf>,
    files: FileTree,
    outline: Outline,
    /// How many tabs the session had. A file's notes are counted from the disk again once its tab is gone.
    tab_count: usize,
}

impl Sidebar {
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Self { folders, ..Self::default() }
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub fn put_first(&mut self, folder: &Path) {
        self.folders.retain(|known| known != folder);
        self.folders.insert(0, folder.to_owned());
    }

    pub fn catch_up(&mut self, snapshot: &Snapshot) {
        self.folders.retain(|folder| snapshot.folders.contains(folder) || snapshot.arriving.contains(folder));
        if self.tab_count != snapshot.tabs.len() {
            self.tab_count = snapshot.tabs.len();
            self.refresh();
        }
    }

    pub fn refresh(&mut self) {
        self.files.listings.refresh();
    }

    pub fn paths_changed(&mut self, paths: &[PathBuf]) {
        if paths.iter().any(|path| path.ends_with(".gitignore") || path.ends_with(".ignore")) {
            self.refresh();
        }
        for folder in paths.iter().flat_map(|path| path.ancestors().take(2)) {
            self.files.listings.refresh_folder(folder);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, side: SidebarPage, tabs: &mut Tabs, shared: &Shared) -> Option<Intent> {
        match side {
            SidebarPage::Files if let Some(pane) = tabs.front_mut().filter(|pane| pane.set().is_some()) => {
                pane.show_list(ui, shared);
                None
            }
            SidebarPage::Files => self.files.show(ui, &self.folders, tabs, shared),
            SidebarPage::Outline => self.outline.show(ui, tabs.front_mut(), shared),
            SidebarPage::History => {
                tabs.front_mut()?.show_history(ui, shared);
                None
            }
        }
    }
}
