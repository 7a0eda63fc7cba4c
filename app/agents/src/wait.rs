//! One call that waits for events.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mindle_notes::{Agent, NoteEvent, unanswered};
use mindle_sidecar::{Annotation, Id};

use crate::documents::Document;
use crate::hub::{Hub, State};
use crate::listeners::Listener;
use crate::log::{Event, EventId};
use crate::review::{Requester, Review};
use crate::reviews::mark_delivered;
use crate::sending::Taker;
use crate::wakers::may_take;

/// A wait that is over sooner has only fetched what was ready.
pub const GLANCE: Duration = Duration::from_secs(2);

/// Dropping it cancels the wait, and leaves the listener's place where it was.
pub struct Wait {
    hub: Arc<Hub>,
    agent: Option<Agent>,
    include_agents: bool,
    id: EventId,
    cursor: EventId,
    has_gap: bool,
    begun: Instant,
    /// Its end wakes an idle agent, so it passes over notes that the person has not sent on this machine.
    pub is_in_background: bool,
}

pub struct Delivery {
    pub events: Vec<Event>,
    /// Reviews with a verdict, each with its event's id, in the order of those.
    pub verdicts: Vec<(EventId, Review)>,
    /// The cursor that it began from.
    pub first_event_id: EventId,
    /// The cursor that covers all of them.
    pub last_event_id: EventId,
    /// The cursor was from another run or too old, so `events` starts with the backlog.
    pub has_gap: bool,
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

impl Wait {
    pub(crate) fn begin(hub: Arc<Hub>, agent: Option<Agent>, since: Option<EventId>, include_agents: bool) -> Self {
        hub.clone().change(|state| {
            let id = state.log.issue_id();
            let begun = (hub.clock)();
            let mut wait =
                Self { hub, agent, include_agents, id, cursor: id, has_gap: false, begun, is_in_background: false };
            let mut place = None;
            if let Some(listener) = wait.listener(state) {
                listener.wait = Some(id);
                place = listener.place;
            }
            wait.cursor = match since.or(place) {
                Some(cursor) => cursor,
                None => state.log.append_backlog(wait.backlog(state)),
            };
            wait
        })
    }

    pub async fn delivery(&mut self, deadline: Instant) -> Delivery {
        let mut changes = self.hub.subscribe();
        loop {
            if let Some(delivery) = self.poll(deadline) {
                return delivery;
            }
            tokio::select! {
                _ = changes.changed() => {}
                () = tokio::time::sleep_until(deadline.into()) => {}
            }
        }
    }

    /// Moves the listener's place to the last event that it is actually being sent, after that many verdicts.
    ///
    /// Returns whether that delivers a verdict, after which the reviews are to be saved.
    pub fn finish(self, delivery: &Delivery, verdict_count: usize, last_event_id: EventId) -> bool {
        let Some(agent) = &self.agent else { return false };
        let state = &mut *self.hub.state();
        let mut delivers_verdict = false;
        for (id, sent) in &delivery.verdicts[..verdict_count] {
            if let Some(review) = state.reviews.iter_mut().find(|review| review.id == sent.id) {
                review.requester = Requester::Agent(agent.clone());
                // It has gone ahead of older notes, and the next page is not to have it again.
                review.event_id = Some(last_event_id.min(*id));
            }
            mark_delivered(&mut state.reviews, sent.id);
            state.add_receipts_of_verdict(&sent.path);
            delivers_verdict |= !sent.is_delivered;
        }
        for event in delivery.events.iter().filter(|event| event.id <= last_event_id) {
            let note = event.what.note;
            state.add_receipt(note, agent.tag.clone());
            if !agent.is_onlooker && state.sent.all.get(note).is_some_and(|sending| sending.taker.is_none()) {
                state.sent.give(note, Taker::Instance(agent.instance.clone()), agent.tag.clone());
            }
        }
        if let Some(listener) = self.listener(state).filter(|listener| listener.wait == Some(self.id)) {
            listener.place = Some(last_event_id);
        }
        delivers_verdict
    }

