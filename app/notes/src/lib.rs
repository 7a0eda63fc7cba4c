//! The rules of notes: changing them, placing them in a text, asking for some, and the events that follow.
//!
//! Nothing here touches the disk.

mod actor;
mod anchors;
mod answer;
mod assignees;
mod change;
mod claims;
mod closing;
mod colors;
mod editor;
mod error;
mod events;
mod import;
mod past_quotes;
mod pictures;
mod pins;
mod place;
mod query;
mod revision;
mod step;
mod suggestions;
#[cfg(test)]
mod tests;
mod thread;
mod waiting;

pub use actor::{Actor, Agent, Nearness};
pub use anchors::{anchor_of, anchor_of_removed, find_removed, locate, succeeding};
pub use answer::{Answer, EditedLines};
pub use assignees::mentions;
pub use change::{Change, MessageBody, Target};
pub use claims::{Since, claims_of};
pub use closing::Closing;
pub use colors::{PEOPLE_COLORS, color_in};
pub use editor::MAX_CHOICES;
pub use editor::{EditContext, Editor, MAX_NOTE_BYTES};
pub use error::Error;
pub use events::{EventKind, NoteEvent, events_from_outside, events_of_write, unanswered};
pub use import::{
    Additions, Comment, Import, Returned, ReturnedThread, alias_of, plain_words, revised, word_of_resolution,
};
pub use past_quotes::without_past_quotes;
pub use pictures::{pictures_in, with_picture};
pub use pins::{AnchorPrint, PinRecord, Pins, PinsRevision};
pub use place::{Note, Place, PlacedNotes};
pub use query::{Query, STATUSES, Showing};
pub use revision::note_revision;
pub use step::NoteStep;
pub use suggestions::is_applied;
pub use thread::{Post, opening_words, posts};
pub use waiting::{Waiting, open_choices};
