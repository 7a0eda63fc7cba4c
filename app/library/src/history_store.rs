//! Keeps a document's part of the data folder in step with what is in memory.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_document::{Document, VersionId};
use mindle_notes::{PinRecord, PinsRevision};
use mindle_sidecar::{Sidecar, Timestamp};
use mindle_storage::{Damaged, DataFolder};

use crate::baseline::{Baselines, Basis};
use crate::drafts::{self, Draft};
use crate::error::Error;
use crate::identity::Identity;
use crate::round::{self, Round};
use crate::state::{DocumentState, UnsavedVersion};
use crate::versions::{Cause, History, Maker, Verdict, Version, Versions};
use crate::{first_layout, recovery, stored_pins};

/// The texts in which the last few notes were cleared are kept, though they came in a burst.
const ANSWERED_VERSIONS: usize = 10;

/// What is worth keeping of a document, taken from it so that nobody waits for its lock while this is written.
pub struct PendingWrites {
    data: DataFolder,
    path: PathBuf,
    identity: Option<Identity>,
    drafts: Arc<[Draft]>,
    removed: Arc<Sidecar>,
    /// `None` for notes from behind a link.
    seen: Option<Arc<Sidecar>>,
    keeps_versions: bool,
    pub unsaved_versions: Vec<UnsavedVersion>,
    current: Arc<Document>,
    baselines: Baselines,
    round: Arc<Round>,
    pins: Vec<PinRecord>,
    pins_revision: PinsRevision,

    accepted_before: Vec<VersionId>,
}

impl PendingWrites {
    pub fn of(state: &DocumentState) -> Self {
        Self {
            data: state.data.clone(),
            path: state.path().to_owned(),
            identity: state.file.metadata().as_ref().and_then(Identity::of),
            drafts: state.drafts.clone(),
            removed: state.recovery.removed.clone(),
            seen: state.notes_file.notes.linked_to.is_none().then(|| state.sidecar().clone()),
            keeps_versions: state.keeps_versions,
            unsaved_versions: if state.keeps_versions { state.unsaved_versions.clone() } else { Vec::new() },
            current: state.document().clone(),
            baselines: state.baselines.clone(),
            round: state.round.clone(),
            pins: state.pins.records(),
            pins_revision: state.pins.revision(),

            accepted_before: state.accepted_before.clone(),
        }
    }

    fn folder(&self) -> DataFolder {
        self.data.of_document(&self.path)
    }

    /// Each text that something points to, once.
    fn texts(&self) -> Vec<Arc<Document>> {
        let mut texts = vec![self.current.clone()];
        let baselines = self.baselines.iter().map(|(_, baseline)| &baseline.document);
        let pinned = self.pins.iter().map(|pin| &pin.document);
        for text in baselines.chain(pinned).chain(self.drafts.iter().filter_map(Draft::base)) {
            if !texts.iter().any(|known| Arc::ptr_eq(known, text)) {
                texts.push(text.clone());
            }
        }
        texts
    }

    /// The accepted text, and that of the last verdict.
    fn baseline_versions(&self) -> (VersionId, Option<VersionId>) {
        let reviewed = self.baselines.get(Basis::Verdict).map(|baseline| baseline.document.version());
        (self.baselines.accepted().document.version(), reviewed)
    }
}

/// What was found wrong with a document's stored files. It is dealt with when they are next written.
pub enum Fault {
    /// To be set aside.
    File(Damaged),
    AcceptedText,
}

/// What the data folder is known to hold.
pub struct Saved {
    pub drafts: Arc<[Draft]>,
    pub removed: Arc<Sidecar>,
    pub seen: Option<Arc<Sidecar>>,
    pub pins: Option<PinsRevision>,
    pub baselines: Option<(VersionId, Option<VersionId>)>,
    pub round: Arc<Round>,
    pub identity: Option<Identity>,
}

pub struct HistoryStore {
    pub versions: Versions,
    saved: Saved,
    faults: Vec<Fault>,
    /// What the person has yet to be told.
    messages: Vec<String>,
}

impl HistoryStore {
    pub fn new(versions: Versions, saved: Saved, faults: Vec<Fault>) -> Self {
        Self { versions, saved, faults, messages: Vec::new() }
    }

