//! Which text of each document has been on screen. Only that may be approved or written over.

use std::collections::HashMap;

use mindle_library::{DocumentId, FileView, Text};

/// A key or a click answers the frame before the one in which it arrives, so a text counts once its frame has ended.
#[derive(Default)]
pub struct ShownTexts {
    shown: HashMap<DocumentId, Text>,
    painted: Option<(DocumentId, Text)>,
}

impl ShownTexts {
    pub fn get(&self, document: DocumentId) -> Option<&Text> {
        self.shown.get(&document)
    }

    pub fn painted(&mut self, view: &FileView) {
        self.painted = Some((view.id, view.text()));
    }

    pub fn end_frame(&mut self) {
        self.shown.extend(self.painted.take());
    }

    pub fn keep_only(&mut self, is_open: impl Fn(DocumentId) -> bool) {
        self.shown.retain(|document, _| is_open(*document));
    }
}
