//! An immutable picture of a document with its notes, for the window to draw and the server to report.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use mindle_document::{Changes, Document, Edit, VersionId};
use mindle_notes::{Answer, EditedLines, Note, Pins, PlacedNotes, unanswered};
use mindle_pdf::Pdf;
use mindle_sidecar::{Annotation, Id, Sidecar};
use mindle_sources::Origin;

use crate::baseline::Baselines;
use crate::comparison::Comparison;
use crate::drafts::Draft;
use crate::notes_file::StoredNotes;
use crate::recovery::Offer;
use crate::round::{Milestones, Round};
use crate::text::Text;

/// A loaded document. It stays the same when the file is renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DocumentId(u64);

impl DocumentId {
    pub(crate) fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl fmt::Display for DocumentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone)]
pub struct FileView {
    pub id: DocumentId,
    /// The tab of the change set that shows it like this, if it is not as its own tab would have it.
    pub in_set: Option<DocumentId>,
    /// With symlinks resolved.
    pub path: PathBuf,
    pub document: Arc<Document>,
    pub pdf: Option<Arc<Pdf>>,
    /// Those of its notes that are in the PDF itself, as they are there: one for each of its threads, in order.
    pub own_comments: Arc<[Annotation]>,
    /// How `document` came from the text before it.
    pub edit: Option<Arc<Edit>>,
    /// Of `document` with the text that the page is marked against.
    pub comparison: Arc<Comparison>,
    pub baselines: Baselines,
    /// There is another text of it to compare with.
    pub has_past: bool,
    /// The version that was taken from git.
    pub committed: Option<VersionId>,
    pub sidecar: Arc<Sidecar>,
    /// Where the sidecar is or would be, and where it leads if it is a symlink.
    pub sidecar_path: PathBuf,
    pub sidecar_link: Option<PathBuf>,
    /// Why the document cannot be read now. The last text that could be is still shown.
    pub document_problem: Option<String>,
    /// It is a folder, or a file of a change set that is deleted or is no text. It has only notes.
    pub is_blank: bool,
    /// Why the sidecar cannot be read now. The last notes that could be are still shown.
    pub sidecar_problem: Option<String>,
    /// Why its drafts and versions cannot be stored now. That is tried again until it works.
    pub storage_problem: Option<String>,
    /// It lies in the data folder, as pasted text and plans do.
    pub is_copy: bool,
    pub(crate) link_folder: Option<PathBuf>,
    /// The agent whose plan or reply it is.
    pub speaker: Option<mindle_sources::Speaker>,
    /// Where it is a copy of.
    pub origin: Option<Origin>,
    pub is_kept_in_data_folder: bool,
    pub offer: Option<Offer>,
    /// What was being typed when the file was last open.
    pub drafts: Arc<[Draft]>,
    /// The person has made this text, in Mindle.
    pub is_last_save_own: bool,
    /// The person's own edits that a save from outside has taken back.
    pub undone: Option<Arc<crate::undone::Undone>>,
    pub(crate) round: Arc<Round>,
    pub(crate) milestones: Milestones,
    pub(crate) placed: Arc<PlacedNotes>,
    /// The same without what is held back, if anything is.
    pub(crate) sent: Option<Arc<FileView>>,
}

