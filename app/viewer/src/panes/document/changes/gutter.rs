//! The marks beside the text that show where the changes are, and which is the current one.

use egui::{Rangef, Rect, Ui};
use mindle_document::{Hunk, HunkKind};

use super::is_unasked;
use crate::panes::change_mark::{self, ChangeMark};
use crate::panes::document::Reading;

pub fn rects_of(index: usize, hunk: &Hunk, Reading { page, .. }: &Reading) -> Vec<Rect> {
    change_mark::rects_of(index, hunk, [&page.removed, &page.sheet], page.viewport.y_range())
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
    let page = &reading.page;
    let changes = reading.view.changes()?;
    let left = page.sheet.blocks.first()?.rect.left();
    let mut clicked = None;
    let mut last_sign = f32::NEG_INFINITY;
    for &(index, heights) in in_view {
        let hunk = &changes.hunks()[index];
        let is_unasked = is_unasked(&reading.view, index);
        // A move's bar stands further out, so that those of the changes inside it can be seen.
        let x = left - if hunk.kind == HunkKind::Moved { 18.0 } else { 13.0 };
        let mark = ChangeMark { index, x, heights, is_current: current == Some(index), is_unasked };
        if mark.show(ui, ui.scope_id()) {
            clicked = Some(index);
        }
        if is_unasked && left - 34.0 > page.viewport.left() && (heights.min - last_sign).abs() > 12.0 {
            last_sign = heights.min;
            mark.paint_question_mark(ui, left - 27.0);
        }
        if mark.is_current {
            mark.outline(ui, hunk, rects_of(index, hunk, reading));
        }
    }
    clicked
}
