//! The marks beside the text that show where the changes are, and which is the current one.

use egui::accesskit::Role;
use egui::{Align2, Rangef, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2};
use mindle_document::{Alert, Hunk, HunkKind};
use mindle_typeset::look::{Face, Theme};

use super::is_unasked;
use crate::panes::document::Reading;

/// What a change has put on the page.
pub fn rects_of(index: usize, hunk: &Hunk, Reading { page, .. }: &Reading) -> Vec<Rect> {
    let mut rects = Vec::new();
    let within = page.viewport.y_range();
    for range in hunk.insertions.iter().chain((hunk.kind == HunkKind::Moved).then_some(&hunk.reading)) {
        rects.extend(page.sheet.rects(range, within));
    }
    for deletion in hunk.deletions.iter().filter(|deletion| !deletion.is_whole) {
        rects.extend(page.removed.rects(&deletion.text, within));
    }
    rects.extend(page.sheet.extras_of(index));
    rects
}

/// The changes that can be seen, from the top, each with its heights.
pub fn in_view(reading: &Reading) -> Vec<(usize, Rangef)> {
    let page = &reading.page;
    let shown = page.sheet.range();
    // What was removed above the first block has its place at the end of the one before.
    let (first, hunks) = page.flow.hunks_near(&(shown.start.saturating_sub(2)..shown.end + 2));
    let mut found = Vec::new();
    for (index, hunk) in (first..).zip(hunks) {
        let mut rects = rects_of(index, hunk, reading);
        if hunk.kind == HunkKind::Moved {
            // The label at the place that it has left is not part of it.
            let top = page.y_of(hunk.reading.start) - 40.0;
            let bottom = page.y_of(hunk.reading.end) + 40.0;
            rects.retain(|rect| (top..=bottom).contains(&rect.center().y));
        }
        let heights = rects.into_iter().reduce(Rect::union).map(|all| all.y_range()).unwrap_or_else(|| {
            let top = page.y_of(hunk.reading.start);
            Rangef::new(top + 4.0, top + 26.0)
        });
        if heights.intersects(page.viewport.y_range().shrink(4.0)) {
            found.push((index, heights));
        }
    }
    found
}

/// Returns the change whose mark was clicked.
pub fn show(ui: &Ui, reading: &Reading, in_view: &[(usize, Rangef)], current: Option<usize>) -> Option<usize> {
    let (theme, page) = (Theme::of(ui), &reading.page);
    let changes = reading.view.changes.as_ref()?;
    let left = page.sheet.blocks.first()?.rect.left();
    let mut clicked = None;
    let mut last_sign = f32::NEG_INFINITY;
    for &(index, heights) in in_view {
        let hunk = &changes.hunks()[index];
        let is_unasked = is_unasked(&reading.view, index);
        let ink = if is_unasked { theme.alert(Alert::Warning) } else { theme.accent };
        // A move's bar stands further out, so that those of the changes inside it can be seen.
        let x = left - if hunk.kind == HunkKind::Moved { 18.0 } else { 13.0 };
        let grip = Rect::from_x_y_ranges(x - 3.0..=x + 5.0, heights);
        let response = ui.interact(grip, ui.scope_id().with(("change", index)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Change {}", index + 1)));
        let is_current = current == Some(index);
        let strength = if is_current {
            1.0
        } else if response.hovered() || is_unasked {
            0.65
        } else {
            0.3
        };
        ui.painter().rect_filled(Rect::from_x_y_ranges(x..=x + 3.0, heights), 1.5, ink.gamma_multiply(strength));
        if is_unasked && left - 34.0 > page.viewport.left() && (heights.min - last_sign).abs() > 12.0 {
            last_sign = heights.min;
            let sign = ui.painter().layout_job(Face::STRONG.size(12.0).job("?", ink));
            ui.painter().galley(
                Align2::CENTER_CENTER.anchor_size(pos2(left - 27.0, heights.min + 12.0), sign.size()).min,
                sign,
                ink,
            );
        }
        if is_current && hunk.kind != HunkKind::Moved && hunk.deletions.iter().all(|deletion| !deletion.is_whole) {
            outline(ui, rects_of(index, hunk, reading), ink);
        }
        if response.clicked() {
            clicked = Some(index);
        }
    }
    clicked
}

/// Several changes may share a line and so a bar, and only this tells which one a key will act on.
fn outline(ui: &Ui, mut rects: Vec<Rect>, ink: egui::Color32) {
    rects.sort_by(|one, other| one.top().total_cmp(&other.top()));
    for line in rects.chunk_by(|one, next| (one.center().y - next.center().y).abs() < 6.0) {
        let whole = line.iter().copied().fold(Rect::NOTHING, Rect::union);
        ui.painter().rect_stroke(whole.expand(1.0), 3.0, Stroke::new(1.2, ink), StrokeKind::Outside);
    }
}
