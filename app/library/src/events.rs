//! What the library tells its owner.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_notes::Actor;
use mindle_sidecar::{Id, Sidecar};

use crate::notes_file::StoredNotes;
use crate::view::{DocumentId, FileView};

/// It is sent from any thread. Except where a variant says so, the listener must not block or use the library's documents.
pub enum Event<'a> {
    /// Every change of a followed document is sent, and of any other only writes. They come in order.
    DocumentChanged { view: &'a Arc<FileView>, written: Option<NotesWritten<'a>> },
    /// The notes of a project's file that is not followed, or `None` if it has none any more.
    IndexChanged { document: &'a Path, notes: Option<&'a StoredNotes> },
    /// Files or folders of an open project that may have changed.
    PathsChanged(&'a [PathBuf]),
    /// The listener may block.
    Renamed { from: &'a Path, to: &'a Path },
    /// Another file should be followed in place of a document: its link leads elsewhere, or it has been renamed over
    /// one that is loaded. The listener may block.
    Superseded { document: DocumentId, by: &'a Path },
    /// Something that the person should be told once.
    Problem(String),
}

/// A write to the sidecar through this library.
pub struct NotesWritten<'a> {
    pub actor: &'a Actor,
    /// What was on disk just before.
    pub before: &'a Sidecar,
    pub notes: &'a [Id],
}

pub type Listener = Arc<dyn Fn(Event<'_>) + Send + Sync>;
