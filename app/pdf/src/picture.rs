//! A picture as a PDF of one page, with a point for each pixel, so that its regions take notes as a page's do.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageReader};
use lopdf::{Document, Stream, dictionary};

use crate::{Error, Pdf};

pub const MAX_MEGAPIXELS: u64 = 51;
/// A page is drawn with no more than this on a side.
const MAX_SIDE: u32 = 4096;

impl Pdf {
    pub fn of_picture(bytes: Vec<u8>) -> Result<Self, Error> {
        let picture = decoded(&bytes)?;
        let (width, height) = (picture.width(), picture.height());
        let is_large = width.max(height) > MAX_SIDE;
        let pixels = if is_large { picture.thumbnail(MAX_SIDE, MAX_SIDE) } else { picture }.into_rgba8();
        let on_white =
            |[r, g, b, alpha]: [u8; 4]| [r, g, b].map(|own| !((u16::from(!own) * u16::from(alpha) / 255) as u8));

        let mut file = Document::with_version("1.7");
        let image = dictionary! {
            "Type" => "XObject", "Subtype" => "Image", "ColorSpace" => "DeviceRGB", "BitsPerComponent" => 8,
            "Width" => pixels.width(), "Height" => pixels.height(), "Interpolate" => true,
        };
        let image = file.add_object(Stream::new(image, pixels.pixels().flat_map(|pixel| on_white(pixel.0)).collect()));
        let contents =
            file.add_object(Stream::new(dictionary! {}, format!("{width} 0 0 {height} 0 0 cm /P Do").into()));
        let pages = file.new_object_id();
        let page = file.add_object(dictionary! {
            "Type" => "Page", "Parent" => pages, "Contents" => contents,
            "MediaBox" => vec![0.into(), 0.into(), width.into(), height.into()],
            "Resources" => dictionary! { "XObject" => dictionary! { "P" => image } },
        });
        file.set_object(pages, dictionary! { "Type" => "Pages", "Kids" => vec![page.into()], "Count" => 1 });
        let catalog = file.add_object(dictionary! { "Type" => "Catalog", "Pages" => pages });
        file.trailer.set("Root", catalog);
        let mut written = Vec::new();
        file.save_to(&mut written).map_err(|_| Error::NoPicture)?;
        Ok(Self { picture: Some(bytes), ..Self::read(written)? })
    }
}

/// Upright, as its camera has said.
fn decoded(bytes: &[u8]) -> Result<DynamicImage, Error> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|_| Error::NoPicture)?;
    let mut decoder = reader.into_decoder().map_err(|_| Error::NoPicture)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_MEGAPIXELS * 1_000_000 {
        return Err(Error::TooManyPixels);
    }
    let orientation = decoder.orientation().map_err(|_| Error::NoPicture)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(|_| Error::NoPicture)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}
