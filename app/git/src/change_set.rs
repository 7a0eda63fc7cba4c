//! The paths under a folder that differ between a scope's two ends.

use std::collections::{BTreeSet, HashMap, HashSet};

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_sidecar::{Sidecar, document_of};
use mindle_storage::DataFolder;

use crate::attributes::values_of;
use crate::blobs::Blobs;
use crate::carry::Merge;
use crate::changed_path::{ChangedPath, ChangedPaths, Side, Status, differences};
use crate::command::{Git, both, records};
use crate::error::Error;
use crate::filters::{self, Filter};
use crate::not_shown::{NotShown, Omission};
use crate::packs;
use crate::repository::{Commit, ObjectId, Repository};
use crate::scope::{Head, Scope, Wanted};
use crate::scratch::{Index, Scratch};
use crate::settings::Settings;
use crate::snapshot::{Extent, MAX_FILES, Snapshot};

const GENERATED: &str = "linguist-generated";

/// The system limits the length of a command.
const PATHS_IN_A_COMMAND: usize = 200;

pub struct ChangeSet {
    pub repository: Repository,
    pub scope: Scope,
    /// By path, and without sidecars.
    pub paths: Vec<ChangedPath>,
    /// The gravest first.
    pub not_shown: Vec<NotShown>,
    /// The files that the working tree has otherwise than the last commit. None, unless the scope ends there.
    pub uncommitted: BTreeSet<PathBuf>,
    pub(crate) scratch: Arc<Scratch>,
    /// The head, unless that is stored.
    index: Option<Index>,
}

impl ChangeSet {
    /// `folder` is a real path, and may be one file's. The files that have not changed since an `earlier` set are not read again.
    pub fn of(data: &DataFolder, folder: &Path, wanted: &Wanted<'_>, earlier: Option<&Self>) -> Result<Self, Error> {
        let repository = Repository::holding(folder.parent().filter(|_| folder.is_file()).unwrap_or(folder))?;
        let scratch = Scratch::reading(data, &repository, &wanted.kept_objects, earlier.map(|set| &set.scratch))?;
        let extent = Extent::Whole(repository.relative(folder));
        let (scope, snapshot) = both(
            || Scope::of(&repository, &scratch, wanted),
            || wanted.ends_in_working_tree().then(|| Snapshot::take(&repository, &scratch, extent)).transpose(),
        );
        let mut set = Self::list(repository, scratch, scope?, snapshot?, extent.paths())?;
        set.not_shown.retain(|left_out| data.inner_path(&left_out.path).is_none());
        if set.paths.len() > MAX_FILES { Err(Error::TooManyFiles(folder.to_owned())) } else { Ok(set) }
    }

    /// From this set's head to what that would be without the step between two kept trees.
    ///
    /// With the files in which later work conflicts with that. They have git's markers.
    pub fn without(&self, [before, after]: [&ObjectId; 2], folder: &Path) -> Result<(Self, Vec<PathBuf>), Error> {
        let now = self.head_tree()?;
        let merge = Merge { repository: &self.repository, scratch: &self.scratch };
        let (merged, conflicting) =
            merge.with_markers(after, &now, before).map_err(|cause| Error::KeptTreeGone(cause.into()))?;
        let scope = Scope { base: now, head: Head::Stored(merged), is_from_kept: true, ..self.scope.clone() };
        let set = Self::list(
            self.repository.clone(),
            self.scratch.clone(),
            scope,
            None,
            &[self.repository.relative(folder)],
        )?;
        let conflicts = conflicting.into_keys().map(|name| self.repository.root.join(name));
        Ok((set, conflicts.filter(|path| path.starts_with(folder)).collect()))
    }

    /// How a kept tree differs from the base, without sidecars.
    pub fn differences_to(&self, tree: &ObjectId, folder: &Path) -> Result<Vec<ChangedPath>, Error> {
        let diff = || self.git("diff-tree").with([self.scope.base.as_str(), tree.as_str()]);
        let mut all = differences(diff, &[self.repository.relative(folder)], &self.repository.root)?;
        all.retain(|path, _| document_of(path).is_none());
        Ok(all.into_values().collect())
    }

    /// Those of these files that the base has.
    pub fn sides_at_base(&self, paths: &[&Path]) -> Result<HashMap<PathBuf, Side>, Error> {
        let mut sides = HashMap::new();
        for paths in paths.chunks(PATHS_IN_A_COMMAND) {
            let list = self.git("ls-tree").with(["-r", "-z", self.scope.base.as_str(), "--"]);
            let listed = list.with(paths.iter().map(|path| self.repository.relative(path))).bytes()?;
            let found = records(&listed).filter_map(Side::parse_in_tree);
            sides.extend(found.map(|(side, name)| (self.repository.root.join(name), side)));
        }
        Ok(sides)
    }

