//! The data folder, which belongs to the person and not to any project.

mod error;
mod folder;

pub use error::Error;
pub use folder::{DataFolder, Keep, fingerprint};
