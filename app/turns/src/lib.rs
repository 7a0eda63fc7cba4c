//! What each of an agent's turns changed, and which tests it ran.

mod runs;
#[cfg(test)]
mod tests;

pub use runs::{Outcome, Reading, TestCommand, reads_notes};
