//! The trees of the open folders, and the recent files. A folder is listed when it is unfolded.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use egui::{Context, Rect, ScrollArea, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use mindle_library::FolderEntry;

use super::listings::Listings;
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::shared::Shared;
use crate::widgets::{ITEM_HEIGHT, IconButton, MenuItem, menu_heading};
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

struct Row {
    entry: FolderEntry,
    depth: usize,
}

impl FileTree {
    pub fn show(&mut self, ui: &mut Ui, folders: &[PathBuf], tabs: &Tabs, shared: &Shared) -> Option<Intent> {
        if let Some(pane) = tabs.active() {
            self.reveal(&pane.view().path);
        }
        let roots = if folders.is_empty() { Vec::from_iter(self.implied_folder.clone()) } else { folders.to_vec() };
        let mut intents = Vec::new();
        let mut listed = Vec::new();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for root in &roots {
                let first = listed.len();
                self.collect_rows(ui, root, 0, &mut listed);
                ui.push_id(root, |ui| {
                    intents.extend(heading(ui, root, !folders.is_empty()));
                    for row in &listed[first..] {
                        intents.extend(self.show_row(ui, row, tabs));
                    }
                });
            }
            if ui.add(MenuItem::new("Open a folder…").icon(Icon::FolderOpen).color(shared.theme.muted)).clicked() {
                intents.push(Intent::Act(UiAction::OpenFolder));
            }
            ui.add_space(10.0);
            intents.extend(recent_files(ui, shared, |path| listed.iter().any(|row| row.entry.path == path), 8));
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

    fn collect_rows(&mut self, ctx: &Context, folder: &Path, depth: usize, rows: &mut Vec<Row>) {
        for entry in self.listings.get(ctx, folder).iter() {
            rows.push(Row { entry: entry.clone(), depth });
            if entry.is_folder && self.unfolded.contains(&entry.path) {
                self.collect_rows(ctx, &entry.path, depth + 1, rows);
            }
        }
    }

    fn show_row(&mut self, ui: &mut Ui, Row { entry, depth }: &Row, tabs: &Tabs) -> Option<Intent> {
        let size = vec2(1.0, ITEM_HEIGHT);
        if !ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, size).expand(60.0)) {
            ui.allocate_space(size);
            return None;
        }
        let pane = tabs.at(&entry.path);
        let count = pane.map_or(entry.open_notes, |pane| pane.view().open_count());
        let is_unfolded = self.unfolded.contains(&entry.path);
        let icon = match entry.is_folder {
            true if is_unfolded => Icon::ChevronDown,
            true => Icon::ChevronRight,
            false => Icon::FileText,
        };
        let name = name_of(&entry.path);
        let item = MenuItem::new(&name).icon(icon).depth(*depth).detail((count > 0).then(|| count.to_string()));
        let item = item.lit(pane.is_some_and(|pane| Some(pane.id()) == tabs.active_id()));
        if !ui.push_id(&entry.path, |ui| ui.add(item)).inner.clicked() {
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
    let paths = shared.layout.visits.iter().map(|visit| &visit.path);
    let mut chosen = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, path) in paths.filter(|path| !is_listed(path)).take(limit).enumerate() {
        if index == 0 {
            menu_heading(ui, "Recent");
        }
        if ui.add(MenuItem::new(&name_of(path)).icon(Icon::Clock).detail(path.parent().map(name_of))).clicked() {
            chosen = Some(Intent::Open(path.clone()));
        }
    }
    chosen
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
