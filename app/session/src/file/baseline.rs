//! The text that the person last accepted.

use std::sync::Arc;

use mindle_document::{Changes, Document};
use mindle_storage::{DataFolder, Keep};

const FILE: &str = "baseline.txt";

pub struct Baseline {
    document: Arc<Document>,
    changes: Option<Arc<Changes>>,
    /// A file that is only read leaves no copy of itself in the data folder.
    is_wanted_on_disk: bool,
    is_saved: bool,
}

impl Baseline {
    pub fn load(data: &DataFolder, current: &Arc<Document>) -> Self {
        let stored = data.read(FILE).ok().flatten().and_then(|bytes| String::from_utf8(bytes).ok());
        let is_saved = stored.is_some();
        let mut baseline = Self { document: current.clone(), changes: None, is_wanted_on_disk: is_saved, is_saved };
        if let Some(source) = stored {
            baseline.set(source, current);
            baseline.is_saved = true;
        }
        baseline
    }

    pub fn source(&self) -> &str {
        self.document.source()
    }

    pub fn changes(&self) -> Option<Arc<Changes>> {
        self.changes.clone()
    }

    pub fn set(&mut self, source: String, current: &Arc<Document>) {
        if source != self.source() {
            self.document =
                if source == current.source() { current.clone() } else { Arc::new(current.with_source(source)) };
            self.is_saved = false;
        }
        self.compare(current);
    }

    pub fn compare(&mut self, current: &Arc<Document>) {
        // Changes cannot be drawn into a PDF's pages.
        if self.source() == current.source() || current.pdf().is_some() {
            (self.document, self.changes) = (current.clone(), None);
        } else {
            (self.changes, self.is_wanted_on_disk) =
                (Some(Arc::new(Changes::new(self.document.clone(), current.clone()))), true);
        }
    }

    /// For a file that is expected to change, perhaps while Mindle is not running.
    pub fn want_on_disk(&mut self) {
        self.is_wanted_on_disk = true;
    }

    pub fn save(&mut self, data: &DataFolder) {
        if self.is_wanted_on_disk && !self.is_saved {
            self.is_saved = data.write(FILE, self.source().as_bytes(), Keep::AsCache).is_ok();
        }
    }
}
