//! Mindle in each MCP client's settings, and the window's way to the named connections.

mod client;
mod config_file;
mod edit;
mod hooks;
mod install;
mod launcher;
mod needs;
mod obstacles;
mod programs;
mod settings;
mod setup;

pub use client::Client;
use config_file::home_folder;
pub use hooks::install_plan_hooks;
pub use install::Installed;
pub use launcher::Launcher;
pub use mindle_mcp_shim::registry::{Connection, Listed, Registry, RegistryError};
pub use mindle_mcp_shim::tools::Tool;
pub use mindle_mcp_shim::{Grant, Home};
pub use mindle_shell::find_program;
pub use programs::own_program;
pub use setup::Setup;
