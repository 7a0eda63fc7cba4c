//! Opening tabs and folders.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use mindle_library::{DocumentHandle, DocumentId, FileView};
use mindle_review::Review;
use mindle_sources::{Origin, Progress};

use crate::closing::{let_go, remove_tab};
use crate::error::Error;
use crate::notice::Notice;
use crate::session::{Access, Session};

/// Whether a tab that opens comes to the front.
#[derive(Clone, Copy, PartialEq)]
pub enum Showing {
    InFront,
    /// Unless the person is typing, or is in another review.
    UnlessBusy,
    /// The window has its own record of which tab was in front.
    Restored,
}

pub fn open_file(session: &Session, path: &Path, showing: Showing, access: Access) -> Result<DocumentHandle, Error> {
    let real = session.real_path(path)?;
    let is_new = session.open.lock().tab_at(&real).is_none();
    if is_new {
        session.crash_guard.enter(&real);
    }
    let _glimpse =
        if is_new && showing == Showing::InFront { session.glimpses.offer(&real, &session.layout) } else { None };
    session.glimpses.wait_until_drawn(&real);
    let document = load(session, &real, access).inspect_err(|_| session.crash_guard.leave(&real))?;
    match access {
        Access::Agent(agent) => session.withhold_if_foreign(agent, &real),
        Access::Person if showing == Showing::InFront => session.release(&real),
        Access::Person => {}
    }
    let followed = document.clone().follow(path.is_symlink().then(|| path.to_owned()));
    add_tab(session, Review::of_file(followed), showing);
    tracing::info!(document = %document.id(), path = ?real, "opened");
    Ok(document)
}

pub fn add_tab(session: &Session, review: Arc<Review>, showing: Showing) {
    let document = DocumentHandle::clone(&review.document);
    let awaited: Vec<_> = session.agents.reviews.pending().into_iter().map(|review| review.path).collect();
    let mut open = session.open.lock();
    open.add_tab(review.clone());
    let is_unasked = showing == Showing::UnlessBusy && open.focus.document.is_some_and(|front| front != document.id());
    let is_shown = match showing {
        Showing::InFront => true,
        Showing::UnlessBusy => !is_unasked || !(open.focus.is_typing || open.is_in_review(&awaited)),
        Showing::Restored => false,
    };
    if is_shown {
        open.focus.document = Some(document.id());
    }
    drop(open);
    document.announce();
    if is_shown {
        session.outbox.post(Notice::ShowTab { document: document.id(), is_unasked });
    }
}

fn load(session: &Session, real: &Path, access: Access) -> Result<DocumentHandle, Error> {
    let document = session.library.load_to_keep(real)?;
    let view = access.admit(&document.view())?;
    match view.document_problem.clone() {
        Some(problem) => Err(mindle_library::Error::Unavailable(problem).into()),
        None if view.is_blank => Err(mindle_library::Error::reading(real, ErrorKind::IsADirectory.into()).into()),
        None => Ok(document),
    }
}

pub fn open_any(session: &Session, path: &Path) -> Result<Option<Arc<FileView>>, Error> {
    if !path.is_dir() {
        return Ok(Some(open_file(session, path, Showing::InFront, Access::Person)?.view()));
    }
    let folder = session.real_path(path)?;
    folder.read_dir().map_err(|cause| mindle_library::Error::reading(path, cause))?;
    add_folder(session, &folder);
    session.layout.note_folder(&folder);
    session.outbox.post(Notice::ShowFolder(folder));
    Ok(None)
}

pub fn open_origin(session: &Session, origin: &Origin, progress: &Arc<Progress>) -> Result<Arc<FileView>, Error> {
    let copy = match origin {
        Origin::Web(url) => session.copies.download(url, progress)?,
        Origin::Remote(remote) => session.hosts.connect(remote, progress)?,
    };
    let opened = open_file(session, &copy, Showing::InFront, Access::Person);
    if opened.is_err() {
        session.hosts.release(&copy);
    }
    Ok(opened?.view())
}

pub fn add_folder(session: &Session, folder: &Path) {
    let mut open = session.open.lock();
    if !open.folders.iter().any(|known| known == folder) {
        open.folders.push(folder.to_owned());
    }
    drop(open);
    session.library.open_project(folder);
    session.record_turns_in(folder);
    session.look_at_seen(&[folder.to_owned()]);
}

/// Gives the tab of `old` to the file at `path`.
pub fn hand_over(session: &Session, old: DocumentId, path: &Path) -> Result<(), Error> {
    let is_in_front = session.open.lock().focus.document == Some(old);
    let old_path = session.open.lock().tab(old).map(|tab| tab.path());
    // A link that has come to lead elsewhere gives no consent.
    let is_withheld = old_path.is_some_and(|old_path| session.layout.is_withheld(&old_path));
    if is_withheld {
        session.layout.set_withheld(&session.real_path(path)?, true);
    }
    let is_in_front = is_in_front && !is_withheld;
    open_file(session, path, if is_in_front { Showing::InFront } else { Showing::Restored }, Access::Person)?;
    match remove_tab(session, old) {
        Some(closed) => let_go(session, closed),
        None => Ok(()),
    }
}
