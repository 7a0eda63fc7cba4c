//! The notes in a whole project.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use mindle_sidecar::Sidecar;

use crate::error::Error;
use crate::file::store_of;
use crate::session::Session;

pub const MAX_FILES: usize = 200_000;

/// A document, and its notes or why they cannot be read.
type Found = (PathBuf, Result<Sidecar, Error>);

impl Session {
    /// Whether agents may search `folder`, which is a real path.
    pub fn check_workspace(&self, folder: &Path, granted: &[PathBuf]) -> Result<(), Error> {
        let (snapshot, recent) = (self.snapshot(), self.desk().unwrap_or_default().folders);
        let mut known = snapshot.folders.iter().chain(&recent).chain(granted);
        let repository = folder.ancestors().find(|it| it.join(".git").exists()).and_then(repository_of);
        let is_known =
            known.any(|it| folder.starts_with(it) || (repository.is_some() && repository_of(it) == repository));
        if is_known || snapshot.tabs.iter().any(|view| view.path.starts_with(folder)) {
            return Ok(());
        }
        Err(Error::NotAWorkspace { path: folder.to_owned() })
    }

    /// Every document under `folder` that has notes and that git does not ignore. Symlinks are not followed.
    pub fn sidecars_under(&self, folder: &Path) -> Result<Vec<Found>, Error> {
        let mut walk = WalkBuilder::new(folder);
        let walk = walk.hidden(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git").build();
        let files = walk.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        let files: HashSet<_> = files.map(|entry| entry.into_path()).take(MAX_FILES + 1).collect();
        if files.len() > MAX_FILES {
            return Err(Error::WorkspaceTooLarge { path: folder.to_owned() });
        }
        let sidecars = files.into_iter().filter_map(|path| {
            let store = store_of(&mindle_sidecar::path_beside(&path), &self.data.of_document(&path));
            store.path().exists().then(|| (path, store.load().map(|it| it.sent().into_owned()).map_err(Error::from)))
        });
        Ok(sidecars.collect())
    }
}

/// The `.git` folder that a checkout and its worktrees share. A worktree counts only if that folder names it too.
fn repository_of(checkout: &Path) -> Option<PathBuf> {
    let link = checkout.join(".git");
    if link.is_dir() {
        return Some(link);
    }
    let follow = |file: PathBuf, base: &Path| {
        let text = std::fs::read_to_string(file.is_file().then_some(file)?).ok()?;
        base.join(text.trim_start_matches("gitdir:").trim()).canonicalize().ok()
    };
    let private = follow(link.clone(), checkout)?;
    follow(private.join("gitdir"), &private).filter(|back| *back == link)?;
    follow(private.join("commondir"), &private).filter(|shared| private.starts_with(shared))
}
