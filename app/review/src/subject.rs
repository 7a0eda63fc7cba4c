//! What a review is of, which is how it is found again.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use mindle_git::{Branch, place_in_repository, root_of};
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
        Ok(Branch::at(folder)?.map_or_else(|| Self::Worktree(root.to_owned()), Self::Branch))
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
    reviews_at(data, place_in_repository(folder).as_deref().unwrap_or(folder))
}

/// `place` is the folder's in its repository, or else its path.
pub(crate) fn reviews_at(data: &DataFolder, place: &Path) -> DataFolder {
    data.of_key("reviews", place.components().collect::<PathBuf>().as_os_str().as_bytes())
}
