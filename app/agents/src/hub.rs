//! What waits and reviews share. Nothing here touches the disk, so its lock is never held long.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use mindle_notes::{Agent, Nearness, unanswered};
use mindle_sidecar::Id;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::watch;

use crate::documents::{Document, Documents};
use crate::gaps::Gaps;
use crate::listeners::Listeners;
use crate::log::Log;
use crate::review::{Requester, Review};
use crate::sending::{Ledger, Sending};
use crate::wakers::Waker;

/// Tests bring their own.
pub type Clock = Arc<dyn Fn() -> Instant + Send + Sync>;

/// For each note, the tags of the agents that have been given its latest event in this run.
pub type Receipts = HashMap<Id, BTreeSet<Option<String>>>;

/// The notes that go with a verdict, each with the path that the verdict is to be on.
pub type WaitingNotes = HashMap<Id, PathBuf>;

pub struct State {
    pub waiting: Arc<WaitingNotes>,
    pub documents: Documents,
    pub gaps: Gaps,
    pub log: Log,
    pub listeners: Listeners,
    pub reviews: Vec<Review>,
    /// The reviews of the last run whose agents have not called since. A helper connects only when its agent does.
    pub reviews_before_restart: HashSet<Id>,
    pub receipts: Arc<Receipts>,
    /// The notes of verdicts that have yet to be taken, each with its file and with the tag that it is for.
    pub with_verdict: Vec<(PathBuf, Id, Option<String>)>,
    pub sent: Ledger,
    pub wakers: Vec<Waker>,
    /// How many reasons there are to wake nobody just now.
    pub pauses: usize,
    pub started: Instant,
}

impl State {
    /// Whether an agent that has asked for a verdict on `path` is still there, as far as is known.
    pub fn has_asker(&self, path: &Path) -> bool {
        let is_waiting = |review: &&Review| {
            review.path == path && review.verdict.is_none() && matches!(review.requester, Requester::Agent(_))
        };
        let is_there = |review: &Review| {
            self.reviews_before_restart.contains(&review.id) || review.awaiting(&self.listeners).is_present
        };
        self.reviews.iter().filter(is_waiting).any(is_there)
    }

    /// The review of the last run that a note was sent during, if no agent has had it since.
    pub fn awaited_verdict_of(&self, sending: &Sending) -> Option<PathBuf> {
        let was_during = |review: &&Review| {
            self.reviews_before_restart.contains(&review.id)
                && sending.path.starts_with(&review.path)
                && review.at <= sending.at
        };
        self.reviews.iter().find(was_during).filter(|_| sending.taker.is_none()).map(|review| review.path.clone())
    }

    /// Whether the file is in another worktree than the agent's, and that one has an agent of its own.
    pub fn is_for_another_worktree(&self, agent: &Agent, document: &Document) -> bool {
        let askers = self.reviews.iter().filter_map(|review| match &review.requester {
            Requester::Agent(asker) => Some(asker),
            _ => None,
        });
        let works_there =
            |other: &Agent| !other.is_onlooker && document.nearness_of(other) > Some(Nearness::InRepository);
        document.nearness_of(agent) == Some(Nearness::InRepository) && self.all_agents().chain(askers).any(works_there)
    }

    /// Sends those whose review has been closed, or whose agent has left.
    pub fn release_waiting_notes(&mut self) {
        for (id, _) in self.waiting.clone().iter().filter(|(_, path)| !self.has_asker(path)).collect::<Vec<_>>() {
            Arc::make_mut(&mut self.waiting).remove(id);
            let document = self.sent.all.get(*id).and_then(|sending| self.documents.get(&sending.path)).cloned();
            if let Some(document) = document
                && let Some(request) = document.annotation(*id).and_then(|note| unanswered(&document.sent, note))
            {
                self.log.append(&document.path, vec![request]);
            }
        }
    }

    /// Those that are connected, and those that can be woken.
    pub fn all_agents(&self) -> impl Iterator<Item = &Agent> {
        self.listeners.agents().chain(self.wakers.iter().map(|waker| &waker.agent))
    }

    /// Whether a verdict that nobody has asked for is this agent's: none that works nearer to it is there.
    pub fn is_nearest(&self, agent: &Agent, review: &Review) -> bool {
        let own = review.nearness_of(agent);
        own.is_some() && self.all_agents().all(|other| review.nearness_of(other) <= own)
    }
    /// A verdict on `path` has been taken.
    pub fn add_receipts_of_verdict(&mut self, path: &Path) {
        let taken: Vec<_> = self.with_verdict.extract_if(.., |(file, ..)| file.starts_with(path)).collect();
        for (_, note, tag) in taken {
            self.add_receipt(note, tag);
        }
    }

    pub fn add_receipt(&mut self, note: Id, tag: Option<String>) {
        Arc::make_mut(&mut self.receipts).entry(note).or_default().insert(tag);
    }
}

pub struct Hub {
    pub clock: Clock,
    state: Mutex<State>,
    changes: watch::Sender<()>,
    on_change: Box<dyn Fn() + Send + Sync>,
}

impl Hub {
    pub fn new(clock: Clock, on_change: Box<dyn Fn() + Send + Sync>) -> Self {
        let state = State {
            waiting: Arc::default(),
            documents: Documents::default(),
            gaps: Gaps::default(),
            log: Log::new(),
            listeners: Listeners::new(clock.clone()),
            reviews: Vec::new(),
            reviews_before_restart: HashSet::new(),
            receipts: Arc::default(),
            with_verdict: Vec::new(),
            sent: Ledger::default(),
            wakers: Vec::new(),
            pauses: 0,
            started: clock(),
        };
        Self { clock, state: Mutex::new(state), changes: watch::Sender::new(()), on_change }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// Changes the state, and has every wait look at it again.
    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state());
        self.announce();
        result
    }

    pub fn announce(&self) {
        self.changes.send_replace(());
        (self.on_change)();
    }

    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }
}
