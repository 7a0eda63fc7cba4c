//! Passes the library's changes on to agents, to hosts and to the window.

use std::path::{Path, PathBuf};

use mindle_library::{DocumentChanged, DocumentId, Maker, Observer, StoredNotes};

use crate::notice::Notice;
use crate::opener;
use crate::session::Session;

impl Observer for Session {
    fn document_changed(&self, DocumentChanged { view, written }: DocumentChanged<'_>) {
        let is_indexed = self.library.indexed(&view.path).is_some();
        // Under this lock, a tab cannot close between the question and what is made of the answer.
        let open = self.open.lock();
        let tab = open.tab(view.id).map(|_| view);
        let is_open = tab.is_some() || is_indexed || open.lists(&view.path);
        if is_open {
            self.inbox.set_notes(&view.path, Some(&view.stored_notes()));
        }
        if tab.is_some() && !view.is_blank {
            self.inbox.set_present(&view.path, view.document_problem.is_none().then(|| view.document.version()));
        }
        if is_open || written.is_some() {
            self.agents.set_notes(&view.path, view.stored_notes(), tab, is_open, written);
        }
        for set in open.sets() {
            set.notes_changed(&view.path);
        }
        drop(open);
        self.hosts.nudge(&view.path, &view.sidecar);
        self.outbox.announce();
    }

    fn index_changed(&self, document: &Path, notes: Option<&StoredNotes>) {
        let open = self.open.lock();
        for set in open.sets() {
            set.notes_changed(document);
        }
        match notes {
            _ if open.tab_at(document).is_some() => {}
            // A deleted file's notes are still to be dealt with.
            None if open.lists(document) => {}
            Some(stored) => {
                self.inbox.set_notes(document, notes);
                self.agents.set_notes(document, stored.clone(), None, true, None);
            }
            None => {
                self.inbox.set_notes(document, None);
                self.agents.close_document(document, false);
                self.outbox.announce();
            }
        }
    }

    fn paths_changed(&self, paths: &[PathBuf]) {
        for set in self.open.lock().sets() {
            set.paths_changed(paths);
        }
        self.look_at_seen(paths);
        self.outbox.post(Notice::PathsChanged(paths.to_vec()));
    }

    fn write_original(&self, copy: &Path, expected: &[u8], bytes: &[u8]) -> Result<bool, String> {
        self.hosts.replace(copy, expected, bytes)
    }

    fn renamed(&self, from: &Path, to: &Path) {
        tracing::info!(?from, ?to, "renamed");
        self.agents.rename_document(from, to);
        self.inbox.keep_only(|path| path != from);
        self.layout.rename(from, to);
        if let Err(error) = self.agents.reviews.rename(from, to) {
            self.problem(error.to_string());
        }
    }

    fn superseded(&self, document: DocumentId, by: &Path) {
        if let Err(error) = opener::hand_over(self, document, by) {
            self.problem(error.to_string());
        }
    }

    fn maker_of(&self, document: &Path) -> Maker {
        self.agents.working_on(document).map_or(Maker::Outside, |agent| Maker::Agent(agent.tag))
    }

    fn problem(&self, message: String) {
        self.outbox.post(Notice::Failed(message));
    }
}
