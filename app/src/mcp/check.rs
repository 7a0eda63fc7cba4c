//! `mindle mcp check`: each link from a client to the app, tried in turn.

use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use mindle_connections::{Client, Launcher, Setup, find_program, own_program};
use mindle_mcp_shim::registry::{Listed, Program, Registry};
use mindle_mcp_shim::{Bridge, HttpClient};
use serde_json::{Value, json};

use crate::launch::App;
use crate::terminal;

const PATIENCE: Duration = Duration::from_secs(15);

impl App {
    pub(super) fn check(&self, as_json: bool) -> Result<()> {
        let socket = self.connect().and_then(|_| Ok(self.home.socket()?.display().to_string()));
        let mut links = vec![("helper".to_owned(), helper()), ("socket".to_owned(), socket)];
        if links.iter().all(|link| link.1.is_ok()) {
            links.push((
                "handshake".to_owned(),
                Launcher::new(&self.home, None).and_then(|launcher| self.runtime.block_on(handshake(&launcher))),
            ));
        }
        let entries = Client::ALL
            .into_iter()
            .filter_map(|(client, name, _)| Some((client, name, client.installed().transpose()?)));
        links.extend(entries.map(|(client, name, entry)| {
            (format!("client {name}"), entry.and_then(|entry| self.check_entry(client, &entry)))
        }));
        for client in Setup::connected(&self.home)? {
            links.push((format!("setup {}", client.name()), self.check_setup(client)));
        }
        match self.connections() {
            Ok(all) => links.extend(
                all.iter().map(|listed| (format!("connection {}", listed.name), self.check_connection(listed))),
            ),
            Err(error) => links.push(("connections".to_owned(), Err(error))),
        }

        let broken: Vec<_> = links.iter().filter(|link| link.1.is_err()).map(|link| link.0.as_str()).collect();
        let rows = links.iter().map(|(name, outcome)| {
            (name, outcome.is_ok(), outcome.as_ref().map_or_else(|error| format!("{error:#}"), String::clone))
        });
        if as_json {
            let checks: Value =
                rows.map(|(name, ok, detail)| json!({"name": name, "ok": ok, "detail": detail})).collect();
            terminal::print_json(&json!({"ok": broken.is_empty(), "checks": checks}))?;
        } else {
            let lines: Vec<_> = rows
                .map(|(name, ok, detail)| format!("{:<7}{name}: {detail}", if ok { "ok" } else { "BROKEN" }))
                .collect();
            terminal::print(&lines.join("\n"))?;
        }
        if !links.iter().any(|link| link.0.starts_with("client")) {
            terminal::tell("No client's own settings name Mindle. Add it with `mindle connect`.");
        }
        ensure!(broken.is_empty(), "Broken: {}.", broken.join(", "));
        Ok(())
    }

    /// The entry's command is looked at, and not run.
    fn check_entry(&self, client: Client, entry: &Launcher) -> Result<String> {
        client.check_it_would_start()?;
        let fix = format!("Run `mindle mcp install {} --replace`.", client.name());
        ensure!(
            find_program(&entry.command).is_some(),
            "its entry runs {:?}, which is not a program. {fix}",
            entry.command
        );

        let expected = Launcher::new(&self.home, None).ok();
        let socket = |launcher: &Launcher| {
            (launcher.home.clone(), launcher.arguments.iter().skip_while(|word| *word != "--socket").nth(1).cloned())
        };
        let is_elsewhere = expected.is_some_and(|expected| socket(&expected) != socket(entry));
        let is_proxy = entry.arguments.iter().any(|word| word == "proxy");
        ensure!(is_proxy || !is_elsewhere, "its entry has another MINDLE_HOME or --socket than this command. {fix}");
        if let Some(name) = entry.connection() {
            let registry =
                entry.home.as_ref().map_or(self.host.registry.clone(), |home| Registry::in_folder(home.as_ref()));
            let listed = registry.find(name, std::env::current_dir().ok().as_deref())?;
            listed.check_enabled()?;
            let is_kept_back = |name: &String| !entry.variables.contains(name) && !registry.has_secret(name);
            if let Some(name) = listed.connection.references().into_iter().find(is_kept_back)
                && client == Client::Codex
            {
                bail!(
                    "Codex does not pass {name} on, so it gets no tools. Add it to the entry's env_vars, \
                    or store it with `mindle mcp secret {name}`."
                );
            }
        }
        let warning = if client.may_overwrite_now() { format!(". {}", client.next_step()) } else { String::new() };
        Ok(entry.words().join(" ") + &warning)
    }

