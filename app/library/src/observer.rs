//! What the library tells its owner.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_notes::Actor;
use mindle_sidecar::{Id, Sidecar};

use crate::notes_file::StoredNotes;
use crate::versions::Maker;
use crate::view::{DocumentId, FileView};

pub struct DocumentChanged<'a> {
    pub view: &'a Arc<FileView>,

    pub written: Option<NotesWritten<'a>>,
}

/// A write to the sidecar through this library.
pub struct NotesWritten<'a> {
    pub actor: &'a Actor,
    /// What was on disk just before.
    pub before: &'a Sidecar,
    pub notes: &'a [Id],
}

/// It is called from any thread. Except where a method says so, it must not block or use the library's documents.
pub trait Observer: Send + Sync {
    /// For a followed document every change is told, and for any other only writes. They come in order.
    fn document_changed(&self, change: DocumentChanged<'_>);

    /// The notes of a project's file that is not followed, or `None` if it has none any more.
    fn index_changed(&self, document: &Path, notes: Option<&StoredNotes>);

    /// Files or folders of an open project that may have changed.
    fn paths_changed(&self, paths: &[PathBuf]);

    /// May block.
    fn renamed(&self, from: &Path, to: &Path);

    /// Another document should be followed in place of this one: its link leads elsewhere, or it has been renamed
    /// over one that is loaded. May block.
    fn superseded(&self, document: DocumentId, by: &Path);

    /// Writes the file on another host that this is a copy of, and the copy, if it holds `expected`. May block.
    fn write_original(&self, copy: &Path, expected: &[u8], bytes: &[u8]) -> Result<bool, String>;

    /// Who has most likely just saved this file.
    fn maker_of(&self, document: &Path) -> Maker;

    /// Something that the person should be told once.
    fn problem(&self, message: String);
}
