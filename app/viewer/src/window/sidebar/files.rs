//! The trees of the open folders, and the recent files. A folder is listed when it is unfolded.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use egui::{Rect, ScrollArea, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use mindle_document::is_markdown_extension;
use mindle_library::FolderEntry;
use mindle_session::Counts;
use mindle_typeset::look::Theme;

use super::listings::Listings;
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::shared::Shared;
use crate::widgets::{ITEM_HEIGHT, IconButton, MenuItem, Tally, context_menu, menu_heading};
use crate::window::menus::of_path;
use crate::window::tabs::Tabs;

#[derive(Default)]
pub struct FileTree {
    pub listings: Listings,
    /// With no folder open, the tree is that of a tab's folder.
    implied_folder: Option<PathBuf>,
    /// The file whose folders were last unfolded for it.
    revealed: Option<PathBuf>,
    unfolded: HashSet<PathBuf>,
}

impl FileTree {
    pub fn show(&mut self, ui: &mut Ui, folders: &[PathBuf], tabs: &Tabs, shared: &Shared) -> Option<Intent> {
        if let Some(pane) = tabs.front() {
            self.reveal(&pane.view().path);
        }
        let roots = if folders.is_empty() { Vec::from_iter(self.implied_folder.clone()) } else { folders.to_vec() };
        let mut intents = Vec::new();

        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for root in &roots {
                ui.push_id(root, |ui| {
                    intents.extend(heading(ui, root, !folders.is_empty()));
                    intents.extend(self.show_folder(ui, root, 0, tabs, shared));
                });
            }
            if ui.add(MenuItem::new("Open a folder…").icon(Icon::FolderOpen).color(shared.theme.muted)).clicked() {
                intents.push(Intent::Act(UiAction::OpenFolder));
            }
            ui.add_space(10.0);
            intents.extend(recent_files(ui, shared, |path| roots.iter().any(|root| path.starts_with(root)), 8));
        });
        intents.pop()
    }

    fn reveal(&mut self, file: &Path) {
        if self.revealed.as_deref() == Some(file) {
            return;
        }
        if !self.implied_folder.as_ref().is_some_and(|folder| file.starts_with(folder)) {
            self.implied_folder = file.parent().map(Path::to_owned);
        }
        self.unfolded.extend(file.ancestors().skip(1).map(Path::to_owned));
        self.revealed = Some(file.to_owned());
    }

    /// Rows that are out of view only take their room.
    fn show_folder(
        &mut self,
        ui: &mut Ui,
        folder: &Path,
        depth: usize,
        tabs: &Tabs,
        shared: &Shared,
    ) -> Option<Intent> {
        let listing = self.listings.get(ui, folder, shared);
        let in_view = ui.clip_rect().y_range().expand(60.0);
        let mut skipped = 0.0;
        let mut intent = None;
        for entry in &listing.entries {
            let is_unfolded = entry.is_folder && self.unfolded.contains(&entry.path);
            if !is_unfolded && !in_view.contains(ui.cursor().top() + skipped) {
                skipped += ITEM_HEIGHT;
                continue;
            }
            ui.add_space(std::mem::take(&mut skipped));
            let own = listing.waiting.as_ref().filter(|_| tabs.at(&entry.path).is_none());
            let counts = own.unwrap_or(&shared.snapshot.inbox).counts(&entry.path);
            intent = self.show_row(ui, entry, depth, counts, tabs, shared).or(intent);
            if is_unfolded {
                intent = self.show_folder(ui, &entry.path, depth + 1, tabs, shared).or(intent);
            }
        }
        ui.add_space(skipped);
        intent
    }

    fn show_row(
        &mut self,
        ui: &mut Ui,
        entry: &FolderEntry,
        depth: usize,
        counts: Counts,
        tabs: &Tabs,
        shared: &Shared,
    ) -> Option<Intent> {
        let theme = Theme::of(ui);
        let pane = tabs.at(&entry.path);
        let is_unfolded = self.unfolded.contains(&entry.path);
        let is_prose = entry
            .path
            .extension()
            .and_then(|extension| extension.to_str())
            .is_some_and(|extension| is_markdown_extension(extension) || extension == "pdf");
        let icon = if entry.is_folder && is_unfolded {
            Icon::ChevronDown
        } else if entry.is_folder {
            Icon::ChevronRight
        } else if is_prose {
            Icon::FileText
        } else {
            Icon::FileCode
        };
        let name = name_of(&entry.path);
        let item = MenuItem::new(&name).icon(icon).depth(depth).tallies([
            Tally { count: counts.on_person, icon: Icon::Inbox, color: theme.accent, meaning: "waiting on you" },
            Tally { count: counts.on_agent, icon: Icon::Clock, color: theme.muted, meaning: "waiting on an agent" },
            Tally { count: counts.changed, icon: Icon::Diff, color: theme.success, meaning: "changed" },
        ]);
        let item = item.lit(pane.is_some_and(|pane| Some(pane.id()) == tabs.active_id()));
        let row = ui.push_id(&entry.path, |ui| ui.add(item)).inner;
        context_menu(&row, row.secondary_clicked(), 180.0, |ui| of_path(ui, &entry.path, !entry.is_folder, shared));
        if !row.clicked() {
            return None;
        }
        if !entry.is_folder {
            return Some(Intent::Visit(entry.path.clone()));
        }
        if is_unfolded {
            self.unfolded.remove(&entry.path);
        } else {
            self.listings.refresh_folder(&entry.path);
            self.unfolded.insert(entry.path.clone());
        }
        None
    }
}

fn heading(ui: &mut Ui, folder: &Path, can_close: bool) -> Option<Intent> {
    let name = name_of(folder);
    let right = ui.max_rect().right();
    let width = ui.available_width() - if can_close { 26.0 } else { 0.0 };
    let title = ui.allocate_ui(vec2(width, 0.0), |ui| menu_heading(ui, &name)).response.rect;
    if !can_close {
        return None;
    }
    let room = Rect::from_center_size([right - 13.0, title.center().y].into(), vec2(22.0, 22.0));
    let close_name = format!("Close the folder {name}");
    let close = ui.new_child(UiBuilder::new().max_rect(room)).add(IconButton::new(Icon::X, &close_name).small());
    close.clicked().then(|| Intent::CloseFolder(folder.to_owned()))
}

pub fn recent_files(ui: &mut Ui, shared: &Shared, is_listed: impl Fn(&Path) -> bool, limit: usize) -> Option<Intent> {
    let paths = shared.layout.recent_files();
    let mut chosen = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, path) in paths.filter(|path| !is_listed(path)).take(limit).enumerate() {
        if index == 0 {
            menu_heading(ui, "Recent");
        }
        if ui.add(MenuItem::new(&name_of(path)).icon(Icon::Clock).detail(shared.folder_name_of(path))).clicked() {
            chosen = Some(Intent::Open(path.clone()));
        }
    }
    chosen
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
