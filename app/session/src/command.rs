//! What a person or an agent can ask to be done to a document's notes.

use std::path::PathBuf;
use std::sync::Arc;

use mindle_document::Changes;
use mindle_notes::{Actor, Change, MessageBody, Target};
use mindle_sidecar::Id;
use serde::{Deserialize, Serialize};

use crate::view::FileView;

#[derive(Clone, Debug)]
pub struct Command {
    pub path: PathBuf,
    pub actor: Actor,
    pub action: Action,
}

/// The caller chooses the ids of new notes and replies, so that sending one twice adds it once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Annotate {
        id: Id,
        target: Target,
        note: MessageBody,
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

impl Action {
    pub fn change(id: Id, change: Change) -> Self {
        Self::Change { id, change, expected_revision: None }
    }
}

pub struct Outcome {
    pub view: Arc<FileView>,
    /// The note that was acted on.
    pub note: Option<Id>,
}
