//! Where a working tree stands: its commit, and what is under way in it.

use crate::error::Error;
use crate::repository::{ObjectId, Repository};

/// Each names a commit while that operation is under way. With reftable they are no files, so git is asked.
const OPERATIONS: [(&str, &str); 3] =
    [("MERGE_HEAD", "merge"), ("CHERRY_PICK_HEAD", "cherry-pick"), ("REVERT_HEAD", "revert")];

#[derive(Clone)]
pub struct Position {
    /// `None` before the first commit.
    pub commit: Option<ObjectId>,
    /// The other parent of the merge that is under way.
    pub merging: Option<ObjectId>,
    /// It can be reviewed once its conflicts are resolved.
    pub operation: Option<&'static str>,
}

impl Position {
    pub fn of(repository: &Repository) -> Result<Self, Error> {
        let names = OPERATIONS.iter().fold("HEAD\n".to_owned(), |names, (name, _)| format!("{names}{name}\n"));
        let output =
            repository.git("cat-file").with(["--batch-check=%(objectname)"]).reading(names.as_bytes())?.text()?;
        let ids: Vec<_> = output.lines().map(ObjectId::parse).collect();
        let id = |index: usize| ids.get(index).cloned().flatten();
        let operation = (1..).zip(OPERATIONS).find(|(index, _)| id(*index).is_some()).map(|(_, (_, name))| name);
        Ok(Self { commit: id(0), merging: id(1), operation })
    }

    /// The commits whose work the working tree holds.
    pub fn tips(&self) -> Vec<ObjectId> {
        self.commit.iter().chain(&self.merging).cloned().collect()
    }
}
