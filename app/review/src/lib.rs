//! One review, of a file or of all that differs in a folder.
//!
//! A [`Review`] has the order of undo and takes the verdict. For a folder, a [`Listing`] says which files differ, an
//! [`OpenChangeSet`] keeps that in step with the disk, and a [`Record`] has the branch's viewed marks and rounds.
//! Methods block; the window draws the last view.

mod across_files;
mod acting;
mod asked;
mod commit_plan;
mod detail;
mod ends;
mod entry;
mod error;
mod evidence;
mod fetched;
mod file;
mod file_changes;
mod files;
mod folder_changes;
mod follower;
mod listing;
mod marking;
mod moves;
mod name;
mod open_set;
mod overview;
mod own_versions;
mod page_images;
mod past;
mod record;
mod remarks;
mod reverting;
mod review;
mod second_layout;
mod set_survey;
mod standing;
mod state;
mod store;
mod subject;
mod surveying;
mod texts;
mod ties;
mod turn_scopes;
mod undo;
mod verdict;
mod view;
mod viewed;

pub use acting::Acting;
pub use commit_plan::{CommitPlan, PlannedFile};
pub use detail::Detail;
pub use ends::{Ends, TurnScope};
pub use entry::{Entry, Fate, Status};
pub use error::Error;
pub use evidence::Evidence;
pub use fetched::{FETCHED_BRANCHES, FetchedBranch};
pub use file_changes::{compare_file, start_from_git};
pub use folder_changes::{ChangedFile, FolderChanges, Paging};
pub use listing::Listing;
pub use mindle_facts::{Fact, Facts, Kind as FactKind, Unexamined};
pub use mindle_git::{Commit, Committed, Fork, NotShown, Omission};
pub use moves::follow_move;
pub use name::ReviewName;
pub use open_set::{OpenChangeSet, SetEvent, ShownFiles};
pub use overview::{Flagged, MAX_COMMITS, Overview};
pub use page_images::PageImages;
pub use record::{Record, RevertedFile, Round};
pub use review::{Review, ReviewAction, Shown};
pub use standing::Standing;
pub use store::{RecordStore, forget_reviews, is_under_review, round_answering};
pub use subject::Subject;
pub use texts::Counts;
pub use ties::tie_other_files;
pub use turn_scopes::ListedTurn;
pub use undo::Direction;
pub use verdict::Judged;
pub use view::{ReviewFile, ReviewView, SetView};
pub use viewed::Viewed;
