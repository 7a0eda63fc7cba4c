//! Taking the open notes to the clipboard or to a file.

use egui::Context;
use mindle_session::{FileView, export};

use super::Window;
use crate::shared::Shared;

impl Window {
    pub(super) fn copy_notes(&mut self, ctx: &Context, is_json: bool) {
        let Some(view) = self.active_tab().map(|tab| tab.view.clone()) else { return };
        match view.open_count() {
            0 => return self.say("This file has no open notes."),
            1 => self.say("Copied 1 open note."),
            count => self.say(format!("Copied {count} open notes.")),
        }
        ctx.copy_text(open_notes(&view, is_json));
    }

    pub(super) fn export_notes(&self, shared: &Shared) {
        let Some(view) = self.active_tab().map(|tab| tab.view.clone()) else { return };
        let worker = shared.worker.clone();
        std::thread::spawn(move || {
            let name = format!("{} notes.md", view.path.file_stem().unwrap_or_default().display());
            let dialog = rfd::FileDialog::new().set_directory(view.folder()).set_file_name(name);
            if let Some(path) = dialog.add_filter("Markdown", &["md"]).add_filter("JSON", &["json"]).save_file() {
                let text = open_notes(&view, path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")));
                worker.attempt(move |_| export::save(&view.path, &path, text.as_bytes()));
            }
        });
    }
}

fn open_notes(view: &FileView, is_json: bool) -> String {
    let notes = view.notes().filter(|note| note.annotation.is_open());
    if is_json { format!("{:#}\n", export::list(view, notes)) } else { export::markdown(view, notes) }
}
