//! Reading files that may be anything at all.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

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
