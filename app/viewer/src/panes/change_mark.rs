//! The bar beside a change, which says whether it is the current one and whether any note asked for it.

use egui::accesskit::Role;
use egui::{Align2, Color32, Id, Rangef, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2};
use mindle_document::{Alert, Hunk, HunkKind, Pair};
use mindle_survey::Standing;
use mindle_typeset::flow::Sheet;
use mindle_typeset::look::{Face, Theme};

pub struct ChangeMark {
    pub index: usize,
    pub x: f32,
    pub heights: Rangef,
    pub is_current: bool,
    pub standing: Standing,
}

impl ChangeMark {
    /// Returns whether it was clicked.
    pub fn show(&self, ui: &Ui, id: Id) -> bool {
        let grip = Rect::from_x_y_ranges(self.x - 3.0..=self.x + 5.0, self.heights);
        let response = ui.interact(grip, id.with(("change", self.index)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Change {}", self.index + 1)));
        let strength = if self.is_current {
            1.0
        } else if response.hovered() || self.standing != Standing::Asked {
            0.65
        } else {
            0.3
        };
        let bar = Rect::from_x_y_ranges(self.x..=self.x + 3.0, self.heights);
        ui.painter().rect_filled(bar, 1.5, self.ink(ui).gamma_multiply(strength));
        response.clicked()
    }

    pub fn paint_question_mark(&self, ui: &Ui, x: f32) {
        let sign = ui.painter().layout_job(Face::STRONG.size(12.0).job("?", self.ink(ui)));
        let corner = Align2::CENTER_CENTER.anchor_size(pos2(x, self.heights.min + 12.0), sign.size()).min;
        ui.painter().galley(corner, sign, self.ink(ui));
    }

    /// Several changes may share a line and so a bar, and only this tells which one a key will act on.
    pub fn outline(&self, ui: &Ui, hunk: &Hunk, mut rects: Vec<Rect>) {
        if hunk.kind == HunkKind::Moved || hunk.deletions.iter().any(|deletion| deletion.is_whole) {
            return;
        }
        rects.sort_by(|one, other| one.top().total_cmp(&other.top()));
        for line in rects.chunk_by(|one, next| (one.center().y - next.center().y).abs() < 6.0) {
            let whole = line.iter().copied().fold(Rect::NOTHING, Rect::union);
            ui.painter().rect_stroke(whole.expand(1.0), 3.0, Stroke::new(1.2, self.ink(ui)), StrokeKind::Outside);
        }
    }

    fn ink(&self, ui: &Ui) -> Color32 {
        let theme = Theme::of(ui);
        if self.standing != Standing::Asked { theme.alert(Alert::Warning) } else { theme.accent }
    }
}

/// What a change of prose has put on the sheets of the earlier text and the later.
pub fn rects_of(
    index: usize,
    hunk: &Hunk,
    Pair { before: removed, after: sheet }: &Pair<Sheet>,
    within: Rangef,
) -> Vec<Rect> {
    let mut rects = Vec::new();
    for range in hunk.insertions.iter().chain((hunk.kind == HunkKind::Moved).then_some(&hunk.reading)) {
        rects.extend(sheet.rects(range, within));
    }
    for deletion in hunk.deletions.iter().filter(|deletion| !deletion.is_whole) {
        rects.extend(removed.rects(&deletion.text, within));
    }
    rects.extend(sheet.extras_of(index));
    rects
}
