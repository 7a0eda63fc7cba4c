//! The files of some folders.

use std::path::{Path, PathBuf};

use ignore::{WalkBuilder, WalkState};
use parking_lot::Mutex;

pub const MAX_FILES: usize = 200_000;

#[derive(Default)]
pub struct Files {
    /// By path.
    pub(crate) all: Vec<File>,
    /// There were more than [`MAX_FILES`].
    pub is_cut: bool,
}

pub(crate) struct File {
    pub path: PathBuf,
    /// From its folder, or with that folder's name if there are several.
    pub name: String,
}

impl Files {
    /// What an ignore file names is left out, and so are sidecars and git's own files. Symlinks are not followed.
    pub fn under(folders: &[PathBuf]) -> Self {
        let all = Mutex::new(Vec::new());
        let is_inside_another =
            |folder: &PathBuf| folders.iter().any(|other| other != folder && folder.starts_with(other));
        for folder in folders.iter().filter(|folder| !is_inside_another(folder)) {
            let start = folder.parent().filter(|_| folders.len() > 1).unwrap_or(folder);
            let mut walk = WalkBuilder::new(folder);
            walk.hidden(false).require_git(false).filter_entry(|entry| !is_bookkeeping(entry.path()));
            walk.build_parallel().run(|| {
                Box::new(|entry| {
                    let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
                    else {
                        return WalkState::Continue;
                    };
                    let name = entry.path().strip_prefix(start).unwrap_or(entry.path()).to_string_lossy().into_owned();
                    let mut all = all.lock();
                    all.push(File { path: entry.into_path(), name });
                    if all.len() > MAX_FILES { WalkState::Quit } else { WalkState::Continue }
                })
            });
        }
        let mut all = all.into_inner();
        all.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        Self { is_cut: all.len() > MAX_FILES, all }
    }

    /// For open files that lie in none of the folders.
    pub fn add(&mut self, path: &Path) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.all.push(File { path: path.to_owned(), name });
    }
}

fn is_bookkeeping(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name == ".git" || name.as_encoded_bytes().ends_with(b".mindle.json"))
}
