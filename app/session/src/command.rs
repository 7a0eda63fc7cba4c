//! What a person or an agent can ask to be done to a document's notes.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use mindle_document::{Changes, Document};
use mindle_sidecar::{Anchor, Author, Id, ReactionKind};
use serde::{Deserialize, Serialize};

use crate::view::FileView;

#[derive(Clone, Debug)]
pub struct Command {
    pub path: PathBuf,
    pub actor: Actor,
    pub action: Action,
}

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

/// The caller chooses the ids of new notes and replies, so that sending one twice adds it once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Annotate {
        id: Id,
        target: Target,
        note: Words,
    },
    Change {
        id: Id,
        change: Change,
        expected_revision: Option<String>,
    },
    Undo,
    Redo,
    /// Takes back the notes that [`FileView::offer`] holds.
    Recover,
    DeclineRecovery,
    /// Keeps the notes in the data folder, or moves them back beside the document.
    KeepInDataFolder(bool),
    /// Sends the notes and replies that were held back.
    Release,
    /// Never read from the socket, so that nothing but the window can write a document.
    #[serde(skip)]
    Revise(Revision),
}

/// Each names what was shown, and does nothing unless the file still holds that.
#[derive(Clone, Debug)]
pub enum Revision {
    /// With no index, all the changes.
    Keep {
        changes: Arc<Changes>,
        index: Option<usize>,
    },
    Revert {
        changes: Arc<Changes>,
        index: Option<usize>,
    },
    Accept {
        note: Id,
        message: Option<Id>,
        shown: String,
        text: String,
    },
    /// With no `start`, `shown` is the whole file.
    Edit {
        shown: String,
        start: Option<usize>,
        text: String,
    },
}

/// What a new note or reply says.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Words {
    pub text: String,
    pub suggestion: Option<String>,
    pub is_held: bool,
}

impl<T: Into<String>> From<T> for Words {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Action {
    pub fn change(id: Id, change: Change) -> Self {
        Self::Change { id, change, expected_revision: None }
    }
}

/// Where `message` is `None`, the note itself is meant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Change {
    Reply {
        message: Id,
        text: Words,
    },
    Edit {
        message: Option<Id>,
        text: Words,
    },
    Delete {
        message: Option<Id>,
    },
    React {
        message: Option<Id>,
        kind: ReactionKind,
    },
    /// Resolves the note and says what was done.
    Clear {
        message: Id,
        summary: String,
    },
    Resolve {
        on_behalf_of: Option<String>,
    },
    Dismiss,
    /// Refuses a suggestion, and says so in the reply with the id `reply`.
    Decline {
        message: Option<Id>,
        reply: Id,
        is_held: bool,
    },
    Reopen,
    Assign(Option<String>),
    Label {
        label: String,
        is_set: bool,
    },
    Reattach(Target),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Target {
    /// Words that must be in the document now.
    Quote { text: String, prefix: String, suffix: String },
    /// A stored anchor, kept even if its passage is gone. An empty one means the whole document.
    Anchor(Anchor),
    /// Reading text of the document as it was shown, which may since have changed.
    #[serde(skip)]
    Selection { document: Arc<Document>, range: Range<usize> },
}

pub struct Outcome {
    pub view: Arc<FileView>,
    /// The note that was acted on.
    pub note: Option<Id>,
}
