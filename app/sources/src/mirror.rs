//! One round of keeping a copy in step: the document comes down, and the notes are merged both ways.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use mindle_sidecar::{MAX_SIDECAR_BYTES, Sidecar, merge, path_beside};
use mindle_storage::{DataFolder, Keep};

use crate::sftp::{Facts, Failure, Link, missing};
use crate::{Copies, MAX_DOCUMENT_BYTES, Origin, Progress, Remote};

/// The notes that the host last had, which is what both sides' changes are told from.
const BASE: &str = "on-host.json";
const REAL_PATH: &str = "path-on-host.json";
/// SFTP has no locks. A writer who looked just before our write has overwritten it by this time.
const RIVAL_TIME: Duration = Duration::from_millis(400);
/// After this, a write cannot have the same time as the one that was seen.
const CLOCK_STEP: Duration = Duration::from_millis(1100);

pub struct Mirror {
    link: Link,
    /// On the host, with symlinks resolved.
    original: PathBuf,
    origin: Origin,
    copy: PathBuf,
    copies: Copies,
    /// The copy's own folder.
    data: DataFolder,
    base: Sidecar,
    seen_document: Option<Seen>,
    seen_sidecar: Option<Seen>,
}

#[derive(Clone, Copy)]
struct Seen {
    facts: Option<Facts>,
    since: Instant,
    /// It was read so long after `since` that the same facts mean the same content.
    is_certain: bool,
}

impl Seen {
    /// What to remember once the file has been read, or `None` if it need not be.
    fn after_reading(known: Option<Self>, facts: Option<Facts>) -> Option<Self> {
        match known.filter(|known| known.facts == facts) {
            None => Some(Self { facts, since: Instant::now(), is_certain: facts.is_none() }),
            Some(known) if known.is_certain || known.since.elapsed() < CLOCK_STEP => None,
            Some(known) => Some(Self { is_certain: true, ..known }),
        }
    }
}

impl Mirror {
    pub async fn new(link: Link, remote: &Remote, copy: PathBuf, copies: Copies) -> Result<Self, Failure> {
        let mut original = link.real_path(remote.path()).await?;
        let data = copies.data.of_document(&copy);
        let store = copies.data.notes_of(&copy, &path_beside(&copy));
        // Without the copy's sidecar, the base would tell of notes that the person deleted.
        let base: Sidecar = data.read_cache(BASE).filter(|_| store.path().exists()).unwrap_or_default();
        // Notes that are still to be sent belong to the file that they were made on, wherever a symlink leads now.
        match data.read_cache::<PathBuf>(REAL_PATH).filter(|_| store.load().is_ok_and(|notes| notes != base)) {
            Some(earlier) if link.facts(&earlier).await?.is_some() => original = earlier,
            _ => data.write_json(REAL_PATH, &original, Keep::AsCache).map_err(local)?,
        }
        let origin = Origin::Remote(remote.clone());
        Ok(Self { link, original, origin, copy, copies, data, base, seen_document: None, seen_sidecar: None })
    }

    pub async fn catch_up(&mut self, progress: &Progress) -> Result<(), Failure> {
        let facts = self.link.facts(&self.original).await?.ok_or_else(|| missing(&self.original))?;
        if let Some(seen) = Seen::after_reading(self.seen_document, Some(facts)) {
            let bytes = self.link.read(&self.original, MAX_DOCUMENT_BYTES, progress).await?;
            let bytes = bytes.ok_or_else(|| missing(&self.original))?;
            self.copies.write_read_only(&self.origin, &self.copy, &bytes).map_err(local)?;
            self.seen_document = Some(seen);
        }
        self.exchange_notes(facts.mode).await
    }

    /// Returns false if the original has moved on, and the copy then has what it holds now.
    pub async fn replace(&mut self, expected: &[u8], bytes: &[u8]) -> Result<bool, Failure> {
        let facts = self.link.facts(&self.original).await?.ok_or_else(|| missing(&self.original))?;
        // To rename over it would need only the folder's permission.
        self.link.require_writable(&self.original).await?;
        let is_written = self.link.rewrite(&self.original, expected, bytes, facts.mode).await?;
        self.seen_document = None;
        if is_written {
            self.copies.write_read_only(&self.origin, &self.copy, bytes).map_err(local)?;
        } else {
            self.catch_up(&Progress::default()).await?;
        }
        Ok(is_written)
    }

    async fn exchange_notes(&mut self, document_mode: u16) -> Result<(), Failure> {
        let path = path_beside(&self.original);
        let store = self.copies.data.notes_of(&self.copy, &path_beside(&self.copy)).as_private_as(0o600);
        let facts = self.link.facts(&path).await?;
        let seen = Seen::after_reading(self.seen_sidecar, facts);
        if seen.is_none() && store.load().map_err(local)? == self.base {
            return Ok(());
        }
        let found = self.link.read(&path, MAX_SIDECAR_BYTES, &Progress::default()).await?;
        let theirs = found.as_deref().map(Sidecar::parse).transpose();
        let theirs = theirs
            .map_err(|cause| local(mindle_sidecar::Error::Format { path: path.clone(), cause }))?
            .unwrap_or_default();
        let take_in = |ours: &mut Sidecar| {
            *ours = if *ours == self.base { theirs.clone() } else { merge(&self.base, ours, &theirs) };
            Ok::<_, mindle_sidecar::Error>(())
        };
        let ((), merged) = store.update(take_in).map_err(local)?;
        self.set_base(theirs)?;
        let mode = facts.map_or(document_mode & 0o666 | 0o600, |facts| facts.mode);
        if merged != self.base && self.link.replace(&path, found.as_deref(), &merged.to_bytes(), mode).await? {
            // Until the write is known to have lasted, our notes count as unsent, and are merged in again.
            tokio::time::sleep(RIVAL_TIME).await;
            if self.link.read(&path, MAX_SIDECAR_BYTES, &Progress::default()).await? == Some(merged.to_bytes()) {
                self.set_base(merged)?;
            }
        }
        self.seen_sidecar = seen.or(self.seen_sidecar);
        Ok(())
    }

    fn set_base(&mut self, base: Sidecar) -> Result<(), Failure> {
        if base != self.base {
            self.data.write(BASE, &base.to_bytes(), Keep::Durably).map_err(local)?;
            self.base = base;
        }
        Ok(())
    }
}

fn local(error: impl ToString) -> Failure {
    Failure::File(error.to_string())
}
