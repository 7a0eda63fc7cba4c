//! The small values inside a sidecar, each written in the one form that the Swift app accepts.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::str::FromStr;

use chrono::{DateTime, SecondsFormat, SubsecRound, Utc};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use uuid::Uuid;

/// The author of everything that an agent writes; its tag says which agent.
pub const AGENT: &str = "agent";
/// The author of a note that names none.
pub const USER: &str = "user";
pub const LABELS: [&str; 5] = ["question", "blocker", "nit", "todo", "suggestion"];

/// Keys that this version does not know, kept so that they are written back.
pub type Unknown = serde_json::Map<String, serde_json::Value>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub struct Id(Uuid);

impl Id {
    /// Another, which is always the same for this one.
    pub fn derived(self) -> Self {
        Self(Uuid::from_u128(self.0.as_u128().wrapping_add(1)))
    }

    /// The same for the same words.
    pub fn of_words(words: &str) -> Self {
        let half = |salt: &str| crate::fingerprint(format!("{salt}{words}").as_bytes());
        Self(Uuid::from_u64_pair(half("high"), half("low")))
    }

    pub fn random() -> Self {
        Self(Uuid::new_v4())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:X}", self.0.hyphenated())
    }
}

impl FromStr for Id {
    type Err = uuid::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim().parse().map(Self)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Whole seconds in UTC. A fraction would make the Swift app discard the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(from = "DateTime<Utc>")]
pub struct Timestamp(DateTime<Utc>);

impl Timestamp {
    pub fn now() -> Self {
        Utc::now().into()
    }

    pub fn utc(self) -> DateTime<Utc> {
        self.0
    }
}

impl From<DateTime<Utc>> for Timestamp {
    fn from(time: DateTime<Utc>) -> Self {
        Self(time.trunc_subsecs(0))
    }
}

impl From<std::time::SystemTime> for Timestamp {
    fn from(time: std::time::SystemTime) -> Self {
        DateTime::<Utc>::from(time).into()
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_rfc3339_opts(SecondsFormat::Secs, true))
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Open,
    Resolved,
    Wontfix,
    /// Read from a file and kept as it was; Mindle never makes one.
    #[serde(untagged)]
    Unknown(String),
}

impl Status {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Open => "open",
            Self::Resolved => "resolved",
            Self::Wontfix => "wontfix",
            Self::Unknown(status) => status,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReactionKind {
    ThumbsUp,
    Heart,
    Laugh,
}

impl ReactionKind {
    pub const ALL: [Self; 3] = [Self::ThumbsUp, Self::Heart, Self::Laugh];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::ThumbsUp => "+1",
            Self::Heart => "heart",
            Self::Laugh => "laugh",
        }
    }

    pub fn emoji(self) -> &'static str {
        match self {
            Self::ThumbsUp => "👍",
            Self::Heart => "❤️",
            Self::Laugh => "😄",
        }
    }

    /// Accepts the stored name or the emoji, in any skin tone.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        Self::ALL.into_iter().find(|kind| text == kind.as_str() || text.chars().next() == kind.emoji().chars().next())
    }
}

/// Who wrote something: a person's alias, or `agent` with the tag of its client.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Author {
    #[serde(rename = "author")]
    pub alias: String,
    #[serde(rename = "agentTag", skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
}

impl Author {
    pub fn person(alias: impl Into<String>) -> Self {
        Self { alias: alias.into(), tag: None }
    }

    pub fn agent(tag: Option<String>) -> Self {
        Self { alias: AGENT.to_owned(), tag }
    }

    pub fn is_agent(&self) -> bool {
        self.alias == AGENT
    }
}

/// An optional array that remembers whether it was written out while empty, so a save adds no diff.
#[derive(Clone, Debug)]
pub struct List<T> {
    items: Vec<T>,
    written_empty: bool,
}

impl<T> List<T> {
    pub(crate) fn is_absent(&self) -> bool {
        self.items.is_empty() && !self.written_empty
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, written_empty: false }
    }
}

impl<T: PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl<T> Deref for List<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for List<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

impl<T: Serialize> Serialize for List<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.items.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = Option::<Vec<T>>::deserialize(deserializer)?;
        let written_empty = items.as_ref().is_some_and(Vec::is_empty);
        Ok(Self { items: items.unwrap_or_default(), written_empty })
    }
}
