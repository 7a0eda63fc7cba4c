//! Mindle's entry in each MCP client's settings, and the window's way to the named connections.

mod client;
mod config_file;
mod install;
mod launcher;

pub use client::Client;
pub use config_file::{JsonFile, home_folder, own_program};
pub use install::Installed;
pub use launcher::Launcher;
pub use mindle_mcp_shim::registry::{Connection, Listed, Registry, RegistryError};
pub use mindle_mcp_shim::tools::Tool;
pub use mindle_mcp_shim::{Grant, Home};
