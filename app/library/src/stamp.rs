//! What tells, without reading a file, that it is as it was.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

/// The coarsest clock of a file system in use, and a second for rounding. Within it, a second write can leave the same times.
const CLOCK_STEP: Duration = Duration::from_secs(3);

/// It is empty for a file that is absent, or was written too recently to tell.
#[derive(Clone, Copy, Default)]
pub struct Stamp(Option<Facts>);

#[derive(Clone, Copy, PartialEq)]
struct Facts {
    device: u64,
    inode: u64,
    length: u64,
    modified: (i64, i64),
    changed: (i64, i64),
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(facts_of(path))
    }

    /// Returns whether the file may have changed since the last time.
    pub fn refresh(&mut self, path: &Path) -> bool {
        let now = facts_of(path);
        let is_same = now.is_some() && now == self.0;
        self.0 = now;
        !is_same
    }
}

fn facts_of(path: &Path) -> Option<Facts> {
    let metadata = path.metadata().ok()?;
    let changed = SystemTime::UNIX_EPOCH + Duration::from_secs(metadata.ctime().try_into().ok()?);
    if changed.elapsed().ok()? <= CLOCK_STEP {
        return None;
    }
    Some(Facts {
        device: metadata.dev(),
        inode: metadata.ino(),
        length: metadata.len(),
        modified: (metadata.mtime(), metadata.mtime_nsec()),
        changed: (metadata.ctime(), metadata.ctime_nsec()),
    })
}
