//! What an open set knows, and what each of the person's actions does to that.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use mindle_document::Document;
use mindle_git::Commit;
use mindle_library::{Action, DocumentHandle, FileSwap, FileView, Library};
use mindle_notes::{Actor, EditContext};
use mindle_sidecar::Timestamp;

use crate::entry::{Reader, Status};
use crate::error::Error;
use crate::files::Files;
use crate::listing::{Ends, Listing};
use crate::record::{Record, RevertedFile, can_be_stored, folder_of};
use crate::reverting;
use crate::texts::Texts;
use crate::undo::{Step, Steps};
use crate::verdict::Judge;
use crate::view::SetView;
use crate::viewed::{self, Mark, StoredMark};

const COMMITS_IN_MENU: usize = 12;

pub struct State {
    pub files: Files,
    pub steps: Steps,
    pub problem: Option<String>,
    /// What nobody has been told yet.
    pub failures: Vec<Error>,
    whole_view: Arc<FileView>,
    record: Record,
    /// As the data folder has it.
    saved: Record,
    commits: Arc<[Commit]>,
    /// When git had last written its own files, as of the last listing.
    git_writes: Option<[Option<SystemTime>; 4]>,
}

impl State {
    pub fn new(library: Arc<Library>, folder: &Path, whole: DocumentHandle, listing: Listing) -> Self {
        let record = Record::load(&library.data, folder);
        let whole_view = view_of_whole(&whole);
        let listed = Arc::new(listing.clone());
        let mut state = Self {
            files: Files {
                library,
                folder: folder.to_owned(),
                whole,
                listing: listed,
                by_path: Default::default(),
                wanted: None,
                reader: Reader::default(),
            },
            whole_view,
            steps: Steps::default(),
            problem: None,
            failures: Vec::new(),
            saved: record.clone(),
            record,
            commits: Arc::new([]),
            git_writes: None,
        };
        state.set_listing(listing);
        state
    }

    pub fn set_listing(&mut self, listing: Listing) {
        self.problem = None;
        self.record.ends = listing.ends.clone();
        self.failures.extend(self.files.set_listing(Arc::new(listing), &mut self.record.noted));
    }

    pub fn clear(&mut self) {
        self.files.by_path.clear();
        self.files.reader = Reader::default();
        self.files.listing =
            Arc::new(Listing { entries: Vec::new(), git: None, ..Listing::clone(&self.files.listing) });
        self.steps = Steps::default();
    }

    pub fn has_git_moved(&self) -> bool {
        self.git_writes != self.files.listing.git.as_ref().map(|set| set.repository.last_writes())
    }

    /// To be called before a listing, so that what git does meanwhile is noticed afterwards.
    pub fn note_git_writes(&mut self) {
        let Some(set) = self.files.listing.git.as_ref().filter(|_| self.has_git_moved()) else { return };
        self.git_writes = Some(set.repository.last_writes());
        // They are only offered in a menu, and the listing tells of whatever is wrong with the repository.
        self.commits = set.repository.recent_commits(COMMITS_IN_MENU).unwrap_or_default().into();
    }

    /// Takes in that a document's notes have changed.
    pub fn note(&mut self, path: &Path) {
        if path == self.files.folder {
            self.whole_view = view_of_whole(&self.files.whole);
        }
        let has_notes = self.files.library.may_have_ties(path);
        let Some(file) = self.files.by_path.get_mut(path) else { return };
        file.take_in_notes(self.files.whole.id());
        file.is_noted |= has_notes;
    }

    /// The same for a file that the person has acted on here, which stays in the set until their verdict.
    pub fn hold(&mut self, path: &Path) {
        if let Some(file) = self.files.by_path.get_mut(path).filter(|_| can_be_stored(path)) {
            file.is_noted = true;
            self.record.noted.insert(path.to_owned());
        }
    }

    pub fn earlier_text(&mut self, path: &Path) -> Option<Arc<Document>> {
        let file = self.files.by_path.get_mut(path)?;
        file.load(self.files.whole.id(), &self.files.library, &self.files.listing, &mut self.files.reader);
        Some(file.detail.as_ref()?.changes()?.before.clone())
    }

    pub fn show_all(&mut self, path: &Path, shows_all: bool) {
        if let Some(file) = self.files.by_path.get_mut(path) {
            file.shows_all = shows_all;
            file.outdate();
        }
    }

    pub fn mark_viewed(&mut self, path: &Path, shown: &str, is_viewed: bool) -> Result<(), Error> {
        let mark = if is_viewed { Some(self.mark_of(path, shown)?) } else { None };
        let step = self.set_mark(path, mark)?;
        self.steps.record(step);
        Ok(())
    }

    pub fn keep(&mut self, path: &Path, shown: &str, text: String) -> Result<(), Error> {
        let mut stored = self.mark_of(path, shown)?;
        if let Some([_, now]) = &mut stored.sources {
            let text = if now.contains('\r') { text } else { mindle_document::with_plain_line_ends(&text) };
            if *now != text {
                *now = text;
                stored.mark.content = None;
                // The notes that answer the other changes still do.
                let earlier = self.files.by_path[path].mark.as_ref().map(|mark| mark.at);
                stored.mark.at = earlier.or(self.files.listing.base_time).unwrap_or(stored.mark.at);
            }
        }
        let step = self.set_mark(path, Some(stored))?;
        self.steps.record(step);
        Ok(())
    }

