//! What a repository's files were and are, from the `git` program.
//!
//! Only names and contents are taken from git, never a patch, whose form depends on the person's settings.
//! Nothing under `.git` is written, and nothing is fetched.

mod attributes;
mod blobs;
mod branch;
mod change_set;
mod command;
mod error;
mod filters;
mod location;
mod repository;
mod scope;
mod snapshot;
#[cfg(test)]
mod tests;

pub use blobs::{Blobs, MAX_BLOB_BYTES};
pub use branch::{Branch, Checkouts};
pub use change_set::{ChangeSet, ChangedPath, Kind, Side, Status};
pub use error::Error;
pub use location::{root_of, shared_folder_of};
pub use repository::{Commit, ObjectId, Repository};
pub use scope::{Head, Scope};
