//! The MCP servers that a started agent is given. Each is a command of Mindle's, so the agent is told no secret.

use std::path::Path;

use agent_client_protocol::v1::schema::{EnvVariable, McpServer, McpServerStdio};
use anyhow::Result;
use mindle_connections::{Home, Launcher, Registry};
use mindle_mcp_shim::tools::SERVER_NAME;

use crate::profiles::Profile;

/// `own` is the one that leads to Mindle.
pub fn of(profile: &Profile, home: &Home, mut own: Launcher, project: &Path) -> Result<Vec<McpServer>> {
    let registry = Registry::in_folder(&home.data);
    own.arguments.extend(["--workspace".to_owned(), project.to_string_lossy().into_owned()]);
    let mut others = Vec::new();
    for name in &profile.mcp {
        let listed = registry.find(name, Some(project))?;
        let connection = &listed.connection;
        let mut launcher = Launcher::new(home, Some(&listed))?;
        if connection.remote.is_none() && connection.program.is_none() {
            // A connection to Mindle itself is the grant that it answers under.
            listed.check_enabled()?;
            own = launcher;
        } else if !connection.disabled {
            connection.check_references(&registry)?;
            if connection.remote.is_some() {
                launcher.arguments[1] = "bridge".to_owned();
            }
            others.push(server(name, launcher));
        }
    }
    others.insert(0, server(SERVER_NAME, own.approved()));
    Ok(others)
}

fn server(name: &str, launcher: Launcher) -> McpServer {
    // An agent need not pass its own environment on, and one of these says where the socket is.
    let homes = [("HOME", std::env::var("HOME").ok()), ("MINDLE_HOME", launcher.home)];
    let variables = homes.into_iter().filter_map(|(name, value)| Some(EnvVariable::new(name, value?))).collect();
    McpServer::Stdio(McpServerStdio::new(name, launcher.command).args(launcher.arguments).env(variables))
}
