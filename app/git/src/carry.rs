//! A branch's earlier work on its present base, so that a later round shows nothing that the trunk has brought.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use crate::blobs::Blobs;
use crate::changed_path::{Conflict, Kind, Side};
use crate::command::records;
use crate::error::Error;
use crate::repository::{ObjectId, Repository};
use crate::scratch::{Carried, Index, Scratch};

/// What the files held at a verdict, from [`crate::ChangeSet::keep`].
pub struct KeptTree {
    pub tree: ObjectId,
    /// For the person.
    pub name: String,
    /// Where the branch began then, and the commit that it was at, if those are known.
    pub fork: Option<ObjectId>,
    pub commit: Option<ObjectId>,
    /// In seconds since 1970.
    pub at: i64,
}

/// The merge base's, the new base's and the round's.
type Stages = [Option<Side>; 3];

pub struct Merge<'a> {
    pub repository: &'a Repository,
    pub scratch: &'a Arc<Scratch>,
}

impl KeptTree {
    pub(crate) fn carried(
        &self,
        repository: &Repository,
        scratch: &Arc<Scratch>,
        onto: Option<&ObjectId>,
    ) -> Result<Carried, Error> {
        let key = [self.tree.clone(), onto.unwrap_or(&self.tree).clone()];
        if let Some((_, known)) = scratch.carried.lock().as_ref().filter(|(known, _)| *known == key) {
            return Ok(known.clone());
        }
        let carried = match onto.and_then(|onto| Some((self.base_that_was_left(repository, onto)?, onto))) {
            Some((earlier, onto)) => Merge { repository, scratch }.of(&earlier, onto, &self.tree)?,
            None => {
                scratch.git(repository, "cat-file").with(["-e", self.tree.as_str()]).bytes()?;
                Carried { tree: self.tree.clone(), conflicts: Arc::default() }
            }
        };
        *scratch.carried.lock() = Some((key, carried.clone()));
        Ok(carried)
    }

    /// `None` if the tree has all that `onto` has, or if it cannot be told.
    fn base_that_was_left(&self, repository: &Repository, onto: &ObjectId) -> Option<ObjectId> {
        if self.fork.as_ref() == Some(onto) {
            return None;
        }
        let in_reflog = || repository.find_commit(&format!("HEAD@{{{}}}", self.at)).ok().flatten();
        let commit = self.commit.clone().or_else(|| self.fork.is_none().then(in_reflog)?);
        if commit.as_ref().is_some_and(|commit| repository.is_ancestor(onto, commit)) {
            return None;
        }
        self.fork.clone().or_else(|| repository.merge_base(onto, &[commit?]).ok()?)
    }
}

impl Merge<'_> {
    /// git's own merge, which follows renames on both sides. With the paths that conflict, which have its markers.
    pub fn with_markers(
        &self,
        earlier: &ObjectId,
        onto: &ObjectId,
        round: &ObjectId,
    ) -> Result<(ObjectId, BTreeMap<PathBuf, Stages>), Error> {
        // Before git 2.40 it takes only commits, and finds their base itself.
        let root = self.commit(earlier, None)?;
        let sides = [self.commit(onto, Some(&root))?, self.commit(round, Some(&root))?];
        let merge = self.scratch.git(self.repository, "merge-tree").with(["--write-tree", "-z", "--no-messages"]);
        let output = merge.with(sides.iter().map(ObjectId::as_str)).bytes_either_way()?;
        let mut records = records(&output);
        let tree = records.next().and_then(|id| ObjectId::parse(str::from_utf8(id).ok()?));
        let tree = tree.ok_or(Error::Failed { command: "merge-tree", message: "it gave no tree.".to_owned() })?;
        let mut conflicting: BTreeMap<PathBuf, Stages> = BTreeMap::new();
        for (side, stage, path) in records.filter_map(Side::parse_entry).filter(|(_, stage, _)| (1..=3).contains(stage))
        {
            conflicting.entry(path.to_owned()).or_default()[usize::from(stage) - 1] = Some(side);
        }
        Ok((tree, conflicting))
    }

    /// Where the merge conflicts, the result has the new base's text.
    pub fn of(&self, earlier: &ObjectId, onto: &ObjectId, round: &ObjectId) -> Result<Carried, Error> {
        let (tree, conflicting) = self.with_markers(earlier, onto, round)?;
        if conflicting.is_empty() {
            return Ok(Carried { tree, conflicts: Arc::default() });
        }
        let mut of_base = Vec::new();
        let mut conflicts = BTreeMap::<PathBuf, _>::new();
        for (path, stages) in &conflicting {
            let [base_wins, of_round] = match self.merged_lines(stages) {
                Some(merged) => merged.map(Some),
                None => [stages[1].clone(), stages[2].clone()],
            };
            of_base.push((path.as_path(), base_wins));
            conflicts.insert(path.to_owned(), Conflict { of_round });
        }
        let index = Index::of_tree(self.scratch, self.repository, &tree)?;
        index.set(self.repository, &of_base.iter().map(|(path, side)| (*path, side.as_ref())).collect::<Vec<_>>())?;
        Ok(Carried { tree: index.write_tree(self.repository)?, conflicts: Arc::new(conflicts) })
    }

    fn commit(&self, tree: &ObjectId, parent: Option<&ObjectId>) -> Result<ObjectId, Error> {
        let mut git = self.scratch.git(self.repository, "commit-tree");
        for variable in ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"] {
            git.command.env(variable, "mindle");
        }
        let git = git.with(["--no-gpg-sign", "-m", "round", &format!("{}^{{tree}}", tree.as_str())]);
        Ok(ObjectId(git.with(parent.iter().flat_map(|parent| ["-p", parent.as_str()])).text()?))
    }

    /// With the new base's lines where they conflict, and with the round's. `None` unless both are text.
    fn merged_lines(&self, [earlier, base, round]: &Stages) -> Option<[Side; 2]> {
        let is_file = |side: &&Side| matches!(side.kind, Kind::File | Kind::Executable);
        let (base, round) = base.as_ref().filter(is_file).zip(round.as_ref().filter(is_file))?;
        let folder = self.scratch.temporary_folder().ok()?;
        let mut blobs = Blobs::start(self.scratch.git(self.repository, "cat-file")).ok()?;
        let files = ["base", "earlier", "round"].map(|name| folder.path().join(name));
        for (file, side) in files.iter().zip([Some(base), earlier.as_ref(), Some(round)]) {
            fs::write(file, side.map_or(Ok(Vec::new()), |side| blobs.read(&side.id)).ok()?).ok()?;
        }
        let kind =
            if earlier.as_ref().is_some_and(|earlier| earlier.kind == base.kind) { round.kind } else { base.kind };
        let merged = |winner: &str| {
            let text = self.repository.git("merge-file").with(["--stdout", winner]).with(&files).bytes().ok()?;
            let store = self.scratch.git(self.repository, "hash-object").with(["-w", "--stdin"]);
            Some(Side { kind, id: ObjectId(store.reading(&text).ok()?.text().ok()?) })
        };
        Some([merged("--ours")?, merged("--theirs")?])
    }
}