    fn head_tree(&self) -> Result<ObjectId, Error> {
        match (&self.index, &self.scope.head) {
            (Some(index), _) => index.write_tree(&self.repository),
            (None, Head::Stored(stored)) => Ok(stored.clone()),
            (None, _) => unreachable!("every other head has an index"),
        }
    }

    /// The working tree as it is now, for these paths alone. A rename is seen only if both its paths are among them.
    pub fn again_for(&self, paths: &[&Path]) -> Result<Self, Error> {
        let mut repository = self.repository.clone();
        repository.settings = Settings::of(&repository.root)?;
        let within: Vec<_> = paths.iter().map(|path| repository.relative(path)).collect();
        let snapshot = Snapshot::take(&repository, &self.scratch, Extent::Only(&within))?;
        Self::list(repository, self.scratch.clone(), self.scope.clone(), Some(snapshot), &within)
    }

    fn list(
        repository: Repository,
        scratch: Arc<Scratch>,
        scope: Scope,
        snapshot: Option<Snapshot>,
        within: &[&Path],
    ) -> Result<Self, Error> {
        if let Some(operation) =
            scope.operation.filter(|_| snapshot.as_ref().is_some_and(|own| own.status.has_conflicts))
        {
            return Err(Error::InProgress(operation));
        }
        let staged = (scope.head == Head::Staged).then(|| Index::staged(&scratch, &repository)).transpose()?;
        let mut set = Self {
            repository,
            scope,
            paths: Vec::new(),
            not_shown: Vec::new(),
            uncommitted: BTreeSet::new(),
            scratch,
            index: None,
        };
        let index = snapshot.as_ref().map(|snapshot| &snapshot.index).or(staged.as_ref());
        let last_commit = set.scope.commit.as_ref().filter(|commit| snapshot.is_some() && **commit != set.scope.base);
        let (by_path, uncommitted) = both(
            || set.compare(&set.scope.base, index, within),
            || last_commit.map(|commit| set.compare(commit, index, within)).transpose(),
        );
        let (mut by_path, uncommitted) = match (by_path, uncommitted?) {
            (Err(cause), _) if set.scope.is_from_kept => return Err(Error::KeptTreeGone(cause.into())),
            (by_path, uncommitted) => (by_path?, uncommitted),
        };
        if let Some(snapshot) = &snapshot {
            set.take_in(snapshot, uncommitted.as_ref().unwrap_or(&by_path), &by_path, within)?;
            set.add_left_out(snapshot, &mut by_path);
        }
        set.index = snapshot.map(|snapshot| snapshot.index).or(staged);
        set.add_conflicts(&mut by_path, within)?;
        set.take_out_sidecars(&mut by_path)?;
        set.paths = by_path.into_values().collect();
        set.describe_paths()?;
        set.not_shown.sort_by(|one, other| (one.why, &one.path).cmp(&(other.why, &other.path)));
        Ok(set)
    }

    fn compare(&self, base: &ObjectId, index: Option<&Index>, within: &[&Path]) -> Result<ChangedPaths, Error> {
        let diff = || match (index, &self.scope.head) {
            (Some(index), _) => {
                index.git(&self.repository, "diff-index").with(["--cached", "--ita-invisible-in-index", base.as_str()])
            }
            (None, Head::Stored(head)) => self.git("diff-tree").with([base.as_str(), head.as_str()]),
            (None, _) => unreachable!("every other head has an index"),
        };
        differences(diff, within, &self.repository.root)
    }

