//! The table of actions as the system's menu bar.

use std::cell::RefCell;
use std::path::PathBuf;

use egui::KeyboardShortcut;
use muda::accelerator::Accelerator;
use muda::{CheckMenuItem, Menu, MenuEvent, MenuItem, PredefinedMenuItem as Standard, Submenu};

use super::post;
use crate::actions::{Entry, MENUS, UiAction, entries};
use crate::desktop::{DesktopEvent, MenuState};

/// These belong under the app's own name.
const IN_APP_MENU: [UiAction; 3] = [UiAction::Settings, UiAction::InstallCommands, UiAction::Quit];
/// After the app's own menu and File.
const PLACE_OF_EDIT: usize = 2;
const CUT: &str = "Cut";
const PASTE: &str = "Paste";

thread_local! {
    static BAR: RefCell<Option<Bar>> = const { RefCell::new(None) };
}

struct Bar {
    menu: Menu,
    /// In the order of the table.
    items: Vec<CheckMenuItem>,
    recent: Submenu,
    /// The system's file dialogs hear only the standard items, so those stand in while one is open.
    edit_in_waiting: Submenu,
    shown: MenuState,
}

/// Without the menu bar, the keys and the palette still reach everything.
pub fn install() {
    match Bar::new() {
        Ok(bar) => BAR.set(Some(bar)),
        Err(error) => tracing::warn!(%error, "the menu bar was not installed"),
    }
    MenuEvent::set_event_handler(Some(std::sync::Arc::new(|event: MenuEvent| {
        match entries().find(|entry| event.id == entry.name) {
            Some(entry) => post(DesktopEvent::Chosen(entry.action)),
            None if event.id == CUT => post(DesktopEvent::Cut),
            None if event.id == PASTE => post(DesktopEvent::Paste),
            None if event.id.0.starts_with('/') => post(DesktopEvent::Open(PathBuf::from(event.id.0))),
            None => {}
        }
    })));
}

pub fn show(state: &MenuState) {
    if let Some(Err(error)) = BAR.with_borrow_mut(|bar| bar.as_mut().map(|bar| bar.show(state))) {
        tracing::warn!(%error, "the menu bar is out of date");
    }
}

impl Bar {
    fn new() -> muda::Result<Self> {
        let items: Vec<_> = entries().map(item).collect();
        let item_of = |action| &items[entries().position(|entry| entry.action == action).unwrap_or_default()];
        let menu = Menu::new();
        let recent = Submenu::new("Open Recent", true);
        let [settings, install, quit] = IN_APP_MENU.map(item_of);
        let own = Submenu::new("Mindle", true);
        own.append_items(&[&Standard::about(None, None), &Standard::separator(), settings, install])?;
        own.append_items(&[&Standard::separator(), &Standard::services(None), &Standard::separator()])?;
        own.append_items(&[&Standard::hide(None), &Standard::hide_others(None), &Standard::show_all(None)])?;
        own.append_items(&[&Standard::separator(), quit])?;
        menu.append(&own)?;

        let windows = Submenu::with_items("Window", true, &[&Standard::minimize(None), &Standard::fullscreen(None)])?;
        let mut help = None;
        for table in MENUS {
            let submenu = Submenu::new(table.title, true);
            for (index, group) in table.groups.iter().enumerate() {
                if index > 0 {
                    submenu.append(&Standard::separator())?;
                }
                for entry in group.iter().filter(|entry| !IN_APP_MENU.contains(&entry.action)) {
                    let own = item_of(entry.action);
                    // These two have no keys of their own, so that ⌘X and ⌘V still reach the field as keys.
                    let plain = |name| MenuItem::with_id(name, name, true, None);
                    match entry.action {
                        UiAction::Open => submenu.append_items(&[own, &recent])?,
                        UiAction::Copy => submenu.append_items(&[&plain(CUT), own, &plain(PASTE)])?,
                        _ => submenu.append(own)?,
                    }
                }
            }
            if table.title == "Help" {
                menu.append(&windows)?;
                help = Some(submenu.clone());
            }
            menu.append(&submenu)?;
        }
        menu.init_for_nsapp();
        windows.set_as_windows_menu_for_nsapp();
        if let Some(help) = help {
            help.set_as_help_menu_for_nsapp();
        }

        let standard = Submenu::with_items("Edit", true, &[&Standard::undo(None), &Standard::redo(None)])?;
        standard.append_items(&[&Standard::cut(None), &Standard::copy(None), &Standard::paste(None)])?;
        standard.append(&Standard::select_all(None))?;
        Ok(Self { menu, items, recent, edit_in_waiting: standard, shown: MenuState::default() })
    }

    fn show(&mut self, state: &MenuState) -> muda::Result<()> {
        // muda ticks an item whenever it is chosen, so each is compared with itself and not with the last state.
        for (item, wanted) in self.items.iter().zip(&state.items) {
            if item.is_enabled() != wanted.is_enabled {
                item.set_enabled(wanted.is_enabled);
            }
            if item.is_checked() != (wanted.is_checked == Some(true)) {
                item.set_checked(!item.is_checked());
            }
        }
        if state.recent != self.shown.recent {
            while self.recent.remove_at(0).is_some() {}
            for path in &state.recent {
                // To muda, one ampersand marks a key.
                let name = path.file_name().unwrap_or_default().to_string_lossy().replace('&', "&&");
                self.recent.append(&MenuItem::with_id(path.to_string_lossy(), name, true, None))?;
            }
        }
        if state.has_file_dialog != self.shown.has_file_dialog
            && let Some(removed) = self.menu.remove_at(PLACE_OF_EDIT).and_then(|item| item.as_submenu().cloned())
        {
            self.menu.insert(&self.edit_in_waiting, PLACE_OF_EDIT)?;
            self.edit_in_waiting = removed;
        }
        self.shown.clone_from(state);
        Ok(())
    }
}

fn item(entry: &Entry) -> CheckMenuItem {
    CheckMenuItem::with_id(entry.name, entry.name, true, false, entry.shortcuts.first().and_then(accelerator))
}

fn accelerator(shortcut: &KeyboardShortcut) -> Option<Accelerator> {
    let held = shortcut.modifiers;
    let modifiers = [(held.ctrl, "Ctrl+"), (held.alt, "Alt+"), (held.shift, "Shift+"), (held.command, "Cmd+")];
    let key = match shortcut.logical_key {
        egui::Key::Plus => "=",
        egui::Key::OpenBracket => "[",
        egui::Key::CloseBracket => "]",
        key => key.name(),
    };
    modifiers
        .into_iter()
        .filter(|modifier| modifier.0)
        .map(|modifier| modifier.1)
        .chain([key])
        .collect::<String>()
        .parse()
        .ok()
}
