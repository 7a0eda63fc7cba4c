//! The bundled fonts. The system's fonts stand in for characters that they lack.

use std::sync::Arc;

use egui::epaint::text::VariationCoords;
use egui::text::LayoutJob;
use egui::{Color32, Context, FontData, FontDefinitions, FontFamily, FontId, TextFormat};

macro_rules! font {
    ($file:literal) => {
        include_bytes!(concat!("../../../../assets/fonts/", $file))
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Serif,
    Sans,
    Dyslexic,
    Mono,
    Icons,
    /// Holds no font, so that emoji come from the system's colour font and not from a text font.
    Emoji,
    /// The three reactions, which must show on a system with no emoji font too.
    Reactions,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    pub family: Family,
    pub size: f32,
    pub weight: f32,
    pub is_italic: bool,
}

impl Face {
    pub const UI: Self = Self::new(Family::Sans, 13.0);
    pub const STRONG: Self = Self::UI.weight(580.0);
    pub const SMALL: Self = Self::new(Family::Sans, 11.5);

    pub const fn new(family: Family, size: f32) -> Self {
        Self { family, size, weight: 400.0, is_italic: false }
    }

    pub const fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    pub const fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    pub fn font_id(self) -> FontId {
        let named = |name: &str| FontFamily::Name(name.into());
        let family = match (self.family, self.is_italic) {
            (Family::Sans, false) => FontFamily::Proportional,
            (Family::Mono, _) => FontFamily::Monospace,
            (Family::Sans, true) => named("sans italic"),
            (Family::Serif, false) => named("serif"),
            (Family::Serif, true) => named("serif italic"),
            (Family::Dyslexic, false) if self.weight > 500.0 => named("dyslexic bold"),
            (Family::Dyslexic, true) if self.weight > 500.0 => named("dyslexic bold italic"),
            (Family::Dyslexic, false) => named("dyslexic"),
            (Family::Dyslexic, true) => named("dyslexic italic"),
            (Family::Icons, _) => named("icons"),
            (Family::Emoji, _) => named("emoji"),
            (Family::Reactions, _) => named("reactions"),
        };
        FontId::new(self.size, family)
    }

    pub fn format(self, color: Color32) -> TextFormat {
        let coords = match self.family {
            // A point is three quarters of a pixel, and the optical sizes are named in points.
            Family::Serif => VariationCoords::new([("wght", self.weight), ("opsz", self.size * 0.8)]),
            Family::Sans => VariationCoords::new([("wght", self.weight), ("opsz", self.size.clamp(14.0, 32.0))]),
            _ if self.weight == 400.0 => VariationCoords::default(),
            _ => VariationCoords::new([("wght", self.weight)]),
        };
        let italics = self.is_italic && self.family == Family::Mono;
        TextFormat { font_id: self.font_id(), color, coords, italics, ..TextFormat::default() }
    }

    /// One unbroken line.
    pub fn job(self, text: impl Into<String>, color: Color32) -> LayoutJob {
        let job = LayoutJob::single_section(text.into(), self.format(color));
        LayoutJob { break_on_newline: false, round_output_to_gui: false, keep_trailing_whitespace: true, ..job }
    }
}

pub fn install_fonts(ctx: &Context) {
    ctx.set_fonts(definitions());
}

pub fn definitions() -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    let files: [(&str, &[u8]); 11] = [
        ("serif", font!("SourceSerif4.ttf")),
        ("serif italic", font!("SourceSerif4-Italic.ttf")),
        ("sans", mindle_media::SANS_FONT),
        ("sans italic", font!("Inter-Italic.ttf")),
        ("dyslexic", font!("OpenDyslexic-Regular.otf")),
        ("dyslexic italic", font!("OpenDyslexic-Italic.otf")),
        ("dyslexic bold", font!("OpenDyslexic-Bold.otf")),
        ("dyslexic bold italic", font!("OpenDyslexic-BoldItalic.otf")),
        ("mono", font!("JetBrainsMono.ttf")),
        ("reactions", font!("NotoColorEmoji-Reactions.ttf")),
        ("icons", lucide_icons::LUCIDE_FONT_BYTES),
    ];
    fonts.font_data.extend(files.map(|(name, bytes)| (name.to_owned(), Arc::new(FontData::from_static(bytes)))));
    let families: [(Family, bool, &[&str]); 8] = [
        (Family::Serif, false, &["serif", "sans", "mono"]),
        (Family::Serif, true, &["serif italic", "sans italic", "mono"]),
        (Family::Sans, false, &["sans", "mono"]),
        (Family::Sans, true, &["sans italic", "mono"]),
        (Family::Mono, false, &["mono", "sans"]),
        (Family::Icons, false, &["icons"]),
        (Family::Emoji, false, &[]),
        (Family::Reactions, false, &["reactions"]),
    ];
    for (family, is_italic, names) in families {
        let family = Face { is_italic, ..Face::new(family, 0.0) }.font_id().family;
        fonts.families.insert(family, names.iter().map(|&name| name.to_owned()).collect());
    }
    for name in ["dyslexic", "dyslexic italic", "dyslexic bold", "dyslexic bold italic"] {
        fonts.families.insert(FontFamily::Name(name.into()), [name, "sans", "mono"].map(str::to_owned).into());
    }
    fonts
}
