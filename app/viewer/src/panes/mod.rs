//! What a tab can hold.

mod bubble;
pub mod document;
mod notes;
mod notices;
mod verdict;

/// Why an action did nothing.
type Advice = &'static str;
