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
    #[error(
        "A round is compared with another, or with the files as they are. Give it as the base, and as the head a round or nothing."
    )]
    VerdictWithHead,
    #[error("This branch has no files stored for {0:?}. `mindle history` lists its rounds, from `round:1` on.")]
    NoSuchRound(String),
    #[error(
        "No recorded turn has changed anything here, on this branch. `mindle turns` lists them, and says if none are recorded."
    )]
    NoTurn,
    #[error(
        "There is no such turn, or it is no longer kept. `mindle turns` lists them; give one as `turn:3`, with no head."
    )]
    NoSuchTurn,
    #[error("What that turn changed was not recorded. {0}")]
    TurnNotRecorded(String),
    #[error("{0:?} is gone: it has been removed or moved. Close this tab.")]
    Gone(PathBuf),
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
    #[error("{0}")]
    NothingToCommit(&'static str),
    #[error("That works in a folder’s changes. Choose Review Changes first.")]
    OneFile,
    #[error("This file's name is not UTF-8, so no mark can be stored for it. Rename it.")]
    NameNotText,
}

impl Error {
    /// The round or the turn that a scope starts from is not there, or no longer.
    pub fn lacks_round(&self) -> bool {
        matches!(
            self,
            Self::NoVerdict
                | Self::NoSuchRound(_)
                | Self::NoTurn
                | Self::NoSuchTurn
                | Self::Git(mindle_git::Error::KeptTreeGone(_))
        )
    }
}
