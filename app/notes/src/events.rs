//! Turns the difference between two sidecars into things that happened.

use std::collections::HashMap;
use std::sync::Arc;

use mindle_sidecar::{Annotation, Author, Extras, Id, Sidecar, Stamp, Timestamp};

use crate::Actor;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EventKind {
    Created,
    ThreadReply,
    Deleted,
    Edited,
    Reopened,
    Assigned,
}

impl EventKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::ThreadReply => "thread_reply",
            Self::Deleted => "deleted",
            Self::Edited => "edited",
            Self::Reopened => "reopened",
            Self::Assigned => "assigned",
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct NoteEvent {
    pub kind: EventKind,
    pub note: Id,
    pub message: Option<Id>,
    pub at: Timestamp,
    pub by: Author,
    /// Which of this run's agents did it, when that is known.
    pub instance: Option<String>,
    pub deleted: Option<Arc<Annotation>>,
}

impl NoteEvent {
    fn new(kind: EventKind, note: &Annotation, by: Author, at: Timestamp) -> Self {
        Self { kind, note: note.id, message: None, at, by, instance: None, deleted: None }
    }
}

/// What one command did to one note. Highlights, reactions, labels and resolving wake nobody.
pub fn events_of_write(actor: &Actor, before: Option<&Annotation>, after: Option<&Annotation>) -> Vec<NoteEvent> {
    let instance = match actor {
        Actor::Agent(agent) => Some(agent.instance.clone()),
        Actor::Window(_) | Actor::Shell(_) => None,
    };
    let event = |kind, note| NoteEvent {
        instance: instance.clone(),
        ..NoteEvent::new(kind, note, actor.author(), Timestamp::now())
    };
    let (before, after) = match (before, after) {
        (Some(before), Some(after)) => (before, after),
        (None, Some(note)) if !note.is_plain_highlight() => return vec![event(EventKind::Created, note)],
        (Some(note), None) if !note.is_plain_highlight() => {
            return vec![NoteEvent { deleted: Some(Arc::new(note.clone())), ..event(EventKind::Deleted, note) }];
        }
        _ => return Vec::new(),
    };
    let is_first_text = before.is_plain_highlight() && !after.note.is_empty();
    let is_reworded = before.note != after.note
        || before.thread.iter().any(|old| after.message(old.id).is_none_or(|new| new.text != old.text));
    let mut events = Vec::new();
    if is_first_text {
        events.push(event(EventKind::Created, after));
    } else if is_reworded {
        events.push(event(EventKind::Edited, after));
    }
    if after.is_open() && !before.is_open() && !after.is_plain_highlight() {
        events.push(event(EventKind::Reopened, after));
    }
    if before.assignee() != after.assignee() {
        events.push(event(EventKind::Assigned, after));
    }
    for reply in after.thread.iter().filter(|message| before.message(message.id).is_none()) {
        events.push(NoteEvent { message: Some(reply.id), ..event(EventKind::ThreadReply, after) });
    }
    events
}

/// A sidecar changed by git or another program fires only for notes that newly await an answer,
/// so that switching branches does not replay old threads.
pub fn events_from_outside(before: &Sidecar, after: &Sidecar) -> Vec<NoteEvent> {
    let before = &*before.sent();
    let after = &*after.sent();
    let known: HashMap<_, _> = before.annotations.iter().map(|note| (note.id, note)).collect();
    let events = after.annotations.iter().filter_map(|note| {
        let request = unanswered(after, note)?;
        let Some(old) = known.get(&note.id) else { return Some(request) };
        let kind = if !old.is_open() {
            EventKind::Reopened
        } else if unanswered(before, old).is_none_or(|old| (old.kind, old.message) != (request.kind, request.message)) {
            request.kind
        } else if old.assignee() != note.assignee() && note.assignee().is_some() {
            EventKind::Assigned
        } else if old.note != note.note {
            EventKind::Edited
        } else {
            return None;
        };
        Some(NoteEvent { kind, message: request.message.filter(|_| kind == EventKind::ThreadReply), ..request })
    });
    events.collect()
}

/// The latest request on an open note that no agent's message has come after.
pub fn unanswered(sidecar: &Sidecar, note: &Annotation) -> Option<NoteEvent> {
    if !note.is_open() || note.is_plain_highlight() || note.held || note.unknown.is_for_people() {
        return None;
    }
    let answered = note.thread.iter().rposition(|message| message.author.is_agent()).map_or(0, |index| index + 1);
    let is_since_answer = |stamp: &&Stamp| note.messages_before(stamp) >= answered;
    let stamped = |kind, stamp: &Stamp| NoteEvent::new(kind, note, stamp.by.clone(), stamp.at);

    let reply = note.thread[answered..].iter().rfind(|reply| !reply.unknown.is_for_people()).map(|reply| NoteEvent {
        message: Some(reply.id),
        ..NoteEvent::new(EventKind::ThreadReply, note, reply.author.clone(), reply.created_at)
    });
    let reopened =
        note.resolution.reopened.as_ref().filter(is_since_answer).map(|stamp| stamped(EventKind::Reopened, stamp));
    let created = (answered == 0 && !note.is_by_agent())
        .then(|| NoteEvent::new(EventKind::Created, note, note.written_by(), note.created_at));
    let assigned = sidecar.assigned_agent(note).and_then(|_| match &note.assignment.assigned {
        Some(stamp) => Some(stamp).filter(is_since_answer).map(|stamp| stamped(EventKind::Assigned, stamp)),
        // The Swift app does not record when, so only a note that no agent has answered counts.
        None => (answered == 0).then(|| NoteEvent::new(EventKind::Assigned, note, note.written_by(), note.created_at)),
    });
    reply.or(reopened).or(created).or(assigned)
}
