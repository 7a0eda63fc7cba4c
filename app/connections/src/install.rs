//! Reading, adding and removing the entry.

use std::io::ErrorKind;
use std::process::{Command, Stdio};

use anyhow::{Result, bail};
use mindle_mcp_shim::tools::SERVER_NAME;
use serde_json::{Value, json};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, value};

use crate::config_file::{Original, unreadable};
use crate::{Client, JsonFile, Launcher};

#[derive(PartialEq)]
pub enum Installed {
    Now,
    Already,
}

impl Client {
    /// What to paste into its settings, or for Claude Code into a shell.
    pub fn snippet(self, launcher: &Launcher) -> Result<String> {
        Ok(match self {
            Self::ClaudeCode => {
                format!("claude {}", shlex::try_join(claude_arguments(launcher).iter().map(String::as_str))?)
            }
            Self::Codex => {
                format!("[{}.{SERVER_NAME}]\n{}", self.section(), toml_entry(launcher)).trim_end().to_owned()
            }
            _ => format!("{:#}", json!({self.section(): {SERVER_NAME: self.entry(launcher)}})),
        })
    }

    pub fn installed(self) -> Result<Option<Launcher>> {
        let entry = match self {
            Self::Codex => self.toml()?.1.get(self.section()).and_then(|it| it.get(SERVER_NAME)).map(|entry| {
                let arguments = entry.get("args").and_then(Item::as_array).map(|it| it.iter().map(|it| it.as_str()).collect::<Value>());
                let home = entry.get("env").and_then(|it| it.get("MINDLE_HOME")?.as_str());
                json!({"command": entry.get("command").and_then(Item::as_str), "args": arguments, "env": {"MINDLE_HOME": home}})
            }),
            _ => JsonFile::open(self.settings_path()?)?.get(self.section(), SERVER_NAME),
        };
        Ok(entry.as_ref().map(Launcher::of_entry))
    }

    pub fn install(self, launcher: &Launcher, replaces: bool) -> Result<Installed> {
        let known = self.installed()?;
        match &known {
            Some(known) if known == launcher => return Ok(Installed::Already),
            Some(known) if !replaces => {
                bail!(
                    "{} has another entry named {SERVER_NAME}, which runs {:?}. It was left as it is; replace it with --replace.",
                    self.title(),
                    known.words().join(" ")
                )
            }
            Some(_) if self == Self::ClaudeCode => self.write(None)?,
            _ => {}
        }
        self.write(Some(launcher)).map(|()| Installed::Now)
    }

    /// Returns whether there was an entry.
    pub fn uninstall(self) -> Result<bool> {
        self.installed()?.map_or(Ok(false), |_| self.write(None).map(|()| true))
    }

    fn write(self, launcher: Option<&Launcher>) -> Result<()> {
        let removal = || ["mcp", "remove", "--scope", "user", SERVER_NAME].map(str::to_owned).into();
        if self == Self::Codex {
            return self.write_toml(launcher);
        } else if self == Self::ClaudeCode && run_claude(launcher.map_or_else(removal, claude_arguments))? {
            return Ok(());
        }
        let file = JsonFile::open(self.settings_path()?)?;
        file.set(self.section(), SERVER_NAME, launcher.map(|launcher| self.entry(launcher)).as_ref())?;
        file.save()
    }

    fn toml(self) -> Result<(Original, DocumentMut)> {
        let original = Original::read(self.settings_path()?)?;
        let document = original.text.parse().map_err(|error| unreadable(&original.path, error))?;
        Ok((original, document))
    }

    fn write_toml(self, launcher: Option<&Launcher>) -> Result<()> {
        let ((original, mut document), mut implied) = (self.toml()?, Table::new());
        implied.set_implicit(true);
        let servers = document.entry(self.section()).or_insert(implied.into()).as_table_like_mut();
        let servers = servers.ok_or_else(|| unreadable(&original.path, "mcp_servers is not a table"))?;
        let old = servers.remove(SERVER_NAME).and_then(|old| old.into_table().ok());
        if let Some(mut entry) = launcher.map(toml_entry) {
            *entry.decor_mut() = old.map(|old| old.decor().clone()).unwrap_or_default();
            servers.insert(SERVER_NAME, entry.into());
        }
        // toml_edit writes plain line ends.
        let text = document.to_string();
        original.replace(&if original.text.contains("\r\n") {
            text.replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            text
        })
    }
}

fn toml_entry(launcher: &Launcher) -> Table {
    let mut entry = Table::from_iter([
        ("command", value(&launcher.command)),
        ("args", value(Array::from_iter(&launcher.arguments))),
    ]);
    entry.extend(launcher.home.iter().map(|home| ("env", value(InlineTable::from_iter([("MINDLE_HOME", home)])))));
    entry
}

fn claude_arguments(launcher: &Launcher) -> Vec<String> {
    let environment = launcher.home.iter().flat_map(|home| ["--env".to_owned(), format!("MINDLE_HOME={home}")]);
    let start = ["mcp", "add", "--scope", "user", SERVER_NAME].map(str::to_owned).into_iter();
    start.chain(environment).chain(["--"].into_iter().chain(launcher.words()).map(str::to_owned)).collect()
}

/// Claude Code rewrites its file as it runs, so it makes the change itself. Returns whether it is there to do so.
fn run_claude(arguments: Vec<String>) -> Result<bool> {
    match Command::new("claude").args(arguments).stdin(Stdio::null()).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Ok(output) if output.status.success() => Ok(true),
        Ok(output) => {
            bail!("Claude Code refused: {}. See `claude mcp list`.", String::from_utf8_lossy(&output.stderr).trim())
        }
        Err(error) => bail!("Cannot run `claude`: {error}. Run the command that --print shows."),
    }
}
