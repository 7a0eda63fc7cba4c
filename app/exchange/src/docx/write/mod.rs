//! A document in Word's own styles, with its threads as comments and its suggestions as tracked changes.

mod body;
mod numbering;
mod package;
mod runs;
mod threads;

use std::sync::Arc;

use mindle_library::FileView;
use mindle_notes::Note;
use mindle_typeset::media::Media;

use self::body::Body;
use self::package::Package;
use self::threads::Threads;
use crate::figures::figures;
use crate::print::Paper;

pub fn docx(media: &Arc<Media>, view: &FileView, notes: &[Note<'_>], paper: Paper) -> Result<Vec<u8>, String> {
    let mut package = Package::new(figures(media, view));
    let footnotes = body::footnotes_of(&view.document);
    let threads = Threads::of(&view.document, notes, &footnotes, &mut package);
    let text = Body::write(&view.document, threads.marks, &footnotes, &mut package);
    let zipped = package.zip(&text, &threads.comments, &threads.states, &crate::title_of(view), paper);
    zipped.map_err(|error| format!("Cannot make a Word file of {:?}: {error}.", view.name()))
}
