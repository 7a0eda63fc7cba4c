//! Reading a file that has come back from a colleague.

use std::path::Path;

use mindle_files::{open_regular, read_at_most};
use mindle_library::{FileView, Text, comments_in};
use mindle_notes::Import;
use mindle_pdf::Pdf;
use mindle_sources::MAX_DOCUMENT_BYTES;

use crate::docx;

/// Whether it is a PDF that has any. Its text is not read, so this is quick.
pub fn is_commented_pdf(path: &Path) -> bool {
    read(path).ok().and_then(|bytes| Pdf::open(bytes).ok()).is_some_and(|pdf| pdf.has_comments())
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let bytes = open_regular(path).and_then(|file| read_at_most(&file, MAX_DOCUMENT_BYTES));
    bytes.map_err(|cause| mindle_library::Error::reading(path, cause).to_string())
}

/// What importing it would do. Nothing is stored.
pub fn find_comments(view: &FileView, path: &Path) -> Result<Import, String> {
    let bytes = read(path)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // By its content, since mail programs rename what they save.
    let returned = if bytes.starts_with(b"%PDF-") {
        let text = Text::of_pdf(path, bytes).map_err(|error| error.to_string())?;
        comments_in(text.pdf.as_ref().ok_or("It is no PDF.")?, &text.document, &name)
    } else {
        docx::read(&bytes, &name).map_err(|cause| format!("{path:?} {cause}."))?
    };
    Import::plan(&returned, &view.document, &view.sidecar).map_err(|error| error.to_string())
}
