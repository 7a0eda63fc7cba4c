//! Reading a document together with what the data folder remembers of it. Nothing here writes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_document::{Document, VersionId};
use mindle_files::LastRead;
use mindle_notes::Pins;
use mindle_sidecar::Timestamp;
use mindle_sources::{Copies, Origin};
use mindle_storage::{Damaged, DataFolder, log};

use crate::baseline::{Baselines, Basis, version_with};
use crate::conflicts::ConflictCopy;
use crate::error::Error;
use crate::history_store::{Fault, HistoryStore, Saved};
use crate::notes_file::NotesFile;
use crate::recovery::{self, Recovery, Stray};
use crate::round::{Milestones, Round};
use crate::state::{DocumentState, UnsavedVersion};
use crate::text_file::TextFile;
use crate::versions::{Cause, Maker, Versions};
use crate::view::DocumentId;
use crate::{drafts, first_layout, stored_pins};

/// `may_be_blank` is asked if the file has no text.
pub fn load(
    data: &DataFolder,
    path: PathBuf,
    may_be_blank: impl FnOnce() -> bool,
) -> Result<(DocumentState, HistoryStore), Error> {
    let own = data.of_document(&path);
    let versions = Versions::of(&own);
    let file = match TextFile::load(path.clone()) {
        Err(cause) if may_be_blank() => TextFile::blank(path, &cause),
        file => file?,
    };
    let current = file.document().clone();
    let mut faults = Vec::new();

    let mut notes_file = NotesFile::unread(data, &file.path);
    notes_file.refresh();
    let seen = recovery::load_seen(&own);
    let removed = Arc::new(or_fault(recovery::load_removed(&own), &mut faults)?);
    let mut recovery = Recovery { removed: removed.clone(), ..Recovery::default() };
    let is_seen = notes_file.notes.problem.is_some() || seen == *notes_file.notes.sidecar;
    if notes_file.notes.problem.is_some() {
        notes_file.notes.sidecar = Arc::new(seen);
    } else if !is_seen {
        recovery.compare(&seen, &notes_file.notes.sidecar);
    }
    if !notes_file.store.path().exists() && !file.is_blank() {
        recovery.stray = Stray::find(&own, &file.path, &current);
    }
    let folder_stamp = LastRead::of(&file.path.with_file_name(""));
    recovery.conflicts = ConflictCopy::find(&own, &file.path);
    let sidecar = notes_file.notes.sidecar.clone();

    let accepted = accepted_text(&own, &versions, &current, &mut faults)?;
    let history = versions.history().ok().flatten().unwrap_or_default();
    let reviewed = history.reviewed.and_then(|id| reviewed_text(id, &versions, &current, accepted.as_ref()));
    let round = Round::load(&own);
    let known: Vec<_> = [&current].into_iter().chain(&accepted).chain(&reviewed).collect();
    let stored_pins = stored_pins::load(&own, &versions, &known);
    let are_pins_stored = stored_pins.is_some();
    let pins = Pins::restored(current.clone(), stored_pins.unwrap_or_else(|| first_layout::pins(&own, &current)));
    let drafts: Arc<[_]> = or_fault(drafts::load(&own, &current, &sidecar), &mut faults)?.into();

    let saved = Saved {
        drafts: drafts.clone(),
        removed,
        seen: is_seen.then_some(sidecar),
        pins: are_pins_stored.then(|| pins.revision()),
        baselines: None,
        round: round.clone(),
        identity: None,
    };
    let modified = file.metadata().and_then(|metadata| metadata.modified().ok());
    let at = modified.map_or_else(Timestamp::now, Timestamp::from);
    let inner_path = data.inner_path(&file.path);
    let has_changed = accepted.as_ref().is_some_and(|accepted| accepted.version() != current.version());
    let mut state = DocumentState {
        id: DocumentId::next(),
        data: data.clone(),
        origin: Origin::of_copy(data, &file.path),
        is_copy: inner_path.is_some(),
        speaker: inner_path.and_then(|_| Copies::speaker(data, &file.path)),
        link_folder: inner_path.and_then(|_| Copies::link_folder(data, &file.path)),
        is_log: inner_path == Some(Path::new(log::FILE)),
        file,
        notes_file,
        pins,
        baselines: Baselines::at(&current),
        round,
        milestones: Milestones::of(&history),
        recovery,
        folder_stamp,
        own_comments: Default::default(),
        drafts,

        accepted_before: Vec::new(),
        unsaved_versions: vec![UnsavedVersion { document: current, at, cause: Cause::Found, by: Maker::Outside }],
        keeps_versions: accepted.is_some(),
        has_past: history.versions.len() > 1 || has_changed,
        committed: history.versions.iter().find(|version| version.cause == Cause::Committed).map(|version| version.id),
        storage_problem: None,
        own_edits: Default::default(),
        is_last_save_own: false,
        undone: None,
        is_view_stale: true,
    };
    if let Some(accepted) = accepted {
        state.set_baseline(Basis::Accepted, accepted);
    }
    // A damaged accepted text has given way to the current one, which nobody has kept.
    let is_as_stored =
        history.accepted.is_some() && history.accepted == Some(state.baselines.accepted().document.version());
    state.accepted_before = if is_as_stored { history.accepted_before } else { Vec::new() };
    if let Some(reviewed) = reviewed {
        state.set_baseline(Basis::Verdict, reviewed);
        state.baselines.show(Basis::Verdict);
    }
    Ok((state, HistoryStore::new(versions, saved, faults)))
}

