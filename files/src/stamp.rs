//! What tells, without reading a file, that it is as it was.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// The coarsest clock of a file system in use, and a second for rounding. Within it, a second write can leave the same times.
const CLOCK_STEP: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    device: u64,
    inode: u64,
    pub length: u64,
    modified: (i64, i64),
    pub changed: (i64, i64),
    /// The file was old enough that another write would give it another stamp. Only then does the stamp prove anything.
    pub is_settled: bool,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let changed = SystemTime::UNIX_EPOCH + Duration::from_secs(metadata.ctime().unsigned_abs());
        Self {
            device: metadata.dev(),
            inode: metadata.ino(),
            length: metadata.len(),
            modified: (metadata.mtime(), metadata.mtime_nsec()),
            changed: (metadata.ctime(), metadata.ctime_nsec()),
            is_settled: changed.elapsed().is_ok_and(|age| age > CLOCK_STEP),
        }
    }
}

/// A file's stamp when it was last read. It is empty for one that was absent, or too young to tell.
#[derive(Clone, Copy, Default)]
pub struct LastRead(Option<Stamp>);

impl LastRead {
    pub fn of(path: &Path) -> Self {
        Self(path.metadata().ok().map(|metadata| Stamp::of(&metadata)).filter(|stamp| stamp.is_settled))
    }

    /// Returns whether the file may have changed since the last time.
    pub fn refresh(&mut self, path: &Path) -> bool {
        let earlier = std::mem::replace(self, Self::of(path));
        self.0.is_none() || self.0 != earlier.0
    }
}