    /// Finds out what is uncommitted, and what differs though it is not `listed`.
    fn take_in(
        &mut self,
        snapshot: &Snapshot,
        uncommitted: &ChangedPaths,
        listed: &ChangedPaths,
        within: &[&Path],
    ) -> Result<(), Error> {
        let root = &self.repository.root;
        snapshot.remember(&self.scratch, root, uncommitted);
        let is_listed = all_paths_of(listed);
        let mut hidden: Vec<_> =
            uncommitted.values().filter(|changed| !is_listed.contains(changed.earlier_path())).collect();
        if !hidden.is_empty() && self.scope.is_from_kept {
            // What was uncommitted in the last round and still is has been shown.
            let of_branch = self.compare(self.scope.trusted_base(), Some(&snapshot.index), within)?;
            let then = self.scope.kept_commit.as_ref();
            let then =
                then.and_then(|commit| self.compare(commit, Some(&snapshot.index), within).ok()).unwrap_or_default();
            hidden.retain(|changed| {
                let is_as_committed = |own: &ChangedPath| own.before == changed.before;
                let has_been_shown = |own| is_as_committed(own) || then.get(&changed.path).is_some_and(is_as_committed);
                !of_branch.get(&changed.path).is_some_and(has_been_shown)
            });
        }
        let is_uncommitted = all_paths_of(uncommitted);
        let staged = snapshot
            .status
            .staged
            .keys()
            .map(|path| root.join(path))
            .filter(|path| !is_uncommitted.contains(path.as_path()));
        let named = |paths: &[PathBuf], why| {
            paths.iter().map(|path| NotShown { path: root.join(path), why }).collect::<Vec<_>>()
        };
        self.not_shown = [
            hidden
                .iter()
                .map(|changed| NotShown { path: changed.earlier_path().to_owned(), why: Omission::Committed })
                .collect(),
            staged.map(|path| NotShown { path, why: Omission::Staged }).collect(),
            named(&snapshot.status.unwatched, Omission::Unwatched),
            named(&snapshot.status.self_ignoring, Omission::SelfIgnoring),
        ]
        .concat();
        let left_out = snapshot.left_out.keys().map(|path| root.join(path));
        self.uncommitted = uncommitted.keys().cloned().chain(left_out).collect();
        Ok(())
    }

    fn add_left_out(&self, snapshot: &Snapshot, by_path: &mut ChangedPaths) {
        for (path, left_out) in &snapshot.left_out {
            let path = self.repository.root.join(path);
            let status = if left_out.is_untracked { Status::Added } else { Status::Modified };
            let changed = by_path.entry(path.clone()).or_insert_with(|| ChangedPath::new(path, status, [None, None]));
            changed.problem = Some(left_out.reason.clone());
        }
    }

    /// One that was settled by dropping the round's work does not differ from the base, and must still be seen.
    fn add_conflicts(&self, by_path: &mut ChangedPaths, within: &[&Path]) -> Result<(), Error> {
        let is_within = |name: &Path| within.iter().any(|folder| *folder == Path::new(".") || name.starts_with(folder));
        for (name, conflict) in self.scope.conflicts.iter().filter(|(name, _)| is_within(name)) {
            let path = self.repository.root.join(name);
            if let Some(changed) =
                by_path.values_mut().find(|changed| changed.path == path || changed.earlier_path() == path)
            {
                changed.conflict = Some(conflict.clone());
                continue;
            }
            let side = self.sides_at_base(&[&path])?.remove(&path);
            let (status, before) = if side.is_some() {
                (Status::Modified, side.clone())
            } else {
                (Status::Deleted, conflict.of_round.clone())
            };
            if before.is_some() {
                by_path.insert(
                    path.clone(),
                    ChangedPath { conflict: Some(conflict.clone()), ..ChangedPath::new(path, status, [before, side]) },
                );
            }
        }
        Ok(())
    }

    /// Only what parses as one is a sidecar. A file that was renamed to one is gone all the same.
    fn take_out_sidecars(&mut self, by_path: &mut ChangedPaths) -> Result<(), Error> {
        let named: Vec<_> = by_path.keys().filter(|path| document_of(path).is_some()).cloned().collect();
        if named.is_empty() {
            return Ok(());
        }
        let mut blobs = self.blobs()?;
        let mut holds_notes = |side: &Option<Side>| {
            side.iter().all(|side| blobs.read(&side.id).is_ok_and(|bytes| Sidecar::parse(&bytes).is_ok()))
        };
        for path in named {
            let changed = &by_path[&path];
            if changed.problem.is_some() || !holds_notes(&changed.after) {
                continue;
            }
            let was_sidecar = document_of(changed.earlier_path()).is_some() && holds_notes(&changed.before);
            if !was_sidecar && changed.earlier_path() == path {
                continue;
            }
            let Some(changed) = by_path.remove(&path) else { continue };
            self.uncommitted.remove(&path);
            self.not_shown.extend(changed.after.is_some().then_some(NotShown { path, why: Omission::Sidecar }));
            if !was_sidecar {
                let gone = changed.earlier_path().to_owned();
                by_path.insert(gone.clone(), ChangedPath::new(gone, Status::Deleted, [changed.before, None]));
            }
        }
        Ok(())
    }

