//! `mindle agent`: the agents that Mindle can start.

use anyhow::Result;
use clap::Subcommand;
use mindle_runner::{DEFAULT_PATIENCE_SECONDS, Profile, Profiles};
use serde_json::{Value, json};

use crate::launch::App;
use crate::terminal;

#[derive(Subcommand)]
pub enum AgentCommand {
    /// Add an agent that speaks the Agent Client Protocol, or replace the one of that name
    Add {
        name: String,
        /// Start it, with no click, for each note that no agent is there to hear
        #[arg(long)]
        auto: bool,
        /// Give it this server from `mindle mcp add`; may be repeated
        #[arg(long, value_name = "SERVER")]
        mcp: Vec<String>,
        /// How long it may take to start. It may be silent five times as long in a turn, and thirty in a tool
        #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_PATIENCE_SECONDS, value_parser = clap::value_parser!(u32).range(1..))]
        patience: u32,
        /// Its program and arguments
        #[arg(last = true, required = true)]
        command: Vec<String>,
    },
    /// List those that you have added, and those that are installed
    List {
        #[arg(long)]
        json: bool,
    },
    /// Remove one that you have added
    Rm { name: String },
}

pub fn run(app: &App, command: AgentCommand) -> Result<()> {
    let profiles = Profiles::of(&app.home);
    match command {
        AgentCommand::Add { name, auto, mcp, patience, command } => {
            profiles.add(Profile { name, command, auto, mcp, patience, is_added: true })
        }
        AgentCommand::Rm { name } => profiles.remove(&name),
        AgentCommand::List { json: true } => {
            let describe = |profile: &Profile| json!({"name": profile.name, "command": profile.command, "auto": profile.auto, "mcp": profile.mcp, "added": profile.is_added});
            terminal::print_json(&json!({"agents": profiles.all()?.iter().map(describe).collect::<Value>()}))
        }
        AgentCommand::List { json: false } => list(&profiles.all()?),
    }
}

fn list(profiles: &[Profile]) -> Result<()> {
    if profiles.is_empty() {
        terminal::tell("No agent is installed or added. Add one with `mindle agent add NAME -- COMMAND`.");
    }
    for profile in profiles {
        let mut facts = vec![profile.name.clone(), profile.command.join(" ")];
        facts.extend(profile.auto.then(|| "starts by itself".to_owned()));
        facts.extend(profile.mcp.iter().map(|server| format!("with {server}")));
        facts.extend((!profile.is_added).then(|| "installed".to_owned()));
        terminal::print(&facts.join("  "))?;
    }
    Ok(())
}
