//! Immutable pictures of the session, for the window to draw and the server to report.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_document::{Changes, Document, Edit};
use mindle_notes::{Note, PlacedNotes, unanswered};
use mindle_sidecar::{Annotation, Id, Sidecar};
use mindle_sources::{LinkStates, Origin};

use crate::draft::Draft;
use crate::events::{Presence, Receipts};
use crate::review::Awaiting;

#[derive(Clone, Default)]
pub struct Snapshot {
    pub tabs: Vec<Arc<FileView>>,
    /// The serial of the tab in front.
    pub active: Option<u64>,
    pub agents: Vec<Presence>,
    /// Counts the requests to bring the window to the front.
    pub raises: u64,
    pub summons: Summons,
    pub serving: Serving,
    pub reviews: Vec<Awaiting>,
    pub receipts: Arc<Receipts>,
    /// In the order that they were opened.
    pub folders: Vec<PathBuf>,
    pub links_to_hosts: LinkStates,
}

/// Where agents can connect.
#[derive(Clone, Default)]
pub struct Serving {
    pub socket: Option<PathBuf>,
    /// The address, or why there is none although HTTP was asked for.
    pub http: Option<Result<String, String>>,
}

/// The tab that was last opened, which its window should bring forward once.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Summons {
    pub count: u64,
    pub serial: Option<u64>,
}

pub struct FileView {
    /// With symlinks resolved.
    pub path: PathBuf,
    /// Stays the same when the file is renamed.
    pub serial: u64,
    pub document: Arc<Document>,
    /// How `document` came from the text before it.
    pub edit: Option<Arc<Edit>>,
    pub sidecar: Arc<Sidecar>,
    /// Why the document cannot be read now. The last text that could be is still shown.
    pub document_problem: Option<String>,
    /// Why the sidecar cannot be read now. The last notes that could be are still shown.
    pub sidecar_problem: Option<String>,
    /// Where it is a copy of.
    pub origin: Option<Origin>,
    pub is_kept_in_data_folder: bool,
    pub offer: Option<Offer>,
    /// What was being typed when the file was last open.
    pub drafts: Arc<[Draft]>,
    /// Against the text that the person last accepted.
    pub changes: Option<Arc<Changes>>,
    pub(crate) notes: PlacedNotes,
    /// The same without what is held back, if anything is.
    pub(crate) sent: Option<Arc<FileView>>,
}

/// Notes that this document could have back.
#[derive(Clone, Debug, PartialEq)]
pub enum Offer {
    /// Something other than this Mindle took them from the sidecar.
    Removed { notes: usize, replies: usize },
    /// They belong to a file that is gone, and they fit this one.
    Stray { document: PathBuf, notes: usize },
}

impl std::fmt::Display for Offer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let counted = |count: usize, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
        match self {
            Self::Removed { notes, replies } => {
                let parts = [(*notes, "note", "notes"), (*replies, "reply", "replies")].into_iter();
                let parts: Vec<_> =
                    parts.filter(|part| part.0 > 0).map(|(n, one, many)| counted(n, one, many)).collect();
                let verb = if notes + replies == 1 { "was" } else { "were" };
                write!(f, "{} on this file {verb} removed from outside Mindle.", parts.join(" and "))
            }
            Self::Stray { document, notes } => write!(
                f,
                "This file seems to have been {:?}, which left {} behind.",
                document.file_name().unwrap_or_default(),
                counted(*notes, "note", "notes")
            ),
        }
    }
}

impl FileView {
    /// Notes on the whole document, then those on passages from top to bottom, then orphans.
    pub fn notes(&self) -> impl DoubleEndedIterator<Item = Note<'_>> + ExactSizeIterator + Clone {
        self.notes.iter()
    }

    /// A note's position among [`FileView::notes`].
    pub fn rank(&self, id: Id) -> Option<usize> {
        self.notes.rank(id)
    }

    pub fn note(&self, id: Id) -> Option<Note<'_>> {
        self.notes.get(id)
    }

    pub fn for_agents(self: &Arc<Self>) -> &Arc<Self> {
        self.sent.as_ref().unwrap_or(self)
    }

    pub fn is_unanswered(&self, note: &Annotation) -> bool {
        unanswered(&self.sidecar, note).is_some()
    }

    pub fn held_count(&self) -> usize {
        self.sent.as_ref().map_or(0, |_| self.sidecar.annotations.iter().filter(|note| note.has_held()).count())
    }

    pub fn open_count(&self) -> usize {
        self.sidecar.annotations.iter().filter(|annotation| annotation.is_open()).count()
    }

    /// Where its relative links start.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// What a person or an agent should be told about the file, short of an error.
    pub fn notices(&self) -> Vec<String> {
        let offer = self.offer.as_ref().map(|offer| format!("{offer} `mindle recover` brings them back."));
        [self.sidecar_problem.clone(), self.encoding_notice(), offer].into_iter().flatten().collect()
    }

    pub fn why_not_editable(&self) -> Option<String> {
        why_not_editable(&self.document, self.origin.as_ref())
    }

    /// The path, or the address that it is a copy of.
    pub fn address(&self) -> String {
        self.origin.as_ref().map_or_else(|| self.path.display().to_string(), ToString::to_string)
    }

    pub fn encoding_notice(&self) -> Option<String> {
        let notice = "is not valid UTF-8, so some characters show as \u{FFFD}. Save it as UTF-8 to read them.";
        self.document.is_lossy().then(|| format!("{:?} {notice}", self.name()))
    }
}

pub(crate) fn why_not_editable(document: &Document, origin: Option<&Origin>) -> Option<String> {
    let copy = origin.map(|origin| format!("This is a copy of {origin}. Change the original instead."));
    copy.or_else(|| document.pdf().map(|_| "A PDF cannot be edited. Change the file that it was made from.".to_owned()))
}
