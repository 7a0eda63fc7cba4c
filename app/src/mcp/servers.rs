//! Other MCP servers: running one with its secrets filled in, and storing those.

use std::io::IsTerminal;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use mindle_mcp_shim::registry::{Listed, Program, Registry};
use mindle_mcp_shim::{Bridge, Grant};

use crate::documents::read_stdin;
use crate::terminal;

/// It returns only if the program cannot be run.
pub fn launch(registry: &Registry, listed: &Listed, program: &Program) -> Result<()> {
    check_usable(listed)?;
    let mut command = Command::new(&program.command);
    command.args(&program.args).envs(program.environment(registry)?);
    registry.note_use(listed);
    let cause = command.exec();
    Err(anyhow!("Cannot run {:?}: {cause}. Install it, or add {} again with --replace.", program.command, listed.name))
}

pub fn bridge(registry: &Registry, listed: &Listed) -> Result<()> {
    check_usable(listed)?;
    let remote = listed.connection.remote.as_ref().with_context(|| format!("{:?} has no URL.", listed.name))?;
    let bridge = Bridge::new(remote, registry)?;
    registry.note_use(listed);
    Ok(bridge.run()?)
}

fn check_usable(listed: &Listed) -> Result<()> {
    listed.check_enabled()?;
    ensure!(
        listed.connection.grant == Grant::default(),
        "The project limits {:?}, but Mindle cannot hold another server to a grant. Take it out of .mindle/connections.json.",
        listed.name
    );
    Ok(())
}

pub fn store_secret(registry: &Registry, name: &str) -> Result<()> {
    Registry::check_secret_name(name)?;
    let value = if std::io::stdin().is_terminal() {
        rpassword::prompt_password(format!("The value of {name}, which is not shown: "))?
    } else {
        String::from_utf8(read_stdin()?).map_err(|_| anyhow!("That is not UTF-8 text. Nothing was stored."))?
    };
    let value = value.trim_start_matches('\u{FEFF}').trim();
    ensure!(!value.is_empty(), "The value is empty, so nothing was stored. To remove a secret, add --rm.");
    registry.set_secret(name, Some(value))?;
    terminal::tell(&format!("Stored. Use it as '${{{name}}}' in --env, --header or --url, or with --secret {name}."));
    Ok(())
}
