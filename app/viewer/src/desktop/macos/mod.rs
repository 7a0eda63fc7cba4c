//! The menu bar, and files opened from Finder and the Dock. None of this has been run on a Mac.

mod finder;
mod menu;

use std::path::PathBuf;
use std::sync::OnceLock;

use egui::{Context, Event, Ui};
use parking_lot::Mutex;
use winit::event_loop::EventLoop;
use winit::platform::macos::EventLoopBuilderExtMacOS;

use crate::actions::{Entry, UiAction};
use crate::shared::Shared;

enum Request {
    Open(PathBuf),
    Choose(&'static Entry),
}

/// Finder's request comes before the first window when it is what started the app.
static REQUESTS: Mutex<Vec<Request>> = Mutex::new(Vec::new());
static CONTEXT: OnceLock<Context> = OnceLock::new();

pub fn run(options: eframe::NativeOptions, create: eframe::AppCreator<'_>) -> Result<(), String> {
    let event_loop =
        EventLoop::with_user_event().with_default_menu(false).build().map_err(|error| error.to_string())?;
    finder::listen();
    let mut app = eframe::create_native("Mindle", options, create, &event_loop);
    event_loop.run_app(&mut app).map_err(|error| error.to_string())?;
    // eframe keeps its own errors to itself when it is run this way.
    CONTEXT.get().map(drop).ok_or_else(|| "the system gave no window with OpenGL".to_owned())
}

pub fn attach(ctx: &Context) {
    CONTEXT.get_or_init(|| ctx.clone());
    // Without the menu bar, the keys and the palette still reach everything.
    if let Err(error) = menu::install() {
        tracing::warn!(%error, "the menu bar was not installed");
    }
}

/// What is waiting to be delivered. A hidden window draws no frame to deliver it in.
pub fn waiting() -> Option<UiAction> {
    let action = |request: &Request| if let Request::Choose(entry) = request { entry.action } else { UiAction::Open };
    REQUESTS.lock().last().map(action)
}

/// Returns the actions that the window is to perform.
pub fn deliver(ui: &Ui, shared: &Shared) -> Vec<UiAction> {
    let mut chosen = Vec::new();
    let requests = std::mem::take(&mut *REQUESTS.lock());
    for request in requests {
        match request {
            Request::Open(path) => shared.open(path),
            Request::Choose(entry) if shared.name().is_none() && !entry.action.is_for_text() => {}
            // The menu has taken keys that belong to the field.
            Request::Choose(entry) if entry.action.is_for_text() && ui.text_edit_focused() => {
                ui.input_mut(|input| input.events.extend(key_event(entry)));
            }
            Request::Choose(entry) => chosen.push(entry.action),
        }
    }
    chosen
}

fn key_event(entry: &Entry) -> Option<Event> {
    let shortcut = entry.shortcuts.first()?;
    let (key, modifiers) = (shortcut.logical_key, egui::Modifiers { mac_cmd: true, ..shortcut.modifiers });
    let press = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    Some(if entry.action == UiAction::Copy { Event::Copy } else { press })
}

fn request(request: Request) {
    REQUESTS.lock().push(request);
    if let Some(ctx) = CONTEXT.get() {
        mindle_typeset::controls::wake(ctx);
    }
}
