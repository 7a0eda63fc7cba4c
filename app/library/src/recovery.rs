//! Notes that went missing without this Mindle's doing, kept so that they can be offered back.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_document::Document;
use mindle_notes::locate;
use mindle_sidecar::{Annotation, Sidecar, Store, document_of, merge, path_beside, revert};
use mindle_storage::{Damaged, DataFolder, Error, Keep};

use crate::conflicts::ConflictCopy;

/// A copy of the sidecar as last read, to notice what is removed while Mindle is not running.
const SEEN: &str = "seen.json";
const REMOVED: &str = "removed.json";
const DECLINED_STRAY: &str = "declined-stray.json";
/// How many of a stray sidecar's notes are tried on a document.
const STRAY_SAMPLE: usize = 20;

/// Notes that this document could have back.
#[derive(Clone, Debug, PartialEq)]
pub enum Offer {
    /// Something other than this Mindle took them from the sidecar.
    Removed { notes: usize, replies: usize },
    /// A sync service has put them in a second sidecar.
    InConflictCopy { copy: PathBuf, notes: usize, replies: usize },
    /// They belong to a file that is gone, and they fit this one.
    Stray { document: PathBuf, notes: usize },
}

impl fmt::Display for Offer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counted = |count: usize, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
        let what = |notes, replies| match (notes, replies) {
            (_, 0) => counted(notes, "note", "notes"),
            (0, _) => counted(replies, "reply", "replies"),
            _ => format!("{} and {}", counted(notes, "note", "notes"), counted(replies, "reply", "replies")),
        };
        match *self {
            Self::Removed { notes, replies } => {
                let verb = if notes + replies == 1 { "was" } else { "were" };
                write!(f, "{} on this file {verb} removed from outside Mindle.", what(notes, replies))
            }
            Self::InConflictCopy { ref copy, notes, replies } => {
                let name = copy.file_name().unwrap_or_default();
                write!(f, "A sync conflict has left {} on this file in {name:?}.", what(notes, replies))
            }
            Self::Stray { ref document, notes } => {
                let name = document.file_name().unwrap_or_default();
                write!(
                    f,
                    "This file seems to have been {name:?}, which left {} behind.",
                    counted(notes, "note", "notes")
                )
            }
        }
    }
}

#[derive(Clone, Default)]
pub struct Recovery {
    /// Each note as it was before it, or some of its replies, went missing.
    pub removed: Arc<Sidecar>,
    pub stray: Option<Stray>,
    pub conflicts: Vec<ConflictCopy>,
}

/// The sidecar of a document that is gone.
#[derive(Clone)]
pub struct Stray {
    pub document: PathBuf,
    notes: usize,
}

impl Recovery {
    /// Notes what a change from outside took away, and what it brought back.
    pub fn compare(&mut self, before: &Sidecar, after: &Sidecar) {
        let present: HashMap<_, _> = after.annotations.iter().map(|note| (note.id, note)).collect();
        let is_incomplete = |old: &&Annotation| present.get(&old.id).is_none_or(|note| missing_replies(old, note) > 0);
        let missing_from = |sidecar: &Sidecar| Sidecar {
            annotations: sidecar.annotations.iter().filter(is_incomplete).cloned().collect(),
            ..Sidecar::default()
        };
        let removed = merge(&Sidecar::default(), &missing_from(&self.removed), &missing_from(before));
        if removed != *self.removed {
            self.removed = Arc::new(removed);
        }
    }

    pub fn offer(&self, sidecar: &Sidecar) -> Option<Offer> {
        if let Some(Stray { document, notes }) = self.stray.clone() {
            return Some(Offer::Stray { document, notes });
        }
        if let Some(copy) = self.conflict(sidecar) {
            let (notes, replies) = count_missing(&copy.sidecar, sidecar);
            return Some(Offer::InConflictCopy { copy: copy.path.clone(), notes, replies });
        }
        let (notes, replies) = count_missing(&self.removed, sidecar);
        (notes + replies > 0).then_some(Offer::Removed { notes, replies })
    }

    /// The first that has something which the sidecar lacks.
    pub fn conflict(&self, sidecar: &Sidecar) -> Option<&ConflictCopy> {
        self.conflicts.iter().find(|copy| count_missing(&copy.sidecar, sidecar) != (0, 0))
    }
}

/// The notes of `source` that `sidecar` lacks, and the replies that it lacks in the others.
fn count_missing(source: &Sidecar, sidecar: &Sidecar) -> (usize, usize) {
    let mut notes = 0;
    let mut replies = 0;
    for old in &source.annotations {
        match sidecar.annotation(old.id) {
            Some(note) => replies += missing_replies(old, note),
            None => notes += 1,
        }
    }
    (notes, replies)
}

/// Adds those, and leaves everything else as it is now.
pub fn restore(source: &Sidecar, sidecar: &mut Sidecar) {
    for old in &source.annotations {
        let Some(note) = sidecar.annotation_mut(old.id) else {
            sidecar.annotations.push(old.clone());
            continue;
        };
        let mut without = old.clone();
        without.thread.retain(|reply| note.message(reply.id).is_some());
        if let Some(restored) = revert(Some(old), Some(&without), Some(note)) {
            *note = restored;
        }
    }
}

impl Stray {
    /// Looks for the sidecar of a document that was renamed to `path` while it was closed.
    pub fn find(data: &DataFolder, path: &Path, document: &Document) -> Option<Self> {
        let declined: Option<PathBuf> = data.read_cache(DECLINED_STRAY);
        let mut fitting = Vec::new();
        for entry in path.parent()?.read_dir().ok()?.flatten() {
            let Some(owner) = document_of(&entry.path()) else { continue };
            if owner.exists() || entry.path().is_symlink() || Some(&owner) == declined.as_ref() {
                continue;
            }
            let Ok(sidecar) = Store::at(entry.path()).load() else { continue };
            let anchors = sidecar.annotations.iter().map(|note| &note.anchor);
            let sample: Vec<_> = anchors.filter(|anchor| !anchor.is_whole_document()).take(STRAY_SAMPLE).collect();
            let found = sample.iter().filter(|anchor| locate(document, anchor).is_some()).count();
            if found > 0 && 2 * found >= sample.len() {
                fitting.push((found, owner, sidecar.annotations.len()));
            }
        }
        let (_, document, notes) = fitting.into_iter().max()?;
        Some(Self { document, notes })
    }

    pub fn store(&self) -> Store {
        Store::at(path_beside(&self.document))
    }

    pub fn decline(&self, data: &DataFolder) -> Result<(), Error> {
        data.write_json(DECLINED_STRAY, &self.document, Keep::AsCache)
    }
}

fn missing_replies(old: &Annotation, note: &Annotation) -> usize {
    old.thread.iter().filter(|reply| note.message(reply.id).is_none()).count()
}

pub fn load_seen(data: &DataFolder) -> Sidecar {
    data.read_cache(SEEN).unwrap_or_default()
}

pub fn save_seen(data: &DataFolder, sidecar: &Sidecar) -> Result<(), Error> {
    data.write_json(SEEN, sidecar, Keep::AsCache)
}

pub fn load_removed(data: &DataFolder) -> Result<Sidecar, Damaged> {
    Ok(data.read_json(REMOVED)?.unwrap_or_default())
}

pub fn save_removed(data: &DataFolder, removed: &Sidecar) -> Result<(), Error> {
    if removed.annotations.is_empty() { data.remove(REMOVED) } else { data.write_json(REMOVED, removed, Keep::Durably) }
}
