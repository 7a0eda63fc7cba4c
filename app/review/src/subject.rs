//! What a review is of, which is how it is found again.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use mindle_git::{Branch, root_of, shared_folder_of};
use mindle_storage::DataFolder;

use crate::error::Error;

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    File,
    Branch(Branch),
    /// A working tree whose `HEAD` is detached.
    Worktree(PathBuf),
    /// It is in no repository.
    Folder,
}

impl Subject {
    pub fn of_folder(folder: &Path) -> Result<Self, Error> {
        let Some(root) = root_of(folder) else { return Ok(Self::Folder) };
        Ok(Branch::checked_out_in(folder)?.map_or_else(|| Self::Worktree(root.to_owned()), Self::Branch))
    }

    pub fn branch(&self) -> Option<&Branch> {
        if let Self::Branch(branch) = self { Some(branch) } else { None }
    }

    /// Its name among the reviews of its folder. No branch has a space in its name.
    pub(crate) fn key(&self) -> String {
        match self {
            Self::Branch(branch) => branch.name.clone(),
            Self::Worktree(root) => format!("detached in {}", root.display()),
            Self::File | Self::Folder => "no repository".to_owned(),
        }
    }
}

/// Where the reviews of a folder are stored. The same folder in every worktree of a repository has the same.
pub(crate) fn reviews_of(data: &DataFolder, folder: &Path) -> DataFolder {
    let in_repository =
        root_of(folder).and_then(|root| Some(shared_folder_of(root)?.join(folder.strip_prefix(root).ok()?)));
    let key: PathBuf = in_repository.as_deref().unwrap_or(folder).components().collect();
    data.of_key("reviews", key.as_os_str().as_bytes())
}
