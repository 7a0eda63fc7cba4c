//! The system's fonts, which stand in for characters that the bundled ones lack.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use egui::Context;
use egui::epaint::text::{FallbackRequest, FontFamily, FontInsert, FontProvider};
use egui_system_font_provider::SystemFontProvider;

/// Listing them takes a core, which the first frames need. Text that cannot do without them does not wait for this.
const LISTED_AFTER: Duration = Duration::from_millis(300);

/// The system takes up to a tenth of a second over the first of each kind, which no frame should wait for.
const LIKELY: [&str; 2] = ["✅", "中"];
const FAMILIES: [FontFamily; 2] = [FontFamily::Proportional, FontFamily::Monospace];

struct SystemFonts(LazyLock<SystemFontProvider>);

impl FontProvider for SystemFonts {
    fn font_for(&self, request: &FallbackRequest<'_>) -> Option<FontInsert> {
        self.0.font_for(request)
    }
}

pub fn add_to(ctx: &Context) {
    let fonts = Arc::new(SystemFonts(LazyLock::new(SystemFontProvider::new)));
    ctx.add_font_provider(fonts.clone());
    std::thread::spawn(move || {
        std::thread::sleep(LISTED_AFTER);
        for (cluster, family) in LIKELY.into_iter().flat_map(|cluster| FAMILIES.map(|family| (cluster, family))) {
            fonts.font_for(&FallbackRequest { cluster, family: &family });
        }
    });
}
