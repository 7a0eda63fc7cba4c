use std::path::PathBuf;

use clap::Parser;
use mindle_mcp_shim::{DEFAULT_MAX_WAIT_SECONDS, Home, Relay};

/// Connects a coding agent to Mindle: an MCP server on stdin and stdout that relays to the running app.
///
/// Your agent starts it. For Claude Code: claude mcp add mindle /path/to/mindle-mcp
#[derive(Parser)]
#[command(name = "mindle-mcp", version)]
struct Arguments {
    /// The app's socket, if it was given one with --socket
    #[arg(long, value_name = "PATH")]
    socket: Option<PathBuf>,
    /// The longest that one wait may last, for clients that allow long calls
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_MAX_WAIT_SECONDS)]
    max_wait: u32,
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let home = Home::from_environment(arguments.socket)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(Relay::run(home, arguments.max_wait));
    // A read of stdin may still be blocking one of the runtime's threads.
    runtime.shutdown_background();
    Ok(())
}
