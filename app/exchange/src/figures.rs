//! A document's images, formulas and diagrams as PNG files.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use egui::{Color32, Context};
use mindle_document::{BlockKind, Length, ObjectKind};
use mindle_library::FileView;
use mindle_typeset::links::Base;
use mindle_typeset::look::Theme;
use mindle_typeset::media::{Media, Progress, Source, guarded};
use rayon::prelude::*;

/// In CSS pixels.
const COLUMN: f32 = 600.0;
const TALLEST: f32 = 820.0;
const MATH_SIZE: u32 = 170;
const SHARPNESS: f32 = 2.5;

pub struct Figure {
    pub png: Vec<u8>,
    /// In CSS pixels.
    pub size: [f32; 2],
    /// How far it reaches below the line.
    pub depth: f32,
}

/// By where their text starts. One that cannot be drawn, or that is on the web and has not been loaded, is left out.
pub fn figures(media: &Arc<Media>, view: &FileView) -> HashMap<usize, Figure> {
    let document = &view.document;
    let base = crate::base_of(view);
    let ctx = Context::default();
    media.clone().share_with(&ctx);
    let math = |tex: &str, is_display| Source::Math {
        tex: tex.to_owned(),
        is_display,
        size: MATH_SIZE,
        ink: "#000000".into(),
    };
    let mut wanted = Vec::new();
    for object in document.objects(&(0..usize::MAX)) {
        match &object.kind {
            ObjectKind::Math { is_display } => {
                wanted.push((object.text.start, math(document.tex_of(object), *is_display), None))
            }
            ObjectKind::Image(image) if let Some(target) = image.target_on(false) => {
                wanted.push((object.text.start, base.image(target), image.width));
            }
            _ => {}
        }
    }
    for block in document.blocks() {
        let BlockKind::Code(listing) = block.kind else { continue };
        let code = &document.reading()[block.text.clone()];
        match document.listing(listing).language.as_str() {
            "math" => wanted.push((block.text.start, math(code, true), None)),
            "mermaid" => {
                wanted.push((block.text.start, Source::Diagram(code.to_owned(), Theme::LIGHT.diagram_palette()), None))
            }
            _ => {}
        }
    }
    let slots: Vec<_> =
        wanted.into_iter().map(|(start, source, width)| (start, media.slot(&ctx, source), width)).collect();
    while slots.iter().any(|(_, slot, _)| matches!(slot.progress(), Progress::Loading)) {
        std::thread::sleep(Duration::from_millis(1));
    }
    slots.par_iter().filter_map(|(start, slot, width)| Some((*start, draw(&slot.progress(), *width)?))).collect()
}

fn draw(progress: &Progress, wanted: Option<Length>) -> Option<Figure> {
    let Progress::Ready(picture) = progress else { return None };
    let width = match wanted {
        Some(Length::Pixels(pixels)) => pixels,
        Some(Length::Percent(percent)) => COLUMN * percent / 100.0,
        None => picture.size[0],
    };
    let scale = (width.clamp(1.0, COLUMN) / picture.size[0]).min(TALLEST / picture.size[1]);
    let size = picture.size.map(|side| side * scale);
    let mut pixels = guarded(|| picture.pixels((size[0] * SHARPNESS) as u32, 4096)).ok()?;
    for pixel in pixels.rgba.as_chunks_mut::<4>().0 {
        let [r, g, b, a] = *pixel;
        // Programs blend neighbouring pixels, and would outline shapes if the clear ones were black.
        *pixel = if a == 0 {
            [255, 255, 255, 0]
        } else {
            Color32::from_rgba_premultiplied(r, g, b, a).to_srgba_unmultiplied()
        };
    }
    let mut png = Cursor::new(Vec::new());
    let image = image::RgbaImage::from_raw(pixels.size[0], pixels.size[1], pixels.rgba)?;
    image.write_to(&mut png, image::ImageFormat::Png).ok()?;
    Some(Figure { png: png.into_inner(), size, depth: picture.depth * scale })
}

pub fn base_of(view: &FileView) -> Base {
    Base {
        folder: view.link_folder().to_owned(),
        origin: view.origin.clone(),
        pdf: view.pdf.clone(),
        stored_images: None,
    }
}
