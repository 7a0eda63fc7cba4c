//! Documents set in type, for the screen and for print. It knows no session and no window.

pub mod code;
pub mod controls;
pub mod flow;
pub mod links;
pub mod look;
pub mod media;
pub mod page;
pub mod text;
