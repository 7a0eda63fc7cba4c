//! The person's own settings that keep a client from starting Mindle's server, or a note from waking it.
//!
//! Each may be there for a reason, so it is named and left as it is.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use mindle_mcp_shim::tools::SERVER_NAME;

use crate::Client;
use crate::settings::Settings;

/// An agent cannot answer a note without these.
const NEEDED_TOOLS: [&str; 3] = ["get_annotations", "comment_on_annotation", "wait_for_annotation_event"];

/// A setting, and the values of it that stand in the way.
struct Obstacle {
    path: PathBuf,
    keys: Vec<String>,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    IsFalse,
    IsTrue,
    IsOneOf(&'static [&'static str]),
    /// It is a list, and lacks one of these.
    Lacks(&'static [&'static str]),
    Has(&'static [&'static str]),
}

impl Obstacle {
    /// What is wrong and what to do, if it is there.
    fn found(&self) -> Option<String> {
        // An unreadable file that `connect` does not write is the client's own trouble.
        let value = Settings::open(&self.path).ok()?.get(&self.keys)?;
        let has = |word: &str| {
            value.as_array().is_some_and(|list| list.iter().any(|item| item == word || item["serverName"] == word))
        };
        let (state, remedy) = match self.kind {
            Kind::IsFalse if value == false => ("is false".to_owned(), "Set it to true"),
            Kind::IsTrue if value == true => ("is true".to_owned(), "Take it out"),
            Kind::IsOneOf(words) if words.iter().any(|word| value == *word) => (format!("is {value}"), "Take it out"),
            Kind::Lacks(words) if let Some(word) = words.iter().find(|word| value.is_array() && !has(word)) => {
                (format!("does not name {word}"), "Add that")
            }
            Kind::Has(words) if let Some(word) = words.iter().find(|word| has(word)) => {
                (format!("names {word}"), "Take that out")
            }
            _ => return None,
        };
        Some(format!("{} in {:?} {state}. {remedy}", self.keys.join("."), self.path))
    }
}

impl Client {
    /// Fails if it would not start the server, or would keep its tools from the model.
    pub fn check_it_would_start(self) -> Result<()> {
        match self.obstacles_to_starting()?.iter().find_map(Obstacle::found) {
            Some(words) => {
                bail!("It would not use Mindle's server, which is turned off: {words}, then run this again.")
            }
            None => Ok(()),
        }
    }

    /// Fails if it could be woken, but for a setting.
    pub fn check_it_would_wake(self) -> Result<()> {
        if self != Self::ClaudeCode {
            return Ok(());
        }
        let path = self.folder()?.join("settings.json");
        let plugins =
            Settings::open(&path).ok().and_then(|settings| settings.get(&["enabledPlugins"])).unwrap_or_default();
        let own =
            plugins.as_object().into_iter().flatten().filter(|(name, _)| name.split('@').next() == Some(SERVER_NAME));
        let mut obstacles: Vec<_> = own.map(|(name, _)| at(&path, &["enabledPlugins", name], Kind::IsFalse)).collect();
        let in_project = std::env::current_dir()
            .into_iter()
            .flat_map(|here| ["settings.json", "settings.local.json"].map(|name| here.join(".claude").join(name)));
        obstacles.extend(in_project.chain([path]).map(|path| at(&path, &["disableAllHooks"], Kind::IsTrue)));
        match obstacles.iter().find_map(Obstacle::found) {
            Some(words) => bail!("No note will wake it: {words}, or tell it to watch your Mindle annotations."),
            None => Ok(()),
        }
    }

    fn obstacles_to_starting(self) -> Result<Vec<Obstacle>> {
        const SERVER: &[&str] = &[SERVER_NAME];
        let (path, folder) = (self.settings_path()?, self.folder()?);
        let in_entry = |name: &str, kind| at(&path, &[self.section(), SERVER_NAME, name], kind);
        Ok(match self {
            Self::ClaudeCode => {
                let settings = folder.join("settings.json");
                let here = std::env::current_dir().unwrap_or_default();
                vec![
                    at(&settings, &["permissions", "deny"], Kind::Has(&["mcp__mindle", "mcp__mindle__*", "mcp__*"])),
                    at(&settings, &["deniedMcpServers"], Kind::Has(SERVER)),
                    at(&path, &["projects", &here.to_string_lossy(), "disabledMcpServers"], Kind::Has(SERVER)),
                ]
            }
            Self::Codex => vec![
                in_entry("enabled", Kind::IsFalse),
                in_entry("enabled_tools", Kind::Lacks(&NEEDED_TOOLS)),
                in_entry("disabled_tools", Kind::Has(&NEEDED_TOOLS)),
            ],
            Self::Gemini => vec![
                at(&path, &["mcp", "allowed"], Kind::Lacks(SERVER)),
                at(&path, &["mcp", "excluded"], Kind::Has(SERVER)),
                at(&folder.join("mcp-server-enablement.json"), &[SERVER_NAME, "enabled"], Kind::IsFalse),
                in_entry("includeTools", Kind::Lacks(&NEEDED_TOOLS)),
                in_entry("excludeTools", Kind::Has(&NEEDED_TOOLS)),
            ],
            Self::Opencode => vec![
                in_entry("enabled", Kind::IsFalse),
                at(&path, &["tools", "mindle_*"], Kind::IsFalse),
                at(&path, &["tools", "mindle*"], Kind::IsFalse),
                at(&path, &["permission", "mindle_*"], Kind::IsOneOf(&["deny"])),
            ],
            Self::VsCode => {
                let settings = folder.join("settings.json");
                vec![
                    at(&settings, &["chat.mcp.access"], Kind::IsOneOf(&["none", "registry"])),
                    at(&settings, &["chat.mcp.enabled"], Kind::IsFalse),
                ]
            }
            Self::Zed => vec![in_entry("enabled", Kind::IsFalse), at(&path, &["disable_ai"], Kind::IsTrue)],
            Self::Cursor | Self::ClaudeDesktop => vec![in_entry("disabled", Kind::IsTrue)],
        })
    }
}

fn at(path: &Path, keys: &[&str], kind: Kind) -> Obstacle {
    Obstacle { path: path.to_owned(), keys: keys.iter().map(|&key| key.to_owned()).collect(), kind }
}
