//! Taking the open notes to the clipboard or to a file, and the document to a PDF, to Word or to HTML.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Context;
use mindle_exchange::{self as exchange, Export, Format, Paper};
use mindle_library::FileView;
use mindle_notes::Showing;
use mindle_review::{ReviewFile, ReviewView};
use mindle_typeset::media::Media;

use super::file_dialog;
use crate::intent::Intent;
use crate::shared::{Shared, folder_for_dialogs};
use crate::style::body_face;
use crate::worker::{Errand, Kind, Lane, Report};

pub fn copy_notes(ctx: &Context, view: &ReviewView, is_json: bool) -> Intent {
    let count: usize = views_of(view).iter().map(|view| view.open_count()).sum();
    if count == 0 {
        return Intent::say("There are no open notes here.");
    }
    ctx.copy_text(exchange::escaped(&open_notes(view, is_json)));
    Intent::Say(format!("Copied {count} open {}.", if count == 1 { "note" } else { "notes" }))
}

pub fn save_notes(view: Arc<ReviewView>, shared: &Shared) {
    ask_where(view, " notes.md", &[("Markdown", "md"), ("JSON", "json")], shared, |view, path| {
        let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        exchange::save_text(&view.path, path, &open_notes(view, is_json)).map_err(|error| error.to_string())?;
        Ok(String::new())
    });
}

pub fn save_document(ctx: &Context, view: Arc<ReviewView>, format: Format, showing: Option<Showing>, shared: &Shared) {
    let (ending, filters): (_, &[_]) = match format {
        Format::Pdf if view.pdf.is_some() => (" with notes.pdf", &[("PDF", "pdf")]),
        Format::Pdf => (".pdf", &[("PDF", "pdf")]),
        Format::Docx => (".docx", &[("Word", "docx")]),
        Format::Html => (".html", &[("HTML", "html")]),
    };
    let paper = if shared.settings().is_letter_paper { Paper::Letter } else { Paper::A4 };
    let export = Export {
        format,
        showing,
        extras: Default::default(),
        body: body_face(shared.settings()),
        paper,
        media: Media::of(ctx),
    };
    let session = shared.session.clone();
    ask_where(view, ending, filters, shared, move |view, path| {
        let of_set = view
            .set
            .as_ref()
            .map(|set| exchange::review_as_document(&session, &set.folder, &set.listing.ends, showing));
        let (bytes, summary) =
            export.of(of_set.transpose().map_err(|error| error.to_string())?.as_ref().unwrap_or(view))?;
        exchange::save(&view.path, path, &bytes).map_err(|error| error.to_string())?;
        Ok(summary)
    });
}

/// `write` returns what there is to add about the file.
fn ask_where(
    view: Arc<ReviewView>,
    ending: &str,
    filters: &'static [(&str, &str)],
    shared: &Shared,
    write: impl Fn(&ReviewView, &Path) -> Result<String, String> + Send + Sync + 'static,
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

fn open_notes(review: &ReviewView, is_json: bool) -> String {
    let notes = review.notes().filter(|note| note.annotation.is_open());
    match (&review.set, is_json) {
        (None, true) => format!("{:#}\n", exchange::list(review, notes)),
        (None, false) => exchange::markdown(review, notes),
        (Some(set), true) => format!("{:#}\n", exchange::list_of_folder(&set.folder, &views_of(review), Showing::Open)),
        (Some(set), false) => exchange::markdown_of_folder(&set.folder, &views_of(review), Showing::Open),
    }
}

/// Every file of a set that has notes is loaded.
fn views_of(review: &ReviewView) -> Vec<Arc<FileView>> {
    review.set.iter().map(|set| &set.whole).chain(review.files().iter().filter_map(ReviewFile::view)).cloned().collect()
}
