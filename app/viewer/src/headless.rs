//! The window's thread without a window, for the benchmark: all of a frame but its rasterising.

use egui::{Context, Event, Pos2, RawInput, Rect, Vec2};
use mindle_typeset::media::Media;

use crate::Launch;
use crate::intent::Intent;
use crate::panes::file::in_hand::Name;
use crate::panes::file::items::Item;
use crate::panes::page::Page;
use crate::viewer::Viewer;

pub struct Headless {
    ctx: Context,
    viewer: Viewer,
}

impl Headless {
    pub fn new(launch: Launch) -> Self {
        let ctx = Context::default();
        Viewer::prepare(&ctx, true);
        crate::system_fonts::add_to(&ctx);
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
        self.shows(source) && !Media::of(&self.ctx).is_busy()
    }

    /// The same, but that the colours of a long text may be the first ones.
    pub fn has_first_colors(&self, source: &str) -> bool {
        self.shows(source) && Media::of(&self.ctx).has_first_colors()
    }

    /// As a ⌘-click on that name in the current file does.
    pub fn show_name(&mut self, name: &str) {
        let Some((file, document)) = self.page().and_then(|page| page.file().zip(page.file()?.document())) else {
            return;
        };
        let name =
            Name { name: name.to_owned(), replaced: None, path: file.path().to_owned(), document: document.clone() };
        let Viewer { windows, shared, .. } = &mut self.viewer;
        windows[0].follow_intent(&self.ctx, Intent::ShowName(name), shared);
    }

    /// How many definitions of that name are listed, and its references once they all are.
    pub fn found_of_name(&self) -> (usize, Option<usize>) {
        self.viewer.windows[0].lists.found_of_name()
    }

    /// Whether a file with this source is in view.
    pub fn shows(&self, source: &str) -> bool {
        self.page().is_some_and(|page| {
            let mut documents = page.scroll.slots.iter().filter_map(|slot| page.files.all[slot.key.0].document());
            documents.any(|document| document.source() == source)
        })
    }

    pub fn shows_end(&self) -> bool {
        self.page().is_some_and(|page| {
            page.scroll.slots.last().is_some_and(|slot| slot.key == (page.files.all.len() - 1, Item::End))
        })
    }

    fn page(&self) -> Option<&Page> {
        Some(&self.viewer.windows[0].tabs.front()?.page)
    }

    /// What the inbox and the files panel count.
    pub fn count_of_waiting(&self) -> usize {
        self.viewer.shared.snapshot.inbox.items.len()
    }

    pub fn has_selection(&self) -> bool {
        self.page().and_then(|page| page.file()?.text.as_ref()).is_some_and(|text| text.has_selection())
    }

    pub fn typed_bytes(&self) -> usize {
        let drafts = self.viewer.windows[0]
            .tabs
            .iter()
            .flat_map(|pane| pane.page.files.notes())
            .flat_map(|notes| notes.cards.drafts.iter());
        drafts.map(|entry| entry.draft.text.len()).sum()
    }
}
