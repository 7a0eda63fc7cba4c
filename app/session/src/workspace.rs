//! Which folders agents may search.

use std::path::{Path, PathBuf};

use mindle_git::{root_of, shared_folder_of};

use crate::error::Error;
use crate::session::Session;

/// `folder` is a real path.
pub fn check_workspace(session: &Session, folder: &Path, granted: &[PathBuf]) -> Result<(), Error> {
    let snapshot = session.snapshot();
    let is_everything = holds_everything(folder);
    let mut tabs = snapshot.tabs.iter().filter(|view| !snapshot.withheld.contains(&view.path));
    if !is_everything && tabs.any(|view| view.path.starts_with(folder)) {
        return Ok(());
    }
    let recent = session.layout.recent_folders();
    let repository = root_of(folder).and_then(shared_folder_of);
    for known in snapshot.folders.iter().chain(&recent).chain(granted) {
        if folder.starts_with(known) || (repository.is_some() && shared_folder_of(known) == repository) {
            return Ok(());
        }
    }
    if is_everything {
        return Err(Error::NotAProject { path: folder.to_owned() });
    }
    Err(Error::NotAWorkspace { path: folder.to_owned() })
}

/// The root and the home folder are no projects, though some clients start their servers there.
pub(crate) fn holds_everything(folder: &Path) -> bool {
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    folder.parent().is_none() || home.is_some_and(|home| home.starts_with(folder))
}
