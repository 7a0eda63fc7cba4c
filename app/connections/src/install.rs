//! Reading, adding and removing the entry.

use std::process::Stdio;

use anyhow::{Result, bail};
use mindle_mcp_shim::tools::SERVER_NAME;
use serde_json::json;

use crate::settings::{Settings, to_toml};
use crate::{Client, Launcher, find_program};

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
                let table = toml_edit::Item::from(to_toml(&self.entry(launcher))).into_table().unwrap_or_default();
                format!("[{}.{SERVER_NAME}]\n{table}", self.section()).trim_end().to_owned()
            }
            _ => format!("{:#}", json!({self.section(): {SERVER_NAME: self.entry(launcher)}})),
        })
    }

    pub fn installed(self) -> Result<Option<Launcher>> {
        Ok(Settings::open(&self.settings_path()?)?.get(&self.entry_keys()).as_ref().map(Launcher::of_entry))
    }

    pub fn install(self, launcher: &Launcher, replaces: bool) -> Result<Installed> {
        let known = self.installed()?;
        match &known {
            Some(known) if known.does_all_of(launcher, self) => return Ok(Installed::Already),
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

    pub(crate) fn entry_keys(self) -> Vec<String> {
        vec![self.section().to_owned(), SERVER_NAME.to_owned()]
    }

    fn write(self, launcher: Option<&Launcher>) -> Result<()> {
        if self == Self::ClaudeCode && write_through_claude(launcher)? {
            return Ok(());
        }
        let mut settings = Settings::open(&self.settings_path()?)?;
        settings.set(&self.entry_keys(), launcher.map(|launcher| self.entry(launcher)).as_ref())?;
        settings.save()
    }
}

fn claude_arguments(launcher: &Launcher) -> Vec<String> {
    let environment = launcher.home.iter().flat_map(|home| ["--env".to_owned(), format!("MINDLE_HOME={home}")]);
    let start = ["mcp", "add", "--scope", "user", SERVER_NAME].map(str::to_owned).into_iter();
    start.chain(environment).chain(["--"].into_iter().chain(launcher.words()).map(str::to_owned)).collect()
}

/// Claude Code rewrites its file as it runs, so it makes the change itself. Returns whether it is there to do so.
pub(crate) fn write_through_claude(launcher: Option<&Launcher>) -> Result<bool> {
    let Some(claude) = find_program("claude") else { return Ok(false) };
    let removal = || ["mcp", "remove", "--scope", "user", SERVER_NAME].map(str::to_owned).into();
    match mindle_shell::command(claude)
        .args(launcher.map_or_else(removal, claude_arguments))
        .stdin(Stdio::null())
        .output()
    {
        Ok(output) if output.status.success() => Ok(true),
        Ok(output) => {
            bail!("Claude Code refused: {}. See `claude mcp list`.", String::from_utf8_lossy(&output.stderr).trim())
        }
        Err(error) => {
            bail!("Cannot run `claude`: {error}. Run the command that `mindle mcp install claude-code --print` shows.")
        }
    }
}
