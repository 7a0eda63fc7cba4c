//! Which documents are loaded. It holds none of them itself.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use mindle_document::VersionId;
use mindle_storage::DataFolder;
use parking_lot::Mutex;

use crate::error::Error;
use crate::handle::DocumentHandle;
use crate::index::Index;
use crate::loaded::LoadedDocument;
use crate::notes_file::StoredNotes;
use crate::observer::{DocumentChanged, Observer};
use crate::versions::{Accepted, History, Maker, TextStore, Versions};
use crate::view::DocumentId;
use crate::watch::Watcher;
use crate::{identity, keeper, loading, relocation, reviewed_paths, scan};

pub struct Library {
    pub data: DataFolder,
    pub(crate) index: Index,
    observer: Weak<dyn Observer>,
    loaded: Mutex<HashMap<PathBuf, Weak<LoadedDocument>>>,
    watcher: OnceLock<Watcher>,
    has_window: AtomicBool,
}

impl Library {
    pub fn new(data: DataFolder, observer: Weak<dyn Observer>) -> Arc<Self> {
        Arc::new(Self {
            index: Index::new(data.clone(), observer.clone()),
            data,
            observer,
            loaded: Mutex::default(),
            watcher: OnceLock::new(),
            has_window: AtomicBool::new(false),
        })
    }

    /// With symlinks resolved. A missing file is still known by its last path if it is followed or has had notes in a review.
    pub fn real_path(&self, path: &Path) -> Result<PathBuf, Error> {
        if path.is_relative() {
            return Err(Error::Relative { path: path.to_owned() });
        }
        match path.canonicalize() {
            Ok(real) => Ok(real),
            Err(_) if self.loaded_at(path).is_some_and(|document| document.is_followed()) => Ok(path.to_owned()),
            Err(_) if self.is_reviewed(path) => Ok(path.to_owned()),
            Err(cause) => Err(Error::reading(path, cause)),
        }
    }

    /// The document at a real path, as it is on disk now.
    pub fn load(self: &Arc<Self>, path: &Path) -> Result<DocumentHandle, Error> {
        self.load_or_blank(path, || self.is_reviewed(path))
    }

    /// The same for what takes notes though it may have no text: a folder, a deleted file, a picture.
    pub fn load_for_notes(self: &Arc<Self>, path: &Path) -> Result<DocumentHandle, Error> {
        self.load_or_blank(path, || true)
    }

    /// It has had notes in the review of a folder.
    pub fn is_reviewed(&self, path: &Path) -> bool {
        reviewed_paths::has(&self.data, path)
    }

    /// From now on it takes notes with or without a text, and if it is code they make no sidecar.
    pub fn set_reviewed(&self, path: &Path) -> Result<(), Error> {
        Ok(reviewed_paths::add(&self.data, path)?)
    }

    fn load_or_blank(
        self: &Arc<Self>,
        path: &Path,
        may_be_blank: impl FnOnce() -> bool,
    ) -> Result<DocumentHandle, Error> {
        if let Some(document) = self.loaded_at(path) {
            document.refresh();
            return Ok(DocumentHandle(document));
        }
        let (state, keeper) = loading::load(&self.data, path.to_owned(), may_be_blank)?;
        let document = LoadedDocument::new(self.clone(), state, keeper);
        let mut loaded = self.loaded.lock();
        loaded.retain(|_, document| document.strong_count() > 0);
        // Another thread may have loaded the same file meanwhile.
        if let Some(first) = loaded.get(path).and_then(Weak::upgrade) {
            drop(loaded);
            first.refresh();
            return Ok(DocumentHandle(first));
        }
        loaded.insert(path.to_owned(), Arc::downgrade(&document));
        Ok(DocumentHandle(document))
    }

    /// The same for a file that is about to be followed or written, which may have been renamed since it last was.
    pub fn load_to_keep(self: &Arc<Self>, path: &Path) -> Result<DocumentHandle, Error> {
        if self.loaded_at(path).is_none() {
            relocation::adopt_earlier(self, path)?;
        }
        self.load(path)
    }

