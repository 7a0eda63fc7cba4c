//! Committing files as they were shown, whatever the working tree holds by now.
//!
//! This is the one place that writes under `.git`. It runs the person's own git, so their hooks, filters and signing apply.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::attributes::values_of;
use crate::branch::Branch;
use crate::change_set::ChangeSet;
use crate::changed_path::{Kind, Side, differences};
use crate::command::{Git, records};
use crate::error::Error;
use crate::filters::is_lfs_pointer;
use crate::position::Position;
use crate::repository::{ObjectId, Repository};
use crate::scratch::Index;

pub struct Committed {
    pub id: ObjectId,
    /// The files that the commit has otherwise than they were given.
    pub changed_by_hook: Vec<PathBuf>,
    /// As the commit has it, which a hook may have changed too.
    pub message: String,
    /// Why the person's own index could not be brought up to date.
    pub index_problem: Option<Error>,
}

impl ChangeSet {
    /// Its base is the last commit. Each file is one of this set's blobs, or `None` to remove it.
    pub fn commit_files(&self, files: &[(&Path, Option<&Side>)], message: &str) -> Result<Committed, Error> {
        let repository = &self.repository;
        self.check_position()?;
        let sides = self.store_in_repository(files)?;
        // A copy, so that hooks find the files' times and a sparse checkout's marks as usual.
        let index = Index::staged(&self.scratch, repository)?;
        let on_index = |mut git: Git| {
            git.command.env("GIT_INDEX_FILE", index.file());
            git
        };
        on_index(repository.git("read-tree")).with(["--reset", self.scope.base.as_str()]).bytes()?;
        let mut entries: Vec<_> =
            files.iter().zip(&sides).map(|((path, _), side)| (repository.relative(path), side.as_ref())).collect();
        // A file may take the place of a folder that is removed.
        entries.sort_by_key(|(_, side)| side.is_some());
        index.set_with(repository.git("update-index"), repository, &entries)?;
        let expected = ObjectId(on_index(repository.git("write-tree")).text()?);
        let message_file = index.file().with_file_name("message");
        std::fs::write(&message_file, message)?;

        self.check_position()?;
        let mut commit =
            on_index(Git::as_the_person(&repository.root, "commit")).with(["--quiet", "--file"]).with([&message_file]);
        let output = commit.command.output().map_err(Error::NoGit)?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim().to_owned();
            return Err(Error::CommitRefused(said));
        }
        let id = repository.commit("HEAD")?;
        let diff = || repository.git("diff-tree").with([expected.as_str(), id.as_str()]);
        let changed = differences(diff, &[], &repository.root)?;
        let by_hook = changed.values().flat_map(|changed| [&*changed.path, changed.earlier_path()]);
        let index_problem = reset_index(repository, files.iter().map(|(path, _)| *path).chain(by_hook)).err();
        let message = repository.git("log").with(["-1", "--no-show-signature", "--format=%B", id.as_str()]).text()?;
        Ok(Committed { id, changed_by_hook: changed.into_keys().collect(), message, index_problem })
    }

    /// Whether the repository itself has an object, as it has whatever was ever staged.
    pub fn was_staged(&self, id: &ObjectId) -> bool {
        self.repository.git("cat-file").with(["-e", id.as_str()]).bytes().is_ok()
    }

    fn check_position(&self) -> Result<(), Error> {
        let position = Position::of(&self.repository)?;
        if let Some(operation) = position.operation.or(self.repository.is_rebasing().then_some("rebase")) {
            return Err(Error::InProgress(operation));
        }
        let name = |branch: &Option<Branch>| branch.as_ref().map(|branch| branch.name.clone());
        let is_same = position.commit == self.scope.commit
            && name(&Branch::at(&self.repository.root)?) == name(&self.scope.branch);
        if is_same { Ok(()) } else { Err(Error::HeadMoved) }
    }

    /// A snapshot has run no filter, so a file that was read from the disk goes through its own now.
    fn store_in_repository(&self, files: &[(&Path, Option<&Side>)]) -> Result<Vec<Option<Side>>, Error> {
        let repository = &self.repository;
        let [filtered] =
            values_of(repository.git("check-attr"), repository, ["filter"], files.iter().map(|(path, _)| *path))?;
        let listed = if filtered.is_empty() {
            Vec::new()
        } else {
            repository.git("ls-files").with(["-z", "--stage"]).bytes()?
        };
        let staged: HashMap<_, _> =
            records(&listed).filter_map(Side::parse_entry).map(|(side, _, name)| (name, side.id)).collect();
        let mut blobs = self.blobs()?;
        let mut plain = String::new();
        let mut sides = Vec::new();
        for &(path, side) in files {
            let name = repository.relative(path);
            let Some(side) = side.filter(|side| side.kind != Kind::Submodule) else {
                sides.push(side.cloned());
                continue;
            };
            let needs_filter =
                filtered.contains_key(path) && side.kind != Kind::Symlink && staged.get(name) != Some(&side.id);
            let bytes = needs_filter.then(|| blobs.read(&side.id)).transpose()?.filter(|bytes| !is_lfs_pointer(bytes));
            let Some(bytes) = bytes else {
                plain += &format!("{}\n", side.id.as_str());
                sides.push(Some(side.clone()));
                continue;
            };
            // It may have been staged, and so filtered, before another version took its place in the index.
            if self.was_staged(&side.id) && std::fs::read(path).is_ok_and(|on_disk| on_disk != bytes) {
                return Err(Error::FilterInDoubt(path.to_owned()));
            }
            let hash =
                Git::as_the_person(&repository.root, "hash-object").with(["-w", "--stdin", "--path"]).with([name]);
            sides.push(Some(Side { kind: side.kind, id: ObjectId(hash.reading(&bytes)?.text()?) }));
        }
        if !plain.is_empty() {
            let pack = self.scratch.git(repository, "pack-objects").with(["--stdout", "--quiet", "--window=0"]);
            let pack = pack.reading(plain.as_bytes())?.bytes()?;
            Git::as_the_person(&repository.root, "unpack-objects").with(["-q"]).reading(&pack)?.bytes()?;
        }
        Ok(sides)
    }
}

/// Otherwise the index would still have these files as they were, and the person's next commit would undo this one.
fn reset_index<'a>(repository: &Repository, paths: impl Iterator<Item = &'a Path>) -> Result<(), Error> {
    let mut reset = Git::as_the_person(&repository.root, "reset");
    reset.command.env("GIT_LITERAL_PATHSPECS", "1");
    let reset = reset.with(["--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", "HEAD"]);
    reset.fed(paths.map(|path| repository.relative(path)))?.bytes().map(drop)
}
