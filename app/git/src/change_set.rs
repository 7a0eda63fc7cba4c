//! The paths under a folder that differ between a scope's two ends.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use mindle_sidecar::document_of;
use mindle_storage::DataFolder;

use crate::blobs::Blobs;
use crate::command::Git;
use crate::error::Error;
use crate::repository::{ObjectId, Repository};
use crate::scope::{Head, Scope};
use crate::snapshot::Snapshot;
use crate::{attributes, filters};

const OPTIONS: [&str; 7] = ["-r", "-z", "--raw", "--no-abbrev", "-M", "-l2000", "--ignore-submodules=none"];

pub struct ChangeSet {
    pub repository: Repository,
    pub scope: Scope,
    /// By path, and without sidecars.
    pub paths: Vec<ChangedPath>,
    /// Those that git has in another state than the base does, and so would merge.
    pub sidecars: Vec<PathBuf>,
    /// Where the copies of uncommitted files are made.
    data: DataFolder,
    snapshot: Option<Snapshot>,
    /// Where the base's objects are, if it is a tree that [`ChangeSet::keep`] has made.
    kept_objects: Option<PathBuf>,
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

#[derive(Clone, Debug, PartialEq, Hash)]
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
    pub fn of(data: &DataFolder, folder: &Path, base: Option<&str>, head: Option<&str>) -> Result<Self, Error> {
        let repository = Repository::holding(folder)?;
        let scope = Scope::named(&repository, base, head)?;
        Self::list(data, repository, scope, None, &[folder])
    }

    /// From a tree that was kept in `objects` to the working tree. `name` is the tree's, for the person.
    pub fn since(data: &DataFolder, folder: &Path, tree: ObjectId, objects: &Path, name: &str) -> Result<Self, Error> {
        let repository = Repository::holding(folder)?;
        let scope = Scope::from_tree(&repository, tree, name)?;
        Self::list(data, repository, scope, Some(objects.to_owned()), &[folder])
    }

    /// The same scope as it is now, for these paths alone. A rename is seen only if both its paths are among them.
    pub fn again_for(&self, paths: &[&Path]) -> Result<Self, Error> {
        Self::list(&self.data, self.repository.clone(), self.scope.clone(), self.kept_objects.clone(), paths)
    }

    fn list(
        data: &DataFolder,
        repository: Repository,
        scope: Scope,
        kept_objects: Option<PathBuf>,
        within: &[&Path],
    ) -> Result<Self, Error> {
        let snapshot = match scope.head {
            Head::WorkingTree => Some(Snapshot::take(&repository, data, within)?),
            Head::Staged => Some(Snapshot::of_index(&repository, data)?),
            Head::Commit(_) => None,
        };
        let mut set = Self {
            repository,
            scope,
            paths: Vec::new(),
            sidecars: Vec::new(),
            data: data.clone(),
            snapshot,
            kept_objects,
        };
        let base = set.scope.base.as_str();
        let diff = match &set.scope.head {
            Head::Commit(head) => set.git("diff-tree").with(OPTIONS).with([base, head.as_str()]),
            Head::WorkingTree | Head::Staged => set.git("diff-index").with(OPTIONS).with(["--cached", base]),
        };
        let root = &set.repository.root;
        let mut by_path = parse(&diff.with(["--"]).with(within).bytes()?, root)?;
        for (path, left_out) in set.snapshot.iter().flat_map(|snapshot| &snapshot.left_out) {
            let status = if left_out.is_untracked { Status::Added } else { Status::Modified };
            let unknown = ChangedPath { path: root.join(path), status, before: None, after: None, problem: None };
            by_path.entry(root.join(path)).or_insert(unknown).problem = Some(left_out.reason.clone());
        }
        let sidecars = by_path.extract_if(.., |path, _| document_of(path).is_some());
        set.sidecars = sidecars.filter(|(_, changed)| changed.after.is_some()).map(|(path, _)| path).collect();
        set.paths = by_path.into_values().collect();
        Ok(set)
    }

    /// For the ids of this set's sides, for as long as the set lives.
    pub fn blobs(&self) -> Result<Blobs, Error> {
        Blobs::start(self.git("cat-file"))
    }

    /// The head as a tree that outlives this set. What the repository lacks of it is put in the folder `objects`.
    pub fn keep(&self, objects: &Path) -> Result<ObjectId, Error> {
        match (&self.scope.head, &self.snapshot) {
            (Head::Commit(commit), _) => Ok(commit.clone()),
            (_, snapshot) => snapshot.as_ref().expect("only a commit has none").keep(&self.repository, objects),
        }
    }

    /// Those of its paths that `.gitattributes` marks as `linguist-generated`.
    pub fn generated(&self) -> Result<HashSet<PathBuf>, Error> {
        let paths = self.paths.iter().map(|changed| changed.path.as_path());
        attributes::paths_with(self.repository.git("check-attr"), &self.repository, "linguist-generated", paths)
    }

    /// Fails if what git has of one of these files may not be its contents.
    pub fn refuse_filtered(&self, paths: &[&Path]) -> Result<(), Error> {
        filters::refuse_filtered(&self.repository, &self.data, |name| self.git(name), &self.scope.base, paths)
    }

    /// Whether git would store these bytes of the file at `path` as that blob. It would run the file's filter.
    pub fn stores_as(&self, bytes: &[u8], path: &Path, id: &ObjectId) -> Result<bool, Error> {
        let name = path.strip_prefix(&self.repository.root).unwrap_or(path);
        let hash = self.git("hash-object").with(["--stdin", "--path"]).with([name]).reading(bytes)?;
        Ok(hash.answer()?.as_deref() == Some(id.as_str()))
    }

    /// A blob as it would be in the working tree at `path`, with that file's line ends.
    pub fn checked_out(&self, id: &ObjectId, path: &Path) -> Result<Vec<u8>, Error> {
        self.refuse_filtered(&[path])?;
        let name = path.strip_prefix(&self.repository.root).unwrap_or(path);
        self.git("cat-file").with(["--filters", "--path"]).with([name]).with([id.as_str()]).bytes()
    }

    fn git(&self, name: &'static str) -> Git {
        let git = match &self.snapshot {
            Some(snapshot) => snapshot.git(&self.repository, name),
            None => self.repository.git(name),
        };
        match &self.kept_objects {
            Some(objects) => git.also_reading(objects),
            None => git,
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
        let before = side(old_mode, old_id);
        let after = side(new_mode, new_id);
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
