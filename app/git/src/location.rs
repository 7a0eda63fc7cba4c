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

/// The path that one of git's small files holds.
fn path_in(file: &Path, base: &Path) -> Option<PathBuf> {
    if !file.is_file() {
        return None;
    }
    let text = fs::read_to_string(file).ok()?;
    base.join(text.trim_start_matches("gitdir:").trim()).canonicalize().ok()
}
