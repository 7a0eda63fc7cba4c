//! The agents that can be started: those that the person has added, and the well-known ones that are installed.

use anyhow::{Result, anyhow, ensure};
use mindle_agents::agent_tag;
use mindle_connections::{Home, Registry, find_program};
use mindle_storage::{DataFolder, Keep};
use serde::{Deserialize, Serialize};

pub const DEFAULT_PATIENCE_SECONDS: u32 = 60;
const FILE: &str = "agents.json";

const KNOWN: [(&str, &[&str]); 9] = [
    ("claude-code", &["claude-agent-acp"]),
    ("codex", &["codex-acp"]),
    ("gemini", &["gemini", "--acp"]),
    ("opencode", &["opencode", "acp"]),
    ("cursor", &["cursor-agent", "acp"]),
    ("copilot", &["copilot", "--acp", "--stdio"]),
    ("kiro", &["kiro-cli", "acp"]),
    ("qwen", &["qwen", "--acp"]),
    ("kimi", &["kimi", "acp"]),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub name: String,
    pub command: Vec<String>,
    /// It starts without a click.
    pub auto: bool,
    /// The names of the servers that it is given.
    pub mcp: Vec<String>,
    /// In seconds.
    pub patience: u32,
    #[serde(skip)]
    pub is_added: bool,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            name: String::new(),
            command: Default::default(),
            auto: false,
            mcp: Default::default(),
            patience: DEFAULT_PATIENCE_SECONDS,
            is_added: true,
        }
    }
}

pub struct Profiles {
    data: DataFolder,
    registry: Registry,
}

impl Profiles {
    pub fn of(home: &Home) -> Self {
        Self { data: DataFolder::new(home.data.clone()), registry: Registry::in_folder(&home.data) }
    }

    /// Those that were added come first.
    pub fn all(&self) -> Result<Vec<Profile>> {
        let mut all = self.added()?;
        for (name, command) in KNOWN {
            if all.iter().all(|added| added.name != name) && find_program(command[0]).is_some() {
                let command = command.iter().map(|&word| word.to_owned()).collect();
                all.push(Profile { name: name.to_owned(), command, is_added: false, ..Profile::default() });
            }
        }
        Ok(all)
    }

    pub fn added(&self) -> Result<Vec<Profile>> {
        let damaged = |file: mindle_storage::Damaged| {
            anyhow!("Cannot use {:?}: {}. Correct the file, or remove it.", file.path, file.cause)
        };
        Ok(self.data.read_json(FILE).map_err(damaged)?.unwrap_or_default())
    }

    pub fn add(&self, mut profile: Profile) -> Result<()> {
        let name = &profile.name;
        ensure!(
            agent_tag(name).is_some_and(|tag| tag == name.to_lowercase().replace(['_', '.'], "-")),
            "{name:?} cannot be an agent's name. Use up to 32 letters and digits, with hyphens between them."
        );
        for server in &profile.mcp {
            self.registry.find(server, None)?;
        }
        // It will be run in each project's folder.
        if let Some(program) = profile.command.first_mut().filter(|program| program.contains('/')) {
            *program = std::path::absolute(&program)?.to_string_lossy().into_owned();
        }
        self.change(|all| match all.iter_mut().find(|known| known.name == profile.name) {
            Some(known) => *known = profile,
            None => all.push(profile),
        })
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        ensure!(
            self.added()?.iter().any(|profile| profile.name == name),
            "You have added no agent {name:?}. See `mindle agent list`."
        );
        self.change(|all| all.retain(|profile| profile.name != name))
    }

    fn change(&self, change: impl FnOnce(&mut Vec<Profile>)) -> Result<()> {
        let _lock = self.data.lock()?;
        let mut all = self.added()?;
        change(&mut all);
        Ok(self.data.write_json(FILE, &all, Keep::Durably)?)
    }
}
