//! The files of an open set: which there are, and which of them are loaded.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::{DocumentHandle, Library};

use crate::entry::{Entry, Reader, Status};
use crate::error::Error;
use crate::file::File;
use crate::listing::Listing;
use crate::record::{Record, can_be_stored};
use crate::view::ReviewFile;
use crate::viewed::Viewed;

/// So that the first screen is there without being asked for.
const LOADED_AT_FIRST: usize = 3;

pub struct Files {
    pub library: Arc<Library>,
    pub folder: PathBuf,
    /// The folder as a document, which has the notes on the whole set.
    pub whole: DocumentHandle,
    pub listing: Arc<Listing>,
    /// The files that have left this scope with their changes intact, since its base now has those.
    pub absorbed: Arc<HashSet<PathBuf>>,
    pub record: Record,
    pub by_path: BTreeMap<PathBuf, File>,
    /// Those near the view. `None` until the window has said.
    pub wanted: Option<HashSet<PathBuf>>,
    /// Kept between loads, so that scrolling does not start git for each file.
    pub reader: Reader,
}

impl Files {
    /// Noted files are kept though they do not differ. It follows renames, and returns what could not be taken along.
    pub fn set_listing(&mut self, listing: Arc<Listing>) -> Vec<Error> {
        let is_other_scope = listing.ends != self.listing.ends;
        let absorbed = Arc::make_mut(&mut self.absorbed);
        if is_other_scope {
            absorbed.clear();
        } else {
            absorbed.extend(listing.absorbed_from(&self.listing));
            listing.entries.iter().for_each(|entry| _ = absorbed.remove(&entry.path));
        }
        self.listing = listing;
        self.reader = Reader::default();
        let mut earlier = std::mem::take(&mut self.by_path);
        let failures = self.follow_renames(&mut earlier);
        let noted = &self.record.noted;
        let mut entries: BTreeMap<_, _> =
            self.listing.entries.iter().map(|entry| (entry.path.clone(), entry.clone())).collect();
        for path in noted.iter() {
            let unchanged = || Arc::new(Entry::new(path.clone(), Status::Unchanged, [None, None]));
            entries.entry(path.clone()).or_insert_with(unchanged);
        }
        let renamed: HashSet<_> = self.listing.entries.iter().filter_map(|entry| entry.old_path()).collect();
        // git does not see the rename of a file that the base lacks.
        let added = self.listing.entries.iter().filter(|entry| entry.status == Status::Added);
        let added: HashSet<_> = added.map(|entry| &*entry.content).collect();
        let is_gone = |path: &Path| {
            let is_reverted = self.record.reverted.iter().any(|reverted| reverted.path == path);
            !self.listing.lists(path) && !renamed.contains(path) && !is_reverted
        };
        let asked = self.record.asked.iter().flat_map(|asked| asked.files_in(&self.listing.ends));
        let gone: Vec<_> = asked.filter(|(path, content)| is_gone(path) && !added.contains(content)).collect();
        for (&(path, _), fate) in gone.iter().zip(self.listing.fates_of(&gone)) {
            let entry = Entry { withdrawn: Some(fate), ..Entry::new(path.to_owned(), Status::Unchanged, [None, None]) };
            entries.insert(path.to_owned(), Arc::new(entry));
        }
        for (path, entry) in entries {
            let mut file = earlier.remove(&path).unwrap_or_else(|| File::new(entry.clone(), &self.library));
            file.set_entry(entry);
            file.is_noted |= noted.contains(&path);
            if is_other_scope {
                file.outdate();
            }
            self.by_path.insert(path, file);
        }
        failures
    }

    fn follow_renames(&mut self, earlier: &mut BTreeMap<PathBuf, File>) -> Vec<Error> {
        let mut failures = Vec::new();
        if !self.listing.is_of_working_tree() && self.listing.fetched.is_none() {
            return failures;
        }
        let listed =
            self.listing.entries.iter().filter_map(|entry| Some((entry.old_path()?.to_owned(), entry.path.clone())));
        // As after `git reset --hard`, which leaves git nothing to tell.
        let is_undone = |to: &PathBuf, from: &mut PathBuf| to.symlink_metadata().is_err() && from.is_file();
        let undone: Vec<_> = self.record.renames.extract_if(.., is_undone).collect();
        for ((from, to), is_back) in
            listed.map(|paths| (paths, false)).chain(undone.into_iter().map(|paths| (paths, true)))
        {
            if !self.record.noted.remove(&from) && !self.library.may_have_notes(&from) {
                continue;
            }
            earlier.remove(&from);
            earlier.remove(&to);
            failures.extend(self.library.take_along(&from, &to).err().map(Error::from));
            if is_back {
                self.record.noted.insert(to);
            } else if can_be_stored(&from) && can_be_stored(&to) {
                self.record.renames.insert(to, from);
            }
        }
        failures
    }

    /// Loads those that are wanted or noted, and lets go of the others.
    pub fn load(&mut self) {
        let mut unfolded = 0;
        for (path, file) in &mut self.by_path {
            let is_folded = file.viewed(&self.record, &self.listing) == Viewed::Yes || file.is_generated();
            unfolded += usize::from(!is_folded);
            let is_first = !is_folded && unfolded <= LOADED_AT_FIRST;
            if file.is_noted || self.wanted.as_ref().map_or(is_first, |wanted| wanted.contains(path)) {
                file.load(self.whole.id(), &self.library, &self.record, &self.listing, &mut self.reader);
            } else {
                file.unload();
            }
        }
    }

    /// Whether or not it is near the view.
    pub fn loaded(&mut self, path: &Path) -> Option<&File> {
        let file = self.by_path.get_mut(path)?;
        file.load(self.whole.id(), &self.library, &self.record, &self.listing, &mut self.reader);
        Some(file)
    }

    /// The file at `path`, if it still holds what was `shown`.
    pub fn as_shown(&self, path: &Path, shown: &str) -> Result<&File, Error> {
        self.by_path.get(path).filter(|file| file.entry.content == shown).ok_or(Error::Moved)
    }

    pub fn rows(&self) -> Vec<ReviewFile> {
        self.by_path.values().map(|file| file.row(&self.record, &self.listing)).collect()
    }
}
