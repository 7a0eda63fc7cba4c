//! One loaded document: its state behind a lock, and the last view of it, which anyone can take at once.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use mindle_document::VersionId;
use parking_lot::{FairMutex, Mutex, MutexGuard};

use crate::error::Error;
use crate::keeper::Keeper;
use crate::library::Library;
use crate::observer::{DocumentChanged, NotesWritten};
use crate::saver::Saver;
use crate::state::DocumentState;
use crate::versions::Cause;
use crate::view::{DocumentId, FileView};

/// Locks are taken in this order: `turn`, a sidecar's folder or the saver's keeper, `state`, `view`.
///
/// Nobody writes to the disk, or waits for another program, while holding `state`.
pub struct LoadedDocument {
    pub id: DocumentId,
    pub library: Arc<Library>,
    /// Writers queue here.
    pub turn: FairMutex<()>,
    pub saver: Saver,
    pub followers: AtomicUsize,
    /// The symlink that it was opened through.
    pub link: Mutex<Option<PathBuf>>,
    /// While a file is being written it is not read, so that our own write is not taken for someone else's.
    pub text_write: Activity,
    pub notes_write: Activity,
    pub is_catch_up_queued: AtomicBool,
    state: Mutex<DocumentState>,
    view: Mutex<Arc<FileView>>,
    pub this: Weak<Self>,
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
    pub fn new(library: Arc<Library>, mut state: DocumentState, keeper: Keeper) -> Arc<Self> {
        let view = Arc::new(state.view());
        Arc::new_cyclic(|this| Self {
            id: state.id,
            library,
            turn: FairMutex::default(),
            saver: Saver::new(keeper),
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

    /// A text that is in memory, or else a stored one.
    pub fn text_of(&self, version: VersionId) -> Result<String, Error> {
        let known = self.state().texts().find(|text| text.version() == version).cloned();
        match known {
            Some(text) => Ok(text.source().to_owned()),
            None => self.saver.keeper().versions.text(version),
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
                self.saver.schedule_after_change(self);
            }
        }
        self.view()
    }

    pub fn refresh_text(&self, state: &mut DocumentState) {
        if !self.text_write.is_under_way() {
            state.refresh_text(|path| (Cause::Saved, self.library.maker_of(path)));
        }
    }

    /// It takes the locked state, so that views are told in the order in which they were true.
    pub fn publish(&self, state: &mut DocumentState, written: Option<NotesWritten<'_>>) -> Arc<FileView> {
        let view = Arc::new(state.view());
        let is_followed = self.is_followed();
        if is_followed && self.library.has_window() {
            // The diffs are made here, so that the window's thread does not have to.
            if let Some(edit) = &view.edit {
                edit.prepare();
            }
            view.comparison.prepare();
        }
        *self.view.lock() = view.clone();
        if is_followed || written.is_some() {
            self.library.announce(DocumentChanged { view: &view, written });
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
}
