//! All that the window asks of the system around it. Each system's side is thin, and the tests have one of their own.

#[cfg(not(target_os = "macos"))]
mod freedesktop;
#[cfg(target_os = "macos")]
mod macos;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use egui::{Color32, Pos2};

#[cfg(not(target_os = "macos"))]
pub use self::freedesktop::{System, is_notification_clicked, named_by_the_system, run, takes_icon};
#[cfg(target_os = "macos")]
pub use self::macos::{System, is_notification_clicked, named_by_the_system, run, takes_icon};
use crate::actions::UiAction;

#[cfg_attr(not(any(test, target_os = "macos")), expect(dead_code, reason = "only a Mac has a menu bar and a Dock"))]
pub enum DesktopEvent {
    Open(PathBuf),
    /// A `mindle://` link.
    Link(String),
    /// In the menu bar, or by a key that it has taken.
    Chosen(UiAction),
    /// In the menu bar. Only a text field takes these two.
    Cut,
    Paste,
    /// The icon in the Dock was clicked.
    Reopen,
    Preferences(Preferences),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Preferences {
    /// Only one that the person has chosen.
    pub accent: Option<Color32>,
    pub reduces_motion: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct MenuState {
    /// In the order of the table of actions.
    pub items: Vec<ItemState>,
    pub recent: Vec<PathBuf>,
    /// One of the system's file dialogs is open, and the keys are its own.
    pub has_file_dialog: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct ItemState {
    pub is_enabled: bool,
    pub is_checked: Option<bool>,
}

/// A failure is a sentence for the person. Only those that say so may block, or be called off the window's thread.
pub trait Desktop: Send + Sync {
    /// It has a menu bar, a Dock and Look Up, and the app stays when its last window closes.
    fn is_mac(&self) -> bool;

    fn take_events(&self) -> Vec<DesktopEvent>;

    /// They come as an event.
    fn ask_for_preferences(&self);

    fn show_menus(&self, _state: &MenuState) {}

    /// Undoes Hide, after which no window can come forward.
    fn unhide(&self) {}

    /// Where the tabs are in the system's title bar, to drag one would move the window.
    fn keep_windows_still(&self, _is_on_tab: bool) {}

    fn set_badge(&self, count: usize);

    /// May block.
    fn reveal(&self, path: &Path) -> Result<(), String>;

    /// In the program that the system has for its kind. May block.
    fn open(&self, path: &Path) -> Result<(), String> {
        let mut open = mindle_shell::command(if cfg!(target_os = "macos") { "/usr/bin/open" } else { "xdg-open" });
        match open.arg(path).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status() {
            Ok(status) if status.success() => Ok(()),
            _ => Err(format!(
                "No program could open {}. Choose one for its kind in the system’s settings.",
                path.display()
            )),
        }
    }

    /// `baseline` is where the words start in the window that has the keyboard.
    fn look_up(&self, _words: &str, _baseline: Pos2) -> Result<(), String> {
        Err("This system has no Look Up.".into())
    }

    /// May block.
    fn install_commands(&self) -> Result<String, String> {
        Err("On this system, the packages install the commands.".into())
    }

    /// As far as they are known yet. With no checker there are none.
    fn misspellings(&self, text: &str) -> Vec<Range<usize>>;

    fn guesses(&self, text: &str, word: Range<usize>) -> Vec<String>;
}
