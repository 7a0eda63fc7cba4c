//! What is being written outside the data folder, so that the next start can clear up after a kill.
//!
//! Each entry is a file that its writer holds locked. It has a path, and for a write in place a NUL and the new bytes.

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tempfile::{Builder, NamedTempFile};

use crate::remove_leftover;
use crate::replacement::{sync, sync_folder};

const FOLDER: &str = "writing";
const INTERRUPTED_FOLDER: &str = "interrupted";
const LEFTOVER: &str = "copy-";
const IN_PLACE: &str = "in-place-";

static DATA: OnceLock<PathBuf> = OnceLock::new();

/// To be called once, at the start. It removes the copies that killed writers have left.
pub fn keep_journal_in(data: &Path) {
    DATA.get_or_init(|| data.to_owned());
    for (entry, bytes) in abandoned(LEFTOVER) {
        remove_leftover(OsStr::from_bytes(&bytes).as_ref());
        remove_leftover(&entry);
    }
}

/// Each file whose write in place was cut short, with a file that has all that it was to hold. Each is told once.
pub fn interrupted_writes() -> Vec<(PathBuf, PathBuf)> {
    let mut found = Vec::new();
    for (entry, bytes) in abandoned(IN_PLACE) {
        let Some(end) = bytes.iter().position(|&byte| byte == 0) else { continue };
        let (path, whole) = (Path::new(OsStr::from_bytes(&bytes[..end])), &bytes[end + 1..]);
        if fs::read(path).is_ok_and(|now| now != whole) {
            let Ok(copy) = keep_copy(path, whole) else { continue };
            found.push((path.to_owned(), copy));
        }
        remove_leftover(&entry);
    }
    found
}

fn keep_copy(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let folder = folder(INTERRUPTED_FOLDER)?;
    let mut name = OsStr::new("-").to_owned();
    name.push(path.file_name().unwrap_or_default());
    let mut copy = Builder::new().prefix("").suffix(&name).tempfile_in(folder)?;
    copy.write_all(bytes)?;
    sync(copy.as_file())?;
    Ok(copy.keep()?.1)
}

/// With what each holds.
fn abandoned(kind: &str) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = DATA.get().and_then(|data| data.join(FOLDER).read_dir().ok()).into_iter().flatten().flatten();
    let of_kind =
        entries.filter(|entry| entry.file_name().as_bytes().starts_with(kind.as_bytes())).map(|entry| entry.path());
    let unlocked = of_kind.filter(|path| File::open(path).is_ok_and(|file| file.try_lock().is_ok()));
    // An empty one may have a writer that is about to lock it.
    unlocked.filter_map(|path| Some((path.clone(), fs::read(path).ok().filter(|bytes| !bytes.is_empty())?))).collect()
}

fn folder(name: &str) -> io::Result<PathBuf> {
    let folder = DATA.get().ok_or(io::ErrorKind::Unsupported)?.join(name);
    DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
    Ok(folder)
}

/// It goes when it is dropped. The write goes ahead without one if the data folder cannot take it.
pub(crate) struct Entry {
    file: NamedTempFile,
}

impl Entry {
    /// To be made before the copy at `path` is.
    pub fn of_copy(path: &Path) -> Option<Self> {
        DATA.get().filter(|data| !path.starts_with(data))?;
        Self::new(LEFTOVER, std::path::absolute(path).ok()?.as_os_str().as_bytes()).ok()
    }

    pub fn of_write_in_place(path: &Path, bytes: &[u8]) -> Option<Self> {
        let entry = Self::new(IN_PLACE, &[path.as_os_str().as_bytes(), b"\0", bytes].concat()).ok()?;
        sync(entry.file.as_file()).ok()?;
        sync_folder(entry.file.path().parent()?);
        Some(entry)
    }

    fn new(kind: &str, content: &[u8]) -> io::Result<Self> {
        let mut file = Builder::new().prefix(kind).tempfile_in(folder(FOLDER)?)?;
        // On a volume without locks nobody can take one, so nothing counts as abandoned.
        file.as_file().lock().ok();
        file.write_all(content)?;
        Ok(Self { file })
    }
}
