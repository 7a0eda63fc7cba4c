//! Something with a size that can be turned into pixels.

use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader};
use mindle_pdf::Pdf;
use resvg::{tiny_skia, usvg};

use crate::{Result, labels};

pub static SANS_FONT: &[u8] = include_bytes!("../../../assets/fonts/Inter.ttf");
pub const MAX_IMAGE_BYTES: u64 = 32 << 20;
/// A phone's largest photograph is just within it.
const MAX_MEGAPIXELS: u64 = 51;

pub struct Picture {
    pub size: [f32; 2],
    /// How far it hangs below the baseline of the text around it.
    pub depth: f32,
    content: Content,
}

enum Content {
    Vector(Box<usvg::Tree>),
    /// Still compressed. Its size is known from its header, and it is decoded only to be shown.
    Encoded(Vec<u8>),
    Page(Arc<Pdf>, usize),
}

pub struct Pixels {
    pub size: [u32; 2],
    /// Premultiplied.
    pub rgba: Vec<u8>,
}

impl Pixels {
    /// Whether it is a drawing on no ground whose outlines are mostly dark, and so need a light one.
    pub fn is_dark_ink(&self) -> bool {
        let pixels = self.rgba.as_chunks::<4>().0;
        let is_inked = |pixel: &[u8; 4]| pixel[3] >= 128;
        let mut edges = 0;
        let mut dark_edges = 0;
        for [before, pixel] in pixels.array_windows() {
            if is_inked(pixel) && !is_inked(before) {
                let [red, green, blue, alpha] = pixel.map(u32::from);
                edges += 1;
                if (2 * red + 7 * green + blue) * 10 < 28 * alpha {
                    dark_edges += 1;
                }
            }
        }
        // A photograph with round corners, or a badge, is its own ground.
        let has_open_ground = pixels.iter().filter(|pixel| !is_inked(pixel)).count() * 10 > pixels.len();
        has_open_ground && dark_edges * 2 > edges
    }
}

impl Picture {
    pub fn from_data_url(url: &str) -> Result<Self> {
        let url = data_url::DataUrl::process(url).map_err(|error| error.to_string())?;
        Self::from_bytes(url.decode_to_vec().map_err(|error| error.to_string())?.0)
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        if image::guess_format(&bytes).is_err() {
            return Self::from_svg(&bytes).map_err(|_| "it is not a PNG, JPEG, GIF, WebP or SVG image".to_owned());
        }
        let (decoder, orientation) = decoder(&bytes)?;
        let (width, height) = decoder.dimensions();
        drop(decoder);
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let is_on_its_side = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        let size = if is_on_its_side { [height, width] } else { [width, height] }.map(|side| side.max(1) as f32);
        Ok(Self { size, depth: 0.0, content: Content::Encoded(bytes) })
    }

    pub fn from_page(pdf: Arc<Pdf>, page: usize) -> Self {
        Self { size: pdf.pages()[page].size, depth: 0.0, content: Content::Page(pdf, page) }
    }

    pub(crate) fn from_svg(bytes: &[u8]) -> Result<Self> {
        // Drawing programs put their labels in HTML, which would be blank.
        match str::from_utf8(bytes) {
            Ok(svg) if svg.contains("<foreignObject") && !svg.contains("<switch") => {
                let svg = merman::svg::foreign_object_label_fallback_svg_text(svg, &*labels::measurer());
                Ok(Self::from_tree(parse_svg(svg.as_bytes())?))
            }
            _ => Ok(Self::from_tree(parse_svg(bytes)?)),
        }
    }

    pub(crate) fn from_tree(tree: usvg::Tree) -> Self {
        Self { size: [tree.size().width(), tree.size().height()], depth: 0.0, content: Content::Vector(tree.into()) }
    }

    /// About `width` pixels wide, and no more than `max_side` either way. A photograph is never enlarged.
    pub fn pixels(&self, width: u32, max_side: u32) -> Result<Pixels> {
        let scale = (width as f32 / self.size[0]).min(max_side as f32 / self.size[0].max(self.size[1]));
        let scaled = |scale: f32| self.size.map(|side| ((side * scale).round() as u32).max(1));
        match &self.content {
            Content::Vector(tree) => {
                let size = scaled(scale);
                let mut pixmap = tiny_skia::Pixmap::new(size[0], size[1]).ok_or("it has no size")?;
                let across = size[0] as f32 / tree.size().width();
                let down = size[1] as f32 / tree.size().height();
                let fit = tiny_skia::Transform::from_scale(across, down);
                resvg::render(tree, fit, &mut pixmap.as_mut());
                Ok(Pixels { size, rgba: pixmap.take() })
            }
            Content::Page(pdf, page) => {
                let (size, rgba) = pdf.ink(*page, scale);
                Ok(Pixels { size, rgba })
            }
            Content::Encoded(bytes) => {
                let ((decoder, orientation), size) = (decoder(bytes)?, scaled(scale.min(1.0)));
                let mut image = DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())?;
                image.apply_orientation(orientation);
                let mut image = image.into_rgba8();
                for [r, g, b, alpha] in image.pixels_mut().map(|pixel| &mut pixel.0).filter(|pixel| pixel[3] < 255) {
                    [*r, *g, *b] = [*r, *g, *b].map(|channel| (u16::from(channel) * u16::from(*alpha) / 255) as u8);
                }
                let image = DynamicImage::from(image).resize_exact(size[0], size[1], image::imageops::Triangle);
                Ok(Pixels { size, rgba: image.into_bytes() })
            }
        }
    }
}

pub(crate) fn parse_svg(bytes: &[u8]) -> Result<usvg::Tree> {
    static FONTS: LazyLock<Arc<usvg::fontdb::Database>> = LazyLock::new(|| fonts().into());
    let mut options = usvg::Options { font_family: "Inter".to_owned(), ..Default::default() };
    // An SVG may embed images, but not name other files.
    options.image_href_resolver.resolve_string = Box::new(|_, _| None);
    // The system's fonts are listed only once an SVG has text.
    options.font_resolver.select_font = Box::new(|font, known| {
        *known = FONTS.clone();
        usvg::FontResolver::default_font_selector()(font, known)
    });
    usvg::Tree::from_data(bytes, &options).map_err(|error| error.to_string())
}

fn decoder(bytes: &[u8]) -> Result<(impl ImageDecoder, Orientation)> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string())?;
    let mut decoder = reader.into_decoder().map_err(|error| error.to_string())?;
    // A small file can claim an enormous picture.
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_MEGAPIXELS * 1_000_000 {
        return Err(format!("it has {width} × {height} pixels, which is past the limit of {MAX_MEGAPIXELS} million"));
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok((decoder, orientation))
}

/// Text in an SVG vanishes unless the generic families lead to a font that is loaded.
fn fonts() -> usvg::fontdb::Database {
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(SANS_FONT)));
    fonts.load_system_fonts();
    fonts.set_sans_serif_family("Inter");
    fonts.set_serif_family("Inter");
    fonts
}
