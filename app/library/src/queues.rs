//! Jobs that run on other threads, in order within a lane and side by side across lanes.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use crate::error::Error;

type Job = Box<dyn FnOnce() + Send>;

/// How long a lane's thread waits for more. Each new thread may get a heap of its own, which keeps what it has freed.
const LINGER: Duration = Duration::from_secs(2);

/// A lane has a thread only while it has work, and a moment longer.
pub struct Queues<Lane>(Arc<Shared<Lane>>);

#[derive(Default)]
struct Backlog {
    jobs: VecDeque<Job>,
    is_running: bool,
}

struct Shared<Lane> {
    /// For each lane that has a thread.
    lanes: Mutex<HashMap<Lane, Backlog>>,
    changed: Condvar,
    on_panic: Box<dyn Fn() + Send + Sync>,
}

/// Turns a panic into an error, so that one bug costs one job.
pub fn guarded<T>(job: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(job)).map_err(|_| Error::Panicked)
}

impl<Lane: Clone + Eq + Hash + Send + 'static> Queues<Lane> {
    pub fn new(on_panic: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(Shared { lanes: Mutex::default(), changed: Condvar::new(), on_panic: Box::new(on_panic) }))
    }

    pub fn push(&self, lane: Lane, job: impl FnOnce() + Send + 'static) {
        let mut lanes = self.0.lanes.lock();
        let has_thread = lanes.contains_key(&lane);
        lanes.entry(lane.clone()).or_default().jobs.push_back(Box::new(job));
        drop(lanes);
        if has_thread {
            self.0.changed.notify_all();
        } else {
            let shared = self.0.clone();
            std::thread::spawn(move || shared.run(&lane));
        }
    }

    /// Returns once no lane has work.
    pub fn wait_until_idle(&self) {
        let has_work = |backlog: &Backlog| backlog.is_running || !backlog.jobs.is_empty();
        self.0.changed.wait_while(&mut self.0.lanes.lock(), |lanes| lanes.values().any(has_work));
    }
}

impl<Lane: Eq + Hash> Shared<Lane> {
    fn run(&self, lane: &Lane) {
        while let Some(job) = self.next_in(lane) {
            if guarded(job).is_err() {
                (self.on_panic)();
            }
        }
    }

    fn next_in(&self, lane: &Lane) -> Option<Job> {
        let deadline = Instant::now() + LINGER;
        let mut lanes = self.lanes.lock();
        lanes.get_mut(lane)?.is_running = false;
        self.changed.notify_all();
        loop {
            let backlog = lanes.get_mut(lane)?;
            if let Some(job) = backlog.jobs.pop_front() {
                backlog.is_running = true;
                return Some(job);
            } else if Instant::now() >= deadline {
                lanes.remove(lane);
                return None;
            }
            self.changed.wait_until(&mut lanes, deadline);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_panic_is_reported_and_later_jobs_run_in_order() {
        let (sender, done) = mpsc::channel();
        let reporter = sender.clone();
        let queues = Queues::new(move || reporter.send("panic").unwrap());

        queues.push(1, || panic!("on purpose"));
        for name in ["first", "second"] {
            let sender = sender.clone();
            queues.push(1, move || sender.send(name).unwrap());
        }
        queues.wait_until_idle();

        assert_eq!(done.try_iter().collect::<Vec<_>>(), ["panic", "first", "second"]);
    }

    #[test]
    fn a_blocked_lane_holds_up_no_other() {
        let (unblock, blocked) = mpsc::channel();
        let (sender, done) = mpsc::channel();
        let queues = Queues::new(|| ());

        queues.push(1, move || sender.send(blocked.recv_timeout(std::time::Duration::from_secs(30))).unwrap());
        queues.push(2, move || unblock.send(()).unwrap());

        assert_eq!(done.recv().unwrap(), Ok(()));
    }
}
