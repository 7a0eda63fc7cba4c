//! A change set that has a tab: the way in for the session and for its own thread.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};

use mindle_document::Document;
use mindle_library::{DocumentHandle, Library, Verdict};
use mindle_notes::{Actor, EditContext};
use mindle_sidecar::document_of;
use parking_lot::Mutex;

use crate::detail::Compared;
use crate::entry::Reader;
use crate::error::Error;
use crate::file::Summary;
use crate::follower::{Follower, Signal};
use crate::listing::{Ends, Listing};
use crate::state::State;
use crate::undo::Step;
use crate::verdict::Judge;
use crate::view::SetView;

/// So that a save is not kept waiting by the counting.
const COUNTED_AT_ONCE: usize = 60;

/// What the person does to a set. `shown` is the [`crate::Entry::content`] that they had in front of them.
pub enum SetAction {
    Compare(Ends),
    /// Loads these files, which are near the view, and lets go of others.
    Want(Vec<PathBuf>),
    MarkViewed {
        path: PathBuf,
        shown: String,
        is_viewed: bool,
    },
    /// `text` is the one that the file is compared with from now on.
    Keep {
        path: PathBuf,
        shown: String,
        text: String,
    },
    ShowAll {
        path: PathBuf,
        shows_all: bool,
    },
    RevertFile {
        path: PathBuf,
        shown: String,
    },
    Undo,
    Redo,
}

/// Locks are taken in this order: `listing_turn`, `state`, the library's, `view`.
pub struct OpenChangeSet {
    pub folder: PathBuf,
    /// The folder as a document, which has the notes on the whole set.
    pub whole: DocumentHandle,
    library: Arc<Library>,
    /// Held while git is asked, which `state` is not, so that scrolling does not wait for it.
    listing_turn: Mutex<()>,
    state: Mutex<State>,
    view: Mutex<Arc<SetView>>,
    signals: Sender<Signal>,
    is_closed: AtomicBool,
    /// Called for each new view, and with whatever has failed that nobody is waiting to hear of.
    on_change: Box<dyn Fn(Option<Error>) + Send + Sync>,
}

impl OpenChangeSet {
    pub fn open(
        library: &Arc<Library>,
        folder: &Path,
        ends: &Ends,
        on_change: impl Fn(Option<Error>) + Send + Sync + 'static,
    ) -> Result<Arc<Self>, Error> {
        let listing = Listing::take(library, folder, ends)?;
        library.set_members.set(folder, Default::default());
        let whole = library.load(folder).inspect_err(|_| library.set_members.close(folder))?;
        let mut state = State::new(library.clone(), folder, whole.clone(), listing);
        let view = Mutex::new(Arc::new(state.view()));
        let (sender, signals) = mpsc::channel();
        let set = Arc::new(Self {
            folder: folder.to_owned(),
            whole,
            library: library.clone(),
            listing_turn: Mutex::default(),
            state: Mutex::new(state),
            view,
            signals: sender,
            is_closed: AtomicBool::new(false),
            on_change: Box::new(on_change),
        });
        let follower = Follower { set: Arc::downgrade(&set), signals, partial_listings: 0 };
        std::thread::spawn(move || follower.run());
        Ok(set)
    }

