//! Text that has no file of its own. It is given one in the data folder, so that it can take notes.

use std::path::PathBuf;

use mindle_storage::Keep;

use crate::error::Error;
use crate::file::MAX_DOCUMENT_BYTES;
use crate::session::{Opener, Session};

impl Session {
    /// The same `key` gives the same path.
    pub fn hold_copy(&self, kind: &str, key: &[u8], name: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
        let folder = self.data.of_key(kind, key);
        Ok(folder.write(name, bytes, Keep::Durably).map(|()| folder.path().join(name))?)
    }

    /// From the clipboard or stdin. The same text has the same notes.
    pub fn hold_pasted(&self, bytes: &[u8]) -> Result<PathBuf, Error> {
        if bytes.len() as u64 > MAX_DOCUMENT_BYTES {
            return Err(Error::DocumentTooLarge { path: "The pasted text".into() });
        }
        self.hold_copy("clipboard", bytes, if bytes.starts_with(b"%PDF-") { "Pasted.pdf" } else { "Pasted.md" }, bytes)
    }

    /// Opens one of the app's own pages.
    pub fn open_own_page(&self, name: &str, text: &str) -> Result<(), Error> {
        if self.data.read(name).ok().flatten().is_none() {
            self.data.write(name, text.as_bytes(), Keep::AsCache)?;
        }
        let path = std::path::absolute(self.data.path().join(name)).unwrap_or_default();
        self.open(&path, Opener::Person).map(drop)
    }
}
