use std::ops::Range;
use std::sync::Arc;

use mindle_document::{Edit, Passage};
use mindle_library::FileView;

/// Takes places in the text that a tab showed into the text that it shows next.
#[derive(Default)]
pub struct PositionMap(Option<Arc<Edit>>);

impl PositionMap {
    pub fn between(old: &FileView, new: &FileView) -> Self {
        if Arc::ptr_eq(&old.document, &new.document) {
            return Self(None);
        }
        // The session's edit starts from the wrong text if the window missed a reload, as when it was minimised.
        let prepared = new.edit.clone().filter(|edit| Arc::ptr_eq(edit.before(), &old.document));
        Self(Some(prepared.unwrap_or_else(|| Arc::new(Edit::new(old.document.clone(), new.document.clone())))))
    }

    pub fn offset(&self, offset: usize) -> usize {
        self.0.as_ref().map_or(offset, |edit| edit.carry(offset))
    }

    /// A passage that is gone becomes the empty range where it was.
    pub fn passage(&self, range: Range<usize>) -> Range<usize> {
        let Some(edit) = &self.0 else { return range };
        let followed = (!range.is_empty()).then(|| edit.follow(&Passage::reading(range.clone()))).flatten();
        followed.map_or_else(|| edit.carry(range.start)..edit.carry(range.start), |passage| passage.range)
    }
}
