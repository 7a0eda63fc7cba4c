//! A document's own size of text, by keys or by pinching.

use mindle_session::Settings;

use crate::style::step_text;

/// A pinch goes in steps, since each size has its own glyphs to draw.
const PINCH_STEP: f32 = 0.09;

#[derive(Default)]
pub struct TextSize {
    /// `None` while it has the usual size.
    pub own_percent: Option<u16>,
    /// The logarithm of the pinch that has not yet made a step.
    pinched: f32,
}

impl TextSize {
    pub fn percent(&self, settings: &Settings) -> u16 {
        let limits = Settings::TEXT_PERCENTS;
        self.own_percent.map_or(settings.text_percent, |percent| percent.clamp(*limits.start(), *limits.end()))
    }

    pub fn step(&mut self, is_larger: bool, settings: &Settings) {
        let percent = step_text(self.percent(settings), is_larger);
        self.own_percent = (percent != settings.text_percent).then_some(percent);
    }

    pub fn pinch(&mut self, factor: f32, settings: &Settings) {
        self.pinched += factor.clamp(0.25, 4.0).ln();
        while self.pinched.abs() >= PINCH_STEP {
            self.step(self.pinched > 0.0, settings);
            self.pinched -= PINCH_STEP.copysign(self.pinched);
        }
    }
}
