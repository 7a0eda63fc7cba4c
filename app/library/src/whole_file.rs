//! Making, removing, renaming or replacing a person's file whole, where that is more than a change of its text.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use mindle_document::VersionId;
use mindle_files::{FileProperties, Replacement, open_regular, read_at_most, rewrite, sync_folder};
use mindle_sources::MAX_DOCUMENT_BYTES;
use mindle_storage::{DataFolder, Keep};

use crate::error::Error;

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Plain,
    Executable,
    /// Its bytes are its target.
    Symlink,
}

#[derive(Clone)]
pub struct WholeFile {
    pub path: PathBuf,
    pub kind: FileKind,
    pub bytes: Vec<u8>,
    /// Known for a file that was read from the disk.
    properties: Option<FileProperties>,
}

/// One file in place of another. With no `from` it is made, and with no `to` it is removed.
#[derive(Clone)]
pub struct FileSwap {
    pub from: Option<WholeFile>,
    pub to: Option<WholeFile>,
}

impl WholeFile {
    pub fn new(path: &Path, kind: FileKind, bytes: Vec<u8>) -> Self {
        Self { path: path.to_owned(), kind, bytes, properties: None }
    }

    /// `None` if nothing is there.
    pub fn read(path: &Path) -> Result<Option<Self>, Error> {
        let read = || {
            let metadata = path.symlink_metadata()?;
            if metadata.is_symlink() {
                return Ok(Self::new(path, FileKind::Symlink, path.read_link()?.into_os_string().into_vec()));
            }
            let kind = if metadata.permissions().mode() & 0o100 == 0 { FileKind::Plain } else { FileKind::Executable };
            let bytes = read_at_most(&open_regular(path)?, MAX_DOCUMENT_BYTES)?;
            io::Result::Ok(Self { properties: Some(FileProperties::of(path)?), ..Self::new(path, kind, bytes) })
        };
        match read() {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            result => result.map(Some).map_err(|cause| Error::reading(path, cause)),
        }
    }

    /// Gives `file` the permissions that this one had, or else keeps its own but for the right to run it.
    fn set_permissions_of(&self, file: &Path) -> io::Result<()> {
        let mode = file.metadata()?.permissions().mode() & !0o111;
        let permissions = match (&self.properties, self.kind) {
            (Some(properties), _) => properties.permissions(),
            // Whoever may read it may run it.
            (None, FileKind::Executable) => Permissions::from_mode(mode | ((mode & 0o444) >> 2)),
            (None, _) => Permissions::from_mode(mode),
        };
        // Only its owner may set them, even to what they are.
        if file.metadata()?.permissions() == permissions { Ok(()) } else { fs::set_permissions(file, permissions) }
    }

    fn create_in(&self, folder: &Path) -> io::Result<()> {
        let mode = if self.properties.is_some() { 0o600 } else { 0o666 };
        if self.kind == FileKind::Symlink {
            let link = |path: &Path| symlink(OsStr::from_bytes(&self.bytes), path);
            return Ok(tempfile::Builder::new().prefix(".mindle").make_in(folder, link)?.persist(&self.path)?);
        }
        let mut file = Replacement::new(folder, mode, Keep::Durably)?;
        file.write(&self.bytes)?;
        match &self.properties {
            Some(properties) => properties.give_to(file.path())?,
            None => self.set_permissions_of(file.path())?,
        }
        file.put_at(&self.path)
    }
}

impl FileSwap {
    /// Writes nothing unless the disk still has `from`, and nothing else in the way. Returns the swap that undoes it.
    ///
    /// What is replaced is first copied into `copies`, since git may never have had it.
    pub fn make(&self, copies: &DataFolder) -> Result<Self, Error> {
        let mut found = None;
        if let Some(from) = &self.from {
            let name = from.path.file_name().unwrap_or_default().to_string_lossy();
            copies.child(&VersionId::of(&from.bytes).to_string()).write(&name, &from.bytes, Keep::Durably)?;
            let is_same = |now: &WholeFile| now.kind == from.kind && now.bytes == from.bytes;
            found = Some(WholeFile::read(&from.path)?.filter(is_same).ok_or(Error::Moved)?);
        }
        if let Some(to) = &self.to
            && self.from.as_ref().is_none_or(|from| from.path != to.path)
            && to.path.symlink_metadata().is_ok()
        {
            return Err(Error::NotShown { path: to.path.clone() });
        }
        let Some(named) = self.to.as_ref().or(self.from.as_ref()) else { return Ok(self.clone()) };
        if !self.put().map_err(|cause| Error::Unwritable { path: named.path.clone(), cause })? {
            return Err(Error::Moved);
        }
        Ok(Self { from: self.to.clone(), to: found })
    }

    /// Returns false if the file changed at the last moment.
    fn put(&self) -> io::Result<bool> {
        let folders: Vec<_> = self.from.iter().chain(&self.to).filter_map(|file| file.path.parent()).collect();
        for folder in &folders {
            let existing = folder.ancestors().find(|above| above.exists()).unwrap_or(folder);
            if existing.canonicalize()? != existing {
                return Err(io::Error::other("a folder above it has become a link"));
            }
            fs::create_dir_all(folder)?;
        }
        match (&self.from, &self.to) {
            // It stays the same file, so it keeps its links, its owner and its attributes.
            (Some(from), Some(to)) if from.kind != FileKind::Symlink && to.kind != FileKind::Symlink => {
                if from.bytes != to.bytes && !rewrite(&from.path, &from.bytes, &to.bytes)? {
                    return Ok(false);
                }
                to.set_permissions_of(&from.path)?;
                fs::rename(&from.path, &to.path)?;
            }
            (from, to) => {
                if let Some(to) = to {
                    to.create_in(to.path.parent().unwrap_or(&to.path))?;
                }
                if let Some(from) = from.as_ref().filter(|from| to.as_ref().is_none_or(|to| to.path != from.path)) {
                    fs::remove_file(&from.path)?;
                }
            }
        }
        for folder in folders {
            sync_folder(folder);
        }
        Ok(true)
    }
}
