//! An immutable picture of an open review, for the window to draw.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use mindle_git::Commit;
use mindle_library::{Comparison, FileView};

use crate::detail::Detail;
use crate::entry::{Entry, Status};
use crate::listing::Listing;
use crate::name::ReviewName;
use crate::record::Round;
use crate::subject::Subject;
use crate::texts::Counts;
use crate::viewed::Viewed;

/// It reads as its subject: the file, or the folder as a document.
pub struct ReviewView {
    pub subject: Arc<FileView>,
    pub set: Option<Arc<SetView>>,
    /// The subject, if it is a file.
    own: Option<ReviewFile>,
}

impl ReviewView {
    pub(crate) fn of_file(view: Arc<FileView>) -> Self {
        Self { own: Some(ReviewFile::of_view(view.clone(), true)), subject: view, set: None }
    }

    pub(crate) fn of_set(set: Arc<SetView>) -> Self {
        Self { subject: set.whole.clone(), set: Some(set), own: None }
    }

    /// By path.
    pub fn files(&self) -> &[ReviewFile] {
        self.set.as_ref().map_or(self.own.as_slice(), |set| &set.rows)
    }
}

impl std::ops::Deref for ReviewView {
    type Target = Arc<FileView>;

    fn deref(&self) -> &Arc<FileView> {
        &self.subject
    }
}

/// What a review of a folder has besides its files.
pub struct SetView {
    /// Its folder as a document, whose id is the tab's, and whose notes are those on the whole set.
    pub whole: Arc<FileView>,
    pub folder: PathBuf,
    pub listing: Arc<Listing>,
    /// Why it cannot be listed now. The rows are the last that could be.
    pub problem: Option<String>,
    pub rows: Vec<ReviewFile>,
    pub is_repository: bool,
    pub subject: Subject,
    /// Of its record, which is another on another branch.
    pub review: mindle_sidecar::Id,
    pub name: ReviewName,
    /// The branch that the person has chosen as the base.
    pub chosen_base: Option<String>,
    /// Whether the files differ from those of the last verdict, if this scope tells.
    pub has_changed_since_verdict: Option<bool>,
    /// The oldest first.
    pub rounds: Arc<[Round]>,
    /// As [`crate::Record::unplaced_rounds`].
    pub unplaced_rounds: Arc<[Round]>,
    /// The files with changes from before the last verdict that have never been viewed, if this scope leaves those out.
    pub never_viewed: Vec<PathBuf>,
    /// Its changes have come about since its notes were written, and one of those has been closed.
    pub is_noted_on_base: bool,
    /// The ties, moves and groups of its files are not those of this moment yet.
    pub is_being_surveyed: bool,
    /// The latest, the newest first.
    pub commits: Arc<[Commit]>,
    pub evidence: Option<Arc<crate::Evidence>>,
    /// The files that the person has put back since the last verdict.
    pub reverted: Vec<PathBuf>,
    /// The files that have left this scope with their changes intact, since its base now has those.
    pub absorbed: Arc<HashSet<PathBuf>>,
    /// The turns that the person has taken back.
    pub taken_back: Vec<u64>,
    /// The last scope that was about no turn.
    pub usual_ends: crate::Ends,
    /// From the last survey of this scope.
    pub overview: Arc<crate::Overview>,
    pub dismissed_facts: std::collections::HashSet<mindle_document::VersionId>,
}

#[derive(Clone)]
pub struct ReviewFile {
    pub entry: Arc<Entry>,
    pub viewed: Viewed,
    /// Of what is shown. `None` until they are known, and for what is no text.
    pub counts: Option<Counts>,
    /// With what has been viewed.
    pub all_counts: Option<Counts>,
    /// It has changed since the review was asked for.
    pub is_newer_than_request: bool,
    /// It holds what the person's own edit here has made of it.
    pub has_own_text: bool,
    /// They have reverted or edited what the last commit still has.
    pub is_edited_over_commit: bool,
    pub is_generated: bool,
    /// Who has made it what it is, as far as a file that is no text can be told.
    pub author: mindle_survey::Author,
    /// What the set's last survey has found in it, whether or not it is loaded.
    pub told: Option<Arc<mindle_survey::Told>>,
    /// Its changes are told as if it were alone, for now.
    pub awaits_survey: bool,
    /// It has one while it is near the view, or has notes.
    pub detail: Option<Arc<Detail>>,
}

impl ReviewFile {
    /// A file by itself. With `is_in_file`, the view has the text that is on disk.
    pub fn of_view(view: Arc<FileView>, is_in_file: bool) -> Self {
        let detail = Detail { is_in_file, view: Some(view.clone()), ..Detail::of(view.comparison.clone()) };
        Self::alone(&view.path, detail)
    }

    /// A text that is only to be read.
    pub fn of_text(path: &std::path::Path, document: Arc<mindle_document::Document>) -> Self {
        Self::alone(path, Detail::of(Comparison::of_one(&document)))
    }

    fn alone(path: &std::path::Path, detail: Detail) -> Self {
        let entry = Arc::new(Entry::new(path.to_owned(), Status::Modified, [None, None]));
        Self {
            entry,
            viewed: Viewed::No,
            counts: None,
            all_counts: None,
            is_newer_than_request: false,
            has_own_text: false,
            is_edited_over_commit: false,
            is_generated: false,
            author: mindle_survey::Author::default(),
            told: None,
            awaits_survey: false,
            detail: Some(Arc::new(detail)),
        }
    }

    pub fn comparison(&self) -> Option<&Arc<Comparison>> {
        self.detail.as_ref()?.comparison.as_ref()
    }

    /// The person has made its later text what it is, here or in its own tab.
    pub fn is_last_save_own(&self) -> bool {
        self.has_own_text || self.view().is_some_and(|view| view.is_last_save_own)
    }

    /// Its later text is the one on disk, so it can be edited and its changes can be reverted.
    pub fn is_in_file(&self) -> bool {
        self.detail.as_ref().is_some_and(|detail| detail.is_in_file)
    }
    pub fn view(&self) -> Option<&Arc<FileView>> {
        self.detail.as_ref()?.view.as_ref()
    }
}
