//! Where each stored thing lies, and reading and writing it.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use mindle_files::{Keep, remove_leftover, sync_folder, write_private};
use mindle_sidecar::{Store, fingerprint, path_beside};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Damaged, Error};

/// The sidecar's name in the data folder, for a document that cannot have one beside it.
const KEPT_SIDECAR: &str = "notes.mindle.json";

/// The data folder, or a folder inside it. It need not exist yet.
#[derive(Clone)]
pub struct DataFolder {
    root: PathBuf,
    path: PathBuf,
}

impl DataFolder {
    pub fn new(root: PathBuf) -> Self {
        Self { path: root.clone(), root }
    }

    pub fn child(&self, name: &str) -> Self {
        Self { root: self.root.clone(), path: self.path.join(name) }
    }

    /// The folder for what is remembered about one document.
    pub fn of_document(&self, document: &Path) -> Self {
        self.of_key("documents", document.as_os_str().as_bytes())
    }

    /// The same `key` gives the same folder.
    pub fn of_key(&self, kind: &str, key: &[u8]) -> Self {
        Self { root: self.root.clone(), path: self.root.join(kind).join(format!("{:016x}", fingerprint(key))) }
    }

    /// The rest of a real path that lies in the data folder.
    pub fn inner_path<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.strip_prefix(self.root.canonicalize().ok()?).ok()
    }

    /// Where a document's sidecar belongs: beside it, unless it is a copy from the clipboard or the web.
    pub fn home_of_notes(&self, document: &Path) -> PathBuf {
        let inner = self.inner_path(document).and_then(Path::to_str).unwrap_or_default();
        match inner.split('/').collect::<Vec<_>>()[..] {
            [kind @ ("clipboard" | "url"), hash, _] => self.root.join(format!("{kind}-sidecars/{hash}.mindle.json")),
            _ => path_beside(document),
        }
    }

    /// Where its sidecar is when it is kept in the data folder instead.
    pub fn kept_notes(&self, document: &Path) -> PathBuf {
        self.of_document(document).path.join(KEPT_SIDECAR)
    }

    /// Where its notes are now. A document with a very long name leaves no room for a sidecar's.
    pub fn notes_of(&self, document: &Path, home: &Path) -> Store {
        let kept = self.kept_notes(document);
        // No file system in use has a limit below this, and a search asks about every file.
        let may_be_too_long = home.file_name().is_some_and(|name| name.len() > 128);
        let is_too_long =
            may_be_too_long && home.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::InvalidFilename);
        if is_too_long || kept.exists() { Store::at(kept) } else { Store::at(home.to_owned()) }
    }

    /// Makes the folder that `file` goes into, if that is in the data folder.
    pub fn make_room_for(&self, file: &Path) -> Result<(), Error> {
        match file.parent() {
            Some(folder) if folder.starts_with(&self.root) => {
                Self { root: self.root.clone(), path: folder.to_owned() }.create()
            }
            _ => Ok(()),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn create(&self) -> Result<(), Error> {
        if self.path.is_dir() {
            return Ok(());
        }
        DirBuilder::new().recursive(true).mode(0o700).create(&self.path).map_err(|cause| self.error(cause))?;
        // A file that has been synced is still lost if its folder is.
        for above in self.path.ancestors().skip(1).take_while(|above| above.starts_with(&self.root)) {
            sync_folder(above);
        }
        Ok(())
    }

    /// Keeps other processes out until the result is dropped. A volume without locks keeps none out.
    pub fn lock(&self) -> Result<File, Error> {
        self.create()?;
        let folder = File::open(&self.path).map_err(|cause| self.error(cause))?;
        if let Err(error) = folder.lock() {
            tracing::warn!(cause = %error.kind(), "the data folder cannot be locked");
        }
        Ok(folder)
    }

    /// `None` if there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Damaged> {
        match fs::read(self.path.join(name)) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            Err(error) => {
                let will_stay = matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::IsADirectory);
                Err(Damaged { may_pass: !will_stay, ..self.damaged(name, error) })
            }
        }
    }

    pub fn read_json<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Damaged> {
        let Some(bytes) = self.read(name)? else { return Ok(None) };
        let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
        serde_json::from_str(&text).map_err(|error| self.damaged(name, error))
    }

    /// For what can be worked out again, where a damaged file is as good as none.
    pub fn read_cache<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        self.read_json(name).unwrap_or_else(|_| {
            tracing::warn!(name, "a damaged cache was passed over");
            None
        })
    }

    pub fn write(&self, name: &str, bytes: &[u8], keep: Keep) -> Result<(), Error> {
        self.create()?;
        write_private(&self.path, name, bytes, keep).map_err(|cause| self.error(cause))
    }

    pub fn write_json(&self, name: &str, value: &impl Serialize, keep: Keep) -> Result<(), Error> {
        let bytes = serde_json::to_vec_pretty(value).map_err(|cause| self.error(cause.into()))?;
        self.write(name, &bytes, keep)
    }

    pub fn remove(&self, name: &str) -> Result<(), Error> {
        match fs::remove_file(self.path.join(name)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(self.error(error)),
            _ => Ok(()),
        }
    }

    /// Removes a file that does no harm if it stays.
    pub fn discard(&self, name: &str) {
        remove_leftover(&self.path.join(name));
    }

    /// Removes this folder with all that it holds.
    pub fn remove_all(&self) -> Result<(), Error> {
        match fs::remove_dir_all(&self.path) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(self.error(error)),
            _ => Ok(()),
        }
    }

    /// Takes over all that `other` holds, in place of what has the same name here.
    pub fn take_from(&self, other: &Self) -> Result<(), Error> {
        for name in other.names() {
            self.create()?;
            if other.path.join(&name).is_dir() {
                self.child(&name).take_from(&other.child(&name))?;
            } else {
                fs::rename(other.path.join(&name), self.path.join(&name)).map_err(|cause| self.error(cause))?;
            }
        }
        other.remove_all()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    pub fn damaged(&self, name: &str, cause: impl ToString) -> Damaged {
        Damaged { path: self.path.join(name), cause: cause.to_string(), may_pass: false }
    }

    pub fn error(&self, cause: io::Error) -> Error {
        Error { path: self.root.clone(), cause }
    }
}
