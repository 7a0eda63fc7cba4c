//! What a review of a folder is called, wherever it is named.

use std::fmt;
use std::path::Path;

use mindle_git::{project_name, root_of};

#[derive(Clone, Default, PartialEq)]
pub struct ReviewName {
    /// With the folder inside it, if the review is of one.
    pub project: String,
    /// For a detached `HEAD`, the start of its commit.
    pub branch: Option<String>,
    pub base: Option<String>,
    /// The one that is under way, from 1.
    pub round: usize,
    /// How many files are.
    pub uncommitted: usize,
}

impl ReviewName {
    pub(crate) fn project_of(folder: &Path) -> String {
        let Some(root) = root_of(folder) else { return folder.file_name().unwrap_or_default().display().to_string() };
        let inner = folder.strip_prefix(root).into_iter().flatten().map(|name| format!("/{}", name.display()));
        project_name(root) + &inner.collect::<String>()
    }

    /// Enough to tell it from any other.
    pub fn short(&self) -> String {
        self.branch.iter().fold(self.project.clone(), |project, branch| format!("{project} · {branch}"))
    }

    /// All but [`ReviewName::short`].
    pub fn details(&self) -> String {
        let base =
            self.base.iter().filter(|base| Some(*base) != self.branch.as_ref()).map(|base| format!("from {base}"));
        let uncommitted = (self.uncommitted > 0).then(|| format!("{} uncommitted", self.uncommitted));
        base.chain([format!("round {}", self.round)]).chain(uncommitted).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for ReviewName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.short(), self.details())
    }
}
