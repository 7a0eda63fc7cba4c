//! A document on disk.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use mindle_document::{Document, Unreadable, decode, encode_like};
use mindle_sidecar::file::{open_regular, read_at_most};
use mindle_sidecar::rewrite;
use mindle_sources::MAX_DOCUMENT_BYTES;

use crate::error::Error;

/// The coarsest clock of a file system in use. Within it, a second write can leave the same times.
const CLOCK_STEP: Duration = Duration::from_secs(2);

/// What tells, without reading a file, that it is as it was.
#[derive(Clone, Copy, PartialEq)]
pub struct Signature {
    identity: [u64; 3],
    times: [i64; 4],
}

impl Signature {
    /// `None` for a file that is absent, or was written too recently to tell.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let changed = SystemTime::UNIX_EPOCH + Duration::from_secs(metadata.ctime().try_into().ok()?);
        (changed.elapsed().ok()? > CLOCK_STEP + Duration::from_secs(1)).then(|| Self {
            identity: [metadata.dev(), metadata.ino(), metadata.len()],
            times: [metadata.mtime(), metadata.mtime_nsec(), metadata.ctime(), metadata.ctime_nsec()],
        })
    }

    pub fn is_still(known: Option<Self>, now: Option<Self>) -> bool {
        known.is_some() && known == now
    }
}

/// The file that was last read. It is held open, because that is how a rename can be followed.
pub struct Source(File);

impl Source {
    pub fn read(path: &Path) -> Result<(Self, Vec<u8>), Error> {
        let file = open_regular(path).map_err(|cause| read_error(path, cause))?;
        let bytes = read_at_most(&file, MAX_DOCUMENT_BYTES).map_err(|cause| read_error(path, cause))?;
        Ok((Self(file), bytes))
    }

    /// Puts `text` in the file, in its own encoding, if it still holds `expected`.
    pub fn write(path: &Path, expected: &str, text: &str) -> Result<(), Error> {
        let read = || open_regular(path).and_then(|file| read_at_most(&file, MAX_DOCUMENT_BYTES));
        let original = read().map_err(|cause| read_error(path, cause))?;
        let decoded = decode(&original).filter(|decoded| decoded.text == expected).ok_or(Error::Moved)?;
        let (bytes, path) = (encode_like(&original, text), path.to_owned());
        if decoded.is_lossy {
            return Err(Error::Lossy { path });
        } else if bytes.len() as u64 > MAX_DOCUMENT_BYTES {
            return Err(Error::DocumentTooLarge { path });
        } else if text.contains('\0') {
            return Err(Error::Content { path, cause: Unreadable::Binary });
        }
        let written = rewrite(&path, &original, &bytes);
        written.map_err(|cause| Error::Unwritable { path, cause })?.then_some(()).ok_or(Error::Moved)
    }

    pub fn mode(&self) -> u32 {
        self.0.metadata().map_or(0o600, |metadata| metadata.mode())
    }

    /// Where the file is now, unless it has been deleted or put in the trash.
    pub fn current_path(&self) -> Option<PathBuf> {
        let path = path_of(&self.0)?;
        let identity = |metadata: Metadata| (metadata.dev(), metadata.ino());
        let is_trash = |folder: &str| folder == "Trash" || folder.starts_with(".Trash");
        let is_trashed = path.iter().any(|folder| folder.to_str().is_some_and(is_trash));
        (!is_trashed && identity(path.metadata().ok()?) == identity(self.0.metadata().ok()?)).then_some(path)
    }
}

pub fn parse(path: &Path, bytes: Vec<u8>) -> Result<Arc<Document>, Error> {
    Document::from_file(path, bytes).map(Arc::new).map_err(|cause| Error::Content { path: path.to_owned(), cause })
}

pub fn read_error(path: &Path, cause: io::Error) -> Error {
    let path = path.to_owned();
    match cause.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Error::Missing { path },
        ErrorKind::FileTooLarge => Error::DocumentTooLarge { path },
        _ => Error::Unreadable { path, cause },
    }
}

#[cfg(target_os = "macos")]
fn path_of(file: &File) -> Option<PathBuf> {
    use std::os::unix::ffi::OsStringExt;
    Some(std::ffi::OsString::from_vec(rustix::fs::getpath(file).ok()?.into_bytes()).into())
}

#[cfg(not(target_os = "macos"))]
fn path_of(file: &File) -> Option<PathBuf> {
    use std::os::fd::AsRawFd;
    std::fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd())).ok()
}
