//! The window's thread without a window, for the benchmark: all of a frame but its rasterising.

use egui::{Context, Event, Pos2, RawInput, Rect, Vec2};
use mindle_typeset::media::Media;

use crate::Launch;
use crate::viewer::Viewer;
use crate::window::Tab;

pub struct Headless {
    ctx: Context,
    viewer: Viewer,
}

impl Headless {
    pub fn new(launch: Launch) -> Self {
        let ctx = Context::default();
        Viewer::prepare(&ctx);
        ctx.add_font_provider(std::sync::Arc::new(egui_system_font_provider::SystemFontProvider::new()));
        Self { viewer: Viewer::new(&ctx, launch, std::sync::Arc::new(crate::desktop::System::new(&ctx))), ctx }
    }

    /// At two pixels to the point, as on a Mac.
    pub fn frame(&mut self, size: Vec2, events: Vec<Event>) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, size));
        let mut input = RawInput { screen_rect, events, max_texture_side: Some(16_384), ..RawInput::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(2.0);
        let mut output = self.ctx.run_ui(input, |ui| {
            self.viewer.catch_up(ui);
            self.viewer.show(ui);
        });
        output.textures_delta.clear();
        std::hint::black_box(self.ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
    }

    /// Whether the page has this source, with all its pictures and colours.
    pub fn has_drawn(&self, source: &str) -> bool {
        let pane = self.viewer.windows[0].tabs.active();
        pane.is_some_and(|pane| pane.view().document.source() == source) && !Media::of(&self.ctx).is_busy()
    }

    /// Whether a file of the change set in front is in view with this source.
    pub fn shows_in_set(&self, source: &str) -> bool {
        matches!(self.viewer.windows[0].tabs.front(), Some(Tab::Set(pane)) if pane.shows(source))
    }

    pub fn shows_end_of_set(&self) -> bool {
        matches!(self.viewer.windows[0].tabs.front(), Some(Tab::Set(pane)) if pane.shows_its_end())
    }

    /// What the inbox and the files panel count.
    pub fn count_of_waiting(&self) -> usize {
        self.viewer.shared.snapshot.inbox.items.len()
    }

    pub fn has_selection(&self) -> bool {
        self.viewer.windows[0].tabs.active().is_some_and(|pane| !pane.reading.selector.range.is_empty())
    }

    pub fn typed_bytes(&self) -> usize {
        let drafts = self.viewer.windows[0].tabs.documents().flat_map(|pane| pane.notes.cards.drafts.iter());
        drafts.map(|entry| entry.draft.text.len()).sum()
    }
}
