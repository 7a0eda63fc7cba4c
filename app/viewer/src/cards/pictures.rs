//! A picture that is pasted or dropped while a note is typed. It is stored, and the note gets its path.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use egui::{ColorImage, Event, Ui};
use image::{ImageFormat, RgbaImage};
use mindle_files::{open_regular, read_at_most};

use crate::shared::Shared;
use crate::worker::{Lane, Report};

const MAX_BYTES: u64 = 20 << 20;

/// One that is being stored. The note cannot be sent meanwhile.
pub struct Arriving(Receiver<PathBuf>);

enum Source {
    Pasted(Arc<ColorImage>),
    Dropped(PathBuf),
}

impl Arriving {
    /// `Err` once it has failed, which the person has been told.
    pub fn path(&self) -> Result<Option<PathBuf>, ()> {
        match self.0.try_recv() {
            Ok(path) => Ok(Some(path)),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(()),
        }
    }
}

pub fn is_picture(path: &Path) -> bool {
    ImageFormat::from_path(path).is_ok_and(|format| format.reading_enabled())
}

/// Takes those of this frame out of the input.
pub fn take(ui: &Ui, shared: &Shared) -> Vec<Arriving> {
    let mut sources = Vec::new();
    ui.input_mut(|input| {
        for event in input.events.extract_if(.., |event| matches!(event, Event::PasteImage(_))) {
            if let Event::PasteImage(image) = event {
                sources.push(Source::Pasted(image));
            }
        }
        let dropped = input.raw.dropped_files.extract_if(.., |file| is_picture(file.path()));
        sources.extend(dropped.map(|file| Source::Dropped(file.path().to_owned())));
    });
    let mut arriving = Vec::new();
    for source in sources {
        let (sender, receiver) = mpsc::channel();
        let copies = shared.session.copies.clone();
        arriving.push(Arriving(receiver));
        shared.worker.run(Lane::Exports, move || {
            let stored = read(source).and_then(|(bytes, extension)| Ok(copies.of_picture(&bytes, extension)?));
            let path = match stored {
                Ok(path) => path,
                Err(cause) => return Some(Report::Failed(format!("The picture was not added: {cause}"))),
            };
            // The draft may have been discarded.
            sender.send(path).ok();
            None
        });
    }
    arriving
}

/// A dropped file is copied, since the system soon removes a screenshot that was only dragged.
fn read(source: Source) -> Result<(Vec<u8>, &'static str), Box<dyn std::error::Error>> {
    let bytes = match source {
        Source::Dropped(path) => read_at_most(&open_regular(&path)?, MAX_BYTES)?,
        Source::Pasted(pasted) => {
            let pixels = pasted.pixels().iter().flat_map(|pixel| pixel.to_srgba_unmultiplied()).collect();
            let image =
                RgbaImage::from_raw(pasted.width() as u32, pasted.height() as u32, pixels).ok_or("it is damaged.")?;
            let mut png = Cursor::new(Vec::new());
            image.write_to(&mut png, ImageFormat::Png)?;
            png.into_inner()
        }
    };
    let format = image::guess_format(&bytes).map_err(|_| "it is no PNG, JPEG, GIF or WebP file.")?;
    Ok((bytes, format.extensions_str()[0]))
}
