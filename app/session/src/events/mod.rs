//! What has happened to notes, who should hear of it, and where each listener is.

mod listeners;
mod log;
mod wait;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use mindle_notes::{EventKind, Note, Place};
use mindle_sidecar::{Annotation, Id, Timestamp};

pub use self::listeners::{Activity, KNOWN_TAGS, Listeners, Presence, agent_tag};
pub use self::log::Log;
pub use self::wait::Wait;
use crate::review::Review;
use crate::view::FileView;

/// For each note, the tags of the agents that have been given its latest event in this run.
pub type Receipts = HashMap<Id, BTreeSet<Option<String>>>;

pub struct Event {
    pub id: u64,
    pub kind: EventKind,
    pub occurred_at: Timestamp,
    /// The file as it is at delivery, not as it was when the event occurred.
    pub view: Arc<FileView>,
    pub annotation_id: Id,
    pub message_id: Option<Id>,
    deleted: Option<Arc<Annotation>>,
}

impl Event {
    pub fn note(&self) -> Option<Note<'_>> {
        let deleted = self.deleted.as_deref().map(|annotation| Note { annotation, place: &Place::Orphaned });
        deleted.or_else(|| self.view.note(self.annotation_id))
    }
}

pub struct Delivery {
    pub events: Vec<Event>,
    /// Reviews with a verdict, in the order of their event ids.
    pub verdicts: Vec<Review>,
    /// The cursor that covers all of them.
    pub last_event_id: u64,
    /// The cursor was from another run or too old, so `events` starts with the backlog.
    pub gap: bool,
    pub ending: Ending,
}

pub enum Ending {
    Events,
    /// With every note that still waits for this listener.
    Timeout {
        unanswered: Vec<(PathBuf, Id)>,
    },
    /// The same listener began another wait.
    Superseded,
}
