//! When a document's part of the data folder is to be written next.

use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

/// However often a file is saved, its versions are stored no closer together than this.
pub const PAUSE: Duration = Duration::from_secs(1);
/// A save syncs twice, and on a Mac each sync flushes the whole drive.
const TYPING_PAUSE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub enum When {
    In(Duration),
    AfterTyping,
    /// At once, unless the last save was less than a pause ago.
    AfterChange,
}

#[derive(Default)]
pub struct SaveScheduler {
    schedule: Mutex<Schedule>,
    rescheduled: Condvar,
}

#[derive(Default)]
struct Schedule {
    due: Option<Instant>,
    last: Option<Instant>,
    has_thread: bool,
}

impl SaveScheduler {
    pub fn is_scheduled(&self) -> bool {
        self.schedule.lock().has_thread
    }

    /// Returns whether the caller must start the thread that waits for it.
    pub fn schedule(&self, when: When) -> bool {
        let mut schedule = self.schedule.lock();
        let time = match when {
            When::In(delay) => Instant::now() + delay,
            When::AfterTyping => Instant::now() + TYPING_PAUSE,
            When::AfterChange => schedule.last.map_or_else(Instant::now, |last| last + PAUSE),
        };
        schedule.due = Some(schedule.due.map_or(time, |due| due.min(time)));
        self.rescheduled.notify_one();
        !std::mem::replace(&mut schedule.has_thread, true)
    }

    /// Brings forward whatever is scheduled.
    pub fn hurry(&self) {
        let mut schedule = self.schedule.lock();
        if let Some(due) = &mut schedule.due {
            *due = Instant::now();
            self.rescheduled.notify_one();
        }
    }

    /// Returns false if nothing is due any more, and the thread must end then.
    pub fn wait_until_due(&self) -> bool {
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
}
