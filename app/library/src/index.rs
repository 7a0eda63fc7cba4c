//! Which notes each open project has. It is read from the sidecars, which remain the truth, and loads no document.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_sidecar::{Store, document_of, path_beside};
use mindle_storage::DataFolder;
use parking_lot::Mutex;

use crate::events::{Event, Listener};
use crate::notes_file::StoredNotes;
use crate::scan::{MAX_FILES, scan};
use crate::view::FileView;

/// Whether the library itself is writing the notes of the file at a path.
type IsWriting<'a> = &'a dyn Fn(&Path) -> bool;

pub struct Index {
    data: DataFolder,
    listener: Listener,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    roots: BTreeSet<PathBuf>,
    /// Under the roots, without those that git ignores.
    folders: BTreeSet<PathBuf>,
    notes: BTreeMap<PathBuf, StoredNotes>,
    /// The roots that have been read and have a watch on every folder, so that nothing has to be looked for.
    watched_roots: BTreeSet<PathBuf>,
    unread_roots: BTreeSet<PathBuf>,
    too_large: BTreeSet<PathBuf>,
}

impl State {
    fn covers(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
    }
}

impl Index {
    pub fn new(data: DataFolder, listener: Listener) -> Self {
        Self { data, listener, state: Mutex::default() }
    }

    /// It is read by the watcher, or by whoever asks first.
    pub fn open(&self, root: &Path) {
        let mut state = self.state.lock();
        if state.roots.insert(root.to_owned()) {
            state.unread_roots.insert(root.to_owned());
        }
    }

    pub fn has_read_all(&self) -> bool {
        self.state.lock().unread_roots.is_empty()
    }

    pub fn close(&self, root: &Path) {
        let mut state = self.state.lock();
        state.roots.remove(root);
        state.watched_roots.remove(root);
        state.unread_roots.remove(root);
        let roots = state.roots.clone();
        let is_covered = |path: &Path| roots.iter().any(|root| path.starts_with(root));
        state.folders.retain(|folder| is_covered(folder));
        for (path, _) in state.notes.extract_if(.., |path, _| !is_covered(path)) {
            self.announce(&path, None);
        }
    }

    pub fn roots(&self) -> BTreeSet<PathBuf> {
        self.state.lock().roots.clone()
    }

    pub fn folders(&self) -> BTreeSet<PathBuf> {
        self.state.lock().folders.clone()
    }

    /// Those that lie in a folder of a project that git does not ignore, or are one.
    pub fn not_ignored(&self, paths: &HashSet<PathBuf>) -> Vec<PathBuf> {
        let folders = &self.state.lock().folders;
        let is_inside = |path: &&PathBuf| path.ancestors().take(2).any(|folder| folders.contains(folder));
        paths.iter().filter(is_inside).cloned().collect()
    }

    pub fn set_watched(&self, roots: BTreeSet<PathBuf>) {
        self.state.lock().watched_roots = roots;
    }

    pub fn notes_of(&self, document: &Path) -> Option<StoredNotes> {
        self.state.lock().notes.get(document).cloned()
    }

    /// Takes the notes of a loaded document, which announces them itself.
    pub fn record(&self, view: &FileView) {
        let mut state = self.state.lock();
        let is_listed = state.notes.contains_key(&view.path);
        if is_listed
            || (view.path.ancestors().take(2).any(|folder| state.folders.contains(folder))
                && !view.sidecar.annotations.is_empty())
        {
            state.notes.insert(view.path.clone(), view.stored_notes());
        }
    }

    /// Where the system cannot watch every folder, the projects are read again whenever someone asks.
    pub fn rescan_unwatched(&self, is_writing: IsWriting<'_>) {
        let watched = self.state.lock().watched_roots.clone();
        for root in self.roots().difference(&watched) {
            self.rescan(is_writing, root);
        }
    }

