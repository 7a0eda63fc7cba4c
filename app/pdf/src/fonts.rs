//! The system's fonts, for a PDF that names a font and does not hold it.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use fontdb::{Database, FaceInfo, ID, Style};
use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_interpret::font::{FallbackFontQuery, FontData, FontQuery};
use hayro::hayro_interpret::hayro_cmap::CidFamily;
use parking_lot::Mutex;
use skrifa::{FontRef, MetadataProvider};

/// The font's file, and its index in that.
type Font = (FontData, u32);

/// Characters that any font for a script has, and how the names of that region's fonts end.
struct Script {
    sample: &'static str,
    region: &'static str,
}

pub fn settings() -> InterpreterSettings {
    let usual = InterpreterSettings::default();
    let built_in = usual.font_resolver.clone();
    let resolve = move |query: &FontQuery| match query {
        FontQuery::Standard(_) => built_in(query),
        FontQuery::Fallback(wanted) => from_system(wanted).or_else(|| built_in(query)),
    };
    InterpreterSettings { font_resolver: Arc::new(resolve), ..usual }
}

fn from_system(wanted: &FallbackFontQuery) -> Option<Font> {
    static SYSTEM: LazyLock<Database> = LazyLock::new(|| {
        let mut fonts = Database::new();
        fonts.load_system_fonts();
        fonts
    });
    // A CJK font is tens of megabytes, and every page asks for it.
    static LOADED: LazyLock<Mutex<HashMap<ID, Font>>> = LazyLock::new(Mutex::default);

    let named = SYSTEM.faces().find(|face| wanted.post_script_name.as_ref() == Some(&face.post_script_name));
    let id = named.or_else(|| closest(&SYSTEM, wanted))?.id;
    let mut loaded = LOADED.lock();
    if let Some(font) = loaded.get(&id) {
        return Some(font.clone());
    }
    let font = SYSTEM.with_face_data(id, |bytes, index| (Arc::new(bytes.to_vec()) as FontData, index))?;
    loaded.insert(id, font.clone());
    Some(font)
}

/// `None` for a Latin font, which the built-in ones stand in for.
fn closest<'a>(system: &'a Database, wanted: &FallbackFontQuery) -> Option<&'a FaceInfo> {
    let script = match wanted.character_collection.as_ref()?.family {
        CidFamily::AdobeJapan1 => Script { sample: "あ円", region: " JP" },
        CidFamily::AdobeGB1 => Script { sample: "这们", region: " SC" },
        CidFamily::AdobeCNS1 => Script { sample: "這們", region: " TC" },
        CidFamily::AdobeKorea1 => Script { sample: "한글", region: " KR" },
        CidFamily::AdobeIdentity | CidFamily::Custom { .. } => return None,
    };
    let weight = if wanted.is_bold { 700 } else { 400 };
    let mut faces: Vec<_> = system.faces().filter(|face| face.style == Style::Normal).collect();
    faces.sort_by_key(|face| {
        let family = face.families.first().map_or("", |(name, _)| name);
        let is_other_style = family.contains("Serif") != wanted.is_serif || face.monospaced;
        (!family.ends_with(script.region), is_other_style, face.weight.0.abs_diff(weight))
    });
    let has_script = |bytes: &[u8], index| {
        let Ok(font) = FontRef::from_index(bytes, index) else { return false };
        script.sample.chars().all(|character| font.charmap().map(character).is_some())
    };
    faces.into_iter().find(|face| system.with_face_data(face.id, has_script) == Some(true))
}
