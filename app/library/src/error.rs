use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rustix::io::Errno;

use mindle_document::{Conflict, VersionId};
use mindle_sources::MAX_DOCUMENT_BYTES;

use crate::scan::MAX_FILES;

/// Each message names the cause and the remedy, and reads the same in the window, a shell and a tool result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{path:?} does not exist. Check the path, or restore the file.")]
    Missing { path: PathBuf },
    #[error("Cannot read {path:?}: {cause}. Choose a file that you have permission to read.")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error(
        "The system does not let Mindle read {path:?}. On a Mac, allow it in System Settings, \
         under Privacy & Security, Files and Folders."
    )]
    Withheld { path: PathBuf },
    #[error("{path:?} is a binary file, not text. Choose Markdown, a PDF, a picture, or text saved as UTF-8.")]
    Binary { path: PathBuf },
    #[error("{path:?} {cause}.")]
    Pdf { path: PathBuf, cause: mindle_pdf::Error },
    #[error("{path:?} is past the limit of {} MB for a document. Split it into smaller files.", MAX_DOCUMENT_BYTES >> 20)]
    DocumentTooLarge { path: PathBuf },
    #[error("{path:?} is a relative path. Give the absolute path, starting with /.")]
    Relative { path: PathBuf },
    #[error("{path:?} has become a link to another file, which was not read. Open it again to follow the link.")]
    BecameLink { path: PathBuf },
    /// A file that was readable and is not now.
    #[error("{0}")]
    Unavailable(String),
    #[error(transparent)]
    Sidecar(#[from] mindle_sidecar::Error),
    #[error(transparent)]
    Storage(#[from] mindle_storage::Error),
    #[error(transparent)]
    Note(#[from] mindle_notes::Error),

    #[error("The file has changed since it was shown, so nothing was written or approved. Look at it again.")]
    Moved,
    #[error(
        "{path:?} holds something that is not shown here, so it was left as it is. Open the file to see it, or move it away."
    )]
    NotShown { path: PathBuf },
    #[error("Someone else has changed the same words since you began, so nothing was written.")]
    Conflict { version: VersionId, conflicts: Vec<Conflict> },
    #[error("{path:?} is not valid UTF-8, and writing it would damage it. Save it as UTF-8 in an editor first.")]
    Lossy { path: PathBuf },
    #[error(
        "The earlier text was not valid UTF-8, and Mindle has only \u{FFFD} for some of its letters, so nothing was written. Take the old file from git or a backup."
    )]
    EarlierTextLossy,
    #[error(
        "The earlier text is only the pointer that the LFS filter stores, so nothing was written. Use `git restore`."
    )]
    EarlierTextIsPointer,
    #[error("Cannot write {path:?}: {cause}. Check its permissions and the free space.")]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("{0}")]
    NotEditable(String),
    #[error("Only the person at the window can change a document.")]
    NotTheWindow,
    #[error("There is nothing to {0}.")]
    NothingTo(&'static str),
    #[error(
        "That step was left as it is, because someone has changed the note or the file since. Do it again to pass over it."
    )]
    Overtaken,
    #[error(
        "{0:?} is not a version of this file. Give `verdict`, `accepted`, an id from `mindle history`, or a git revision."
    )]
    NoSuchVersion(String),
    #[error("No verdict has been given on this file. Leave that out to compare with the text last accepted.")]
    NoVerdict,
    #[error("Version {0} of this file is no longer stored, so it was not used.")]
    UnknownVersion(VersionId),
    #[error("Version {0} of this file is damaged in the data folder, so it was not used.")]
    DamagedVersion(VersionId),
    #[error("{0} Try again.")]
    StoredFileUnreadable(mindle_storage::Damaged),
    #[error("{path:?} holds more than {MAX_FILES} files. Give a smaller folder as workspace_path.")]
    FolderTooLarge { path: PathBuf },
    #[error("That failed because of a bug in Mindle. Your other work is safe. Please report it, with the log.")]
    Panicked,
}

impl Error {
    pub fn reading(path: &Path, cause: io::Error) -> Self {
        let path = path.to_owned();
        match cause.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Self::Missing { path },
            ErrorKind::FileTooLarge => Self::DocumentTooLarge { path },
            // A file's own permissions give EACCES.
            _ if Errno::from_io_error(&cause) == Some(Errno::PERM) => Self::Withheld { path },
            _ => Self::Unreadable { path, cause },
        }
    }
}
