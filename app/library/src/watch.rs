//! Notices changes on disk. Editors save by renaming, so folders are watched rather than files.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::error::Error;
use crate::events::Event;
use crate::loaded::LoadedDocument;
use crate::queues::{Queues, guarded};
use crate::registry::Registry;
use crate::relocation;
use crate::view::DocumentId;

/// A save is several events, which are read as one.
const SETTLE: Duration = Duration::from_millis(15);
/// A file that has just become empty is most likely being rewritten.
const SETTLE_WHEN_EMPTY: Duration = Duration::from_millis(200);
/// For files that are missing, or in folders that the system cannot watch.
const POLL: Duration = Duration::from_millis(250);
/// A watch goes along with its folder when one above it is moved, and nothing tells of that.
const IDENTITY_CHECK: Duration = Duration::from_secs(1);
/// A Mac watches a whole tree with one stream. Linux needs a watch for each folder, so ignored ones are left out.
const WATCHES_TREES: bool = cfg!(target_os = "macos");

enum Signal {
    Changed(Vec<PathBuf>),
    /// The system has lost track, so anything may have changed.
    Rescan,
    Rewatch,
}

#[derive(Clone)]
struct Signals(Sender<Signal>);

impl Signals {
    fn send(&self, signal: Signal) {
        if self.0.send(signal).is_err() {
            tracing::debug!("the watcher has ended");
        }
    }
}

/// Returns what is to be called when a file or a project has been opened or closed.
pub fn start(loaded: Weak<Registry>) -> impl Fn() + Send + Sync {
    let (sender, signals) = mpsc::channel();
    let sender = Signals(sender);
    let events = sender.clone();
    std::thread::spawn(move || {
        let forward = move |event: notify::Result<notify::Event>| match event {
            Ok(event) if !event.need_rescan() => events.send(Signal::Changed(event.paths)),
            _ => events.send(Signal::Rescan),
        };
        // Without access events, our own reads wake nobody.
        let system = RecommendedWatcher::new(forward, Config::default().with_event_kinds(EventKindMask::CORE));
        if system.is_err() {
            tracing::warn!("the system cannot watch files, so they are polled");
        }
        let folders =
            WatchedFolders { is_out_of_watches: system.is_err(), system: system.ok(), watches: HashMap::new() };
        let reporter = loaded.clone();
        let catch_ups = Queues::new(move || report_panic(&reporter));
        Watch { loaded, signals, folders, catch_ups, is_polling: false, has_run_out: false }.run();
    });
    move || sender.send(Signal::Rewatch)
}

fn report_panic(loaded: &Weak<Registry>) {
    if let Some(loaded) = loaded.upgrade() {
        loaded.services.send(Event::Problem(Error::Panicked.to_string()));
    }
}

fn announce_paths(loaded: &Registry, changed: &HashSet<PathBuf>) {
    let in_projects = loaded.services.index.not_ignored(changed);
    if !in_projects.is_empty() {
        loaded.services.send(Event::PathsChanged(&in_projects));
    }
}

struct Watch {
    loaded: Weak<Registry>,
    signals: Receiver<Signal>,
    folders: WatchedFolders,
    catch_ups: Queues<DocumentId>,
    is_polling: bool,
    /// The person has been told that some folders have no watch.
    has_run_out: bool,
}

impl Watch {
    fn run(mut self) {
        while let Some(signals) = self.next_signals() {
            let Some(loaded) = self.loaded.upgrade() else { return };
            if guarded(|| self.handle(&loaded, signals)).is_err() {
                report_panic(&self.loaded);
            }
        }
    }

    /// Sleeps until something happens or it is time to look, then gathers what follows closely.
    fn next_signals(&self) -> Option<Vec<Signal>> {
        let mut signals = match self.signals.recv_timeout(if self.is_polling { POLL } else { IDENTITY_CHECK }) {
            Ok(first) => vec![first],
            Err(RecvTimeoutError::Timeout) => return Some(Vec::new()),
            Err(RecvTimeoutError::Disconnected) => return None,
        };
        let settled = Instant::now() + SETTLE;
        while let Some(left) = settled.checked_duration_since(Instant::now())
            && let Ok(signal) = self.signals.recv_timeout(left)
        {
            signals.push(signal);
        }
        Some(signals)
    }

