use std::path::PathBuf;

use clap::Parser;
use mindle_mcp_shim::{DEFAULT_MAX_WAIT_SECONDS, Home, Relay, RelayOptions};

/// Connects a coding agent to Mindle: an MCP server on stdin and stdout that relays to the running app.
///
/// Your agent starts it. To set that up, run: mindle connect
#[derive(Parser)]
#[command(name = "mindle-mcp", version)]
struct Arguments {
    /// The app's socket, if it was given one with --socket
    #[arg(long, value_name = "PATH")]
    socket: Option<PathBuf>,
    /// The longest that one wait may last, for clients that allow long calls
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_MAX_WAIT_SECONDS)]
    max_wait: u32,
    /// Offer only the tools that change nothing
    #[arg(long)]
    read_only: bool,
    /// The project's folder, if the client names none
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// Under Codex, start a turn for each note that is sent, with `codex queue`
    #[arg(long)]
    wake: bool,
    /// The client asks about no tool, so a file outside its project waits for Allow in the window
    #[arg(long)]
    approved: bool,
}

fn main() -> anyhow::Result<()> {
    let Arguments { socket, max_wait, read_only, workspace, wake, approved } = Arguments::parse();
    if let Some(folder) = workspace.as_ref().filter(|folder| !folder.is_dir()) {
        anyhow::bail!("--workspace {folder:?} is not a folder. Name one that exists.");
    }
    let options = RelayOptions {
        max_wait_seconds: max_wait,
        read_only,
        workspace,
        wakes: wake,
        is_approved: approved,
        ..Default::default()
    };
    Ok(Relay::run(Home::from_environment(socket)?, options)?)
}