    /// Forgets the history of a file that is gone. It is missing as any other if nothing is stored of it.
    pub fn forget_missing(&self, path: &Path) -> Result<(), Error> {
        let existing =
            path.ancestors().find_map(|above| Some((above.canonicalize().ok()?, path.strip_prefix(above).ok()?)));
        let own = self.data.of_document(&existing.map_or(path.to_owned(), |(above, rest)| above.join(rest)));
        if !own.path().is_dir() {
            return Err(Error::Missing { path: path.to_owned() });
        }
        keeper::remove_history(&own)
    }

    /// The text that a file was last accepted in, or with `of_verdict` last given a verdict on, if one is known.
    pub fn baseline_of(&self, path: &Path, of_verdict: bool) -> Result<Option<String>, Error> {
        if let Some(document) = self.loaded_at(path).filter(|document| document.saver.is_scheduled()) {
            document.saver.save_versions(&document, None)?;
        }
        loading::stored_baseline(&self.data, path, of_verdict)
    }

    /// A file's stored history, without loading it.
    pub fn history_of(&self, path: &Path) -> Option<History> {
        Versions::of(&self.data.of_document(path)).history().ok()?
    }

    /// `None` if the person has neither kept nor written anything in the file.
    pub fn accepted_of(&self, path: &Path) -> Option<Accepted> {
        let (earlier, now) = match self.loaded_at(path) {
            Some(document) => {
                let state = document.state();
                let earlier = Some(state.accepted_before.clone()).filter(|earlier| !earlier.is_empty())?;
                (earlier, state.baselines.accepted().document.version())
            }
            None => self.history_of(path).and_then(|history| Some((history.accepted_before, history.accepted?)))?,
        };
        (!earlier.is_empty()).then_some(Accepted { earlier, now })
    }

    pub fn text_of(&self, path: &Path, version: VersionId) -> Result<String, Error> {
        match self.loaded_at(path) {
            Some(document) => document.text_of(version),
            None => Versions::of(&self.data.of_document(path)).text(version),
        }
    }

    /// Texts of a file that something else points to under this name. They go when its history is forgotten.
    pub fn texts_held_for(&self, path: &Path, name: &str) -> TextStore {
        TextStore(self.data.of_document(path).child(crate::SET_FOLDER).child(name))
    }

    /// It looks for a sidecar, and reads none.
    pub fn may_have_notes(&self, path: &Path) -> bool {
        self.data.notes_of(path, &mindle_sidecar::path_beside(path)).path().exists()
    }

    /// The same, or notes of other files may have named its lines.
    pub fn may_have_ties(&self, path: &Path) -> bool {
        self.may_have_notes(path) || !crate::round::Round::load(&self.data.of_document(path)).named.is_empty()
    }

    /// Takes along the notes and versions of a file that is known to have been renamed, unless a tab follows it.
    pub fn take_along(&self, from: &Path, to: &Path) -> Result<(), Error> {
        relocation::take_along(self, from, to)
    }

    /// What a file that is gone is called now, if it was renamed within its folder.
    pub fn later_path(&self, gone: &Path) -> Option<PathBuf> {
        identity::later_path(&self.data, gone)
    }

    /// Every document under `folder` that has notes and that git does not ignore, without loading any.
    pub fn notes_under(&self, folder: &Path) -> Result<Vec<(PathBuf, StoredNotes)>, Error> {
        let scan = scan::scan(&self.data, folder, None);
        if !scan.is_whole {
            return Err(Error::FolderTooLarge { path: folder.to_owned() });
        }
        Ok(scan.documents.into_iter().map(|(path, store)| (path, StoredNotes::read(&store))).collect())
    }

    /// One file's, without loading it.
    pub fn stored_notes(&self, path: &Path) -> StoredNotes {
        match self.loaded_at(path) {
            Some(document) => {
                document.refresh();
                document.view().stored_notes()
            }
            None if path.is_dir() => StoredNotes::read(&mindle_sidecar::Store::at(self.data.kept_notes(path))),
            None => StoredNotes::read(&self.data.notes_of(path, &self.data.home_of_notes(path))),
        }
    }

    /// Those of the files that lie in the folder itself.
    pub fn notes_in(&self, folder: &Path) -> Vec<(PathBuf, StoredNotes)> {
        let documents = scan::scan(&self.data, folder, Some(1)).documents.into_iter();
        documents.map(|(path, store)| (path, StoredNotes::read(&store))).collect()
    }

    pub fn has_read_projects(&self) -> bool {
        self.index.has_read_all()
    }

