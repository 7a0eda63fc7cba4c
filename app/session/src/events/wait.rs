//! One call that waits for events.

use std::sync::Arc;
use std::time::Instant;

use mindle_notes::{Agent, NoteEvent, unanswered};

use super::{Delivery, Ending, Event};
use crate::review::{Requester, Review};
use crate::session::Session;
use crate::state::State;
use crate::view::FileView;

/// Dropping it cancels the wait, and leaves the listener's place where it was.
pub struct Wait {
    session: Arc<Session>,
    /// `None` for an observer, who sees everything and is not present as an agent.
    agent: Option<Agent>,
    include_agents: bool,
    number: u64,
    cursor: u64,
    gap: bool,
}

impl Session {
    /// Starts from `since`, else from where this agent was, else with the backlog. Blocks to read the disk.
    pub fn begin_wait(self: &Arc<Self>, agent: Option<Agent>, since: Option<u64>, include_agents: bool) -> Wait {
        self.sync_all();
        self.load_reviewed_files();
        self.change_state(|state| {
            let number = state.log.issue_id();
            let listener = agent.as_ref().and_then(|agent| state.listeners.get_mut(&agent.instance));
            let place = listener.and_then(|listener| {
                listener.wait = Some(number);
                listener.place
            });
            let mut wait = Wait { session: self.clone(), agent, include_agents, number, cursor: 0, gap: false };
            match since.or(place) {
                Some(cursor) => wait.cursor = cursor,
                None => wait.start_with_backlog(state),
            }
            wait
        })
    }
}

impl Wait {
    pub async fn delivery(&mut self, deadline: Instant) -> Delivery {
        let mut changes = self.session.subscribe();
        loop {
            let is_late = Instant::now() >= deadline;
            if let Some(delivery) = self.poll(is_late) {
                return delivery;
            }
            let _ = tokio::time::timeout_at(deadline.into(), changes.changed()).await;
        }
    }

    /// Moves the listener's place to the last event that it is actually being sent.
    pub fn finish(self, delivery: &Delivery, last_event_id: u64) {
        let Some(agent) = &self.agent else { return };
        let verdicts =
            delivery.verdicts.iter().filter(|review| review.event_id <= last_event_id && !review.is_delivered);
        let ids: Vec<_> = verdicts.map(|review| review.id).collect();
        self.session.mark_delivered(&ids);
        let state = &mut *self.session.state();
        for review in state.reviews.iter_mut().filter(|review| ids.contains(&review.id)) {
            review.requester = Requester::Agent(agent.clone());
        }
        for event in delivery.events.iter().filter(|event| event.id <= last_event_id) {
            Arc::make_mut(&mut state.receipts).entry(event.annotation_id).or_default().insert(agent.tag.clone());
        }
        if let Some(listener) = state.listeners.get_mut(&agent.instance).filter(|it| it.wait == Some(self.number)) {
            listener.place = Some(last_event_id);
        }
    }

    /// One that has not been delivered is never behind the cursor.
    fn verdicts(&self, State { reviews, listeners, log, views, .. }: &mut State) -> Vec<Review> {
        let is_ours = |it: &&mut Review| {
            it.verdict.is_some() && self.agent.as_ref().is_some_and(|agent| it.is_for(agent, listeners))
        };
        let mut verdicts = Vec::new();
        for review in reviews.iter_mut().filter(is_ours) {
            if !review.is_delivered && review.event_id <= self.cursor {
                review.event_id = log.issue_id();
            }
            let view = views.values().find(|view| view.path == review.path).or(review.view.as_ref()).cloned();
            verdicts.extend((review.event_id > self.cursor).then(|| Review { view, ..review.clone() }));
        }
        verdicts.sort_by_key(|review| review.event_id);
        verdicts
    }

    fn poll(&mut self, is_late: bool) -> Option<Delivery> {
        let session = self.session.clone();
        let state = &mut *session.state();
        let listener = self.agent.as_ref().and_then(|agent| state.listeners.get_mut(&agent.instance));
        if listener.is_some_and(|listener| listener.wait != Some(self.number)) {
            return Some(Delivery {
                events: Vec::new(),
                verdicts: Vec::new(),
                last_event_id: self.cursor,
                gap: false,
                ending: Ending::Superseded,
            });
        }
        if !state.log.covers(self.cursor) {
            self.gap = true;
            self.start_with_backlog(state);
        }
        let verdicts = self.verdicts(state);
        let wakes = |event: &Event, happening: &NoteEvent| {
            event.note().is_none_or(|note| self.wakes(state, &event.view, note.annotation, happening))
        };
        let events = state.log.after(self.cursor, &state.views, wakes);
        let (last_event_id, ending) = if !(events.is_empty() && verdicts.is_empty()) {
            (state.log.latest(), Ending::Events)
        } else if is_late {
            let unanswered = self.backlog(state).into_iter().map(|(view, it)| (view.path.clone(), it.note)).collect();
            // A new id each time, since some clients take identical calls for a loop and stop.
            (state.log.issue_id(), Ending::Timeout { unanswered })
        } else {
            return None;
        };
        Some(Delivery { events, verdicts, last_event_id, gap: self.gap, ending })
    }

    fn start_with_backlog(&mut self, state: &mut State) {
        let backlog = self.backlog(state).into_iter().map(|(view, happening)| (view.serial, happening));
        self.cursor = state.log.append_backlog(backlog);
    }

    fn backlog(&self, state: &State) -> Vec<(Arc<FileView>, NoteEvent)> {
        let mut views: Vec<_> =
            state.views.values().map(FileView::for_agents).filter(|view| view.sidecar_problem.is_none()).collect();
        views.sort_by_key(|view| view.serial);
        let of_view = |view: &Arc<FileView>| -> Vec<_> {
            let requests = view.notes().filter_map(|note| Some((note, unanswered(&view.sidecar, note.annotation)?)));
            let for_this_agent = requests.filter(|(note, request)| self.wakes(state, view, note.annotation, request));
            for_this_agent.map(|(_, request)| (view.clone(), request)).collect()
        };
        views.into_iter().flat_map(of_view).collect()
    }

    fn wakes(&self, state: &State, view: &FileView, note: &mindle_sidecar::Annotation, happening: &NoteEvent) -> bool {
        self.agent.as_ref().is_none_or(|agent| state.listeners.wakes(agent, self.include_agents, view, note, happening))
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        let Some(agent) = &self.agent else { return };
        self.session.change_state(|state| {
            if let Some(listener) = state.listeners.get_mut(&agent.instance).filter(|it| it.wait == Some(self.number)) {
                (listener.wait, listener.last_wait_ended) = (None, Some(Instant::now()));
            }
        });
    }
}
