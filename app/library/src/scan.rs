//! Finding the documents under a folder that have notes.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use mindle_sidecar::{Store, path_beside};
use mindle_storage::DataFolder;

pub const MAX_FILES: usize = 200_000;

#[derive(Default)]
pub struct Scan {
    pub documents: Vec<(PathBuf, Store)>,
    pub folders: Vec<PathBuf>,
    /// It did not stop at [`MAX_FILES`].
    pub is_whole: bool,
}

/// What git ignores is passed over, though an ignored sidecar still counts. Symlinks are not followed.
pub fn scan(data: &DataFolder, folder: &Path, max_depth: Option<usize>) -> Scan {
    let mut walk = WalkBuilder::new(folder);
    walk.hidden(false).require_git(false).max_depth(max_depth).filter_entry(|entry| entry.file_name() != ".git");

    let mut scan = Scan::default();
    let mut files = 0;
    for entry in walk.build().flatten() {
        let Some(kind) = entry.file_type() else { continue };
        if kind.is_dir() {
            scan.folders.push(entry.into_path());
        } else if kind.is_file() {
            files += 1;
            if files > MAX_FILES {
                return scan;
            }
            let path = entry.into_path();
            let store = data.notes_of(&path, &path_beside(&path));
            if store.path().exists() {
                scan.documents.push((path, store));
            }
        }
    }
    scan.is_whole = true;
    scan
}
