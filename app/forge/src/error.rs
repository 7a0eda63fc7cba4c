/// Each message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Pull requests need GitHub’s `gh`, which is not on the PATH. Install it, and run `gh auth login`.")]
    NoGh,
    #[error("`gh` is not logged in to {0}, or its login has expired. Run `gh auth login --hostname {0}`.")]
    NoLogin(String),
    #[error("`gh` knows no GitHub at {0}. If that is an enterprise host, run `gh auth login --hostname {0}`.")]
    UnknownHost(String),
    #[error("This repository has no remote on GitHub. Add one, or give the pull request’s address.")]
    NoRemote,
    #[error(
        "No branch is checked out here, so it has no pull request. Check one out, or open the pull request by its number."
    )]
    Detached,
    #[error("The branch {branch:?} has no open pull request in {repository}. Push it, and run `gh pr create`.")]
    NoPullRequest { branch: String, repository: String },
    #[error(
        "{0:?} is neither the number of a pull request nor its address, as in https://github.com/owner/name/pull/12."
    )]
    BadAddress(String),
    #[error("GitHub says: {0} Check the name, and that your login may read it: `gh auth status`.")]
    NotFound(String),
    #[error("GitHub’s rate limit is reached. Wait some minutes, and try again. It says: {0}")]
    RateLimited(String),
    #[error(
        "You have a review pending on this pull request, and GitHub takes no other. Submit or discard it at {0}/files."
    )]
    PendingReview(String),
    #[error("GitHub has refused: {0} Check that your login may do this there: `gh auth status`.")]
    Refused(String),
    #[error("{host} gave no answer: {cause} Check the connection, and try again.")]
    NoAnswer { host: String, cause: String },
    #[error("The pull request has been pushed to since this was shown. Look at what will be posted again.")]
    Pushed,
    #[error(
        "A comment, or the review’s own text, is past GitHub’s limit of 65,536 characters. Shorten a note, or leave some out. Nothing was posted."
    )]
    TooLong,
    #[error(
        "{cause} {done} of {all} parts have been posted, and perhaps the next. Your notes are safe, and trying again posts nothing twice."
    )]
    Partly { cause: Box<Error>, done: usize, all: usize },
    #[error("The pull request could not be fetched. Check that `git fetch` works for its repository. {0}")]
    Fetch(mindle_git::Error),
    #[error(transparent)]
    Git(#[from] mindle_git::Error),
    #[error(transparent)]
    Review(#[from] mindle_review::Error),
    #[error(transparent)]
    Library(#[from] mindle_library::Error),
    #[error(transparent)]
    Notes(#[from] mindle_notes::Error),
    #[error(transparent)]
    Storage(#[from] mindle_storage::Error),
}
