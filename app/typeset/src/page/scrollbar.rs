//! The page's scrollbar, with a tick for each note and match.

use egui::emath::GuiRounding;
use egui::{Color32, Mesh, Rect, Sense, Ui, pos2, vec2};

use crate::look::Theme;

/// `share` is how much of the document fits the view. Returns the fraction that it was dragged to.
pub fn show(
    ui: &Ui,
    viewport: Rect,
    fraction: f32,
    share: f32,
    ticks: impl Iterator<Item = (f32, Color32)>,
) -> Option<f32> {
    let track = viewport.with_min_x(viewport.right() - 16.0).shrink(3.0);
    let length = (track.height() * share.min(0.9)).max(32.0);
    let travel = (track.height() - length).max(1.0);
    let id = ui.scope_id().with("scrollbar");
    let mut top = track.top() + travel * fraction;
    let response = ui.interact(track, id, Sense::DRAG);

    let dragged_to = response.interact_pointer_pos().map(|pointer| {
        if ui.input(|input| input.pointer.any_pressed()) {
            let grip = Some(pointer.y - top).filter(|grip| (0.0..=length).contains(grip)).unwrap_or(length / 2.0);
            ui.data_mut(|data| data.insert_temp(id, grip));
        }
        let grip: f32 = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        top = (pointer.y - grip).clamp(track.top(), track.top() + travel);
        (top - track.top()) / travel
    });

    let (width, strength) = if response.hovered() || response.dragged() { (8.0, 0.55) } else { (5.0, 0.3) };
    let thumb = Rect::from_min_size(pos2(track.center().x - width / 2.0, top), vec2(width, length));
    ui.painter().rect_filled(thumb, 4.0, Theme::of(ui).muted.gamma_multiply(strength));
    // One mesh, since hundreds of rounded rectangles would cost more than the page's text.
    let mut mesh = Mesh::default();
    for (at, color) in ticks {
        let corner = pos2(track.left() + 0.5, track.top() + at * (track.height() - 2.0));
        mesh.add_colored_rect(
            Rect::from_min_size(corner, vec2(9.0, 2.0)).round_to_pixels(ui.pixels_per_point()),
            color,
        );
    }
    ui.painter().add(mesh);
    dragged_to.filter(|_| ui.input(|input| input.pointer.any_pressed() || input.pointer.delta().y != 0.0))
}
