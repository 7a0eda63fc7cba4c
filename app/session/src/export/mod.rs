//! Notes as text to take elsewhere.

mod json;
mod markdown;

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use mindle_sidecar::document_of;

pub use self::json::{annotation, list, without_nulls};
pub use self::markdown::{markdown, sections};
use crate::error::Error;

/// Writes an export, though never over the document or its notes.
pub fn save(document: &Path, output: &Path, bytes: &[u8]) -> Result<(), Error> {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    if identity(output).is_some_and(|it| Some(it) == identity(document)) || document_of(output).is_some() {
        return Err(Error::ExportOverOriginal { path: output.to_owned() });
    }
    std::fs::write(output, bytes).map_err(|cause| Error::Unwritable { path: output.to_owned(), cause })
}
