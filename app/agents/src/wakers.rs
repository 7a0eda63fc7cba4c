//! Idle agents that can be woken, and which work is whose. Each note goes to one of them.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mindle_notes::{Agent, NoteEvent, unanswered};
use mindle_sidecar::{AGENT, Annotation, Id};

use crate::documents::{Document, Home};
use crate::hub::{Hub, State};
use crate::listeners::{Activity, ConnectionId, Presence};
use crate::review::{Requester, Review};
use crate::sending::{Sending, Taker};

/// After a start, agents that were there before are given this long to come back.
pub const RETURN_TIME: Duration = Duration::from_secs(3);
/// Some reasons to hold work back end by the clock alone.
const RECHECK: Duration = Duration::from_secs(1);

pub struct Waker {
    pub agent: Agent,
    pub connection: ConnectionId,
    /// The reviews whose verdicts it has been told of.
    told: HashSet<Id>,
}

#[derive(Debug, PartialEq)]
pub struct Work {
    /// The same if it is handed out again after a restart.
    pub id: Id,
    pub path: PathBuf,
    /// A verdict has none.
    pub note: Option<Id>,
}

/// A note that has been sent, and still awaits its answer.
struct Due<'a> {
    sending: &'a Sending,
    document: &'a Document,
    note: &'a Annotation,
    request: NoteEvent,
}

pub struct Wakers(pub(crate) Arc<Hub>);

impl Wakers {
    /// The agent counts as listening from now until its connection is forgotten.
    pub fn join(&self, connection: ConnectionId, agent: &Agent) {
        self.0.change(|state| match state.wakers.iter_mut().find(|waker| waker.agent.instance == agent.instance) {
            Some(known) => known.connection = connection,
            None => state.wakers.push(Waker { agent: agent.clone(), connection, told: HashSet::new() }),
        });
    }

    /// Waits for a note or a verdict, and assigns it to an agent that has joined.
    pub async fn work_for(&self, agent: &Agent) -> Vec<Work> {
        self.until(|| self.take_work(agent)).await
    }

    /// Waits until there are notes that no agent is there to hear, that none has had, and that are not `known`.
    pub async fn unheard(&self, known: &HashSet<Id>) -> Vec<Work> {
        self.until(|| self.find_unheard().into_iter().filter(|work| !known.contains(&work.id)).collect()).await
    }

    async fn until(&self, find: impl Fn() -> Vec<Work>) -> Vec<Work> {
        let mut changes = self.0.subscribe();
        loop {
            let is_held_by_clock = self.is_held_by_clock();
            let work = find();
            if !work.is_empty() {
                return work;
            }
            tokio::select! {
                _ = changes.changed() => {}
                () = tokio::time::sleep(RECHECK), if is_held_by_clock => {}
            }
        }
    }

    fn is_held_by_clock(&self) -> bool {
        let state = self.0.state();
        let is_working = |presence: &Presence| matches!(presence.activity, Activity::Working { .. });
        (self.0.clock)() < state.started + RETURN_TIME || state.listeners.presences().iter().any(is_working)
    }

    pub(crate) fn take_work(&self, agent: &Agent) -> Vec<Work> {
        let now = (self.0.clock)();
        let mut state = self.0.state();
        let is_own = |due: &Due<'_>| {
            due.is_for(agent)
                && is_free(&state, due, now)
                && !is_heard(&state, due, true)
                && !is_anothers(&state, due, agent)
        };
        let mut work: Vec<_> = all_due(&state).into_iter().filter(is_own).map(|due| due.work()).collect();
        for note in work.iter().filter_map(|work| work.note) {
            state.sent.give(note, Taker::Instance(agent.instance.clone()), agent.tag.clone());
            state.add_receipt(note, agent.tag.clone());
        }
        let verdicts = state.reviews.iter().filter(|review| is_to_be_told(&state, review, agent));
        let verdicts: Vec<_> =
            verdicts.map(|review| Work { id: review.id, path: review.path.clone(), note: None }).collect();
        if let Some(waker) = state.wakers.iter_mut().find(|waker| waker.agent.instance == agent.instance) {
            work.extend(verdicts.into_iter().filter(|verdict| waker.told.insert(verdict.id)));
        }
        drop(state);
        if !work.is_empty() {
            self.0.announce();
        }
        work
    }

    pub(crate) fn find_unheard(&self) -> Vec<Work> {
        let state = self.0.state();
        if (self.0.clock)() < state.started + RETURN_TIME {
            return Vec::new();
        }
        let has_waker = |due: &Due<'_>| state.wakers.iter().any(|waker| due.is_for(&waker.agent));
        let is_unheard =
            |due: &Due<'_>| due.sending.taker.is_none() && !has_waker(due) && !is_heard(&state, due, false);
        all_due(&state).into_iter().filter(is_unheard).map(|due| due.work()).collect()
    }
}

