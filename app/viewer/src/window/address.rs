//! Opening a URL or a file on another host: the address, and the progress.

use std::sync::Arc;
use std::time::Duration;

use egui::{Key, Modifiers, Ui};
use mindle_session::{Request, RequestId};
use mindle_sources::{Origin, Progress};
use mindle_typeset::look::Face;

use crate::shared::{FollowUp, Shared};
use crate::widgets::{Button, Field, dialog, label, prompt, row, wrapped};

const PROGRESS_STEP: Duration = Duration::from_millis(60);

/// Closing it cancels its transfer.
pub struct AddressDialog {
    is_remote: bool,
    typed: String,
    problem: Option<String>,
    transfer: Option<RequestId>,
    progress: Arc<Progress>,
    /// The address that was entered is for another dialog.
    is_pull_request: bool,
}

impl Drop for AddressDialog {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl AddressDialog {
    pub fn new(is_remote: bool) -> Self {
        Self {
            is_remote,
            typed: String::new(),
            problem: None,
            transfer: None,
            progress: Arc::default(),
            is_pull_request: false,
        }
    }

    pub fn connecting(origin: &Origin, shared: &Shared) -> Self {
        let mut dialog = Self::new(matches!(origin, Origin::Remote(_)));
        dialog.typed = origin.to_string();
        dialog.start(shared);
        dialog
    }

    pub fn awaits(&self, request: RequestId) -> bool {
        self.transfer == Some(request)
    }

    pub fn fail(&mut self, problem: String) {
        self.transfer = None;
        self.problem = Some(problem);
    }

    pub fn take_pull_request(&mut self) -> Option<String> {
        self.is_pull_request.then(|| std::mem::take(&mut self.typed))
    }

    fn start(&mut self, shared: &Shared) {
        self.is_pull_request = mindle_forge::PullRequestName::at(self.typed.trim()).is_some();
        if self.is_pull_request {
            return;
        }
        let origin = if self.is_remote { Origin::remote(&self.typed) } else { Origin::web(&self.typed) };
        self.problem = None;
        self.progress = Arc::default();
        match origin {
            Ok(origin) => {
                let request = Request::OpenOrigin(origin, self.progress.clone());
                self.transfer = Some(shared.submit_then(request, FollowUp::Transfer));
            }
            Err(error) => self.problem = Some(error.to_string()),
        }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, shared: &Shared) -> bool {
        let (title, hint, advice) = if self.is_remote {
            ("Open over SSH", "host:path/to/plan.md", "Your SSH keys and config apply. Notes are kept beside the file.")
        } else {
            ("Open a URL", "https://", "A Markdown, text or PDF file, or its page on GitHub.")
        };
        let theme = shared.theme;
        let id = ui.scope_id().with("address field");
        let is_busy = self.transfer.is_some();
        let is_escaped = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        let shown = dialog(ui, "address", 20).show(ui, |ui| {
            let typed = prompt(ui, title, Field::line(id, &mut self.typed, hint));
            match &self.problem {
                Some(problem) => wrapped(ui, problem, Face::UI, theme.danger),
                None => wrapped(ui, advice, Face::UI, theme.muted),
            };
            let can_open = !is_busy && !self.typed.trim().is_empty();
            let buttons = |ui: &mut Ui| {
                (ui.add_enabled(can_open, Button::primary("Open")).clicked(), ui.add(Button::quiet("Cancel")).clicked())
            };
            let progress = |ui: &mut Ui| {
                if is_busy {
                    label(ui, &self.progress.to_string(), Face::UI, theme.muted);
                }
            };
            let (opens, cancels) = row(ui, 30.0, buttons, progress);
            if opens || (can_open && typed.is_submitted) {
                self.start(shared);
            }
            cancels
        });
        if self.transfer.is_some() {
            ui.request_repaint_after(PROGRESS_STEP);
        }
        !(shown.inner || is_escaped || shown.backdrop_response.clicked())
    }
}
