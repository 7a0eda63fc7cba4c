//! Taking the open notes to the clipboard or to a file, and the document to a PDF.

use std::path::Path;
use std::sync::Arc;

use egui::Context;
use mindle_exchange as exchange;
use mindle_library::FileView;
use mindle_typeset::look::Face;
use mindle_typeset::media::Media;

use crate::intent::Intent;
use crate::shared::{Shared, folder_for_dialogs};
use crate::style::body_face;
use crate::worker::{Lane, Report};

pub fn copy_notes(ctx: &Context, view: &FileView, is_json: bool) -> Intent {
    let count = view.open_count();
    if count == 0 {
        return Intent::say("This file has no open notes.");
    }
    ctx.copy_text(exchange::escaped(&open_notes(view, is_json)));
    Intent::Say(format!("Copied {count} open {}.", if count == 1 { "note" } else { "notes" }))
}

pub fn save_notes(view: Arc<FileView>, shared: &Shared) {
    let dialog = save_dialog(&view, " notes.md").add_filter("Markdown", &["md"]).add_filter("JSON", &["json"]);
    shared.worker.ask(move |worker| {
        let Some(path) = dialog.save_file() else { return };
        worker.run(Lane::Exports, move || {
            let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
            let error = exchange::save_text(&view.path, &path, &open_notes(&view, is_json)).err()?;
            Some(Report::Failed(error.to_string()))
        });
    });
}

pub fn save_pdf(ctx: &Context, view: Arc<FileView>, has_notes: bool, shared: &Shared) -> Option<Intent> {
    if view.pdf.is_some() {
        return Some(Intent::say(exchange::ALREADY_A_PDF));
    }
    let dialog = save_dialog(&view, ".pdf").add_filter("PDF", &["pdf"]);
    let body = body_face(shared.settings());
    let media = Media::of(ctx);
    shared.worker.ask(move |worker| {
        let Some(path) = dialog.save_file() else { return };
        worker.run(Lane::Exports, move || match write_pdf(&view, has_notes, body, media, &path) {
            Ok(()) => Some(Report::Said(format!("Exported {}.", path.file_name()?.display()))),
            Err(problem) => Some(Report::Failed(problem)),
        });
    });
    None
}

fn write_pdf(view: &FileView, has_notes: bool, body: Face, media: Arc<Media>, path: &Path) -> Result<(), String> {
    let notes: Vec<_> = view.notes().filter(|note| has_notes && note.annotation.is_open()).collect();
    let pdf = exchange::print_with(media, view, &notes, body)?;
    exchange::save(&view.path, path, &pdf).map_err(|error| error.to_string())
}

fn save_dialog(view: &FileView, ending: &str) -> rfd::FileDialog {
    let folder = folder_for_dialogs(view).or_else(std::env::home_dir).unwrap_or_default();
    let name = format!("{}{ending}", view.path.file_stem().unwrap_or_default().display());
    rfd::FileDialog::new().set_directory(folder).set_file_name(name)
}

fn open_notes(view: &FileView, is_json: bool) -> String {
    let notes = view.notes().filter(|note| note.annotation.is_open());
    if is_json { format!("{:#}\n", exchange::list(view, notes)) } else { exchange::markdown(view, notes) }
}