    fn describe_paths(&mut self) -> Result<(), Error> {
        if self.paths.is_empty() {
            return Ok(());
        }
        let paths = self.paths.iter().map(|changed| changed.path.as_path());
        let [filters, mut generated] =
            values_of(self.repository.git("check-attr"), &self.repository, ["filter", GENERATED], paths)?;
        if !generated.is_empty() {
            // A change cannot fold itself, by a new attribute or by a new name.
            let in_base = Index::of_tree(&self.scratch, &self.repository, self.scope.trusted_base())?;
            let check = in_base.git(&self.repository, "check-attr").with(["--cached"]);
            let marked: Vec<_> = self.paths.iter().filter(|changed| generated.contains_key(&changed.path)).collect();
            let [was_generated] =
                values_of(check, &self.repository, [GENERATED], marked.iter().map(|changed| changed.earlier_path()))?;
            for changed in marked.iter().filter(|changed| !was_generated.contains_key(changed.earlier_path())) {
                generated.remove(&changed.path);
            }
        }
        for changed in &mut self.paths {
            changed.is_uncommitted = self.uncommitted.contains(&changed.path);
            changed.is_generated = generated.contains_key(&changed.path);
            changed.filter =
                filters.get(&changed.path).map(|name| if name == "lfs" { Filter::Lfs } else { Filter::Other });
        }
        Ok(())
    }

    /// For the ids of this set's sides, for as long as the set lives.
    pub fn blobs(&self) -> Result<Blobs, Error> {
        Blobs::start(self.git("cat-file"))
    }

    /// What any file holds at the base, or else at the head. `None` if it is not there.
    pub fn contents_of(&self, path: &Path, at_base: bool) -> Option<Vec<u8>> {
        let (git, tree) = match (&self.index, &self.scope.head) {
            _ if at_base => (self.git("cat-file"), self.scope.base.as_str()),
            (Some(index), _) => (index.git(&self.repository, "cat-file"), ":0"),
            (None, Head::Stored(stored)) => (self.git("cat-file"), stored.as_str()),
            (None, _) => return None,
        };
        Blobs::start(git).ok()?.read_in(&ObjectId(tree.to_owned()), self.repository.relative(path)).ok()
    }

    /// The commit that its head is, or stands on.
    pub fn commit(&self) -> Option<&ObjectId> {
        match &self.scope.head {
            Head::Stored(commit) if !self.scope.is_from_kept => Some(commit),
            _ => self.scope.commit.as_ref(),
        }
    }

    /// The oldest first: the branch's own, or those of a range. Of more than `limit`, the newest.
    pub fn commits(&self, limit: usize) -> Result<Vec<Commit>, Error> {
        let Some(head) = self.commit() else { return Ok(Vec::new()) };
        let fork =
            self.scope.fork.as_ref().filter(|_| self.scope.is_from_kept || !matches!(self.scope.head, Head::Stored(_)));
        let mut commits =
            self.repository.commits(head, Some(fork.map_or(&self.scope.base, |fork| &fork.commit)), limit)?;
        commits.reverse();
        Ok(commits)
    }

    /// The head as a tree that outlives this set, and the branch's commits too.
    ///
    /// The folder `objects` gets all of it that is neither where the branch began nor in the tree that was kept `before`.
    pub fn keep(&self, objects: &Path, before: Option<&ObjectId>) -> Result<ObjectId, Error> {
        let tree = self.head_tree()?;
        let is_there = |id: &&ObjectId| self.git("cat-file").with(["-e", id.as_str()]).bytes().is_ok();
        let fork = self.scope.fork.as_ref().map_or(self.scope.trusted_base(), |fork| &fork.commit);
        packs::write(self.git("pack-objects"), &tree, before.filter(is_there).into_iter().chain([fork]), objects)?;
        Ok(tree)
    }

    /// Fails if what git has of one of these files may not be its contents.
    pub fn refuse_filtered(&self, paths: &[&Path]) -> Result<(), Error> {
        filters::refuse_filtered(&self.repository, &self.scratch, &self.scope.base, paths)
    }

    /// Whether git would store these bytes of the file at `path` as that blob.
    pub fn stores_as(&self, bytes: &[u8], path: &Path, id: &ObjectId) -> Result<bool, Error> {
        let hash = self.git("hash-object").with(["--stdin", "--path"]).with([self.repository.relative(path)]);
        Ok(hash.reading(bytes)?.answer()?.as_deref() == Some(id.as_str()))
    }

    /// A blob as it would be in the working tree at `path`, with that file's line ends.
    pub fn checked_out(&self, id: &ObjectId, path: &Path) -> Result<Vec<u8>, Error> {
        self.refuse_filtered(&[path])?;
        self.git("cat-file")
            .with(["--filters", "--path"])
            .with([self.repository.relative(path)])
            .with([id.as_str()])
            .bytes()
    }

    fn git(&self, name: &'static str) -> Git {
        self.scratch.git(&self.repository, name)
    }
}

/// With the earlier paths of those that were renamed.
fn all_paths_of(changed: &ChangedPaths) -> HashSet<&Path> {
    changed.values().flat_map(|changed| [&changed.path, changed.earlier_path()]).collect()
}
