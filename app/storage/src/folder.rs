//! Files in the data folder, which belongs to the person and not to any project.

use std::fs::{self, DirBuilder};
use std::hash::Hasher;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use fnv::FnvHasher;
pub use mindle_sidecar::file::Keep;
use mindle_sidecar::file::write_private;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Error;

/// FNV-1a, which unlike the standard hasher is the same in every release.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

#[derive(Clone)]
pub struct DataFolder(PathBuf);

impl DataFolder {
    pub fn new(path: PathBuf) -> Self {
        Self(path)
    }

    /// The folder for what is remembered about one document.
    pub fn of_document(&self, document: &Path) -> Self {
        Self(self.0.join("documents").join(format!("{:016x}", fingerprint(document.as_os_str().as_bytes()))))
    }

    /// The folder for a copy of what has no file here.
    pub fn of_copy(&self, kind: &str, key: &[u8]) -> Self {
        Self(self.0.join(kind).join(format!("{:016x}", fingerprint(key))))
    }

    /// Beside the document, unless that is a copy from the clipboard or the web.
    pub fn sidecar_of(&self, document: &Path) -> PathBuf {
        let inside = self.0.canonicalize().ok().and_then(|root| document.strip_prefix(root).ok());
        match inside.map(|path| path.iter().filter_map(|part| part.to_str()).collect::<Vec<_>>()).as_deref() {
            Some([kind @ ("clipboard" | "url"), hash, _]) => {
                let folder = Self(self.0.join(format!("{kind}-sidecars")));
                let _ = folder.create();
                folder.0.join(format!("{hash}.mindle.json"))
            }
            _ => mindle_sidecar::path_beside(document),
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn create(&self) -> Result<(), Error> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.0).map_err(|cause| self.error(cause))
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.join(name)).ok()
    }

    pub fn read_json<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&self.read(name)?).ok()
    }

    pub fn write(&self, name: &str, bytes: &[u8], keep: Keep) -> Result<(), Error> {
        self.create()?;
        write_private(&self.0, name, bytes, keep).map_err(|cause| self.error(cause))
    }

    pub fn write_json(&self, name: &str, value: &impl Serialize, keep: Keep) -> Result<(), Error> {
        self.write(name, &serde_json::to_vec_pretty(value).map_err(|cause| self.error(cause.into()))?, keep)
    }

    pub fn remove(&self, name: &str) {
        let _ = fs::remove_file(self.0.join(name));
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        fs::read_dir(&self.0).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
    }

    fn error(&self, cause: io::Error) -> Error {
        Error { path: self.0.clone(), cause }
    }
}
