//! One note with its thread, as stored.

use serde::{Deserialize, Serialize};

use crate::Extras;
use crate::values::{AGENT, Author, Id, List, ReactionKind, Status, Timestamp, USER, Unknown};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Annotation {
    pub id: Id,
    #[serde(flatten)]
    pub anchor: Anchor,
    /// Empty for a plain highlight.
    pub note: String,
    pub created_at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_tag: Option<String>,
    #[serde(default, skip_serializing_if = "List::is_absent")]
    pub thread: List<Message>,
    #[serde(flatten)]
    pub resolution: Resolution,
    #[serde(flatten)]
    pub assignment: Assignment,
    #[serde(default, skip_serializing_if = "List::is_absent")]
    pub labels: List<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<Suggestion>,
    /// Kept from agents until the person sends it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub held: bool,
    /// What agents go on seeing as `note`, while an edit of it is held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent_text: Option<String>,
    #[serde(default, skip_serializing_if = "List::is_absent")]
    pub reactions: List<Reaction>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// The words that find a note's passage. An empty `text` means the whole document.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Anchor {
    pub text: String,
    pub prefix: String,
    pub suffix: String,
    /// What comes before `prefix`, which the Swift app limits to a few words.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub outer_prefix: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub outer_suffix: String,
    /// The passage as first quoted, once `text` has moved on from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_text: Option<String>,
    /// The words are Markdown source rather than reading text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_source: bool,
    /// Where even the wider context repeats: which repeat this is, from 0, and how many there are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub occurrence: Option<[usize; 2]>,
    /// The passage's line was one of a kind, taken with this many lines above it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unique_with: Option<usize>,
    /// In a PDF, the page that it starts on, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page_index: Option<usize>,
    /// The note was written on text that had been removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed: Option<Box<Removed>>,
}

/// Where a passage was in an earlier version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Removed {
    pub version: String,
    /// The first and the last, from 1.
    pub lines: [usize; 2],
    pub source: String,
}

impl Anchor {
    pub fn first_quote(&self) -> &str {
        self.first_text.as_deref().unwrap_or(&self.text)
    }

