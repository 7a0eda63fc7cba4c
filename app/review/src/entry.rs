//! One path of a change set, and the way to its contents.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_document::VersionId;
use mindle_files::{open_regular, read_at_most};
use mindle_git::{Blobs, ChangeSet, ChangedPath, Filter, Kind, MAX_BLOB_BYTES, ObjectId};
use mindle_survey::has_generated_name;

use crate::error::Error;

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Status {
    Added,
    Modified,
    Deleted,
    Renamed {
        from: PathBuf,
    },
    /// It is in no repository, and Mindle has no earlier version of it.
    Unknown,
    /// It is listed only for its notes.
    Unchanged,
}

impl Status {
    /// As agents and scripts get it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Deleted => "deleted",
            Self::Renamed { .. } => "renamed",
            Self::Modified | Self::Unknown | Self::Unchanged => "modified",
        }
    }
}

/// What has become of a file that differed in a scope, and no longer does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// The base has it as it was, as after a commit.
    Absorbed,
    Removed,
    /// It has changed, and is now as the base has it.
    Changed,
}

pub struct Entry {
    pub path: PathBuf,
    pub status: Status,
    /// Why its sides do not tell all.
    pub problem: Option<String>,
    /// By its name or its attributes. Its header may say so too.
    pub is_generated: bool,
    /// The working tree has it otherwise than the last commit.
    pub is_uncommitted: bool,
    /// It differed when the review was asked for, and no longer does.
    pub withdrawn: Option<Fate>,
    pub(crate) filter: Option<Filter>,
    pub(crate) conflict: Option<Conflict>,
    /// The same for as long as what the file holds is, whatever it is compared with.
    pub content: String,
    pub(crate) before: Option<StoredSide>,
    pub(crate) after: Option<StoredSide>,
}

/// Two entries with the same key would be shown the same.
#[derive(PartialEq, Hash)]
pub struct EntryKey<'a> {
    path: &'a Path,
    status: &'a Status,
    base: String,
    content: &'a str,
}

/// As [`mindle_git::Conflict`].
pub(crate) struct Conflict {
    pub of_round: Option<StoredSide>,
}

pub(crate) struct StoredSide {
    pub kind: Kind,
    pub id: String,
    pub place: Place,
}

pub(crate) enum Place {
    Git(Arc<ChangeSet>, ObjectId),
    Memory(String),
    Disk(PathBuf),
}

impl Entry {
    pub(crate) fn new(path: PathBuf, status: Status, [before, after]: [Option<StoredSide>; 2]) -> Self {
        Self {
            is_generated: has_generated_name(&path),
            path,
            status,
            problem: None,
            is_uncommitted: false,
            withdrawn: None,
            filter: None,
            conflict: None,
            content: name_of(&after),
            before,
            after,
        }
    }

    pub(crate) fn of_git(set: &Arc<ChangeSet>, changed: &ChangedPath) -> Self {
        let status = match &changed.status {
            mindle_git::Status::Added => Status::Added,
            mindle_git::Status::Modified => Status::Modified,
            mindle_git::Status::Deleted => Status::Deleted,
            mindle_git::Status::Renamed { from } => Status::Renamed { from: from.clone() },
        };
        let stored = |side: &Option<mindle_git::Side>| {
            let side = side.as_ref()?;
            let place = Place::Git(set.clone(), side.id.clone());
            Some(StoredSide { kind: side.kind, id: side.id.as_str().to_owned(), place })
        };
        let entry = Self {
            is_generated: changed.is_generated || has_generated_name(&changed.path),
            is_uncommitted: changed.is_uncommitted,
            filter: changed.filter,
            conflict: changed.conflict.as_ref().map(|conflict| Conflict { of_round: stored(&conflict.of_round) }),
            ..Self::new(changed.path.clone(), status, [&changed.before, &changed.after].map(stored))
        };
        match &changed.problem {
            Some(problem) => entry.with_problem(problem.clone()),
            None => entry,
        }
    }

    /// It was not read, so its size and time stand for what it holds.
    pub(crate) fn with_problem(self, problem: String) -> Self {
        let stamp = self.path.symlink_metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok()));
        Self { content: format!("{} {stamp:?}", self.content), problem: Some(problem), ..self }
    }

    pub(crate) fn base(&self) -> String {
        name_of(&self.before)
    }

    pub fn key(&self) -> EntryKey<'_> {
        EntryKey { path: &self.path, status: &self.status, base: self.base(), content: &self.content }
    }

    /// Its path leads to another file, so it cannot have notes of its own.
    pub fn is_symlink(&self) -> bool {
        self.after.as_ref().is_some_and(|side| side.kind == Kind::Symlink)
    }

    /// It is there at the later end, and is no symlink or submodule.
    pub fn is_file(&self) -> bool {
        self.after.as_ref().is_some_and(|side| matches!(side.kind, Kind::File | Kind::Executable))
    }

    pub fn old_path(&self) -> Option<&Path> {
        if let Status::Renamed { from } = &self.status { Some(from) } else { None }
    }

    /// What an LFS pointer of one of its sides stands for, if that is on this machine.
    pub(crate) fn lfs_contents(&self, pointer: &[u8]) -> Option<Vec<u8>> {
        let Place::Git(set, _) = &self.before.as_ref().or(self.after.as_ref())?.place else { return None };
        read_file(&set.repository.lfs_object(pointer)?).ok()
    }

    pub(crate) fn is_within(&self, paths: &[PathBuf]) -> bool {
        let old_path = self.old_path().unwrap_or(&self.path);
        paths.iter().any(|path| self.path.starts_with(path) || old_path.starts_with(path))
    }
}

fn name_of(side: &Option<StoredSide>) -> String {
    name_of_content(side.as_ref().map(|side| (side.kind, &*side.id)))
}

/// As [`Entry::content`], from a kind of file and its id.
pub(crate) fn name_of_content(side: Option<(Kind, &str)>) -> String {
    side.map_or("nothing".to_owned(), |(kind, id)| format!("{kind:?} {id}"))
}

/// Reads many sides with few processes.
#[derive(Default)]
pub struct Reader {
    last: Option<(Arc<ChangeSet>, Blobs)>,
}

impl Reader {
    /// A submodule reads as its commit, and a symlink as its target.
    pub(crate) fn read(&mut self, side: &Option<StoredSide>) -> Result<Vec<u8>, Error> {
        let Some(side) = side else { return Ok(Vec::new()) };
        match &side.place {
            _ if side.kind == Kind::Submodule => Ok(side.id.clone().into_bytes()),
            Place::Memory(text) => Ok(text.clone().into_bytes()),
            Place::Disk(path) => {
                let bytes = read_file(path)?;
                if VersionId::of(&bytes).to_string() == side.id { Ok(bytes) } else { Err(Error::Moved) }
            }
            Place::Git(set, id) => {
                let mut blobs = match self.last.take() {
                    Some((last_set, blobs)) if Arc::ptr_eq(&last_set, set) => blobs,
                    _ => set.blobs()?,
                };
                let bytes = blobs.read(id)?;
                // It is kept only after a read that worked, since one that failed may mean that it has ended.
                self.last = Some((set.clone(), blobs));
                Ok(bytes)
            }
        }
    }
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = open_regular(path).and_then(|file| read_at_most(&file, MAX_BLOB_BYTES));
    Ok(bytes.map_err(|cause| mindle_library::Error::reading(path, cause))?)
}
