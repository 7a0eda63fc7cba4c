//! Documents that are somewhere else. Each is read from a copy in the data folder, like any other file.
//!
//! This is the only code that touches the network, and only the person's own action may lead here.

mod address;
mod mirror;
mod remote;
mod sftp;
mod web;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use mindle_storage::{DataFolder, Keep};

pub use self::address::{Origin, Remote};
pub use self::web::fetch;
use crate::error::Error;
use crate::session::{Opener, Session};

const FILE: &str = "origin.json";
const CANCELLED: &str = "it was cancelled.";

/// How far a transfer is, for another thread to show and to stop.
#[derive(Default)]
pub struct Progress {
    received: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Progress {
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    fn reach(&self, bytes: u64) {
        self.received.store(bytes, Ordering::Relaxed);
    }
}

impl std::fmt::Display for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.received.load(Ordering::Relaxed) {
            0 => write!(f, "Connecting…"),
            bytes @ ..1_000_000 => write!(f, "{} KB received…", bytes.div_ceil(1000)),
            bytes => write!(f, "{:.1} MB received…", bytes as f64 / 1e6),
        }
    }
}

impl Session {
    /// Opens what the command line named, and returns a message for each that failed.
    pub fn open_all(self: &Arc<Self>, paths: &[PathBuf], remotes: &[Remote]) -> Vec<String> {
        let here = paths.iter().filter_map(|path| self.open_path(path).err());
        let there = remotes.iter().filter_map(|remote| self.open_remote(remote, &Arc::default()).err());
        here.chain(there).map(|error| error.to_string()).collect()
    }

    /// Opens a tab. A file on another host is kept in step for as long as it has one.
    pub fn open_origin(self: &Arc<Self>, origin: &Origin, progress: &Arc<Progress>) -> Result<(), Error> {
        match origin {
            Origin::Web(url) => self.open(&self.download(url, progress)?, Opener::Person).map(drop),
            Origin::Remote(remote) => self.open_remote(remote, progress),
        }
    }
}

impl Origin {
    pub(crate) fn load(data_of_document: &DataFolder) -> Option<Self> {
        data_of_document.read_cache(FILE)
    }

    /// The real path for a copy of this, which from now on is known to be one.
    fn claim(&self, data: &DataFolder, name: &str) -> Result<PathBuf, Error> {
        let folder = data.of_key(if matches!(self, Self::Web(_)) { "url" } else { "ssh" }, self.to_string().as_bytes());
        folder.create()?;
        let real = folder.path().canonicalize();
        let path = real
            .map_err(|cause| Error::from(mindle_storage::Error { path: folder.path().to_owned(), cause }))?
            .join(name);
        data.of_document(&path).write_json(FILE, self, Keep::Durably)?;
        Ok(path)
    }

    fn failure(&self, cause: impl ToString) -> Error {
        Error::Transfer { origin: self.to_string(), cause: cause.to_string() }
    }
}

/// The copy is read-only, so that an agent which would edit it finds out that it is not the original.
fn write_copy(path: &std::path::Path, bytes: &[u8]) -> Result<(), Error> {
    if fs::read(path).is_ok_and(|known| known == bytes) {
        return Ok(());
    }
    let folder = DataFolder::new(path.parent().unwrap_or(path).to_owned());
    folder.write(&path.file_name().unwrap_or_default().to_string_lossy(), bytes, Keep::Durably)?;
    let locked = fs::set_permissions(path, Permissions::from_mode(0o400));
    locked.map_err(|cause| Error::from(mindle_storage::Error { path: folder.path().to_owned(), cause }))
}
