use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
#[error("Cannot write to Mindle's data folder, {path:?}: {cause}. Check its permissions and the free space.")]
pub struct Error {
    pub path: PathBuf,
    pub cause: io::Error,
}
