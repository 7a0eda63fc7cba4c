//! The one write path: lock the folder, read from disk, change, write beside, sync, rename.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use mindle_files::{Replacement, copy_attributes, open_regular, read_at_most, remove_leftover};
use rustix::io::Errno;

use crate::{Contents, Error, Sidecar};

pub const MAX_SIDECAR_BYTES: u64 = 64 << 20;

const SUFFIX: &str = ".mindle.json";
/// One name serves a whole folder, since writers hold its lock. The next write clears away a crash's leftover.
const DRAFT_NAME: &str = ".mindle.tmp";
/// How long a write waits for other writers before it reports them.
const PATIENCE: Duration = Duration::from_secs(10);
const NO_LOCKS: [Errno; 3] = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOLCK];

/// `dir/plan.md` keeps its notes in `dir/.plan.md.mindle.json`.
pub fn path_beside(document: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(document.file_name().unwrap_or_default());
    name.push(SUFFIX);
    document.with_file_name(name)
}

/// The document that a sidecar belongs to, if the path is a sidecar's.
pub fn document_of(sidecar: &Path) -> Option<PathBuf> {
    let name = sidecar.file_name()?.as_bytes().strip_prefix(b".")?.strip_suffix(SUFFIX.as_bytes())?;
    (!name.is_empty()).then(|| sidecar.with_file_name(OsStr::from_bytes(name)))
}

/// A sidecar's place on disk. The file need not exist yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Store {
    path: PathBuf,
    new_file_mode: u32,
}

impl Store {
    pub fn at(path: PathBuf) -> Self {
        Self { path, new_file_mode: 0o666 }
    }

    /// Notes quote their document, so a new sidecar is no more readable than it.
    pub fn as_private_as(self, document_mode: u32) -> Self {
        Self { new_file_mode: (document_mode & 0o666) | 0o600, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The notes on disk now; none if there is no file.
    pub fn load(&self) -> Result<Sidecar, Error> {
        self.parse(self.read()?.as_deref())
    }

    /// What the file holds now. That is `known` itself if the bytes are the same, as reading is far cheaper than parsing.
    pub fn reload(&self, known: &Arc<Contents>) -> Result<Arc<Contents>, Error> {
        let bytes = self.read()?;
        if bytes == known.bytes {
            return Ok(known.clone());
        }
        let sidecar = Arc::new(self.parse(bytes.as_deref())?);
        Ok(Arc::new(Contents { sidecar, bytes, spans: Vec::new() }))
    }

    /// Applies `change` to the notes on disk, and returns only once the result is durable.
    ///
    /// Git and the Swift app take no lock. If one of them saves meanwhile, `change` runs again on what it saved.
    pub fn update<T, E: From<Error>>(
        &self,
        mut change: impl FnMut(&mut Sidecar) -> Result<T, E>,
    ) -> Result<(T, Sidecar), E> {
        let (outcome, written) = self.update_knowing(&Arc::default(), |_, sidecar| change(sidecar))?;
        Ok((outcome, Sidecar::clone(&written.sidecar)))
    }

    /// The same for a caller that knows what the file last held. `change` is given the notes as found, and a copy to change.
    pub fn update_knowing<T, E: From<Error>>(
        &self,
        known: &Arc<Contents>,
        mut change: impl FnMut(&Arc<Sidecar>, &mut Sidecar) -> Result<T, E>,
    ) -> Result<(T, Arc<Contents>), E> {
        let deadline = Instant::now() + PATIENCE;
        let target = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let _lock = self.lock(&target, deadline)?;
        while Instant::now() < deadline {
            let found = self.reload(known)?;
            let mut sidecar = Sidecar::clone(&found.sidecar);
            let outcome = change(&found.sidecar, &mut sidecar)?;
            if sidecar == *found.sidecar {
                return Ok((outcome, found));
            }
            let (bytes, spans) = sidecar.encode(&found);
            if self.replace(&target, found.bytes.as_deref(), &bytes)? {
                return Ok((outcome, Arc::new(Contents { sidecar: Arc::new(sidecar), bytes: Some(bytes), spans })));
            }
        }
        Err(Error::Busy { path: self.path.clone() }.into())
    }

    /// Moves these notes to `destination`, where they join any that it has.
    pub fn move_to(&self, destination: &Self) -> Result<(), Error> {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            let Some(found) = self.read()? else { return Ok(()) };
            let moving = self.parse(Some(&found))?;
            destination.update(|sidecar| {
                *sidecar = crate::merge(&Sidecar::default(), sidecar, &moving);
                Ok::<_, Error>(())
            })?;
            let _folder = self.lock(&self.path, deadline)?;
            if self.read()? == Some(found) {
                return fs::remove_file(&self.path).map_err(|cause| self.write_error(cause));
            }
        }
        Err(Error::Busy { path: self.path.clone() })
    }

    /// The file's bytes, or `None` if there is no file.
    pub fn read(&self) -> Result<Option<Vec<u8>>, Error> {
        match open_regular(&self.path).and_then(|file| read_at_most(&file, MAX_SIDECAR_BYTES)) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(cause) => match cause.kind() {
                ErrorKind::NotFound => Ok(None),
                ErrorKind::FileTooLarge => Err(Error::TooLarge { path: self.path.clone() }),
                _ => Err(Error::Read { path: self.path.clone(), cause }),
            },
        }
    }

