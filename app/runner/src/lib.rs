//! Agents that Mindle starts for a note, over the Agent Client Protocol.
//!
//! They are offered no files and no terminal. They edit with their own tools, and answer through `mindle-mcp`.

mod board;
mod conversation;
mod failure;
mod permission;
mod process;
mod profiles;
mod runner;
mod servers;
mod short_lines;
mod turn;

pub use board::{Answer, Board, Detail, Question, Run, Stage};
pub use profiles::{DEFAULT_PATIENCE_SECONDS, Profile, Profiles};
pub use runner::Runner;
