//! Files that git stores in another form than they have on disk, as LFS and git-crypt do.

use std::path::Path;

use mindle_storage::{DataFolder, ScratchFolder};

use crate::attributes::paths_with;
use crate::command::Git;
use crate::error::Error;
use crate::repository::{ObjectId, Repository};

/// Fails if one of `paths` has a filter now, or had one in `base`. `git` starts a command that can read `base`.
///
/// What git has of such a file is not its contents, and the smudge filter that would give those may fetch.
pub fn refuse_filtered(
    repository: &Repository,
    data: &DataFolder,
    git: impl Fn(&'static str) -> Git,
    base: &ObjectId,
    paths: &[&Path],
) -> Result<(), Error> {
    // Before git 2.40, the attributes of a commit can be asked only of an index.
    let scratch = ScratchFolder::new(data)?;
    let in_base = |name| {
        let mut git = git(name);
        git.command.env("GIT_INDEX_FILE", scratch.path().join("index"));
        git
    };
    in_base("read-tree").with([base.as_str()]).bytes()?;
    for check in [git("check-attr"), in_base("check-attr").with(["--cached"])] {
        if let Some(path) = paths_with(check, repository, "filter", paths.iter().copied())?.into_iter().next() {
            return Err(Error::Filtered(path));
        }
    }
    Ok(())
}

impl Repository {
    /// Fails if what the commit holds of a file may not be its contents.
    pub fn refuse_filtered(&self, data: &DataFolder, commit: &ObjectId, file: &Path) -> Result<(), Error> {
        refuse_filtered(self, data, |name| self.git(name), commit, &[file])
    }
}
