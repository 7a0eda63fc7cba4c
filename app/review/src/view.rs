//! An immutable picture of an open change set, for the window to draw.

use std::path::PathBuf;
use std::sync::Arc;

use mindle_git::Commit;
use mindle_library::FileView;

use crate::detail::Detail;
use crate::entry::Entry;
use crate::listing::Listing;
use crate::record::Round;
use crate::subject::Subject;
use crate::texts::Counts;
use crate::viewed::Viewed;

pub struct SetView {
    /// Its folder as a document, whose id is the tab's, and whose notes are those on the whole set.
    pub whole: Arc<FileView>,
    pub folder: PathBuf,
    pub listing: Arc<Listing>,
    /// Why it cannot be listed now. The rows are the last that could be.
    pub problem: Option<String>,
    pub rows: Vec<Row>,
    pub is_repository: bool,
    pub subject: Subject,
    /// The oldest first.
    pub rounds: Arc<[Round]>,
    /// As [`crate::Record::unplaced_rounds`].
    pub unplaced_rounds: Arc<[Round]>,
    /// The files that were not viewed at the last verdict and are left out of this scope.
    pub left_out_not_viewed: usize,
    pub commits: Arc<[Commit]>,
}

#[derive(Clone)]
pub struct Row {
    pub entry: Arc<Entry>,
    pub viewed: Viewed,
    /// Of what is shown. `None` until they are known, and for what is no text.
    pub counts: Option<Counts>,
    /// It has one while it is near the view, or has notes.
    pub detail: Option<Arc<Detail>>,
}

impl Row {
    pub fn view(&self) -> Option<&Arc<FileView>> {
        self.detail.as_ref()?.view.as_ref()
    }
}
