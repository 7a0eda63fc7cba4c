//! The data folder, which belongs to the person and not to any project, and the log in it.

mod error;
mod folder;
pub mod log;
mod scratch;
#[cfg(test)]
mod tests;

pub use error::{Damaged, Error};
pub use folder::DataFolder;
pub use mindle_files::Keep;
pub use scratch::ScratchFolder;
