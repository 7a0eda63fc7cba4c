//! The one way in which a file is replaced: write a sibling, sync it, rename it, sync the folder.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use rustix::io::Errno;
use tempfile::{Builder, NamedTempFile};

use crate::journal::Entry;

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    /// Typed text, or the only copy of something.
    Durably,
    /// Can be worked out again, so it is not worth waiting for the disk.
    AsCache,
}

/// A file that is to take another's place. It is removed again if it does not.
pub struct Replacement {
    file: NamedTempFile,
    folder: PathBuf,
    keep: Keep,
    _entry: Option<Entry>,
}

impl Replacement {
    /// The umask applies to `mode`.
    pub fn new(folder: &Path, mode: u32, keep: Keep) -> io::Result<Self> {
        Self::made_by(Builder::new().prefix(".mindle"), folder, mode, keep)
    }

    /// Fails if there is a file of that name.
    pub fn named(name: &str, folder: &Path, mode: u32) -> io::Result<Self> {
        Self::made_by(Builder::new().prefix(name).rand_bytes(0), folder, mode, Keep::Durably)
    }

    fn made_by(builder: &mut Builder<'_, '_>, folder: &Path, mode: u32, keep: Keep) -> io::Result<Self> {
        let mut entry = None;
        let file = builder.make_in(folder, |path| {
            entry = Entry::of_copy(path);
            File::options().read(true).write(true).create_new(true).mode(mode).open(path)
        })?;
        Ok(Self { file, folder: folder.to_owned(), keep, _entry: entry })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Makes it hold exactly these bytes. To be called once.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.as_file_mut().write_all(bytes)?;
        self.file().set_len(bytes.len() as u64)?;
        if self.keep == Keep::Durably { sync(self.file()) } else { Ok(()) }
    }

    /// `path` is in its folder.
    pub fn put_at(self, path: &Path) -> io::Result<()> {
        self.file.persist(path)?;
        if self.keep == Keep::Durably {
            sync_folder(&self.folder);
        }
        Ok(())
    }
}

/// Returns once what was written is on the disk.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // A Mac asks the drive to empty its cache too, which network and FUSE volumes refuse to do.
        Err(error) if matches!(Errno::from_io_error(&error), Some(Errno::NOTSUP | Errno::INVAL | Errno::NOTTY)) => {
            Ok(rustix::fs::fsync(file)?)
        }
        synced => synced,
    }
}

/// Makes a rename last. Some network file systems cannot sync a folder, and the file is in place by now,
/// so reporting that as a failure would have the person write it twice.
pub fn sync_folder(folder: &Path) {
    if let Err(error) = File::open(folder).and_then(|folder| sync(&folder)) {
        tracing::warn!(cause = %error.kind(), "a folder could not be synced");
    }
}
