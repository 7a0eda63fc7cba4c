//! All that is known of one loaded document, and how it follows the disk. Nothing here writes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_document::{Document, VersionId};
use mindle_files::LastRead;
use mindle_notes::{Pins, PlacedNotes};
use mindle_sidecar::{Contents, Id, Sidecar, Timestamp};
use mindle_sources::Origin;
use mindle_storage::DataFolder;

use crate::baseline::{Baselines, Basis};
use crate::branch_notes;
use crate::comparison::Comparison;
use crate::conflicts::ConflictCopy;
use crate::drafts::Draft;
use crate::notes_file::NotesFile;
use crate::paper::OwnComments;
use crate::recovery::Recovery;
use crate::round::{Milestones, Round};

use crate::text_file::TextFile;
use crate::undone::{OwnEdits, Undone};
use crate::versions::{Cause, Maker};
use crate::view::{DocumentId, FileView};

/// More only pile up while the data folder cannot be written.
const MAX_UNSAVED_VERSIONS: usize = 16;
const MAX_ACCEPTED_BEFORE: usize = 200;

/// A text that is still to be listed as a version.
#[derive(Clone)]
pub struct UnsavedVersion {
    pub document: Arc<Document>,
    pub at: Timestamp,
    pub cause: Cause,
    pub by: Maker,
}

pub struct DocumentState {
    pub id: DocumentId,
    pub data: DataFolder,
    pub origin: Option<Origin>,
    pub is_copy: bool,
    pub link_folder: Option<PathBuf>,
    pub speaker: Option<mindle_sources::Speaker>,
    /// Mindle's own log grows while it is read, and that is no change to review.
    pub is_log: bool,
    pub file: TextFile,
    pub notes_file: NotesFile,
    pub own_comments: OwnComments,
    pub pins: Pins,
    pub baselines: Baselines,
    pub round: Arc<Round>,
    pub milestones: Milestones,
    pub recovery: Recovery,
    /// Of its folder, when that was last searched for conflicts.
    pub folder_stamp: LastRead,
    pub drafts: Arc<[Draft]>,

    /// As [`crate::History::accepted_before`].
    pub accepted_before: Vec<VersionId>,
    pub unsaved_versions: Vec<UnsavedVersion>,
    /// A file that is only read leaves no copy of itself in the data folder.
    pub keeps_versions: bool,
    /// More than one of its texts is known, or one from git.
    pub has_past: bool,
    /// The version that was taken from git.
    pub committed: Option<VersionId>,
    pub storage_problem: Option<String>,
    pub own_edits: OwnEdits,
    pub is_last_save_own: bool,
    pub undone: Option<Arc<Undone>>,
    pub is_view_stale: bool,
}

impl DocumentState {
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn document(&self) -> &Arc<Document> {
        self.file.document()
    }

    pub fn sidecar(&self) -> &Arc<Sidecar> {
        &self.notes_file.notes.sidecar
    }

    /// The current text, the accepted one, and those that have yet to be stored.
    pub fn texts(&self) -> impl Iterator<Item = &Arc<Document>> {
        [self.document(), &self.baselines.accepted().document]
            .into_iter()
            .chain(self.unsaved_versions.iter().map(|unsaved| &unsaved.document))
    }

    /// `author` is asked only if there is a new text.
    pub fn refresh_text(&mut self, author: impl FnOnce(&Path) -> (Cause, Maker)) {
        let problem = self.file.problem.clone();
        let earlier = self.document().clone();
        if self.file.refresh() {
            let (cause, by) = author(self.path());
            self.is_last_save_own = by == Maker::Person;
            if self.is_last_save_own {
                self.own_edits.add(earlier, self.document().clone());
            }
            if by != Maker::Person || self.undone.is_some() {
                self.undone = self.own_edits.undone_in(self.document());
            }
            self.add_unsaved(UnsavedVersion { document: self.document().clone(), at: Timestamp::now(), cause, by });
            self.pins.set_document(self.document().clone());
            self.baselines.follow(self.file.document());
            self.settle_baselines();
            self.is_view_stale = true;
        }
        self.is_view_stale |= self.file.problem != problem;
    }

