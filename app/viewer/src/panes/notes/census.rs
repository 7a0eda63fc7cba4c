//! What takes a pass over all of a file's notes, and so is not worked out in each frame.

use std::collections::BTreeMap;

use mindle_library::FileView;
use mindle_notes::{Query, Showing};

/// More ticks than this would paint the whole scrollbar.
pub const MAX_TICKS: usize = 300;

pub struct Census {
    filter: Query,
    /// How many notes the filter admits.
    pub admitted: usize,
    pub orphans: usize,
    /// Where admitted notes start in the reading text, by their author's alias.
    pub ticks: BTreeMap<String, Vec<usize>>,
}

impl Census {
    pub fn of(view: &FileView, filter: &Query) -> Self {
        let mut census = Self { filter: filter.clone(), admitted: 0, orphans: 0, ticks: BTreeMap::new() };
        let spacing = view.document.reading().len() / MAX_TICKS;
        let mut next_tick = 0;
        for note in view.notes() {
            if Showing::Orphaned.admits(note) {
                census.orphans += 1;
            }
            if !filter.admits(&view.document, note) {
                continue;
            }
            census.admitted += 1;
            if let Some(range) = note.reading().filter(|range| range.start >= next_tick) {
                census.ticks.entry(note.annotation.alias().to_owned()).or_default().push(range.start);
                next_tick = range.start + spacing;
            }
        }
        census
    }

    pub fn is_for(&self, filter: &Query) -> bool {
        self.filter == *filter
    }
}
