//! The notes that the person has sent on this machine, which alone may wake or start an agent.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_notes::{Actor, EventKind, NoteEvent, note_revision, unanswered};
use mindle_sidecar::{Annotation, Id, Sidecar, Timestamp, fingerprint};
use serde::{Deserialize, Serialize};

/// One note, from when it is sent until it is answered.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sending {
    /// Another each time that the note is sent.
    pub id: Id,
    pub path: PathBuf,
    pub at: Timestamp,
    /// Of what it said then. Words that are pulled in later have not been sent.
    words: u64,
    pub taker: Option<Taker>,
    /// The taker's.
    pub tag: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Taker {
    /// It has the note for as long as it stays connected.
    Instance(String),
    /// An agent that Mindle has started.
    Started {
        is_running: bool,
    },
    Verdict {
        is_on_plan: bool,
    },
}

/// By note.
#[derive(Clone, Default)]
pub struct Sendings(Arc<HashMap<Id, Sending>>);

impl Sendings {
    /// If the note still says what was sent.
    pub fn of(&self, path: &Path, note: &Annotation) -> Option<&Sending> {
        self.0.get(&note.id).filter(|sending| sending.path == path && sending.words == words_of(note))
    }

    /// It was sent, and no agent has answered it.
    pub fn has(&self, note: Id) -> bool {
        self.0.contains_key(&note)
    }

    pub(crate) fn get(&self, note: Id) -> Option<&Sending> {
        self.0.get(&note)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Id, &Sending)> {
        self.0.iter().map(|(note, sending)| (*note, sending))
    }
}

/// The sendings, and which of them the data folder has yet to hear of.
#[derive(Default)]
pub struct Ledger {
    pub all: Sendings,
    pub unsaved: HashSet<Id>,
}

impl Ledger {
    pub fn send(&mut self, path: &Path, note: &Annotation) {
        let path = path.to_owned();
        let words = words_of(note);
        self.set(
            note.id,
            Some(Sending { id: Id::random(), path, at: Timestamp::now(), words, taker: None, tag: None }),
        );
    }

    pub fn give(&mut self, note: Id, taker: Taker, tag: Option<String>) {
        if let Some(sending) = self.all.get(note).cloned() {
            self.set(note, Some(Sending { taker: Some(taker), tag, ..sending }));
        }
    }

    /// Takes in what a write has done to a note. `events` are all of that write's.
    pub fn follow(&mut self, path: &Path, id: Id, actor: &Actor, [before, now]: [&Sidecar; 2], events: &[NoteEvent]) {
        let old = before.annotation(id).and_then(Annotation::sent);
        let note = now.annotation(id).and_then(Annotation::sent);
        let Some((request, note)) = note.and_then(|note| Some((unanswered(now, &note)?, note))) else {
            self.set(id, None);
            return;
        };
        // To recover a colleague's note is not to send it, but to let go of a held one is.
        let was_held = before.annotation(id).is_some_and(|note| note.held);
        let is_asked = |event: &NoteEvent| event.kind != EventKind::Created || request.by == actor.author() || was_held;
        if !matches!(actor, Actor::Agent(_)) && events.iter().any(|event| event.note == id && is_asked(event)) {
            self.send(path, &note);
            return;
        }
        let Some((sending, old)) = old.and_then(|old| Some((self.all.of(path, &old)?.clone(), old))) else { return };
        if old.assignee() != note.assignee() {
            self.send(path, &note);
        } else if sending.words != words_of(&note) {
            self.set(id, Some(Sending { words: words_of(&note), ..sending }));
        }
    }

    pub fn rename(&mut self, from: &Path, to: &Path) {
        for (note, sending) in self.all.clone().iter().filter(|(_, sending)| sending.path == from) {
            self.set(note, Some(Sending { path: to.to_owned(), ..sending.clone() }));
        }
    }

    pub fn move_note(&mut self, note: Id, from: &Path, to: &Path) {
        if let Some(sending) = self.all.0.get(&note).filter(|sending| sending.path == from).cloned() {
            self.set(note, Some(Sending { path: to.to_owned(), ..sending }));
        }
    }

    pub fn set(&mut self, note: Id, sending: Option<Sending>) {
        let all = Arc::make_mut(&mut self.all.0);
        if let Some(sending) = sending {
            all.insert(note, sending);
        } else if all.remove(&note).is_none() {
            return;
        }
        self.unsaved.insert(note);
    }
}

fn words_of(note: &Annotation) -> u64 {
    let mut words = note_revision(note);
    let in_thread = note.thread.iter().filter(|message| !message.held).map(|message| &message.suggestion);
    for suggestion in std::iter::once(&note.suggestion).chain(in_thread).flatten() {
        words += &suggestion.text;
    }
    fingerprint(words.as_bytes())
}