    /// Catches up with paths that have changed. Returns whether there are other folders to watch now.
    pub fn update(&self, is_writing: IsWriting<'_>, changed: &HashSet<PathBuf>) -> bool {
        let mut documents = BTreeSet::new();
        let mut trees = BTreeSet::new();
        for path in changed {
            let (is_in_project, was_folder, was_listed) = {
                let state = self.state.lock();
                let is_in_project = path.parent().is_some_and(|parent| state.folders.contains(parent));
                (
                    is_in_project,
                    state.folders.contains(path) || state.roots.contains(path),
                    state.notes.contains_key(path),
                )
            };
            if was_folder || (is_in_project && path.is_dir()) {
                trees.insert(path.clone());
            } else if is_in_project && (was_listed || path_beside(path).exists()) {
                documents.insert(path.clone());
            } else if is_in_project {
                documents.extend(document_of(path));
            }
        }
        for tree in &trees {
            if self.is_ignored(tree) {
                self.replace(is_writing, tree, Vec::new(), Vec::new());
            } else {
                self.rescan(is_writing, tree);
            }
        }
        let folders: BTreeSet<_> = documents.iter().filter_map(|document| document.parent()).collect();
        for folder in folders {
            let found = scan(&self.data, folder, Some(1)).documents;
            for document in documents.iter().filter(|document| document.parent() == Some(folder)) {
                self.reread(
                    is_writing,
                    document,
                    found.iter().find(|(path, _)| path == document).map(|(_, store)| store),
                );
            }
        }
        !trees.is_empty()
    }

    /// Only a walk of the folder above it applies the rules that name it.
    fn is_ignored(&self, folder: &Path) -> bool {
        let Some(parent) = folder.parent().filter(|_| !self.state.lock().roots.contains(folder)) else { return false };
        !scan(&self.data, parent, Some(1)).folders.iter().any(|found| found == folder)
    }

    fn rescan(&self, is_writing: IsWriting<'_>, folder: &Path) {
        let found = scan(&self.data, folder, None);
        self.replace(is_writing, folder, found.folders, found.documents);
        let state = &mut *self.state.lock();
        state.unread_roots.retain(|root| root != folder && !(root.starts_with(folder) && state.folders.contains(root)));
        let is_news = !found.is_whole && state.too_large.insert(folder.to_owned());
        if is_news {
            (self.listener)(Event::Problem(format!(
                "{folder:?} holds more than {MAX_FILES} files, so agents may not hear of notes in those that are \
                 closed. Open a smaller folder."
            )));
        }
    }

    fn replace(&self, is_writing: IsWriting<'_>, tree: &Path, folders: Vec<PathBuf>, documents: Vec<(PathBuf, Store)>) {
        let documents: BTreeMap<_, _> = documents.into_iter().collect();
        let gone: Vec<_> = {
            let mut state = self.state.lock();
            if !state.covers(tree) {
                return;
            }
            // A worktree inside it that is open by itself was not walked.
            let is_apart = |root: &&PathBuf| root.starts_with(tree) && *root != tree && !folders.contains(root);
            let apart: Vec<_> = state.roots.iter().filter(is_apart).cloned().collect();
            let is_replaced = |path: &Path| path.starts_with(tree) && !apart.iter().any(|root| path.starts_with(root));
            state.folders.retain(|folder| !is_replaced(folder));
            state.folders.extend(folders);
            state.notes.keys().filter(|path| is_replaced(path) && !documents.contains_key(*path)).cloned().collect()
        };
        for path in &gone {
            self.reread(is_writing, path, None);
        }
        for (path, store) in &documents {
            self.reread(is_writing, path, Some(store));
        }
    }

    /// With no `store`, the document or its sidecar is gone.
    fn reread(&self, is_writing: IsWriting<'_>, document: &Path, store: Option<&Store>) {
        let before = self.notes_of(document);
        let mut now = store.map(StoredNotes::read);
        if let (Some(now), Some(before)) = (&mut now, &before)
            && now.problem.is_some()
        {
            now.sidecar = before.sidecar.clone();
            now.linked_to = now.linked_to.take().or(before.linked_to.clone());
        }
        let mut state = self.state.lock();
        // A write through the library, during this read or just before it, is announced with who made it.
        let sidecar_of = |notes: Option<&StoredNotes>| notes.map(|notes| Arc::as_ptr(&notes.sidecar));
        let is_overtaken = sidecar_of(state.notes.get(document)) != sidecar_of(before.as_ref());
        if is_overtaken || is_writing(document) || !state.covers(document) || now == before {
            return;
        }
        match &now {
            Some(notes) => state.notes.insert(document.to_owned(), notes.clone()),
            None => state.notes.remove(document),
        };
        self.announce(document, now.as_ref());
    }

    fn announce(&self, document: &Path, notes: Option<&StoredNotes>) {
        (self.listener)(Event::IndexChanged { document, notes });
    }
}
