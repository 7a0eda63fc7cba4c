//! `mindle mcp`: clients' settings, and named connections.

mod arguments;
mod check;
mod servers;

use anyhow::{Context, Result};
use mindle_connections::{Client, Installed, Launcher};
use mindle_mcp_shim::registry::{Connection, Listed, Program, Registry, Remote};
use mindle_mcp_shim::{Caller, Grant, HttpClient, Relay, RelayOptions};
use serde_json::{Value, json};

use self::arguments::Addition;
pub use self::arguments::{McpCommand, client};
use crate::launch::App;
use crate::terminal;

impl App {
    pub fn mcp(&self, command: McpCommand) -> Result<()> {
        let registry = &self.host.registry;
        match command {
            McpCommand::Install { client, connection, print, replace } => {
                let connection = connection.map(|name| self.connection(&name)).transpose()?;
                if let Some(Listed { name, .. }) =
                    connection.as_ref().filter(|listed| listed.connection.program.is_some())
                {
                    anyhow::bail!(
                        "{name:?} is another server. Add `mindle mcp launch {name}` to the client under its own name."
                    );
                }
                let launcher = Launcher::new(&self.home, connection.as_ref())?.waiting(self.host.max_wait_seconds);
                return if print {
                    terminal::print(&client.snippet(&launcher)?)
                } else {
                    install(client, &launcher, replace)
                };
            }
            McpCommand::Uninstall { client } => {
                let verb = if client.uninstall()? { "has been removed from" } else { "was not in" };
                terminal::tell(&format!("Mindle {verb} {}.", client.settings_path()?.display()));
            }
            McpCommand::Add(addition) => self.add_connection(addition)?,
            McpCommand::List { json } => self.list_connections(json)?,
            McpCommand::Rm { name } => registry.remove(&name)?,
            McpCommand::Rotate { name } => terminal::print(&registry.rotate(&name)?)?,
            McpCommand::Disable { name } => registry.set_disabled(&name, true)?,
            McpCommand::Enable { name } => registry.set_disabled(&name, false)?,
            McpCommand::Secret { name, rm: true } => registry.set_secret(&name, None)?,
            McpCommand::Secret { name, .. } => servers::store_secret(registry, &name)?,
            McpCommand::Bridge { name } => servers::bridge(registry, &self.connection(&name)?)?,
            McpCommand::Launch { name, wake, approved } => {
                let listed = self.connection(&name)?;
                if let Some(program) = &listed.connection.program {
                    return servers::launch(registry, &listed, program);
                }
                Caller { connection: Some(name.clone()), directory: std::env::current_dir().ok(), ..Caller::default() }
                    .grant(registry)?;
                self.relay(RelayOptions {
                    connection: Some(name),
                    wakes: wake,
                    is_approved: approved,
                    ..Default::default()
                })?;
            }
            McpCommand::Proxy { name } => {
                let listed = self.connection(&name)?;
                listed.check_enabled()?;
                let Connection { grant, remote, .. } = listed.connection.clone();
                if remote.as_ref().is_some_and(Remote::is_https) {
                    return servers::bridge(registry, &listed);
                }
                let remote = remote
                    .with_context(|| format!("{name:?} has no URL. Start it with `mindle mcp launch {name}`."))?;
                anyhow::ensure!(
                    grant.folders.is_none() && grant.tools.is_none(),
                    "The project limits the folders or tools of {name:?}, which only the Mindle at its URL can enforce. Set them there."
                );
                self.relay(RelayOptions {
                    remote: Some(HttpClient::new(&remote, registry)?),
                    read_only: grant.read_only,
                    ..Default::default()
                })?;
            }
            McpCommand::Check { json } => self.check(json)?,
        }
        Ok(())
    }

    fn connection(&self, name: &str) -> Result<Listed> {
        Ok(self.host.registry.find(name, std::env::current_dir().ok().as_deref())?)
    }

    fn connections(&self) -> Result<Vec<Listed>> {
        Ok(self.host.registry.list(std::env::current_dir().ok().as_deref())?)
    }

