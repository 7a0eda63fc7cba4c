use std::path::PathBuf;

/// Each message names the cause and the remedy, and reads the same in the window, a shell and a tool result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Library(#[from] mindle_library::Error),
    #[error(transparent)]
    Source(#[from] mindle_sources::Error),
    #[error(transparent)]
    Storage(#[from] mindle_storage::Error),
    #[error(transparent)]
    Git(#[from] mindle_git::Error),
    #[error(transparent)]
    Set(mindle_review::Error),
    #[error("{path:?} is a file, and base and head are for a folder. Leave them out, or give its folder.")]
    EndsOfFile { path: PathBuf },
    #[error("{path:?} is not open in Mindle. Call open_file with this path first.")]
    NotOpen { path: PathBuf },
    #[error("{path:?} is not in a folder that the person has opened. Ask them to open it with `mindle FOLDER`.")]
    FolderNotOpen { path: PathBuf },
    #[error("{path:?} is neither a tab nor a folder that is open in Mindle, so there is nothing to close.")]
    NothingToClose { path: PathBuf },
    #[error(
        "{path:?} is outside your project, so its text waits for the person. \
     Ask them to press Allow above it in Mindle, or to write a note on it."
    )]
    Withheld { path: PathBuf },
    #[error(
        "That is no version of {path:?}, and git's revisions are only for files in your project or an open folder. \
     Leave base and head out, or name one of Mindle's own versions."
    )]
    OnlyVersions { path: PathBuf },
    #[error("That tab has been closed. Open the file again.")]
    TabClosed,
    #[error("{path:?}, or its sidecar, leads outside what this connection may reach. Ask the person for more access.")]
    OutsideGrant { path: PathBuf },
    #[error(
        "{path:?} is not a workspace that the person has opened or granted, and holds no open file. \
         Ask them to open it with `mindle FOLDER`, or give another workspace_path."
    )]
    NotAWorkspace { path: PathBuf },
    #[error("{path:?} is no project. Give a project's folder as workspace_path, or call list_open_files.")]
    NotAProject { path: PathBuf },
    #[error("`mindle serve` is running, and it has no window. Stop it, then open Mindle.")]
    NoWindow,
    #[error("Only the person can ask for that.")]
    NotForAgents,
}

impl From<mindle_notes::Error> for Error {
    fn from(error: mindle_notes::Error) -> Self {
        Self::Library(error.into())
    }
}

impl From<mindle_review::Error> for Error {
    fn from(error: mindle_review::Error) -> Self {
        match error {
            mindle_review::Error::Library(error) => Self::Library(error),
            other => Self::Set(other),
        }
    }
}

impl Error {
    pub fn is_read_only_folder(&self) -> bool {
        matches!(self, Self::Library(mindle_library::Error::Sidecar(error)) if error.is_read_only())
    }

    /// Nothing is wrong; there was only nothing to do, or no way to do it here.
    pub fn is_remark(&self) -> bool {
        use mindle_library::Error::{NotEditable, Note, NothingTo, Overtaken};
        let Self::Library(error) = self else { return false };
        matches!(error, NothingTo(_) | Overtaken | NotEditable(_) | Note(mindle_notes::Error::NothingTo(_)))
    }

    /// The file no longer holds what was shown.
    pub fn is_moved(&self) -> bool {
        matches!(self, Self::Library(mindle_library::Error::Moved) | Self::Set(mindle_review::Error::Moved))
    }
}
