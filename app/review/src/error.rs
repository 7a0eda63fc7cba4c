use std::io;
use std::path::PathBuf;

/// Each message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Git(#[from] mindle_git::Error),
    #[error(transparent)]
    Library(#[from] mindle_library::Error),
    #[error(transparent)]
    Storage(#[from] mindle_storage::Error),
    #[error("No verdict has been given on this folder's changes. Leave that base out.")]
    NoVerdict,
    #[error("`verdict` is compared with the files as they are. Give it as the base, and leave the head out.")]
    VerdictWithHead,
    #[error("What you last gave a verdict on can no longer be read. Choose another scope. {0}")]
    VerdictGone(mindle_git::Error),
    #[error(
        "{folder:?} has more than {limit} files to review. Review a folder inside it, or ignore those that are generated."
    )]
    TooManyFiles { folder: PathBuf, limit: usize },
    #[error(
        "Something has changed that you have not been shown, so nothing was sent or written. Look at it, and try again."
    )]
    Moved,
    #[error("{0}")]
    NotRevertible(&'static str),
    #[error("Cannot write {path:?}: {cause}. Check its permissions and the free space.")]
    Unwritable { path: PathBuf, cause: io::Error },
}