    pub fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }

    pub fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut self.messages)
    }

    /// What cannot be worked out again: typed text, and notes that are nowhere else.
    pub fn save_words(&mut self, pending: &PendingWrites) -> Result<(), Error> {
        self.settle_faults(&pending.path);
        if !Arc::ptr_eq(&self.saved.drafts, &pending.drafts) {
            drafts::save(&pending.folder(), &pending.drafts, &pending.current)?;
            self.saved.drafts = pending.drafts.clone();
        }
        if !Arc::ptr_eq(&self.saved.removed, &pending.removed) {
            recovery::save_removed(&pending.folder(), &pending.removed)?;
            self.saved.removed = pending.removed.clone();
        }
        Ok(())
    }

    /// Stores the texts that are new, and a verdict with the text that it was given on.
    pub fn save_versions(
        &mut self,
        pending: &PendingWrites,
        verdict: Option<(&Verdict, &Arc<Document>)>,
    ) -> Result<(), Error> {
        if !pending.keeps_versions {
            return Ok(());
        }
        self.settle_faults(&pending.path);
        if !Arc::ptr_eq(&self.saved.round, &pending.round) {
            pending.round.save(&pending.folder())?;
            self.saved.round = pending.round.clone();
        }
        let mut texts = pending.texts();
        let baselines = Some(pending.baseline_versions());
        let are_stored = texts.iter().all(|text| self.versions.is_sound(text.version()));
        if are_stored && self.saved.baselines == baselines && pending.unsaved_versions.is_empty() && verdict.is_none() {
            return Ok(());
        }
        let mut in_use: HashSet<_> = texts.iter().map(|text| text.version()).collect();
        in_use.extend(pending.round.answers.iter().rev().take(ANSWERED_VERSIONS).map(|answer| answer.version));
        texts.extend(pending.unsaved_versions.iter().map(|unsaved| unsaved.document.clone()));
        texts.extend(verdict.map(|(_, text)| text.clone()));
        let problem = self.versions.update(&texts, &in_use, |history| {
            list(history, pending);
            if let Some((verdict, _)) = verdict {
                // A text that was on screen for a moment may have been thinned away since.
                history.add(Version {
                    id: verdict.version,
                    at: verdict.at,
                    cause: Cause::Accepted,
                    by: Maker::Outside,
                });
                history.verdicts.push(verdict.clone());
                history.reviewed = Some(verdict.version);
            }
        })?;
        self.messages.extend(problem);
        self.saved.baselines = baselines.filter(|_| verdict.is_none());
        Ok(())
    }

    /// To be called after the other two, since pins name versions, and the notes as seen hide what was removed.
    pub fn save_caches(&mut self, pending: &PendingWrites) -> Result<(), Error> {
        let folder = pending.folder();
        if pending.keeps_versions && self.saved.pins != Some(pending.pins_revision) {
            stored_pins::save(&folder, &pending.pins)?;
            first_layout::remove(&folder)?;
            self.saved.pins = Some(pending.pins_revision);
        }
        if let Some(seen) = &pending.seen
            && !self.saved.seen.as_ref().is_some_and(|saved| Arc::ptr_eq(saved, seen))
        {
            recovery::save_seen(&folder, seen)?;
            self.saved.seen = Some(seen.clone());
        }
        if let Some(identity) = pending.identity
            && self.saved.identity != Some(identity)
            && folder.path().is_dir()
        {
            identity.remember(&pending.data, &pending.path)?;
            self.saved.identity = Some(identity);
        }
        Ok(())
    }

    /// Removes every stored text of the document, and the copies of notes, which quote it.
    pub fn forget_history(&mut self, folder: &DataFolder) -> Result<(), Error> {
        self.saved.baselines = None;
        self.saved.pins = None;
        self.saved.seen = None;
        self.saved.drafts = Arc::new([]);
        self.faults.retain(|fault| matches!(fault, Fault::File(_)));
        self.versions = Versions::of(folder);
        remove_history(folder)
    }

    /// The document's files have been moved to `folder`.
    pub fn move_to(&mut self, folder: &DataFolder) {
        self.versions = Versions::of(folder);
        self.saved.identity = None;
    }

    fn settle_faults(&mut self, document: &Path) {
        for fault in self.faults.drain(..) {
            self.messages.push(match fault {
                Fault::File(damaged) => damaged.set_aside(),
                Fault::AcceptedText => format!(
                    "The text of {:?} that you last accepted is damaged in the data folder, so what has changed since \
                     is not marked. The file itself is as it was. Read it whole before you approve it.",
                    document.file_name().unwrap_or_default()
                ),
            });
        }
    }
}

/// Leaves only what the person has typed, and the notes that are kept there.
pub fn remove_history(folder: &DataFolder) -> Result<(), Error> {
    Versions::of(folder).forget()?;
    first_layout::remove(folder)?;
    folder.remove(stored_pins::FILE)?;
    folder.remove(round::FILE)?;
    folder.child(crate::SET_FOLDER).remove_all()?;
    recovery::save_removed(folder, &Sidecar::default())?;
    Ok(recovery::save_seen(folder, &Sidecar::default())?)
}

/// Brings a history up to date with the texts that have arrived and the one that is accepted.
fn list(history: &mut History, pending: &PendingWrites) {
    let (accepted, reviewed) = pending.baseline_versions();
    let is_unsaved = pending.unsaved_versions.iter().any(|unsaved| unsaved.document.version() == accepted);
    if !is_unsaved {
        let at = pending.unsaved_versions.first().map_or_else(Timestamp::now, |first| first.at);
        history.add(Version { id: accepted, at, cause: Cause::Accepted, by: Maker::Person });
    }
    for UnsavedVersion { document, at, cause, by } in pending.unsaved_versions.iter().cloned() {
        history.add(Version { id: document.version(), at, cause, by });
    }
    history.accepted = Some(accepted);
    history.accepted_before.clone_from(&pending.accepted_before);
    history.reviewed = reviewed;
}
