//! Which folders agents may search.

use std::path::{Path, PathBuf};

use mindle_git::{root_of, shared_folder_of};

use crate::error::Error;
use crate::session::Session;

/// `folder` is a real path.
pub fn check_workspace(session: &Session, folder: &Path, granted: &[PathBuf]) -> Result<(), Error> {
    let snapshot = session.snapshot();
    // These hold nearly every open file, and some clients start their servers in one.
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    let is_everything = folder.parent().is_none() || home.is_some_and(|home| home.starts_with(folder));
    if !is_everything && snapshot.tabs.iter().any(|view| view.path.starts_with(folder)) {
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
