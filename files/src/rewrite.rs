//! Replacing what a person's file holds, and nothing else about it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileExt, MetadataExt, fchown};
use std::path::Path;

use crate::journal::Entry;
use crate::replacement::{Keep, Replacement, sync};

/// Puts `new` in place of `old`, keeping the file's owner, permissions, links, ACL and extended attributes.
///
/// The file is read again at the last moment. If it no longer holds `old`, nothing is written and false is returned.
pub fn rewrite(path: &Path, old: &[u8], new: &[u8]) -> io::Result<bool> {
    let path = path.canonicalize()?;
    let folder = path.parent().unwrap_or(&path);
    // A rename would also replace a file that is read-only.
    let original = File::options().write(true).open(&path)?;
    let Some(mut twin) = twin_of(&path, folder)? else {
        if fs::read(&path)? != old {
            return Ok(false);
        }
        let _entry = Entry::of_write_in_place(&path, new);
        overwrite(&original, old, new)?;
        return Ok(true);
    };
    twin.write(new)?;
    if fs::read(&path)? != old {
        return Ok(false);
    }
    twin.put_at(&path)?;
    Ok(true)
}

/// What a file has besides its bytes, so that one which was removed can be made again.
#[derive(Clone)]
pub struct FileProperties {
    metadata: fs::Metadata,
    attributes: BTreeMap<OsString, Vec<u8>>,
}

impl FileProperties {
    pub fn of(path: &Path) -> io::Result<Self> {
        Ok(Self { metadata: path.metadata()?, attributes: attributes(path)? })
    }

    pub fn permissions(&self) -> fs::Permissions {
        self.metadata.permissions()
    }

    /// The owner and the attributes are given as far as this user may. The bytes matter more than they do.
    pub fn give_to(&self, path: &Path) -> io::Result<()> {
        let owned = std::os::unix::fs::chown(path, Some(self.metadata.uid()), Some(self.metadata.gid()));
        if let Err(error) = owned.and(set_attributes(path, &self.attributes)) {
            tracing::warn!(cause = %error.kind(), "a file's owner or attributes could not be restored");
        }
        fs::set_permissions(path, self.permissions())
    }
}

/// A copy beside the file that could take its place unnoticed, if one can be made.
fn twin_of(path: &Path, folder: &Path) -> io::Result<Option<Replacement>> {
    let metadata = path.metadata()?;
    if metadata.nlink() > 1 {
        return Ok(None);
    }
    let twin = match Replacement::new(folder, 0o600, Keep::Durably) {
        Ok(twin) => twin,
        Err(error) if error.kind() == ErrorKind::PermissionDenied => return Ok(None),
        Err(error) => return Err(error),
    };
    if fchown(twin.file(), Some(metadata.uid()), Some(metadata.gid())).is_err() {
        return Ok(None);
    }
    // On a Mac this also copies the ACL, which is no extended attribute there.
    fs::copy(path, twin.path())?;
    if copy_attributes(path, twin.path()).is_err() {
        return Ok(None);
    }
    Ok(Some(twin))
}

/// Gives `to` exactly the extended attributes of `from`. On Linux, the ACL is one of them.
pub fn copy_attributes(from: &Path, to: &Path) -> io::Result<()> {
    set_attributes(to, &attributes(from)?)
}

fn set_attributes(to: &Path, wanted: &BTreeMap<OsString, Vec<u8>>) -> io::Result<()> {
    let present = attributes(to)?;
    for name in present.keys().filter(|name| !wanted.contains_key(*name)) {
        xattr::remove(to, name)?;
    }
    for (name, value) in wanted {
        if present.get(name) != Some(value) {
            xattr::set(to, name, value)?;
        }
    }
    Ok(())
}

fn attributes(path: &Path) -> io::Result<BTreeMap<OsString, Vec<u8>>> {
    let names = match xattr::list(path) {
        Err(error) if error.kind() == ErrorKind::Unsupported => return Ok(BTreeMap::new()),
        names => names?,
    };
    let mut attributes = BTreeMap::new();
    for name in names {
        if let Some(value) = xattr::get(path, &name)? {
            attributes.insert(name, value);
        }
    }
    Ok(attributes)
}

/// The part that needs more room is written first, so that a full disk is met before any old byte is touched.
fn overwrite(file: &File, old: &[u8], new: &[u8]) -> io::Result<()> {
    let (head, tail) = new.split_at(old.len().min(new.len()));
    if let Err(error) = file.write_all_at(tail, old.len() as u64).and_then(|()| sync(file)) {
        file.set_len(old.len() as u64)?;
        return Err(error);
    }
    // A file system that copies on write can run out of room here too.
    if let Err(error) = file.write_all_at(head, 0) {
        file.set_len(old.len() as u64)?;
        file.write_all_at(old, 0)?;
        return Err(error);
    }
    file.set_len(new.len() as u64)?;
    sync(file)
}
