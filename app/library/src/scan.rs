//! Finding the documents under a folder that have notes, with the folders and the deleted files that a review has noted.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use ignore::{DirEntry, WalkBuilder, WalkState};
use mindle_git::is_inner_worktree;
use mindle_sidecar::{Store, document_of, path_beside};
use mindle_storage::DataFolder;
use parking_lot::Mutex;

use crate::reviewed_paths;

pub const MAX_FILES: usize = 200_000;

#[derive(Default)]
pub struct Scan {
    /// By path.
    pub documents: Vec<(PathBuf, Store)>,
    pub folders: Vec<PathBuf>,
    /// It did not stop at [`MAX_FILES`].
    pub is_whole: bool,
}

/// What git ignores is passed over, though an ignored sidecar still counts, and so are the repository's other worktrees.
/// Symlinks are not followed.
///
/// It reads only the names in each folder, since asking about each file's sidecar would take far longer.
pub fn scan(data: &DataFolder, folder: &Path, max_depth: Option<usize>) -> Scan {
    let mut walk = WalkBuilder::new(folder);
    let is_worktree =
        |entry: &DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir()) && is_inner_worktree(entry.path());
    walk.hidden(false).require_git(false).max_depth(max_depth);
    walk.filter_entry(move |entry| entry.file_name() != ".git" && !is_worktree(entry));
    let remembered: HashSet<OsString> = data.child("documents").names().into_iter().map(Into::into).collect();
    let is_remembered =
        |path: &Path| data.of_document(path).path().file_name().is_some_and(|name| remembered.contains(name));
    let scan = Mutex::new(Scan::default());
    let files = AtomicUsize::new(0);
    let with_sidecars = Mutex::new(HashSet::new());

    let visit = |entry: DirEntry| {
        let Some(kind) = entry.file_type() else { return WalkState::Continue };
        if kind.is_dir() {
            // A folder comes before what is in it.
            if max_depth != Some(entry.depth()) {
                let names = entry.path().read_dir().into_iter().flatten().flatten();
                let hidden = names.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"."));
                let documents: Vec<_> =
                    hidden.filter_map(|entry| document_of(&entry.path())).map(PathBuf::into_os_string).collect();
                with_sidecars.lock().extend(documents);
            }
            scan.lock().folders.push(entry.into_path());
        } else if kind.is_file() {
            if files.fetch_add(1, Ordering::Relaxed) >= MAX_FILES {
                return WalkState::Quit;
            }
            let path = entry.into_path();
            if with_sidecars.lock().contains(path.as_os_str()) || is_remembered(&path) {
                let store = data.notes_of(&path, &path_beside(&path));
                if store.path().exists() {
                    scan.lock().documents.push((path, store));
                }
            }
        }
        WalkState::Continue
    };
    if max_depth.is_some() {
        for entry in walk.build().flatten() {
            if visit(entry) == WalkState::Quit {
                break;
            }
        }
    } else {
        walk.build_parallel().run(|| Box::new(|entry| entry.map_or(WalkState::Continue, visit)));
    }
    let mut scan = scan.into_inner();
    let is_within = |path: &Path| {
        path.strip_prefix(folder).is_ok_and(|rest| max_depth.is_none_or(|depth| rest.iter().count() <= depth))
    };
    let deleted =
        reviewed_paths::all(data).into_iter().filter(|path| is_within(path) && path.symlink_metadata().is_err());
    for path in deleted.chain(scan.folders.iter().filter(|path| is_remembered(path)).cloned()) {
        let store = data.notes_of(&path, &path_beside(&path));
        if store.path().exists() {
            scan.documents.push((path, store));
        }
    }
    scan.documents.sort_by(|one, other| one.0.cmp(&other.0));
    Scan { is_whole: files.into_inner() <= MAX_FILES, ..scan }
}
