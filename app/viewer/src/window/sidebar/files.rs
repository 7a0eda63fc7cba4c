//! The tree of a folder, and the recent files. A folder is listed when it is unfolded.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Context, ScrollArea, Ui};
use lucide_icons::Icon;
use mindle_library::{DocumentId, FolderEntry, list_folder};
use mindle_typeset::controls::wake;
use parking_lot::Mutex;

use crate::actions::UiAction;
use crate::shared::Shared;
use crate::widgets::{ITEM_HEIGHT, MenuItem, menu_heading};
use crate::window::Window;

#[derive(Default)]
pub struct Sidebar {
    /// Those that the person opened, the latest first. Without one, the tree is that of a tab's folder.
    pub folders: Vec<PathBuf>,
    /// The tab and the heading that the outline last scrolled to.
    pub(super) followed: Option<(DocumentId, usize)>,
    implied_folder: Option<PathBuf>,
    /// The file whose folders were last unfolded for it.
    revealed: Option<PathBuf>,
    unfolded: HashSet<PathBuf>,
    listings: Arc<Mutex<HashMap<PathBuf, Arc<[FolderEntry]>>>>,
    fresh: HashSet<PathBuf>,
}

impl Sidebar {
    pub fn refresh(&mut self) {
        self.fresh.clear();
    }

    /// The documents that have been listed so far.
    pub fn known_files(&self) -> Vec<PathBuf> {
        let listings = self.listings.lock();
        listings
            .values()
            .flat_map(|entries| entries.iter())
            .filter(|it| !it.is_folder)
            .map(|it| it.path.clone())
            .collect()
    }

    fn root(&mut self, file: Option<&Path>) -> Option<PathBuf> {
        if let Some(file) = file.filter(|&file| self.revealed.as_deref() != Some(file)) {
            if !self.implied_folder.as_ref().is_some_and(|folder| file.starts_with(folder)) {
                self.implied_folder = file.parent().map(Path::to_owned);
            }
            self.unfolded.extend(file.ancestors().skip(1).map(Path::to_owned));
            self.revealed = Some(file.to_owned());
        }
        self.folders.first().cloned().or(self.implied_folder.clone())
    }

    fn rows(&mut self, ctx: &Context, folder: &Path, depth: usize, rows: &mut Vec<(usize, FolderEntry)>) {
        if self.fresh.insert(folder.to_owned()) {
            let (listings, folder, ctx) = (self.listings.clone(), folder.to_owned(), ctx.clone());
            std::thread::spawn(move || {
                let entries = list_folder(&folder).into();
                listings.lock().insert(folder, entries);
                wake(&ctx);
            });
        }
        let entries = self.listings.lock().get(folder).cloned().unwrap_or_default();
        for entry in entries.iter() {
            rows.push((depth, entry.clone()));
            if entry.is_folder && self.unfolded.contains(&entry.path) {
                self.rows(ctx, &entry.path, depth + 1, rows);
            }
        }
    }
}

impl Window {
    pub(super) fn show_files(&mut self, ui: &mut Ui, shared: &Shared) {
        let (active, mut rows) = (self.active_tab().map(|tab| tab.view.path.clone()), Vec::new());
        let root = self.sidebar.root(active.as_deref());
        root.iter().for_each(|root| self.sidebar.rows(ui, root, 0, &mut rows));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            root.iter().for_each(|root| menu_heading(ui, &name_of(root)));
            for (depth, entry) in &rows {
                if ui
                    .is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, [1.0, ITEM_HEIGHT].into()).expand(60.0))
                {
                    ui.push_id(&entry.path, |ui| self.file_row(ui, entry, *depth, shared));
                } else {
                    ui.allocate_space([1.0, ITEM_HEIGHT].into());
                }
            }
            if ui.add(MenuItem::new("Open a folder…").icon(Icon::FolderOpen).color(shared.theme.muted)).clicked() {
                self.chosen.push(UiAction::OpenFolder);
            }
            ui.add_space(10.0);
            recent_files(ui, shared, &rows, 8);
        });
    }

    fn file_row(&mut self, ui: &mut Ui, entry: &FolderEntry, depth: usize, shared: &Shared) {
        let (tab, name) = (self.tabs.iter().find(|tab| tab.view.path == entry.path), name_of(&entry.path));
        let count = tab.map_or(entry.open_notes, |tab| tab.view.open_count());
        let icon = match entry.is_folder {
            true if self.sidebar.unfolded.contains(&entry.path) => Icon::ChevronDown,
            true => Icon::ChevronRight,
            false => Icon::FileText,
        };
        let item = MenuItem::new(&name).icon(icon).depth(depth).detail((count > 0).then(|| count.to_string()));
        if !ui.add(item.lit(tab.is_some_and(|tab| Some(tab.id()) == self.active))).clicked() {
            return;
        }
        if !entry.is_folder {
            self.leave_trail();
            shared.open(entry.path.clone());
        } else if !self.sidebar.unfolded.remove(&entry.path) {
            self.sidebar.fresh.remove(&entry.path);
            self.sidebar.unfolded.insert(entry.path.clone());
        }
    }
}

/// Those that are not among `listed`.
pub fn recent_files(ui: &mut Ui, shared: &Shared, listed: &[(usize, FolderEntry)], limit: usize) {
    let paths = shared.layout.visits.iter().map(|visit| &visit.path);
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, path) in paths.filter(|&path| listed.iter().all(|row| row.1.path != *path)).take(limit).enumerate() {
        if index == 0 {
            menu_heading(ui, "Recent");
        }
        if ui.add(MenuItem::new(&name_of(path)).icon(Icon::Clock).detail(path.parent().map(name_of))).clicked() {
            shared.open(path.clone());
        }
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
