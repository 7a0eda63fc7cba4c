//! What exactly a verdict was given on.

use std::path::{Path, PathBuf};

use mindle_git::{ChangeSet, End, Wanted};
use mindle_storage::DataFolder;

use crate::listing::Listing;

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Standing {
    /// `None` if `HEAD` is detached, and as the commit outside a repository.
    pub branch: Option<String>,
    pub commit: Option<String>,
    /// The files that were shown otherwise than that commit has them. `None` outside a repository.
    pub uncommitted: Option<usize>,
    /// Neither marked nor on screen.
    pub not_viewed: Vec<PathBuf>,
}

impl Standing {
    pub fn of_listing(listing: &Listing) -> Self {
        listing.git.as_deref().map(Self::of_set).unwrap_or_default()
    }

    /// A verdict on a file is given though git cannot say where that stands.
    pub(crate) fn of_file(data: &DataFolder, file: &Path) -> Self {
        let wanted = Wanted { base: Some(End::Named("HEAD")), ..Wanted::default() };
        let set = mindle_git::root_of(file).and_then(|_| ChangeSet::of(data, file, &wanted, None).ok());
        set.as_ref().map(Self::of_set).unwrap_or_default()
    }

    fn of_set(set: &ChangeSet) -> Self {
        Self {
            branch: set.scope.branch.as_ref().map(|branch| branch.name.clone()),
            commit: set.commit().map(|commit| commit.as_str().to_owned()),
            uncommitted: Some(set.uncommitted.len()),
            not_viewed: Vec::new(),
        }
    }
}
