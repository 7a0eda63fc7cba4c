//! The paths that have had notes in the review of a folder: that folder itself, and files that may have no text.
//!
//! They can be loaded with no text, their notes are found though no walk finds them, and code gets no sidecar.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mindle_storage::{DataFolder, Error, Keep};
use serde::Deserialize;

/// In a path's own folder, whose name is a hash. The list is the way back from that.
const MARKER: &str = "in-change-set";
const LIST: &str = "reviewed-paths.json";
/// In a file's own folder and in a folder's, for what reviews keep of their texts.
pub const SET_FOLDER: &str = "change-set";

pub fn has(data: &DataFolder, path: &Path) -> bool {
    data.of_document(path).path().join(MARKER).exists()
}

pub fn add(data: &DataFolder, path: &Path) -> Result<(), Error> {
    if has(data, path) {
        return Ok(());
    }
    // JSON cannot hold a name that is not UTF-8.
    if path.to_str().is_some() {
        let _lock = data.lock()?;
        let mut paths = all(data);
        paths.insert(path.to_owned());
        data.write_json(LIST, &paths, Keep::Durably)?;
    }
    data.of_document(path).write(MARKER, &[], Keep::Durably)
}

pub fn all(data: &DataFolder) -> BTreeSet<PathBuf> {
    data.read_cache(LIST).unwrap_or_else(|| of_second_layout(data))
}

/// It had no list, but each folder's record named its noted files.
fn of_second_layout(data: &DataFolder) -> BTreeSet<PathBuf> {
    #[derive(Deserialize)]
    struct FolderRecord {
        noted: Vec<PathBuf>,
    }
    let documents = data.child("documents");
    let record_in = |name: String| documents.child(&name).child(SET_FOLDER).read_cache::<FolderRecord>("record.json");
    documents.names().into_iter().filter_map(record_in).flat_map(|record| record.noted).collect()
}
