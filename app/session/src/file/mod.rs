//! One document with its notes, kept in step with the disk.

mod baseline;
mod history;
mod recovery;
mod revise;
mod source;
mod stored_pins;
mod write;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use mindle_document::Edit;
use mindle_notes::{NoteEvent, Pins, PinsRevision};
use mindle_sidecar::{Sidecar, Store};
use mindle_sources::Origin;
use mindle_storage::DataFolder;

use self::baseline::Baseline;
use self::history::History;
use self::recovery::Recovery;
pub use self::source::read_error;
use self::source::{Signature, Source, parse};
use crate::draft::{self, Draft};
use crate::error::Error;
use crate::view::FileView;

/// The sidecar's name in the data folder, for a document whose own folder is read-only.
const KEPT_SIDECAR: &str = "notes.mindle.json";
/// How long a path must stay absent to count as renamed. Vim saves by renaming the old file away.
const RENAME_GRACE: Duration = Duration::from_secs(2);

pub struct TrackedFile {
    path: PathBuf,
    serial: u64,
    /// Where its sidecar belongs.
    home: PathBuf,
    data: DataFolder,
    source: Source,
    signatures: [Option<Signature>; 2],
    missing_since: Option<Instant>,
    origin: Option<Origin>,
    document_problem: Option<String>,
    sidecar_problem: Option<String>,
    edit: Option<Arc<Edit>>,
    sidecar: Arc<Sidecar>,
    /// What `sidecar` was read from, unless it has been changed since.
    sidecar_bytes: Option<Vec<u8>>,
    pins: Pins,
    saved_pins: PinsRevision,
    pub baseline: Baseline,
    recovery: Recovery,
    history: History,
    drafts: Arc<[Draft]>,
    /// What has happened since the last view was taken, or `None` if that view still holds.
    news: Option<Vec<NoteEvent>>,
    is_sidecar_remembered: bool,
}

