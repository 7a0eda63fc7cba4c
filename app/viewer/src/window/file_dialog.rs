//! Asking for a file: through the system's dialog, or in a field where the system has none.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Key, Modifiers, Ui};
use mindle_typeset::look::Face;

use crate::shared::Shared;
use crate::widgets::{Button, Field, dialog, prompt, row, wrapped};
use crate::worker::{Errand, Kind, Report, Worker};

/// A dialog that was never shown is answered like one that was cancelled, but sooner than a person could.
const TIME_TO_CANCEL: Duration = Duration::from_millis(700);
const ADVICE: &str = "The system's file dialog could not be shown, so type the path here. \
    To have the dialog, install xdg-desktop-portal or zenity.";

pub fn ask(errand: Errand, worker: &Worker) {
    worker.ask(move |worker| {
        let start = Instant::now();
        let mut dialog = rfd::FileDialog::new().set_directory(&errand.folder);
        let paths = match &errand.kind {
            Kind::OpenFiles => dialog.pick_files(),
            Kind::OpenFolders => dialog.pick_folders(),
            Kind::Import => dialog.add_filter("Word or PDF", &["docx", "pdf"]).pick_file().map(|path| vec![path]),
            Kind::Save { name, filters } => {
                for (format, extension) in *filters {
                    dialog = dialog.add_filter(*format, &[extension]);
                }
                dialog.set_file_name(name).save_file().map(|path| vec![path])
            }
        };
        if paths.is_none() && start.elapsed() < TIME_TO_CANCEL && !cfg!(target_os = "macos") {
            worker.report(Report::NoDialog(errand));
            return;
        }
        for path in paths.unwrap_or_default() {
            (errand.with_path)(path, worker);
        }
    });
}

impl Errand {
    pub fn new(kind: Kind, folder: Option<PathBuf>, work: impl Fn(PathBuf, &Worker) + Send + Sync + 'static) -> Self {
        let folder = folder.or_else(std::env::home_dir).unwrap_or_default();
        Self { kind, folder, with_path: Arc::new(work), taken: None }
    }
}

pub struct PathDialog {
    errand: Errand,
    typed: String,
}

impl PathDialog {
    pub fn new(errand: Errand) -> Self {
        let name = if let Kind::Save { name, .. } = &errand.kind { name } else { "" };
        let path = errand.taken.clone().unwrap_or_else(|| errand.folder.join(name));
        Self { typed: path.display().to_string(), errand }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, shared: &Shared) -> bool {
        let path = self.errand.folder.join(&*shellexpand::tilde_with_context(self.typed.trim(), home));
        let is_taken = self.errand.taken.as_ref() == Some(&path);
        let (title, verb) = match self.errand.kind {
            Kind::OpenFiles => ("Open a file", "Open"),
            Kind::OpenFolders => ("Open a folder", "Open"),
            Kind::Import => ("Import comments from a Word file or a PDF", "Look"),
            Kind::Save { .. } if is_taken => ("Export", "Replace"),
            Kind::Save { .. } => ("Export", "Save"),
        };
        let theme = shared.theme;
        let id = ui.scope_id().with("path field");
        let is_escaped = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        let shown = dialog(ui, "path", 20).show(ui, |ui| {
            let typed = prompt(ui, title, Field::line(id, &mut self.typed, "Path"));
            if is_taken {
                wrapped(ui, "A file of that name exists. Replace it, or type another name.", Face::UI, theme.danger);
            } else {
                wrapped(ui, ADVICE, Face::UI, theme.muted);
            }
            let buttons = |ui: &mut Ui| {
                let is_chosen = ui.add(Button::primary(verb)).clicked() || typed.is_submitted;
                (is_chosen, ui.add(Button::quiet("Cancel")).clicked())
            };
            row(ui, 30.0, buttons, |_| ())
        });
        let (is_chosen, is_cancelled) = shown.inner;
        if is_chosen {
            self.carry_out(path, is_taken, &shared.worker);
        }
        !(is_chosen || is_cancelled || is_escaped || shown.backdrop_response.clicked())
    }

    fn carry_out(&self, path: PathBuf, may_replace: bool, worker: &Worker) {
        let errand = self.errand.clone();
        worker.apart(move |worker| {
            if matches!(errand.kind, Kind::Save { .. }) && !may_replace && path.exists() {
                worker.report(Report::NoDialog(Errand { taken: Some(path), ..errand }));
            } else {
                (errand.with_path)(path, worker);
            }
        });
    }
}

fn home() -> Option<String> {
    std::env::home_dir()?.into_os_string().into_string().ok()
}
