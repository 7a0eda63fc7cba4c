//! The files that have changed under a folder, each compared only when it is asked for.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use mindle_document::{Decoded, Document, Form, Pair};
use mindle_git::{Commit, NotShown};
use mindle_library::{FileView, Library, Timeline, Traced};

use crate::detail::has_text;
use crate::ends::Ends;
use crate::entry::{Entry, Reader, Status};
use crate::error::Error;
use crate::listing::Listing;
use crate::standing::Standing;
use crate::texts::{Texts, checked_out};

/// A file's time can be this far behind the clock.
const CLOCK_TICK: std::time::Duration = std::time::Duration::from_millis(20);

/// Gives a file's notes and versions as the reader may have them, or why not.
type ReadHistory<'a> = Box<dyn Fn(&Path) -> Result<(Arc<FileView>, Timeline), String> + 'a>;

pub struct FolderChanges<'a> {
    library: &'a Library,
    read_history: ReadHistory<'a>,
    pub paging: Paging,
    /// It goes on from an earlier page, and git has not been asked again.
    pub is_resumed: bool,
}

/// What is kept from one page of a folder's changes to the next, so that all of them cost what one listing does.
pub struct Paging {
    folder: PathBuf,
    listing: Listing,
    reader: Reader,
    /// The same for as long as the files and their contents are.
    pub fingerprint: u64,
    /// In a folder that is no repository, the files that there is nothing to compare with.
    pub without_versions: Vec<PathBuf>,
    /// From just before it was listed.
    began: SystemTime,
}

impl Paging {
    /// Whether none of its files has been saved, as far as their times tell.
    fn still_holds(&self) -> bool {
        let is_older = |time: Option<SystemTime>| time.is_none_or(|time| time + CLOCK_TICK < self.began);
        let is_untouched =
            |entry: &Arc<Entry>| is_older(entry.path.symlink_metadata().and_then(|file| file.modified()).ok());
        self.listing.git.as_ref().is_some_and(|set| set.repository.last_writes().into_iter().all(is_older))
            && self.listing.entries.iter().all(is_untouched)
    }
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
    /// `folder` is a real path. `earlier` is from the last page that anyone has read.
    pub fn of(
        library: &'a Arc<Library>,
        folder: &Path,
        ends: &Ends,
        earlier: Option<Paging>,
        read_history: ReadHistory<'a>,
    ) -> Result<Self, Error> {
        if let Some(paging) =
            earlier.filter(|own| own.folder == folder && own.listing.ends == *ends && own.still_holds())
        {
            return Ok(Self { library, read_history, paging, is_resumed: true });
        }
        let began = SystemTime::now();
        let mut listing = Listing::take(library, folder, ends)?;
        let unknown = listing.entries.extract_if(.., |entry| entry.status == Status::Unknown);
        let without_versions = unknown.map(|entry| entry.path.clone()).collect();
        let fingerprint = listing.fingerprint(folder);
        let paging = Paging {
            folder: folder.to_owned(),
            listing,
            reader: Reader::default(),
            fingerprint,
            without_versions,
            began,
        };
        Ok(Self { library, read_history, paging, is_resumed: false })
    }

    pub fn scope(&self) -> &str {
        &self.paging.listing.scope
    }

    pub fn not_shown(&self) -> &[NotShown] {
        self.paging.listing.not_shown()
    }

    pub fn standing(&self) -> Standing {
        Standing::of_listing(&self.paging.listing)
    }

    /// How many commits that no remote has lie before the base, if the scope is the branch.
    pub fn unpushed_before_base(&self) -> usize {
        let listing = &self.paging.listing;
        listing.fork().filter(|_| listing.ends == Ends::default()).map_or(0, |fork| fork.unpushed)
    }

    /// The branch's own, the oldest first. `None` outside a repository.
    pub fn commits(&self, limit: usize) -> Result<Option<Vec<Commit>>, Error> {
        Ok(self.paging.listing.git.as_ref().map(|set| set.commits(limit)).transpose()?)
    }

    /// The newest first, if the branch has nothing else to show.
    pub fn latest_commits(&self, limit: usize) -> Result<Vec<Commit>, Error> {
        let listing = &self.paging.listing;
        let set = listing.git.as_ref().filter(|_| listing.entries.is_empty() && listing.ends == Ends::default());
        let Some((set, head)) = set.and_then(|set| Some((set, set.commit()?))) else { return Ok(Vec::new()) };
        Ok(set.repository.commits(head, None, limit)?)
    }

    pub fn count(&self) -> usize {
        self.paging.listing.entries.len()
    }

    /// A file that cannot be compared says why, and spoils no other.
    pub fn file(&mut self, index: usize) -> ChangedFile {
        let entry = self.paging.listing.entries[index].clone();
        let Texts { form, sources, mut remarks, .. } = Texts::of(&entry, &mut self.paging.reader);
        let comparison = sources.map(|sources| self.compare(&entry, form, sources, &mut remarks));
        let old_path = entry.old_path().map(Path::to_owned);
        ChangedFile { path: entry.path.clone(), old_path, status: entry.status.name(), comparison, remarks }
    }

    fn compare(&self, entry: &Entry, form: Form, sources: Pair<String>, remarks: &mut Vec<String>) -> Traced {
        if self.paging.listing.is_of_working_tree() && entry.is_file() && self.library.may_know(&entry.path) {
            match self.compare_with_notes(&entry.path, &sources) {
                Ok(comparison) => return comparison,
                Err(error) => remarks.push(format!("Its changes are not tied to notes. {error}")),
            }
        }
        let parsed =
            |text: String| Document::from_decoded(form.clone(), Decoded { text: text.into(), is_lossy: false });
        let Pair { before, after } = sources.map(parsed).map(Arc::new);
        Traced::of_texts(before, after)
    }

    fn compare_with_notes(&self, path: &Path, sources: &Pair<String>) -> Result<Traced, String> {
        let (view, mut timeline) = (self.read_history)(path)?;
        let base = timeline.add_foreign(checked_out(&view.document, &sources.before), self.paging.listing.base_time);
        // With `working-tree-encoding`, git has the text and the disk does not.
        let head = if has_text(&view.document, &sources.after) {
            timeline.latest()
        } else {
            timeline.add_foreign(checked_out(&view.document, &sources.after), None)
        };
        timeline.compare(&view, base, head).map_err(|error| error.to_string())
    }
}
