//! What waits and reviews share. Nothing here touches the disk, so its lock is never held long.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Instant;

use mindle_sidecar::Id;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::watch;

use crate::documents::Documents;
use crate::listeners::Listeners;
use crate::log::Log;
use crate::review::Review;
use crate::sending::Ledger;
use crate::wakers::Waker;

/// Tests bring their own.
pub type Clock = Arc<dyn Fn() -> Instant + Send + Sync>;

/// For each note, the tags of the agents that have been given its latest event in this run.
pub type Receipts = HashMap<Id, BTreeSet<Option<String>>>;

pub struct State {
    pub documents: Documents,
    pub log: Log,
    pub listeners: Listeners,
    pub reviews: Vec<Review>,
    pub receipts: Arc<Receipts>,
    pub sent: Ledger,
    pub wakers: Vec<Waker>,
    /// How many reasons there are to wake nobody just now.
    pub pauses: usize,
    pub started: Instant,
}

impl State {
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
            documents: Documents::default(),
            log: Log::new(),
            listeners: Listeners::new(clock.clone()),
            reviews: Vec::new(),
            receipts: Arc::default(),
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
