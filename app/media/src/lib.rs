//! What a page shows besides text: math, diagrams, images and syntax colours. All of it is slow
//! enough to be kept off the window's thread, and none of it knows the window.

mod cancel;
mod diagram;
mod labels;
mod math;
mod picture;
mod powershell;
mod syntax;
#[cfg(test)]
mod tests;

pub use cancel::Cancel;
pub use diagram::Palette;
pub use picture::{MAX_IMAGE_BYTES, Picture, Pixels, SANS_FONT};
pub use syntax::{Token, grammar_licences, tokens};

/// The cause of a failure, in words for the reader.
pub type Result<T> = std::result::Result<T, String>;
