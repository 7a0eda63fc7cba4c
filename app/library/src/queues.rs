//! Jobs that run on other threads, in order within a lane and side by side across lanes.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};

use crate::error::Error;

type Job = Box<dyn FnOnce() + Send>;

/// A lane has a thread only while it has work.
pub struct Queues<Lane>(Arc<Shared<Lane>>);

struct Shared<Lane> {
    /// For each busy lane, the jobs behind the one that is running.
    waiting: Mutex<HashMap<Lane, VecDeque<Job>>>,
    lane_ended: Condvar,
    on_panic: Box<dyn Fn() + Send + Sync>,
}

/// Turns a panic into an error, so that one bug costs one job.
pub fn guarded<T>(job: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(job)).map_err(|_| Error::Panicked)
}

impl<Lane: Clone + Eq + Hash + Send + 'static> Queues<Lane> {
    pub fn new(on_panic: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(Shared { waiting: Mutex::default(), lane_ended: Condvar::new(), on_panic: Box::new(on_panic) }))
    }

    pub fn push(&self, lane: Lane, job: impl FnOnce() + Send + 'static) {
        let mut waiting = self.0.waiting.lock();
        let is_running = waiting.contains_key(&lane);
        waiting.entry(lane.clone()).or_default().push_back(Box::new(job));
        drop(waiting);
        if !is_running {
            let shared = self.0.clone();
            std::thread::spawn(move || shared.run(&lane));
        }
    }

    /// Returns once no lane has work.
    pub fn wait_until_idle(&self) {
        let mut waiting = self.0.waiting.lock();
        self.0.lane_ended.wait_while(&mut waiting, |waiting| !waiting.is_empty());
    }
}

impl<Lane: Eq + Hash> Shared<Lane> {
    fn run(&self, lane: &Lane) {
        while let Some(job) = self.next_in(lane) {
            if guarded(job).is_err() {
                (self.on_panic)();
            }
        }
        self.lane_ended.notify_all();
    }

    fn next_in(&self, lane: &Lane) -> Option<Job> {
        let mut waiting = self.waiting.lock();
        let job = waiting.get_mut(lane)?.pop_front();
        if job.is_none() {
            waiting.remove(lane);
        }
        job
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
