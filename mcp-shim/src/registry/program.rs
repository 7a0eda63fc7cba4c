//! Another MCP server, as a command. Its secrets are references, and reach it only through its environment.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Registry, RegistryError, Result, secrets};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    pub command: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
}

impl Program {
    /// With the references filled in.
    pub fn environment(&self, registry: &Registry) -> Result<Vec<(String, String)>> {
        self.env.iter().map(|(name, value)| Ok((name.clone(), registry.expand(value)?))).collect()
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.command.trim().is_empty() || self.env.contains_key("") {
            return Err(RegistryError::Invalid("--command needs a program, and --env a name before its =.".into()));
        } else if self.args.iter().chain([&self.command]).any(|word| word.contains("${")) {
            let reason = "Every user of this computer can read a command line, so no ${NAME} is filled in there.";
            return Err(RegistryError::Invalid(format!("{reason} Pass it with --env.")));
        }
        for (name, value) in &self.env {
            secrets::check_is_reference(name, value)?;
        }
        Ok(())
    }
}
