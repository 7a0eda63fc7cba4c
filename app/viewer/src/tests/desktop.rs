//! A desktop for the tests, which records what it is asked and can be made a Mac.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::*;
use crate::desktop::{Desktop, DesktopEvent, MenuState};

#[derive(Default)]
pub struct TestDesktop {
    pub is_mac: AtomicBool,
    pub events: Mutex<Vec<DesktopEvent>>,
    pub menus: Mutex<MenuState>,
    pub asked: Mutex<Vec<String>>,
    /// It checks the spelling, if it is there.
    pub real: Mutex<Option<crate::desktop::System>>,
}

impl Desktop for TestDesktop {
    fn is_mac(&self) -> bool {
        self.is_mac.load(Ordering::Relaxed)
    }

    fn take_events(&self) -> Vec<DesktopEvent> {
        std::mem::take(&mut self.events.lock())
    }

    fn ask_for_preferences(&self) {}

    fn show_menus(&self, state: &MenuState) {
        self.menus.lock().clone_from(state);
    }

    fn unhide(&self) {
        self.asked.lock().push("unhide".into());
    }

    fn set_badge(&self, count: usize) {
        self.asked.lock().push(format!("badge {count}"));
    }

    fn reveal(&self, path: &Path) -> Result<(), String> {
        Err(format!("Nothing reveals {}", path.file_name().unwrap().display()))
    }

    fn open(&self, path: &Path) -> Result<(), String> {
        self.asked.lock().push(format!("open {}", path.file_name().unwrap().display()));
        Ok(())
    }

    fn look_up(&self, words: &str, _: Pos2) -> Result<(), String> {
        self.asked.lock().push(format!("look up {words}"));
        Ok(())
    }

    fn misspellings(&self, text: &str) -> Vec<Range<usize>> {
        self.real.lock().as_ref().map(|real| real.misspellings(text)).unwrap_or_default()
    }

    fn guesses(&self, text: &str, word: Range<usize>) -> Vec<String> {
        self.real.lock().as_ref().map(|real| real.guesses(text, word)).unwrap_or_default()
    }
}

impl Reader {
    pub fn on_a_mac(source: &str) -> Self {
        let mut reader = Self::open(source);
        reader.desktop.is_mac.store(true, Ordering::Relaxed);
        reader.settle();
        reader
    }

    /// Returns what the window then tells the system to do.
    pub fn hears(&mut self, event: DesktopEvent) -> Vec<egui::ViewportCommand> {
        self.desktop.events.lock().push(event);
        self.commands_of_a_frame()
    }

    pub fn commands_of_a_frame(&mut self) -> Vec<egui::ViewportCommand> {
        self.harness.step();
        let commands = self.harness.output().viewport_output[&egui::ViewportId::ROOT].commands.clone();
        self.settle();
        commands
    }
}
