//! What a release stored and offered, which every later build must honour.

mod fixture;
mod help;
mod interface;
mod layout_1;
#[cfg(target_os = "linux")]
mod layout_1_in_window;
#[cfg(target_os = "linux")]
mod layout_2;
mod record;
#[cfg(target_os = "linux")]
mod verdicts;