    fn check_setup(&self, client: Client) -> Result<String> {
        let setup = Setup::plan(client, &self.home)?;
        let first = if client.may_overwrite_now() { "Quit it, and run" } else { "Run" };
        ensure!(
            setup.is_done(),
            "some of what `mindle connect` wrote is gone or out of date. {first} `mindle connect {}`.",
            client.name()
        );
        client.check_it_would_wake()?;
        Ok("as `mindle connect` left it".to_owned())
    }

    fn check_connection(&self, Listed { name, connection, .. }: &Listed) -> Result<String> {
        if connection.disabled {
            return Ok("disabled".to_owned());
        }
        connection.check_references(&self.host.registry)?;
        if let Some(Program { command, .. }) = &connection.program {
            ensure!(find_program(command).is_some(), "{command:?} is not a program. Install it, or add {name} again.");
            return Ok(connection.access());
        }
        let Some(remote) = &connection.remote else {
            let has_folders = connection.grant.folders.as_ref().is_none_or(|folders| !folders.is_empty());
            ensure!(has_folders, "none of its folders exists. Run `mindle mcp add {name} --folder DIR --replace`.");
            return Ok(connection.grant.to_string());
        };
        if remote.is_https() {
            Bridge::new(remote, &self.host.registry)?.greet().map_err(anyhow::Error::msg)?;
            return Ok(remote.url.clone());
        }
        let client = HttpClient::new(remote, &self.host.registry)?;
        let answer = self
            .runtime
            .block_on(async { tokio::time::timeout(PATIENCE, client.request("tools/list", json!({}))).await });
        let answer = answer.with_context(|| format!("{} does not answer. Check the tunnel", remote.url))?;
        if let Err(error) = answer {
            // Another server wants to be greeted first.
            Bridge::new(remote, &self.host.registry)?.greet().map_err(|_| error)?;
        }
        Ok(remote.url.clone())
    }
}

fn helper() -> Result<String> {
    let path = own_program("mindle-mcp")?;
    let output = Command::new(&path)
        .arg("--version")
        .output()
        .with_context(|| format!("{path:?} cannot be run. Install Mindle again"))?;
    let is_ours = String::from_utf8_lossy(&output.stdout).trim() == concat!("mindle-mcp ", env!("CARGO_PKG_VERSION"));
    ensure!(is_ours, "{path:?} is not the helper of this version. Install Mindle again.");
    Ok(path)
}

/// What a client does: starts the helper, greets it, and calls a tool.
async fn handshake(launcher: &Launcher) -> Result<String> {
    let mut command = tokio::process::Command::new(&launcher.command);
    let mut helper =
        command.args(&launcher.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
    let (input, output) = helper.stdout.take().zip(helper.stdin.take()).context("The helper has no pipes")?;
    let call = async {
        let client = mindle_mcp_shim::Client::greet(input, output, "mindle-check").await?;
        client.request("tools/call", json!({"name": "list_open_files"})).await
    };
    let answer = tokio::time::timeout(PATIENCE, call).await.ok().and_then(Result::ok).unwrap_or_default();
    match answer["structuredContent"]["files"].as_array() {
        Some(_) => Ok("a tool call went through".to_owned()),
        None => bail!(
            "{} Quit Mindle and open it again.",
            answer["content"][0]["text"].as_str().unwrap_or("A tool call got no answer.")
        ),
    }
}
