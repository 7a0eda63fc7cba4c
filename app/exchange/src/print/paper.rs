//! The size of the paper, and the column on it.

use egui::{Rect, Vec2, pos2, vec2};

/// Brings the body text to about 11 of the PDF's points.
pub const SCALE: f32 = 0.6;

#[derive(Clone, Copy, PartialEq)]
pub enum Paper {
    A4,
    Letter,
}

impl Paper {
    /// In the layout's points.
    pub(super) fn size(self) -> Vec2 {
        match self {
            Self::A4 => vec2(595.28, 841.89) / SCALE,
            Self::Letter => vec2(612.0, 792.0) / SCALE,
        }
    }

    pub(super) fn column(self) -> Rect {
        let size = self.size();
        Rect::from_min_size(pos2(((size.x - 760.0) / 2.0).round(), 112.0), vec2(760.0, (size.y - 239.0).round()))
    }
}
