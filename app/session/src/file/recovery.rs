//! Notes that went missing without this Mindle's doing, kept so that they can be offered back.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use mindle_document::Document;
use mindle_notes::locate;
use mindle_sidecar::{Annotation, Sidecar, Store, document_of, path_beside, revert};
use mindle_storage::{DataFolder, Keep};

use crate::error::Error;
use crate::view::Offer;

/// A copy of the sidecar as last read, to notice what is removed while Mindle is not running.
const SEEN: &str = "seen.json";
const REMOVED: &str = "removed.json";
const DECLINED_STRAY: &str = "declined-stray.json";
/// How many of a stray sidecar's notes are tried on a document.
const STRAY_SAMPLE: usize = 20;

#[derive(Default)]
pub struct Recovery {
    /// Each note as it was before it, or some of its replies, went missing.
    removed: Vec<Annotation>,
    stray: Option<(PathBuf, usize)>,
}

impl Recovery {
    /// `sidecar` is `None` while it cannot be read.
    pub fn load(data: &DataFolder, sidecar: Option<&Sidecar>) -> (Self, Sidecar) {
        let read =
            |name| data.read(name).ok().flatten().and_then(|bytes| Sidecar::parse(&bytes).ok()).unwrap_or_default();
        let (mut recovery, seen) = (Self { removed: read(REMOVED).annotations, stray: None }, read(SEEN));
        if let Some(sidecar) = sidecar.filter(|sidecar| **sidecar != seen) {
            recovery.compare(data, &seen, sidecar);
        }
        (recovery, seen)
    }

    pub fn remember(data: &DataFolder, sidecar: &Sidecar) {
        let _ = data.write_json(SEEN, sidecar, Keep::AsCache);
    }

    /// Notes what a change from outside took away, and what it brought back.
    pub fn compare(&mut self, data: &DataFolder, before: &Sidecar, after: &Sidecar) {
        let present: HashMap<_, _> = after.annotations.iter().map(|note| (note.id, note)).collect();
        let is_incomplete = |old: &&Annotation| present.get(&old.id).is_none_or(|note| missing_replies(old, note) > 0);
        let side = |notes: &[Annotation]| Sidecar {
            annotations: notes.iter().filter(is_incomplete).cloned().collect(),
            ..Sidecar::default()
        };
        let removed = mindle_sidecar::merge(&Sidecar::default(), &side(&self.removed), &side(&before.annotations));
        self.set_removed(data, removed);
    }

    fn set_removed(&mut self, data: &DataFolder, removed: Sidecar) {
        if removed.annotations.is_empty() && !self.removed.is_empty() {
            data.discard(REMOVED);
        } else if removed.annotations != self.removed {
            // They are still offered from memory if the data folder cannot take them.
            let _ = data.write_json(REMOVED, &removed, Keep::Durably);
        }
        self.removed = removed.annotations;
    }

    /// Looks for the sidecar of a document that was renamed to `path` while it was closed.
    pub fn find_stray(&mut self, data: &DataFolder, path: &Path, document: &Document) {
        let declined: Option<PathBuf> = data.read_cache(DECLINED_STRAY);
        let neighbours = path.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
        let absent = neighbours.filter_map(|entry| document_of(&entry.path())).filter(|owner| !owner.exists());
        let fitting = absent.filter(|owner| Some(owner) != declined.as_ref()).filter_map(|owner| {
            let notes = Store::at(path_beside(&owner)).load().ok()?.annotations;
            let anchors = notes.iter().map(|note| &note.anchor).filter(|anchor| !anchor.is_whole_document());
            let found: Vec<_> = anchors.take(STRAY_SAMPLE).map(|anchor| locate(document, anchor).is_some()).collect();
            let count = found.iter().filter(|&&is_found| is_found).count();
            (count > 0 && 2 * count >= found.len()).then_some((count, owner, notes.len()))
        });
        self.stray = fitting.max().map(|(_, owner, notes)| (owner, notes));
    }

    pub fn offer(&self, sidecar: &Sidecar) -> Option<Offer> {
        if let Some((document, notes)) = self.stray.clone() {
            return Some(Offer::Stray { document, notes });
        }
        let (mut notes, mut replies) = (0, 0);
        for old in &self.removed {
            match sidecar.annotation(old.id) {
                Some(note) => replies += missing_replies(old, note),
                None => notes += 1,
            }
        }
        (notes + replies > 0).then_some(Offer::Removed { notes, replies })
    }

    pub fn stray_store(&self) -> Option<Store> {
        self.stray.as_ref().map(|(owner, _)| Store::at(path_beside(owner)))
    }

    /// Puts back what was removed, and leaves everything else as it is now.
    pub fn restore(&self, sidecar: &mut Sidecar) {
        for old in &self.removed {
            let Some(note) = sidecar.annotation_mut(old.id) else {
                sidecar.annotations.push(old.clone());
                continue;
            };
            let mut without = old.clone();
            without.thread.retain(|reply| note.message(reply.id).is_some());
            *note = revert(Some(old), Some(&without), Some(note)).unwrap_or_else(|| note.clone());
        }
    }

    /// Ends the offer that is being made, whether it was taken or not.
    pub fn settle(&mut self, data: &DataFolder) -> Result<(), Error> {
        match self.stray.take() {
            Some((owner, _)) if path_beside(&owner).exists() => {
                Ok(data.write_json(DECLINED_STRAY, &owner, Keep::AsCache)?)
            }
            Some(_) => Ok(()),
            None => {
                self.set_removed(data, Sidecar::default());
                Ok(())
            }
        }
    }
}

fn missing_replies(old: &Annotation, note: &Annotation) -> usize {
    old.thread.iter().filter(|reply| note.message(reply.id).is_none()).count()
}
