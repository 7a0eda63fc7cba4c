//! The font that the window would use for a character, as one that a PDF can embed.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::text::{FallbackRequest, FontProvider};
use egui::{Context, FontData, FontDefinitions, FontFamily, TextFormat};
use egui_system_font_provider::SystemFontProvider;
use krilla::text::{Font, Tag};
use mindle_typeset::look::definitions;
use skrifa::{FontRef, MetadataProvider};

type NamedFont = (String, Arc<FontData>);

pub struct Typefaces {
    bundled: FontDefinitions,
    system: Arc<SystemFontProvider>,
    chosen: HashMap<(FontFamily, char), Option<NamedFont>>,
    /// By name and coordinates.
    embedded: HashMap<(String, Vec<u32>), Option<Font>>,
}

impl Typefaces {
    /// Also lets `ctx` measure with the system's fonts.
    pub fn new(ctx: &Context) -> Self {
        let system = Arc::new(SystemFontProvider::new());
        ctx.add_font_provider(system.clone());
        Self { bundled: definitions(), system, chosen: HashMap::new(), embedded: HashMap::new() }
    }

    pub fn font_for(&mut self, format: &TextFormat, cluster: &str) -> Option<Font> {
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
        let coords = format.coords.as_ref();
        let embed = || {
            let coords: Vec<_> = coords.iter().map(|(tag, value)| (Tag::new(&tag.to_be_bytes()), *value)).collect();
            Font::new_variable(data.font.clone().into(), data.index, &coords)
        };
        let key = (name.clone(), coords.iter().map(|(_, value)| value.to_bits()).collect());
        self.embedded.entry(key).or_insert_with(embed).clone()
    }
}
