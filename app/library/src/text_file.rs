//! A document's file, and the last text that could be read from it.

use std::fs::{File, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use mindle_document::{Document, Edit, decode, encode_like};
use mindle_files::rewrite;
use mindle_files::{LastRead, open_regular, read_at_most};
use mindle_sources::MAX_DOCUMENT_BYTES;

use crate::error::Error;
use crate::text::Text;

/// How long a path must stay absent to count as renamed. Vim saves by renaming the old file away.
const RENAME_GRACE: Duration = Duration::from_secs(2);

pub struct TextFile {
    /// With symlinks resolved.
    pub path: PathBuf,
    pub text: Text,
    /// How `text` came from the one before it.
    pub edit: Option<Arc<Edit>>,
    /// Why the file cannot be read now.
    pub problem: Option<String>,
    /// It is held open, because that is how a rename can be followed. `None` if it has never had a text.
    file: Option<File>,
    stamp: LastRead,
    missing_since: Option<Instant>,
}

impl TextFile {
    pub fn load(path: PathBuf) -> Result<Self, Error> {
        let stamp = LastRead::of(&path);
        let (file, bytes) = read(&path)?;
        let text = Text::parse(&path, bytes)?;
        Ok(Self { path, text, edit: None, problem: None, file: Some(file), stamp, missing_since: None })
    }

    /// For what has no text and still takes notes: a deleted file, a picture, or a folder.
    pub fn blank(path: PathBuf, cause: &Error) -> Self {
        let problem = (!path.is_dir()).then(|| cause.to_string());
        let stamp = LastRead::of(&path);
        Self { text: Text::blank(&path), path, edit: None, problem, file: None, stamp, missing_since: None }
    }

    pub fn is_blank(&self) -> bool {
        self.file.is_none()
    }

    pub fn document(&self) -> &Arc<Document> {
        &self.text.document
    }

    /// Reads the file again if it may have changed. Returns whether it has a new text.
    pub fn refresh(&mut self) -> bool {
        if !self.stamp.refresh(&self.path) {
            return false;
        }
        let reread = self.reread();
        if reread.is_err() && self.is_blank() {
            return false;
        }
        if matches!(reread, Err(Error::Missing { .. } | Error::BecameLink { .. })) {
            self.missing_since.get_or_insert_with(Instant::now);
        } else {
            self.missing_since = None;
        }
        self.problem = reread.as_ref().err().map(ToString::to_string);
        if self.problem.is_some() {
            self.stamp = LastRead::default();
        }
        reread.unwrap_or(false)
    }

    fn reread(&mut self) -> Result<bool, Error> {
        let (file, bytes) = read(&self.path)?;
        let newer = self.text.unless_same(&self.path, bytes)?;
        self.file = Some(file);
        let Some(text) = newer else { return Ok(false) };
        self.edit = Some(Arc::new(Edit::new(self.document().clone(), text.document.clone())));
        self.text = text;
        Ok(true)
    }

    pub fn is_missing(&self) -> bool {
        self.missing_since.is_some()
    }

    /// Where the file has gone, once it is clear that it is not coming back. The trash does not count.
    pub fn renamed_to(&self) -> Option<PathBuf> {
        if self.missing_since?.elapsed() < RENAME_GRACE {
            return None;
        }
        let file = self.file.as_ref()?;
        let path = path_of(file)?.canonicalize().ok()?;
        let is_trash = |folder: &str| folder == "Trash" || folder.starts_with(".Trash");
        let is_trashed = path.iter().any(|folder| folder.to_str().is_some_and(is_trash));
        if is_trashed || path == self.path || !is_at(file, &path) {
            return None;
        }
        Some(path)
    }

    pub fn move_to(&mut self, path: PathBuf) {
        self.path = path;
        self.stamp = LastRead::default();
    }

    pub fn metadata(&self) -> Option<Metadata> {
        self.file.as_ref()?.metadata().ok()
    }

    pub fn mode(&self) -> u32 {
        self.metadata().map_or(0o600, |metadata| metadata.mode())
    }
}

/// Puts `text` in the file, in its own encoding, if it still holds `expected`.
pub fn write(path: &Path, expected: &str, text: &str) -> Result<(), Error> {
    let unwritable = |cause| Error::Unwritable { path: path.to_owned(), cause };
    write_by(path, expected, text, |original, bytes| rewrite(path, original, bytes).map_err(unwritable))
}

/// `replace` is given the old bytes and the new, and returns whether the file still had the old.
pub fn write_by(
    path: &Path,
    expected: &str,
    text: &str,
    replace: impl FnOnce(&[u8], &[u8]) -> Result<bool, Error>,
) -> Result<(), Error> {
    let (_, original) = read(path)?;
    let decoded = decode(&original).filter(|decoded| decoded.text == expected).ok_or(Error::Moved)?;
    let bytes = encode_like(&original, text);
    let path = path.to_owned();
    if decoded.is_lossy {
        return Err(Error::Lossy { path });
    } else if bytes.len() as u64 > MAX_DOCUMENT_BYTES {
        return Err(Error::DocumentTooLarge { path });
    } else if text.contains('\0') {
        return Err(Error::Binary { path });
    }
    if replace(&original, &bytes)? { Ok(()) } else { Err(Error::Moved) }
}

/// Grants go by a document's path, so a link that has taken its place, or a folder's above it, is not followed.
fn read(path: &Path) -> Result<(File, Vec<u8>), Error> {
    let failed = |cause| Error::reading(path, cause);
    let file = open_regular(path).map_err(failed)?;
    if path.canonicalize().map_err(failed)? != path {
        return Err(Error::BecameLink { path: path.to_owned() });
    }
    let bytes = read_at_most(&file, MAX_DOCUMENT_BYTES).map_err(failed)?;
    Ok((file, bytes))
}

fn is_at(file: &File, path: &Path) -> bool {
    let (Ok(open), Ok(named)) = (file.metadata(), path.metadata()) else { return false };
    open.dev() == named.dev() && open.ino() == named.ino()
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
