use std::io;
use std::path::PathBuf;

/// It names no temporary file, so that one failure reads the same each time.
#[derive(Debug, thiserror::Error)]
#[error("Cannot write to Mindle's data folder, {path:?}: {}. Check its permissions and the free space.", cause.kind())]
pub struct Error {
    pub path: PathBuf,
    pub cause: io::Error,
}

/// A stored file that is there and cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{path:?} cannot be read: {cause}.")]
pub struct Damaged {
    pub path: PathBuf,
    pub cause: String,
    /// The system could not read it just now, which says nothing about the file.
    pub may_pass: bool,
}

impl Damaged {
    /// Moves it out of the way of the next write, and returns what to tell the person.
    pub fn set_aside(&self) -> String {
        let mut aside = self.path.with_added_extension("damaged");
        let mut number = 1;
        while aside.symlink_metadata().is_ok() {
            number += 1;
            aside = self.path.with_added_extension(format!("damaged-{number}"));
        }
        tracing::warn!(file = ?self.path.file_name(), "a damaged file is being set aside");
        match std::fs::rename(&self.path, &aside) {
            Ok(()) => format!(
                "{self} It was set aside as {:?}. To use it again, quit Mindle, correct it and give it its old name.",
                aside.file_name().unwrap_or_default()
            ),
            Err(error) => format!("{self} It cannot be set aside either: {error}. Correct it, or move it away."),
        }
    }
}
