//! Notices changes on disk. Editors save by renaming, so folders are watched rather than files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Weak;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use mindle_sidecar::path_beside;
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::session::Session;

/// A save is several events, which are read as one.
const SETTLE: Duration = Duration::from_millis(15);
/// A file that has just become empty is most likely being rewritten.
const SETTLE_WHEN_EMPTY: Duration = Duration::from_millis(200);
/// For files that are missing, or in folders that the system cannot watch.
const POLL: Duration = Duration::from_millis(250);

enum Signal {
    Changed(Vec<PathBuf>),
    /// The system has lost track, so anything may have changed.
    Rescan,
    Rewatch,
}

pub struct Watcher(Sender<Signal>);

impl Watcher {
    pub fn start(session: Weak<Session>) -> Self {
        let (sender, signals) = mpsc::channel();
        let events = sender.clone();
        std::thread::spawn(move || {
            let forward = move |event: notify::Result<notify::Event>| {
                let changed = event.ok().filter(|event| !event.need_rescan());
                let _ = events.send(changed.map_or(Signal::Rescan, |event| Signal::Changed(event.paths)));
            };
            let system = RecommendedWatcher::new(forward, Config::default().with_event_kinds(EventKindMask::CORE)).ok();
            Watch { session, signals, system, folders: HashSet::new(), is_polling: false }.run();
        });
        Self(sender)
    }

    /// To be called when a file has been opened or closed.
    pub fn rewatch(&self) {
        let _ = self.0.send(Signal::Rewatch);
    }
}

struct Watch {
    session: Weak<Session>,
    signals: Receiver<Signal>,
    system: Option<RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    is_polling: bool,
}

/// The paths whose change means that a file must be read again. The document's own comes first.
struct Interest {
    serial: u64,
    paths: Vec<PathBuf>,
    is_missing: bool,
    has_text: bool,
}

impl Watch {
    fn run(mut self) {
        while let Some(signals) = self.next_signals() {
            let Some(session) = self.session.upgrade() else { return };
            let mut changed = HashSet::new();
            for signal in signals {
                match signal {
                    Signal::Changed(paths) => changed.extend(paths),
                    Signal::Rescan => changed.extend(self.folders.iter().cloned()),
                    Signal::Rewatch => {}
                }
            }
            // A folder that was deleted or moved has taken its watch with it.
            self.unwatch(|folder| changed.contains(folder));

            let interests = interests(&session);
            let watched_before = self.folders.clone();
            self.watch(&interests);
            let is_touched =
                |path: &PathBuf| changed.contains(path) || !path.parent().is_some_and(|it| watched_before.contains(it));
            let stale: Vec<_> =
                interests.iter().filter(|it| it.is_missing || it.paths.iter().any(is_touched)).collect();
            if stale.iter().any(|it| it.has_text && it.paths[0].metadata().is_ok_and(|file| file.len() == 0)) {
                std::thread::sleep(SETTLE_WHEN_EMPTY);
            }
            stale.iter().for_each(|interest| session.sync(interest.serial));
            self.is_polling |= self::interests(&session).iter().any(|interest| interest.is_missing);
        }
    }

    /// Sleeps until something happens or it is time to poll, then gathers what follows closely.
    fn next_signals(&self) -> Option<Vec<Signal>> {
        let first = match self.signals.recv_timeout(if self.is_polling { POLL } else { Duration::MAX }) {
            Err(RecvTimeoutError::Disconnected) => return None,
            received => received.ok(),
        };
        let settled = Instant::now() + SETTLE;
        let rest =
            std::iter::from_fn(|| self.signals.recv_timeout(settled.checked_duration_since(Instant::now())?).ok());
        Some(first.into_iter().chain(rest).collect())
    }

    fn watch(&mut self, interests: &[Interest]) {
        let wanted: HashSet<_> = interests.iter().flat_map(|it| &it.paths).filter_map(|path| path.parent()).collect();
        self.unwatch(|folder| !wanted.contains(folder));
        for folder in wanted.iter().filter(|folder| !self.folders.contains(**folder)).collect::<Vec<_>>() {
            if self.system.as_mut().is_some_and(|system| system.watch(folder, RecursiveMode::NonRecursive).is_ok()) {
                self.folders.insert(folder.to_path_buf());
            }
        }
        self.is_polling = self.folders.len() < wanted.len() || interests.iter().any(|interest| interest.is_missing);
    }

    fn unwatch(&mut self, is_done: impl Fn(&Path) -> bool) {
        for folder in self.folders.extract_if(|folder| is_done(folder)) {
            let _ = self.system.as_mut().map(|system| system.unwatch(&folder));
        }
    }
}

fn interests(session: &Session) -> Vec<Interest> {
    let (views, links) = {
        let state = session.state();
        (state.views.clone(), state.links.clone())
    };
    let interests = views.into_iter().map(|(serial, view)| {
        let sidecar = path_beside(&view.path);
        // Events name a folder by its real path.
        let link =
            links.get(&serial).and_then(|link| Some(link.parent()?.canonicalize().ok()?.join(link.file_name()?)));
        let paths = [Some(view.path.clone()), sidecar.canonicalize().ok(), Some(sidecar), link];
        Interest {
            serial,
            paths: paths.into_iter().flatten().collect(),
            is_missing: view.document_problem.is_some(),
            has_text: !view.document.source().is_empty(),
        }
    });
    interests.collect()
}