    pub fn refresh_notes(&mut self) {
        let known = self.notes_file.notes.clone();
        let was_kept = self.notes_file.is_kept_in_data_folder();
        self.notes_file.locate(&self.data, &self.file.path);
        // A sidecar that left together with its document has not lost its notes. One behind a link is not ours.
        if self.file.is_missing() && !self.path().parent().is_some_and(|folder| self.has_sidecar_in(folder)) {
            return;
        }
        if let Some(before) = self.notes_file.refresh() {
            // Notes from behind a link are not offered back to a place where another grant reaches them.
            if known.linked_to.is_none() {
                self.recovery.compare(&before, &self.notes_file.notes.sidecar);
            }
            self.is_view_stale = true;
        }
        let now = &self.notes_file.notes;
        self.is_view_stale |= now.problem != known.problem || now.linked_to != known.linked_to;
        self.is_view_stale |= self.notes_file.is_kept_in_data_folder() != was_kept;
        self.is_view_stale |= self.pins.set_aside != self.notes_of_other_branches();
    }

    fn notes_of_other_branches(&self) -> HashSet<Id> {
        let is_kept = self.notes_file.is_kept_in_data_folder();
        if is_kept { branch_notes::of_other_branches(self.path(), self.sidecar()) } else { HashSet::new() }
    }

    pub fn refresh_conflicts(&mut self) {
        if self.folder_stamp.refresh(&self.file.path.with_file_name("")) {
            let conflicts = ConflictCopy::find(&self.data.of_document(self.path()), self.path());
            self.is_view_stale |= conflicts != self.recovery.conflicts;
            self.recovery.conflicts = conflicts;
        }
    }

    fn has_sidecar_in(&self, folder: &Path) -> bool {
        self.notes_file.store.path().exists() && folder.canonicalize().is_ok_and(|real| real == folder)
    }

    /// Takes in a write to the sidecar, which held `found` just before. `pins` have been placed for `written`.
    pub fn take_written(&mut self, found: &Arc<Sidecar>, written: Arc<Contents>, mut pins: Pins) {
        if !Arc::ptr_eq(found, self.sidecar()) && found != self.sidecar() {
            self.recovery.compare(&self.notes_file.notes.sidecar, found);
        }
        if !Arc::ptr_eq(pins.document(), self.document()) {
            pins.set_document(self.document().clone());
        }
        self.pins = pins;
        self.notes_file.set_written(written);
        self.is_view_stale = true;
    }

    pub fn set_baseline(&mut self, basis: Basis, text: Arc<Document>) {
        let replaced = &self.baselines.accepted().document;
        if basis == Basis::Accepted && self.accepted_before.last() == Some(&text.version()) {
            // As by an undo. Otherwise a set would take the way back for a change that has been viewed.
            self.accepted_before.pop();
        } else if basis == Basis::Accepted && replaced.source() != text.source() {
            if self.accepted_before.len() >= MAX_ACCEPTED_BEFORE {
                self.accepted_before.remove(1);
            }
            self.accepted_before.push(replaced.version());
        }
        self.baselines.set(basis, text, self.file.document());
        self.settle_baselines();
    }

    /// For a file with no versions: marks the page against what git has.
    pub fn start_from_commit(&mut self, document: Arc<Document>, at: Timestamp) {
        self.has_past = true;
        self.committed = Some(document.version());
        self.unsaved_versions
            .insert(0, UnsavedVersion { document: document.clone(), at, cause: Cause::Committed, by: Maker::Outside });
        self.set_baseline(Basis::Accepted, document);
        self.accepted_before.clear();
    }

    fn settle_baselines(&mut self) {
        // Changes cannot be drawn into a PDF's pages.
        if self.is_log || self.file.text.pdf.is_some() {
            self.baselines = Baselines::at(self.document());
        }
        self.keeps_versions |= self.baselines.accepted().changes.is_some();
        self.is_view_stale = true;
    }

