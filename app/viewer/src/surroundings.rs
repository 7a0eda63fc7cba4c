//! The app's standing with the desktop: what the menu bar has chosen, the badge, and the person's preferences.

use egui::{Context, Event, Ui, ViewportCommand};
use mindle_typeset::controls::set_reduces_motion;

use crate::actions::{UiAction, entries};
use crate::desktop::{DesktopEvent, Preferences};
use crate::shared::Shared;

#[derive(Default)]
pub struct Surroundings {
    pub preferences: Preferences,
    /// They wait for a frame of the window in front.
    chosen: Vec<UiAction>,
    for_field: Option<ViewportCommand>,
    badge: usize,
    was_in_front: Option<bool>,
}

/// What cannot wait for a frame, which a hidden window does not draw.
pub enum Call {
    Raise,
    Quit,
    Link(String),
}

impl Surroundings {
    pub fn catch_up(&mut self, ctx: &Context, shared: &Shared, is_in_front: bool) -> Vec<Call> {
        // They are changed in another app.
        if self.was_in_front.is_none_or(|was_in_front| is_in_front && !was_in_front) {
            shared.desktop.ask_for_preferences();
        }
        self.was_in_front = Some(is_in_front);
        let count = shared.snapshot.inbox.count_on_person();
        if count != self.badge {
            self.badge = count;
            shared.desktop.set_badge(count);
        }

        let mut calls = Vec::new();
        for event in shared.desktop.take_events() {
            match event {
                DesktopEvent::Preferences(preferences) => {
                    self.preferences = preferences;
                    set_reduces_motion(ctx, preferences.reduces_motion);
                }
                DesktopEvent::Open(path) => {
                    shared.open(path);
                    calls.push(Call::Raise);
                }
                DesktopEvent::Link(link) => calls.push(Call::Link(link)),
                DesktopEvent::Reopen => calls.push(Call::Raise),
                DesktopEvent::Cut => self.for_field = Some(ViewportCommand::RequestCut),
                DesktopEvent::Paste => self.for_field = Some(ViewportCommand::RequestPaste),
                DesktopEvent::Chosen(UiAction::Quit) => calls.push(Call::Quit),
                DesktopEvent::Chosen(action) => {
                    self.chosen.push(action);
                    calls.push(Call::Raise);
                }
            }
        }
        calls
    }

    /// The window that was put away is the new one that has been asked for.
    pub fn forget_new_window(&mut self) {
        self.chosen.retain(|action| *action != UiAction::NewWindow);
    }

    /// Returns the actions that the window is to perform.
    pub fn deliver(&mut self, ui: &Ui) -> Vec<UiAction> {
        if let Some(command) = self.for_field.take().filter(|_| ui.text_edit_focused()) {
            ui.send_viewport_cmd(command);
        }
        let mut actions = Vec::new();
        for action in self.chosen.drain(..) {
            // The menu has taken keys that belong to the field.
            if action.is_for_text() && ui.text_edit_focused() {
                ui.input_mut(|input| input.events.extend(key_event(action)));
            } else {
                actions.push(action);
            }
        }
        actions
    }
}

fn key_event(action: UiAction) -> Option<Event> {
    if action == UiAction::Copy {
        return Some(Event::Copy);
    }
    let shortcut = entries().find(|entry| entry.action == action)?.shortcuts.first()?;
    let modifiers = egui::Modifiers { mac_cmd: shortcut.modifiers.command, ..shortcut.modifiers };
    Some(Event::Key { key: shortcut.logical_key, physical_key: None, pressed: true, repeat: false, modifiers })
}
