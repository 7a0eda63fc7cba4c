//! The panel on the left: the files of a folder, or the outline of the document.

mod files;
mod outline;

use egui::{Frame, Ui};

pub use self::files::{Sidebar, recent_files};
use super::Window;
use crate::shared::Shared;
use crate::widgets::segments;

impl Window {
    pub(super) fn sidebar_content(&mut self, ui: &mut Ui, shared: &Shared) {
        ui.painter().rect_filled(ui.max_rect(), 0.0, shared.theme.chrome);
        Frame::new().inner_margin(egui::Margin { bottom: 0, ..8.into() }).show(ui, |ui| {
            let choices = [(false, "Files"), (true, "Outline")];
            self.panels.is_outline = segments(ui, self.panels.is_outline, &choices).unwrap_or(self.panels.is_outline);
            ui.spacing_mut().item_spacing.y = 0.0;
            if self.panels.is_outline { self.show_outline(ui, shared) } else { self.show_files(ui, shared) }
        });
    }
}
