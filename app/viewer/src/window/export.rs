//! Taking the open notes to the clipboard or to a file, and the document to a PDF, to Word or to HTML.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Context;
use mindle_exchange::{self as exchange, Export, Format, Paper};
use mindle_library::FileView;
use mindle_notes::Showing;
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
        exchange::save_text(&view.path, path, &open_notes(view, is_json)).map_err(|error| error.to_string())?;
        Ok(String::new())
    });
}

pub fn save_document(ctx: &Context, view: Arc<FileView>, format: Format, showing: Option<Showing>, shared: &Shared) {
    let (ending, filters): (_, &[_]) = match format {
        Format::Pdf if view.pdf.is_some() => (" with notes.pdf", &[("PDF", "pdf")]),
        Format::Pdf => (".pdf", &[("PDF", "pdf")]),
        Format::Docx => (".docx", &[("Word", "docx")]),
        Format::Html => (".html", &[("HTML", "html")]),
    };
    let paper = if shared.settings().is_letter_paper { Paper::Letter } else { Paper::A4 };
    let export = Export { format, showing, body: body_face(shared.settings()), paper, media: Media::of(ctx) };
    ask_where(view, ending, filters, shared, move |view, path| {
        let (bytes, summary) = export.of(view)?;
        exchange::save(&view.path, path, &bytes).map_err(|error| error.to_string())?;
        Ok(summary)
    });
}

/// `write` returns what there is to add about the file.
fn ask_where(
    view: Arc<FileView>,
    ending: &str,
    filters: &'static [(&str, &str)],
    shared: &Shared,
    write: impl Fn(&FileView, &Path) -> Result<String, String> + Send + Sync + 'static,
) {
    let name = format!("{}{ending}", view.path.file_stem().unwrap_or_default().display());
    let folder = folder_for_dialogs(&view);
    let save = Arc::new(move |path: PathBuf| match write(&view, &path) {
        Ok(more) => Some(Report::Said(format!("Exported {}. {more}", path.file_name()?.display()).trim().into())),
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
