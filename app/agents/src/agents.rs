//! Who is connected, and what there is for them to hear.

use std::path::Path;
use std::sync::Arc;

use mindle_library::{FileView, NotesWritten, StoredNotes};
use mindle_notes::{Agent, EventKind, NoteEvent, events_from_outside, events_of_write};
use mindle_sidecar::{Annotation, Id, Sidecar};
use mindle_storage::DataFolder;

use crate::documents::Document;
use crate::hub::{Clock, Hub, Receipts, State, WaitingNotes};
use crate::listeners::{Activity, ConnectionId, Presence};
use crate::log::EventId;
use crate::reviews::Reviews;
use crate::sending::Taker;
use crate::sent::Sent;
use crate::wait::Wait;
use crate::wakers::Wakers;

pub struct Agents {
    hub: Arc<Hub>,
    pub reviews: Reviews,
    pub sent: Sent,
    pub wakers: Wakers,
}

impl Agents {
    /// `on_change` is called, from any thread, when presence, receipts or reviews may have changed.
    pub fn new(data: DataFolder, clock: Clock, on_change: impl Fn() + Send + Sync + 'static) -> Self {
        let hub = Arc::new(Hub::new(clock, Box::new(on_change)));
        let sent = Sent::new(hub.clone(), &data);
        Self { reviews: Reviews::new(hub.clone(), data), sent, wakers: Wakers(hub.clone()), hub }
    }

    /// To be called for each of an agent's calls.
    pub fn greet(&self, connection: ConnectionId, agent: &Agent) {
        let mut state = self.hub.state();
        let is_news = state.listeners.greet(connection, agent);
        let State { reviews, reviews_before_restart, listeners, .. } = &mut *state;
        reviews_before_restart.retain(|id| reviews.iter().any(|own| own.id == *id && !own.is_for(agent, listeners)));
        drop(state);
        if is_news {
            self.hub.announce();
        }
    }

    /// Drops the agents of a connection for whose instance and activity `is_gone` holds.
    pub fn forget(&self, connection: ConnectionId, is_gone: impl Fn(&str, Activity) -> bool) {
        let mut state = self.hub.state();
        let wakers = state.wakers.len();
        state.wakers.retain(|waker| waker.connection != connection);
        let is_news = state.listeners.forget(connection, is_gone) || state.wakers.len() < wakers;
        state.release_waiting_notes();
        drop(state);
        if is_news {
            self.hub.announce();
        }
    }

    pub fn presences(&self) -> Vec<Presence> {
        let state = self.hub.state();
        let mut presences = state.listeners.presences();
        for Agent { tag, workspace, .. } in state.wakers.iter().map(|waker| waker.agent.clone()) {
            // A session's helper and whatever wakes it are one agent.
            let is_its_helper =
                |presence: &Presence| !presence.is_asleep && presence.tag == tag && presence.workspace == workspace;
            if let Some(index) = presences.iter().position(is_its_helper) {
                if presences[index].activity == Activity::Listening {
                    continue;
                }
                presences.remove(index);
            }
            presences.push(Presence { tag, activity: Activity::Listening, workspace, is_asleep: true });
        }
        presences
    }

    pub fn receipts(&self) -> Arc<Receipts> {
        self.hub.state().receipts.clone()
    }

    pub fn waiting_notes(&self) -> Arc<WaitingNotes> {
        self.hub.state().waiting.clone()
    }

    /// Whether a note on the file at `path` could wake the idle agent that works in `workspace`.
    pub fn is_in_project(&self, path: &Path, workspace: Option<&Path>) -> bool {
        let state = self.hub.state();
        let mut agents =
            state.wakers.iter().map(|waker| &waker.agent).filter(|agent| agent.workspace.as_deref() == workspace);
        match state.documents.get(path) {
            Some(document) => agents.any(|agent| document.nearness_of(agent).is_some()),
            None => workspace.is_some_and(|workspace| path.starts_with(workspace)),
        }
    }

    pub fn working_on(&self, path: &Path) -> Option<Agent> {
        self.hub.state().listeners.working_on(path).cloned()
    }

