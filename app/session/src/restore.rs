//! Opening again what was open. A file that is slow to come, as from iCloud or behind a prompt, holds up nothing.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use crate::change_sets;
use crate::notice::Notice;
use crate::opener::{Showing, add_folder, open_file};
use crate::opening_guard::OpeningGuard;
use crate::session::{Access, Session};

/// For each, so that the first frame has the tabs. After a slow one the rest get less, since they may all be slow.
const PATIENCE: [Duration; 2] = [Duration::from_millis(600), Duration::from_millis(20)];

enum Kind {
    Folder,
    Tab { is_in_front: bool },
}

pub fn restore(session: &Session) {
    let suspects = session.crash_guard.start();
    let layout = session.layout.saved().unwrap_or_default();
    session.inbox.set_seen(&layout.visits);
    for path in &suspects {
        let problem = format!("Mindle ended while it was opening {path:?}, so that file has been left closed.");
        session.outbox.post(Notice::Failed(format!("{problem} Open it to try again.")));
    }
    let mut wanted: Vec<(PathBuf, Kind)> = Vec::new();
    for window in &layout.windows {
        wanted.extend(window.all_folders().map(|folder| (folder.clone(), Kind::Folder)));
        for path in &window.tabs {
            wanted.push((path.clone(), Kind::Tab { is_in_front: window.active.as_ref() == Some(path) }));
        }
    }
    // A request must have its bar, also if the app ended before its tab was recorded.
    for review in session.agents.reviews.pending().into_iter().filter(|review| !review.needs_allowing) {
        if layout.windows.iter().all(|window| !window.tabs.contains(&review.path)) {
            wanted.push((review.path, Kind::Tab { is_in_front: true }));
        }
    }
    wanted.retain(|(path, kind)| matches!(kind, Kind::Folder) || !suspects.contains(path));

    let mut patience = PATIENCE[0];
    // All at once, since the window starts with the first glimpse, and keeps a place only for what is expected.
    let guards: Vec<_> = wanted.iter().map(|(path, _)| OpeningGuard::new(session, path)).collect();
    for ((path, kind), guard) in wanted.into_iter().zip(guards) {
        let Some(session) = session.me.upgrade() else { return };
        let (running, ended) = mpsc::channel::<()>();
        // On a thread of its own, which quitting does not wait for.
        std::thread::spawn(move || {
            let is_in_front = matches!(kind, Kind::Tab { is_in_front: true });
            if is_in_front && path.is_file() {
                session.crash_guard.enter(&path);
            }
            let glimpse = if is_in_front { session.glimpses.offer(&path, &session.layout) } else { None };
            // The wait below ends when this is dropped, which is at once if there is something to show.
            let running = glimpse.is_none().then_some(running);
            reopen(&session, &path, &kind);
            drop((glimpse, guard, running));
        });
        if ended.recv_timeout(patience) == Err(mpsc::RecvTimeoutError::Timeout) {
            patience = PATIENCE[1];
        }
    }
}

fn reopen(session: &Session, path: &Path, kind: &Kind) {
    let Kind::Tab { is_in_front } = kind else {
        if path.is_dir() {
            add_folder(session, path);
        }
        return;
    };
    // One that the system withholds is not gone, and the person is told.
    let is_there = path.try_exists().unwrap_or(true);
    let path = if is_there { Some(path.to_owned()) } else { session.library.later_path(path) };
    let Some(path) = path.map(|path| session.real_path(&path).unwrap_or(path)) else { return };
    let opened = if path.is_dir() {
        change_sets::open(session, &path, None, Showing::Restored).map(drop)
    } else {
        open_file(session, &path, Showing::Restored, Access::Person).map(drop)
    };
    if let Err(error) = opened {
        session.outbox.post(Notice::Failed(error.to_string()));
    }
    // A tab that is not in front is not drawn, so it is not to blame for the first frame.
    if !is_in_front {
        session.crash_guard.leave(&path);
    }
}
