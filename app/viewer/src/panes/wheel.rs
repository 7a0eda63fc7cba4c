//! Scrolling with the wheel, and by dragging a selection past the edge.

use egui::Ui;

/// How far down the text in `ui` is to go in this frame.
pub fn distance(ui: &Ui, is_selecting: bool) -> f32 {
    let viewport = ui.max_rect();
    let mut distance = 0.0;
    if ui.rect_contains_pointer(viewport) || is_selecting {
        distance -= ui.input(|input| input.smooth_scroll_delta.y);
    }
    if is_selecting && let Some(pointer) = ui.input(|input| input.pointer.interact_pos()) {
        let beyond = pointer.y - viewport.y_range().shrink(12.0).clamp(pointer.y);
        if beyond != 0.0 {
            distance += beyond * 14.0 * ui.input(|input| input.stable_dt);
            ui.request_repaint();
        }
    }
    distance
}
