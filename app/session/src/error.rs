use std::io;
use std::path::PathBuf;

use mindle_sources::MAX_DOCUMENT_BYTES;

use crate::workspace::MAX_FILES;

/// Each message names the cause and the remedy, and reads the same in the window, a shell and a tool result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{path:?} does not exist. Check the path, or restore the file.")]
    Missing { path: PathBuf },
    #[error("Cannot read {path:?}: {cause}. Choose a file that you have permission to read.")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{path:?} {cause}.")]
    Content { path: PathBuf, cause: mindle_document::Unreadable },
    #[error("{path:?} is past the limit of {} MB for a document. Split it into smaller files.", MAX_DOCUMENT_BYTES >> 20)]
    DocumentTooLarge { path: PathBuf },
    #[error("{path:?} is a relative path. Give the absolute path, starting with /.")]
    Relative { path: PathBuf },
    #[error("{path:?} is not open in Mindle. Call open_file with this path first.")]
    NotOpen { path: PathBuf },
    /// A file that was readable and is not now.
    #[error("{0}")]
    Unavailable(String),
    #[error(transparent)]
    Sidecar(#[from] mindle_sidecar::Error),
    #[error(transparent)]
    DataFolder(#[from] mindle_storage::Error),

    #[error(transparent)]
    Note(#[from] mindle_notes::Error),
    #[error("The file no longer holds the text that was shown, so nothing was written. Look at it again.")]
    Moved,
    #[error("{path:?} is not valid UTF-8, and writing it would damage it. Save it as UTF-8 in an editor first.")]
    Lossy { path: PathBuf },
    #[error("Cannot write {path:?}: {cause}. Check its permissions and the free space.")]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("{path:?} is the document itself or a sidecar, and was not overwritten. Choose another name.")]
    ExportOverOriginal { path: PathBuf },
    #[error(
        "{path:?} is not a workspace that the person has opened or granted, and holds no open file. Ask them to open it with `mindle FOLDER`, or give another workspace_path."
    )]
    NotAWorkspace { path: PathBuf },
    #[error("{path:?} holds more than {MAX_FILES} files. Give a smaller folder as workspace_path.")]
    WorkspaceTooLarge { path: PathBuf },
    #[error("{0}")]
    NotEditable(String),
    #[error(transparent)]
    Source(#[from] mindle_sources::Error),
    #[error("Only the person at the window can change a document.")]
    NotTheWindow,
    #[error("`mindle serve` is running, and it has no window. Stop it, then open Mindle.")]
    NoWindow,
    #[error("There is nothing to {0}.")]
    NothingTo(&'static str),
    #[error("That step was left as it is, because someone has changed the note or the file since.")]
    Overtaken,
}

impl Error {
    pub fn is_read_only_folder(&self) -> bool {
        matches!(self, Self::Sidecar(error) if error.is_read_only())
    }
}
