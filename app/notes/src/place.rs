//! Where a note stands in a document.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use mindle_document::{Passage, SourceByte};
use mindle_sidecar::{Annotation, Id, Sidecar};

use crate::pins::Pins;

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    WholeDocument,
    Passage {
        reading: Range<usize>,
        source: Range<SourceByte>,
        is_edited: bool,
    },
    /// It is on text of an earlier version, which stood `at` this place in the reading text if that is known.
    Removed {
        at: Option<usize>,
    },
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
            Place::WholeDocument | Place::Removed { .. } | Place::Orphaned => None,
        }
    }
}

/// A sidecar's notes in document order: those on the whole, those on passages from top to bottom, then orphans.
pub struct PlacedNotes {
    sidecar: Arc<Sidecar>,
    /// Each note's index in the sidecar, and its place.
    ordered: Vec<(usize, Place)>,
    ranks: HashMap<Id, usize>,
    /// The indices of those that are [`Pins::set_aside`]. They are found only by their ids, as orphans.
    aside: HashMap<Id, usize>,
}

impl PlacedNotes {
    pub fn new(sidecar: Arc<Sidecar>, pins: &Pins) -> Self {
        let (aside, own): (Vec<_>, Vec<_>) =
            sidecar.annotations.iter().enumerate().partition(|(_, note)| pins.set_aside.contains(&note.id));
        let aside = aside.into_iter().map(|(index, note)| (note.id, index)).collect();
        let mut ordered: Vec<_> = own.into_iter().map(|(index, note)| (index, pins.place_of(note))).collect();
        ordered.sort_by_key(|(_, place)| match place {
            Place::WholeDocument => (0, None),
            Place::Passage { source, .. } => (1, Some(source.start)),
            Place::Removed { at: Some(at) } => {
                (1, Some(pins.document().source_range(&Passage::reading(*at..*at)).start))
            }
            Place::Removed { at: None } | Place::Orphaned => (2, None),
        });
        let ranks = ordered.iter().map(|(index, _)| sidecar.annotations[*index].id).zip(0..).collect();
        Self { sidecar, ordered, ranks, aside }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Note<'_>> + ExactSizeIterator + Clone {
        self.ordered.iter().map(|(index, place)| Note { annotation: &self.sidecar.annotations[*index], place })
    }

    pub fn rank(&self, id: Id) -> Option<usize> {
        self.ranks.get(&id).copied()
    }

    pub fn get(&self, id: Id) -> Option<Note<'_>> {
        let (index, place) = match self.rank(id) {
            Some(rank) => (&self.ordered[rank].0, &self.ordered[rank].1),
            None => (self.aside.get(&id)?, &Place::Orphaned),
        };
        Some(Note { annotation: &self.sidecar.annotations[*index], place })
    }
}
