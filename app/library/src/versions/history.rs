//! The list of a document's versions, and the rule for which of them are kept.

use std::collections::HashSet;

use mindle_document::VersionId;
use mindle_sidecar::{Id, Timestamp};
use serde::{Deserialize, Serialize};

use crate::user_edit::ChangeRecord;

/// Saves that follow each other this closely are one burst, and only its last is kept.
const BURST_SECONDS: i64 = 2;
/// Limits on the versions that nothing points to. The newest are the ones kept.
const MAX_SPARE_VERSIONS: usize = 50;
const MAX_SPARE_DAYS: i64 = 30;
const MAX_SPARE_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// Oldest first. A text that comes back is listed again, and stored once.
    pub versions: Vec<Version>,

    pub accepted: Option<VersionId>,
    /// The accepted texts from which the person's keeps and edits have led to `accepted`, the oldest first. Only that one is stored.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted_before: Vec<VersionId>,
    /// The last verdict's text, with what the person has kept and written since.
    pub reviewed: Option<VersionId>,
    pub verdicts: Vec<Verdict>,
    /// When each spare version was first found to be needed by nothing. Its age counts from then.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    spare_since: Vec<(VersionId, Timestamp)>,
}

/// What the person has kept or written of a file: all that lies between any of the `earlier` texts and `now`.
pub struct Accepted {
    pub earlier: Vec<VersionId>,
    pub now: VersionId,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub id: VersionId,
    pub at: Timestamp,
    pub cause: Cause,
    pub by: Maker,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The file held it when it was loaded.
    Found,
    /// It is from git, for a review of a file that had no version.
    Committed,
    /// Another program saved it while the file was open.
    Saved,
    Edited,
    SuggestionAccepted,
    Reverted,
    /// By undo or redo, or from the history.
    Restored,
    /// The accepted text with some of the changes in it. The file may never have held it.
    Accepted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Maker {
    Person,
    /// With the tag of the agent that was working there.
    Agent(Option<String>),
    Outside,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub reviews: Vec<Id>,
    /// The text that was on screen.
    pub version: VersionId,
    pub is_approval: bool,
    /// It was given on this file by itself, and not on a set that has it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_on_file_alone: bool,
    pub message: String,
    pub at: Timestamp,
    /// The changes that the person undid since the verdict before, and those that they made.
    #[serde(default)]
    pub reverted: Vec<ChangeRecord>,
    #[serde(default)]
    pub edited: Vec<ChangeRecord>,
}

impl Version {
    /// Whether `next` belongs to the same burst of saves.
    pub(crate) fn is_outdone_by(&self, next: &Self) -> bool {
        let are_saves = self.cause == Cause::Saved && next.cause == Cause::Saved;
        // A negative gap means that the clock was set back.
        are_saves && self.by == next.by && (0..=BURST_SECONDS).contains(&(next.at.utc() - self.at.utc()).num_seconds())
    }
}

impl History {
    /// The last text that the file itself held.
    pub fn latest(&self) -> Option<&Version> {
        self.versions.iter().rfind(|version| version.cause != Cause::Accepted)
    }

    pub fn has(&self, id: VersionId) -> bool {
        self.versions.iter().any(|version| version.id == id)
    }

    pub(crate) fn add(&mut self, version: Version) {
        let is_known = match version.cause {
            Cause::Accepted => self.has(version.id),
            _ => self.latest().is_some_and(|latest| latest.id == version.id),
        };
        if !is_known {
            self.versions.push(version);
        }
    }

    /// Drops the versions that are not worth keeping, and returns the ids of all the texts that are.
    pub(crate) fn thin(
        &mut self,
        in_use: &HashSet<VersionId>,
        now: Timestamp,
        stored_bytes: impl Fn(VersionId) -> u64,
    ) -> HashSet<VersionId> {
        let mut needed = in_use.clone();
        needed.extend(self.accepted.into_iter().chain(self.reviewed).chain(self.accepted_before.first().copied()));
        needed.extend(self.latest().map(|version| version.id));
        needed.extend(self.verdicts.iter().map(|verdict| verdict.version));

        let mut unlisted = needed.clone();
        let mut kept = Vec::new();
        let mut spare_versions = 0;
        let mut spare_bytes = 0;
        let known = std::mem::take(&mut self.spare_since);
        for (index, version) in self.versions.iter().enumerate().rev() {
            if unlisted.remove(&version.id) {
                kept.push(version.clone());
                continue;
            }
            let is_in_burst = self.versions.get(index + 1).is_some_and(|next| version.is_outdone_by(next));
            let since = known.iter().find(|(id, _)| *id == version.id).map_or(now, |(_, since)| *since);
            let is_old = (now.utc() - since.utc()).num_days() >= MAX_SPARE_DAYS;
            if is_in_burst || is_old {
                continue;
            }
            spare_versions += 1;
            spare_bytes += stored_bytes(version.id);
            if spare_versions <= MAX_SPARE_VERSIONS && spare_bytes <= MAX_SPARE_BYTES {
                self.spare_since.push((version.id, since));
                kept.push(version.clone());
            }
        }
        kept.reverse();
        needed.extend(kept.iter().map(|version| version.id));
        self.versions = kept;
        needed
    }
}
