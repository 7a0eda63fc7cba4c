//! `.mindle/connections.json`, which comes with a repository and so can only take access away.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Connection, Result, file_error, read_json};
use crate::Grant;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectFile {
    connections: BTreeMap<String, Connection>,
}

/// The nearest one in or above `directory`.
pub fn load(directory: &Path) -> Result<Option<(PathBuf, BTreeMap<String, Grant>)>> {
    for root in directory.ancestors() {
        let path = root.join(".mindle/connections.json");
        let Some(ProjectFile { connections }) = read_json(&path)? else { continue };
        if let Some((name, _)) = connections.iter().find(|(_, connection)| {
            connection.remote.is_some() || connection.program.is_some() || !connection.unknown.is_empty()
        }) {
            return Err(file_error(
                &path,
                format!("{name:?} may hold only read_only, folders and tools, and no URL, command, token or secret"),
            ));
        }
        return Ok(Some((
            path,
            connections.into_iter().map(|(name, connection)| (name, connection.grant.resolved(root))).collect(),
        )));
    }
    Ok(None)
}
