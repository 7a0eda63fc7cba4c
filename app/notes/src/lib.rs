//! The rules of notes: changing them, placing them in a text, asking for some, and the events that follow.
//!
//! Nothing here touches the disk.

mod actor;
mod anchors;
mod change;
mod editor;
mod error;
mod events;
mod pins;
mod place;
mod step;

pub use actor::Actor;
pub use anchors::{anchor_of, locate};
pub use change::{Change, Target, Words};
pub use editor::{Circumstances, Editor, MAX_NOTE_BYTES, PEOPLE_COLORS, color_in, revision};
pub use error::Error;
pub use events::{EventKind, Happening, by_actor, from_outside, unanswered};
pub use pins::{AnchorPrint, PinRecord, Pins, PinsRevision};
pub use place::{Note, Place};
pub use step::NoteStep;
