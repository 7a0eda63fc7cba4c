//! Finding things in a project: files by a few letters of their names, and phrases in them. It knows no notes.

mod files;
mod names;
mod phrase;
#[cfg(test)]
mod tests;

pub use files::{Files, MAX_FILES};
pub use names::NameMatch;
pub use phrase::{Hit, MAX_FILE_BYTES, Phrase};