    fn handle(&mut self, loaded: &Arc<Registry>, signals: Vec<Signal>) {
        let mut changed = HashSet::new();
        let mut must_rewatch = self.is_polling;
        for signal in signals {
            match signal {
                Signal::Changed(paths) => changed.extend(paths),
                Signal::Rescan => changed.extend(self.folders.watches.keys().cloned()),
                Signal::Rewatch => must_rewatch = true,
            }
        }
        // A project's files are known by the spelling that they have on the disk.
        let accented = changed.iter().filter(|path| !path.as_os_str().is_ascii());
        let respelt: Vec<_> = accented.filter_map(|path| path.canonicalize().ok()).collect();
        changed.extend(respelt);
        let documents: Vec<_> = loaded.followed().into_iter().map(Interest::of).collect();
        let roots = loaded.services.index.roots();
        let anchors = documents.iter().flat_map(Interest::folders).chain(roots.iter().map(PathBuf::as_path));
        changed.extend(anchors.filter(|folder| self.folders.has_lost(folder)).map(Path::to_owned));

        // A folder that was deleted or moved has taken its watches with it.
        let lost: Vec<_> = changed.iter().filter(|path| self.folders.watches.contains_key(*path)).collect();
        must_rewatch |= !lost.is_empty() || documents.iter().any(|document| !self.folders.covers(document));
        self.folders.unwatch(|folder| lost.iter().any(|above| folder.starts_with(above)));
        let stale: Vec<_> = documents
            .iter()
            .filter(|document| document.is_touched(&changed) || !self.folders.covers(document))
            .collect();

        announce_paths(loaded, &changed);
        must_rewatch |= loaded.services.index.update(&|path| loaded.is_writing_notes(path), &changed);
        while must_rewatch {
            // What happened in a folder before its watch began is looked for now, and may bring more folders.
            let new_folders = self.watch(loaded, &documents, &roots);
            must_rewatch = loaded.services.index.update(&|path| loaded.is_writing_notes(path), &new_folders);
            announce_paths(loaded, &new_folders);
            if !must_rewatch {
                let is_whole =
                    project_folders(loaded, &roots).iter().all(|folder| self.folders.watches.contains_key(folder));
                loaded.services.index.set_watched(if is_whole { roots.clone() } else { BTreeSet::new() });
            }
        }
        if self.folders.is_out_of_watches && !self.has_run_out {
            self.has_run_out = true;
            loaded.services.send(Event::Problem(
                "The system has run out of file watches, so some changes will be seen only when you come back to this \
                 window. Close a folder, or raise fs.inotify.max_user_watches."
                    .to_owned(),
            ));
        }
        self.is_polling = documents.iter().any(|document| document.is_missing || !self.folders.covers(document))
            || roots.iter().any(|root| !root.exists());
        for interest in stale {
            self.catch_up(interest.document.clone());
        }
    }

    /// Returns the topmost of the projects' folders that had no watch before.
    fn watch(&mut self, loaded: &Registry, documents: &[Interest], roots: &BTreeSet<PathBuf>) -> HashSet<PathBuf> {
        let projects = project_folders(loaded, roots);
        let own: BTreeSet<_> = documents.iter().flat_map(Interest::folders).collect();
        self.folders.unwatch(|folder| !own.contains(folder) && !projects.contains(folder));
        // Open files come first, since the system may run out of watches.
        for (folder, watch) in &mut self.folders.watches {
            watch.is_for_project &= projects.contains(folder);
        }
        for folder in own.into_iter().filter(|folder| !projects.contains(*folder) || !WATCHES_TREES) {
            self.folders.watch(folder, RecursiveMode::NonRecursive);
        }
        let mode = if WATCHES_TREES { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        let mut new_folders: HashSet<PathBuf> = HashSet::new();
        for folder in &projects {
            if self.folders.watch_for_project(folder, mode)
                && !folder.ancestors().any(|above| new_folders.contains(above))
            {
                new_folders.insert(folder.clone());
            }
        }

        new_folders
    }

    /// On a thread for that document, so that a slow file holds up no other.
    fn catch_up(&self, document: Arc<LoadedDocument>) {
        if document.is_catch_up_queued.swap(true, Ordering::AcqRel) {
            return;
        }
        let loaded = self.loaded.clone();
        self.catch_ups.push(document.id, move || {
            let view = document.view();
            if !view.document.source().is_empty() && view.path.metadata().is_ok_and(|file| file.len() == 0) {
                std::thread::sleep(SETTLE_WHEN_EMPTY);
            }
            document.is_catch_up_queued.store(false, Ordering::Release);
            if let Some(loaded) = loaded.upgrade() {
                relocation::catch_up(&loaded, &document);
            }
            if document.view().document_problem.is_some() != view.document_problem.is_some() {
                document.services.rewatch();
            }
        });
    }
}

fn project_folders(loaded: &Registry, roots: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let mut folders = roots.clone();
    if !WATCHES_TREES {
        folders.extend(loaded.services.index.folders());
    }
    folders
}

/// A followed document, and the paths whose change means that it must be read again.
struct Interest {
    document: Arc<LoadedDocument>,
    paths: Vec<PathBuf>,
    is_missing: bool,
}

impl Interest {
    fn of(document: Arc<LoadedDocument>) -> Self {
        let view = document.view();
        let link = document.link.lock().clone();
        let mut paths = vec![view.path.clone()];
        paths.extend(view.sidecar_link.clone());
        paths.extend(link.iter().chain([&view.sidecar_path]).filter_map(|path| in_real_folder(path)));
        Self { document, paths, is_missing: view.document_problem.is_some() && !view.is_blank }
    }

