//! What a release stored and offered, which every later build must honour.

mod fixture;
mod help;
mod interface;
mod layout;
#[cfg(target_os = "linux")]
mod layout_in_window;
mod record;
#[cfg(target_os = "linux")]
mod verdicts;
