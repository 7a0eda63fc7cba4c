//! Every text of a document that is worth keeping: stored by content, compressed, synced, and checked when read.

mod history;
#[cfg(test)]
mod tests;
mod texts;

use std::collections::HashSet;
use std::sync::Arc;

use mindle_document::{Document, VersionId};
use mindle_sidecar::Timestamp;
use mindle_storage::{Damaged, DataFolder, Keep};

pub use self::history::{Accepted, Cause, History, Maker, Verdict, Version};
pub use self::texts::TextStore;
use crate::error::Error;

pub const FOLDER: &str = "versions";
const HISTORY: &str = "history.json";

/// One document's versions. They are shared with no other, so that they can be forgotten together.
pub struct Versions {
    folder: DataFolder,
    texts: TextStore,
    /// The texts that have been written or read whole since this was made.
    sound: HashSet<VersionId>,
}

impl Versions {
    pub fn of(data_of_document: &DataFolder) -> Self {
        Self {
            folder: data_of_document.child(FOLDER),
            texts: TextStore(data_of_document.child(FOLDER)),
            sound: HashSet::new(),
        }
    }

    /// `None` if no version has been stored.
    pub fn history(&self) -> Result<Option<History>, Damaged> {
        self.folder.read_json(HISTORY)
    }

    pub fn text(&self, id: VersionId) -> Result<String, Error> {
        self.texts.text(id)
    }

    /// Whether it is known, without reading it again, that this text is stored whole.
    pub fn is_sound(&self, id: VersionId) -> bool {
        self.sound.contains(&id)
    }

    /// Stores `texts`, changes the history, and drops what neither it nor `in_use` needs.
    ///
    /// Returns what to tell the person, if a damaged history had to be set aside.
    pub fn update(
        &mut self,
        texts: &[Arc<Document>],
        in_use: &HashSet<VersionId>,
        change: impl FnOnce(&mut History),
    ) -> Result<Option<String>, Error> {
        let _lock = self.folder.lock()?;
        let (found, problem) = match self.history() {
            Ok(history) => (history, None),
            Err(unread) if unread.may_pass => return Err(Error::StoredFileUnreadable(unread)),
            Err(damaged) => (None, Some(damaged.set_aside())),
        };
        let mut history = found.clone().unwrap_or_else(|| self.history_from_files());
        for text in texts {
            self.store(text)?;
        }
        change(&mut history);
        let needed = history.thin(in_use, Timestamp::now(), |id| self.texts.metadata(id).map_or(0, |file| file.len()));
        if found.as_ref() != Some(&history) {
            self.folder.write_json(HISTORY, &history, Keep::Durably)?;
        }
        self.sound.retain(|id| needed.contains(id));
        self.texts.keep_only(|id| needed.contains(&id));
        Ok(problem)
    }

    pub fn forget(&mut self) -> Result<(), Error> {
        self.sound.clear();
        Ok(self.folder.remove_all()?)
    }

    fn store(&mut self, document: &Document) -> Result<(), Error> {
        let id = document.version();
        let is_stored = if self.is_sound(id) { self.texts.metadata(id).is_some() } else { self.text(id).is_ok() };
        if !is_stored {
            self.texts.store(id, document.source(), Keep::Durably)?;
        }
        self.sound.insert(id);
        Ok(())
    }

    /// Texts that have lost their history are listed again, so that they are not taken for leftovers.
    fn history_from_files(&self) -> History {
        let mut history = History::default();
        for id in self.texts.ids() {
            let written = self.texts.metadata(id).and_then(|file| file.modified().ok());
            let at = written.map_or_else(Timestamp::now, Timestamp::from);
            history.versions.push(Version { id, at, cause: Cause::Found, by: Maker::Outside });
        }
        history.versions.sort_by_key(|version| version.at);
        history
    }
}
