//! The way in: loading documents, and what can be known of files without loading them.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use mindle_document::VersionId;
use mindle_sources::Hosts;
use mindle_storage::DataFolder;

use crate::error::Error;
use crate::events::{Event, Listener};
use crate::handle::DocumentHandle;
use crate::index::Index;
use crate::loaded::LoadedDocument;
use crate::notes_file::StoredNotes;
use crate::registry::Registry;
use crate::services::{MakerOf, Services};
use crate::versions::{Accepted, History, TextStore, Versions};
use crate::{branch_notes, history_store, identity, loading, moved_folder, relocation, reviewed_paths, scan, watch};

pub struct Library {
    pub data: DataFolder,
    services: Arc<Services>,
    loaded: Arc<Registry>,
}

impl Library {
    pub fn new(data: DataFolder, hosts: Arc<Hosts>, maker_of: MakerOf, listener: Listener) -> Arc<Self> {
        let services = Arc::new(Services {
            data: data.clone(),
            index: Index::new(data.clone(), listener.clone()),
            hosts,
            maker_of,
            listener,
            on_rewatch: OnceLock::new(),
            has_window: AtomicBool::new(false),
        });
        Arc::new(Self { data, loaded: Registry::new(services.clone()), services })
    }

    /// With symlinks resolved. A missing file is still known by its last path if it is followed or has had notes in a review.
    pub fn real_path(&self, path: &Path) -> Result<PathBuf, Error> {
        if path.is_relative() {
            return Err(Error::Relative { path: path.to_owned() });
        }
        match path.canonicalize() {
            Ok(real) => Ok(real),
            Err(_) if self.loaded.get(path).is_some_and(|document| document.is_followed()) => Ok(path.to_owned()),
            Err(_) if self.is_reviewed(path) => Ok(path.to_owned()),
            Err(cause) => Err(Error::reading(path, cause)),
        }
    }

    /// The document at a real path, as it is on disk now.
    pub fn load(&self, path: &Path) -> Result<DocumentHandle, Error> {
        self.load_or_blank(path, || self.is_reviewed(path))
    }

    /// The same for what takes notes though it may have no text: a folder, a deleted file, a picture.
    pub fn load_for_notes(&self, path: &Path) -> Result<DocumentHandle, Error> {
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

    fn load_or_blank(&self, path: &Path, may_be_blank: impl FnOnce() -> bool) -> Result<DocumentHandle, Error> {
        if let Some(document) = self.loaded.get(path) {
            document.refresh();
            return Ok(DocumentHandle(document));
        }
        let (state, history_store) = loading::load(&self.data, path.to_owned(), may_be_blank)?;
        let document = LoadedDocument::new(self.services.clone(), state, history_store);
        let first = self.loaded.add(path, &document).inspect(|first| drop(first.refresh()));
        Ok(DocumentHandle(first.unwrap_or(document)))
    }

    /// The same for a file that is about to be followed or written, which may have been renamed since it last was.
    pub fn load_to_keep(&self, path: &Path) -> Result<DocumentHandle, Error> {
        if self.loaded.get(path).is_none() {
            relocation::adopt_earlier(&self.loaded, path)?;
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
        history_store::remove_history(&own)
    }

    /// The text that a file was last accepted in, or with `of_verdict` last given a verdict on, if one is known.
    pub fn baseline_of(&self, path: &Path, of_verdict: bool) -> Result<Option<String>, Error> {
        if let Some(document) = self.loaded.get(path).filter(|document| document.scheduler.is_scheduled()) {
            document.save_versions(None)?;
        }
        loading::stored_baseline(&self.data, path, of_verdict)
    }

    /// A file's stored history, without loading it.
    pub fn history_of(&self, path: &Path) -> Option<History> {
        Versions::of(&self.data.of_document(path)).history().ok()?
    }

    /// `None` if the person has neither kept nor written anything in the file.
    pub fn accepted_of(&self, path: &Path) -> Option<Accepted> {
        let (earlier, now) = match self.loaded.get(path) {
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
        match self.loaded.get(path) {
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

    /// Whether loading it could tell more than its text does.
    pub fn may_know(&self, path: &Path) -> bool {
        self.loaded.get(path).is_some() || self.data.of_document(path).path().exists() || self.may_have_notes(path)
    }

    /// Takes along the notes and versions of a file that is known to have been renamed, unless a tab follows it.
    pub fn take_along(&self, from: &Path, to: &Path) -> Result<(), Error> {
        relocation::take_along(&self.loaded, from, to)
    }

    /// The same for one branch's notes on a file, and the texts `held` for it, once the branch is in another worktree.
    pub fn take_to_worktree(&self, from: &Path, to: &Path, held: &str) -> Result<(), Error> {
        self.texts_held_for(to, held).0.take_from(&self.texts_held_for(from, held).0)?;
        branch_notes::take_to_worktree(&self.data, from, to)
    }

    /// From now on, [`Library::earlier_path_of`] tells if the folder has been moved.
    pub fn remember_folder(&self, folder: &Path) -> Result<(), Error> {
        moved_folder::remember(&self.data, folder)
    }

    pub fn earlier_path_of(&self, folder: &Path) -> Option<PathBuf> {
        moved_folder::earlier_path(&self.data, folder)
    }

    /// Takes along what is stored of every file in a folder that was at `earlier`.
    pub fn follow_folder(&self, earlier: &Path, folder: &Path) -> Result<(), Error> {
        for (from, to) in moved_folder::follow(&self.data, earlier, folder)? {
            self.services.send(Event::Renamed { from: &from, to: &to });
        }
        self.remember_folder(folder)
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
        match self.loaded.get(path) {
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
        self.services.index.has_read_all()
    }

    /// Reads again the projects whose folders the system could not all watch.
    pub fn rescan_unwatched(&self) {
        self.services.index.rescan_unwatched(&|path| self.loaded.is_writing_notes(path));
    }

    /// From now on, the listener hears of the notes of every file under this real path.
    pub fn open_project(&self, folder: &Path) {
        self.services.index.open(folder);
        self.services.rewatch();
    }

    pub fn close_project(&self, folder: &Path) {
        self.services.index.close(folder);
        self.services.rewatch();
    }

    /// The index's notes for one file.
    pub fn indexed(&self, document: &Path) -> Option<StoredNotes> {
        self.services.index.notes_of(document)
    }

    /// From now on, changes on disk are noticed without being asked for.
    pub fn watch(&self) {
        self.services.on_rewatch.get_or_init(|| Box::new(watch::start(Arc::downgrade(&self.loaded))));
        self.services.rewatch();
    }

    /// Views of followed documents then come with their diffs made.
    pub fn prepare_for_window(&self) {
        self.services.has_window.store(true, Ordering::Release);
    }

    /// Reads again every followed document that has changed.
    pub fn refresh_followed(&self) {
        for document in self.loaded.followed() {
            document.refresh();
        }
    }

    /// Catches up with what the watcher may not have told yet, passing over any document that is busy.
    pub fn glance(&self) {
        for document in self.loaded.followed() {
            document.refresh_unless_busy();
        }
        self.rescan_unwatched();
    }

    /// Writes whatever is still to be stored. Returns what could not be.
    pub fn flush(&self) -> Vec<Error> {
        let unsaved = self.loaded.all().into_iter().filter(|document| document.scheduler.is_scheduled());
        unsaved.filter_map(|document| document.save_all().err()).collect()
    }

    pub fn has_window(&self) -> bool {
        self.services.has_window()
    }
}
