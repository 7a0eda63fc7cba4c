//! Telling a test run among an agent's shell commands, and what came of it. Nothing here runs anything.

mod command;
mod shell;
mod summary;

pub use command::{TestCommand, reads_notes};
pub use summary::{Outcome, Reading};
