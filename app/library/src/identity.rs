//! Knowing a file again after it was renamed while it was closed.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use mindle_storage::{DataFolder, Error, Keep};
use serde::{Deserialize, Serialize};

/// In a document's own folder.
const FILE: &str = "identity.json";
/// Has a file for each identity, which holds the path that it last had.
const PATHS: &str = "identities";

/// An inode is given out again as soon as its file is deleted, so it says nothing without the time of birth.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    inode: u64,
    born: u128,
}

impl Identity {
    /// `None` on a file system that does not record births.
    pub fn of(metadata: &Metadata) -> Option<Self> {
        let born = metadata.created().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?;
        Some(Self { inode: metadata.ino(), born: born.as_nanos() })
    }

    pub fn remember(self, data: &DataFolder, document: &Path) -> Result<(), Error> {
        // JSON cannot hold a name that is not UTF-8.
        let Some(name) = document.to_str() else { return Ok(()) };
        let own = data.of_document(document);
        if let Some(earlier) = own.read_cache::<Self>(FILE) {
            data.child(PATHS).discard(&earlier.file_name());
        }
        data.child(PATHS).write_json(&self.file_name(), &name, Keep::AsCache)?;
        own.write_json(FILE, &self, Keep::AsCache)
    }

    pub fn is_remembered(self, data: &DataFolder, document: &Path) -> bool {
        data.child(PATHS).read_cache::<PathBuf>(&self.file_name()).as_deref() == Some(document)
    }

    fn file_name(self) -> String {
        format!("{:x}-{:x}.json", self.inode, self.born)
    }
}

/// The path that the file at `document` had when it was last open, if nothing is there now.
pub fn earlier_path(data: &DataFolder, document: &Path) -> Option<PathBuf> {
    let identity = Identity::of(&document.metadata().ok()?)?;
    let earlier: PathBuf = data.child(PATHS).read_cache(&identity.file_name())?;
    earlier.symlink_metadata().is_err().then_some(earlier)
}

/// What the file that was at `gone` is called now, if it is still in that folder.
pub fn later_path(data: &DataFolder, gone: &Path) -> Option<PathBuf> {
    let identity: Identity = data.of_document(gone).read_cache(FILE)?;
    for entry in gone.parent()?.read_dir().ok()?.flatten() {
        if entry.metadata().is_ok_and(|metadata| Identity::of(&metadata) == Some(identity)) {
            return Some(entry.path());
        }
    }
    None
}
