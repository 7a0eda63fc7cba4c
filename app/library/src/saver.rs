//! When a document's part of the data folder is written, and what happens if that fails.

use std::sync::Arc;
use std::time::{Duration, Instant};

use mindle_document::Document;
use mindle_storage::log::variant_of;
use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::error::Error;
use crate::keeper::{Keeper, ToKeep};
use crate::loaded::LoadedDocument;
use crate::queues::guarded;
use crate::versions::Verdict;

/// However often a file is saved, its versions are stored no closer together than this.
const PAUSE: Duration = Duration::from_secs(1);
/// A save syncs twice, and on a Mac each sync flushes the whole drive.
const TYPING_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_RETRY: Duration = Duration::from_secs(16);

pub struct Saver {
    keeper: Mutex<Keeper>,
    schedule: Mutex<Schedule>,
    rescheduled: Condvar,
}

#[derive(Default)]
struct Schedule {
    due: Option<Instant>,
    last: Option<Instant>,
    has_thread: bool,
}

impl Saver {
    pub fn new(keeper: Keeper) -> Self {
        Self { keeper: Mutex::new(keeper), schedule: Mutex::default(), rescheduled: Condvar::new() }
    }

    pub fn keeper(&self) -> MutexGuard<'_, Keeper> {
        self.keeper.lock()
    }

    pub fn is_scheduled(&self) -> bool {
        self.schedule.lock().has_thread
    }

    pub fn schedule_now(&self, document: &LoadedDocument) {
        self.schedule_at(document, Instant::now());
    }

    /// So that opening a file does not share the processor with it.
    pub fn schedule_soon(&self, document: &LoadedDocument) {
        self.schedule_at(document, Instant::now() + PAUSE);
    }

    pub fn schedule_after_typing(&self, document: &LoadedDocument) {
        self.schedule_at(document, Instant::now() + TYPING_PAUSE);
    }

    pub fn schedule_after_change(&self, document: &LoadedDocument) {
        let last = self.schedule.lock().last;
        self.schedule_at(document, last.map_or_else(Instant::now, |last| last + PAUSE));
    }

    /// Brings forward whatever is scheduled.
    pub fn hurry(&self) {
        let mut schedule = self.schedule.lock();
        if let Some(due) = &mut schedule.due {
            *due = Instant::now();
            self.rescheduled.notify_one();
        }
    }

    /// The thread holds the document, so it stays loaded until it has been saved.
    fn schedule_at(&self, document: &LoadedDocument, time: Instant) {
        let mut schedule = self.schedule.lock();
        schedule.due = Some(schedule.due.map_or(time, |due| due.min(time)));
        self.rescheduled.notify_one();
        if !schedule.has_thread
            && let Some(document) = document.this.upgrade()
        {
            schedule.has_thread = true;
            std::thread::spawn(move || document.saver.run(&document));
        }
    }

    fn run(&self, document: &LoadedDocument) {
        let mut retry = PAUSE;
        while self.wait_until_due() {
            if self.save_all(document).is_ok() {
                retry = PAUSE;
            } else if document.is_followed() || !document.state().drafts.is_empty() {
                self.schedule_at(document, Instant::now() + retry);
                retry = LONGEST_RETRY.min(retry * 2);
            }
        }
    }

    /// Returns false if nothing is due any more.
    fn wait_until_due(&self) -> bool {
        let mut schedule = self.schedule.lock();
        while let Some(due) = schedule.due {
            if Instant::now() >= due {
                schedule.due = None;
                schedule.last = Some(Instant::now());
                return true;
            }
            self.rescheduled.wait_until(&mut schedule, due);
        }
        schedule.has_thread = false;
        false
    }

    /// A failure is also shown on the document, once, until a later try works.
    pub fn save_all(&self, document: &LoadedDocument) -> Result<(), Error> {
        let saved = self.save(document, |keeper, to_keep| {
            keeper.save_words(to_keep)?;
            keeper.save_versions(to_keep, None)?;
            keeper.save_caches(to_keep)
        });
        let problem = saved.as_ref().err().map(ToString::to_string);
        if document.state().storage_problem != problem {
            match &saved {
                Ok(()) => tracing::info!(document = %document.id, "the data folder can be written again"),
                Err(error) => tracing::error!(document = %document.id, error = variant_of(error), "a save failed"),
            }
            document.update(|state| state.storage_problem = problem);
        }
        saved
    }

    /// Returns once every text that something points to is on disk.
    pub fn save_versions(
        &self,
        document: &LoadedDocument,
        verdict: Option<(&Verdict, &Arc<Document>)>,
    ) -> Result<(), Error> {
        self.save(document, |keeper, to_keep| keeper.save_versions(to_keep, verdict))
    }

    fn save(
        &self,
        document: &LoadedDocument,
        write: impl FnOnce(&mut Keeper, &ToKeep) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut keeper = self.keeper();
        let to_keep = ToKeep::of(&document.state());
        let written = guarded(|| write(&mut keeper, &to_keep)).flatten();
        if written.is_ok() {
            let is_stored =
                |text: &Arc<Document>| to_keep.arrivals.iter().any(|arrival| Arc::ptr_eq(&arrival.document, text));
            document.state().arrivals.retain(|arrival| !is_stored(&arrival.document));
        }
        for message in keeper.take_messages() {
            document.library.tell(message);
        }
        written
    }
}
