//! Open documents, the commands that change their notes, and the events that follow.
//!
//! A click, a tool call and a subcommand all become a [`Command`]. Methods that touch the disk
//! block, so the window and the server call them from other threads.

mod command;
mod desk;
mod draft;
mod error;
mod events;
pub mod export;
mod file;
mod folder;
mod origin;
mod review;
mod session;
mod settings;
mod state;
mod view;
mod watch;
mod workspace;

pub use command::{Action, Command, Outcome, Revision};
pub use desk::{Bookmark, Desk, Panels, Visit, WindowState};
pub use draft::{Draft, Purpose};
pub use error::Error;
pub use events::{Activity, Delivery, Ending, Event, KNOWN_TAGS, Presence, Receipts, Wait, agent_tag};
pub use folder::{FolderEntry, first_document, list_folder};
pub use review::{Awaiting, Decision, Requester, Review, Verdict};
pub use session::{Access, Opener, Session};
pub use settings::{ColumnWidth, FontChoice, Settings, ThemeChoice, check_name};
pub use view::{FileView, Offer, Serving, Snapshot, Summons};
