//! Scrolling and selecting with the keyboard.

use egui::Ui;

use super::Reading;
use crate::panes::keys::{Presses, Step};

pub fn follow(ui: &Ui, reading: &mut Reading) {
    let presses = Presses::take(ui);
    for step in presses.steps {
        extend_selection(reading, step);
    }
    if let Some(fraction) = presses.fraction {
        reading.page.go_to_fraction(fraction);
    }
    reading.page.glide_by(presses.down);
    reading.page.scroll_sideways(presses.sideways);
}

fn extend_selection(reading: &mut Reading, step: Step) {
    let top = reading.top_offset();
    let Reading { view, page, selector, .. } = reading;
    let before = selector.range.clone();
    if before.is_empty() && !(top..=page.sheet.range().end).contains(&before.start) {
        selector.set(top..top);
    }
    selector.extend(|offset| step.from(&view.document, offset));
    let moved = if selector.range.end == before.end { selector.range.start } else { selector.range.end };
    page.reveal(moved..moved);
}
