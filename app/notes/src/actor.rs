//! Who does something to a note.

use mindle_sidecar::Author;

#[derive(Clone, Debug, PartialEq)]
pub enum Actor {
    /// The person at the window, whose steps can be undone there.
    Window(String),
    /// A person or their script, at the command line.
    Shell(String),
    /// `instance` tells apart two agents with the same tag.
    Agent { tag: Option<String>, instance: String },
}

impl Actor {
    pub fn author(&self) -> Author {
        match self {
            Self::Window(alias) | Self::Shell(alias) => Author::person(alias),
            Self::Agent { tag, .. } => Author::agent(tag.clone()),
        }
    }
}
