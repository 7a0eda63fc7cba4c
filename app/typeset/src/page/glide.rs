//! A scroll by the keyboard, which slows as it arrives.

use egui::Context;

#[derive(Default)]
pub struct Glide {
    left: f32,
}

impl Glide {
    pub fn add(&mut self, distance: f32) {
        self.left += distance;
    }

    pub fn is_moving(&self) -> bool {
        self.left != 0.0
    }

    /// How far it goes in this frame.
    pub fn advance(&mut self, ctx: &Context) -> f32 {
        let share = 1.0 - (-24.0 * ctx.input(|input| input.stable_dt)).exp();
        let step =
            if self.left.abs() < 2.0 || crate::controls::reduces_motion(ctx) { self.left } else { self.left * share };
        self.left -= step;
        if self.is_moving() {
            ctx.request_repaint();
        }
        step
    }
}
