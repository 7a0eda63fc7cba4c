//! What a tab can hold.

pub mod document;
mod notes;
mod notices;
mod verdict;

/// Why an action did nothing.
type Advice = &'static str;
