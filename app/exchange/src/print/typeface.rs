//! The font that the window would use for a character, as one that a PDF can embed.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use egui::epaint::text::{FallbackRequest, FontProvider};
use egui::{Context, FontData, FontDefinitions, FontFamily, TextFormat};
use egui_system_font_provider::SystemFontProvider;
use krilla::text::{Font, GlyphId, KrillaGlyph, Tag};
use mindle_typeset::look::definitions;
use skrifa::{FontRef, MetadataProvider};

type NamedFont = (String, Arc<FontData>);

/// One font at one weight.
pub struct Typeface {
    pub font: Font,
    shaper: harfrust::Font,
}

impl Typeface {
    fn new(data: &FontData, format: &TextFormat) -> Option<Self> {
        let coords = format.coords.as_ref().iter().map(|(tag, value)| (tag.to_be_bytes(), *value));
        let embedded: Vec<_> = coords.clone().map(|(tag, value)| (Tag::new(&tag), value)).collect();
        let variations = coords.map(|(tag, value)| (harfrust::Tag::new(&tag), value));
        let shaper = harfrust::Font::new(harfrust::font::Blob::from(data.font.clone()), data.index)?;
        Some(Self {
            font: Font::new_variable(data.font.clone().into(), data.index, &embedded)?,
            shaper: shaper.instance_builder().variations(variations).build(),
        })
    }

    /// From left to right, each with the bytes of `text` that it stands for, so that they can be copied from the PDF.
    pub fn glyphs_of(&self, text: &str) -> Vec<KrillaGlyph> {
        let mut buffer = harfrust::Buffer::new();
        buffer.push_str(text);
        buffer.guess_segment_properties();
        if harfrust::shape(&harfrust::ShaperFont::new(&self.shaper), &mut buffer, harfrust::ShapeOptions::new())
            .is_err()
        {
            return Vec::new();
        }
        let mut starts: Vec<_> = buffer.glyph_infos().iter().map(|glyph| glyph.cluster as usize).collect();
        starts.sort_unstable();
        let em = |units: i32| units as f32 / self.font.units_per_em();
        let shaped = buffer.glyph_infos().iter().zip(buffer.glyph_positions());
        let glyphs = shaped.map(|(glyph, place)| {
            let start = glyph.cluster as usize;
            let end = starts.get(starts.partition_point(|&other| other <= start)).copied().unwrap_or(text.len());
            let [advance, x, y] = [place.x_advance, place.x_offset, place.y_offset].map(em);
            KrillaGlyph::new(GlyphId::new(glyph.glyph_id), advance, x, y, 0.0, start..end, None)
        });
        glyphs.collect()
    }
}

impl PartialEq for Typeface {
    fn eq(&self, other: &Self) -> bool {
        self.font == other.font
    }
}

pub struct Typefaces {
    bundled: FontDefinitions,
    system: Arc<SystemFontProvider>,
    chosen: HashMap<(FontFamily, char), Option<NamedFont>>,
    /// By name and coordinates.
    embedded: HashMap<(String, Vec<u32>), Option<Rc<Typeface>>>,
}

impl Typefaces {
    /// Also lets `ctx` measure with the system's fonts.
    pub fn new(ctx: &Context) -> Self {
        let system = Arc::new(SystemFontProvider::new());
        ctx.add_font_provider(system.clone());
        Self { bundled: definitions(), system, chosen: HashMap::new(), embedded: HashMap::new() }
    }

    pub fn font_for(&mut self, format: &TextFormat, cluster: &str) -> Option<Rc<Typeface>> {
        let family = &format.font_id.family;
        let first = cluster.chars().next()?;
        let choose = || {
            let has_it = |data: &FontData| {
                FontRef::from_index((*data.font).as_ref(), data.index)
                    .is_ok_and(|font| font.charmap().map(first).is_some())
            };
            let mut bundled =
                self.bundled.families[family].iter().map(|name| (name.clone(), self.bundled.font_data[name].clone()));
            let from_system =
                || self.system.font_for(&FallbackRequest { cluster, family }).map(|font| (font.name, font.data.into()));
            bundled.find(|(_, data)| has_it(data)).or_else(from_system)
        };
        let (name, data) = self.chosen.entry((family.clone(), first)).or_insert_with(choose).as_ref()?;
        let key = (name.clone(), format.coords.as_ref().iter().map(|(_, value)| value.to_bits()).collect());
        self.embedded.entry(key).or_insert_with(|| Typeface::new(data, format).map(Rc::new)).clone()
    }
}
