use std::io::{self, ErrorKind};
use std::path::PathBuf;

use crate::format::VERSION;
use crate::store::MAX_SIDECAR_BYTES;

/// Why a sidecar's bytes are not notes.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum FormatError {
    #[error(
        "has git conflict markers at line {line}. Resolve the conflict; \
         `mindle merge --install` lets git merge sidecars by itself"
    )]
    Conflict { line: usize },
    #[error("is cut short at line {line}. Restore it from version control or a backup, or move it away")]
    CutShort { line: usize },
    #[error("uses sidecar format {found}, but this Mindle reads up to {VERSION}. Update Mindle to open these notes")]
    Newer { found: String },
    #[error("is not a valid sidecar: {reason}. Correct it in an editor, or move it away")]
    Invalid { reason: String },
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{path:?} {cause}. The file was not changed.")]
    Format { path: PathBuf, cause: FormatError },
    #[error("Cannot read the notes in {path:?}: {cause}. Check the file and its permissions; it was not changed.")]
    Read { path: PathBuf, cause: io::Error },
    #[error(
        "The notes in {path:?} are past the limit of {} MB for a sidecar. Remove some; the file was not changed.",
        MAX_SIDECAR_BYTES >> 20
    )]
    TooLarge { path: PathBuf },
    #[error("Cannot save the notes to {path:?}: {cause}. {}", write_remedy(cause))]
    Write { path: PathBuf, cause: io::Error },
    #[error("Cannot save the notes to {path:?}: another program is holding or rewriting it. Try again.")]
    Busy { path: PathBuf },
}

impl Error {
    /// Whether trying again is useless until the folder is made writable.
    pub fn is_read_only(&self) -> bool {
        matches!(self, Self::Write { cause, .. } if is_read_only(cause))
    }
}

fn is_read_only(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
}

fn write_remedy(error: &io::Error) -> &'static str {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "Free some space on the disk, then try again.",
        _ if is_read_only(error) => "The folder is read-only: make it writable, then try again.",
        _ => "Check the folder, then try again.",
    }
}
