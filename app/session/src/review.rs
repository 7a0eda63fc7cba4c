//! Requests for a verdict, kept until whoever asked has heard it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_notes::{Actor, Agent, MAX_NOTE_BYTES};
use mindle_sidecar::{Id, Timestamp};
use mindle_storage::Keep;
use serde::{Deserialize, Serialize};

use crate::command::{Action, Command};
use crate::error::Error;
use crate::events::Listeners;
use crate::session::{Access, Opener, Session};
use crate::state::State;
use crate::view::FileView;

pub(crate) const FILE: &str = "reviews.json";
/// Delivered verdicts are remembered for a while, since the same cursor must give them again.
const MAX_DELIVERED: usize = 50;

#[derive(Clone, Serialize, Deserialize)]
pub struct Review {
    pub id: Id,
    pub path: PathBuf,
    pub requester: Requester,
    pub message: String,
    pub verdict: Option<Verdict>,
    #[serde(skip)]
    pub event_id: u64,
    /// The file at the time of the verdict.
    #[serde(skip)]
    pub view: Option<Arc<FileView>>,
    #[serde(skip)]
    pub(crate) is_delivered: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Requester {
    Agent(Agent),
    /// A process that blocks until the verdict. Each of a plan's rounds is compared with the one before.
    Command {
        name: String,
        is_plan: bool,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Verdict {
    pub decision: Decision,
    pub message: String,
    pub at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Approved,
    ChangesRequested,
    Dismissed,
}

/// A request as the window shows it.
#[derive(Clone)]
pub struct Awaiting {
    pub id: Id,
    pub path: PathBuf,
    pub name: String,
    pub message: String,
    pub is_present: bool,
}

impl Review {
    /// An agent that has been restarted in the same place takes over from the one that asked.
    pub(crate) fn is_for(&self, agent: &Agent, listeners: &Listeners) -> bool {
        let Requester::Agent(asker) = &self.requester else { return false };
        let is_successor = || {
            !self.is_delivered
                && !agent.is_onlooker
                && asker.workspace == agent.workspace
                && !listeners.has(&asker.instance)
        };
        agent.may_see(&self.path) && asker.tag == agent.tag && (asker.instance == agent.instance || is_successor())
    }

    pub(crate) fn awaiting(&self, listeners: &Listeners) -> Option<Awaiting> {
        let (name, is_present) = match &self.requester {
            Requester::Agent(agent) => (
                agent.tag.clone().unwrap_or("An agent".into()),
                listeners.agents().any(|it| self.is_for(it, listeners)),
            ),
            Requester::Command { name, .. } => (name.clone(), true),
        };
        self.verdict.is_none().then(|| Awaiting {
            id: self.id,
            path: self.path.clone(),
            name,
            message: self.message.clone(),
            is_present,
        })
    }

    /// A command asks again by itself after a restart.
    fn must_be_stored(&self) -> bool {
        !self.is_delivered && (self.verdict.is_some() || matches!(self.requester, Requester::Agent(_)))
    }
}

impl Session {
    /// Opens the file with the request on it. An agent's earlier request for that file is replaced.
    pub fn request_review(&self, id: Id, path: &Path, requester: Requester, message: String) -> Result<(), Error> {
        if message.len() > MAX_NOTE_BYTES {
            return Err(mindle_notes::Error::NoteTooLarge.into());
        } else if self.state().reviews.iter().any(|known| known.id == id) {
            return Ok(());
        }
        let is_agent = matches!(requester, Requester::Agent(_));
        let path = self.read(path, if is_agent { Access::Agent } else { Access::Person })?.path.clone();
        self.with_file(self.open(&path, Opener::Agent)?.serial, |file| {
            file.baseline.want_on_disk();
            file.remember();
        });
        let review =
            Review { id, path, requester, message, verdict: None, event_id: 0, view: None, is_delivered: false };
        self.change_reviews(|reviews| {
            reviews.retain(|old| {
                !(is_agent && old.verdict.is_none() && old.path == review.path && old.requester == review.requester)
            });
            reviews.push(review.clone());
        })
    }

    /// Answers the requests with these ids, after sending whatever notes were held back.
    pub fn give_verdict(&self, ids: &[Id], alias: &str, decision: Decision, message: &str) -> Result<(), Error> {
        let is_meant = |review: &Review| ids.contains(&review.id) && review.verdict.is_none();
        let meant: Vec<_> = self.state().reviews.iter().filter(|it| is_meant(it)).cloned().collect();
        let path = meant.first().ok_or(Error::NothingTo("answer"))?.path.clone();
        let is_plan = meant.iter().any(|it| matches!(it.requester, Requester::Command { is_plan: true, .. }));
        if decision != Decision::Dismissed {
            self.run(&Command { path: path.clone(), actor: Actor::Window(alias.to_owned()), action: Action::Release })?;
        }
        let serial = self.state().serial_of(&path);
        if let Some(serial) = serial.filter(|_| is_plan || decision == Decision::Approved) {
            self.with_file(serial, |file| file.accept_as_it_is());
        }
        let view = serial.and_then(|serial| self.state().views.get(&serial).cloned());
        let verdict = Verdict { decision, message: message.trim().to_owned(), at: Timestamp::now() };
        self.change_reviews(|reviews| {
            for review in reviews.iter_mut().filter(|it| is_meant(it)) {
                (review.verdict, review.view) = (Some(verdict.clone()), view.clone());
            }
        })
    }

    /// The verdict for a command, which is told once. Dropping the future takes the request away.
    pub async fn verdict(&self, id: Id) -> Option<Review> {
        struct Withdrawal<'a>(&'a Session, Id);
        impl Drop for Withdrawal<'_> {
            fn drop(&mut self) {
                self.0.change_state(|state| state.reviews.retain(|it| it.id != self.1 || it.verdict.is_some()));
            }
        }
        let (_withdrawal, mut changes) = (Withdrawal(self, id), self.subscribe());
        loop {
            let review = self.state().reviews.iter().find(|review| review.id == id).cloned()?;
            if review.verdict.is_some() {
                self.mark_delivered(&[id]);
                return Some(review);
            }
            changes.changed().await.ok()?;
        }
    }

    pub(crate) fn mark_delivered(&self, ids: &[Id]) {
        let mark = |reviews: &mut Vec<Review>| {
            reviews.iter_mut().filter(|it| ids.contains(&it.id)).for_each(|it| it.is_delivered = true);
            let mut excess = reviews.iter().filter(|it| it.is_delivered).count().saturating_sub(MAX_DELIVERED);
            reviews.retain(|it| !it.is_delivered || excess.checked_sub(1).map(|left| excess = left).is_none());
        };
        if !ids.is_empty() && self.change_reviews(mark).is_err() {
            mark(&mut self.state().reviews);
        }
    }

    /// Gives the verdicts from an earlier run their files' notes.
    pub fn load_reviewed_files(&self) {
        let needs_view = |review: &&Review| review.verdict.is_some() && review.view.is_none() && !review.is_delivered;
        let paths: Vec<_> = self.state().reviews.iter().filter(needs_view).map(|it| (it.id, it.path.clone())).collect();
        for (id, path) in paths {
            let view = self.read(&path, Access::Person).ok();
            self.state().reviews.iter_mut().filter(|it| it.id == id).for_each(|it| it.view = view.clone());
        }
    }

    pub(crate) fn dismiss_reviews(&self, path: &Path) -> Result<(), Error> {
        let is_open = |review: &&Review| review.path == path && review.verdict.is_none();
        let ids: Vec<_> = self.state().reviews.iter().filter(is_open).map(|review| review.id).collect();
        if ids.is_empty() { Ok(()) } else { self.give_verdict(&ids, "", Decision::Dismissed, "") }
    }

    /// Nobody hears of the change until it is on disk.
    fn change_reviews(&self, change: impl Fn(&mut Vec<Review>)) -> Result<(), Error> {
        let _one_at_a_time = self.review_writer.lock();
        let mut stored = self.state().reviews.clone();
        change(&mut stored);
        stored.retain(Review::must_be_stored);
        self.data.write_json(FILE, &stored, Keep::Durably)?;
        self.change_state(|State { reviews, log, .. }| {
            change(reviews);
            reviews
                .iter_mut()
                .filter(|it| it.verdict.is_some() && it.event_id == 0)
                .for_each(|it| it.event_id = log.issue_id());
        });
        Ok(())
    }
}
