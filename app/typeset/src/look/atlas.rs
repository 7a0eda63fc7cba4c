//! Keeps the texture of glyphs small.
//!
//! egui makes it as wide as the graphics card allows, and starts it afresh only when it is nearly square. Pages in many
//! scripts would thus grow it to tens of megabytes, with a stall at each doubling. So egui is told of a smaller card.

use egui::{Context, Plugin, RawInput, Ui};

/// In pixels. Every graphics card takes it, and a screen of text needs much less.
const FIRST_SIDE: usize = 2048;
/// If one pass fills more of it than this, it would be emptied at every turn of a page.
const MAX_FILL_BY_ONE_PASS: f32 = 0.5;

pub struct GlyphAtlas {
    side: usize,
    side_of_card: usize,
    fill_before_pass: f32,
}

impl Default for GlyphAtlas {
    fn default() -> Self {
        Self { side: FIRST_SIDE, side_of_card: FIRST_SIDE, fill_before_pass: 0.0 }
    }
}

/// What the graphics card really takes.
pub(crate) fn max_texture_side(ctx: &Context) -> usize {
    ctx.with_plugin(|atlas: &mut GlyphAtlas| atlas.side_of_card).unwrap_or(FIRST_SIDE)
}

/// It is 1 once glyphs have been drawn over others.
fn fill_of(ctx: &Context) -> f32 {
    ctx.fonts(|fonts| fonts.font_atlas_fill_ratio())
}

impl Plugin for GlyphAtlas {
    fn debug_name(&self) -> &'static str {
        "glyph atlas"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        self.side_of_card = input.max_texture_side.unwrap_or(self.side_of_card);
        self.side = self.side.min(self.side_of_card);
        input.max_texture_side = Some(self.side);
    }

    fn on_begin_pass(&mut self, ui: &mut Ui) {
        self.fill_before_pass = fill_of(ui);
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        let fill = fill_of(ui);
        let is_too_small = fill - self.fill_before_pass > MAX_FILL_BY_ONE_PASS;
        let can_grow = self.side < self.side_of_card;
        if is_too_small {
            self.side *= 2;
        }
        if fill >= 1.0 && (can_grow || !is_too_small) {
            ui.request_discard("the glyph atlas has overflowed");
            // This may have been the frame's last pass.
            ui.request_repaint();
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::RichText;

    use super::*;

    /// Draws the alphabet in each of these sizes. Returns the atlas's width, and whether what is painted is whole.
    fn frame(ctx: &Context, sizes: impl Iterator<Item = u16> + Clone) -> (usize, bool) {
        let input = RawInput { max_texture_side: Some(16_384), ..RawInput::default() };
        let mut output = ctx.run_ui(input, |ui| {
            for size in sizes.clone() {
                ui.label(RichText::new("ABCDEFGHIJKLMNOPQRSTUVWXYZ").size(size.into()));
            }
        });
        output.textures_delta.clear();
        (ctx.fonts(|fonts| fonts.font_image_resolution()[0]), fill_of(ctx) < 1.0)
    }

    fn context() -> Context {
        let ctx = Context::default();
        crate::look::install_fonts(&ctx);
        ctx.add_plugin(GlyphAtlas::default());
        ctx
    }

    #[test]
    fn ever_new_glyphs_neither_grow_it_nor_are_drawn_over_others() {
        let ctx = context();

        for first in (100..160).step_by(4) {
            assert_eq!(frame(&ctx, first..first + 4), (FIRST_SIDE, true), "{first}");
        }
        assert_eq!(max_texture_side(&ctx), 16_384);
    }

    #[test]
    fn it_grows_for_a_screen_that_needs_more() {
        assert_eq!(frame(&context(), 200..212), (2 * FIRST_SIDE, true));
    }
}
