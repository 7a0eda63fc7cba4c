//! Closing tabs and folders.

use std::path::Path;
use std::sync::Arc;

use mindle_agents::{Decision, Verdict};
use mindle_library::DocumentId;
use mindle_review::Review;
use mindle_sidecar::{Id, Timestamp};

use crate::error::Error;
use crate::session::Session;

/// The tab is gone at once. What this returns is to be given to [`let_go`], off the window's thread.
pub fn remove_tab(session: &Session, id: DocumentId) -> Option<Arc<Review>> {
    let path = session.open.lock().tab(id)?.path();
    let is_indexed = session.library.indexed(&path).is_some();
    let mut open = session.open.lock();
    let closed = open.remove_tab(id)?;
    session.agents.close_document(&path, is_indexed);
    session.inbox.keep_only(|path| open.is_open_to_agents(path));
    drop(open);
    session.outbox.announce();
    Some(closed)
}

pub fn let_go(session: &Session, closed: Arc<Review>) -> Result<(), Error> {
    let path = closed.path();
    if session.open.lock().tab_at(&path).is_some() {
        return Ok(());
    }
    session.crash_guard.leave(&path);
    session.release(&path);
    session.hosts.release(&path);
    if let Some(set) = &closed.set {
        set.forget_request();
        set.close();
        if !session.open.lock().folders.contains(&path) {
            session.library.close_project(&path);
            session.agents.close_folder(&path);
        }
    }
    dismiss(session, &path)
}

pub fn close_folder(session: &Session, folder: &Path) {
    session.open.lock().folders.retain(|known| known != folder);
    if session.open.lock().tab_at(folder).is_none() {
        session.library.close_project(folder);
        session.agents.close_folder(folder);
    }
    let open = session.open.lock();
    session.inbox.keep_only(|path| open.is_open_to_agents(path));
    drop(open);
    session.layout.forget_folder(folder);
    session.outbox.announce();
}

pub fn close_any(session: &Session, path: &Path) -> Result<(), Error> {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if session.open.lock().folders.contains(&real) {
        close_folder(session, &real);
        return Ok(());
    }
    let tab = session.open.lock().tab_at(&real);
    match tab.and_then(|tab| remove_tab(session, tab.id())) {
        Some(closed) => let_go(session, closed),
        None => Err(Error::NothingToClose { path: path.to_owned() }),
    }
}

/// Tells whoever awaits a verdict on a path that there will be none.
pub fn dismiss(session: &Session, path: &Path) -> Result<(), Error> {
    let pending = session.agents.reviews.pending();
    let ids: Vec<_> = pending.iter().filter(|review| review.path == path).map(|review| review.id).collect();
    if ids.is_empty() { Ok(()) } else { dismiss_requests(session, &ids) }
}

pub fn dismiss_requests(session: &Session, ids: &[Id]) -> Result<(), Error> {
    let (decision, at) = (Decision::Dismissed, Timestamp::now());
    Ok(session
        .agents
        .reviews
        .answer(ids, &Verdict { decision, message: String::new(), at, version: None, standing: None })?)
}
