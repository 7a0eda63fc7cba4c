//! What is open, the settings, and the one entry for requests.
//!
//! A click, a tool call and a subcommand all become a [`Request`]. State comes back as a [`Snapshot`], and what
//! must be acted on once as a [`Notice`].

mod acting;
mod change_sets;
mod closing;
mod crash_guard;
mod dispatch;
mod error;
mod events;
mod glimpse;
mod inbox;
mod inbox_on_disk;
mod layout;
mod moved_notes;
mod notice;
mod open;
mod opener;
mod opening_guard;
mod person_edits;
mod request;
mod restore;
mod session;
mod settings;
mod turns;
mod verdicts;
mod withheld;
mod workspace;

pub use error::Error;
pub use glimpse::Glimpse;
pub use inbox::{Counts, FoundNote, Inbox, Item, Kind as ItemKind};
pub use inbox_on_disk::read_inbox;
pub use layout::{Bookmark, Panels, SavedLayout, SidebarPage, Visit, WindowState};
pub use notice::Notice;
pub use person_edits::PersonEdit;
pub use request::{Focus, Outcome, Recipient, Request, RequestId};
pub use session::{Access, Serving, Session, Snapshot};
pub use settings::{ColumnWidth, FontChoice, Settings, ThemeChoice, check_name, guess_name};
pub use turns::{prompt_of_notes, prompt_of_verdict};
pub use workspace::check_workspace;
