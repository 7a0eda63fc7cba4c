//! A folder's changed files as one thing to review.
//!
//! A [`Listing`] says which files differ. An [`OpenChangeSet`] keeps one in step with the disk, and adds what the person
//! has viewed, written and reverted. Its methods block; the window draws its last [`SetView`].

mod detail;
mod entry;
mod error;
mod file;
mod files;
mod follower;
mod listing;
mod open_set;
mod own_versions;
mod record;
mod reverting;
mod state;
mod texts;
mod ties;
mod undo;
mod verdict;
mod view;
mod viewed;

pub use detail::Detail;
pub use entry::{Entry, Reader, Status};
pub use error::Error;
pub use listing::{Ends, Listing};
pub use mindle_git::Commit;
pub use open_set::{OpenChangeSet, SetAction};
pub use record::{Record, RevertedFile};
pub use texts::{Texts, checked_out};
pub use ties::tie_other_files;
pub use view::{Counts, Row, SetView, Viewed};
