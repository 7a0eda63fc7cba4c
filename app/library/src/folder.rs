//! The documents in a folder.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use mindle_document::is_markdown_extension;
use mindle_sidecar::document_of;

#[derive(Clone, Debug, PartialEq)]
pub struct FolderEntry {
    pub path: PathBuf,
    pub is_folder: bool,
}

/// All of it, folders first. What git ignores is left out, and so are sidecars and git's own files.
pub fn list_folder(folder: &Path) -> Vec<FolderEntry> {
    let walk = WalkBuilder::new(folder).max_depth(Some(1)).hidden(false).require_git(false).follow_links(true).build();
    let mut entries = Vec::new();
    for entry in walk.flatten().filter(|entry| entry.depth() == 1) {
        if entry.file_name() != ".git" && entry.file_name() != ".DS_Store" && document_of(entry.path()).is_none() {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            entries.push(FolderEntry { path: entry.into_path(), is_folder });
        }
    }
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.path.to_string_lossy().to_lowercase()));
    entries
}

/// The README, or else the first Markdown file. `._plan.md`, which a Mac leaves on other file systems, is none.
pub fn first_document(folder: &Path) -> std::io::Result<Option<PathBuf>> {
    let entries = folder.read_dir()?.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let paths = entries.map(|entry| entry.path());
    let is_readme = |path: &Path| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"));
    Ok(paths.filter(|path| is_markdown(path) && path.is_file()).min_by_key(|path| (!is_readme(path), path.clone())))
}

fn is_markdown(path: &Path) -> bool {
    path.extension().and_then(|extension| extension.to_str()).is_some_and(is_markdown_extension)
}
