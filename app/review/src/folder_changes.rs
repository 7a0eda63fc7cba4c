//! The files that have changed under a folder, each compared only when it is asked for.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_document::{Decoded, Document, Form, Pair};
use mindle_library::{FileView, Library, Timeline, Traced};

use crate::ends::Ends;
use crate::entry::{Entry, Reader, Status};
use crate::error::Error;
use crate::listing::Listing;
use crate::texts::{Texts, checked_out};

/// Gives a file's notes and versions as the reader may have them, or why not.
type ReadHistory<'a> = Box<dyn Fn(&Path) -> Result<(Arc<FileView>, Timeline), String> + 'a>;

pub struct FolderChanges<'a> {
    read_history: ReadHistory<'a>,
    listing: Listing,
    reader: Reader,
    /// In a folder that is no repository, the files that there is nothing to compare with.
    pub without_versions: Vec<PathBuf>,
}

pub struct ChangedFile {
    pub path: PathBuf,
    pub old_path: Option<PathBuf>,
    pub status: &'static str,
    pub comparison: Option<Traced>,
    /// What happened to it that no change of its text shows.
    pub remarks: Vec<String>,
}

impl<'a> FolderChanges<'a> {
    /// `folder` is a real path.
    pub fn of(
        library: &Arc<Library>,
        folder: &Path,
        ends: &Ends,
        read_history: ReadHistory<'a>,
    ) -> Result<Self, Error> {
        let mut listing = Listing::take(library, folder, ends)?;
        let unknown = listing.entries.extract_if(.., |entry| entry.status == Status::Unknown);
        let without_versions = unknown.map(|entry| entry.path.clone()).collect();
        Ok(Self { read_history, listing, reader: Reader::default(), without_versions })
    }

    pub fn scope(&self) -> &str {
        &self.listing.scope
    }

    /// As [`Listing::sidecars`].
    pub fn sidecars(&self) -> &[PathBuf] {
        self.listing.sidecars()
    }

    pub fn count(&self) -> usize {
        self.listing.entries.len()
    }

    /// The same for as long as the files and their contents are.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for entry in &self.listing.entries {
            entry.key().hash(&mut hasher);
        }
        hasher.finish()
    }

    /// A file that cannot be compared says why, and spoils no other.
    pub fn file(&mut self, index: usize) -> ChangedFile {
        let entry = self.listing.entries[index].clone();
        let Texts { form, sources, mut remarks, .. } = Texts::of(&entry, &mut self.reader);
        let comparison = sources.map(|sources| self.compare(&entry, form, sources, &mut remarks));
        let old_path = entry.old_path().map(Path::to_owned);
        ChangedFile { path: entry.path.clone(), old_path, status: entry.status.name(), comparison, remarks }
    }

    fn compare(&self, entry: &Entry, form: Form, sources: Pair<String>, remarks: &mut Vec<String>) -> Traced {
        if self.listing.is_of_working_tree() && entry.is_file() {
            match self.compare_with_notes(&entry.path, &sources.before) {
                Ok(comparison) => return comparison,
                Err(error) => remarks.push(format!("Its changes are not tied to notes. {error}")),
            }
        }
        let parsed =
            |text: String| Document::from_decoded(form.clone(), Decoded { text: text.into(), is_lossy: false });
        let Pair { before, after } = sources.map(parsed).map(Arc::new);
        Traced::of_texts(before, after)
    }

    fn compare_with_notes(&self, path: &Path, before: &str) -> Result<Traced, String> {
        let (view, mut timeline) = (self.read_history)(path)?;
        let base = timeline.add_foreign(checked_out(&view.document, before), self.listing.base_time);
        timeline.compare(&view, base, timeline.latest()).map_err(|error| error.to_string())
    }
}
