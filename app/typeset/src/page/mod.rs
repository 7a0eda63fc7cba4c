//! Scrolling through something long: a page of prose, lines of code, a PDF, or many files of those.

mod estimate;
mod glide;
mod scroll;
pub mod scrollbar;

pub use self::estimate::Estimates;
pub use self::scroll::{Content, Scroll, Slot};
