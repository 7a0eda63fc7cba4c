//! What the data folder remembers of the review of a branch, a worktree or a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use mindle_document::{Pair, VersionId};
use mindle_sidecar::{Id, Timestamp};
use serde::{Deserialize, Serialize};

use crate::asked::Asked;
use crate::ends::Ends;

/// JSON cannot hold a name that is not UTF-8, so such paths are left out of it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// It stays the same when the branch is renamed.
    pub id: Id,
    pub ends: Ends,
    /// The branch that the person has chosen as the base.
    pub base: Option<String>,
    /// Where it was last open. Its notes on code lie under that folder's paths.
    pub folder: Option<PathBuf>,
    /// Of the request that waits.
    pub asked: Option<Asked>,
    /// For each file whose notes have followed a rename, its earlier path.
    #[serde(default)]
    pub renames: BTreeMap<PathBuf, PathBuf>,
    /// The files that have had notes or edits here. They stay in the review though they no longer differ.
    pub noted: BTreeSet<PathBuf>,
    /// Since the last verdict.
    pub reverted: Vec<RevertedFile>,
    pub marks: BTreeMap<PathBuf, Mark>,
    /// The [`crate::Fact::key`] of each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dismissed_facts: Vec<VersionId>,
    /// The oldest first.
    pub rounds: Vec<Round>,
    /// Verdicts on this folder from before they named a branch, whose branch cannot be told. They are only to be read.
    pub unplaced_rounds: Vec<Round>,
}

/// A file that the person has put back.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RevertedFile {
    pub path: PathBuf,
    /// What had happened to it, as `added`.
    pub status: String,
    /// Only what this turn did to it has been taken back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<u64>,
}

/// What the person has viewed or kept of one file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// The [`crate::Entry::content`] that was viewed whole, and the side that it was compared with.
    pub whole: Option<Pair<String>>,
    /// That side was where the branch began, at the commit `fork`.
    pub is_of_branch: bool,
    pub fork: Option<String>,
    /// Each is a text that the file was compared with, and as much of the file as was viewed against it. The oldest first.
    pub pairs: Vec<Pair<VersionId>>,
    /// The file's accepted text when the person took the mark off. What they had kept by then no longer counts here.
    pub accepted_from: Option<VersionId>,
    /// Notes that were closed before this answer none of the changes that are left.
    pub at: Option<Timestamp>,
}

/// A verdict, and what it was given on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub id: Id,
    pub at: Timestamp,
    pub is_approval: bool,
    #[serde(default)]
    pub message: String,
    /// The requests that it answered.
    #[serde(default)]
    pub requests: Vec<Id>,
    pub scope: String,
    /// The files whose notes and edits it carries.
    pub noted: BTreeSet<PathBuf>,
    pub reverted: Vec<RevertedFile>,
    /// The files with a change that was neither marked nor on screen, in this round or an earlier one.
    pub not_viewed: BTreeSet<PathBuf>,
    /// The branch's other files, if those are known.
    pub viewed: Option<BTreeMap<PathBuf, Pair<String>>>,
    /// Its scope left out some of the branch.
    #[serde(default)]
    pub is_narrow: bool,
    #[serde(default)]
    pub uncommitted: usize,
    #[serde(flatten)]
    pub snapshot: Snapshot,
}

/// What the files held.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    /// Where the branch began, and the commit that was checked out or was the scope's later end.
    pub fork: Option<String>,
    pub commit: Option<String>,
    /// Of all that the branch changed.
    pub fingerprint: Option<u64>,
    /// In a repository, all the files, committed or not.
    pub tree: Option<String>,
    /// The [`crate::Entry::content`] of some of the changed files, by which the same work is known on a new branch.
    pub sample: BTreeMap<PathBuf, String>,
    /// In a folder that is no repository, each file's hash.
    pub files: BTreeMap<PathBuf, VersionId>,
}

impl Record {
    pub(crate) fn empty() -> Self {
        Self {
            id: Id::random(),
            ends: Ends::default(),
            base: None,
            folder: None,
            asked: None,
            renames: BTreeMap::new(),
            noted: BTreeSet::new(),
            reverted: Vec::new(),
            marks: BTreeMap::new(),
            dismissed_facts: Vec::new(),
            rounds: Vec::new(),
            unplaced_rounds: Vec::new(),
        }
    }

    /// Of `paths`, those of the files in its `folder`.
    pub fn add_noted(&mut self, folder: &Path, paths: &[PathBuf]) {
        let is_own = |path: &&PathBuf| path.starts_with(folder) && *path != folder && can_be_stored(path);
        self.noted.extend(paths.iter().filter(is_own).cloned());
    }

    pub fn last_round(&self) -> Option<&Round> {
        self.rounds.last()
    }

    /// Paths are stored from the review's folder, so that any worktree can use them.
    pub(crate) fn with_paths(mut self, convert: impl Fn(&Path) -> PathBuf) -> Self {
        fn keys<T>(map: &mut BTreeMap<PathBuf, T>, convert: &impl Fn(&Path) -> PathBuf) {
            *map = std::mem::take(map).into_iter().map(|(path, value)| (convert(&path), value)).collect();
        }
        let all = |paths: &mut BTreeSet<PathBuf>| *paths = paths.iter().map(|path| convert(path)).collect();
        let reverted = |files: &mut Vec<RevertedFile>| {
            for file in files {
                file.path = convert(&file.path);
            }
        };
        all(&mut self.noted);
        reverted(&mut self.reverted);
        keys(&mut self.marks, &convert);
        self.renames = self.renames.iter().map(|(to, from)| (convert(to), convert(from))).collect();
        if let Some(asked) = &mut self.asked {
            keys(&mut asked.in_scope, &convert);
            keys(&mut asked.in_branch, &convert);
        }
        for round in &mut self.rounds {
            all(&mut round.noted);
            all(&mut round.not_viewed);
            if let Some(viewed) = &mut round.viewed {
                *viewed = std::mem::take(viewed).into_iter().map(|(path, sides)| (convert(&path), sides)).collect();
            }
            reverted(&mut round.reverted);
            keys(&mut round.snapshot.sample, &convert);
            keys(&mut round.snapshot.files, &convert);
        }
        self
    }
}

pub(crate) fn can_be_stored(path: &Path) -> bool {
    path.to_str().is_some()
}
