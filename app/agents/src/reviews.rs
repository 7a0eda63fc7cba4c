//! Requests for a verdict, kept until whoever asked has heard it.

use std::path::Path;
use std::sync::Arc;

use mindle_notes::Agent;
use mindle_sidecar::Id;
use mindle_storage::{DataFolder, Error};
use parking_lot::Mutex;

use crate::hub::{Hub, State};
use crate::review::{Awaiting, Requester, Review, Verdict};
use crate::stored_reviews;

/// Delivered verdicts are remembered for a while, since the same cursor must give them again.
const MAX_DELIVERED: usize = 50;

pub struct Reviews {
    hub: Arc<Hub>,
    data: DataFolder,
    /// Held while the file is written. It says whether the file has been read, and so may be replaced.
    is_loaded: Mutex<bool>,
}

impl Reviews {
    pub(crate) fn new(hub: Arc<Hub>, data: DataFolder) -> Self {
        Self { hub, data, is_loaded: Mutex::new(false) }
    }

    /// Takes up the reviews of the last run. Returns what to tell the person, if their file had to be set aside.
    pub fn load(&self) -> Option<String> {
        let mut is_loaded = self.is_loaded.lock();
        *is_loaded = true;
        match stored_reviews::load(&self.data) {
            Ok(reviews) => self.hub.change(|state| {
                let is_asked =
                    |review: &&Review| review.verdict.is_none() && matches!(review.requester, Requester::Agent(_));
                state.reviews_before_restart = reviews.iter().filter(is_asked).map(|review| review.id).collect();
                state.reviews = reviews;
            }),
            Err(damaged) => return Some(damaged.set_aside()),
        }
        None
    }

    pub fn has(&self, id: Id) -> bool {
        self.hub.state().reviews.iter().any(|review| review.id == id)
    }

    /// Those that have no verdict yet.
    pub fn get(&self, id: Id) -> Option<Review> {
        self.hub.state().reviews.iter().find(|review| review.id == id).cloned()
    }

    pub fn pending(&self) -> Vec<Review> {
        self.hub.state().reviews.iter().filter(|review| review.verdict.is_none()).cloned().collect()
    }

    pub fn awaiting(&self) -> Vec<Awaiting> {
        let state = self.hub.state();
        let pending = state.reviews.iter().filter(|review| review.verdict.is_none());
        pending.map(|review| review.awaiting(&state.listeners)).collect()
    }

    /// Those that await a verdict, as the app left them.
    pub fn stored(&self) -> Vec<Awaiting> {
        let stored = stored_reviews::load(&self.data).unwrap_or_default();
        let state = self.hub.state();
        stored
            .iter()
            .filter(|review| review.verdict.is_none())
            .map(|review| review.awaiting(&state.listeners))
            .collect()
    }

    pub fn is_loaded(&self) -> bool {
        *self.is_loaded.lock()
    }

    /// It replaces the same agent's earlier request for no more than this, and a verdict there that no agent has taken,
    /// which could pass for its answer.
    pub fn add(&self, review: &Review) -> Result<(), Error> {
        let is_agent = matches!(review.requester, Requester::Agent(_));
        let is_replaced = |old: &Review| {
            let is_covered = old.ends == review.ends || review.ends == Default::default();
            let is_earlier = is_agent && old.verdict.is_none() && old.requester == review.requester && is_covered;
            old.path == review.path
                && (is_earlier || (old.requester == Requester::Nobody && review.requester != Requester::Person))
        };
        self.change(|reviews| {
            reviews.retain(|old| !is_replaced(old));
            reviews.push(review.clone());
        })
    }

    pub fn answer(&self, ids: &[Id], verdict: &Verdict) -> Result<(), Error> {
        self.change(|reviews| {
            for review in reviews.iter_mut().filter(|review| ids.contains(&review.id) && review.verdict.is_none()) {
                review.verdict = Some(verdict.clone());
            }
        })?;
        self.hub.change(State::release_waiting_notes);
        Ok(())
    }

    /// The folder of these requests is open now, with that record.
    pub fn allow(&self, ids: &[Id], record: Id) -> Result<(), Error> {
        self.change(|reviews| {
            for review in reviews.iter_mut().filter(|review| ids.contains(&review.id)) {
                (review.needs_allowing, review.record) = (false, Some(record));
            }
        })
    }

    /// An agent that is there to take a verdict which nobody has asked for.
    pub fn taker_of(&self, review: &Review) -> Option<Agent> {
        let state = self.hub.state();
        state.all_agents().find(|agent| state.is_nearest(agent, review)).cloned()
    }

    /// If an agent is there that has asked for a verdict on `path`, a note that is about to be written goes with that.
    pub fn keep_for_verdict(&self, note: Id, path: &Path) {
        let state = &mut *self.hub.state();
        if state.has_asker(path) {
            Arc::make_mut(&mut state.waiting).insert(note, path.to_owned());
        }
    }

    /// They follow in memory even if that cannot be stored.
    pub fn rename(&self, from: &Path, to: &Path) -> Result<(), Error> {
        if !self.hub.state().reviews.iter().any(|review| review.path == from) {
            return Ok(());
        }
        self.hub.change(|state| {
            for review in state.reviews.iter_mut().filter(|review| review.path == from) {
                review.path = to.to_owned();
            }
        });
        self.save()
    }

    /// The verdict for a command, which is told once; the reviews are to be saved then.
    ///
    /// Dropping the future takes the request away.
    pub async fn verdict(&self, id: Id) -> Option<Review> {
        let _withdrawal = Withdrawal { hub: &self.hub, id };
        let mut changes = self.hub.subscribe();
        loop {
            let review = self.hub.state().reviews.iter().find(|review| review.id == id).cloned()?;
            if review.verdict.is_some() {
                self.hub.change(|state| {
                    mark_delivered(&mut state.reviews, id);
                    state.add_receipts_of_verdict(&review.path);
                });
                return Some(review);
            }
            changes.changed().await.ok()?;
        }
    }

    pub fn save(&self) -> Result<(), Error> {
        self.change(|_| ())
    }

    /// Nobody hears of the change until it is on disk.
    fn change(&self, change: impl Fn(&mut Vec<Review>)) -> Result<(), Error> {
        let is_loaded = self.is_loaded.lock();
        if *is_loaded {
            let mut reviews = self.hub.state().reviews.clone();
            change(&mut reviews);
            stored_reviews::save(&self.data, reviews)?;
        }
        self.hub.change(|state| change(&mut state.reviews));
        Ok(())
    }
}

struct Withdrawal<'a> {
    hub: &'a Hub,
    id: Id,
}

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        self.hub.change(|state| state.reviews.retain(|review| review.id != self.id || review.verdict.is_some()));
    }
}

pub(crate) fn mark_delivered(reviews: &mut Vec<Review>, id: Id) {
    for review in reviews.iter_mut().filter(|review| review.id == id) {
        review.is_delivered = true;
    }
    let delivered = reviews.iter().filter(|review| review.is_delivered).count();
    if delivered > MAX_DELIVERED
        && let Some(oldest) = reviews.iter().position(|review| review.is_delivered)
    {
        reviews.remove(oldest);
    }
}