    fn relay(&self, options: RelayOptions) -> Result<()> {
        Ok(Relay::run(self.home.clone(), RelayOptions { max_wait_seconds: self.host.max_wait_seconds, ..options })?)
    }

    fn add_connection(&self, addition: Addition) -> Result<()> {
        let Addition { name, read_only, folder, tool, http, url, header, secret, replace, .. } = addition;
        let Addition { command, arg, env, disabled, .. } = addition;
        let grant = Grant {
            read_only,
            folders: (!folder.is_empty()).then_some(folder),
            tools: (!tool.is_empty()).then_some(tool),
        };
        let secret = secret.map(|variable| format!("${{{}}}", variable.trim_matches(['$', '{', '}'])));
        let remote = url.map(|url| Remote { url, headers: header.into_iter().collect(), secret });
        let program = command.map(|command| Program { command, args: arg, env: env.into_iter().collect() });
        let is_program = program.is_some();
        let connection = Connection { grant, remote, program, disabled, ..Connection::default() };
        match self.host.registry.add(&name, connection, http, replace)? {
            Some(token) => {
                terminal::tell(
                    "This token is shown only now. Serve HTTP with `mindle serve --http PORT`, or in Settings.",
                );
                terminal::print(&token)?;
            }
            None if is_program => {
                terminal::tell(&format!("Give it to an agent with `mindle agent add AGENT --mcp {name} -- COMMAND`."))
            }
            None => {
                terminal::tell(&format!("Give it to a client with `mindle mcp install CLIENT --connection {name}`."))
            }
        }
        Ok(())
    }

    fn list_connections(&self, as_json: bool) -> Result<()> {
        let connections = self.connections()?;
        let describe = |listed| describe(listed, &self.host.registry);
        if as_json {
            return terminal::print_json(&json!({"connections": connections.iter().map(describe).collect::<Value>()}));
        } else if connections.is_empty() {
            terminal::tell("There are no named connections. Make one with `mindle mcp add NAME`.");
        }
        for listed in &connections {
            let facts = describe(listed);
            let connection = &listed.connection;
            let access = connection.access();
            let mut lines =
                vec![format!("{}  {access}{}", listed.name, if listed.has_token { "; HTTP token" } else { "" })];
            let [created, used] = ["created", "last_used"].map(|name| facts[name].as_str().unwrap_or("never"));
            lines.push(
                connection
                    .created
                    .map_or(format!("last used {used}"), |_| format!("created {created}, last used {used}")),
            );
            lines.extend(listed.project.as_ref().map(|path| format!("limited by {}", path.display())));
            lines.extend(facts["problem"].as_str().map(str::to_owned));
            terminal::print(&lines.join("\n  "))?;
        }
        Ok(())
    }
}

fn install(client: Client, launcher: &Launcher, replaces: bool) -> Result<()> {
    let path = client.settings_path()?;
    let title = client.title();
    terminal::tell(&match client.install(launcher, replaces)? {
        Installed::Already => format!("Mindle is in {} already.", path.display()),
        Installed::Now if client.may_overwrite_now() => format!("Added to {}. {}", path.display(), client.next_step()),
        Installed::Now => {
            format!("Added to {}. Restart {title}, and tell it to watch your Mindle annotations.", path.display())
        }
    });
    Ok(())
}

fn describe(Listed { name, connection, has_token, last_used, project }: &Listed, registry: &Registry) -> Value {
    let Connection { grant, remote, program, disabled, created, .. } = connection;
    let problem = connection.check_references(registry).err().map(|error| error.to_string());
    json!({
        "name": name, "read_only": grant.read_only, "folders": grant.folders, "tools": grant.tools, "http": has_token,
        "url": remote.as_ref().map(|remote| &remote.url), "created": created,
        "command": program.as_ref().map(|program| &program.command), "args": program.as_ref().map(|program| &program.args), "disabled": disabled,
        "last_used": last_used,
        "project": project.as_ref().map(|path| path.to_string_lossy()), "references_resolve": problem.is_none(), "problem": problem,
    })
}
