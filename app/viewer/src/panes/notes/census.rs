//! What takes a pass over all of a file's notes, and so is not worked out in each frame.

use mindle_library::FileView;
use mindle_notes::{Query, Showing};

pub struct Census {
    filter: Query,
    /// How many notes the filter admits.
    pub admitted: usize,
    pub orphans: usize,
}

impl Census {
    pub fn of(view: &FileView, filter: &Query) -> Self {
        Self {
            filter: filter.clone(),
            admitted: view.notes().filter(|note| filter.admits(&view.document, *note)).count(),
            orphans: view.notes().filter(|note| Showing::Orphaned.admits(*note)).count(),
        }
    }

    pub fn is_for(&self, filter: &Query) -> bool {
        self.filter == *filter
    }
}
