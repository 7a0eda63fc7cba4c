//! The one row below a review's page. Its height never changes.

use egui::{Align, Layout, Rect, Ui, vec2};
use mindle_typeset::look::Face;

use super::ReviewPane;
use super::approval::NO_BASE;
use super::change_bar::{BarIntent, ChangeBar};
use crate::intent::Intent;
use crate::shared::{Destination, Shared};
use crate::widgets::{label, region, row};

const HEIGHT: f32 = 34.0;

impl ReviewPane {
    /// Returns the room above the bar, and the bar's if there is one to show. That of an earlier version is drawn at once.
    pub fn make_room_for_bar(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        shared: &Shared,
        intents: &mut Vec<Intent>,
    ) -> (Rect, Option<Rect>) {
        intents.extend(self.history.take_step(ui, &self.page, shared).err().map(Intent::say));
        if let Some(past) = &mut self.history.past {
            return (past.show_bar(ui, area, &mut self.history.versions, shared, intents), None);
        }
        if !ChangeBar::has_anything(&self.page) && !self.verdict.needs_bar(&self.review, shared) {
            return (area, None);
        }
        let (rest, bar) = area.split_top_bottom_at_y(area.bottom() - HEIGHT);
        (rest, Some(bar))
    }

    pub fn show_bar(&mut self, ui: &mut Ui, bar: Rect, shared: &Shared, intents: &mut Vec<Intent>) {
        ui.painter().rect_filled(bar, 0.0, shared.theme.chrome);
        ui.painter().hline(bar.x_range(), bar.top() + 0.5, shared.theme.line());
        let inside = &mut region(ui, "bar below", bar.shrink2(vec2(8.0, 0.0)), Layout::top_down(Align::Min));
        let (mut asked, lacks_base) =
            (Vec::new(), self.lacks_base() && shared.reviews_of(self.view()).next().is_some());
        let left = |ui: &mut Ui| {
            if ChangeBar::has_anything(&self.page) {
                ChangeBar { page: &self.page, versions: &mut self.history.versions, shared }.show(ui, &mut asked);
            } else if lacks_base {
                ui.add_space(8.0);
                label(ui, NO_BASE, Face::UI.size(12.5), shared.theme.muted);
            }
        };
        intents.extend(
            row(inside, HEIGHT, |ui| self.verdict.show_in_bar(ui, &self.review, shared), left).map(Intent::Act),
        );
        intents.extend(asked.into_iter().map(|intent| match intent {
            BarIntent::Act(action) => Intent::Act(action),
            BarIntent::ShowNote(path, id) => Intent::GoTo(path, Destination::Note(id)),
        }));
        if self.verdict.has_sheet() {
            let remarks = self.remarks();
            intents.extend(self.verdict.show_sheet(ui, bar, &self.review, &remarks, shared));
        }
    }
}