    /// The notes in what [`Store::read`] gave.
    pub fn parse(&self, bytes: Option<&[u8]>) -> Result<Sidecar, Error> {
        bytes
            .map_or_else(|| Ok(Sidecar::default()), Sidecar::parse)
            .map_err(|cause| Error::Format { path: self.path.clone(), cause })
    }

    /// Locking the folder itself holds across homes, outlives the rename, and leaves no file behind.
    fn lock(&self, target: &Path, deadline: Instant) -> Result<File, Error> {
        let folder = File::open(folder_of(target)).map_err(|cause| self.write_error(cause))?;
        while Instant::now() < deadline {
            match folder.try_lock() {
                Ok(()) => return Ok(folder),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_micros(500)),
                // Some network volumes have no locks. There, the check before the rename is all the guard there is.
                Err(TryLockError::Error(cause)) if NO_LOCKS.map(Some).contains(&Errno::from_io_error(&cause)) => {
                    return Ok(folder);
                }
                Err(TryLockError::Error(cause)) => return Err(self.write_error(cause)),
            }
        }
        Err(Error::Busy { path: self.path.clone() })
    }

    /// Returns false, with nothing changed, if the file no longer holds `expected`.
    fn replace(&self, target: &Path, expected: Option<&[u8]>, bytes: &[u8]) -> Result<bool, Error> {
        if bytes.len() as u64 > MAX_SIDECAR_BYTES {
            return Err(Error::TooLarge { path: self.path.clone() });
        }
        let draft = draft_of(target, bytes, self.new_file_mode).map_err(|cause| self.write_error(cause))?;
        if self.read()?.as_deref() != expected {
            return Ok(false);
        }
        draft.put_at(target).map_err(|cause| self.write_error(cause))?;
        Ok(true)
    }

    fn write_error(&self, cause: io::Error) -> Error {
        Error::Write { path: self.path.clone(), cause }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The sibling that is to become the sidecar.
fn draft_of(target: &Path, bytes: &[u8], new_file_mode: u32) -> io::Result<Replacement> {
    remove_leftover(&target.with_file_name(DRAFT_NAME));
    let mut draft = Replacement::named(DRAFT_NAME, folder_of(target), new_file_mode)?;
    if let Ok(existing) = target.metadata() {
        draft.file().set_permissions(existing.permissions())?;
        // The note matters more than the attributes.
        if let Err(error) = copy_attributes(target, draft.path()) {
            tracing::warn!(cause = %error.kind(), "a sidecar lost its extended attributes");
        }
    }
    draft.write(bytes)?;
    Ok(draft)
}