impl TrackedFile {
    pub fn load(path: PathBuf, data: &DataFolder) -> Result<Self, Error> {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        let (home, data, signature) = (data.home_of_notes(&path), data.of_document(&path), Signature::of(&path));
        let (source, bytes) = Source::read(&path)?;
        let document = parse(&path, bytes)?;

        let store = store_of(&home, &data);
        let mut sidecar_bytes = None;
        let loaded = store.read().and_then(|bytes| {
            let sidecar = store.parse(bytes.as_deref())?;
            sidecar_bytes = bytes;
            Ok(sidecar)
        });
        let (mut recovery, seen) = Recovery::load(&data, loaded.as_ref().ok());
        if !store.path().exists() {
            recovery.find_stray(&data, &path, &document);
        }
        let sidecar_problem = loaded.as_ref().err().map(ToString::to_string);
        let news = loaded
            .as_ref()
            .map(|sidecar| mindle_notes::events_from_outside(&Sidecar::default(), sidecar))
            .unwrap_or_default();
        let is_sidecar_remembered = !loaded.as_ref().is_ok_and(|sidecar| *sidecar != seen);
        let sidecar = loaded.unwrap_or(seen);

        let mut pins = stored_pins::load(&data, document.clone());
        let saved_pins = pins.revision();
        pins.place(&sidecar, None);
        Ok(Self {
            path: path.clone(),
            serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed),
            source,
            signatures: [signature, None],
            missing_since: None,
            origin: Origin::of_copy(&data, &path),
            document_problem: None,
            sidecar_problem,
            edit: None,
            drafts: draft::load(&data, &document, &sidecar).into(),
            sidecar: Arc::new(sidecar),
            sidecar_bytes,
            pins,
            saved_pins,
            home,
            baseline: Baseline::load(&data, &document),
            recovery,
            history: History::default(),
            news: Some(news),
            is_sidecar_remembered,
            data,
        })
    }

    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// Reads whichever of the document and the sidecar has changed.
    pub fn sync(&mut self) {
        let store = self.store();
        let now = [Signature::of(&self.path), Signature::of(store.path())];
        let known = std::mem::replace(&mut self.signatures, now);
        if !Signature::is_still(known[0], now[0]) {
            self.reread_document();
        }
        // A sidecar that left together with its document has not lost its notes.
        if !Signature::is_still(known[1], now[1]) && (self.missing_since.is_none() || store.path().exists()) {
            let loaded = store.read().and_then(|bytes| {
                if bytes.is_some() && bytes == self.sidecar_bytes {
                    return Ok(None);
                }
                Ok(Some((store.parse(bytes.as_deref())?, bytes)))
            });
            let problem = loaded.as_ref().err().map(ToString::to_string);
            if std::mem::replace(&mut self.sidecar_problem, problem) != self.sidecar_problem {
                self.news.get_or_insert_default();
            }
            if let Ok(Some((sidecar, bytes))) = loaded {
                self.take_from_outside(sidecar);
                self.sidecar_bytes = bytes;
            }
        }
        if self.news.is_some() {
            self.pins.place(&self.sidecar, self.edit.as_ref());
        }
    }

    fn reread_document(&mut self) {
        let read = Source::read(&self.path).and_then(|(source, bytes)| {
            let is_new = !self.pins.document().is_from(&self.path, &bytes);
            Ok((source, is_new.then(|| parse(&self.path, bytes)).transpose()?))
        });
        let is_missing = matches!(read, Err(Error::Missing { .. }));
        self.missing_since = is_missing.then(|| self.missing_since.unwrap_or_else(Instant::now));
        let problem = read.as_ref().err().map(ToString::to_string);
        if std::mem::replace(&mut self.document_problem, problem) != self.document_problem {
            self.news.get_or_insert_default();
        }
        let Ok((source, document)) = read else { return };
        self.source = source;
        if let Some(document) = document {
            self.edit = Some(Arc::new(Edit::new(self.pins.document().clone(), document.clone())));
            self.baseline.compare(&document);
            self.pins.set_document(document);
            self.news.get_or_insert_default();
        }
    }

    fn take_from_outside(&mut self, sidecar: Sidecar) {
        if sidecar != *self.sidecar {
            self.recovery.compare(&self.data, &self.sidecar, &sidecar);
            self.replace_sidecar(mindle_notes::events_from_outside(&self.sidecar, &sidecar), sidecar);
        }
    }

    fn replace_sidecar(&mut self, happenings: Vec<NoteEvent>, sidecar: Sidecar) {
        self.news.get_or_insert_default().extend(happenings);
        (self.sidecar, self.sidecar_bytes) = (Arc::new(sidecar), None);
        self.is_sidecar_remembered = false;
    }

    /// Where the document has gone, once it is clear that it is not coming back.
    pub fn renamed_to(&self) -> Option<PathBuf> {
        self.missing_since.filter(|since| since.elapsed() >= RENAME_GRACE)?;
        self.source.current_path().filter(|path| *path != self.path)
    }

    /// Takes the sidecar, and what the data folder holds, to the document's new path.
    pub fn move_to(&mut self, path: PathBuf, data: &DataFolder) -> Result<(), Error> {
        let (home, data) = (data.home_of_notes(&path), data.of_document(&path));
        let destination = match self.is_kept_in_data_folder() {
            true => data.create().map(|()| Store::at(data.path().join(KEPT_SIDECAR)))?,
            false => store_of(&home, &data),
        };
        self.store().move_to(&destination.as_private_as(self.source.mode()))?;
        data.create()?;
        for name in self.data.names() {
            let _ = std::fs::rename(self.data.path().join(&name), data.path().join(&name));
        }
        let _ = std::fs::remove_dir(self.data.path());
        (self.path, self.home, self.data, self.signatures) = (path, home, data, [None; 2]);
        self.news.get_or_insert_default();
        self.sync();
        Ok(())
    }

    pub fn take_news(&mut self) -> Option<Vec<NoteEvent>> {
        self.news.take()
    }

    pub fn view(&self) -> FileView {
        let sent = match self.sidecar.sent() {
            Cow::Owned(sent) => Some(Arc::new(self.view_of(Arc::new(sent)))),
            Cow::Borrowed(_) => None,
        };
        FileView { sent, ..self.view_of(self.sidecar.clone()) }
    }

    fn view_of(&self, sidecar: Arc<Sidecar>) -> FileView {
        FileView {
            sent: None,
            changes: self.baseline.changes(),
            path: self.path.clone(),
            serial: self.serial,
            document: self.pins.document().clone(),
            edit: self.edit.clone(),
            document_problem: self.document_problem.clone(),
            sidecar_problem: self.sidecar_problem.clone(),
            origin: self.origin.clone(),
            is_kept_in_data_folder: self.is_kept_in_data_folder(),
            offer: self.recovery.offer(&self.sidecar),
            drafts: self.drafts.clone(),
            notes: mindle_notes::PlacedNotes::new(sidecar.clone(), &self.pins),
            sidecar,
        }
    }

    /// Brings the data folder up to date. Nobody needs to wait for this.
    pub fn remember(&mut self) {
        if self.saved_pins != self.pins.revision() {
            stored_pins::save(&self.data, &self.pins);
            self.saved_pins = self.pins.revision();
        }
        if !self.sidecar.annotations.is_empty() {
            self.baseline.want_on_disk();
        }
        self.baseline.save(&self.data);
        if !std::mem::replace(&mut self.is_sidecar_remembered, true) {
            Recovery::remember(&self.data, &self.sidecar);
        }
    }

    pub fn save_drafts(&mut self, drafts: &[Draft]) -> Result<(), Error> {
        self.drafts = drafts.into();
        draft::save(&self.data, drafts)
    }

    fn store(&self) -> Store {
        drop(self.data.make_room_for(&self.home));
        store_of(&self.home, &self.data).as_private_as(self.source.mode())
    }

    fn is_kept_in_data_folder(&self) -> bool {
        self.data.path().join(KEPT_SIDECAR).exists()
    }
}

pub fn store_of(home: &Path, data: &DataFolder) -> Store {
    let kept = data.path().join(KEPT_SIDECAR);
    Store::at(if kept.exists() { kept } else { home.to_owned() })
}
