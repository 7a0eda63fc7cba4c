//! Where a note stands in a document.

use std::ops::Range;

use mindle_sidecar::Annotation;

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    WholeDocument,
    Passage { reading: Range<usize>, source: Range<usize>, is_edited: bool },
    Orphaned,
}

#[derive(Clone, Copy)]
pub struct Note<'a> {
    pub annotation: &'a Annotation,
    pub place: &'a Place,
}

impl Note<'_> {
    pub fn reading(&self) -> Option<Range<usize>> {
        match self.place {
            Place::Passage { reading, .. } => Some(reading.clone()),
            Place::WholeDocument | Place::Orphaned => None,
        }
    }
}
