//! What a tab can hold.

mod bubble;
mod change_mark;
pub mod document;
mod keys;
mod notes;
mod notices;
mod verdict;
mod wheel;

/// Why an action did nothing.
type Advice = &'static str;
