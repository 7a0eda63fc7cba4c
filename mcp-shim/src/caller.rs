//! Who is calling, as the helper knows it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Grant;
use crate::registry::{Listed, Registry, RegistryError};

/// What the helper tells the app about its client, in each call's `_meta`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Caller {
    pub instance: Option<String>,
    pub client_name: Option<String>,
    pub workspace: Option<PathBuf>,
    pub max_wait_seconds: u32,
    pub connection: Option<String>,
    /// Where the project's connections are looked for.
    pub directory: Option<PathBuf>,
    pub read_only: bool,
    /// Its client calls the tools without asking the person.
    pub is_approved: bool,
    /// The client's conversation. It pairs a helper with whatever wakes its agent.
    pub session: Option<String>,
    /// The agent is idle, and the end of this wait will wake it.
    pub is_in_background: bool,
}

impl Caller {
    pub const META_KEY: &str = "mindle/caller";

    /// Claude Code tells the programs that it starts.
    pub fn session_in_environment() -> Option<String> {
        std::env::var("CLAUDE_CODE_SESSION_ID").ok()
    }

    /// Everything, unless it names a connection or asks for less.
    pub fn grant(&self, registry: &Registry) -> Result<(Grant, Option<Listed>), RegistryError> {
        let listed = self.connection.as_ref().map(|name| registry.find(name, self.directory.as_deref())).transpose()?;
        if let Some(Listed { name, .. }) = listed.as_ref().filter(|listed| listed.connection.remote.is_some()) {
            return Err(RegistryError::Invalid(format!(
                "{name:?} leads to another Mindle. Start it with `mindle mcp proxy {name}`."
            )));
        }
        if let Some(listed) = &listed {
            listed.check_enabled()?;
            if listed.connection.program.is_some() {
                return Err(RegistryError::Invalid(format!(
                    "{:?} is another server, and no way to Mindle.",
                    listed.name
                )));
            }
        }
        let grant = listed.as_ref().map(|listed| listed.connection.grant.clone()).unwrap_or_default();
        Ok((grant.within(Grant { read_only: self.read_only, ..Grant::default() }), listed))
    }
}
