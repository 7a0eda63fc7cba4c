//! What each of an agent's turns changed, and which tests it ran.
//!
//! A [`Recorder`] is told of prompts, commands and stops, by hooks and by the app, each in a process of its own. [`Turns`]
//! is what it has stored for one working tree.

mod authors;
mod recorder;
mod runs;
mod snapshots;
mod store;
#[cfg(test)]
mod tests;
mod turn;
mod turns;

pub use authors::Authors;
pub use recorder::{Recorder, Route};
pub use runs::{Outcome, Reading, TestCommand, reads_notes};
pub use store::{Gap, follow_move, forget, record_in, remove_old};
pub use turn::{Cause, Prompt, Run, Speaker, Turn, TurnFile};
pub use turns::Turns;
