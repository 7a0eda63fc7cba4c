//! A document's sidecar, and the last notes that could be read from it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_files::LastRead;
use mindle_sidecar::{Contents, Sidecar, Store, document_of};
use mindle_storage::DataFolder;

/// The notes of one document, as they were read.
#[derive(Clone, Default, PartialEq)]
pub struct StoredNotes {
    pub sidecar: Arc<Sidecar>,
    /// Where they really are, if the sidecar or its folder is a symlink. A grant must cover that place too.
    pub linked_to: Option<PathBuf>,
    /// Why the sidecar cannot be read now. `sidecar` is then the last that could be.
    pub problem: Option<String>,
}

impl StoredNotes {
    pub(crate) fn read(store: &Store) -> Self {
        let (linked_to, loaded) = with_link_target(store.path(), || store.load());
        match loaded {
            Ok(sidecar) => Self { sidecar: Arc::new(sidecar), linked_to, problem: None },
            Err(error) => Self { sidecar: Arc::default(), linked_to, problem: Some(error.to_string()) },
        }
    }
}

pub struct NotesFile {
    pub notes: StoredNotes,
    /// Where the sidecar belongs, unless it is kept in the data folder.
    pub home: PathBuf,
    /// Where it was last looked for.
    pub store: Store,
    stamp: LastRead,
    /// What was last read or written.
    known: Arc<Contents>,
}

impl NotesFile {
    pub fn unread(data: &DataFolder, document: &Path) -> Self {
        let home = data.home_of_notes(document);
        let store = data.notes_of(document, &home);
        Self { notes: StoredNotes::default(), home, store, stamp: LastRead::default(), known: Arc::default() }
    }

    pub fn is_kept_in_data_folder(&self) -> bool {
        self.store.path() != self.home
    }

    /// Finds out whether the notes are at home or in the data folder.
    pub fn locate(&mut self, data: &DataFolder, document: &Path) {
        self.store = data.notes_of(document, &self.home);
    }

    /// Reads the sidecar again if it may have changed. Returns the notes that it had, if it has others now.
    pub fn refresh(&mut self) -> Option<Arc<Sidecar>> {
        if !self.stamp.refresh(self.store.path()) {
            return None;
        }
        let (linked_to, read) = with_link_target(self.store.path(), || self.store.reload(&self.known));
        self.notes.problem = read.as_ref().err().map(ToString::to_string);
        if read.is_ok() || linked_to.is_some() {
            self.notes.linked_to = linked_to;
        }
        let Ok(contents) = read else {
            self.stamp = LastRead::default();
            return None;
        };
        self.known = contents;
        if Arc::ptr_eq(&self.known.sidecar, &self.notes.sidecar) || self.known.sidecar == self.notes.sidecar {
            return None;
        }
        Some(std::mem::replace(&mut self.notes.sidecar, self.known.sidecar.clone()))
    }

    pub fn known(&self) -> Arc<Contents> {
        self.known.clone()
    }

    pub fn set_written(&mut self, written: Arc<Contents>) {
        self.notes =
            StoredNotes { sidecar: written.sidecar.clone(), linked_to: link_target(self.store.path()), problem: None };
        self.stamp = LastRead::default();
        self.known = written;
    }
}

/// A link can come or go while the sidecar is read, so it is looked for on both sides of that.
fn with_link_target<T>(sidecar: &Path, read: impl FnOnce() -> T) -> (Option<PathBuf>, T) {
    let before = link_target(sidecar);
    let result = read();
    (link_target(sidecar).or(before), result)
}

/// A document's path is a real one, so beside it any other real path means a link, if only in a folder above.
fn link_target(sidecar: &Path) -> Option<PathBuf> {
    let may_be_linked = sidecar.is_symlink() || document_of(sidecar).is_some();
    sidecar.canonicalize().ok().filter(|real| may_be_linked && real != sidecar)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_link_that_appears_while_the_sidecar_is_read_is_known() {
        for (link, target) in [(".a.md.mindle.json", "out/.a.md.mindle.json"), ("in", "out")] {
            let folder = tempfile::tempdir().unwrap();
            let root = folder.path().canonicalize().unwrap();
            let outside = root.join("out/.a.md.mindle.json");
            std::fs::create_dir(root.join("out")).unwrap();
            std::fs::write(&outside, "").unwrap();
            let sidecar = root.join(if link == "in" { "in/.a.md.mindle.json" } else { link });

            let (linked_to, ()) = with_link_target(&sidecar, || symlink(root.join(target), root.join(link)).unwrap());

            assert_eq!(linked_to, Some(outside));
        }
    }
}
