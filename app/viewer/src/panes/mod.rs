//! What a tab can hold.

pub mod document;
