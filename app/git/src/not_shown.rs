//! What differs and is not among a change set's files.

use std::fmt;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub struct NotShown {
    pub path: PathBuf,
    pub why: Omission,
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    Committed,
    Staged,
    Unwatched,
    Sidecar,
    SelfIgnoring,
}

impl Omission {
    /// The branch may do something else than its files show. The others are everyday matters.
    pub fn is_grave(self) -> bool {
        matches!(self, Self::Committed | Self::Staged | Self::Unwatched)
    }
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Committed => {
                "The last commit changes it, and the working tree takes that back. Until that is committed too, the change is what will be merged."
            }
            Self::Staged => "A change to it is staged that the working tree does not have.",
            Self::Unwatched => {
                "It differs on disk, and git has been told not to look at it, with assume-unchanged or skip-worktree."
            }
            Self::Sidecar => "It holds Mindle's notes, and git has it staged or committed.",
            Self::SelfIgnoring => "Its own .gitignore hides this folder from git.",
        })
    }
}
