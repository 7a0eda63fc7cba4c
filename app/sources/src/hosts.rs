//! Files on other hosts. Each is followed by a thread for as long as it is wanted, connecting again when it must.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use mindle_sidecar::Sidecar;
use mindle_storage::DataFolder;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::error::CANCELLED;
use crate::mirror::Mirror;
use crate::sftp::{Failure, Link};
use crate::{Copies, Error, Origin, Progress, Remote};

/// SFTP tells of no changes, so the host is asked this often.
const POLL: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const LAST_ROUND: Duration = Duration::from_secs(3);
const GLANCE: Duration = Duration::from_millis(50);

const NOT_CONNECTED: &str = "Mindle is not connected to its host. Connect, and try again.";

/// For each copy that is being kept in step with its host: what is in the way of that, if anything is.
pub type LinkStates = HashMap<PathBuf, Option<String>>;

pub struct Hosts(Arc<Shared>);

struct Shared {
    copies: Copies,
    followed: Mutex<HashMap<PathBuf, Followed>>,
    is_quitting: AtomicBool,
    on_change: Box<dyn Fn() + Send + Sync>,
}

/// A new text for the file on the host.
struct Edit {
    expected: Vec<u8>,
    bytes: Vec<u8>,
    done: mpsc::Sender<Result<bool, String>>,
}

struct Followed {
    edits: Vec<Edit>,
    is_wanted: bool,
    problem: Option<String>,
    /// The notes as they were when the follower was last woken for them.
    notes: Arc<Sidecar>,
    wake: Arc<Notify>,
}

impl Hosts {
    /// `on_change` is called, from any thread, when [`Hosts::states`] has changed.
    pub fn new(data: DataFolder, on_change: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(Shared {
            copies: Copies::new(data),
            followed: Mutex::default(),
            is_quitting: AtomicBool::new(false),
            on_change: Box::new(on_change),
        }))
    }

    /// Returns the path of the file's copy, which is kept in step until it is released.
    ///
    /// If the host cannot be reached, a copy from before will do, and its state says so.
    pub fn connect(&self, remote: &Remote, progress: &Arc<Progress>) -> Result<PathBuf, Error> {
        let origin = Origin::Remote(remote.clone());
        let copy = self.0.copies.claim(&origin, remote.name())?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|cause| Error::transfer(&origin, cause))?;
        let wake = Arc::new(Notify::new());
        {
            let mut followed = self.0.followed.lock();
            if let Some(known) = followed.get_mut(&copy) {
                known.is_wanted = true;
                return Ok(copy);
            }
            let state = Followed {
                edits: Default::default(),
                is_wanted: true,
                problem: None,
                notes: Default::default(),
                wake: wake.clone(),
            };
            followed.insert(copy.clone(), state);
        }
        let follower =
            Follower { shared: self.0.clone(), remote: remote.clone(), copy: copy.clone(), wake, mirror: None };
        let (opened, on_opened) = mpsc::channel();
        let progress = progress.clone();
        std::thread::spawn(move || runtime.block_on(follower.run(&progress, opened)));
        let opened = on_opened.recv().unwrap_or_else(|error| Err(error.to_string()));
        opened.map_err(|cause| Error::transfer(&origin, cause))?;
        Ok(copy)
    }

    /// Sends a copy's notes now, if they are others than last time.
    pub fn nudge(&self, copy: &Path, notes: &Arc<Sidecar>) {
        if let Some(followed) = self.0.followed.lock().get_mut(copy)
            && !Arc::ptr_eq(&followed.notes, notes)
        {
            followed.notes = notes.clone();
            followed.wake.notify_one();
        }
    }

    /// Writes the original, and then the copy. Returns false, with nothing written, if the original is not `expected`.
    pub fn replace(&self, copy: &Path, expected: &[u8], bytes: &[u8]) -> Result<bool, String> {
        let (done, on_done) = mpsc::channel();
        if let Some(followed) = self.0.followed.lock().get_mut(copy) {
            followed.edits.push(Edit { expected: expected.to_owned(), bytes: bytes.to_owned(), done });
            followed.wake.notify_one();
        } else {
            drop(done);
        }
        on_done.recv().unwrap_or_else(|_| Err(NOT_CONNECTED.to_owned()))
    }

    /// Stops following a copy, after one more round.
    pub fn release(&self, copy: &Path) {
        if let Some(followed) = self.0.followed.lock().get_mut(copy) {
            followed.is_wanted = false;
            followed.wake.notify_one();
        }
    }

    pub fn states(&self) -> LinkStates {
        self.0.followed.lock().iter().map(|(copy, followed)| (copy.clone(), followed.problem.clone())).collect()
    }

    /// Ends every [`Hosts::connect`] that is still waiting for its host.
    pub fn cancel_connecting(&self) {
        self.0.is_quitting.store(true, Ordering::Release);
    }

    /// Gives the notes that were made just before quitting a moment to reach their hosts.
    pub fn finish(&self) {
        let deadline = Instant::now() + LAST_ROUND;
        for copy in self.states().keys() {
            self.release(copy);
        }
        while self.states().values().any(Option::is_none) && Instant::now() < deadline {
            std::thread::sleep(GLANCE);
        }
    }
}

