//! One loaded document: its state behind a lock, and the last view of it, which anyone can take at once.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use std::time::Duration;

use mindle_document::{Document, VersionId};
use mindle_notes::PlacedNotes;
use mindle_storage::log::variant_of;
use parking_lot::{FairMutex, Mutex, MutexGuard};

use crate::error::Error;
use crate::events::{Event, NotesWritten};
use crate::history_store::{HistoryStore, PendingWrites};
use crate::queues::guarded;
use crate::save_scheduler::{PAUSE, SaveScheduler, When};
use crate::services::Services;
use crate::state::DocumentState;
use crate::versions::{Cause, History, Verdict};
use crate::view::{DocumentId, FileView};

const LONGEST_RETRY: Duration = Duration::from_secs(16);

/// Locks are taken in this order: `write_lock`, a sidecar's folder or `history_store`, `state`, `view`.
///
/// Nobody writes to the disk, or waits for another program, while holding `state`.
pub struct LoadedDocument {
    pub id: DocumentId,
    pub services: Arc<Services>,
    /// Writers queue here.
    pub write_lock: FairMutex<()>,
    pub scheduler: SaveScheduler,
    pub followers: AtomicUsize,
    /// The symlink that it was opened through.
    pub link: Mutex<Option<PathBuf>>,
    /// While a file is being written it is not read, so that our own write is not taken for someone else's.
    pub text_write: Activity,
    pub notes_write: Activity,
    pub is_catch_up_queued: AtomicBool,
    history_store: Mutex<HistoryStore>,
    state: Mutex<DocumentState>,
    view: Mutex<Arc<FileView>>,
    this: Weak<Self>,
}

#[derive(Default)]
pub struct Activity(AtomicBool);

/// Ends an [`Activity`] when it is dropped, after a panic too.
pub struct UnderWay<'a>(&'a Activity);

impl Activity {
    pub fn begin(&self) -> UnderWay<'_> {
        self.0.store(true, Ordering::Release);
        UnderWay(self)
    }

    pub fn is_under_way(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }
}

impl Drop for UnderWay<'_> {
    fn drop(&mut self) {
        self.0.0.store(false, Ordering::Release);
    }
}

impl LoadedDocument {
    pub fn new(services: Arc<Services>, mut state: DocumentState, history_store: HistoryStore) -> Arc<Self> {
        let view = Arc::new(state.view());
        Arc::new_cyclic(|this| Self {
            id: state.id,
            services,
            write_lock: FairMutex::default(),
            scheduler: SaveScheduler::default(),
            history_store: Mutex::new(history_store),
            followers: AtomicUsize::new(0),
            link: Mutex::default(),
            text_write: Activity::default(),
            notes_write: Activity::default(),
            is_catch_up_queued: AtomicBool::new(false),
            state: Mutex::new(state),
            view: Mutex::new(view),
            this: this.clone(),
        })
    }

    pub fn view(&self) -> Arc<FileView> {
        self.view.lock().clone()
    }

