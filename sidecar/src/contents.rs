//! What a sidecar's file holds, kept so that the next read or write pays only for what differs.

use std::ops::Range;
use std::sync::Arc;

use crate::{Annotation, Sidecar};

/// The default is that of a file which does not exist.
#[derive(Default)]
pub struct Contents {
    pub sidecar: Arc<Sidecar>,
    pub(crate) bytes: Option<Vec<u8>>,
    /// Where each note stands in the bytes. Empty unless this program wrote them.
    pub(crate) spans: Vec<Range<usize>>,
}

impl Contents {
    /// The bytes of the note at `index`, if that is `note`.
    pub(crate) fn bytes_of(&self, index: usize, note: &Annotation) -> Option<&[u8]> {
        let span = self.spans.get(index)?.clone();
        let is_the_same = self.sidecar.annotations[index] == *note;
        if is_the_same { self.bytes.as_deref()?.get(span) } else { None }
    }
}