impl Due<'_> {
    fn is_for(&self, agent: &Agent) -> bool {
        may_take(agent, self.document, self.note)
    }

    fn work(&self) -> Work {
        Work { id: self.sending.id, path: self.document.path.clone(), note: Some(self.note.id) }
    }
}

/// Whether the note is one to wake this agent for.
pub fn may_take(agent: &Agent, document: &Document, note: &Annotation) -> bool {
    let assignee = document.sent.assigned_agent(note);
    !agent.is_onlooker
        && document.is_visible_to(agent)
        && document.nearness_of(agent).is_some()
        && assignee.is_none_or(|name| name == AGENT || agent.tag.as_deref() == Some(name))
}

/// The oldest first.
fn all_due(state: &State) -> Vec<Due<'_>> {
    let mut all = Vec::new();
    for (id, sending) in state.sent.all.iter().filter(|(id, _)| state.pauses == 0 && !state.waiting.contains_key(id)) {
        let Some(document) = state.documents.get(&sending.path).filter(|document| document.stored.problem.is_none())
        else {
            continue;
        };
        let Some(note) = document.annotation(id).filter(|note| state.sent.all.of(&document.path, note).is_some())
        else {
            continue;
        };
        // A command that blocks its agent hands the notes over itself, with the verdict.
        let blocks = |review: &Review| {
            let is_command = matches!(review.requester, Requester::Command { .. });
            is_command && review.verdict.is_none() && document.path.starts_with(&review.path)
        };
        if let Some(request) = unanswered(&document.sent, note).filter(|_| !state.reviews.iter().any(blocks)) {
            all.push(Due { sending, document, note, request });
        }
    }
    all.sort_by_key(|due| due.sending.at);
    all
}

/// A note goes to the agent that works nearest to its file.
///
/// One on an agent's own words goes back to it, or if that session has ended to another of the same client.
fn is_anothers(state: &State, due: &Due<'_>, agent: &Agent) -> bool {
    let Some(speaker) = due.document.view.as_ref().and_then(|view| view.speaker.as_ref()) else {
        let nearness = |agent: &Agent| due.document.nearness_of(agent);
        return state.wakers.iter().any(|waker| nearness(&waker.agent) > nearness(agent) && due.is_for(&waker.agent));
    };
    let is_speaker = |agent: &Agent| agent.session.as_ref() == Some(&speaker.session);
    if state.wakers.iter().any(|waker| is_speaker(&waker.agent)) {
        return !is_speaker(agent);
    }
    agent.tag.as_ref().is_some_and(|tag| *tag != speaker.tag)
}

fn is_free(state: &State, due: &Due<'_>, now: Instant) -> bool {
    match &due.sending.taker {
        None => true,
        Some(Taker::Started { is_running }) => !is_running,
        Some(Taker::Verdict { .. }) => false,
        Some(Taker::Instance(instance)) => {
            // A hook that wakes a session has that session's name, and is gone during the turn.
            let is_session = |agent: &Agent| agent.session.as_ref() == Some(instance);
            let is_there = state.listeners.has(instance)
                || state.listeners.agents().any(is_session)
                || state.wakers.iter().any(|waker| waker.agent.instance == *instance);
            !is_there && now >= state.started + RETURN_TIME
        }
    }
}

/// Whether an agent that watches will get it from a wait.
fn is_heard(state: &State, due: &Due<'_>, must_work_there: bool) -> bool {
    let is_there =
        |agent: &Agent| !must_work_there || matches!(due.document.home(), Home::Nowhere) || due.is_for(agent);
    let hears = |agent: &Agent| state.listeners.wakes(agent, false, due.document, due.note, &due.request);
    state.listeners.watching().any(|agent| !agent.is_onlooker && is_there(agent) && hears(agent))
}

fn is_to_be_told(state: &State, review: &Review, agent: &Agent) -> bool {
    if review.requester == Requester::Nobody {
        // One that is in a wait gets it there, and of two that are as near only one is woken.
        let is_told = state.wakers.iter().any(|waker| waker.told.contains(&review.id));
        return !is_told
            && state.is_nearest(agent, review)
            && !state.listeners.watching().any(|other| state.is_nearest(other, review));
    }
    let Requester::Agent(asker) = &review.requester else { return false };
    let is_asker =
        |agent: &Agent| agent.instance == asker.instance || (agent.session.is_some() && agent.session == asker.session);
    if review.verdict.is_none() || review.is_delivered || state.listeners.watching().any(is_asker) {
        return false;
    }
    if state.wakers.iter().any(|waker| is_asker(&waker.agent)) {
        return is_asker(agent);
    }
    if agent.session.is_some() && asker.session.is_some() && state.listeners.has(&asker.instance) {
        return false;
    }
    // Nothing tells which of these is of the asker's session.
    agent.may_see(&review.path) && asker.workspace == agent.workspace && (agent.tag.is_none() || agent.tag == asker.tag)
}
