//! What a person or an agent can ask to be done to one document.

use std::sync::Arc;

use mindle_document::{Document, Pair, SourceByte, VersionId};
use mindle_notes::{Additions, Change, MessageBody, Target};
use mindle_sidecar::Id;
use serde::{Deserialize, Serialize};

use crate::baseline::Basis;
use crate::comparison::Comparison;
use crate::stops::Stop;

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
    /// As one step.
    Import(Additions),
    /// Takes back the notes that [`crate::FileView::offer`] holds.
    Recover,
    DeclineRecovery,
    /// Keeps the notes in the data folder, or moves them back beside the document.
    KeepInDataFolder(bool),
    SendHeld,
    /// The same without the threads that have a stranger's words, which the person has yet to send.
    SendOwnHeld,
    /// What is held of that note alone.
    Send(Id),
    /// Removes every stored text of the document.
    ForgetHistory,
    /// Takes out of its notes what they quote of text that has gone.
    ForgetQuotes,
    /// Ends the offer of [`crate::FileView::undone`].
    #[serde(skip)]
    LetUndoneEditsGo,
    /// Marks the page against this text from now on.
    #[serde(skip)]
    CompareWith(Basis),
    #[serde(skip)]
    CompareWithVersion(VersionId),
    /// Never read from the socket, so that nothing but the window can write a document.
    #[serde(skip)]
    EditDocument {
        /// Nothing is done unless the file still holds this.
        shown: VersionId,
        edit: DocumentEdit,
    },
}

impl Action {
    pub fn change(id: Id, change: Change) -> Self {
        Self::Change { id, change, expected_revision: None }
    }

    /// For the log, which must hold nothing of what an action carries.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Annotate { .. } => "add note",
            Self::Change { .. } => "change note",
            Self::Import(_) => "import",
            Self::Recover | Self::DeclineRecovery => "recover",
            Self::KeepInDataFolder(_) => "move notes",
            Self::SendHeld | Self::SendOwnHeld | Self::Send(_) => "send held notes",
            Self::CompareWith(_) | Self::CompareWithVersion(_) => "compare",
            Self::LetUndoneEditsGo => "let edits go",
            Self::ForgetHistory => "forget history",
            Self::ForgetQuotes => "forget quotes",
            Self::EditDocument { .. } => "edit document",
        }
    }
}

#[derive(Clone, Debug)]
pub enum DocumentEdit {
    /// The changes may be from any text. Each baseline takes in whatever it has at their place.
    Keep(Arc<Comparison>, Stop),
    /// The person has seen the first text become the second. Each baseline takes in those very changes, where it has them.
    Viewed(Pair<String>),
    Revert(Arc<Comparison>, Stop),
    /// As one step.
    Accept(Vec<Acceptance>),
    Replace(Typed),
    /// Makes the file hold an earlier version.
    Restore(VersionId),
    /// Makes the edits of [`crate::FileView::undone`] again.
    BringBackUndone,
}

/// Puts `text` in place of a note's passage, which was shown as `passage`.
#[derive(Clone, Debug)]
pub struct Acceptance {
    pub note: Id,
    pub message: Option<Id>,
    pub passage: String,
    pub text: String,
}

/// Puts `text` in place of the lines `original`. With no `start`, they are the whole file.
#[derive(Clone, Debug)]
pub struct Typed {
    pub original: String,
    pub start: Option<SourceByte>,
    pub text: String,
    /// The text that `original` was taken from, if that is still known.
    pub base: Option<Arc<Document>>,
    pub settlement: Option<Settlement>,
}

/// The person's choice in a conflict that they have seen. It holds only while the file has that version.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settlement {
    pub version: VersionId,
    pub keeps_mine: bool,
}
