//! Keeps the stored desk in step with the windows.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use mindle_session::{Desk, Session};

use crate::window::Window;

/// Scrolling changes the desk in every frame, so writes are at least this far apart.
const PAUSE: Duration = Duration::from_millis(300);

pub struct DeskKeeper {
    pub desk: Desk,
    changes: Sender<Desk>,
}

impl DeskKeeper {
    pub fn start(session: Arc<Session>, desk: Desk) -> Self {
        let (changes, queue) = mpsc::channel();
        std::thread::spawn(move || {
            while let Ok(first) = queue.recv() {
                // Losing a place is not worth a message.
                let _ = session.save_desk(&queue.try_iter().last().unwrap_or(first));
                std::thread::sleep(PAUSE);
            }
        });
        Self { desk, changes }
    }

    pub fn follow(&mut self, windows: &[Window], front: egui::ViewportId) {
        let states: Vec<_> = windows.iter().map(Window::state).collect();
        let mut has_changed = states != self.desk.windows;
        for window in windows {
            for tab in &window.tabs {
                has_changed |=
                    self.desk.note_visit(tab.visit(), window.id == front && window.active == Some(tab.serial()));
            }
        }
        if has_changed {
            self.desk.windows = states;
            let _ = self.changes.send(self.desk.clone());
        }
    }
}
