//! Reading and replacing files that may be anything at all.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

/// Opens a regular file. Anything else is refused without waiting on it, as a FIFO would make us.
pub fn open_regular(path: &Path) -> io::Result<File> {
    let require_regular = |metadata: std::fs::Metadata| match metadata.file_type() {
        kind if kind.is_file() => Ok(()),
        kind if kind.is_dir() => Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder")),
        _ => Err(io::Error::new(ErrorKind::InvalidInput, "it is a FIFO, socket or device, not a regular file")),
    };
    // Opening some devices has effects, so look first; then look again in case it was swapped.
    require_regular(path.metadata()?)?;
    let file = File::from(rustix::fs::open(path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?);
    require_regular(file.metadata()?)?;
    Ok(file)
}

/// Reads a whole file, or fails with [`ErrorKind::FileTooLarge`] before reading a larger one.
pub fn read_at_most(file: &File, limit: u64) -> io::Result<Vec<u8>> {
    let size = file.metadata()?.len();
    if size <= limit {
        let mut bytes = Vec::with_capacity(size as usize + 1);
        if file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(ErrorKind::FileTooLarge.into())
}

/// Returns once what was written is on the disk.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // A Mac asks the drive to empty its cache too, which network and FUSE volumes refuse to do.
        Err(error) if matches!(Errno::from_io_error(&error), Some(Errno::NOTSUP | Errno::INVAL | Errno::NOTTY)) => {
            Ok(rustix::fs::fsync(file)?)
        }
        synced => synced,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    /// Typed text, or the only copy of something.
    Durably,
    /// Can be worked out again, so it is not worth waiting for the disk.
    AsCache,
}

/// Writes one of Mindle's own files in one step, for its owner's eyes only.
pub fn write_private(folder: &Path, name: &str, bytes: &[u8], keep: Keep) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    if keep == Keep::Durably {
        sync(file.as_file())?;
    }
    file.persist(folder.join(name))?;
    if keep == Keep::Durably {
        sync_folder(folder);
    }
    Ok(())
}

/// Makes a rename last. Some network file systems cannot sync a folder, and the file is in place by now,
/// so reporting that as a failure would have the person write it twice.
pub fn sync_folder(folder: &Path) {
    if let Err(error) = File::open(folder).and_then(|folder| sync(&folder)) {
        tracing::warn!(cause = %error.kind(), "a folder could not be synced");
    }
}

/// Removes a file that nothing needs. One that is left behind does no harm.
pub fn remove_leftover(path: &Path) {
    if let Err(error) = std::fs::remove_file(path)
        && error.kind() != ErrorKind::NotFound
    {
        tracing::warn!(cause = %error.kind(), "a leftover file could not be removed");
    }
}
