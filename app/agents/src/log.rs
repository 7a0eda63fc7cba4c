//! The events of this run, numbered so that a cursor is a single id.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use mindle_notes::{EventKind, NoteEvent};
use mindle_sidecar::Annotation;
use serde::{Deserialize, Serialize};

use crate::documents::{Document, Documents};

/// A cursor further back than this many entries gets the backlog instead.
pub const CAPACITY: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EventId(pub u64);

pub struct Event {
    pub id: EventId,
    /// As it is at delivery, not as it was when the event occurred.
    pub document: Arc<Document>,
    pub what: NoteEvent,
}

impl Event {
    pub fn annotation(&self) -> Option<&Annotation> {
        self.what.deleted.as_deref().or_else(|| self.document.annotation(self.what.note))
    }
}

struct Entry {
    id: EventId,
    path: PathBuf,
    what: NoteEvent,
    /// For part of a backlog, the cursor that it was issued under. Listeners that were already
    /// further back than that have their own account of these notes.
    backlog_start: Option<EventId>,
}

pub struct Log {
    entries: VecDeque<Entry>,
    /// The oldest cursor from which nothing is missing.
    floor: EventId,
    latest: EventId,
}

impl Log {
    /// Microseconds since 1970 are below 2^53, and above every id of an earlier run.
    pub fn new() -> Self {
        let seed = EventId(SystemTime::UNIX_EPOCH.elapsed().map_or(1, |elapsed| elapsed.as_micros() as u64));
        Self { entries: VecDeque::new(), floor: seed, latest: seed }
    }

    pub fn latest(&self) -> EventId {
        self.latest
    }

    pub fn covers(&self, cursor: EventId) -> bool {
        (self.floor..=self.latest).contains(&cursor)
    }

    pub fn issue_id(&mut self) -> EventId {
        self.latest.0 += 1;
        self.latest
    }

    pub fn append(&mut self, path: &Path, events: Vec<NoteEvent>) {
        self.push(events.into_iter().map(|event| (path.to_owned(), event)), None);
    }

    /// Adds a backlog, which then pages like any other events. Returns the cursor that leads to it.
    pub fn append_backlog(&mut self, backlog: Vec<(PathBuf, NoteEvent)>) -> EventId {
        let start = self.issue_id();
        self.push(backlog.into_iter(), Some(start));
        start
    }

    fn push(&mut self, events: impl Iterator<Item = (PathBuf, NoteEvent)>, backlog_start: Option<EventId>) {
        // Trimming comes first, so that a batch of any size can still be read whole.
        while self.entries.len() > CAPACITY
            && let Some(oldest) = self.entries.pop_front()
        {
            self.floor = oldest.id;
        }
        for (path, what) in events {
            let id = self.issue_id();
            self.entries.push_back(Entry { id, path, what, backlog_start });
        }
    }

    pub fn rename(&mut self, from: &Path, to: &Path) {
        for entry in self.entries.iter_mut().filter(|entry| entry.path == from) {
            entry.path = to.to_owned();
        }
    }

    /// The events after `cursor` that `wakes` lets through and that still mean something now.
    pub fn after(&self, cursor: EventId, documents: &Documents, wakes: impl Fn(&Event) -> bool) -> Vec<Event> {
        let mut events = Vec::new();
        let mut told = HashSet::new();
        for entry in self.entries.range(self.entries.partition_point(|entry| entry.id <= cursor)..) {
            let Some(document) = documents.get(&entry.path) else { continue };
            let event = Event { id: entry.id, document: document.clone(), what: entry.what.clone() };
            if entry.backlog_start.is_some_and(|start| start > cursor) || !wakes(&event) {
                continue;
            }
            let NoteEvent { kind, note: id, message, .. } = entry.what;
            let is_new_to_listener = told.contains(&(&entry.path, id, EventKind::Created, None));
            let is_first_time = told.insert((&entry.path, id, kind, message));
            let note = document.annotation(id);
            let still_holds = match kind {
                EventKind::Deleted => note.is_none() && !is_new_to_listener,
                EventKind::ThreadReply => note.zip(message).is_some_and(|(note, id)| note.message(id).is_some()),
                EventKind::Edited => note.is_some() && !is_new_to_listener,
                EventKind::Created | EventKind::Reopened | EventKind::Assigned => note.is_some(),
            };
            if still_holds && is_first_time {
                events.push(event);
            }
        }
        events
    }
}