    pub(crate) fn write_original(&self, copy: &Path, expected: &[u8], bytes: &[u8]) -> Result<bool, String> {
        self.observer.upgrade().ok_or("Mindle is quitting.")?.write_original(copy, expected, bytes)
    }

    /// Reads again the projects whose folders the system could not all watch.
    pub fn rescan_unwatched(&self) {
        self.index.rescan_unwatched(self);
    }

    /// From now on, the observer hears of the notes of every file under this real path.
    pub fn open_project(&self, folder: &Path) {
        self.index.open(folder);
        self.rewatch();
    }

    pub fn close_project(&self, folder: &Path) {
        self.index.close(folder);
        self.rewatch();
    }

    /// The index's notes for one file.
    pub fn indexed(&self, document: &Path) -> Option<StoredNotes> {
        self.index.notes_of(document)
    }

    /// From now on, changes on disk are noticed without being asked for.
    pub fn watch(self: &Arc<Self>) {
        self.watcher.get_or_init(|| Watcher::start(Arc::downgrade(self))).rewatch();
    }

    /// Views of followed documents then come with their diffs made.
    pub fn prepare_for_window(&self) {
        self.has_window.store(true, Ordering::Release);
    }

    /// Reads again every followed document that has changed.
    pub fn refresh_followed(&self) {
        for document in self.followed() {
            document.refresh();
        }
    }

    /// Catches up with what the watcher may not have told yet, passing over any document that is busy.
    pub fn glance(&self) {
        for document in self.followed() {
            document.refresh_unless_busy();
        }
        self.index.rescan_unwatched(self);
    }

    /// Writes whatever is still to be stored. Returns what could not be.
    pub fn flush(&self) -> Vec<Error> {
        let unsaved = self.all().into_iter().filter(|document| document.saver.is_scheduled());
        unsaved.filter_map(|document| document.saver.save_all(&document).err()).collect()
    }

    pub(crate) fn followed(&self) -> Vec<Arc<LoadedDocument>> {
        let mut documents = self.all();
        documents.retain(|document| document.is_followed());
        documents.sort_by_key(|document| document.id);
        documents
    }

    fn all(&self) -> Vec<Arc<LoadedDocument>> {
        self.loaded.lock().values().filter_map(Weak::upgrade).collect()
    }

    pub(crate) fn loaded_at(&self, path: &Path) -> Option<Arc<LoadedDocument>> {
        self.loaded.lock().get(path)?.upgrade()
    }

    pub(crate) fn rekey(&self, document: &Arc<LoadedDocument>, from: &Path, to: &Path) {
        let mut loaded = self.loaded.lock();
        loaded.remove(from);
        loaded.insert(to.to_owned(), Arc::downgrade(document));
    }

    pub fn has_window(&self) -> bool {
        self.has_window.load(Ordering::Acquire)
    }

    pub(crate) fn rewatch(&self) {
        if let Some(watcher) = self.watcher.get() {
            watcher.rewatch();
        }
    }

    pub(crate) fn announce(&self, change: DocumentChanged<'_>) {
        self.index.record(change.view);
        if let Some(observer) = self.observer.upgrade() {
            observer.document_changed(change);
        }
    }

    pub(crate) fn announce_paths(&self, changed: &HashSet<PathBuf>) {
        let in_projects = self.index.not_ignored(changed);
        if let Some(observer) = self.observer.upgrade().filter(|_| !in_projects.is_empty()) {
            observer.paths_changed(&in_projects);
        }
    }

    pub(crate) fn forget_loaded(&self, path: &Path) {
        self.loaded.lock().remove(path);
    }

    pub(crate) fn announce_rename(&self, from: &Path, to: &Path) {
        if let Some(observer) = self.observer.upgrade() {
            observer.renamed(from, to);
        }
    }

    pub(crate) fn supersede(&self, document: DocumentId, by: &Path) {
        if let Some(observer) = self.observer.upgrade() {
            observer.superseded(document, by);
        }
    }

    pub(crate) fn maker_of(&self, document: &Path) -> Maker {
        self.observer.upgrade().map_or(Maker::Outside, |observer| observer.maker_of(document))
    }

    pub(crate) fn tell(&self, message: String) {
        if let Some(observer) = self.observer.upgrade() {
            observer.problem(message);
        }
    }
}