    /// A tab can close between sending a draft and hearing that it has been stored.
    pub fn drop_committed_drafts(&mut self) {
        if self.drafts.iter().any(|draft| draft.is_committed(self.sidecar())) {
            self.drafts = self.drafts.iter().filter(|draft| !draft.is_committed(self.sidecar())).cloned().collect();
        }
    }

    /// From here on, it is as if the file had first been seen now.
    pub fn forget_earlier_texts(&mut self) {
        let document = self.document().clone();
        self.baselines = Baselines::at(&document);
        self.drafts = self.drafts.iter().map(Draft::without_earlier_text).collect();
        self.unsaved_versions =
            vec![UnsavedVersion { document, at: Timestamp::now(), cause: Cause::Found, by: Maker::Outside }];
        self.accepted_before.clear();
        self.round = Arc::default();
        self.let_undone_edits_go();
        self.milestones = Milestones::default();
        self.file.edit = None;
        self.pins.forget_earlier_texts();
        self.recovery.removed = Arc::default();
        self.keeps_versions = false;
        self.has_past = false;
        self.committed = None;
    }

    pub fn let_undone_edits_go(&mut self) {
        self.own_edits = OwnEdits::default();
        self.undone = None;
    }

    fn add_unsaved(&mut self, unsaved: UnsavedVersion) {
        // They are stored about once a second, so two saves that wait together are of one burst.
        self.unsaved_versions
            .pop_if(|last| last.cause == Cause::Saved && unsaved.cause == Cause::Saved && last.by == unsaved.by);
        if self.unsaved_versions.len() >= MAX_UNSAVED_VERSIONS {
            self.unsaved_versions.remove(0);
        }
        self.unsaved_versions.push(unsaved);
        self.has_past = true;
    }

    /// Places the notes in the current text, and pictures the result.
    pub fn view(&mut self) -> FileView {
        let mut notes = self.notes_file.notes.clone();
        self.keeps_versions |= !notes.sidecar.annotations.is_empty();
        let name = self.file.path.file_name().unwrap_or_default().to_string_lossy();
        notes.sidecar = self.own_comments.with(&self.file.text, &name, &notes.sidecar);
        self.pins.set_aside = self.notes_of_other_branches();
        self.pins.place(&notes.sidecar, self.file.edit.as_ref());
        self.is_view_stale = false;
        let placed = Arc::new(PlacedNotes::new(notes.sidecar.clone(), &self.pins));
        let changes = self.baselines.shown().changes.clone();
        let since = self.milestones.since(self.baselines.basis());
        let view = FileView {
            id: self.id,
            in_set: None,
            path: self.file.path.clone(),
            document: self.document().clone(),
            pdf: self.file.text.pdf.clone(),
            own_comments: self.own_comments.notes.clone(),
            edit: self.file.edit.clone(),
            comparison: Comparison::new(
                self.document(),
                changes,
                placed.clone(),
                self.round.clone(),
                since,
                Some((self.data.clone(), self.file.path.clone())),
            ),
            baselines: self.baselines.clone(),
            has_past: self.has_past,
            committed: self.committed,
            round: self.round.clone(),
            milestones: self.milestones,
            offer: self.recovery.offer(&notes.sidecar),
            placed,
            sidecar: notes.sidecar,
            sidecar_path: self.notes_file.store.path().to_owned(),
            sidecar_link: notes.linked_to,
            document_problem: self.file.problem.clone(),
            is_blank: self.file.is_blank(),
            sidecar_problem: notes.problem,
            storage_problem: self.storage_problem.clone(),
            is_copy: self.is_copy,
            link_folder: self.link_folder.clone(),
            speaker: self.speaker.clone(),
            origin: self.origin.clone(),
            is_kept_in_data_folder: self.notes_file.is_kept_in_data_folder(),
            drafts: self.drafts.clone(),
            is_last_save_own: self.is_last_save_own,
            undone: self.undone.clone(),
            sent: None,
        };
        view.with_view_for_agents(&self.pins)
    }
}
