//! The person's own edits that a save from outside has taken back, as when an agent writes from a stale copy.

use std::sync::Arc;

use mindle_document::{Document, Pair, with_undone_edit};

/// Of the person's edits between saves from outside, so many stretches are remembered.
const MAX_STRETCHES: usize = 4;

/// The text before and after each stretch, the oldest first.
#[derive(Default)]
pub struct OwnEdits(Vec<Pair<Arc<Document>>>);

pub struct Undone {
    pub count: usize,
    /// The file's source with them made again.
    pub(crate) restored: String,
}

impl OwnEdits {
    pub fn add(&mut self, before: Arc<Document>, after: Arc<Document>) {
        match self.0.last_mut().filter(|last| Arc::ptr_eq(&last.after, &before)) {
            Some(last) => last.after = after,
            None => self.0.push(Pair::new(before, after)),
        }
        self.0.drain(..self.0.len().saturating_sub(MAX_STRETCHES));
    }

    pub fn undone_in(&self, document: &Document) -> Option<Arc<Undone>> {
        self.0.first()?;
        let mut undone = Undone { count: 0, restored: document.source().to_owned() };
        for edit in &self.0 {
            let (restored, count) = with_undone_edit(edit.as_ref().map(|text| text.source()), &undone.restored);
            undone = Undone { count: undone.count + count, restored };
        }
        (undone.count > 0 && undone.restored != document.source()).then(|| Arc::new(undone))
    }
}
