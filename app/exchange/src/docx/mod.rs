//! Word's format, out and back in.

mod read;
mod write;

pub use self::read::read;
pub use self::write::docx;
