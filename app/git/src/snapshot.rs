//! The working tree as git would stage it, in an index and objects of our own.
//!
//! That is how renames are found among files that were never staged.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_files::Stamp;
use mindle_sidecar::{Store, document_of};

use crate::blobs::MAX_BLOB_BYTES;
use crate::changed_path::ChangedPaths;
use crate::error::Error;
use crate::repository::Repository;
use crate::scratch::{Index, Scratch};
use crate::tree_status::{Dirty, State, TreeStatus};

/// In one change set.
pub const MAX_FILES: usize = 20_000;
const MAX_LOOSE_OBJECTS: usize = 1000;

/// Its paths are from the repository's root.
pub struct Snapshot {
    pub index: Index,
    pub status: TreeStatus,
    /// The paths that have changed and could not be taken.
    pub left_out: BTreeMap<PathBuf, LeftOut>,
    /// Those that were read for it.
    hashed: Vec<(PathBuf, Stamp)>,
}

pub struct LeftOut {
    pub is_untracked: bool,
    pub reason: String,
}

/// How much of the working tree a snapshot is of.
#[derive(Clone, Copy)]
pub enum Extent<'a> {
    /// Outside that folder, it has what is staged.
    Whole(&'a Path),
    /// It has nothing else, so it is small however large the repository is.
    Only(&'a [&'a Path]),
}

impl<'a> Extent<'a> {
    pub fn paths(&'a self) -> &'a [&'a Path] {
        match self {
            Self::Whole(folder) => std::slice::from_ref(folder),
            Self::Only(paths) => paths,
        }
    }
}

impl Snapshot {
    pub fn take(repository: &Repository, scratch: &Arc<Scratch>, extent: Extent<'_>) -> Result<Self, Error> {
        let mut status = TreeStatus::of(repository, extent.paths())?;
        status.dirty.retain(|dirty| !is_sidecar(&repository.root.join(&dirty.path)));
        if status.dirty.len() > MAX_FILES {
            return Err(Error::TooManyFiles(repository.root.join(extent.paths()[0]).components().collect()));
        }
        let (index, mut known) = match extent {
            Extent::Whole(_) => (Index::staged(scratch, repository)?, Vec::new()),
            Extent::Only(_) => {
                (Index::empty(scratch)?, status.tracked().map(|(path, side)| (path, Some(side))).collect())
            }
        };
        let mut left_out = BTreeMap::new();
        let mut fresh = Vec::new();
        let mut hashed = Vec::new();
        for dirty in &status.dirty {
            let metadata = repository.root.join(&dirty.path).symlink_metadata().ok();
            let Some(metadata) = metadata.filter(|_| dirty.state != State::Deleted) else {
                known.push((&dirty.path, None));
                continue;
            };
            let stamp = Stamp::of(&metadata);
            if let Some(side) = scratch.side_of(&dirty.path, stamp).filter(|_| metadata.is_file()) {
                known.push((&dirty.path, Some(side)));
            } else if let Some(reason) = obstacle(dirty, &metadata, &repository.root) {
                left_out.insert(dirty.path.components().collect(), LeftOut::of(dirty, reason));
            } else {
                fresh.push(dirty);
                hashed.push((dirty.path.clone(), stamp));
            }
        }
        index.set(repository, &known.iter().map(|(path, side)| (*path, side.as_ref())).collect::<Vec<_>>())?;
        add(repository, &index, &fresh, &mut left_out)?;
        hashed.retain(|(path, _)| !left_out.contains_key(path));
        Ok(Self { index, status, left_out, hashed })
    }

    /// `uncommitted` is how it differs from the last commit, which tells what its files have come to.
    pub fn remember(&self, scratch: &Scratch, root: &Path, uncommitted: &ChangedPaths) {
        for (path, stamp) in &self.hashed {
            if let Some(side) = uncommitted.get(&root.join(path)).and_then(|changed| changed.after.as_ref()) {
                scratch.remember(path, *stamp, side);
            }
        }
    }
}

impl LeftOut {
    fn of(dirty: &Dirty, reason: String) -> Self {
        Self { is_untracked: dirty.state == State::Untracked, reason }
    }
}

/// A file that only has such a name is a change like any other.
pub fn is_sidecar(path: &Path) -> bool {
    document_of(path).is_some() && path.is_file() && Store::at(path.to_owned()).load().is_ok()
}

/// git gives up on all files for one that it cannot take, so that one is found by halves.
fn add(
    repository: &Repository,
    index: &Index,
    files: &[&Dirty],
    left_out: &mut BTreeMap<PathBuf, LeftOut>,
) -> Result<(), Error> {
    let update = |files: &[&Dirty]| {
        let git = index.git(repository, "update-index").with(["--add", "--remove", "--replace", "-z", "--stdin"]);
        let git = if files.len() > MAX_LOOSE_OBJECTS { git.writing_one_pack() } else { git };
        git.fed(files.iter().map(|dirty| dirty.path.as_path()))?.bytes()
    };
    if files.is_empty() {
        return Ok(());
    }
    match (update(files), files) {
        (Ok(_), _) => Ok(()),
        // Then no file is to blame.
        (Err(Error::Failed { message, command }), _) if message.contains("No space left") => {
            Err(Error::Failed { command, message })
        }
        (Err(Error::Failed { message, .. }), [only]) => {
            let cause =
                message.lines().next().unwrap_or_default().trim_start_matches("fatal: ").trim_start_matches("error: ");
            left_out.insert(only.path.clone(), LeftOut::of(only, format!("git cannot read it: {cause}.")));
            Ok(())
        }
        (Err(Error::Failed { .. }), _) => {
            files.chunks(files.len().div_ceil(2)).try_for_each(|half| add(repository, index, half, left_out))
        }
        (Err(error), _) => Err(error),
    }
}

/// What git cannot take, or would take very long over.
pub fn obstacle(dirty: &Dirty, metadata: &Metadata, root: &Path) -> Option<String> {
    if dirty.state == State::SubmoduleWithEdits {
        return Some("This submodule has changes that are not committed. Review its folder to see them.".to_owned());
    } else if metadata.is_dir() {
        return (dirty.state == State::Untracked)
            .then(|| "It is a repository of its own. Review its folder to see it.".to_owned());
    } else if metadata.is_symlink() {
        return None;
    } else if !metadata.is_file() {
        return Some("It is no longer an ordinary file.".to_owned());
    } else if metadata.len() > MAX_BLOB_BYTES {
        return Some(Error::TooLarge.to_string());
    }
    File::open(root.join(&dirty.path)).err().map(|cause| format!("It cannot be read: {cause}."))
}
