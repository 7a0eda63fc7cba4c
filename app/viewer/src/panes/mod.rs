//! What a tab holds: a review of one file or of many, with its notes.

mod bubble;
mod change_mark;
pub mod file;
pub mod glimpse;
mod keys;
pub mod notes;
mod notices;
pub mod overview;
pub mod page;
pub mod review;
mod text_menu;
pub mod verdict;
mod wheel;

/// Why an action did nothing.
pub type Advice = &'static str;