impl FileView {
    /// Notes on the whole document, then those on passages from top to bottom, then orphans.
    pub fn notes(&self) -> impl DoubleEndedIterator<Item = Note<'_>> + ExactSizeIterator + Clone {
        self.placed.iter()
    }

    /// A note's position among [`FileView::notes`].
    pub fn rank(&self, id: Id) -> Option<usize> {
        self.placed.rank(id)
    }

    /// Also one of another branch, which is not among [`FileView::notes`].
    pub fn note(&self, id: Id) -> Option<Note<'_>> {
        self.placed.get(id)
    }

    pub fn changes(&self) -> Option<&Arc<Changes>> {
        self.comparison.changes.as_ref()
    }

    /// The later text of `comparison`, to be read with its changes marked and no notes.
    pub fn with_only(&self, comparison: Arc<Comparison>) -> Self {
        let document = comparison.texts.after.clone();
        let placed = crate::comparison::no_notes_on(&document);
        Self { comparison, placed, sidecar: Arc::default(), drafts: Arc::new([]), edit: None, document, ..self.clone() }
    }

    /// What a closed note's passage read when it was closed, if that was seen here.
    pub fn passage_when_closed(&self, id: Id) -> Option<&str> {
        let answer = self.round.answers.iter().rfind(|answer| answer.note == id)?;
        // An agent may also clear first and edit next.
        let came_later = answer.is_unchanged && self.comparison.told().answers(id);
        (!came_later).then_some(&answer.reading)
    }

    /// The lines of other files that an agent has named as changed for a note of this one, with when it did.
    pub fn edits_elsewhere(&self) -> impl Iterator<Item = (&Answer, &EditedLines)> {
        self.round.answers.iter().flat_map(|answer| {
            let elsewhere = answer.edits.iter().filter(|edited| edited.excerpt.is_none());
            elsewhere.map(move |edited| (answer, &edited.place))
        })
    }

    /// The file that a note has gone to with its passage, or else the one that it has come from.
    pub fn other_file_of(&self, note: Id) -> Option<&Path> {
        self.round.other_file_of(note)
    }

    /// The page and the part of it that a note is on, if it is on a region.
    pub fn region_of(&self, note: Note<'_>) -> Option<(usize, mindle_pdf::Area)> {
        self.pdf.as_ref()?;
        crate::paper::region_of(&self.text(), note)
    }

    /// Markdown or a PDF, whose notes travel with it.
    pub fn is_prose(&self) -> bool {
        !self.is_blank && !matches!(self.document.form(), mindle_document::Form::Code { .. })
    }

    pub fn verdict_count(&self) -> usize {
        self.milestones.verdicts()
    }

    pub fn text(&self) -> Text {
        Text { document: self.document.clone(), pdf: self.pdf.clone() }
    }

    pub fn stored_notes(&self) -> StoredNotes {
        StoredNotes {
            sidecar: self.sidecar.clone(),
            linked_to: self.sidecar_link.clone(),
            problem: self.sidecar_problem.clone(),
        }
    }

    pub fn for_agents(self: &Arc<Self>) -> &Arc<Self> {
        self.sent.as_ref().unwrap_or(self)
    }

    pub fn is_unanswered(&self, note: &Annotation) -> bool {
        unanswered(&self.sidecar, note).is_some()
    }

    /// What the person has reverted and what they have written since the last verdict.
    pub fn user_edits(&self) -> [Vec<crate::ChangeRecord>; 2] {
        self.round.user_edits_in(&self.document)
    }

    /// Each with whether it was a revert.
    pub fn undone_edits(&self) -> impl Iterator<Item = (bool, &crate::ChangeRecord)> {
        self.round.undone_edits.iter().map(|edit| (edit.is_revert, &edit.change))
    }

    pub fn held_count(&self) -> usize {
        if self.sent.is_none() {
            return 0;
        }
        self.notes().filter(|note| note.annotation.has_held()).count()
    }

    /// Whether the person holds back words of their own, as against a colleague's that have been imported.
    pub fn is_holding(&self) -> bool {
        self.sent.is_some() && self.notes().any(|note| note.annotation.has_held() && !note.annotation.has_held_import())
    }

    /// Each as it would be without those words.
    pub fn notes_quoting_the_past(&self) -> impl Iterator<Item = Annotation> {
        self.notes().filter_map(|note| mindle_notes::without_past_quotes(note, &self.document))
    }

    pub fn open_count(&self) -> usize {
        self.notes().filter(|note| note.annotation.is_open()).count()
    }

    /// Where its relative links start: beside it, or for a plan where its agent works.
    pub fn link_folder(&self) -> &Path {
        // A change set's own document is its folder.
        self.link_folder.as_deref().unwrap_or(if self.in_set == Some(self.id) { &self.path } else { self.folder() })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The path, or the address that it is a copy of.
    pub fn address(&self) -> String {
        match &self.origin {
            Some(origin) => origin.to_string(),
            None => self.path.display().to_string(),
        }
    }

    /// What a person or an agent should be told about the file, short of an error.
    pub fn notices(&self) -> Vec<String> {
        let offer = self.offer.as_ref().map(|offer| format!("{offer} `mindle recover` brings them back."));
        [self.sidecar_problem.clone(), self.encoding_notice(), offer].into_iter().flatten().collect()
    }

    pub fn encoding_notice(&self) -> Option<String> {
        let notice =
            "is not valid UTF-8, so each byte that is no text shows as its value. Save it as UTF-8 to read them.";
        self.document.is_lossy().then(|| format!("{:?} {notice}", self.name()))
    }

    pub fn why_not_editable(&self) -> Option<String> {
        if let Some(origin @ Origin::Web(_)) = &self.origin {
            return Some(format!("This is a copy of {origin}. Change the original instead."));
        }
        let kind = if self.pdf.as_ref()?.is_picture() { "picture" } else { "PDF" };
        Some(format!("A {kind} cannot be edited. Change the file that it was made from."))
    }

    pub(crate) fn with_view_for_agents(mut self, pins: &Pins) -> Self {
        if let Cow::Owned(sent) = self.sidecar.sent() {
            let sidecar = Arc::new(sent);
            let placed = Arc::new(PlacedNotes::new(sidecar.clone(), pins));
            let comparison = self.comparison.with_notes(placed.clone());
            self.sent = Some(Arc::new(Self { sidecar, placed, comparison, ..self.clone() }));
        }
        self
    }
}
