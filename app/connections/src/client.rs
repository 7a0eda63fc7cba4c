//! Where each client keeps its servers, and in what shape.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use crate::{Launcher, find_program, home_folder};

/// A client is told to give a call this much longer than the longest wait.
const SPARE_SECONDS: u64 = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Client {
    #[default]
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    Codex,
    Gemini,
    VsCode,
    Zed,
    Opencode,
}

impl Client {
    /// With the name that the command line takes, and the one that people know.
    pub const ALL: [(Self, &str, &str); 8] = [
        (Self::ClaudeCode, "claude-code", "Claude Code"),
        (Self::ClaudeDesktop, "claude-desktop", "Claude Desktop"),
        (Self::Cursor, "cursor", "Cursor"),
        (Self::Codex, "codex", "Codex"),
        (Self::Gemini, "gemini", "Gemini CLI"),
        (Self::VsCode, "vscode", "VS Code"),
        (Self::Zed, "zed", "Zed"),
        (Self::Opencode, "opencode", "opencode"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn title(self) -> &'static str {
        Self::ALL[self as usize].2
    }

    /// Those whose program is on the path, or that have left their folder.
    pub fn found() -> Vec<Self> {
        Self::ALL.into_iter().map(|(client, ..)| client).filter(|client| client.is_found()).collect()
    }

    fn is_found(self) -> bool {
        let program = match self {
            Self::ClaudeCode => "claude",
            Self::VsCode => "code",
            other => other.name(),
        };
        let has_settings = self.settings_path().is_ok_and(|path| path.exists());
        find_program(program).is_some() || has_settings || self.folder().is_ok_and(|folder| folder.is_dir())
    }

    /// What the person still has to do once it is connected.
    pub fn next_step(self) -> String {
        self.check_it_would_wake().map_or_else(|error| error.to_string(), |()| self.usual_next_step().to_owned())
    }

    fn usual_next_step(self) -> &'static str {
        match self {
            Self::ClaudeCode => "From its next session on, a note in its project wakes it.",
            Self::Codex => {
                "Trust its new hook when it asks. In each session, say “list my Mindle files” once; a note then wakes it."
            }
            Self::ClaudeDesktop if self.may_overwrite_now() => {
                "It is running, and may write its own settings over these. Quit it, then run `mindle mcp check`."
            }
            _ => "Restart it, and tell it to watch your Mindle annotations.",
        }
    }

    /// It is running, and writes back the settings that it read at its start.
    pub fn may_overwrite_now(self) -> bool {
        let is_running = || Command::new("pgrep").args(["-x", "Claude|claude-desktop"]).output();
        self == Self::ClaudeDesktop && is_running().is_ok_and(|output| output.status.success())
    }

    /// Where it keeps its own files.
    pub(crate) fn folder(self) -> Result<PathBuf> {
        if self == Self::ClaudeCode {
            return Ok(variable("CLAUDE_CONFIG_DIR").unwrap_or(home_folder()?.join(".claude")));
        }
        Ok(self.settings_path()?.with_file_name(""))
    }

    pub fn settings_path(self) -> Result<PathBuf> {
        let home = home_folder()?;
        let config = variable("XDG_CONFIG_HOME").unwrap_or(home.join(".config"));
        let (support, zed) = if cfg!(target_os = "macos") {
            (home.join("Library/Application Support"), home.join(".config"))
        } else {
            (config.clone(), config.clone())
        };
        Ok(match self {
            Self::ClaudeCode => variable("CLAUDE_CONFIG_DIR").unwrap_or(home).join(".claude.json"),
            Self::ClaudeDesktop => support.join("Claude/claude_desktop_config.json"),
            Self::Cursor => home.join(".cursor/mcp.json"),
            Self::Codex => variable("CODEX_HOME").unwrap_or(home.join(".codex")).join("config.toml"),
            Self::Gemini => variable("GEMINI_CLI_HOME").unwrap_or(home).join(".gemini/settings.json"),
            Self::VsCode => {
                let builds =
                    ["Code", "Code - Insiders", "VSCodium", "Code - OSS"].map(|build| support.join(build).join("User"));
                builds.iter().find(|folder| folder.is_dir()).unwrap_or(&builds[0]).join("mcp.json")
            }
            Self::Zed => zed.join("zed/settings.json"),
            Self::Opencode => Some(config.join("opencode/opencode.jsonc"))
                .filter(|path| path.exists())
                .unwrap_or(config.join("opencode/opencode.json")),
        })
    }

    pub(crate) fn section(self) -> &'static str {
        match self {
            Self::ClaudeCode | Self::ClaudeDesktop | Self::Cursor | Self::Gemini => "mcpServers",
            Self::Codex => "mcp_servers",
            Self::VsCode => "servers",
            Self::Zed => "context_servers",
            Self::Opencode => "mcp",
        }
    }

    pub(crate) fn entry(self, launcher: &Launcher) -> Value {
        let mut entry = match self {
            Self::Opencode => json!({"type": "local", "command": launcher.words()}),
            Self::ClaudeCode | Self::Cursor | Self::VsCode => {
                json!({"type": "stdio", "command": launcher.command, "args": launcher.arguments})
            }
            _ => json!({"command": launcher.command, "args": launcher.arguments}),
        };
        if let Some(home) = &launcher.home {
            entry[if self == Self::Opencode { "environment" } else { "env" }] = json!({"MINDLE_HOME": home});
        }
        if self == Self::Codex && !launcher.variables.is_empty() {
            entry["env_vars"] = json!(launcher.variables);
        }
        match (self, launcher.max_wait().map(|seconds| u64::from(seconds) + SPARE_SECONDS)) {
            (Self::Codex, Some(seconds)) => entry["tool_timeout_sec"] = seconds.into(),
            (Self::Gemini | Self::Opencode, Some(seconds)) => entry["timeout"] = (seconds * 1000).into(),
            _ => {}
        }
        entry
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    mindle_shell::variable(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
