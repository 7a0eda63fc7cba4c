//! A document with its threads in other formats: Markdown, JSON, PDF, Word and HTML, and comments back from them.

mod changes;
mod docx;
mod figures;
mod html;
mod import;
mod json;
mod markdown;
mod markup;
mod outgoing;
mod pieces;
mod print;
mod review;
#[cfg(test)]
mod tests;
mod trimmed;

use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::FileView;
use mindle_notes::Showing;
use mindle_sidecar::document_of;
use mindle_typeset::look::Face;
use mindle_typeset::media::Media;

pub use self::changes::{change, changed_files, changes, history, name_of, unasked};
pub use self::figures::base_of;
pub use self::import::{find_comments, is_commented_pdf};
pub use self::json::{annotation, list, list_of_folder, without_nulls};
pub use self::markdown::{code, markdown, markdown_of_folder, sections, user_edits};
use self::outgoing::Outgoing;
pub use self::print::Paper;
pub use self::review::review_as_document;
pub use self::trimmed::Extras;
use self::trimmed::Trimmed;

pub const ONLY_AS_PDF: &str = "A PDF can be exported only as a PDF, with its notes in it.";

/// A whole document for someone else.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Pdf,
    Docx,
    Html,
}

pub struct Export {
    pub format: Format,
    /// `None` for no notes.
    pub showing: Option<Showing>,
    pub extras: Extras,
    pub body: Face,
    pub paper: Paper,
    /// The images that it has fetched from the web go in. No others are fetched.
    pub media: Arc<Media>,
}

impl Export {
    /// Returns the file, and some words on what it holds.
    pub fn of(&self, view: &FileView) -> Result<(Vec<u8>, String), String> {
        let trimmed = Trimmed::of(view, self.extras);
        let outgoing = Outgoing::of(view, self.showing, &trimmed);
        let (view, notes) = (&trimmed.view, outgoing.notes());
        let bytes = match (self.format, &view.pdf) {
            (Format::Pdf, Some(pdf)) => markup::copy_with_notes(view, pdf, self.showing.map(|_| &notes[..]))?,
            (_, Some(_)) => return Err(ONLY_AS_PDF.into()),
            (Format::Pdf, None) => print::print(self.media.clone(), view, &notes, self.body, self.paper)?,
            (Format::Docx, None) => docx::docx(&self.media, view, &notes, self.paper)?,
            (Format::Html, None) => html::html(&self.media, view, &notes).into_bytes(),
        };
        Ok((bytes, [Some(outgoing.summary()), trimmed.summary()].into_iter().flatten().collect::<Vec<_>>().join(" ")))
    }
}

fn title_of(view: &FileView) -> String {
    view.document.headings().first().map_or_else(|| view.name(), |&first| view.document.title_of(first))
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{path:?} is the document itself or a sidecar, and was not overwritten. Choose another name.")]
    OverOriginal { path: PathBuf },
    #[error("Cannot write {path:?}: {cause}. Check its folder, its permissions and the free space.")]
    Unwritable { path: PathBuf, cause: std::io::Error },
}

/// Writes an export, though never over the document or its notes. It is no more readable than the document.
pub fn save(document: &Path, output: &Path, bytes: &[u8]) -> Result<(), Error> {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    if identity(output).is_some_and(|file| Some(file) == identity(document)) || document_of(output).is_some() {
        return Err(Error::OverOriginal { path: output.to_owned() });
    }
    let mode = 0o600 | document.metadata().map_or(0, |file| file.mode() & 0o066);
    write_with_at_most(mode, output, bytes).map_err(|cause| Error::Unwritable { path: output.to_owned(), cause })
}

/// `output` may be there already, and may be a pipe.
fn write_with_at_most(mode: u32, output: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).create(true).truncate(true).mode(mode).open(output)?;
    let metadata = file.metadata()?;
    if metadata.is_file() && metadata.mode() & 0o066 & !mode != 0 {
        // A volume that has no modes, as on many sticks, refuses this.
        file.set_permissions(Permissions::from_mode(metadata.mode() & mode)).ok();
    }
    file.write_all(bytes)
}

/// Writes notes to a file, which may end up in a terminal or a diff.
pub fn save_text(document: &Path, output: &Path, text: &str) -> Result<(), Error> {
    save(document, output, escaped(text).as_bytes())
}

/// With the characters that steer a terminal or reorder text spelled out. The escapes are JSON's, so JSON
/// means the same afterwards.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders_text = matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        if reorders_text || (character.is_control() && !matches!(character, '\n' | '\t')) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