    fn mark_of(&mut self, path: &Path, shown: &str) -> Result<StoredMark, Error> {
        let ends = self.files.listing.ends.clone();
        let entry = self.files.as_shown(path, shown)?.entry.clone();
        let mark = Mark { content: Some(entry.content.clone()), ends, at: Timestamp::now() };
        Ok(StoredMark { mark, sources: Texts::of(&entry, &mut self.files.reader).sources })
    }

    /// Returns the step that would take it back.
    fn set_mark(&mut self, path: &Path, stored: Option<StoredMark>) -> Result<Step, Error> {
        let data = &self.files.library.data;
        let earlier = Mark::load(data, path).map(|mark| mark.with_texts(data, path));
        viewed::store(data, path, stored.as_ref())?;
        if let Some(file) = self.files.by_path.get_mut(path) {
            file.mark = stored.map(|stored| stored.mark);
            file.shows_all = false;
            file.outdate();
        }
        Ok(Step::Mark(path.to_owned(), earlier))
    }

    pub fn swap_for(&mut self, path: &Path, shown: &str) -> Result<FileSwap, Error> {
        if !self.files.listing.is_of_working_tree() {
            return Err(Error::NotRevertible("Only the working tree can be reverted. Choose a scope that ends there."));
        }
        reverting::swap_for(&self.files.as_shown(path, shown)?.entry)
    }

    pub fn revert(&mut self, path: &Path, shown: &str, swap: &FileSwap) -> Result<(), Error> {
        let status = self.files.as_shown(path, shown)?.entry.status.name();
        let reverted = RevertedFile { path: path.to_string_lossy().into_owned().into(), status: status.to_owned() };
        let step = self.swap(swap, reverted)?;
        self.steps.record(step);
        Ok(())
    }

    /// Reverts a file, or takes that back. Returns the step that would do the opposite.
    fn swap(&mut self, swap: &FileSwap, reverted: RevertedFile) -> Result<Step, Error> {
        let back = swap.make(&folder_of(&self.files.library.data, &self.files.folder).child("replaced"))?;
        match self.record.reverted.iter().position(|known| *known == reverted) {
            Some(index) => {
                self.record.reverted.remove(index);
            }
            None => self.record.reverted.push(reverted.clone()),
        }
        Ok(Step::Files(back.into(), reverted))
    }

    /// Returns whether a file may have been written.
    pub fn take_back(&mut self, actor: &Actor, context: &EditContext, is_undo: bool) -> Result<bool, Error> {
        let nothing = mindle_library::Error::NothingTo(if is_undo { "undo" } else { "redo" });
        let (opposite, has_written) = match self.steps.take(is_undo).ok_or(nothing)? {
            Step::Mark(path, stored) => (self.set_mark(&path, stored)?, false),
            Step::Files(swap, reverted) => (self.swap(&swap, reverted)?, true),
            Step::Document(document) => {
                let before = document.view();
                document.act(actor, if is_undo { &Action::Undo } else { &Action::Redo }, context)?;
                self.note(&before.path);
                let has_written = !Arc::ptr_eq(&before.document, &document.view().document);
                (Step::Document(document), has_written)
            }
        };
        self.steps.put_opposite(is_undo, opposite);
        Ok(has_written)
    }

    pub fn judge(&mut self, judge: &Judge<'_>) -> Result<(), Error> {
        self.record = judge.give(&self.files, &self.record)?;
        self.saved = self.record.clone();
        self.whole_view = view_of_whole(&self.files.whole);
        for file in self.files.by_path.values_mut() {
            file.take_in_notes(self.files.whole.id());
        }
        Ok(())
    }

    /// Loads what is wanted, stores the record if that has changed, and pictures the result.
    pub fn view(&mut self) -> SetView {
        self.files.load();
        let with_open_notes =
            self.files.by_path.iter().filter(|(path, file)| file.has_open_notes() && can_be_stored(path));
        self.record.noted.extend(with_open_notes.map(|(path, _)| path.clone()));
        if self.record != self.saved {
            self.failures.extend(self.record.save(&self.files.library.data, &self.files.folder).err());
            self.saved = self.record.clone();
        }
        let Files { folder, listing, by_path, library, .. } = &self.files;
        let verdict = self.record.verdict.as_ref();
        let not_viewed = verdict
            .filter(|_| listing.ends == Ends::since_verdict())
            .into_iter()
            .flat_map(|verdict| &verdict.not_viewed);
        let is_left_out =
            |path: &&std::path::PathBuf| by_path.get(*path).is_none_or(|file| file.entry.status == Status::Unchanged);
        SetView {
            whole: self.whole_view.clone(),
            folder: folder.clone(),
            listing: listing.clone(),
            problem: self.problem.clone(),
            rows: self.files.rows(),
            is_repository: listing.git.is_some(),
            has_verdict: verdict.is_some(),
            left_out_not_viewed: not_viewed
                .filter(is_left_out)
                .filter(|path| Mark::load(&library.data, path).is_none())
                .count(),
            commits: self.commits.clone(),
        }
    }
}

fn view_of_whole(whole: &DocumentHandle) -> Arc<FileView> {
    Arc::new(whole.view_in_set(whole.id(), &whole.view().document, None, None))
}
