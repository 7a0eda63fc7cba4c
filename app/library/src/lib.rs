//! Loaded documents with their notes, versions, drafts and undo; watching them; and each project's index.
//!
//! A document is loaded for as long as someone holds a [`DocumentHandle`]. Loading and reading write nothing.
//! Methods that touch the disk block, so the window and the server call them from other threads.

mod action;
mod baseline;
mod comparison;
mod conflicts;
mod drafts;
mod error;
mod events;
mod first_layout;
mod folder;
mod handle;
mod history_store;
mod identity;
mod index;
mod library;
mod loaded;
mod loading;
mod notes_file;
mod notes_writer;
mod paper;
mod queues;
mod recovery;
mod registry;
mod relocation;
mod reviewed_paths;
mod revision;
mod round;
mod save_scheduler;
mod scan;
mod services;
mod stamp;
mod state;
mod step;
mod stored_pins;
mod text;
mod text_file;
mod text_writer;
mod timeline;
mod user_edit;
mod versions;
mod view;
mod watch;
mod whole_file;

pub use action::{Acceptance, Action, DocumentEdit, Settlement, Typed};
pub use baseline::{Baseline, Baselines, Basis};
pub use comparison::{Comparison, Grain, Stop};
pub use drafts::{Draft, Purpose};
pub use error::Error;
pub use events::{Event, NotesWritten};
pub use folder::{FolderEntry, first_document, list_folder};
pub use handle::{DocumentHandle, FollowedDocument};
pub use library::Library;
pub use notes_file::StoredNotes;
pub use paper::{comments_in, region_at};
pub use queues::{Queues, guarded};
pub use recovery::Offer;
pub use reviewed_paths::SET_FOLDER;
pub use step::Step;
pub use text::Text;
pub use timeline::{Entry, Point, Timeline, Traced};
pub use user_edit::ChangeRecord;
pub use versions::{Accepted, Cause, History, Maker, TextStore, Verdict, Version};
pub use view::{DocumentId, FileView};
pub use whole_file::{FileKind, FileSwap, WholeFile};
