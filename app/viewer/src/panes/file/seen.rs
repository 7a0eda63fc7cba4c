//! Whether what is there now is what the person has had in front of them.

use egui::Context;

use crate::shown::REACTION_SECONDS;

#[derive(Default)]
pub struct Seen<T> {
    /// What was last on screen for long enough.
    pub settled: T,
    /// What has taken its place, and when that came on screen.
    newer: Option<(T, Option<f64>)>,
}

impl<T> Seen<T> {
    pub fn new(settled: T) -> Self {
        Self { settled, newer: None }
    }

    pub fn is_settled(&self) -> bool {
        self.newer.is_none()
    }

    pub fn replace(&mut self, newer: T) {
        self.newer = Some((newer, None));
    }

    /// To be called in each frame that shows it.
    pub fn shown(&mut self, ctx: &Context) {
        let Some((_, since)) = &mut self.newer else { return };
        let now = ctx.input(|input| input.time);
        let left = REACTION_SECONDS - (now - *since.get_or_insert(now));
        if left > 0.0 {
            ctx.request_repaint_after_secs(left as f32 + 0.05);
        } else {
            self.settle();
        }
    }

    pub fn settle(&mut self) {
        if let Some((newer, _)) = self.newer.take() {
            self.settled = newer;
        }
    }
}
