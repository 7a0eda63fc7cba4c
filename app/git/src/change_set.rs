//! The paths under a folder that differ between a scope's two ends.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use mindle_sidecar::document_of;

use crate::blobs::Blobs;
use crate::command::Git;
use crate::error::Error;
use crate::repository::{ObjectId, Repository};
use crate::scope::{Head, Scope};
use crate::snapshot::Snapshot;

const OPTIONS: [&str; 7] = ["-r", "-z", "--raw", "--no-abbrev", "-M", "-l2000", "--ignore-submodules=none"];

pub struct ChangeSet {
    pub repository: Repository,
    pub scope: Scope,
    /// By path, and without sidecars.
    pub paths: Vec<ChangedPath>,
    snapshot: Option<Snapshot>,
}

#[derive(Clone, Debug, Hash)]
pub struct ChangedPath {
    pub path: PathBuf,
    pub status: Status,
    pub before: Option<Side>,
    pub after: Option<Side>,
    /// Why its sides do not tell all.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Status {
    Added,
    Modified,
    Deleted,
    Renamed { from: PathBuf },
}

#[derive(Clone, Debug, Hash)]
pub struct Side {
    pub kind: Kind,
    /// Of a blob, or of a submodule's commit.
    pub id: ObjectId,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Kind {
    File,
    Executable,
    /// Its contents are its target.
    Symlink,
    Submodule,
}

impl ChangeSet {
    /// `folder` is a real path. Reading the working tree runs the repository's clean filters, as `git status` does.
    pub fn of(folder: &Path, base: Option<&str>, head: Option<&str>) -> Result<Self, Error> {
        let repository = Repository::holding(folder)?;
        let scope = Scope::named(&repository, base, head)?;
        let mut set = Self { repository, scope, paths: Vec::new(), snapshot: None };
        if set.scope.head == Head::WorkingTree {
            set.snapshot = Some(Snapshot::take(&set.repository, folder)?);
        }
        let base = set.scope.base.as_str();
        let diff = match &set.scope.head {
            Head::Commit(head) => set.git("diff-tree").with(OPTIONS).with([base, head.as_str()]),
            Head::WorkingTree | Head::Staged => set.git("diff-index").with(OPTIONS).with(["--cached", base]),
        };
        let root = &set.repository.root;
        let mut by_path = parse(&diff.with(["--"]).with([folder]).bytes()?, root)?;
        for (path, left_out) in set.snapshot.iter().flat_map(|snapshot| &snapshot.left_out) {
            let status = if left_out.is_untracked { Status::Added } else { Status::Modified };
            let unknown = ChangedPath { path: root.join(path), status, before: None, after: None, problem: None };
            by_path.entry(root.join(path)).or_insert(unknown).problem = Some(left_out.reason.clone());
        }
        set.paths = by_path.into_values().filter(|changed| document_of(&changed.path).is_none()).collect();
        Ok(set)
    }

    /// For the ids of this set's sides, for as long as the set lives.
    pub fn blobs(&self) -> Result<Blobs, Error> {
        Blobs::start(self.git("cat-file"))
    }

    fn git(&self, name: &'static str) -> Git {
        match &self.snapshot {
            Some(snapshot) => snapshot.git(&self.repository, name),
            None => self.repository.git(name),
        }
    }
}

/// Each record is `:MODE MODE ID ID STATUS`, a path, and for a rename a second path.
fn parse(raw: &[u8], root: &Path) -> Result<BTreeMap<PathBuf, ChangedPath>, Error> {
    let malformed = || Error::Failed { command: "diff", message: "its list of files cannot be read.".to_owned() };
    let mut fields = raw.split(|&byte| byte == 0);
    let mut by_path = BTreeMap::new();
    while let Some(facts) = fields.next().and_then(|facts| facts.strip_prefix(b":")) {
        let mut next_path = || fields.next().map(|name| root.join(OsStr::from_bytes(name))).ok_or_else(malformed);
        let facts = String::from_utf8_lossy(facts);
        let [old_mode, new_mode, old_id, new_id, letter] = facts.split(' ').collect::<Vec<_>>()[..] else {
            return Err(malformed());
        };
        let status = match letter {
            "A" => Status::Added,
            "D" => Status::Deleted,
            _ if letter.starts_with('R') => Status::Renamed { from: next_path()? },
            _ => Status::Modified,
        };
        let path = next_path()?;
        let problem = (letter == "U").then(|| "It has a conflict, so nothing of it is staged.".to_owned());
        let (before, after) = (side(old_mode, old_id), side(new_mode, new_id));
        by_path.insert(path.clone(), ChangedPath { path, status, before, after, problem });
    }
    Ok(by_path)
}

fn side(mode: &str, id: &str) -> Option<Side> {
    let kind = match mode {
        "000000" => return None,
        "100755" => Kind::Executable,
        "120000" => Kind::Symlink,
        "160000" => Kind::Submodule,
        _ => Kind::File,
    };
    Some(Side { kind, id: ObjectId(id.to_owned()) })
}
