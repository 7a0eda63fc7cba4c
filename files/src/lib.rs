//! Reading and replacing files that may be anything at all.

mod journal;
mod replacement;
mod rewrite;
mod stamp;

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

pub use self::journal::{interrupted_writes, keep_journal_in};
pub use self::replacement::{Keep, Replacement, sync_folder};
pub use self::rewrite::{FileProperties, copy_attributes, rewrite};
pub use self::stamp::{LastRead, Stamp};
use rustix::fs::{Mode, OFlags};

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

/// Writes one of Mindle's own files in one step, for its owner's eyes only.
pub fn write_private(folder: &Path, name: &str, bytes: &[u8], keep: Keep) -> io::Result<()> {
    let mut replacement = Replacement::new(folder, 0o600, keep)?;
    replacement.write(bytes)?;
    replacement.put_at(&folder.join(name))
}

/// Removes a file that nothing needs. One that is left behind does no harm.
pub fn remove_leftover(path: &Path) {
    if let Err(error) = std::fs::remove_file(path)
        && error.kind() != ErrorKind::NotFound
    {
        tracing::warn!(cause = %error.kind(), "a leftover file could not be removed");
    }
}
