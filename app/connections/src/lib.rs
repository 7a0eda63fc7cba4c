//! Mindle's entry in each MCP client's settings.

mod client;
mod config_file;
mod install;
mod launcher;

pub use client::Client;
pub use config_file::{JsonFile, home_folder, own_program};
pub use install::Installed;
pub use launcher::Launcher;
