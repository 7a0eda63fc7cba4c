//! Where each client keeps its servers, and in what shape.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use crate::{Launcher, home_folder};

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

    pub fn settings_path(self) -> Result<PathBuf> {
        let home = home_folder()?;
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let config = variable("XDG_CONFIG_HOME").unwrap_or(home.join(".config"));
        let (support, zed) = match cfg!(target_os = "macos") {
            true => (home.join("Library/Application Support"), home.join(".config")),
            false => (config.clone(), config.clone()),
        };
        Ok(match self {
            Self::ClaudeCode => variable("CLAUDE_CONFIG_DIR").unwrap_or(home).join(".claude.json"),
            Self::ClaudeDesktop => support.join("Claude/claude_desktop_config.json"),
            Self::Cursor => home.join(".cursor/mcp.json"),
            Self::Codex => variable("CODEX_HOME").unwrap_or(home.join(".codex")).join("config.toml"),
            Self::Gemini => home.join(".gemini/settings.json"),
            Self::VsCode => support.join("Code/User/mcp.json"),
            Self::Zed => zed.join("zed/settings.json"),
            Self::Opencode => Some(config.join("opencode/opencode.jsonc"))
                .filter(|it| it.exists())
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
        entry
    }
}
