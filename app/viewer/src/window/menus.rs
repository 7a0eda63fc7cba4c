//! The menus inside the window.

use std::path::Path;

use egui::Ui;
use egui::containers::menu::SubMenu;
use lucide_icons::Icon;
use mindle_sources::{Link, LinkTarget};

use super::{Window, availability};
use crate::actions::{Entry, MENUS, UiAction, name_of_reveal};
use crate::intent::Intent;
use crate::panes::review::ReviewPane;
use crate::shared::{Shared, link_to};
use crate::widgets::{IconButton, MenuItem, menu, menu_rule};

/// For a system that has no menu bar.
pub fn show_all(ui: &mut Ui, window: &Window, shared: &Shared, intents: &mut Vec<Intent>) {
    menu(&ui.add(IconButton::new(Icon::Menu, "Menu")), 140.0, |ui| {
        for menu in MENUS {
            submenu(ui, MenuItem::new(menu.title), |ui| {
                for (index, group) in menu.groups.iter().enumerate() {
                    if index > 0 {
                        menu_rule(ui);
                    }
                    for entry in group.iter().filter(|entry| entry.is_offered(false)) {
                        show_entry(ui, entry, window, shared, intents);
                    }
                }
            });
        }
    });
}

fn show_entry(ui: &mut Ui, entry: &Entry, window: &Window, shared: &Shared, intents: &mut Vec<Intent>) {
    let mut item = MenuItem::new(entry.name_on(false)).detail(entry.action.keys()).aligned();
    if let Some(is_checked) = availability::is_checked(entry.action, window, shared) {
        item = item.checked(is_checked);
    }
    if ui.add_enabled_ui(availability::why_not(entry.action, window, shared).is_none(), |ui| item.chosen(ui)).inner {
        intents.push(Intent::Act(entry.action));
    }
    if entry.action != UiAction::Open || shared.layout.recent_files().next().is_none() {
        return;
    }
    submenu(ui, MenuItem::new("Open Recent").aligned(), |ui| {
        for path in shared.recent_files() {
            if MenuItem::new(&name_of(&path)).detail(shared.folder_name_of(&path)).chosen(ui) {
                intents.push(Intent::Open(path));
            }
        }
    });
}

fn submenu(ui: &mut Ui, title: MenuItem<'_>, items: impl FnOnce(&mut Ui)) {
    let title = ui.add(title.detail(Some("›".to_owned())));
    SubMenu::new().show(ui, &title, |ui| {
        ui.set_width(370.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        items(ui);
    });
}

pub fn of_tab(ui: &mut Ui, tab: &ReviewPane, window: &Window, shared: &Shared, intents: &mut Vec<Intent>) {
    if MenuItem::new("Close Tab").chosen(ui) {
        intents.push(Intent::CloseTab(tab.id()));
    }
    ui.add_enabled_ui(window.tabs.iter().count() > 1, |ui| {
        if MenuItem::new("Close Other Tabs").chosen(ui) {
            intents.extend(window.tabs.iter().map(ReviewPane::id).filter(|id| *id != tab.id()).map(Intent::CloseTab));
        }
        if MenuItem::new("Move to New Window").chosen(ui) {
            intents.extend([Intent::ShowTab(tab.id()), Intent::Act(UiAction::MoveTabToWindow)]);
        }
    });
    menu_rule(ui);
    if !tab.view().is_copy {
        of_path(ui, &tab.view().path, tab.set().is_none(), shared);
    } else if MenuItem::new("Copy Link").chosen(ui) {
        ui.copy_text(link_to(tab.view()).to_string());
    }
}

pub fn of_path(ui: &mut Ui, path: &Path, is_file: bool, shared: &Shared) {
    if MenuItem::new(name_of_reveal(shared.desktop.is_mac())).chosen(ui) {
        shared.reveal(path.to_owned());
    }
    if MenuItem::new("Copy Path").chosen(ui) {
        ui.copy_text(path.display().to_string());
    }
    if is_file && MenuItem::new("Copy Link").chosen(ui) {
        ui.copy_text(Link { target: LinkTarget::File(path.to_owned()), line: None, note: None }.to_string());
    }
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}
