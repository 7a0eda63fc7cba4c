//! What a connection may do.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::tools::Tool;

/// The default is everything. An absent list sets no limit, and an empty one allows nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Grant {
    pub read_only: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folders: Option<Vec<PathBuf>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Vec<String>>,
}

impl Grant {
    pub fn allows_tool(&self, tool: Tool) -> bool {
        (!self.read_only || tool.is_read_only())
            && self.tools.as_ref().is_none_or(|names| names.iter().any(|name| name == tool.name()))
    }

    /// `path` must be real, with no `..` or symlink in it.
    pub fn allows_path(&self, path: &Path) -> bool {
        self.folders.as_ref().is_none_or(|folders| folders.iter().any(|folder| path.starts_with(folder)))
    }

    /// What both allow.
    pub fn within(self, other: Self) -> Self {
        let folders = match (&self.folders, &other.folders) {
            (Some(ours), Some(theirs)) => {
                let mut both: Vec<_> = ours
                    .iter()
                    .chain(theirs)
                    .filter(|folder| self.allows_path(folder) && other.allows_path(folder))
                    .cloned()
                    .collect();
                both.sort();
                both.dedup_by(|inner, outer| inner.starts_with(outer));
                Some(both)
            }
            (ours, theirs) => ours.clone().or(theirs.clone()),
        };
        let tools = match (self.tools, other.tools) {
            (Some(ours), Some(theirs)) => Some(ours.into_iter().filter(|name| theirs.contains(name)).collect()),
            (ours, theirs) => ours.or(theirs),
        };
        Self { read_only: self.read_only || other.read_only, folders, tools }
    }

    /// With its folders as real paths, and relative ones taken from `base`. One that is gone allows nothing.
    pub fn resolved(self, base: &Path) -> Self {
        let real =
            |folders: Vec<PathBuf>| folders.iter().filter_map(|folder| base.join(folder).canonicalize().ok()).collect();
        Self { folders: self.folders.map(real), ..self }
    }
}

impl std::fmt::Display for Grant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let list = |items: Vec<String>| if items.is_empty() { "none".to_owned() } else { items.join(", ") };
        f.write_str(if self.read_only { "read-only" } else { "read-write" })?;
        if let Some(folders) = &self.folders {
            write!(f, "; folders: {}", list(folders.iter().map(|folder| folder.display().to_string()).collect()))?;
        }
        self.tools.as_ref().map_or(Ok(()), |tools| write!(f, "; tools: {}", list(tools.clone())))
    }
}
