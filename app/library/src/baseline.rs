//! The text that the person last accepted, and the changes since.

use std::sync::Arc;

use mindle_document::{Changes, Document};

pub struct Baseline {
    document: Arc<Document>,
    changes: Option<Arc<Changes>>,
}

impl Baseline {
    pub fn new(accepted: Arc<Document>, current: &Arc<Document>) -> Self {
        if accepted.source() == current.source() {
            return Self::at(current);
        }
        Self { changes: Some(Arc::new(Changes::new(accepted.clone(), current.clone()))), document: accepted }
    }

    /// With no changes.
    pub fn at(current: &Arc<Document>) -> Self {
        Self { document: current.clone(), changes: None }
    }

    pub fn document(&self) -> &Arc<Document> {
        &self.document
    }

    pub fn changes(&self) -> Option<Arc<Changes>> {
        self.changes.clone()
    }
}

/// Another version of `current`. Its own text is not parsed again.
pub fn version_with(current: &Arc<Document>, source: String) -> Arc<Document> {
    if source == current.source() { current.clone() } else { Arc::new(current.with_source(source)) }
}
