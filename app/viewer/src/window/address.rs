//! Opening a URL or a file on another host: the address, the progress, and what became of the link.

use std::sync::Arc;
use std::time::Duration;

use egui::{Key, Modifiers, Ui};
use mindle_session::{Error, Request, RequestId};
use mindle_sources::{Origin, Progress};
use mindle_typeset::look::Face;

use super::{Tone, Window, notice};
use crate::shared::{FollowUp, Shared};
use crate::widgets::{Button, Field, dialog, label, row, wrapped};

const PROGRESS_STEP: Duration = Duration::from_millis(60);

/// Closing it cancels its transfer.
pub struct AddressDialog {
    is_remote: bool,
    typed: String,
    problem: Option<String>,
    transfer: Option<RequestId>,
    progress: Arc<Progress>,
}

impl Drop for AddressDialog {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl AddressDialog {
    pub fn new(is_remote: bool) -> Self {
        Self { is_remote, typed: String::new(), problem: None, transfer: None, progress: Arc::default() }
    }

    fn start(&mut self, shared: &Shared) {
        let origin = if self.is_remote { Origin::remote(&self.typed) } else { Origin::web(&self.typed) };
        (self.problem, self.progress) = (None, Arc::default());
        match origin {
            Ok(origin) => {
                let request = Request::OpenOrigin(origin, self.progress.clone());
                self.transfer = Some(shared.submit_then(request, FollowUp::Transfer));
            }
            Err(error) => self.problem = Some(error.to_string()),
        }
    }

    /// Returns whether it stays open.
    fn show(&mut self, ui: &Ui, shared: &Shared) -> bool {
        let (title, hint, advice) = match self.is_remote {
            true => (
                "Open over SSH",
                "host:path/to/plan.md",
                "Your SSH keys and config apply. Notes are kept beside the file.",
            ),
            false => ("Open a URL", "https://", "A Markdown, text or PDF file, or its page on GitHub."),
        };
        let (theme, id, is_busy) = (shared.theme, ui.scope_id().with("address field"), self.transfer.is_some());
        let is_escaped = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        let shown = dialog(ui, "address", 20).show(ui, |ui| {
            ui.set_width(480.0f32.min(ui.content_rect().width() - 72.0));
            ui.spacing_mut().item_spacing.y = 10.0;
            label(ui, title, Face::STRONG.size(15.0), theme.text);
            if ui.is_sizing_pass() {
                ui.request_discard("the field must have the keyboard before the next key");
            } else if ui.memory(|memory| memory.focused().is_none()) {
                Field::focus(ui, id, &self.typed, false);
            }
            let typed = Field { face: Face::UI.size(14.0), ..Field::line(id, &mut self.typed, hint) }.boxed(ui);
            match &self.problem {
                Some(problem) => wrapped(ui, problem, Face::UI, theme.danger),
                None => wrapped(ui, advice, Face::UI, theme.muted),
            };
            let can_open = !is_busy && !self.typed.trim().is_empty();
            let buttons = |ui: &mut Ui| {
                (ui.add_enabled(can_open, Button::primary("Open")).clicked(), ui.add(Button::quiet("Cancel")).clicked())
            };
            let progress =
                |ui: &mut Ui| drop(is_busy.then(|| label(ui, &self.progress.to_string(), Face::UI, theme.muted)));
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

impl Window {
    pub fn awaits_transfer(&self, request: RequestId) -> bool {
        self.address.as_ref().is_some_and(|dialog| dialog.transfer == Some(request))
    }

    pub fn end_transfer(&mut self, failure: Option<Error>) {
        match (&mut self.address, failure) {
            (Some(dialog), Some(error)) => {
                dialog.transfer = None;
                dialog.problem = Some(error.to_string());
            }
            _ => self.address = None,
        }
    }

    pub(super) fn show_address_dialog(&mut self, ui: &Ui, shared: &Shared) {
        if self.address.take_if(|dialog| !dialog.show(ui, shared)).is_some() {
            ui.request_repaint();
        }
    }

    pub(super) fn connect(&mut self, origin: &Origin, shared: &Shared) {
        let dialog = self.address.insert(AddressDialog::new(matches!(origin, Origin::Remote(_))));
        dialog.typed = origin.to_string();
        dialog.start(shared);
    }

    pub(super) fn show_link_notice(&mut self, ui: &mut Ui, shared: &Shared) {
        let Some(view) = self.active_tab().map(|tab| tab.view.clone()) else { return };
        let Some(origin @ Origin::Remote(_)) = &view.origin else { return };
        match shared.snapshot.links_to_hosts.get(&view.path) {
            Some(None) => {}
            Some(Some(cause)) => {
                let text =
                    format!("Out of step with {origin}: {cause} Your notes are kept here, and Mindle keeps trying.");
                notice(ui, Tone::Problem, &text, &[]);
            }
            None => {
                let text = format!("This is {origin} as it last was. Your notes are kept here until you connect.");
                if notice(ui, Tone::Information, &text, &["Connect"]).is_some() {
                    self.connect(origin, shared);
                }
            }
        }
    }
}