    pub fn is_whole_document(&self) -> bool {
        self.text.is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Resolution {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolved_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolved_by_tag: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolved_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reopened: Option<Stamp>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignee: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assigned: Option<Stamp>,
}

/// Source that is proposed in place of a note's passage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub text: String,
    /// The passage's source at the time.
    #[serde(default)]
    pub replaces: String,
    /// [`Self::ACCEPTED`] or [`Self::DECLINED`], once the person has decided.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<String>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

impl Suggestion {
    pub const ACCEPTED: &str = "accepted";
    pub const DECLINED: &str = "declined";
}

/// Who did something to a note, and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    #[serde(flatten)]
    pub by: Author,
    pub at: Timestamp,
    /// The thread's last message at the time. Whole seconds cannot order a quick exchange.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Id>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub id: Id,
    #[serde(flatten)]
    pub author: Author,
    pub text: String,
    pub created_at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<Suggestion>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub held: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent_text: Option<String>,
    #[serde(default, skip_serializing_if = "List::is_absent")]
    pub reactions: List<Reaction>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

impl Message {
    pub fn new(id: Id, author: Author, text: String) -> Self {
        Self {
            id,
            author,
            text,
            created_at: Timestamp::now(),
            suggestion: None,
            held: false,
            sent_text: None,
            reactions: List::default(),
            unknown: Unknown::new(),
        }
    }

    pub fn has_held(&self) -> bool {
        self.held || self.sent_text.is_some()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reaction {
    #[serde(flatten)]
    pub author: Author,
    pub kind: String,
    pub created_at: Timestamp,
    #[serde(flatten)]
    pub unknown: Unknown,
}

impl List<Reaction> {
    pub fn has(&self, author: &Author, kind: ReactionKind) -> bool {
        self.iter().any(|reaction| reaction.author == *author && reaction.kind == kind.as_str())
    }

    /// Adds the author's reaction, or takes it back.
    pub fn toggle(&mut self, author: &Author, kind: ReactionKind) {
        if self.has(author, kind) {
            self.retain(|reaction| reaction.author != *author || reaction.kind != kind.as_str());
        } else {
            self.push(Reaction {
                author: author.clone(),
                kind: kind.as_str().to_owned(),
                created_at: Timestamp::now(),
                unknown: Unknown::new(),
            });
        }
    }
}

impl Annotation {
    pub fn new(id: Id, author: Author, anchor: Anchor, note: String) -> Self {
        Self {
            id,
            anchor,
            note,
            created_at: Timestamp::now(),
            author: Some(author.alias),
            agent_tag: author.tag,
            thread: List::default(),
            resolution: Resolution::default(),
            assignment: Assignment::default(),
            labels: List::default(),
            suggestion: None,
            held: false,
            sent_text: None,
            reactions: List::default(),
            unknown: Unknown::new(),
        }
    }

    pub fn alias(&self) -> &str {
        self.author.as_deref().unwrap_or(USER)
    }

    pub fn written_by(&self) -> Author {
        Author { alias: self.alias().to_owned(), tag: self.agent_tag.clone() }
    }

    pub fn is_by_agent(&self) -> bool {
        self.alias() == AGENT
    }

    pub fn status(&self) -> &Status {
        self.resolution.status.as_ref().unwrap_or(&Status::Open)
    }

    pub fn is_open(&self) -> bool {
        *self.status() == Status::Open
    }

    pub fn is_plain_highlight(&self) -> bool {
        self.note.is_empty() && self.thread.is_empty() && self.suggestion.is_none()
    }

    pub fn has_held(&self) -> bool {
        self.held || self.sent_text.is_some() || self.thread.iter().any(Message::has_held)
    }

    /// Someone's words from a file, which the person has yet to send.
    pub fn has_held_import(&self) -> bool {
        let is_held_import = |reply: &Message| reply.held && reply.unknown.imported_from().is_some();
        (self.held && self.unknown.imported_from().is_some()) || self.thread.iter().any(is_held_import)
    }

    /// A colleague's held reply has opened it again. For agents it stays resolved until that reply is sent.
    pub fn is_reopened_by_import(&self) -> bool {
        self.is_open() && self.resolution.resolved_at.is_some() && self.has_held_import()
    }

    /// Agents see less of it than people do.
    pub fn has_unsent(&self) -> bool {
        self.has_held() || self.unknown.is_for_people() || self.thread.iter().any(|reply| reply.unknown.is_for_people())
    }

    /// What agents may see of it.
    pub fn sent(&self) -> Option<Self> {
        if self.held || self.unknown.is_for_people() {
            return None;
        }
        let mut sent = self.clone();
        if let Some(text) = sent.sent_text.take() {
            sent.note = text;
        }
        if self.is_reopened_by_import() {
            sent.resolution.status = Some(Status::Resolved);
        }
        sent.thread.retain(|message| !message.held && !message.unknown.is_for_people());
        for message in sent.thread.iter_mut() {
            if let Some(text) = message.sent_text.take() {
                message.text = text;
            }
        }
        Some(sent)
    }

    /// The suggestion of a message, or with `None` of the note itself.
    pub fn suggestion_mut(&mut self, message: Option<Id>) -> Option<&mut Suggestion> {
        match message {
            Some(id) => self.thread.iter_mut().find(|message| message.id == id)?.suggestion.as_mut(),
            None => self.suggestion.as_mut(),
        }
    }

    pub fn assignee(&self) -> Option<&str> {
        self.assignment.assignee.as_deref()
    }

    pub fn message(&self, id: Id) -> Option<&Message> {
        self.thread.iter().find(|message| message.id == id)
    }

    pub fn stamp(&self, by: Author) -> Stamp {
        let after = self.thread.last().map(|message| message.id);
        Stamp { by, at: Timestamp::now(), after, unknown: Unknown::new() }
    }

    /// How many of the thread's messages came before `stamp`.
    pub fn messages_before(&self, stamp: &Stamp) -> usize {
        let Some(after) = stamp.after else { return 0 };
        match self.thread.iter().position(|message| message.id == after) {
            Some(index) => index + 1,
            None => self.thread.iter().take_while(|message| message.created_at <= stamp.at).count(),
        }
    }
}