/// The stored text that a file was last accepted in, or with `of_verdict` last given a verdict on.
pub fn stored_baseline(data: &DataFolder, path: &Path, of_verdict: bool) -> Result<Option<String>, Error> {
    let versions = Versions::of(&data.of_document(path));
    let Some(history) = versions.history().map_err(Error::StoredFileUnreadable)? else { return Ok(None) };
    history.reviewed.filter(|_| of_verdict).or(history.accepted).map(|id| versions.text(id)).transpose()
}

/// A damaged text gives way to the current one, so that there is nothing to revert to.
fn accepted_text(
    own: &DataFolder,
    versions: &Versions,
    current: &Arc<Document>,
    faults: &mut Vec<Fault>,
) -> Result<Option<Arc<Document>>, Error> {
    let found = match versions.history() {
        Ok(None) => first_layout::accepted(own, current).map_err(Error::StoredFileUnreadable),
        Ok(Some(history)) => match history.accepted.filter(|&id| id != current.version()) {
            Some(id) => versions.text(id).map(|source| Some(version_with(current, source))),
            None => Ok(Some(current.clone())),
        },
        Err(damaged) => Err(Error::StoredFileUnreadable(damaged)),
    };
    match found {
        Ok(accepted) => Ok(accepted),
        Err(Error::StoredFileUnreadable(unread)) if unread.may_pass => Err(Error::StoredFileUnreadable(unread)),
        Err(_) => {
            faults.push(Fault::AcceptedText);
            Ok(Some(current.clone()))
        }
    }
}

/// If it is damaged, the page is marked against the accepted text, which hides nothing.
fn reviewed_text(
    id: VersionId,
    versions: &Versions,
    current: &Arc<Document>,
    accepted: Option<&Arc<Document>>,
) -> Option<Arc<Document>> {
    let known = [Some(current), accepted].into_iter().flatten().find(|text| text.version() == id);
    known.cloned().or_else(|| Some(version_with(current, versions.text(id).ok()?)))
}

fn or_fault<T: Default>(read: Result<T, Damaged>, faults: &mut Vec<Fault>) -> Result<T, Error> {
    match read {
        Ok(value) => Ok(value),
        Err(unread) if unread.may_pass => Err(Error::StoredFileUnreadable(unread)),
        Err(damaged) => {
            faults.push(Fault::File(damaged));
            Ok(T::default())
        }
    }
}
