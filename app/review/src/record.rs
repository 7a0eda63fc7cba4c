//! What the data folder remembers of a folder's change set.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use mindle_document::VersionId;
use mindle_library::SET_FOLDER;
use mindle_sidecar::{Id, Timestamp};
use mindle_storage::{DataFolder, Keep};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::listing::Ends;

const FILE: &str = "record.json";

/// JSON cannot hold a name that is not UTF-8, so such paths are left out of it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub ends: Ends,
    /// The files that have had notes or edits here. They stay in the set though they no longer differ.
    pub noted: BTreeSet<PathBuf>,
    /// Since the last verdict.
    pub reverted: Vec<RevertedFile>,
    pub verdict: Option<LastVerdict>,
}

/// A file that the person has put back whole.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RevertedFile {
    pub path: PathBuf,
    /// What had happened to it, as `added`.
    pub status: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LastVerdict {
    pub id: Id,
    pub at: Timestamp,
    pub is_approval: bool,
    pub scope: String,
    /// The files whose notes and edits it carries.
    pub noted: BTreeSet<PathBuf>,
    pub reverted: Vec<RevertedFile>,
    pub not_viewed: BTreeSet<PathBuf>,
    /// What it was given on: in a repository a tree, and otherwise each file's hash.
    pub tree: Option<String>,
    pub files: BTreeMap<PathBuf, VersionId>,
}

impl Record {
    /// Without it the whole branch is shown, which hides nothing, so a damaged one is passed over.
    pub fn load(data: &DataFolder, folder: &Path) -> Self {
        folder_of(data, folder).read_cache(FILE).unwrap_or_default()
    }

    pub(crate) fn save(&self, data: &DataFolder, folder: &Path) -> Result<(), Error> {
        Ok(folder_of(data, folder).write_json(FILE, self, Keep::Durably)?)
    }
}

impl LastVerdict {
    /// Holds what the repository lacks of its tree.
    pub(crate) fn objects(&self, data: &DataFolder, folder: &Path) -> DataFolder {
        folder_of(data, folder).child(&format!("objects-{}", self.id))
    }
}

/// For a set's folder or for one of its files. It goes when that path's history is forgotten.
pub(crate) fn folder_of(data: &DataFolder, path: &Path) -> DataFolder {
    data.of_document(path).child(SET_FOLDER)
}

pub(crate) fn can_be_stored(path: &Path) -> bool {
    path.to_str().is_some()
}
