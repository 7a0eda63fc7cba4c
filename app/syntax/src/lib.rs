//! The structure of a source text: its definitions, references, tests, imports and comments.
//!
//! A text in another language, or one that is too large, has no outline, and is read as plain lines.

mod handlers;
mod language;
mod outline;
mod reader;
#[cfg(test)]
mod tests;

pub use outline::{Definition, DefinitionKind, MAX_PARSED_BYTES, Outline, has_grammar};
