//! A change set that has a tab: the way in for the session.

mod background;
mod committing;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Weak};

use mindle_document::{Changes, Document, VersionId};
use mindle_library::{Comparison, DocumentHandle, FileSwap, Library, Stop, Verdict};
use mindle_sidecar::{Id, document_of};
use mindle_survey::FileEdit;
use parking_lot::Mutex;

use crate::acting::Acting;
use crate::asked::Asked;
use crate::detail::{Compared, Detail};
use crate::ends::Ends;
use crate::entry::Reader;
use crate::error::Error;
use crate::follower::{Followed, Follower, Signal};
use crate::listing::Listing;
use crate::record::RevertedFile;
use crate::reverting;
use crate::state::SetState;
use crate::store::RecordStore;
use crate::undo::Inverse;
use crate::verdict::{Judge, Judged};
use crate::view::SetView;
use crate::viewed::{FileMarks, MarkWithTexts};

/// What the person had in front of them of a set.
pub struct ShownFiles {
    /// As [`SetView::review`].
    pub review: Id,
    pub listing: Arc<Listing>,
    /// The files of which every change has been on screen.
    pub on_screen: BTreeSet<PathBuf>,
}

pub enum SetEvent {
    NewView,
    /// It comes after the new view, on the survey's own thread and with no lock held.
    Surveyed(Arc<SetView>),
    /// Something has failed that nobody is waiting to hear of.
    Failed(Error),
}

/// Locks are taken in this order: `listing_lock`, `state`, the library's, `view`.
pub struct OpenChangeSet {
    pub folder: PathBuf,
    /// The folder as a document, which has the notes on the whole set.
    pub whole: DocumentHandle,
    library: Arc<Library>,
    /// Held while git is asked, which `state` is not, so that scrolling does not wait for it.
    listing_lock: Mutex<()>,
    state: Mutex<SetState>,
    view: Mutex<Arc<SetView>>,
    signals: Sender<Signal>,
    is_closed: AtomicBool,
    on_change: Box<dyn Fn(SetEvent) + Send + Sync>,
}

impl OpenChangeSet {
    /// With no `ends`, it has those that the review was last left with.
    pub fn open(
        library: &Arc<Library>,
        folder: &Path,
        ends: Option<&Ends>,
        on_change: impl Fn(SetEvent) + Send + Sync + 'static,
    ) -> Result<Arc<Self>, Error> {
        let store = RecordStore::of(library, folder)?;
        let record = store.load();
        let listing =
            Listing::take_after(library, folder, ends.unwrap_or(&record.ends), &store.past_of(&record), None)?;
        let whole = library.load_for_notes(folder)?;
        let mut state = SetState::new(library.clone(), whole.clone(), store, record, listing);
        state.settle();
        let view = Mutex::new(Arc::new(state.view()));
        let (sender, signals) = mpsc::channel();
        let set = Arc::new(Self {
            folder: folder.to_owned(),
            whole,
            library: library.clone(),
            listing_lock: Mutex::default(),
            state: Mutex::new(state),
            view,
            signals: sender,
            is_closed: AtomicBool::new(false),
            on_change: Box::new(on_change),
        });
        let follower = Follower {
            set: Arc::downgrade(&set) as Weak<dyn Followed>,
            folder: folder.to_owned(),
            signals,
            partial_listings: 0,
        };
        std::thread::spawn(move || follower.run());
        Ok(set)
    }