    pub fn state(&self) -> MutexGuard<'_, DocumentState> {
        self.state.lock()
    }

    pub fn history_store(&self) -> MutexGuard<'_, HistoryStore> {
        self.history_store.lock()
    }

    /// The versions that have been stored.
    pub fn history(&self) -> Result<History, Error> {
        let history = self.history_store().versions.history();
        Ok(history.map_err(|damaged| Error::Unavailable(damaged.to_string()))?.unwrap_or_default())
    }

    /// The notes of `view`, placed in any text of the document.
    pub fn notes_in(&self, view: &FileView, text: &Arc<Document>) -> Arc<PlacedNotes> {
        if Arc::ptr_eq(text, &view.document) {
            return view.placed.clone();
        }
        let mut pins = self.state().pins.clone();
        pins.set_document(text.clone());
        pins.place(&view.sidecar, None);
        Arc::new(PlacedNotes::new(view.sidecar.clone(), &pins))
    }

    /// A text that is in memory, or else a stored one.
    pub fn text_of(&self, version: VersionId) -> Result<String, Error> {
        let known = self.state().texts().find(|text| text.version() == version).cloned();
        match known {
            Some(text) => Ok(text.source().to_owned()),
            None => self.history_store().versions.text(version),
        }
    }

    pub fn is_followed(&self) -> bool {
        self.followers.load(Ordering::Acquire) > 0
    }

    /// Reads whichever of the document and the sidecar has changed.
    pub fn refresh(&self) -> Arc<FileView> {
        self.refresh_in(&mut self.state())
    }

    /// The same, unless another thread is at work on this document and will publish what it finds.
    pub fn refresh_unless_busy(&self) {
        if let Some(mut state) = self.state.try_lock() {
            self.refresh_in(&mut state);
        }
    }

    fn refresh_in(&self, state: &mut DocumentState) -> Arc<FileView> {
        self.refresh_text(state);
        if !self.notes_write.is_under_way() {
            state.refresh_notes();
            state.refresh_conflicts();
        }
        if state.is_view_stale {
            self.publish(state, None);
            if self.is_followed() {
                self.schedule_save(When::AfterChange);
            }
        }
        self.view()
    }

    pub fn refresh_text(&self, state: &mut DocumentState) {
        if !self.text_write.is_under_way() {
            state.refresh_text(|path| (Cause::Saved, (self.services.maker_of)(path)));
        }
    }

    /// It takes the locked state, so that views are told in the order in which they were true.
    pub fn publish(&self, state: &mut DocumentState, written: Option<NotesWritten<'_>>) -> Arc<FileView> {
        let view = Arc::new(state.view());
        let is_followed = self.is_followed();
        if is_followed && self.services.has_window() {
            // The diffs are made here, so that the window's thread does not have to.
            if let Some(edit) = &view.edit {
                edit.prepare();
            }
            view.comparison.prepare();
        }
        *self.view.lock() = view.clone();
        if is_followed || written.is_some() {
            self.services.index.record(&view);
            self.services.send(Event::DocumentChanged { view: &view, written });
        }
        view
    }

    /// Changes the state, and publishes the result.
    pub fn update<T>(&self, change: impl FnOnce(&mut DocumentState) -> T) -> T {
        let mut state = self.state();
        let result = change(&mut state);
        self.publish(&mut state, None);
        result
    }

    /// The thread holds the document, so it stays loaded until it has been saved.
    pub fn schedule_save(&self, when: When) {
        let Some(document) = self.this.upgrade().filter(|_| self.scheduler.schedule(when)) else { return };
        std::thread::spawn(move || {
            let mut retry = PAUSE;
            while document.scheduler.wait_until_due() {
                if document.save_all().is_ok() {
                    retry = PAUSE;
                } else if document.is_followed() || !document.state().drafts.is_empty() {
                    document.schedule_save(When::In(retry));
                    retry = LONGEST_RETRY.min(retry * 2);
                }
            }
        });
    }

    /// A failure is also shown on the document, once, until a later try works.
    pub fn save_all(&self) -> Result<(), Error> {
        let saved = self.save(|history_store, pending| {
            history_store.save_words(pending)?;
            history_store.save_versions(pending, None)?;
            history_store.save_caches(pending)
        });
        let problem = saved.as_ref().err().map(ToString::to_string);
        if self.state().storage_problem != problem {
            match &saved {
                Ok(()) => tracing::info!(document = %self.id, "the data folder can be written again"),
                Err(error) => tracing::error!(document = %self.id, error = variant_of(error), "a save failed"),
            }
            self.update(|state| state.storage_problem = problem);
        }
        saved
    }

    /// Returns once every text that something points to is on disk.
    pub fn save_versions(&self, verdict: Option<(&Verdict, &Arc<Document>)>) -> Result<(), Error> {
        self.save(|history_store, pending| history_store.save_versions(pending, verdict))
    }

    fn save(&self, write: impl FnOnce(&mut HistoryStore, &PendingWrites) -> Result<(), Error>) -> Result<(), Error> {
        let mut history_store = self.history_store();
        let pending = PendingWrites::of(&self.state());
        let written = guarded(|| write(&mut history_store, &pending)).flatten();
        if written.is_ok() {
            let is_stored = |text: &Arc<Document>| {
                pending.unsaved_versions.iter().any(|unsaved| Arc::ptr_eq(&unsaved.document, text))
            };
            self.state().unsaved_versions.retain(|unsaved| !is_stored(&unsaved.document));
        }
        for message in history_store.take_messages() {
            self.services.send(Event::Problem(message));
        }
        written
    }
}
