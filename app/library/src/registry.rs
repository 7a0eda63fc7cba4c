//! Which documents are loaded. It keeps none of them loaded.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::loaded::LoadedDocument;
use crate::services::Services;

pub struct Registry {
    pub services: Arc<Services>,
    by_path: Mutex<HashMap<PathBuf, Weak<LoadedDocument>>>,
}

impl Registry {
    pub fn new(services: Arc<Services>) -> Arc<Self> {
        Arc::new(Self { services, by_path: Mutex::default() })
    }

    pub fn get(&self, path: &Path) -> Option<Arc<LoadedDocument>> {
        self.by_path.lock().get(path)?.upgrade()
    }

    /// Unless another thread has loaded the same file meanwhile. Returns that one then.
    pub fn add(&self, path: &Path, document: &Arc<LoadedDocument>) -> Option<Arc<LoadedDocument>> {
        let mut by_path = self.by_path.lock();
        by_path.retain(|_, document| document.strong_count() > 0);
        let first = by_path.get(path).and_then(Weak::upgrade);
        if first.is_none() {
            by_path.insert(path.to_owned(), Arc::downgrade(document));
        }
        first
    }

    pub fn rekey(&self, document: &Arc<LoadedDocument>, from: &Path, to: &Path) {
        let mut by_path = self.by_path.lock();
        by_path.remove(from);
        by_path.insert(to.to_owned(), Arc::downgrade(document));
    }

    pub fn remove(&self, path: &Path) {
        self.by_path.lock().remove(path);
    }

    pub fn all(&self) -> Vec<Arc<LoadedDocument>> {
        self.by_path.lock().values().filter_map(Weak::upgrade).collect()
    }

    /// In the order that they were loaded.
    pub fn followed(&self) -> Vec<Arc<LoadedDocument>> {
        let mut documents = self.all();
        documents.retain(|document| document.is_followed());
        documents.sort_by_key(|document| document.id);
        documents
    }

    pub fn is_writing_notes(&self, path: &Path) -> bool {
        self.get(path).is_some_and(|document| document.notes_write.is_under_way())
    }
}