    fn folders(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().filter_map(|path| path.parent())
    }

    fn is_touched(&self, changed: &HashSet<PathBuf>) -> bool {
        // FSEvents may spell an accent in another normal form, and to look at a file that has not changed costs little.
        let has_accents = |path: &PathBuf| !path.as_os_str().is_ascii();
        let may_be_respelt = self.paths.iter().any(has_accents) && changed.iter().any(has_accents);
        self.is_missing || may_be_respelt || self.paths.iter().any(|path| changed.contains(path))
    }
}

/// Events name a folder by its real path.
fn in_real_folder(path: &Path) -> Option<PathBuf> {
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

struct WatchedFolders {
    system: Option<RecommendedWatcher>,
    watches: HashMap<PathBuf, FolderWatch>,
    is_out_of_watches: bool,
}

struct FolderWatch {
    /// Its device and inode when the watch began.
    identity: Option<(u64, u64)>,
    is_for_project: bool,
}

impl WatchedFolders {
    fn covers(&self, interest: &Interest) -> bool {
        interest.folders().all(|folder| self.watches.contains_key(folder))
    }

    /// Whether another folder, or none, is now where a watched one was.
    fn has_lost(&self, folder: &Path) -> bool {
        self.watches.get(folder).is_some_and(|watch| watch.identity != identity_of(folder))
    }

    fn watch(&mut self, folder: &Path, mode: RecursiveMode) {
        if self.watches.contains_key(folder) {
            return;
        }
        let identity = identity_of(folder);
        match self.system.as_mut().map(|system| system.watch(folder, mode)) {
            Some(Ok(())) => {
                self.watches.insert(folder.to_owned(), FolderWatch { identity, is_for_project: false });
            }
            Some(Err(error)) => self.is_out_of_watches |= matches!(error.kind, notify::ErrorKind::MaxFilesWatch),
            None => {}
        }
    }

    /// Returns whether a project's watch on it begins now.
    fn watch_for_project(&mut self, folder: &Path, mode: RecursiveMode) -> bool {
        if self.watches.get(folder).is_some_and(|watch| watch.is_for_project) {
            return false;
        }
        if mode == RecursiveMode::Recursive {
            self.unwatch(|watched| watched == folder);
        }
        self.watch(folder, mode);
        let Some(watch) = self.watches.get_mut(folder) else { return false };
        watch.is_for_project = true;
        true
    }

    fn unwatch(&mut self, is_done: impl Fn(&Path) -> bool) {
        for (folder, _) in self.watches.extract_if(|folder, _| is_done(folder)) {
            // The system has dropped the watch of a folder that is gone by itself.
            if self.system.as_mut().is_some_and(|system| system.unwatch(&folder).is_err()) {
                tracing::debug!("a watch had ended already");
            }
        }
    }
}

fn identity_of(folder: &Path) -> Option<(u64, u64)> {
    let metadata = folder.metadata().ok()?;
    Some((metadata.dev(), metadata.ino()))
}
