//! What can be done to a note.

use std::ops::Range;
use std::sync::Arc;

use mindle_document::{Document, Passage};
use mindle_sidecar::{Anchor, Id, ReactionKind, Region};
use serde::{Deserialize, Serialize};

use crate::answer::EditedLines;

/// What a new note or reply says.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MessageBody {
    pub text: String,
    pub suggestion: Option<String>,
    pub is_held: bool,
    /// Short answers to it.
    #[serde(default)]
    pub choices: Vec<String>,
    #[serde(default)]
    pub is_for_people: bool,
    /// A new note is on this part of its page.
    #[serde(default)]
    pub region: Option<Region>,
}

impl<T: Into<String>> From<T> for MessageBody {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// Where `message` is `None`, the note itself is meant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Change {
    Reply {
        message: Id,
        text: MessageBody,
    },
    Edit {
        message: Option<Id>,
        text: MessageBody,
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
        /// The other places that were changed for it.
        #[serde(default)]
        edits: Vec<EditedLines>,
    },
    Resolve {
        on_behalf_of: Option<String>,
    },
    /// The person is content with what an agent has cleared the note with.
    AcceptAnswer,
    Dismiss,
    /// Refuses a suggestion, and says so in the reply with the id `reply`.
    Decline {
        message: Option<Id>,
        reply: Id,
        is_held: bool,
    },
    Reopen,
    /// Lets agents see what was kept for people.
    ShowToAgents {
        message: Option<Id>,
    },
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
    /// Words of the text that the changes are from.
    QuoteBefore { text: String, prefix: String, suffix: String },
    /// A passage of that text.
    #[serde(skip)]
    Removed { document: Arc<Document>, passage: Passage },
    /// A stored anchor, kept even if its passage is gone. An empty one means the whole document.
    Anchor(Anchor),
    /// Reading text of the document as it was shown, which may since have changed.
    #[serde(skip)]
    Selection { document: Arc<Document>, range: Range<usize> },
}