    /// Lets go of its files, and of git's scratch folders.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Release);
        let _turn = self.listing_turn.lock();
        self.change(State::clear);
        self.library.set_members.close(&self.folder);
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Acquire)
    }

    /// The last view. It never waits.
    pub fn view(&self) -> Arc<SetView> {
        self.view.lock().clone()
    }

    /// What a file of the set is compared with.
    pub fn earlier_text(&self, path: &Path) -> Option<Arc<Document>> {
        self.change(|state| state.earlier_text(path))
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

    /// Returns once its view has what was just done to a document. `is_own` makes that a step to undo here.
    pub fn acted_on(&self, document: &DocumentHandle, is_own: bool, has_written: bool) {
        let path = document.view().path.clone();
        self.change(|state| {
            state.note(&path);
            if is_own {
                state.hold(&path);
                state.steps.record(Step::Document(document.clone()));
            }
        });
        if has_written {
            self.list_again_for(&[path]);
        }
    }

    /// Keeps a file in the set though it may stop differing, as while a note is typed on it.
    pub fn hold(&self, path: &Path) {
        self.change(|state| state.hold(path));
    }

    pub fn act(&self, actor: &Actor, context: &EditContext, action: SetAction) -> Result<(), Error> {
        match action {
            SetAction::Compare(ends) => self.compare(&ends),
            SetAction::Want(paths) => {
                self.change(|state| state.files.wanted = Some(paths.into_iter().collect()));
                Ok(())
            }
            SetAction::MarkViewed { path, shown, is_viewed } => {
                self.change(|state| state.mark_viewed(&path, &shown, is_viewed))
            }
            SetAction::Keep { path, shown, text } => self.change(|state| state.keep(&path, &shown, text)),
            SetAction::ShowAll { path, shows_all } => {
                self.change(|state| state.show_all(&path, shows_all));
                Ok(())
            }
            SetAction::RevertFile { path, shown } => self.revert_file(&path, &shown),
            SetAction::Undo | SetAction::Redo => {
                let is_undo = matches!(action, SetAction::Undo);
                let has_written = self.change(|state| state.take_back(actor, context, is_undo))?;
                if has_written { self.list(None) } else { Ok(()) }
            }
        }
    }

    /// If that fails, the set stays as it was.
    pub fn compare(&self, ends: &Ends) -> Result<(), Error> {
        self.list(Some(ends))
    }

    fn revert_file(&self, path: &Path, shown: &str) -> Result<(), Error> {
        // A save that the list has not caught up with is refused as that, and not as something that git hides.
        self.list(None)?;
        let swap = self.change(|state| state.swap_for(path, shown))?;
        self.change(|state| state.revert(path, shown, &swap))?;
        self.list(None)
    }

    /// It is refused unless the files are still as they were in `shown`.
    pub fn judge(&self, actor: &Actor, context: &EditContext, shown: &Listing, verdict: &Verdict) -> Result<(), Error> {
        let turn = self.listing_turn.lock();
        let ends = self.view().listing.ends.clone();
        let listing = Listing::take(&self.library, &self.folder, &ends)?;
        let is_as_shown = listing.is_like(shown);
        self.change(|state| state.set_listing(listing));
        if !is_as_shown {
            return Err(Error::Moved);
        }
        self.change(|state| state.judge(&Judge { actor, context, verdict }))?;
        drop(turn);
        self.list_again();
        Ok(())
    }

    /// If that fails, the view says why.
    pub fn list_again(&self) {
        if let Err(error) = self.list(None) {
            self.change(|state| state.problem = Some(error.to_string()));
        }
    }

    /// With no `ends`, those that it has.
    fn list(&self, ends: Option<&Ends>) -> Result<(), Error> {
        let _turn = self.listing_turn.lock();
        if self.is_closed() {
            return Ok(());
        }
        self.state.lock().note_git_writes();
        let listing = Listing::take(&self.library, &self.folder, ends.unwrap_or(&self.view().listing.ends))?;
        self.change(|state| state.set_listing(listing));
        self.signal(Signal::Wake);
        Ok(())
    }

    /// Returns whether it has found a change by looking at these paths alone.
    pub(crate) fn list_again_for(&self, paths: &[PathBuf]) -> bool {
        let turn = self.listing_turn.lock();
        let view = self.view();
        if !view.listing.is_of_working_tree() {
            return false;
        }
        match view.listing.again_for(paths).filter(|_| view.problem.is_none()) {
            Some(listing) if listing.has_same_entries(&view.listing) => false,
            Some(listing) => {
                self.change(|state| state.set_listing(listing));
                self.signal(Signal::Wake);
                true
            }
            None => {
                drop(turn);
                self.list_again();
                false
            }
        }
    }

    pub(crate) fn has_git_moved(&self) -> bool {
        self.state.lock().has_git_moved()
    }

    pub(crate) fn take_in_notes(&self, path: &Path) {
        self.change(|state| state.note(path));
    }

    /// Returns whether there are more.
    pub(crate) fn count_some(&self) -> bool {
        let listing = self.view().listing.clone();
        let mut jobs = Vec::new();
        for file in self.state.lock().files.by_path.values().filter(|file| file.summary.is_none()).take(COUNTED_AT_ONCE)
        {
            jobs.push((file.entry.clone(), file.mark.clone(), file.shows_all));
        }
        let mut reader = Reader::default();
        let mut counted = Vec::new();
        for (entry, mark, shows_all) in jobs {
            let compared = Compared::of(&entry, mark.as_ref(), &listing, &self.library.data, &mut reader);
            counted.push((entry, mark, Summary::of(&compared, shows_all)));
        }
        if counted.is_empty() {
            return false;
        }
        self.change(|state| {
            for (entry, mark, summary) in counted {
                let file = state.files.by_path.get_mut(&entry.path);
                if let Some(file) = file.filter(|file| Arc::ptr_eq(&file.entry, &entry) && file.mark == mark) {
                    file.summary.get_or_insert(summary);
                }
            }
        });
        true
    }

    pub(crate) fn report(&self, error: Error) {
        (self.on_change)(Some(error));
    }

    /// Changes the state, and publishes the result.
    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let result = change(&mut state);
        let view = Arc::new(state.view());
        *self.view.lock() = view;
        for failure in state.failures.drain(..) {
            self.report(failure);
        }
        (self.on_change)(None);
        result
    }

    fn signal(&self, signal: Signal) {
        // The thread has ended only if the set is closed.
        self.signals.send(signal).ok();
    }
}
