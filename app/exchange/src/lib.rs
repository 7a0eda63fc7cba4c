//! A document with its threads in other formats: Markdown, JSON and PDF.

mod changes;
mod json;
mod markdown;
mod print;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use mindle_sidecar::document_of;

pub use self::changes::{change, changed_files, changes, history, name_of};
pub use self::json::{annotation, list, without_nulls};
pub use self::markdown::{code, deeds, markdown, sections};
pub use self::print::{ALREADY_A_PDF, print, print_with};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{path:?} is the document itself or a sidecar, and was not overwritten. Choose another name.")]
    OverOriginal { path: PathBuf },
    #[error("Cannot write {path:?}: {cause}. Check its permissions and the free space.")]
    Unwritable { path: PathBuf, cause: std::io::Error },
}

/// Writes an export, though never over the document or its notes.
pub fn save(document: &Path, output: &Path, bytes: &[u8]) -> Result<(), Error> {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    if identity(output).is_some_and(|it| Some(it) == identity(document)) || document_of(output).is_some() {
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
