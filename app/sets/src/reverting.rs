//! Putting a whole file back as it was, where that is more than a change of its text.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use mindle_document::VersionId;
use mindle_git::Kind;
use mindle_sidecar::file::{sync, sync_folder};
use mindle_storage::{DataFolder, Keep};

use crate::entry::{Entry, Place, Reader, Status, read_file};
use crate::error::Error;

#[derive(Clone, PartialEq)]
struct Content {
    kind: Kind,
    bytes: Vec<u8>,
}

/// One path that is to hold something else, or nothing.
#[derive(Clone)]
pub struct Swap {
    path: PathBuf,
    from: Option<Content>,
    to: Option<Content>,
}

/// What would take `entry` back, from the disk as it is now.
pub fn swaps_for(entry: &Entry) -> Result<Vec<Swap>, Error> {
    if entry.problem.is_some() || entry.before.iter().chain(&entry.after).any(|side| side.kind == Kind::Submodule) {
        return Err(Error::NotRevertible("Mindle has not shown what this holds, so it does not revert it. Use git."));
    }
    let old_path = entry.old_path().unwrap_or(&entry.path);
    let old = match &entry.before {
        None if entry.status == Status::Added => None,
        None => return Err(Error::NotRevertible("There is no earlier version of this file to go back to.")),
        Some(side) => {
            let bytes = match &side.place {
                Place::Git(set, id) if side.kind != Kind::Symlink => set.checked_out(id, old_path)?,
                _ => Reader::default().read(&entry.before)?,
            };
            Some(Content { kind: side.kind, bytes })
        }
    };
    let path = entry.path.clone();
    let now = content_of(&entry.path)?;
    if old_path == path {
        return Ok(vec![Swap { path, from: now, to: old }]);
    }
    Ok(vec![Swap { path: old_path.to_owned(), from: None, to: old }, Swap { path, from: now, to: None }])
}

/// Writes nothing unless every path holds what its swap starts from. Returns the swaps that would undo these.
///
/// What is replaced is first copied into `copies`, since git may never have had it.
pub fn make(swaps: &[Swap], copies: &DataFolder) -> Result<Vec<Swap>, Error> {
    for swap in swaps {
        if let Some(content) = &swap.from {
            let name = swap.path.file_name().unwrap_or_default().to_string_lossy();
            copies.child(&VersionId::of(&content.bytes).to_string()).write(&name, &content.bytes, Keep::Durably)?;
        }
    }
    for swap in swaps {
        if content_of(&swap.path)? != swap.from {
            return Err(Error::Moved);
        }
    }
    for swap in swaps {
        put(swap).map_err(|cause| Error::Unwritable { path: swap.path.clone(), cause })?;
    }
    let back = |swap: &Swap| Swap { path: swap.path.clone(), from: swap.to.clone(), to: swap.from.clone() };
    Ok(swaps.iter().rev().map(back).collect())
}

fn content_of(path: &Path) -> Result<Option<Content>, Error> {
    let failed = |cause| mindle_library::Error::reading(path, cause);
    let metadata = match path.symlink_metadata() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        result => result.map_err(failed)?,
    };
    if metadata.is_symlink() {
        let bytes = path.read_link().map_err(failed)?.into_os_string().into_vec();
        return Ok(Some(Content { kind: Kind::Symlink, bytes }));
    }
    let kind = if metadata.permissions().mode() & 0o100 == 0 { Kind::File } else { Kind::Executable };
    Ok(Some(Content { kind, bytes: read_file(path)? }))
}

fn put(Swap { path, from, to }: &Swap) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let existing = folder.ancestors().find(|above| above.exists()).unwrap_or(folder);
    if existing.canonicalize()? != existing {
        return Err(io::Error::other("a folder above it has become a link"));
    }
    fs::create_dir_all(folder)?;
    match to {
        None => fs::remove_file(path)?,
        Some(Content { kind: Kind::Symlink, bytes }) => {
            let mut builder = tempfile::Builder::new();
            builder.prefix(".mindle").make_in(folder, |link| symlink(OsStr::from_bytes(bytes), link))?.persist(path)?;
        }
        Some(Content { kind, bytes }) => {
            let mut builder = tempfile::Builder::new();
            let mut file = builder.prefix(".mindle").permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
            let was_file = from.as_ref().is_some_and(|content| content.kind != Kind::Symlink);
            let mode =
                if was_file { path.metadata()? } else { file.as_file().metadata()? }.permissions().mode() & 0o666;
            // Whoever may read it may run it.
            let mode = if *kind == Kind::Executable { mode | ((mode & 0o444) >> 2) } else { mode };
            file.as_file().set_permissions(Permissions::from_mode(mode))?;
            file.write_all(bytes)?;
            sync(file.as_file())?;
            file.persist(path)?;
        }
    }
    sync_folder(folder);
    Ok(())
}
