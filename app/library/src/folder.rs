//! The documents in a folder.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use mindle_document::is_markdown_extension;
use mindle_sidecar::{Store, path_beside};

/// A folder with more than this is generated, not read.
const MAX_ENTRIES: usize = 5000;

#[derive(Clone, Debug, PartialEq)]
pub struct FolderEntry {
    pub path: PathBuf,
    pub is_folder: bool,
    pub open_notes: usize,
}

/// Folders first. What is hidden or ignored by git is left out.
pub fn list_folder(folder: &Path) -> Vec<FolderEntry> {
    let walk = WalkBuilder::new(folder).max_depth(Some(1)).follow_links(true).build().flatten();
    let mut entries = Vec::new();
    for entry in walk.filter(|entry| entry.depth() == 1) {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        let path = entry.into_path();
        let notes = Store::at(path_beside(&path)).load().unwrap_or_default().annotations;
        let open_notes = notes.iter().filter(|note| note.is_open()).count();
        let is_pdf = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"));
        if is_folder || is_markdown(&path) || is_pdf || open_notes > 0 {
            entries.push(FolderEntry { path, is_folder, open_notes });
        }
        if entries.len() == MAX_ENTRIES {
            break;
        }
    }
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.path.to_string_lossy().to_lowercase()));
    entries
}

/// The README, or else the first Markdown file.
pub fn first_document(folder: &Path) -> std::io::Result<Option<PathBuf>> {
    let paths = folder.read_dir()?.flatten().map(|entry| entry.path());
    let is_readme = |path: &Path| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"));
    Ok(paths.filter(|path| is_markdown(path) && path.is_file()).min_by_key(|path| (!is_readme(path), path.clone())))
}

fn is_markdown(path: &Path) -> bool {
    path.extension().and_then(|extension| extension.to_str()).is_some_and(is_markdown_extension)
}
