//! A PDF's text in reading order, and its pages as pixels. Positions are in points from a page's top left corner.

mod annotate;
mod area;
mod comments;
mod fonts;
mod glyphs;
mod navigation;
mod objects;
mod order;
mod picture;
mod text;

use std::hash::Hasher;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fnv::FnvHasher;
use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::content::ops::{TypedInstruction, XObject};
use hayro::hayro_syntax::{self, DecryptionError, LoadPdfError};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use rayon::prelude::*;

pub use self::annotate::{LeftOut, Markup, Shape, annotated};
pub use self::area::Area;
pub use self::comments::{Comment, Thread};
pub use self::navigation::{Heading, Link, Navigation, Target};
pub use self::text::{Letter, Line, Page};

pub const MAX_PAGES: usize = 10_000;
/// Pages that are read together share their parsed fonts.
const PAGES_AT_ONCE: usize = 64;
/// Of the longer side of a page from which a region is cut.
const REGION_PIXELS: f32 = 2400.0;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("is encrypted with a password. Save a copy without one, and open that")]
    Password,
    #[error("is encrypted in a way that Mindle cannot read. Save a copy without encryption, and open that")]
    Encryption,
    #[error("is a damaged PDF: its pages cannot be found. Download or export it again")]
    Damaged,
    #[error("is past the limit of {MAX_PAGES} pages. Split it into smaller files")]
    TooManyPages,
    #[error("is encrypted, and a copy with notes would lose that. Save a copy without encryption, and open that")]
    Restricted,
    #[error("is damaged in a way that Mindle can show but not copy. Save it again from another program")]
    NotCopied,
    #[error("is no PNG, JPEG, GIF or WebP picture, or is cut short. Save it again from the program that made it")]
    NoPicture,
    #[error("is past the limit of {} million pixels. Save a smaller copy, and open that", picture::MAX_MEGAPIXELS)]
    TooManyPixels,
}

pub struct Pdf {
    file: hayro_syntax::Pdf,
    pages: Vec<Page>,
    /// The file that it was made from, if that is a picture.
    picture: Option<Vec<u8>>,
    has_text: bool,
    navigation: Navigation,
}

impl Pdf {
    pub fn read(bytes: Vec<u8>) -> Result<Self, Error> {
        let Self { file, .. } = Self::open(bytes)?;
        let pages = file.pages().par_chunks(PAGES_AT_ONCE).flat_map_iter(|pages| {
            let cache = InterpreterCache::new();
            let read = |page| {
                let lines = catch_unwind(AssertUnwindSafe(|| order::in_reading_order(glyphs::lines_of(page, &cache))));
                Page::new(page.render_dimensions().into(), lines.unwrap_or_default())
            };
            pages.iter().map(read).collect::<Vec<_>>()
        });
        let navigation = catch_unwind(AssertUnwindSafe(|| Navigation::of(&file))).unwrap_or_default();
        Ok(Self { pages: pages.collect(), file, picture: None, has_text: true, navigation })
    }

    /// With no text and no outline, which is quick, and enough to draw its pages.
    pub fn open(bytes: Vec<u8>) -> Result<Self, Error> {
        // A bug in the parser must not take the notes' server with it.
        let loaded = catch_unwind(|| hayro_syntax::Pdf::new(bytes)).map_err(|_| Error::Damaged)?;
        let file = loaded.map_err(|error| match error {
            LoadPdfError::Decryption(DecryptionError::PasswordProtected) => Error::Password,
            LoadPdfError::Decryption(_) => Error::Encryption,
            LoadPdfError::Invalid => Error::Damaged,
        })?;
        match file.pages().len() {
            0 => return Err(Error::Damaged),
            1..=MAX_PAGES => {}
            _ => return Err(Error::TooManyPages),
        }
        let pages = file.pages().iter().map(|page| Page::new(page.render_dimensions().into(), Vec::new())).collect();
        Ok(Self { pages, file, picture: None, has_text: false, navigation: Navigation::default() })
    }

