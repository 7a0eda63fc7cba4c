//! Which repository a path is in, told from the file system alone.

use std::fs;
use std::path::{Path, PathBuf};

/// The top of the working tree that holds `path`.
pub fn root_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|above| above.join(".git").exists())
}

/// The `.git` folder that a checkout and its worktrees share. A worktree counts only if that folder names it too.
pub fn shared_folder_of(checkout: &Path) -> Option<PathBuf> {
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

/// The same for the checkout that holds any path.
pub fn repository_of(path: &Path) -> Option<PathBuf> {
    shared_folder_of(root_of(path)?)
}

/// What a path is called in every worktree of its repository alike: its place under the folder that they share.
pub fn place_in_repository(path: &Path) -> Option<PathBuf> {
    let root = root_of(path)?;
    Some(shared_folder_of(root)?.join(path.strip_prefix(root).ok()?).components().collect())
}

/// Whether a folder is another worktree of the repository that it lies in.
pub fn is_inner_worktree(folder: &Path) -> bool {
    folder.join(".git").is_file()
        && shared_folder_of(folder)
            .is_some_and(|own| folder.parent().and_then(root_of).and_then(shared_folder_of) == Some(own))
}

/// The same for every worktree: the name of the first one's folder, or that of a bare repository.
pub fn project_name(root: &Path) -> String {
    let shared = shared_folder_of(root).unwrap_or_else(|| root.join(".git"));
    let is_hidden = shared.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let name = if is_hidden { shared.parent().and_then(Path::file_name) } else { shared.file_stem() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// Where git keeps the `HEAD` of one checkout.
pub fn private_folder_of(checkout: &Path) -> PathBuf {
    let link = checkout.join(".git");
    path_in(&link, checkout).unwrap_or(link)
}

/// The path that one of git's small files holds.
fn path_in(file: &Path, base: &Path) -> Option<PathBuf> {
    if !file.is_file() {
        return None;
    }
    let text = fs::read_to_string(file).ok()?;
    base.join(text.trim_start_matches("gitdir:").trim()).canonicalize().ok()
}
