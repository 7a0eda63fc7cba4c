//! The grammar of `mindle mcp`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use mindle_connections::Client;

#[derive(Subcommand)]
pub enum McpCommand {
    /// Add Mindle to a client's settings
    Install {
        #[arg(value_parser = client())]
        client: Client,
        /// The connection whose grant the client gets
        #[arg(long, value_name = "NAME")]
        connection: Option<String>,
        /// Print the entry, and change nothing
        #[arg(long)]
        print: bool,
        /// Replace a different entry named mindle
        #[arg(long)]
        replace: bool,
    },
    /// Take Mindle out of a client's settings
    Uninstall {
        #[arg(value_parser = client())]
        client: Client,
    },
    /// Make a named connection, or add another MCP server
    Add(Addition),
    /// List the connections
    List {
        #[arg(long)]
        json: bool,
    },
    /// Revoke a connection
    Rm { name: String },
    /// Replace a connection's token, and print the new one
    Rotate { name: String },
    /// Turn an entry off, and keep it
    Disable { name: String },
    /// Turn it on again
    Enable { name: String },
    /// Store a value for ${NAME}, from a hidden prompt or stdin
    Secret {
        name: String,
        /// Remove it instead
        #[arg(long)]
        rm: bool,
    },
    /// Serve stdio under a connection's grant, or run another server's command
    Launch {
        name: String,
        /// Under Codex, start a turn for each note that is sent, with `codex queue`
        #[arg(long)]
        wake: bool,
        /// The client asks about no tool, so a file outside its project waits for Allow in the window
        #[arg(long)]
        approved: bool,
    },
    /// Pass stdio on as it is to any server's URL
    #[command(hide = true)]
    Bridge { name: String },
    /// Bridge stdio to a connection's URL
    Proxy { name: String },
    /// Try each link between clients and Mindle, and say how to mend a broken one
    Check {
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
pub struct Addition {
    pub name: String,
    /// Allow only the tools that change nothing
    #[arg(long)]
    pub read_only: bool,
    /// Allow only files in this folder; may be repeated
    #[arg(long, value_name = "DIR")]
    pub folder: Vec<PathBuf>,
    /// Allow only this tool; may be repeated
    #[arg(long, value_name = "TOOL")]
    pub tool: Vec<String>,
    /// Give it a token for HTTP, which is printed once
    #[arg(long)]
    pub http: bool,
    /// The program of another MCP server
    #[arg(long, value_name = "CMD", conflicts_with_all = ["read_only", "folder", "tool", "http", "url"])]
    pub command: Option<String>,
    /// An argument of that program; may be repeated
    #[arg(long, value_name = "V", requires = "command", allow_hyphen_values = true)]
    pub arg: Vec<String>,
    /// A variable for it, in which ${NAME} is read from the environment or from `mcp secret`
    #[arg(long, value_name = "K=V", requires = "command", value_parser = header)]
    pub env: Vec<(String, String)>,
    /// Add it turned off
    #[arg(long)]
    pub disabled: bool,
    /// The address of another Mindle, which holds the grant, or of another MCP server
    #[arg(long, conflicts_with_all = ["read_only", "folder", "tool", "http"])]
    pub url: Option<String>,
    /// A header to send there; ${NAME} is read from the environment or from `mcp secret`
    #[arg(long, value_name = "K=V", requires = "url", value_parser = header)]
    pub header: Vec<(String, String)>,
    /// The variable or the secret that holds its token
    #[arg(long, value_name = "VAR", requires = "url")]
    pub secret: Option<String>,
    /// Replace a connection of that name
    #[arg(long)]
    pub replace: bool,
}

pub fn client() -> impl TypedValueParser<Value = Client> {
    let named = |name: String| {
        Client::ALL.into_iter().find(|client| client.1 == name).map(|client| client.0).unwrap_or_default()
    };
    PossibleValuesParser::new(Client::ALL.map(|client| client.1)).map(named)
}

fn header(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.trim().to_owned(), value.to_owned())).ok_or("write it as NAME=VALUE")
}
