use std::io;
use std::path::PathBuf;

/// Each message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Cannot run git: {0}. Install it, or put it on the PATH.")]
    NoGit(io::Error),
    #[error("{0:?} is not in a git repository. Give one that is, or one of its files.")]
    NoRepository(PathBuf),
    #[error("This repository has no revision {0:?}. `git branch --all` and `git log` list those that it has.")]
    NoSuchRevision(String),
    #[error("{0:?} is a range, which has a head of its own. Leave the head out.")]
    RangeWithHead(String),
    #[error("A {0} is in progress here, so the files are half one thing and half another. Finish it, or abort it.")]
    InProgress(&'static str),
    #[error("This is a shallow clone, which lacks the history for {0}. Run `git fetch --unshallow`, or give a base.")]
    Shallow(String),
    #[error("{0:?} has more than {limit} files to review. Review a folder inside it, or ignore those that are generated.", limit = crate::MAX_FILES)]
    TooManyFiles(PathBuf),
    #[error("The files of that round or turn can no longer be read. Choose another scope. {0}")]
    KeptTreeGone(Box<Error>),
    #[error("{0} and {1} have no commit in common. Give a base.")]
    Unrelated(String, String),
    #[error("git lacks its contents, as a partial clone may. Mindle fetches nothing; `git show` of the file does.")]
    MissingObject,
    #[error("It has more than {} MB, which is too large to compare.", crate::MAX_BLOB_BYTES >> 20)]
    TooLarge,
    #[error("More than {} MB of files have changed. Ignore those that are generated.", crate::moments::MAX_COPIED_BYTES >> 20)]
    TooMuchToCopy,
    #[error("git passes {0:?} through a filter, such as LFS, which Mindle does not run. Use `git restore` for it.")]
    Filtered(PathBuf),
    #[error("HEAD has moved since you saw these files, so nothing was committed. Review them again.")]
    HeadMoved,
    #[error("git or one of its hooks refused, so nothing was committed.\n\n{0}")]
    CommitRefused(String),
    #[error(
        "{0:?} goes through a filter, and has changed since you saw it, so nothing was committed. Review it again."
    )]
    FilterInDoubt(PathBuf),
    #[error("`git {command}` failed: {message}")]
    Failed { command: &'static str, message: String },
    #[error("Cannot exchange data with git: {0}. Check that the data folder has room.")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Storage(#[from] mindle_storage::Error),
}
