//! What a release stored and offered, which every later build must honour.

mod fixture;
mod layout;
#[cfg(target_os = "linux")]
mod layout_in_window;
