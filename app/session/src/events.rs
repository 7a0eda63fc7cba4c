//! Passes the library's events on to agents, to hosts and to the window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::{Event, FileView, NotesWritten, StoredNotes};

use crate::notice::Notice;
use crate::opener;
use crate::session::Session;

impl Session {
    /// It writes nothing until it is asked to.
    pub fn new(data_folder: PathBuf) -> Arc<Self> {
        Self::with_listener(data_folder, pass_on)
    }
}

fn pass_on(session: &Session, event: Event<'_>) {
    match event {
        Event::DocumentChanged { view, written } => document_changed(session, view, written),
        Event::IndexChanged { document, notes } => index_changed(session, document, notes),
        Event::PathsChanged(paths) => paths_changed(session, paths),
        Event::Renamed { from, to } => renamed(session, from, to),
        Event::Superseded { document, by } => {
            if let Err(error) = opener::hand_over(session, document, by) {
                session.tell(error.to_string());
            }
        }
        Event::Problem(message) => session.tell(message),
    }
}

fn document_changed(session: &Session, view: &Arc<FileView>, written: Option<NotesWritten<'_>>) {
    let is_indexed = session.library.indexed(&view.path).is_some();
    let is_reachable = written.is_some() && session.is_open_to_agents(&view.path);
    // Under this lock, a tab cannot close between the question and what is made of the answer.
    let open = session.open.lock();
    let tab = open.tab(view.id).map(|_| view);
    let is_open = tab.is_some() || is_indexed || open.lists(&view.path);
    if is_open || is_reachable {
        session.inbox.set_notes(&view.path, Some(&view.stored_notes()));
    }
    if tab.is_some() && !view.is_blank {
        session.inbox.set_present(
            &view.path,
            view.document_problem.is_none().then(|| (view.document.version(), view.document.progress())),
        );
    }
    if (is_open || written.is_some()) && (is_indexed || !session.layout.is_withheld(&view.path)) {
        session.agents.set_notes(&view.path, view.stored_notes(), tab, is_open, written);
    }
    for set in open.sets() {
        set.notes_changed(&view.path);
    }
    drop(open);
    session.hosts.nudge(&view.path, &view.sidecar);
    session.outbox.announce();
}

fn index_changed(session: &Session, document: &Path, notes: Option<&StoredNotes>) {
    let open = session.open.lock();
    for set in open.sets() {
        set.notes_changed(document);
    }
    match notes {
        _ if open.tab_at(document).is_some() => {}
        // A deleted file's notes are still to be dealt with.
        None if open.lists(document) => {}
        Some(stored) => {
            session.inbox.set_notes(document, notes);
            session.agents.set_notes(document, stored.clone(), None, true, None);
        }
        None => {
            session.inbox.set_notes(document, None);
            session.agents.close_document(document, false);
            session.outbox.announce();
        }
    }
}

fn paths_changed(session: &Session, paths: &[PathBuf]) {
    for set in session.open.lock().sets() {
        set.paths_changed(paths);
    }
    session.look_at_seen(paths);
    session.outbox.post(Notice::PathsChanged(paths.to_vec()));
}

fn renamed(session: &Session, from: &Path, to: &Path) {
    tracing::info!(?from, ?to, "renamed");
    session.agents.rename_document(from, to);
    session.inbox.keep_only(|path| path != from);
    session.layout.rename(from, to);
    if let Err(error) = session.agents.reviews.rename(from, to) {
        session.tell(error.to_string());
    }
}
