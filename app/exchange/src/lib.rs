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

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_document::{Object, ObjectKind};
use mindle_library::FileView;
use mindle_notes::Showing;
use mindle_sidecar::document_of;
use mindle_typeset::look::Face;
use mindle_typeset::media::Media;

pub use self::changes::{change, changed_files, changes, history, name_of};
pub use self::figures::base_of;
pub use self::import::{find_comments, is_commented_pdf};
pub use self::json::{annotation, list, list_of_folder, without_nulls};
pub use self::markdown::{code, markdown, markdown_of_folder, sections, user_edits};
use self::outgoing::Outgoing;
pub use self::print::Paper;
pub use self::review::review_as_document;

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
    pub body: Face,
    pub paper: Paper,
    /// The images that it has fetched from the web go in. No others are fetched.
    pub media: Arc<Media>,
}

impl Export {
    /// Returns the file, and a sentence on which notes it holds.
    pub fn of(&self, view: &FileView) -> Result<(Vec<u8>, String), String> {
        let outgoing = Outgoing::of(view, self.showing);
        let notes = outgoing.notes();
        let bytes = match self.format {
            Format::Pdf => print::print(self.media.clone(), view, &notes, self.body, self.paper)?,
            _ if view.pdf.is_some() => return Err(ONLY_AS_PDF.into()),
            Format::Docx => docx::docx(&self.media, view, &notes, self.paper)?,
            Format::Html => html::html(&self.media, view, &notes).into_bytes(),
        };
        let mut summary = outgoing.summary();
        let is_hidden = |object: &Object| matches!(object.kind, ObjectKind::Hidden(_));
        if self.format != Format::Pdf && view.document.objects(&(0..usize::MAX)).iter().any(is_hidden) {
            summary += " It also spells out the <!-- comments --> and scripts that the page folds away.";
        }
        Ok((bytes, summary))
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

/// Writes an export, though never over the document or its notes.
pub fn save(document: &Path, output: &Path, bytes: &[u8]) -> Result<(), Error> {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    if identity(output).is_some_and(|file| Some(file) == identity(document)) || document_of(output).is_some() {
        return Err(Error::OverOriginal { path: output.to_owned() });
    }
    std::fs::write(output, bytes).map_err(|cause| Error::Unwritable { path: output.to_owned(), cause })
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
