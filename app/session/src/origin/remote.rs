//! The thread that follows a file on another host for as long as it has a tab, connecting again when it must.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::mirror::Mirror;
use super::sftp::{Failure, Link};
use super::{CANCELLED, Origin, Progress, Remote};
use crate::error::Error;
use crate::session::{Opener, Session};
use crate::state::State;

/// SFTP tells of no changes, so the host is asked this often.
const POLL: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const LAST_ROUND: Duration = Duration::from_secs(3);
const GLANCE: Duration = Duration::from_millis(50);

struct Follower {
    session: Arc<Session>,
    remote: Remote,
    copy: PathBuf,
    mirror: Option<Mirror>,
}

impl Session {
    /// Gives the notes that were made just before quitting a moment to reach their hosts.
    pub fn finish_sending(&self) {
        let deadline = Instant::now() + LAST_ROUND;
        self.change_state(|state| state.is_quitting = true);
        while self.state().links_to_hosts.values().any(Option::is_none) && Instant::now() < deadline {
            std::thread::sleep(GLANCE);
        }
    }

    /// If the host cannot be reached, a copy from before opens instead and says so.
    pub(super) fn open_remote(self: &Arc<Self>, remote: &Remote, progress: &Arc<Progress>) -> Result<(), Error> {
        let origin = Origin::Remote(remote.clone());
        let copy = origin.claim(&self.data, remote.name())?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|cause| origin.failure(cause))?;
        let is_followed = self.change_state(|state| {
            let is_followed = state.links_to_hosts.contains_key(&copy);
            state.links_to_hosts.entry(copy.clone()).or_default();
            is_followed
        });
        if is_followed {
            return self.open(&copy, Opener::Person).map(drop);
        }
        let mut follower = Follower { session: self.clone(), remote: remote.clone(), copy, mirror: None };
        let ((opened, on_opened), progress) = (mpsc::channel(), progress.clone());
        std::thread::spawn(move || {
            runtime.block_on(async {
                match follower.open(&progress).await {
                    Ok(()) => drop(opened.send(Ok(()))),
                    Err(error) => {
                        follower.session.change_state(|state| state.links_to_hosts.remove(&follower.copy));
                        return drop((follower, opened.send(Err(error))));
                    }
                }
                follower.follow().await;
            })
        });
        on_opened.recv().map_err(|cause| origin.failure(cause))?
    }
}

impl Follower {
    async fn open(&mut self, progress: &Progress) -> Result<(), Error> {
        let origin = Origin::Remote(self.remote.clone());
        let cancelled = async {
            while !progress.is_cancelled() {
                tokio::time::sleep(GLANCE).await;
            }
        };
        let problem = tokio::select! {
            problem = self.catch_up(progress) => problem,
            () = cancelled => return Err(origin.failure(CANCELLED)),
        };
        match problem.filter(|_| !self.copy.exists()) {
            Some(cause) => Err(origin.failure(cause)),
            None => self.session.open(&self.copy, Opener::Person).map(drop),
        }
    }

    async fn follow(mut self) {
        let (mut changes, mut pause) = (self.session.subscribe(), POLL);
        loop {
            let notes = self.notes();
            // Taken first, so that the notes made just before a tab closes still go up.
            let is_last = notes.is_none();
            if self.mirror.is_some() || !is_last {
                self.catch_up(&Progress::default()).await;
            }
            if is_last && self.leave() {
                return;
            }
            pause = if self.mirror.is_some() { POLL } else { (pause * 2).min(LONGEST_PAUSE) };
            let has_news = async { while self.notes() == notes && changes.changed().await.is_ok() {} };
            let _ = tokio::time::timeout(pause, has_news).await;
        }
    }

    /// Stands for the notes as they are now, or is `None` once the tab has closed.
    fn notes(&self) -> Option<usize> {
        let state = self.session.state();
        Some(Arc::as_ptr(&state.views[&self.tab(&state)?].sidecar).addr())
    }

    fn tab(&self, state: &State) -> Option<u64> {
        state.serial_of(&self.copy).filter(|serial| state.tabs.contains(serial) && !state.is_quitting)
    }

    /// Returns false if the file has been opened again meanwhile.
    fn leave(&self) -> bool {
        let state = &mut self.session.state();
        self.tab(state).is_none() && state.links_to_hosts.remove(&self.copy).is_some()
    }

    /// Returns what went wrong, which the window shows too.
    async fn catch_up(&mut self, progress: &Progress) -> Option<String> {
        let round = async {
            let mirror = match &mut self.mirror {
                Some(mirror) => mirror,
                absent => {
                    let link = Link::connect(&self.remote).await?;
                    absent.insert(Mirror::new(link, self.remote.path(), self.copy.clone(), &self.session.data).await?)
                }
            };
            mirror.catch_up(progress).await
        };
        let problem = round.await.err().map(|failure| match failure {
            Failure::File(cause) => cause,
            Failure::Link(cause) => {
                self.mirror = None;
                cause
            }
        });
        if self.session.state().links_to_hosts.get(&self.copy) != Some(&problem) {
            self.session.change_state(|state| state.links_to_hosts.insert(self.copy.clone(), problem.clone()));
        }
        problem
    }
}
