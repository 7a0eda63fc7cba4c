//! The table of actions as the system's menu bar.

use egui::KeyboardShortcut;
use muda::accelerator::Accelerator;
use muda::{Menu, MenuEvent, MenuItem, PredefinedMenuItem as Standard, Submenu};

use super::{Request, request};
use crate::actions::{Entry, MENUS, UiAction, entries};

/// These belong under the app's own name.
const IN_APP_MENU: [UiAction; 2] = [UiAction::Settings, UiAction::Quit];

pub fn install() -> muda::Result<()> {
    let (bar, app) = (Menu::new(), Submenu::new("Mindle", true));
    let [settings, quit] = IN_APP_MENU.map(|action| entries().find(|entry| entry.action == action).map(item));
    app.append_items(&[&Standard::about(None, None), &Standard::separator()])?;
    settings.map(|item| app.append(&item)).transpose()?;
    app.append_items(&[
        &Standard::services(None),
        &Standard::hide(None),
        &Standard::hide_others(None),
        &Standard::separator(),
    ])?;
    quit.map(|item| app.append(&item)).transpose()?;
    bar.append(&app)?;

    for menu in MENUS {
        let submenu = Submenu::new(menu.title, true);
        for (index, group) in menu.groups.iter().enumerate() {
            if index > 0 {
                submenu.append(&Standard::separator())?;
            }
            group.iter().filter(|it| !IN_APP_MENU.contains(&it.action)).try_for_each(|it| submenu.append(&item(it)))?;
        }
        bar.append(&submenu)?;
    }
    let windows = Submenu::with_items("Window", true, &[&Standard::minimize(None), &Standard::fullscreen(None)])?;
    bar.append(&windows)?;
    bar.init_for_nsapp();
    windows.set_as_windows_menu_for_nsapp();
    // The system's items point into it for as long as the app runs.
    std::mem::forget(bar);

    MenuEvent::set_event_handler(Some(std::sync::Arc::new(|event: MenuEvent| {
        for entry in entries().filter(|entry| event.id == entry.name) {
            request(Request::Choose(entry));
        }
    })));
    Ok(())
}

fn item(entry: &Entry) -> MenuItem {
    MenuItem::with_id(entry.name, entry.name, true, entry.shortcuts.first().and_then(accelerator))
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
    modifiers.into_iter().filter(|it| it.0).map(|it| it.1).chain([key]).collect::<String>().parse().ok()
}
