//! What a tab can hold.

mod bubble;
mod change_mark;
pub mod document;
pub mod glimpse;
mod keys;
pub mod notes;
mod notices;
pub mod set;
mod text_menu;
pub mod verdict;
mod wheel;

/// Why an action did nothing.
type Advice = &'static str;