    /// Lets go of its files, and of git's scratch folders.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Release);
        let _lock = self.listing_lock.lock();
        self.change(SetState::clear);
    }

    fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Acquire)
    }

    /// The last view. It never waits.
    pub fn view(&self) -> Arc<SetView> {
        self.view.lock().clone()
    }

    /// What a file of the set is compared with.
    pub fn earlier_text(&self, path: &Path) -> Option<Arc<Document>> {
        self.change(|state| Some(state.files.loaded(path)?.detail.as_ref()?.changes()?.before.clone()))
    }

    /// The texts of every file as they would be shown, whether or not it is loaded. It reads them all.
    pub fn read_all(&self) -> BTreeMap<PathBuf, Arc<Changes>> {
        let state = self.state.lock();
        let (listing, record) = (state.files.listing.clone(), state.files.record.clone());
        let files: Vec<_> = state
            .files
            .by_path
            .values()
            .map(|file| (file.entry.clone(), file.shows_all, file.detail.clone()))
            .collect();
        drop(state);
        let mut reader = Reader::default();
        let mut all = BTreeMap::new();
        for (entry, shows_all, loaded) in files {
            let detail = loaded.unwrap_or_else(|| {
                let marks = FileMarks {
                    library: &self.library,
                    review: record.id,
                    path: &entry.path,
                    mark: record.marks.get(&entry.path),
                };
                Compared::of(&entry, &marks, &listing, &mut reader)
                    .into_detail(&entry, &listing, None, shows_all)
                    .into()
            });
            all.extend(detail.changes().map(|changes| (entry.path.clone(), changes.clone())));
        }
        all
    }

    /// It is one of its files, or its folder.
    pub fn lists(&self, path: &Path) -> bool {
        path == self.folder || self.view().rows.binary_search_by(|row| row.entry.path.as_path().cmp(path)).is_ok()
    }

    /// Tells its thread, and never waits.
    pub fn paths_changed(&self, paths: &[PathBuf]) {
        let is_own = |path: &&PathBuf| path.starts_with(&self.folder) && document_of(path).is_none();
        let own: Vec<_> = paths.iter().filter(is_own).cloned().collect();
        if !own.is_empty() {
            self.signal(Signal::Paths(own));
        }
    }

    /// Tells its thread, and never waits.
    pub fn notes_changed(&self, path: &Path) {
        if path.starts_with(&self.folder) {
            self.signal(Signal::Notes(path.to_owned()));
        }
    }

    /// Refreshes the review after an action on a document, here or anywhere else.
    pub fn acted_on(&self, document: &DocumentHandle, has_written: bool) {
        let path = document.view().path.clone();
        self.change(|state| state.refresh_notes(&path));
        // With no git, the base is the accepted text, which Keep changes too.
        if has_written || !self.view().is_repository {
            self.list_again_for(&[path]);
        }
    }

    /// Keeps a file in the set though it may stop differing, as while a note is typed on it.
    pub fn hold(&self, path: &Path) {
        self.change(|state| state.hold(path));
    }

    /// Lists these files for their notes, though they may not differ in its scope.
    pub fn list_also(&self, paths: &[PathBuf]) {
        self.change(|state| {
            state.files.record.add_noted(&self.folder, paths);
            state.set_listing(Listing::clone(&state.files.listing));
        });
    }

    /// The person has just edited that document. `before` is the set from before they did.
    pub(crate) fn take_own_edit(&self, before: &SetView, document: &DocumentHandle) {
        let view = document.view();
        self.change(|state| {
            if let Some(file) = state.files.by_path.get_mut(&view.path) {
                file.take_own_edit(before, view.document.version());
            }
        });
    }

    pub(crate) fn want(&self, paths: Vec<PathBuf>) {
        self.change(|state| state.files.wanted = Some(paths.into_iter().collect()));
    }

    pub(crate) fn show_all(&self, path: &Path, shows_all: bool) {
        self.change(|state| {
            if let Some(file) = state.files.by_path.get_mut(path) {
                file.shows_all = shows_all;
                file.outdate();
            }
        });
    }

    pub(crate) fn mark_viewed(
        &self,
        by: Acting<'_>,
        path: &Path,
        shown: &str,
        is_viewed: bool,
    ) -> Result<Vec<Inverse>, Error> {
        self.change(|SetState { files, .. }| {
            if is_viewed { files.mark_viewed(by, path, shown) } else { Ok(vec![files.mark_not_viewed(path, shown)?]) }
        })
    }

    pub(crate) fn keep(
        &self,
        by: Acting<'_>,
        path: &Path,
        shown: VersionId,
        comparison: &Arc<Comparison>,
        stop: &Stop,
    ) -> Result<Vec<Inverse>, Error> {
        self.change(|state| state.files.keep(by, path, shown, comparison, stop))
    }

    pub(crate) fn set_mark(&self, path: &Path, mark: Option<MarkWithTexts>) -> Result<Inverse, Error> {
        self.change(|state| state.files.set_mark(path, mark))
    }

    pub(crate) fn swap(&self, swaps: &[(FileSwap, RevertedFile)]) -> Result<Inverse, Error> {
        self.change(|state| state.swap(swaps))
    }

    /// Writes the preview that was `shown`, unless that would be another by now.
    pub(crate) fn take_turn_back(&self, shown: &Listing) -> Result<Inverse, Error> {
        self.list(None)?;
        self.change(|state| {
            let listing =
                Some(state.files.listing.clone()).filter(|listing| listing.is_like(shown)).ok_or(Error::Moved)?;
            state.swap(&reverting::of_preview(&listing)?)
        })
    }

    pub(crate) fn forget(&self, path: &Path) {
        self.change(|state| state.forget(path));
        if path == self.folder && self.compare(&Ends::default()).is_err() {
            self.list_again();
        }
    }

    /// Whether another branch's review has taken the place of the one that was open, since this was last asked.
    pub(crate) fn take_has_switched(&self) -> bool {
        std::mem::take(&mut self.state.lock().has_switched)
    }

    /// If that fails, the set stays as it was.
    pub fn compare(&self, ends: &Ends) -> Result<(), Error> {
        self.list(Some(ends))
    }

    /// With `None`, it is found again.
    pub(crate) fn choose_base(&self, branch: Option<String>) -> Result<(), Error> {
        let earlier = std::mem::replace(&mut self.state.lock().files.record.base, branch);
        self.compare(&Ends::default()).inspect_err(|_| self.state.lock().files.record.base = earlier)
    }

    /// Remembers what the files hold as a review of them is asked for. A request that is made again after a restart is the same.
    pub fn note_request(&self, request: Id) {
        let _lock = self.listing_lock.lock();
        let earlier = self.state.lock().files.record.asked.clone();
        if earlier.as_ref().is_some_and(|asked| asked.request == request) {
            return;
        }
        let listing = self.view().listing.clone();
        let in_branch = self.branch_beside(&listing).map(|branch| branch.contents()).unwrap_or_default();
        let asked = Asked { request, ends: listing.ends.clone(), in_scope: listing.contents(), in_branch };
        self.set_asked(Some(asked.after(earlier.as_ref())));
    }

    pub fn forget_request(&self) {
        self.set_asked(None);
    }

    fn set_asked(&self, asked: Option<Asked>) {
        self.change(|state| {
            if std::mem::replace(&mut state.files.record.asked, asked).is_some() {
                state.set_listing(Listing::clone(&state.files.listing));
            }
        });
    }

    /// The whole branch, if that is not what `listing` is and can be listed.
    fn branch_beside(&self, listing: &Listing) -> Option<Listing> {
        listing.git.as_ref().filter(|_| listing.ends != Ends::default())?;
        let state = self.state.lock();
        let past = state.store.past_of(&state.files.record);
        drop(state);
        Listing::take_after(&self.library, &self.folder, &Ends::default(), &past, Some(listing)).ok()
    }

    pub(crate) fn revert_file(&self, path: &Path, shown: &str) -> Result<Inverse, Error> {
        // A save that the list has not caught up with is refused as that, and not as something that git hides.
        self.list(None)?;
        self.change(|state| {
            if !state.files.listing.is_of_working_tree() {
                return Err(Error::NotRevertible(
                    "Only the working tree can be reverted. Choose a scope that ends there.",
                ));
            }
            let entry = state.files.as_shown(path, shown)?.entry.clone();
            if entry.conflict.is_some() {
                state.files.listing.check_revertible(path)?;
            }
            state.swap(&[reverting::with_record(&entry, None)?])
        })
    }

    /// It is refused unless the branch and the files are still as they were in `shown`.
    pub(crate) fn judge(&self, by: Acting<'_>, shown: &ShownFiles, verdict: &Verdict) -> Result<Judged, Error> {
        let lock = self.listing_lock.lock();
        self.list_in_turn(None)?;
        let listing = self.view().listing.clone();
        if listing.is_preview() {
            return Err(Error::NotRevertible("These are not the files as they are, so they take no verdict."));
        }
        let branch = self.branch_beside(&listing);
        let judged = self.change(|state| {
            if !listing.is_like(&shown.listing) || state.files.record.id != shown.review {
                return Err(Error::Moved);
            }
            let judge = Judge { by, verdict, on_screen: &shown.on_screen, branch: branch.as_ref().unwrap_or(&listing) };
            let judged = judge.give(&mut state.files, &state.store)?;
            for path in judged.noted.iter().chain([&self.folder]) {
                state.refresh_notes(path);
            }
            Ok(judged)
        })?;
        drop(lock);
        self.list_again();
        Ok(judged)
    }

    /// If that fails, the view says why.
    pub fn list_again(&self) {
        let Err(error) = self.list(None) else { return };
        if self.view().problem != Some(error.to_string()) {
            self.change(|state| {
                if matches!(error, Error::Gone(_)) {
                    state.clear();
                }
                state.problem = Some(error.to_string());
            });
        }
    }

    /// With no `ends`, those that it has.
    fn list(&self, ends: Option<&Ends>) -> Result<(), Error> {
        let _lock = self.listing_lock.lock();
        if self.is_closed() {
            return Ok(());
        }
        self.list_in_turn(ends)
    }

    fn list_in_turn(&self, ends: Option<&Ends>) -> Result<(), Error> {
        let mut state = self.state.lock();
        if state.is_gone() {
            return Err(Error::Gone(self.folder.clone()));
        }
        let has_git_moved = std::mem::take(&mut state.is_subject_in_doubt) || state.has_git_moved();
        state.note_git_writes();
        let (subject, mut own_ends) = (state.store.subject.clone(), state.files.listing.ends.clone());
        let (review, mut past) = (state.files.record.id, state.store.past_of(&state.files.record));
        let earlier = state.files.listing.clone();
        drop(state);
        let store = has_git_moved.then(|| RecordStore::of(&self.library, &self.folder)).transpose()?;
        let other = store.filter(|store| store.subject != subject).map(|store| (store.load(), store));
        if let Some((record, store)) = other.as_ref().filter(|(record, _)| record.id != review) {
            own_ends = record.ends.clone();
            past = store.past_of(record);
        }
        let listing =
            Listing::take_after(&self.library, &self.folder, ends.unwrap_or(&own_ends), &past, Some(&earlier));
        // The other branch must still be found when the next listing works.
        let listing = listing.inspect_err(|_| self.state.lock().is_subject_in_doubt |= other.is_some())?;
        self.change(|state| {
            if let Some((record, store)) = other {
                state.switch(store, record);
            }
            state.set_listing(listing);
        });
        self.signal(Signal::Wake);
        Ok(())
    }

    /// Returns whether it has found a change by looking at these paths alone.
    pub(crate) fn list_again_for(&self, paths: &[PathBuf]) -> bool {
        let lock = self.listing_lock.lock();
        let view = self.view();
        if !view.listing.is_of_working_tree() && !view.listing.is_preview() {
            return false;
        }
        match view.listing.again_for(paths).filter(|_| view.problem.is_none() && !self.state.lock().has_head_moved()) {
            Some(listing) if listing.has_same_entries(&view.listing) => false,
            Some(listing) => {
                self.change(|state| state.set_listing(listing));
                self.signal(Signal::Wake);
                true
            }
            None => {
                drop(lock);
                self.list_again();
                false
            }
        }
    }

    pub(crate) fn dismiss_fact(&self, key: VersionId, is_dismissed: bool) {
        self.change(|state| {
            let dismissed = &mut state.files.record.dismissed_facts;
            dismissed.retain(|own| *own != key);
            dismissed.extend(is_dismissed.then_some(key));
        });
    }

    pub(crate) fn require_shown(&self, path: &Path, shown: &str) -> Result<(), Error> {
        self.state.lock().files.as_shown(path, shown).map(drop)
    }

    /// The document and the comparison of a file that is about to be edited, if it still has these texts.
    pub(crate) fn comparison_for(&self, edit: &FileEdit) -> Result<(Arc<Detail>, Option<DocumentHandle>), Error> {
        self.change(|state| {
            let file = state.files.loaded(&edit.path).ok_or(Error::Moved)?;
            let is_same = |detail: &Arc<Detail>| {
                detail.comparison.as_ref().is_some_and(|own| own.text().versions() == edit.versions)
            };
            Ok((file.detail.clone().filter(is_same).ok_or(Error::Moved)?, file.handle.clone()))
        })
    }

    fn report(&self, error: Error) {
        (self.on_change)(SetEvent::Failed(error));
    }

    /// Changes the state, and publishes the result.
    fn change<T>(&self, change: impl FnOnce(&mut SetState) -> T) -> T {
        let mut state = self.state.lock();
        let result = change(&mut state);
        state.settle();
        let view = Arc::new(state.view());
        if view.is_being_surveyed && !state.survey.is_running {
            self.signal(Signal::Wake);
        }
        *self.view.lock() = view;
        for failure in state.failures.drain(..) {
            self.report(failure);
        }
        (self.on_change)(SetEvent::NewView);
        result
    }

    fn signal(&self, signal: Signal) {
        // The thread has ended only if the set is closed.
        self.signals.send(signal).ok();
    }
}
