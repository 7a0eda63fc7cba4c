//! The events of this run, numbered so that a cursor is a single id.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::SystemTime;

use mindle_notes::{EventKind, NoteEvent};

use super::Event;
use crate::view::FileView;

/// A cursor further back than this many entries gets the backlog instead.
const CAPACITY: usize = 10_000;

struct Entry {
    id: u64,
    /// The serial of the file, which outlives a rename.
    file: u64,
    happening: NoteEvent,
    /// For part of a backlog, the cursor that it was issued under. Listeners that were already
    /// further back than that have their own account of these notes.
    backlog_start: Option<u64>,
}

pub struct Log {
    entries: VecDeque<Entry>,
    /// The oldest cursor from which nothing is missing.
    floor: u64,
    latest: u64,
}

impl Log {
    /// Microseconds since 1970 are below 2^53, and above every id of an earlier run.
    pub fn new() -> Self {
        let seed = SystemTime::UNIX_EPOCH.elapsed().map_or(1, |elapsed| elapsed.as_micros() as u64);
        Self { entries: VecDeque::new(), floor: seed, latest: seed }
    }

    pub fn latest(&self) -> u64 {
        self.latest
    }

    pub fn covers(&self, cursor: u64) -> bool {
        (self.floor..=self.latest).contains(&cursor)
    }

    pub fn issue_id(&mut self) -> u64 {
        self.latest += 1;
        self.latest
    }

    pub fn append(&mut self, file: u64, happenings: Vec<NoteEvent>) {
        self.push(happenings.into_iter().map(|happening| (file, happening)), None);
    }

    /// Adds a backlog, which then pages like any other events. Returns the cursor that leads to it.
    pub fn append_backlog(&mut self, backlog: impl Iterator<Item = (u64, NoteEvent)>) -> u64 {
        let start = self.issue_id();
        self.push(backlog, Some(start));
        start
    }

    fn push(&mut self, happenings: impl Iterator<Item = (u64, NoteEvent)>, backlog_start: Option<u64>) {
        // Trimming comes first, so that a batch of any size can still be read whole.
        let excess = self.entries.len().saturating_sub(CAPACITY);
        self.floor = self.entries.drain(..excess).next_back().map_or(self.floor, |entry| entry.id);
        for (file, happening) in happenings {
            let id = self.issue_id();
            self.entries.push_back(Entry { id, file, happening, backlog_start });
        }
    }

    /// The events after `cursor` that `wakes` lets through and that still mean something now.
    pub fn after(
        &self,
        cursor: u64,
        views: &HashMap<u64, Arc<FileView>>,
        wakes: impl Fn(&Event, &NoteEvent) -> bool,
    ) -> Vec<Event> {
        let unread = self.entries.range(self.entries.partition_point(|entry| entry.id <= cursor)..);
        let (mut events, mut told) = (Vec::new(), HashSet::new());
        for entry in unread.filter(|entry| entry.backlog_start.is_none_or(|start| start <= cursor)) {
            let (Some(view), happening) = (views.get(&entry.file).map(FileView::for_agents), &entry.happening) else {
                continue;
            };
            let (kind, note) = (happening.kind, view.note(happening.note));
            let is_new_to_listener = told.contains(&(entry.file, happening.note, EventKind::Created, None));
            let is_repeat = !told.insert((entry.file, happening.note, kind, happening.message));
            let still_holds = match kind {
                EventKind::Deleted => note.is_none() && !is_new_to_listener,
                EventKind::ThreadReply => {
                    note.zip(happening.message).is_some_and(|(it, id)| it.annotation.message(id).is_some())
                }
                EventKind::Created | EventKind::Edited | EventKind::Reopened | EventKind::Assigned => note.is_some(),
            };
            let event = Event {
                id: entry.id,
                kind,
                occurred_at: happening.at,
                view: view.clone(),
                annotation_id: happening.note,
                message_id: happening.message,
                deleted: happening.deleted.clone(),
            };
            if !wakes(&event, happening) {
                told.remove(&(entry.file, happening.note, kind, happening.message));
            } else if still_holds && !is_repeat && !(kind == EventKind::Edited && is_new_to_listener) {
                events.push(event);
            }
        }
        events
    }
}
