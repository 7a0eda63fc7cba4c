//! Which folders agents may search.

use std::fs;
use std::path::{Path, PathBuf};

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
    let repository = folder.ancestors().find(|above| above.join(".git").exists()).and_then(repository_of);
    for known in snapshot.folders.iter().chain(&recent).chain(granted) {
        if folder.starts_with(known) || (repository.is_some() && repository_of(known) == repository) {
            return Ok(());
        }
    }
    if is_everything {
        return Err(Error::NotAProject { path: folder.to_owned() });
    }
    Err(Error::NotAWorkspace { path: folder.to_owned() })
}

/// The `.git` folder that a checkout and its worktrees share. A worktree counts only if that folder names it too.
fn repository_of(checkout: &Path) -> Option<PathBuf> {
    let link = checkout.join(".git");
    if link.is_dir() {
        return Some(link);
    }
    let private = path_in(&link, checkout)?;
    if path_in(&private.join("gitdir"), &private)? != link {
        return None;
    }
    path_in(&private.join("commondir"), &private).filter(|shared| private.starts_with(shared))
}

/// The path that one of git's small files holds.
fn path_in(file: &Path, base: &Path) -> Option<PathBuf> {
    if !file.is_file() {
        return None;
    }
    let text = fs::read_to_string(file).ok()?;
    base.join(text.trim_start_matches("gitdir:").trim()).canonicalize().ok()
}