    /// Starts from `since`, else from where this agent was, else with the backlog.
    ///
    /// With no `agent`, it is an observer, who sees everything and is not present.
    pub fn begin_wait(&self, agent: Option<Agent>, since: Option<EventId>, include_agents: bool) -> Wait {
        Wait::begin(self.hub.clone(), agent, since, include_agents)
    }

    /// Takes a document's notes as they are now, and turns what is new in them into events.
    ///
    /// It has a `view` while it has a tab. `is_open` also holds for the files of an open project.
    pub fn set_notes(
        &self,
        path: &Path,
        notes: StoredNotes,
        view: Option<&Arc<FileView>>,
        is_open: bool,
        written: Option<NotesWritten<'_>>,
    ) {
        let known = self.hub.state().documents.get(path).cloned();
        let repository =
            known.as_ref().map_or_else(|| mindle_git::repository_of(path), |known| known.repository.clone());
        let known = known.map(|known| known.stored.sidecar.clone());
        let write = written.as_ref().map(|written| (written.actor, written.before, written.notes));
        let events = match known {
            Some(known) if Arc::ptr_eq(&known, &notes.sidecar) => Vec::new(),
            Some(known) if written.is_none() => {
                let mut state = self.hub.state();
                let State { gaps, receipts, .. } = &mut *state;
                let known = gaps.bridge(path, known, &notes.sidecar, receipts, (self.hub.clock)());
                drop(state);
                events_from_outside(&known, &notes.sidecar)
            }
            known => events_between(&known.unwrap_or_default(), &notes.sidecar, written),
        };
        let document = Document::new(path, notes, view, is_open, repository);
        self.hub.change(|state| {
            if let Some((actor, before, ids)) = write {
                let own: Vec<_> = events.iter().filter(|event| event.by == actor.author()).cloned().collect();
                for &id in ids {
                    state.sent.follow(path, id, actor, [before, &document.stored.sidecar], &own);
                }
            }
            for event in &events {
                // After a restart each unanswered note is an event again, though an agent may have it.
                let sending = document.annotation(event.note).and_then(|note| state.sent.all.of(path, note));
                if !sending
                    .is_some_and(|sending| matches!(sending.taker, Some(Taker::Instance(_) | Taker::Verdict { .. })))
                {
                    Arc::make_mut(&mut state.receipts).remove(&event.note);
                }
            }
            // A reply wakes an agent at once, and so takes its note along.
            for reply in events.iter().filter(|event| event.kind == EventKind::ThreadReply) {
                Arc::make_mut(&mut state.waiting).remove(&reply.note);
            }
            state.documents.insert(document);
            state.log.append(path, events);
        });
    }

    /// The document's tab has closed. If it `stays_open`, in a project, agents go on hearing of its notes.
    pub fn close_document(&self, path: &Path, stays_open: bool) {
        let state = &mut *self.hub.state();
        if let Some(known) = state.documents.remove(path)
            && stays_open
        {
            state.documents.insert(known.without_tab(path, true));
        }
    }

    /// Forgets the closed files under a folder that were known only because notes were written on them.
    pub fn close_folder(&self, folder: &Path) {
        self.hub.state().documents.forget_closed(|path| path.starts_with(folder));
    }

    /// A note that was sent stays so in the file that it has moved to.
    pub fn move_note(&self, note: Id, from: &Path, to: &Path) {
        self.hub.state().sent.move_note(note, from, to);
    }

    pub fn rename_document(&self, from: &Path, to: &Path) {
        let state = &mut *self.hub.state();
        state.log.rename(from, to);
        state.sent.rename(from, to);
        if let Some(known) = state.documents.remove(from)
            && state.documents.get(to).is_none()
        {
            state.documents.insert(known.without_tab(to, known.is_open));
        }
    }
}

fn events_between(known: &Sidecar, now: &Sidecar, written: Option<NotesWritten<'_>>) -> Vec<NoteEvent> {
    let Some(NotesWritten { actor, before, notes }) = written else { return events_from_outside(known, now) };
    let mut events = if known == before { Vec::new() } else { events_from_outside(known, before) };
    for &id in notes {
        let [before, after] = [before, now].map(|sidecar| sidecar.annotation(id).and_then(Annotation::sent));
        events.extend(events_of_write(actor, before.as_ref(), after.as_ref()));
    }
    events
}
