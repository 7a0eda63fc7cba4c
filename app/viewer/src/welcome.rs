//! The page that a first launch shows.

use egui::Ui;
use mindle_library::FileView;
use mindle_session::Request;

use crate::actions::UiAction;
use crate::intent::Intent;
use crate::shared::Shared;
use crate::widgets::{Button, Tone, notice};

const NAME: &str = "Welcome.md";
const TEXT: &str = include_str!("../../../assets/welcome.md");

pub fn welcome_request() -> Request {
    let text =
        if cfg!(target_os = "macos") { TEXT.to_owned() } else { TEXT.replace('⌘', "Ctrl").replace('⇧', "Shift") };
    Request::OpenOwnPage { name: NAME, text }
}

/// For a window with nothing in it.
pub fn show_buttons(ui: &mut Ui, shared: &Shared) -> Option<Intent> {
    let opens = ui.add(Button::primary("Open…")).clicked();
    let connects = shared.snapshot.agents.is_empty() && ui.add(Button::outlined("Connect agents…")).clicked();
    opens.then_some(UiAction::Open).or(connects.then_some(UiAction::Connect)).map(Intent::Act)
}

/// Below the welcome page, until an agent has been seen.
pub fn offer_to_connect(ui: &mut Ui, view: &FileView, shared: &Shared) -> Option<Intent> {
    if !view.is_copy || view.origin.is_some() || !view.path.ends_with(NAME) || !shared.snapshot.agents.is_empty() {
        return None;
    }
    let text = "Connect your coding agents once, and they will answer your notes.";
    notice(ui, Tone::Information, text, &["Connect agents…", "Open…"])
        .map(|at| Intent::Act([UiAction::Connect, UiAction::Open][at]))
}
