//! The person's steps in a set, in one order across its files.

use std::path::PathBuf;

use mindle_library::{DocumentHandle, FileSwap};

use crate::record::RevertedFile;
use crate::viewed::StoredMark;

const MAX_STEPS: usize = 200;

/// What would take one step back.
pub enum Step {
    /// That document's own undo.
    Document(DocumentHandle),
    Mark(PathBuf, Option<StoredMark>),
    Files(Box<FileSwap>, RevertedFile),
}

#[derive(Default)]
pub struct Steps {
    undo: Vec<Step>,
    redo: Vec<Step>,
}

impl Steps {
    pub fn record(&mut self, step: Step) {
        self.redo.clear();
        self.undo.push(step);
        if self.undo.len() > MAX_STEPS {
            self.undo.remove(0);
        }
    }

    pub fn take(&mut self, is_undo: bool) -> Option<Step> {
        if is_undo { self.undo.pop() } else { self.redo.pop() }
    }

    /// `step` would take back the one that was just undone or redone.
    pub fn put_opposite(&mut self, is_undo: bool, step: Step) {
        if is_undo { self.redo.push(step) } else { self.undo.push(step) }
    }
}
