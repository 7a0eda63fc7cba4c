//! Following a project whose folder has been renamed or moved, since all that is stored of a file goes by its path.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use mindle_storage::DataFolder;

use crate::error::Error;
use crate::identity::{self, Identity};
use crate::reviewed_paths;

pub fn remember(data: &DataFolder, folder: &Path) -> Result<(), Error> {
    match folder.metadata().ok().and_then(|metadata| Identity::of(&metadata)) {
        Some(identity) if !identity.is_remembered(data, folder) => Ok(identity.remember(data, folder)?),
        _ => Ok(()),
    }
}

/// Gives each path under `folder` what is stored for it under `earlier`. Returns those paths, as they were and as they are.
pub fn follow(data: &DataFolder, earlier: &Path, folder: &Path) -> Result<Vec<(PathBuf, PathBuf)>, Error> {
    let mut walk = WalkBuilder::new(folder);
    walk.hidden(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
    let present = walk.build().flatten().filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.to_owned()));
    let reviewed = reviewed_paths::all(data);
    let maybe_deleted = reviewed.iter().filter_map(|path| Some(path.strip_prefix(earlier).ok()?.to_owned()));
    let mut moved = Vec::new();
    for inner in present.chain(maybe_deleted) {
        let [from, to]: [PathBuf; 2] = [earlier, folder].map(|top| top.join(&inner).components().collect());
        if data.of_document(&from).path().exists() && !data.of_document(&to).path().exists() {
            // Listed first, since what is moved says that it is.
            if reviewed.contains(&from) {
                reviewed_paths::add(data, &to)?;
            }
            data.of_document(&to).take_from(&data.of_document(&from))?;
            moved.push((from, to));
        }
    }
    Ok(moved)
}

/// Where a remembered folder was, if it is no longer there.
pub fn earlier_path(data: &DataFolder, folder: &Path) -> Option<PathBuf> {
    identity::earlier_path(data, folder)
}
