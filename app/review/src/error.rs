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
    #[error("No verdict has been given on these changes, on this branch. Leave that base out.")]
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
    #[error("The {revision:?} version of this file is not text, so it cannot be compared. Give another revision.")]
    RevisionNotText { revision: String },
    #[error("{0}")]
    NotRevertible(&'static str),
    #[error("That works in a folder’s changes. Choose Review Changes first.")]
    OneFile,
    #[error("This file's name is not UTF-8, so no mark can be stored for it. Rename it.")]
    NameNotText,
}
