//! Private folders for work in progress, which do not outlive a crash.

use std::fs::{File, Permissions, TryLockError};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use mindle_files::Keep;
use tempfile::TempDir;

use crate::error::Error;
use crate::folder::DataFolder;

const FOLDER: &str = "scratch";
/// The data folder may itself lie in a working tree, whose changes must not include copies of themselves.
const IGNORE_FILE: &str = ".gitignore";

/// Removed when it is dropped. Its lock tells other processes that it is still in use.
pub struct ScratchFolder {
    folder: TempDir,
    _lock: File,
}

impl ScratchFolder {
    pub fn new(data: &DataFolder) -> Result<Self, Error> {
        let parent = data.child(FOLDER);
        // Held until the new folder has its own lock, so that nobody takes it for abandoned.
        let _lock = parent.lock()?;
        remove_unlocked(&parent)?;
        if !parent.path().join(IGNORE_FILE).exists() {
            parent.write(IGNORE_FILE, b"*\n", Keep::AsCache)?;
        }
        let make = || {
            let folder =
                tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir_in(parent.path())?;
            let lock = File::open(folder.path())?;
            // On a volume without locks nobody can take one, so nothing counts as abandoned.
            lock.lock().ok();
            Ok(Self { folder, _lock: lock })
        };
        make().map_err(|cause| parent.error(cause))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Removes the folders of processes that have ended.
    pub fn clear_abandoned(data: &DataFolder) -> Result<(), Error> {
        let parent = data.child(FOLDER);
        if !parent.path().is_dir() {
            return Ok(());
        }
        let _lock = parent.lock()?;
        remove_unlocked(&parent)
    }
}

impl DataFolder {
    /// `None` if another process has that name. It is this one's until the result is dropped.
    pub fn claim(&self, name: &str) -> Result<Option<File>, Error> {
        let _lock = self.lock()?;
        remove_unlocked(self)?;
        let own = self.child(name);
        own.create()?;
        let claim = File::open(own.path()).map_err(|cause| own.error(cause))?;
        Ok((!matches!(claim.try_lock(), Err(TryLockError::WouldBlock))).then_some(claim))
    }
}

fn remove_unlocked(parent: &DataFolder) -> Result<(), Error> {
    for folder in parent.names().iter().map(|name| parent.child(name)).filter(|child| child.path().is_dir()) {
        if File::open(folder.path()).is_ok_and(|lock| lock.try_lock().is_ok()) {
            folder.remove_all()?;
        }
    }
    Ok(())
}
