//! What a repository's files were and are, from the `git` program.
//!
//! Only names and contents are taken from git, never a patch, whose form depends on the person's settings.
//! Nothing under `.git` is written, nothing is fetched, and no filter or merge driver is run, but for a commit or a pull
//! request that the person asks for.

mod attributes;
mod blobs;
mod branch;
mod carry;
mod change_set;
mod changed_path;
mod command;
mod committing;
mod error;
mod filters;
mod fork;
mod location;
mod moments;
mod name;
mod not_shown;
mod packs;
mod position;
mod pull_request;
mod refs;
mod repository;
mod scope;
mod scratch;
mod settings;
mod snapshot;
#[cfg(test)]
mod tests;
mod tree_status;

pub use blobs::{Blobs, MAX_BLOB_BYTES};
pub use branch::{Branch, Checkouts};
pub use carry::KeptTree;
pub use change_set::ChangeSet;
pub use changed_path::{ChangedPath, Conflict, Kind, Side, Status};
pub use committing::Committed;
pub use error::Error;
pub use filters::{Filter, is_lfs_pointer};
pub use fork::{Fork, ForkHints};
pub use location::{
    is_inner_worktree, place_in_repository, private_folder_of, project_name, repository_of, root_of, shared_folder_of,
};
pub use moments::{Moment, MomentStore, Pulled};
pub use name::persons_name;
pub use not_shown::{NotShown, Omission};
pub use pull_request::{Fetch, Remote};
pub use refs::TRUNKS;
pub use repository::{Commit, ObjectId, Repository};
pub use scope::{End, Head, Scope, Wanted};
pub use snapshot::MAX_FILES;
