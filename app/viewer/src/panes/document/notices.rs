//! The strips above the page that say what is wrong with a file, and offer the way out.

use egui::Ui;
use mindle_library::Action;

use super::Tab;
use crate::shared::Shared;
use crate::window::{Tone, notice};

impl Tab {
    pub fn show_notices(&mut self, ui: &mut Ui, shared: &Shared) {
        let view = self.view.clone();
        for problem in [&view.document_problem, &view.sidecar_problem, &view.storage_problem].into_iter().flatten() {
            notice(ui, Tone::Problem, problem, &[]);
        }
        if let Some(text) = view.encoding_notice() {
            notice(ui, Tone::Information, &text, &[]);
        }
        if let Some(choice) = view
            .offer
            .as_ref()
            .and_then(|offer| notice(ui, Tone::Information, &offer.to_string(), &["Bring back", "Let go"]))
        {
            shared.run(&view, if choice == 0 { Action::Recover } else { Action::DeclineRecovery });
        }
        if self.is_read_only {
            let text = "This folder is read-only. Mindle can keep this file’s notes in its own data folder instead.";
            let choice = notice(ui, Tone::Problem, text, &["Keep notes there", "Not now"]);
            if choice == Some(0) {
                shared.run(&view, Action::KeepInDataFolder(true));
                self.board.drafts.retry_refused(&view, shared);
            }
            self.is_read_only = choice.is_none();
        }
    }
}
