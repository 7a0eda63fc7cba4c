//! Taking the open notes to the clipboard or to a file, and the document to a PDF.

use egui::Context;
use mindle_exchange as export;
use mindle_exchange::{ALREADY_A_PDF, print_with};
use mindle_library::FileView;
use mindle_typeset::media::Media;

use super::Window;
use crate::shared::{Shared, folder_for_dialogs};
use crate::worker::{Lane, Report};

impl Window {
    pub(super) fn copy_notes(&mut self, ctx: &Context, is_json: bool) {
        let Some(view) = self.active_tab().map(|tab| tab.view.clone()) else { return };
        match view.open_count() {
            0 => return self.say("This file has no open notes."),
            1 => self.say("Copied 1 open note."),
            count => self.say(format!("Copied {count} open notes.")),
        }
        ctx.copy_text(export::escaped(&open_notes(&view, is_json)));
    }

    pub(super) fn export_notes(&self, shared: &Shared) {
        let Some(view) = self.active_tab().map(|tab| tab.view.clone()) else { return };
        let dialog = save_dialog(&view, " notes.md").add_filter("Markdown", &["md"]).add_filter("JSON", &["json"]);
        shared.worker.ask(move |worker| {
            if let Some(path) = dialog.save_file() {
                let text = open_notes(&view, path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")));
                worker.run(Lane::Exports, move || {
                    let error = export::save_text(&view.path, &path, &text).err()?;
                    Some(Report::Failed(error.to_string()))
                });
            }
        });
    }

    pub(super) fn export_pdf(&mut self, ctx: &Context, has_notes: bool, shared: &Shared) {
        let Some(view) = self.active_tab().map(|tab| tab.view.clone()) else { return };
        if view.pdf.is_some() {
            return self.say(ALREADY_A_PDF);
        }
        let dialog = save_dialog(&view, ".pdf").add_filter("PDF", &["pdf"]);
        let (body, media) = (crate::style::body_face(shared.settings()), Media::of(ctx));
        shared.worker.ask(move |worker| {
            let Some(path) = dialog.save_file() else { return };
            worker.run(Lane::Exports, move || {
                let notes: Vec<_> = view.notes().filter(|note| has_notes && note.annotation.is_open()).collect();
                let pdf = print_with(media, &view, &notes, body);
                Some(match pdf.map(|pdf| export::save(&view.path, &path, &pdf)) {
                    Ok(Ok(())) => Report::Said(format!("Exported {}.", path.file_name()?.display())),
                    Ok(Err(error)) => Report::Failed(error.to_string()),
                    Err(problem) => Report::Failed(problem),
                })
            });
        });
    }
}

fn save_dialog(view: &FileView, ending: &str) -> rfd::FileDialog {
    let folder = folder_for_dialogs(view).or_else(std::env::home_dir).unwrap_or_default();
    let name = format!("{}{ending}", view.path.file_stem().unwrap_or_default().display());
    rfd::FileDialog::new().set_directory(folder).set_file_name(name)
}

fn open_notes(view: &FileView, is_json: bool) -> String {
    let notes = view.notes().filter(|note| note.annotation.is_open());
    if is_json { format!("{:#}\n", export::list(view, notes)) } else { export::markdown(view, notes) }
}
