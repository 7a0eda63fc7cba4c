//! Taking the open notes to the clipboard or to a file, and the document to a PDF.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Context;
use mindle_exchange as exchange;
use mindle_library::FileView;
use mindle_typeset::look::Face;
use mindle_typeset::media::Media;

use super::file_dialog;
use crate::intent::Intent;
use crate::shared::{Shared, folder_for_dialogs};
use crate::style::body_face;
use crate::worker::{Errand, Kind, Lane, Report};

pub fn copy_notes(ctx: &Context, view: &FileView, is_json: bool) -> Intent {
    let count = view.open_count();
    if count == 0 {
        return Intent::say("This file has no open notes.");
    }
    ctx.copy_text(exchange::escaped(&open_notes(view, is_json)));
    Intent::Say(format!("Copied {count} open {}.", if count == 1 { "note" } else { "notes" }))
}

pub fn save_notes(view: Arc<FileView>, shared: &Shared) {
    ask_where(view, " notes.md", &[("Markdown", "md"), ("JSON", "json")], shared, |view, path| {
        let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        exchange::save_text(&view.path, path, &open_notes(view, is_json)).map_err(|error| error.to_string())
    });
}

pub fn save_pdf(ctx: &Context, view: Arc<FileView>, has_notes: bool, shared: &Shared) -> Option<Intent> {
    if view.pdf.is_some() {
        return Some(Intent::say(exchange::ALREADY_A_PDF));
    }

    let body = body_face(shared.settings());
    let media = Media::of(ctx);
    let write = move |view: &FileView, path: &Path| write_pdf(view, has_notes, body, media.clone(), path);
    ask_where(view, ".pdf", &[("PDF", "pdf")], shared, write);
    None
}

fn write_pdf(view: &FileView, has_notes: bool, body: Face, media: Arc<Media>, path: &Path) -> Result<(), String> {
    let notes: Vec<_> = view.notes().filter(|note| has_notes && note.annotation.is_open()).collect();
    let pdf = exchange::print_with(media, view, &notes, body)?;
    exchange::save(&view.path, path, &pdf).map_err(|error| error.to_string())
}

fn ask_where(
    view: Arc<FileView>,
    ending: &str,
    filters: &'static [(&str, &str)],
    shared: &Shared,
    write: impl Fn(&FileView, &Path) -> Result<(), String> + Send + Sync + 'static,
) {
    let name = format!("{}{ending}", view.path.file_stem().unwrap_or_default().display());
    let folder = folder_for_dialogs(&view);
    let save = Arc::new(move |path: PathBuf| match write(&view, &path) {
        Ok(()) => Some(Report::Said(format!("Exported {}.", path.file_name()?.display()))),
        Err(problem) => Some(Report::Failed(problem)),
    });
    let errand = Errand::new(Kind::Save { name, filters }, folder, move |path, worker| {
        let save = save.clone();
        worker.run(Lane::Exports, move || save(path));
    });
    file_dialog::ask(errand, &shared.worker);
}

fn open_notes(view: &FileView, is_json: bool) -> String {
    let notes = view.notes().filter(|note| note.annotation.is_open());
    if is_json { format!("{:#}\n", exchange::list(view, notes)) } else { exchange::markdown(view, notes) }
}