    /// `None` while there is nothing to tell and there is still time.
    pub(crate) fn poll(&mut self, deadline: Instant) -> Option<Delivery> {
        let hub = self.hub.clone();
        let state = &mut *hub.state();
        if self.listener(state).is_some_and(|listener| listener.wait != Some(self.id)) {
            let events = Vec::new();
            let verdicts = Vec::new();
            let ending = Ending::Superseded;
            return Some(Delivery {
                events,
                verdicts,
                first_event_id: self.cursor,
                last_event_id: self.cursor,
                has_gap: false,
                ending,
            });
        }
        if !state.log.covers(self.cursor) {
            self.has_gap = true;
            self.cursor = state.log.append_backlog(self.backlog(state));
        }
        let verdicts = self.verdicts(state);
        let wakes =
            |event: &Event| event.annotation().is_none_or(|note| self.wakes(state, &event.document, note, &event.what));
        let events = state.log.after(self.cursor, &state.documents, wakes);
        let has_gap = self.has_gap;
        if !events.is_empty() || !verdicts.is_empty() {
            return Some(Delivery {
                events,
                verdicts,
                first_event_id: self.cursor,
                last_event_id: state.log.latest(),
                has_gap,
                ending: Ending::Events,
            });
        }
        if (hub.clock)() < deadline {
            return None;
        }
        let unanswered = self.backlog(state).into_iter().map(|(path, request)| (path, request.note)).collect();
        // A new id each time, since some clients take identical calls for a loop and stop.
        let last_event_id = state.log.issue_id();
        Some(Delivery {
            events,
            verdicts,
            first_event_id: self.cursor,
            last_event_id,
            has_gap,
            ending: Ending::Timeout { unanswered },
        })
    }

    fn listener<'a>(&self, state: &'a mut State) -> Option<&'a mut Listener> {
        state.listeners.get_mut(&self.agent.as_ref()?.instance)
    }

    fn verdicts(&self, state: &mut State) -> Vec<(EventId, Review)> {
        let Some(agent) = &self.agent else { return Vec::new() };
        let mut verdicts = Vec::new();
        let is_own = |review: &Review| match review.requester {
            _ if review.verdict.is_none() => false,
            Requester::Nobody => state.is_nearest(agent, review),
            _ => review.is_for(agent, &state.listeners),
        };
        let own: Vec<_> = state.reviews.iter().map(is_own).collect();
        for (review, _) in state.reviews.iter_mut().zip(own).filter(|(_, is_own)| *is_own) {
            // One that has not been delivered is never behind the cursor.
            if !review.is_delivered && review.event_id.is_none_or(|id| id <= self.cursor) {
                review.event_id = Some(state.log.issue_id());
            }
            if let Some(id) = review.event_id.filter(|&id| id > self.cursor) {
                verdicts.push((id, review.clone()));
            }
        }
        verdicts.sort_by_key(|(id, _)| *id);
        verdicts
    }

    fn backlog(&self, state: &State) -> Vec<(PathBuf, NoteEvent)> {
        let mut backlog = Vec::new();
        for document in state.documents.in_order().into_iter().filter(|document| document.stored.problem.is_none()) {
            for note in document.annotations() {
                if let Some(request) = unanswered(&document.sent, note)
                    && self.wakes(state, document, note, &request)
                {
                    backlog.push((document.path.clone(), request));
                }
            }
        }
        backlog
    }

    fn wakes(&self, state: &State, document: &Document, note: &Annotation, event: &NoteEvent) -> bool {
        let Some(agent) = &self.agent else { return true };
        let is_assigned = document.sent.assigned_agent(note).is_some_and(|name| agent.tag.as_deref() == Some(name));
        if state.waiting.contains_key(&note.id)
            || (!agent.is_onlooker && !is_assigned && state.is_for_another_worktree(agent, document))
            || !state.listeners.wakes(agent, self.include_agents, document, note, event)
        {
            return false;
        }
        let Some(sending) = state.sent.all.of(&document.path, note) else {
            return !self.is_in_background || event.instance.is_some();
        };
        if sending.taker == Some(Taker::Verdict { is_on_plan: true }) {
            return false;
        }
        // Agents in two repositories must not both edit the file.
        let is_for_a_sleeper = || state.wakers.iter().any(|waker| may_take(&waker.agent, document, note));
        agent.is_onlooker || may_take(agent, document, note) || !is_for_a_sleeper()
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        self.hub.change(|state| {
            if let Some(listener) = self.listener(state).filter(|listener| listener.wait == Some(self.id)) {
                listener.wait = None;
                let now = (self.hub.clock)();
                listener.last_wait_ended = Some(now);
                listener.is_in_a_loop = now > self.begun + GLANCE;
            }
        });
    }
}