struct Follower {
    shared: Arc<Shared>,
    remote: Remote,
    copy: PathBuf,
    wake: Arc<Notify>,
    mirror: Option<Mirror>,
}

impl Follower {
    async fn run(mut self, progress: &Progress, opened: mpsc::Sender<Result<(), String>>) {
        let result = self.open(progress).await;
        let is_open = result.is_ok();
        if !is_open {
            self.mirror = None;
            self.shared.followed.lock().remove(&self.copy);
        }
        if opened.send(result).is_ok() && is_open {
            self.follow().await;
        }
        (self.shared.on_change)();
    }

    async fn open(&mut self, progress: &Progress) -> Result<(), String> {
        let shared = self.shared.clone();
        let cancelled = async {
            while !progress.is_cancelled() && !shared.is_quitting.load(Ordering::Acquire) {
                tokio::time::sleep(GLANCE).await;
            }
        };
        let problem = tokio::select! {
            problem = self.catch_up(progress) => problem,
            () = cancelled => return Err(CANCELLED.to_owned()),
        };
        match problem {
            Some(cause) if !self.copy.exists() => Err(cause),
            _ => Ok(()),
        }
    }

    async fn follow(&mut self) {
        let mut pause = POLL;
        loop {
            // Asked first, so that the notes made just before a tab closes still go up.
            let is_last = !self.is_wanted();
            if self.mirror.is_some() || !is_last {
                self.catch_up(&Progress::default()).await;
            }
            self.write_edits().await;
            if is_last && self.leave() {
                return;
            }
            pause = if self.mirror.is_some() { POLL } else { (pause * 2).min(LONGEST_PAUSE) };
            tokio::select! {
                () = self.wake.notified() => {}
                () = tokio::time::sleep(pause) => {}
            }
        }
    }

    /// An edit is never kept for later, when the person would no longer be looking at what it replaces.
    async fn write_edits(&mut self) {
        let edits = self.shared.followed.lock().get_mut(&self.copy).map(|followed| std::mem::take(&mut followed.edits));
        for edit in edits.into_iter().flatten() {
            let Some(mirror) = &mut self.mirror else { continue };
            let result = match mirror.replace(&edit.expected, &edit.bytes).await {
                Ok(is_written) => Ok(is_written),
                Err(Failure::File(cause)) => Err(cause),
                Err(Failure::Link(cause)) => {
                    self.mirror = None;
                    Err(format!("{cause} The page will show whether it arrived once the host is back."))
                }
            };
            edit.done.send(result).ok();
        }
    }

    fn is_wanted(&self) -> bool {
        self.shared.followed.lock().get(&self.copy).is_some_and(|followed| followed.is_wanted)
    }

    /// Returns false if the file has been opened again meanwhile.
    fn leave(&self) -> bool {
        let mut followed = self.shared.followed.lock();
        if followed.get(&self.copy).is_some_and(|followed| followed.is_wanted) {
            return false;
        }
        followed.remove(&self.copy);
        true
    }

    /// Returns what went wrong, which the window shows too.
    async fn catch_up(&mut self, progress: &Progress) -> Option<String> {
        let problem = match self.round(progress).await {
            Ok(()) => None,
            Err(Failure::File(cause)) => Some(cause),
            Err(Failure::Link(cause)) => {
                self.mirror = None;
                Some(cause)
            }
        };
        let mut followed = self.shared.followed.lock();
        if let Some(state) = followed.get_mut(&self.copy).filter(|state| state.problem != problem) {
            state.problem.clone_from(&problem);
            drop(followed);
            tracing::info!(is_in_step = problem.is_none(), "a link to a host has changed");
            (self.shared.on_change)();
        }
        problem
    }

    async fn round(&mut self, progress: &Progress) -> Result<(), Failure> {
        let mirror = match &mut self.mirror {
            Some(mirror) => mirror,
            absent => {
                let link = Link::connect(&self.remote).await?;
                absent.insert(Mirror::new(link, &self.remote, self.copy.clone(), self.shared.copies.clone()).await?)
            }
        };
        mirror.catch_up(progress).await
    }
}