    pub fn has_text(&self) -> bool {
        self.has_text
    }

    pub fn navigation(&self) -> &Navigation {
        &self.navigation
    }

    pub fn link_at(&self, page: usize, point: [f32; 2]) -> Option<(Area, Link)> {
        catch_unwind(AssertUnwindSafe(|| self.navigation.link_at(&self.file, page, point))).ok()?
    }

    /// It needs no text.
    pub fn has_comments(&self) -> bool {
        catch_unwind(AssertUnwindSafe(|| comments::has_any(self.file.pages()))).unwrap_or_default()
    }

    pub fn threads(&self) -> Vec<Thread> {
        catch_unwind(AssertUnwindSafe(|| comments::threads(self.file.pages(), &self.pages))).unwrap_or_default()
    }

    /// A part of a page on white, as a PNG file.
    pub fn picture_of(&self, page: usize, area: Area) -> Option<Vec<u8>> {
        let scale = REGION_PIXELS / self.pages.get(page)?.size.into_iter().fold(1.0, f32::max);
        let ([width, height], mut rgba) = catch_unwind(AssertUnwindSafe(|| self.ink(page, scale))).ok()?;
        for pixel in rgba.as_chunks_mut::<4>().0 {
            let [r, g, b, ink] = *pixel;
            *pixel = [r + !ink, g + !ink, b + !ink, u8::MAX];
        }
        let [left, top, right, bottom] = area.map(|side| (side * scale).max(0.0) as u32);
        let whole = image::DynamicImage::from(image::RgbaImage::from_raw(width, height, rgba)?);
        let part = whole.crop_imm(left, top, right.checked_sub(left)?, bottom.checked_sub(top)?).into_rgb8();
        let mut png = std::io::Cursor::new(Vec::new());
        part.write_to(&mut png, image::ImageFormat::Png).ok()?;
        Some(png.into_inner())
    }

    pub fn bytes(&self) -> &[u8] {
        self.file.data().as_ref()
    }

    pub fn is_picture(&self) -> bool {
        self.picture.is_some()
    }

    /// As they are on disk.
    pub fn own_bytes(&self) -> &[u8] {
        self.picture.as_deref().unwrap_or(self.bytes())
    }

    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// A hash of what a page draws, which tells one scan from another wherever it is moved.
    pub fn fingerprint(&self, page: usize) -> u32 {
        let page = &self.file.pages()[page];
        let mut hasher = FnvHasher::default();
        hasher.write(page.page_stream().unwrap_or_default());
        let mut operations = page.typed_operations();
        while let Some(operation) = operations.next() {
            if let TypedInstruction::XObject(XObject(name)) = operation
                && let Some(picture) = page.resources().get_x_object(name)
            {
                hasher.write(&picture.raw_data());
            }
        }
        (hasher.finish() >> 32) as u32
    }

    /// A page's size in pixels, and its premultiplied RGBA.
    ///
    /// White comes out transparent, so that the paper and the highlights on it can be drawn underneath.
    pub fn ink(&self, page: usize, scale: f32) -> ([u32; 2], Vec<u8>) {
        // The renderer rounds down.
        let [x_scale, y_scale] = self.pages[page].size.map(|side| ((side * scale).round().max(1.0) + 0.01) / side);
        let pixmap = hayro::render(
            &self.file.pages()[page],
            &RenderCache::new(),
            &fonts::settings(),
            &RenderSettings::default(),
            &PixmapSettings { x_scale, y_scale, bg_color: WHITE },
        );
        let mut rgba = pixmap.data_as_u8_slice().to_vec();
        for pixel in rgba.as_chunks_mut::<4>().0 {
            let [r, g, b, _] = *pixel;
            let white = r.min(g).min(b);
            *pixel = [r - white, g - white, b - white, u8::MAX - white];
        }
        ([pixmap.width().into(), pixmap.height().into()], rgba)
    }
}
