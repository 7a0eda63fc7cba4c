//! Who does something to a note, and what an agent may see.

use std::path::{Path, PathBuf};

use mindle_sidecar::Author;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub enum Actor {
    /// The person at the window, whose steps can be undone there.
    Window(String),
    /// A person or their script, at the command line.
    Shell(String),
    Agent(Agent),
}

impl Actor {
    pub fn author(&self) -> Author {
        match self {
            Self::Window(alias) | Self::Shell(alias) => Author::person(alias),
            Self::Agent(agent) => Author::agent(agent.tag.clone()),
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Window(_) => "window",
            Self::Shell(_) => "shell",
            Self::Agent(_) => "agent",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Agent {
    /// One helper process, or else one connection. It tells apart two agents with the same tag.
    pub instance: String,
    pub tag: Option<String>,
    pub workspace: Option<PathBuf>,
    /// The folder that the worktrees of its workspace's repository share.
    #[serde(skip)]
    pub repository: Option<PathBuf>,
    /// Its client's conversation, if that is known.
    #[serde(default)]
    pub session: Option<String>,
    /// The only folders that it may hear of, if it is confined.
    #[serde(skip)]
    pub folders: Option<Vec<PathBuf>>,
    /// It cannot answer, so it must not keep notes from those who can.
    #[serde(skip)]
    pub is_onlooker: bool,
    /// Its client calls the tools without asking the person.
    #[serde(skip)]
    pub is_approved: bool,
}

/// Where an agent works, seen from a file. The farthest is first, and each number is how deep its workspace lies.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Nearness {
    /// In a folder that holds the file, and is in no repository.
    Above(usize),
    /// Elsewhere in the file's repository, as in another worktree.
    InRepository,
    InCheckout(usize),
}

impl Agent {
    /// `path` must be real, with no `..` or symlink in it.
    pub fn may_see(&self, path: &Path) -> bool {
        self.folders.as_ref().is_none_or(|folders| folders.iter().any(|folder| path.starts_with(folder)))
    }

    /// How near it works to a path in that `repository`. `None` if that is not its project.
    pub fn nearness(&self, path: &Path, repository: Option<&Path>) -> Option<Nearness> {
        let workspace = self.workspace.as_ref()?;
        let depth = workspace.components().count();
        match &self.repository {
            Some(_) if path.starts_with(workspace) => Some(Nearness::InCheckout(depth)),
            None if path.starts_with(workspace) => Some(Nearness::Above(depth)),
            own => (own.is_some() && own.as_deref() == repository).then_some(Nearness::InRepository),
        }
    }

    /// `linked_to` is where the document's sidecar leads, if it is a symlink.
    pub fn may_see_notes(&self, document: &Path, linked_to: Option<&Path>) -> bool {
        self.may_see(document) && linked_to.is_none_or(|target| self.may_see(target))
    }
}
