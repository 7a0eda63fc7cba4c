//! `mindle connect` and `mindle disconnect`.

use anyhow::{Result, bail, ensure};
use mindle_connections::{Client, Setup};
use mindle_mcp_shim::Home;

use crate::terminal;

pub fn connect(home: &Home, named: Vec<Client>, is_agreed: bool) -> Result<()> {
    let clients = if named.is_empty() { Client::found() } else { named };
    ensure!(!clients.is_empty(), "No client was found. Install one, or name it, as in `mindle connect claude-code`.");
    let mut setups = Vec::new();
    let mut failed = Vec::new();
    for client in clients {
        match Setup::plan(client, home) {
            Ok(setup) if setup.is_done() => {
                let asleep = client.check_it_would_wake().err().map(|error| format!(" {error}")).unwrap_or_default();
                terminal::print(&format!("{} is connected already.{asleep}", client.title()))?
            }
            Ok(setup) => {
                terminal::print(&format!("{}\n  {}", client.title(), setup.lines().join("\n  ")))?;
                setups.push(setup);
            }
            Err(error) => fail(client, &error, &mut failed),
        }
    }
    if !setups.is_empty() && !is_agreed && !terminal::ask("Write these?")? {
        bail!("Nothing was written. To agree without being asked, add --yes.");
    }
    for setup in setups {
        match setup.apply() {
            Ok(()) => terminal::print(&format!("{} is connected. {}", setup.client.title(), setup.client.next_step()))?,
            Err(error) => fail(setup.client, &error, &mut failed),
        }
    }
    ensure!(failed.is_empty(), "Not connected: {}.", failed.join(", "));
    Ok(())
}

pub fn disconnect(home: &Home, named: Vec<Client>) -> Result<()> {
    let clients = if named.is_empty() { Setup::connected(home)? } else { named };
    if clients.is_empty() {
        terminal::tell("`mindle connect` has set nothing up.");
    }
    let mut failed = Vec::new();
    for client in clients {
        match Setup::take_out(client, home) {
            Ok(Some(left)) => {
                let left: String =
                    left.iter().map(|path| format!(" You have edited {path:?}, so that stays.")).collect();
                terminal::print(&format!("{} is as it was before `mindle connect`.{left}", client.title()))?
            }
            Ok(None) => terminal::tell(&format!(
                "`mindle connect` has set nothing up in {}. `mindle mcp uninstall {}` removes an entry made otherwise.",
                client.title(),
                client.name()
            )),
            Err(error) => fail(client, &error, &mut failed),
        }
    }
    ensure!(failed.is_empty(), "Still connected: {}.", failed.join(", "));
    Ok(())
}

fn fail(client: Client, error: &anyhow::Error, failed: &mut Vec<&str>) {
    terminal::tell(&format!("{}: {error:#}", client.title()));
    failed.push(client.title());
}
